// WebAssembly does not unwind, so after a panic or an exception in it only a restart helps.

import { accessSessionStorage } from "./session-storage.js";

const CRASH_KEY = "spvscope.fault";
/** A second crash so soon after a restart may come from the module that was opened again. */
const CRASH_LOOP_WINDOW_MS = 20_000;

let crashMessage = accessSessionStorage((storage) => [storage.getItem(CRASH_KEY), storage.removeItem(CRASH_KEY)][0]);
const hasRestarted = Boolean(crashMessage);
let hasCrashed = false;

/** Returns the message of the crash that restarted the page, once. */
export const takeCrashMessage = () => [crashMessage, (crashMessage = undefined)][0];

/** @param {unknown} error */
export function recoverFromCrash(error) {
  if (hasCrashed || !(error instanceof Error && /wasm-function|WebAssembly/.test(String(error.stack)))) return;
  hasCrashed = true;
  const wouldLoseEdits = document.querySelector("[data-unsaved]");
  const isCrashLoop = hasRestarted && performance.now() < CRASH_LOOP_WINDOW_MS;
  // A frame has no start page to fall back on.
  const wouldLoop = isCrashLoop && window !== window.top;
  if (wouldLoseEdits || wouldLoop || !accessSessionStorage((storage) => (storage.setItem(CRASH_KEY, error.message), true))) {
    const notice = Object.assign(document.createElement("p"), { className: "notices notice failure", role: "alert" });
    notice.append(`Internal error: ${error.message}. Copy any edits, and reload the page.`);
    return document.body.append(notice);
  }
  if (isCrashLoop) history.replaceState(null, "", location.pathname + location.search);
  location.reload();
}
