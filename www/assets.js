// Loads the files of the running version, and keeps them in memory because a redeploy removes them from the server.

import { accessSessionStorage } from "./session-storage.js";

export const script = /** @type {HTMLScriptElement} */ (document.currentScript);
export const scriptUrl = new URL(script.src);
export const isSavedFile = scriptUrl.protocol === "data:";
/** The `<spirv-explorer>` that the page is a frame in, if any. */
export const element = /** @type {import("./frame.js").Frame | null} */ (window.frameElement)?.spvscope;

const REDEPLOY_KEY = "spvscope.redeploy";

/** @type {Map<string, Promise<ArrayBuffer>>} */
const buffers = new Map();
/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();

/**
 * Caches the result of `load` under `name`. A failure is not cached, so the next call tries again.
 * @template T @param {Map<string, Promise<T>>} cache @param {string} name @param {() => Promise<T>} load
 */
function loadOnce(cache, name, load) {
  const promise = cache.get(name) ?? load();
  cache.set(name, promise);
  promise.catch(() => cache.delete(name));
  return promise;
}

/** @param {string} name */
async function fetchAsset(name) {
  const response = await fetch(script.getAttribute(`data-${name}`) ?? new URL(name, scriptUrl)).catch(() => {
    throw new Error(`Failed to load ${name}: network error. Check the connection, and try again.`);
  });
  if (response.status === 404 && name.endsWith(".wasm")) reloadAfterRedeploy();
  if (!response.ok) throw new Error(`Failed to load ${name}: status ${response.status}`);
  return response;
}

/** Moves to the server's version, at most once for each version that is missing. */
function reloadAfterRedeploy() {
  const isFirstAttempt = accessSessionStorage((storage) => storage.getItem(REDEPLOY_KEY) !== script.src && (storage.setItem(REDEPLOY_KEY, script.src), true));
  if (isFirstAttempt) location.reload();
}

/** @param {string} name */
export const loadAsset = (name) => loadOnce(buffers, name, async () => (await fetchAsset(name)).arrayBuffer());

/** @param {string} name */
export const compileModule = (name) =>
  loadOnce(modules, name, async () => {
    // The clone shares the compiled code, and passes `instanceof` in this frame.
    if (element) return structuredClone(await element.compile(name));
    const response = await fetchAsset(name);
    const copy = response.clone();
    loadOnce(buffers, name, () => copy.arrayBuffer());
    // Not every server sends the right media type.
    return WebAssembly.compileStreaming(new Response(response.body, { headers: { "Content-Type": "application/wasm" } }));
  });
