// The worker's side of a task. The site has this function as task-worker.js, so it may refer to nothing outside itself.
// A tab of an earlier version starts the current file after a redeploy, so its messages must stay compatible.

/**
 * Answers a compiled src/worker/main.rs with `{}`, and then each array of message parts with `{ chunks }` or `{ error }`.
 * @param {MessagePort} port
 */
export function serveTasks(port) {
  /** @type {{ memory: WebAssembly.Memory, main(): void, allocate_message(length: number): number, run_message(): void }} */
  let exports;
  /** @type {Uint8Array<ArrayBuffer>[]} */
  let chunks = [];
  let panicMessage = "";

  /** Pointers above 2 GiB arrive as negative numbers. @param {number} pointer @param {number} length */
  const getMemory = (pointer, length) => new Uint8Array(exports.memory.buffer, pointer >>> 0, length);
  /** @type {Record<string, (pointer: number, length: number) => unknown>} */
  const host = {
    write_chunk: (pointer, length) => chunks.push(getMemory(pointer, length).slice()),
    report_panic: (pointer, length) => (panicMessage = new TextDecoder().decode(getMemory(pointer, length))),
  };

  /** @param {Uint8Array[]} parts */
  function runMessage(parts) {
    let pointer = exports.allocate_message(parts.reduce((length, part) => length + part.length, 0));
    for (const part of parts) {
      getMemory(pointer, part.length).set(part);
      pointer += part.length;
    }
    exports.run_message();
    port.postMessage({ chunks }, chunks.map((chunk) => chunk.buffer));
    chunks = [];
  }

  port.onmessage = ({ data }) => {
    try {
      if (Array.isArray(data)) return runMessage(data);
      exports = /** @type {typeof exports} */ (new WebAssembly.Instance(data, { host }).exports);
      exports.main();
      port.postMessage({});
    } catch (error) {
      port.postMessage({ error: `Internal error: ${panicMessage || error}` });
    }
  };
}
