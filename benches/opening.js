// Times the first load, opening a binary in the page and in an element, and scrolling.

import { copyFileSync, cpSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";

import { SELECTORS, measureMedians, measurePageMemory, timeOpening } from "./page.js";
import { formatComparison, timeReferenceTool } from "./process.js";
import { formatNumber, printHeader, printRow } from "./table.js";

/** @typedef {import("./page.js").Page} Page */
/** @typedef {import("./main.js").Bench} Bench */

const VISUALIZER = { input: "#fileSelector", row: ".instruction" };
/** The Visualizer takes minutes on larger modules. */
const MAX_VISUALIZER_BYTES = 256 << 10;
const SCROLL_FRAME_COUNT = 120;
/** A frame and a half at 60 Hz: a longer interval means a dropped frame. */
const LATE_FRAME_MS = 25;

/** Runs in the page. Returns the times from the file input's `change` to the first painted row, and to the painted inspector after a click. */
async function timeOpenAndClick() {
  /** @param {string} selector */
  async function waitForPaint(selector) {
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector(selector));
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now();
  }
  const start = await new Promise((resolve) => addEventListener("change", () => resolve(performance.now()), { capture: true }));
  const opened = await waitForPaint("[data-inst]");
  /** @type {HTMLElement} */ (document.querySelector("[data-inst] [data-id]")).click();
  return [opened - start, (await waitForPaint("[data-inspector-id]")) - start];
}

/** Init script. Measures the time from navigation start to the first frame in which `selector` matches, in the page or in an element's iframe. @param {string} selector */
function watchLoad(selector) {
  const findMatch = () => (document.querySelector("spirv-explorer")?.shadowRoot?.querySelector("iframe")?.contentDocument ?? document).querySelector(selector);
  async function measureLoad() {
    do await new Promise(requestAnimationFrame);
    while (!findMatch());
    await new Promise((resolve) => setTimeout(resolve));
    return [performance.now()];
  }
  if (window === top) Object.assign(window, { loaded: measureLoad() });
}

/** Scrolls with the wheel, and returns the percentage of frame intervals below `LATE_FRAME_MS`. @param {Page} page */
async function measureFramesOnTime(page) {
  await page.mouse.move(800, 500);
  let isScrolling = true;
  const frameTimes = page.evaluate(async (count) => {
    const times = [];
    while (times.length <= count) times.push(await new Promise(requestAnimationFrame));
    return times;
  }, SCROLL_FRAME_COUNT);
  frameTimes.finally(() => (isScrolling = false));
  while (isScrolling) await page.mouse.wheel(0, 600);
  const times = await frameTimes;
  return (100 * times.slice(1).filter((time, index) => time - times[index] < LATE_FRAME_MS).length) / SCROLL_FRAME_COUNT;
}

/** @param {Bench} bench @param {string} relativeUrl @param {string} selector */
async function timeLoad(bench, relativeUrl, selector) {
  const [time] = await measureMedians(bench, async (page) => {
    await page.addInitScript(watchLoad, selector);
    await page.goto(page.url() + relativeUrl);
    return page.evaluate("loaded");
  });
  return time;
}

/** @param {string} site */
function reportDownload(site) {
  const app = readdirSync(site).find((name) => name.startsWith("app-"));
  /** @param {string[]} paths */
  const formatCompressedSize = (...paths) => formatNumber(paths.reduce((sum, path) => sum + brotliCompressSync(readFileSync(`${site}/${path}`)).length / 1000, 0));
  const pageSize = formatCompressedSize("index.html", ...["page.wasm", "page.js", "page.css", "icon.svg"].map((name) => `${app}/${name}`));
  console.log(`\nUnder brotli: ${pageSize} KB for the page, and ${formatCompressedSize("task-worker.js", `${app}/worker.wasm`)} KB for the worker.`);
}

/** @param {Bench} bench */
export async function reportOpening(bench) {
  // The browser starts on an empty page, so that the first load is the one that is timed.
  const coldBench = { ...bench, site: `${bench.tempDirectory}/docs` };
  cpSync(bench.site, `${coldBench.site}/spvscope`, { recursive: true });
  writeFileSync(`${coldBench.site}/index.html`, "<!doctype html>");
  writeFileSync(`${coldBench.site}/docs.html`, '<!doctype html><script type="module" src="spvscope/embed.js"></script><spirv-explorer src="a.spv"></spirv-explorer>');
  reportDownload(bench.site);
  console.log(`First load, to the start page: ${formatNumber(await timeLoad(coldBench, "spvscope/", ".start-page"))} ms.`);

  const columns = ["Open", "Visualizer", "Open and click / spirv-dis `--raw-id`", "Frames on time, %", "Page WebAssembly MiB (without workers)", "First load with `src`", "First load of an element"];
  printHeader("Opening", "Module", ...columns);
  for (const { name, path } of bench.samples) {
    const [open, openAndClickTime, onTime, memory] = await measureMedians(bench, async (page) => {
      const timing = page.evaluate(timeOpenAndClick);
      await page.locator(SELECTORS.input).first().setInputFiles(path);
      return [...(await timing), await measureFramesOnTime(page), await measurePageMemory(page)];
    });
    const site = statSync(path).size <= MAX_VISUALIZER_BYTES && bench.visualizer;
    const [visualizer] = site ? await measureMedians({ ...bench, site }, (page) => timeOpening(page, path, VISUALIZER)) : [NaN];
    copyFileSync(path, `${coldBench.site}/a.spv`);
    const loads = [await timeLoad(coldBench, "spvscope/#src=../a.spv", SELECTORS.row), await timeLoad(coldBench, "docs.html", SELECTORS.row)];
    printRow(name, open, visualizer, formatComparison(openAndClickTime, timeReferenceTool(bench, ["spirv-dis", "--raw-id", path])), onTime, memory, ...loads);
  }

  const [initialMemory, finalMemory] = await measureMedians({ ...bench, runCount: 1 }, async (page) => {
    const sizes = [];
    for (let index = 0; index < 50; index++) {
      // Each file has a unique name, because the previous module's `.validated` remains while the next one loads.
      const name = `module-${index}.spv`;
      const buffer = readFileSync(bench.samples[index % Math.min(2, bench.samples.length)].path);
      await page.locator(SELECTORS.input).first().setInputFiles({ name, mimeType: "application/octet-stream", buffer });
      await page.getByRole("heading", { name }).waitFor();
      await page.locator(".validated").waitFor();
      sizes.push(await measurePageMemory(page));
    }
    return [sizes[3], sizes[49]];
  });
  console.log(`\nPage WebAssembly memory (without workers) after opening 4 modules in turn: ${formatNumber(initialMemory)} MiB; after 50: ${formatNumber(finalMemory)} MiB.`);
}
