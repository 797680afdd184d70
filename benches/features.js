// Times the first use of each feature of the page, in one session.

import { GRAPH_READY, VIEW_CONTENT, getViewSelector, measureMedians, measurePageMemory, timeOpening, timeStep } from "./page.js";
import { formatNumber, printHeader, printRow } from "./table.js";

/** @typedef {import("./page.js").Page} Page */
/** @typedef {(page: Page) => Promise<unknown>} Action */
/** @typedef {{ name: string, event: string, selector: string, action: Action, setup?: Action }} Step `selector` matches the result of `action`. `setup` is not timed. */

/** @param {string} name @returns {Action} */
const clickButton = (name) => (page) => page.getByRole("button", { name, exact: true }).first().click();
/** @param {string} name @returns {Action} */
const clickCheckbox = (name) => (page) => page.getByRole("checkbox", { name }).click();
/** @param {string} key @returns {Action} */
const pressKey = (key) => (page) => page.keyboard.press(key);
/** @param {string} text @returns {Action} */
const fillFind = (text) => (page) => page.getByRole("textbox", { name: "Find" }).fill(text);
/** @param {string} selector @returns {Action} */
const waitForSelector = (selector) => (page) => page.locator(selector).first().waitFor({ state: "attached" });
/** @param {Action[]} actions @returns {Action} */
const chainActions = (...actions) => async (page) => {
  for (const action of actions) await action(page);
};
/** @param {string} title */
const showView = (title) => chainActions(clickButton(title), waitForSelector(getViewSelector(title)));

const DISASSEMBLY_ROW = '[data-view="Disassembly"] .text-view .row';
const CURSOR_ROW = ".text-view .row.cursor";
const GRAPH_KINDS = ["Control flow", "Calls", "Data flow"];
const OPEN_GO_TO = chainActions(clickButton("Go to"), waitForSelector(".go-to input:focus"));

/** @param {string} kind */
const getGraphSelector = (kind) => `${GRAPH_READY}:has(.kinds > [aria-pressed=true]:nth-child(${GRAPH_KINDS.indexOf(kind) + 1})) ${VIEW_CONTENT}`;

/** @param {string} name @param {string} selector @param {Action} action @param {Action} [setup] @returns {Step} */
const createClickStep = (name, selector, action, setup) => ({ name, event: "click", selector, action, setup });
/** @param {string} name @param {string} key @param {string} selector @param {Action} [setup] @returns {Step} */
const createKeyStep = (name, key, selector, setup) => ({ name, event: "keydown", selector, action: pressKey(key), setup });
/** @param {string} title @param {Action} [setup] */
const createViewStep = (title, setup) => createClickStep(title, getViewSelector(title), clickButton(title), setup);
/** An option that needs a task replaces the rows with a progress indicator. @param {string} name @param {string} label @param {Action} [setup] */
const createOptionStep = (name, label, setup) => createClickStep(name, DISASSEMBLY_ROW, clickCheckbox(label), setup);

