// Starts the page: on the site, in a saved file, or in the frame of a <spirv-explorer>.
// The build puts wasm-bindgen's script in front of this one.

/* global wasm_bindgen */

import { compileModule, element, isSavedFile, loadAsset, script, scriptUrl } from "./assets.js";
import { recoverFromCrash, takeCrashMessage } from "./crash-recovery.js";
import { TaskWorker } from "./task-client.js";

/** By then a user who has opened nothing is not waiting for anything. */
const IDLE_MS = 4000;
/** Filling the cache at once would slow the first clicks. */
const OFFLINE_DELAY_MS = 1500;
/** "Save as HTML" needs these besides the WebAssembly. */
const SAVED_ASSETS = ["page.js", "page.css", "icon.svg"];

let isOfflineScheduled = false;

function scheduleOfflineCache() {
  if (isOfflineScheduled || isSavedFile || window !== window.top) return;
  isOfflineScheduled = true;
  setTimeout(() => navigator.serviceWorker?.register("worker.js").catch(() => {}), OFFLINE_DELAY_MS);
}

/** A timer would wait 4 ms each time, and a second in a hidden tab. */
const waitForNextTask = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

addEventListener("error", (event) => recoverFromCrash(event.error));
addEventListener("unhandledrejection", (event) => recoverFromCrash(event.reason));

// The imports of src/ui/platform.
Object.assign(globalThis, {
  spvscope: {
    TaskWorker,
    loadAsset,
    takeCrashMessage,
    waitForNextTask,
    reportFirstView: scheduleOfflineCache,
    getSiteUrl: () => (isSavedFile ? undefined : new URL("..", scriptUrl).href),
    getSavedFragment: () => script.dataset.fragment,
    hasElement: () => Boolean(element),
    connect: element?.connect ?? (() => {}),
    reportOpened: element?.reportOpened ?? (() => {}),
    reportState: element?.reportState ?? (() => {}),
  },
});

compileModule("page.wasm").then(
  (module) => {
    wasm_bindgen.initSync({ module });
    setTimeout(scheduleOfflineCache, IDLE_MS);
    if (!element && !isSavedFile) SAVED_ASSETS.forEach(loadAsset);
  },
  (error) => {
    document.body.textContent = `spvscope cannot start: ${error.message}`;
    element?.reportOpened(error.message);
  },
);
