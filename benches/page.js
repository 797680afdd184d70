// Times a site in Chromium from inside the page, which excludes the overhead of browser automation.

import { chromium } from "@playwright/test";

import { launchOptions, serve } from "../tools/browser.js";
import { computeMedian } from "./table.js";

/** @typedef {import("@playwright/test").Page} Page */

export const SELECTORS = { input: "input[type=file]", row: "[data-inst]" };
/** The previous graph stays visible while the next one is computed, so its presence does not show completion. */
export const GRAPH_READY = ".graph[aria-busy=false]";
/** A placeholder with `role=alert` reports a failure or a cancellation, and any other an empty result. */
export const VIEW_CONTENT = ":is(.text-view .row, .tables, .advice, .canvas svg, .placeholder:not([role=alert]))";

/** Returns a selector that matches when the view named `title` has rendered its content. @param {string} title */
export const getViewSelector = (title) => `[data-view="${title}"] ${title === "Graphs" ? GRAPH_READY : ""} ${VIEW_CONTENT}`;

/** Name resolution fails for every host except the server. Request interception would add latency to each request. */
const OFFLINE_OPTIONS = { ...launchOptions, args: [...launchOptions.args, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] };

/** Init script. Exposes the page's WebAssembly memory, and sets `data-downloaded` on the root element when a download starts. */
function installProbes() {
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, /** @type {[WebAssembly.Module]} */ args) {
      const instance = new Instance(...args);
      if (!("wasmMemory" in window)) Object.assign(window, { wasmMemory: instance.exports.memory });
      return instance;
    },
  });
  HTMLAnchorElement.prototype.click = function () {
    HTMLElement.prototype.click.call(this);
    if (this.download) document.documentElement.dataset.downloaded = "";
  };
}

/** Returns the size of the page's WebAssembly memory in MiB. The memories of its workers are not included. @param {Page} page */
export const measurePageMemory = async (page) => Number(await page.evaluate("wasmMemory.buffer.byteLength")) / 2 ** 20;

/**
 * Runs in the page. A step is complete when `selector` matches and no progress indicator exists.
 * @param {[event: string, selector: string]} step
 */
function watchStep([event, selector]) {
  /** The step must stay complete for this many further frames, whose stalls also count, because a task can start after the first render. */
  const SETTLE_FRAME_COUNT = 3;
  const TIMEOUT_MS = 60_000;
  async function measureStep() {
    await new Promise((resolve) => addEventListener(event, resolve, { capture: true, once: true }));
    const startTime = performance.now();
    let [lastFrameTime, duration, stall, completeFrameCount] = [startTime, NaN, 0, 0];
    while (completeFrameCount <= SETTLE_FRAME_COUNT) {
      await new Promise(requestAnimationFrame);
      completeFrameCount = document.querySelector(selector) && !document.querySelector("progress") ? completeFrameCount + 1 : 0;
      // A message that is posted in a frame's callback arrives after that frame is painted.
      const { port1, port2 } = new MessageChannel();
      await new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(0)));
      const now = performance.now();
      if (completeFrameCount === 1) duration = now - startTime;
      [stall, lastFrameTime] = [Math.max(stall, now - lastFrameTime), now];
    }
    return [duration, stall];
  }
  const timeout = new Promise((_, reject) => setTimeout(reject, TIMEOUT_MS, new Error(`timeout after ${TIMEOUT_MS} ms waiting for ${selector}`)));
  Object.assign(window, { step: Promise.race([measureStep(), timeout]) });
}

/**
 * Returns the time from the `event` that `action` causes to the frame in which `selector` matches, and the longest frame interval.
 * @param {Page} page
 * @param {string} event
 * @param {string} selector
 * @param {() => Promise<unknown>} action
 * @returns {Promise<number[]>}
 */
export async function timeStep(page, event, selector, action) {
  await page.evaluate(watchStep, /** @type {[string, string]} */ ([event, selector]));
  await action();
  return page.evaluate("step");
}

/** @param {Page} page @param {string} path */
export function timeOpening(page, path, { input, row } = SELECTORS) {
  return timeStep(page, "change", row, () => page.locator(input).first().setInputFiles(path));
}

/**
 * Returns the median of each value that `measure` returns. Each run uses a new page with an empty cache.
 * @param {{ site: string, runCount: number }} bench
 * @param {(page: Page) => Promise<number[]>} measure
 */
export async function measureMedians({ site, runCount }, measure) {
  const [server, browser] = await Promise.all([serve(site), chromium.launch(OFFLINE_OPTIONS)]);
  /** @type {number[][]} */
  const results = [];
  try {
    while (results.length < runCount) {
      const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
      await page.addInitScript(installProbes);
      await page.goto(server.url, { waitUntil: "networkidle" });
      results.push(await measure(page));
      await page.close();
    }
  } finally {
    await browser.close();
    server.close();
  }
  return results[0].map((_, index) => computeMedian(results.map((values) => values[index])));
}