/** @type {Step[]} */
const STEPS = [
  { name: "Validation, which starts after 150 ms", event: "wait", selector: ".validated", action: (page) => page.evaluate("dispatchEvent(new Event('wait'))") },
  createClickStep("Click, with uses", "[data-inspector-id]", (page) => page.getByRole("navigation").locator("[data-entry]").first().click()),
  { name: "Hover, with its 220 ms delay", event: "mouseover", selector: ".preview", action: (page) => page.locator(".row.cursor [data-id]").first().hover() },
  createClickStep("A type, with its tree and uses", ".tree", (page) => page.getByRole("navigation").locator("[data-entry]").last().click(), async (page) => {
    await page.getByRole("group", { name: "Outline" }).evaluate((list) => (list.scrollTop = list.scrollHeight));
    await page.waitForTimeout(100);
  }),
  createKeyStep("Next use", "n", CURSOR_ROW),
  createKeyStep("End", "End", `${CURSOR_ROW}:last-child`, (page) => page.locator(".text-view .scroller").focus()),
  { name: "Find, with many matches", event: "input", selector: ".text-view mark", action: fillFind("= Op") },
  {
    name: "Find, to the end",
    event: "input",
    selector: `${CURSOR_ROW} mark`,
    action: fillFind("OpMemoryModel"),
    setup: chainActions(fillFind(""), pressKey("Escape"), pressKey("End"), waitForSelector(`${CURSOR_ROW}:last-child:not(:has(mark))`)),
  },
  { name: "Go-to", event: "input", selector: "[role=option]", action: (page) => page.keyboard.insertText("a"), setup: chainActions(pressKey("Escape"), OPEN_GO_TO) },
  createKeyStep("Go-to, jump", "Enter", `body:not(:has(dialog)) ${CURSOR_ROW}`),
  createKeyStep("Fold everything", "-", ".fold[aria-expanded=false]"),
  createKeyStep("Unfold everything", "+", ".text-view:not(:has(.fold[aria-expanded=false])) .row"),
  createOptionStep("Raw IDs", "Names instead", clickButton("View")),
  createOptionStep("Names", "Names instead"),
  createClickStep("Byte offsets", ".text-view .offset", clickCheckbox("Byte offsets")),
  createOptionStep(
    "Nested indentation",
    "Nested",
    chainActions(pressKey("Escape"), OPEN_GO_TO, (page) => page.keyboard.insertText("main"), pressKey("Enter"), clickButton("View")),
  ),
  createOptionStep("Values and types", "Values and types"),
  createOptionStep("Hide debug", "Hide debug"),
  createOptionStep("Show debug", "Hide debug"),
  // The first two tabs are the two styles of the disassembly.
  createClickStep("glslang style", ".pane:has(.views > [aria-pressed=true]:nth-child(2)) .text-view .row", clickCheckbox("style of glslang")),
  createClickStep("spirv-dis style", ".pane:has(.views > [aria-pressed=true]:nth-child(1)) .text-view .row", clickCheckbox("style of glslang")),
  createViewStep("Pseudo-code", pressKey("Escape")),
  ...["Source", "Binary", "Interface", "Layouts", "Summary"].map((title) => createViewStep(title)),
  createClickStep("Control flow", getGraphSelector("Control flow"), clickButton("Graphs")),
  createClickStep("Calls", getGraphSelector("Calls"), clickButton("Calls")),
  createClickStep(
    "Data flow",
    getGraphSelector("Data flow"),
    clickButton("Data flow"),
    chainActions(clickButton("Control flow"), showView("Disassembly"), selectLastValue, showView("Graphs")),
  ),
  createClickStep("Dim outside the slice", ".row.dimmed, .slice-status .placeholder:not([role=alert])", clickCheckbox("Dim all"), chainActions(showView("Disassembly"), clickButton("View"))),
  createKeyStep("Split", "s", `.panes.split [data-pane="1"] ${VIEW_CONTENT}`, pressKey("Escape")),
  createClickStep(
    "Download the disassembly",
    "[data-downloaded]",
    clickButton("Download the disassembly"),
    chainActions((page) => page.locator('[data-pane="0"] .scroller').focus(), clickButton("Export")),
  ),
  createClickStep("Share", ".share :is(.length, .caution[role])", clickButton("Share")),
];

/** Selects the last value, or the last constant or type in a module without code. @param {Page} page */
async function selectLastValue(page) {
  await page.locator(".text-view .scroller").press("End");
  await waitForSelector(`${CURSOR_ROW}:last-child`)(page);
  await page.locator(".text-view .rows :is(.value, .constant, .type)[data-id]").last().dispatchEvent("click");
}

/** @param {import("./main.js").Bench} bench */
export async function reportFeatures(bench) {
  const columns = [];
  for (const { path } of bench.samples) {
    const column = await measureMedians(bench, async (page) => {
      const results = await timeOpening(page, path);
      for (const { event, selector, action, setup } of STEPS) {
        await setup?.(page);
        results.push(...(await timeStep(page, event, selector, () => action(page))));
      }
      return [...results, await measurePageMemory(page)];
    });
    columns.push(column);
  }
  printHeader("Page: time / stall", "Feature", ...bench.samples.map(({ name }) => name));
  for (const [stepIndex, { name }] of [{ name: "Open" }, ...STEPS].entries()) {
    printRow(name, ...columns.map((column) => column.slice(2 * stepIndex, 2 * stepIndex + 2).map((time) => formatNumber(Math.round(time))).join(" / ")));
  }
  printRow("Page WebAssembly memory after all steps (without workers), MiB", ...columns.map((column) => column[column.length - 1]));
}
