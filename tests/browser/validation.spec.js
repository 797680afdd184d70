import { readFileSync } from "node:fs";

import { cursor, doubleClick, drop, example, expect, fixture, inspector, open, row, showView, test } from "./support.js";

const sound = fixture("valid.spvasm");
const problems = (page) => page.getByRole("region", { name: "Problems" });
const node = (page, text) => page.locator(".node").filter({ hasText: text });
const viewBox = async (page) => (await page.locator(".canvas svg").getAttribute("viewBox")).split(" ").map(Number);

test("every problem is listed, marked in place, and linked to its rule and IDs", async ({ page }) => {
  await open(page, Buffer.from(sound.replace("%uv 0", "%uv 2").replace("%float %x %x", "%float %x %one")));
  await expect(problems(page)).toContainText("2 errors");
  await expect(problems(page).getByRole("link", { name: "operand-type" })).toHaveAttribute("href", /SPIRV\.html#OpFAdd$/);
  await problems(page).getByText("has type int").click();
  await expect(cursor(page).locator("mark.invalid")).toHaveText("%one");
  await expect(page.locator(".scroll-marks .diagnostics")).toHaveAttribute("d", /^(M[^M]+){2}$/);
  await problems(page).getByText("%one").click();
  await expect(inspector(page).getByRole("heading").first()).toContainText("%one");
});

test("a module without problems is told what was checked", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await expect(inspector(page)).toContainText(/No problems found\. Validation covers IDs/);
});

test("a snippet without a memory model is not validated", async ({ page }) => {
  // The inspector stays open beside two panes only in a wide window.
  await page.setViewportSize({ width: 2200, height: 900 });
  const invalidModule = Buffer.from(sound.replace("%uv 0", "%uv 2"));
  await drop(page.locator("body"), { "a.spvasm": Buffer.from("%float = OpTypeFloat 32"), "b.spvasm": invalidModule });
  // Modules are validated in order, so a diagnostic of the second shows that validation has finished with the first.
  await page.locator('[data-pane="1"]').waitFor();
  await page.keyboard.press("2");
  await expect(problems(page)).toContainText("1 error");
  await expect(inspector(page)).toContainText("Validation covers");
  await page.keyboard.press("1");
  await expect(page.locator('[data-pane="0"]')).toHaveClass(/active/);
  await expect(inspector(page)).toBeVisible();
  await expect(page.getByText(/Validation covers|Problems/)).toHaveCount(0);
});

test("a validator's message in go-to lands on its instruction", async ({ page }) => {
  await open(page, Buffer.from(sound));
  await page.keyboard.press("g");
  await page.getByRole("textbox", { name: "Go to" }).focus();
  await page.evaluate((text) => navigator.clipboard.writeText(text), "vkCreateShaderModule(): (spirv-val produced an error):\nBad store.\n  OpStore %local %new\n\nThe Vulkan spec states");
  await page.keyboard.press("ControlOrMeta+v");
  await page.keyboard.press("Enter");
  await expect(cursor(page)).toContainText("OpStore %local %new");
});

test("the control-flow graph and the disassembly follow each other", async ({ page }) => {
  await open(page, Buffer.from(sound));
  await page.keyboard.press("s");
  await showView(page, "Graphs", 1);
  await page.getByLabel("Fit the whole graph").click();
  await expect(page.locator(".canvas text")).toHaveText(["if", "loop", "true", "false", "true", "false"]);
  await node(page, "%done:").getByText("OpReturn").click();
  await expect(cursor(page)).toContainText("OpReturn");
  await expect(cursor(page)).toBeInViewport();
  await page.locator(".row").getByText("OpFAdd").click();
  await expect(page.locator(".node.current .cursor")).toContainText("%sum = OpFAdd");
  await expect(page.getByRole("combobox", { name: "Function" })).toHaveValue("%twice");
});

test("a graph pans, zooms and saves as SVG", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await showView(page, "Graphs");
  const [, y, width] = await viewBox(page);
  await page.mouse.move(400, 600);
  await page.mouse.down();
  await page.mouse.move(400, 400, { steps: 3 });
  await page.mouse.up();
  expect((await viewBox(page))[1]).toBeGreaterThan(y + 150);
  await page.keyboard.press("+");
  expect((await viewBox(page))[2]).toBeLessThan(width);

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as SVG" }).click();
  const svg = readFileSync(await (await download).path(), "utf8");
  const parse = (svg) => [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll("parsererror, rect.node")].map((each) => each.localName);
  expect(await page.evaluate(parse, svg)).toEqual(Array(8).fill("rect"));
});

test("data flow expands step by step, and dims the disassembly", async ({ page }) => {
  await open(page, Buffer.from(sound));
  await page.keyboard.press("End");
  await page.keyboard.press("s");
  await showView(page, "Graphs", 1);
  await page.getByRole("button", { name: "Data flow" }).click();
  await page.locator(".row").getByText("%unit").first().click();
  await expect(node(page, "OpStore %out %unit")).toBeVisible();
  await expect(node(page, "OpReturnValue %sum")).toHaveCount(0);
  await page.locator(".canvas g > g").filter({ hasText: "%new = OpFunctionCall" }).getByTitle("Show its sources").click();
  await expect(node(page, "OpReturnValue %sum")).toHaveCount(1);
  await page.getByLabel("Dim the rest").check();
  await expect(page.locator(".row.dimmed").filter({ hasText: "OpIAdd" })).toHaveCount(1);
  await expect(row(page, 69)).not.toHaveClass(/dimmed/);
});

test("a value is traced to its inputs", async ({ page }) => {
  await open(page, example("skinning.vert"));
  await page.locator(".text-view .scroller").press("End");
  await page.locator(".row:has-text('OpStore %worldNormal')").getByText("OpStore").click();
  await showView(page, "Graphs");
  await page.getByRole("button", { name: "Data flow" }).click();
  const summary = ["It comes from gl_InstanceIndex, draw, jointWeights, Skeletons, jointIndices, normal", "It flows to worldNormal"];
  await expect(page.locator(".trace-summary p")).toHaveText([...summary, /^The graph shows \d+ of \d+ traced instructions/]);
  await page.getByRole("button", { name: "Trace to its inputs" }).click();
  await expect(page.locator(".trace-summary p")).toHaveText(summary);
});

test("an output variable is traced through its stores and calls", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await page.locator(".row").getByText("%outColour").first().click();
  await showView(page, "Graphs");
  await page.getByRole("button", { name: "Data flow" }).click();
  await expect(page.locator(".trace-summary p").first()).toContainText("shadowMaps");
});

test("the call graph starts at the entry point", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await showView(page, "Graphs");
  await page.getByRole("button", { name: "Calls" }).click();
  await expect(page.locator(".node")).toHaveText([/^main/, /^visibility/]);
  await doubleClick(node(page, "visibility").getByText("visibility"));
  await expect(cursor(page)).toContainText("OpFunction");
});
