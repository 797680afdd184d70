// The page's side of a task: one worker, which runs one message at a time.

import { compileModule, scriptUrl } from "./assets.js";
import { serveTasks } from "./task-server.js";

/** A worker's script must have the page's origin, which a saved file's and a cross-origin element's has not. */
const workerUrl =
  scriptUrl.origin === window.origin && scriptUrl.protocol !== "data:"
    ? new URL("../task-worker.js", scriptUrl)
    : URL.createObjectURL(new Blob([`(${serveTasks})(self);`], { type: "text/javascript" }));

/**
 * @param {Worker | MessagePort} port @param {unknown} message @param {Transferable[]} transferred
 * @returns {Promise<Uint8Array[]>}
 */
const sendMessage = (port, message, transferred = []) =>
  new Promise((resolve, reject) => {
    port.onmessage = (/** @type {MessageEvent} */ { data }) => (data.error ? reject(new Error(data.error)) : resolve(data.chunks));
    port.postMessage(message, transferred);
  });

export class TaskWorker {
  /** @type {Worker | undefined} */
  #worker;
  #isTerminated = false;
  /** @type {Promise<Worker | MessagePort> | undefined} */
  #port;

  constructor() {
    // A failure is reported by the first message, which tries again.
    this.#connect().catch(() => {});
  }

  /** The buffers of `parts` are transferred. @param {Uint8Array<ArrayBuffer>[]} parts */
  async run(parts) {
    const port = await this.#connect();
    return this.#isTerminated ? [] : sendMessage(port, parts, parts.map((part) => part.buffer));
  }

  terminate() {
    this.#isTerminated = true;
    this.#worker?.terminate();
  }

  #connect() {
    this.#port ??= this.#start();
    this.#port.catch(() => (this.#port = undefined));
    return this.#port;
  }

  async #start() {
    const module = compileModule("worker.wasm");
    try {
      const worker = (this.#worker = new Worker(workerUrl));
      await Promise.race([
        module.then((module) => sendMessage(worker, module)),
        new Promise((_, reject) => (worker.onerror = worker.onmessageerror = reject)),
      ]);
      return worker;
    } catch {
      // The host page's policy may forbid workers, or the network may be down. Tasks then block the page, but finish.
      this.#worker?.terminate();
      const { port1, port2 } = new MessageChannel();
      serveTasks(port2);
      await sendMessage(port1, await module);
      return port1;
    }
  }
}
