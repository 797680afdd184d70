import { buildAdditionChain, drop, example, expect, fixture, inspector, open, showView, resumeTasks, suspendTasks, test } from "./support.js";

const pane = (page, side) => page.locator(`[data-pane="${side}"]`);
const summary = (page) => page.getByRole("region", { name: "Comparison" });

const ORIGINAL = fixture("tree-search.spvasm");
const renumbered = (text) => text.replace(/%(\d+)/g, (_, id) => `%${900 - id}`).replace(/; Bound.*/, "");
const EDITED = Buffer.from(renumbered(ORIGINAL.replace("OpIEqual", "OpINotEqual").replace("Offset 20", "Offset 24")));

test.use({ viewport: { width: 2400, height: 500 } });

test("a file dropped on a pane is compared, and keys step through the changes", async ({ page }) => {
  await open(page, example("tree-search.comp"));
  await drop(pane(page, 0), { "edited.spvasm": EDITED });
  await expect(summary(page)).toContainText(/2 changed, 0 removed, 0 added.*Layoutschanged.*at 24.*Functionschangedmain/);
  await expect(page.locator(".scroll-marks .changes").first()).toHaveAttribute("d", /^M/);
  await page.keyboard.press("j");
  await expect(page.locator(".row.cursor mark")).toHaveText(["20", "24"]);
  await page.keyboard.press("j");
  await expect(page.locator(".row.cursor mark")).toHaveText(["OpIEqual", "OpINotEqual"]);

  const id = pane(page, 1).locator(".row.cursor .value").first();
  const number = Number(await id.getAttribute("data-id"));
  await id.click();
  await expect(inspector(page).locator("[data-inspector-id]")).toHaveAttribute("data-inspector-id", `${number}`);
  await expect(pane(page, 0).locator(".row.cursor .selected")).toHaveText(`%${900 - number}`);
});

test("unchanged runs unfold on both sides, which scroll as one", async ({ page }) => {
  await drop(page.locator("body"), { "a.spv": example("tree-search.comp"), "b.spvasm": EDITED });
  await pane(page, 1).getByText("unchanged instructions").first().click();
  await expect(page.locator('[data-inst="1"]')).toHaveText([/OpCapability/, /OpCapability/]);
  await pane(page, 1).locator(".scroller").evaluate((scroller) => (scroller.scrollTop = 300));
  await expect(pane(page, 0).locator(".scroller")).toHaveJSProperty("scrollTop", 300);
  await showView(page, "Pseudo-code", 1);
  await page.keyboard.press("1");
  await page.keyboard.press("k");
  await expect(page.locator(".row.cursor mark")).toHaveText(["OpIEqual", "OpINotEqual"]);
});

test("a file dropped on either of two modules takes its place", async ({ page }) => {
  const shown = () => page.getByLabel("Module of this pane").locator("option:checked");
  await drop(page.locator("body"), { "a.spv": example("tree-search.comp"), "b.spvasm": EDITED });
  await drop(pane(page, 0), { "c.spvasm": EDITED });
  await expect(shown()).toHaveText(["c.spvasm", "b.spvasm"]);
  await expect(summary(page)).toContainText("The modules are the same");
  await drop(pane(page, 1), { "d.spv": example("tree-search.comp") });
  await expect(shown()).toHaveText(["c.spvasm", "d.spv"]);
  await drop(page.getByRole("banner"), { "e.spv": example("tree-search.comp") });
  await expect(page.locator(".pane")).toHaveCount(1);
});

test("debug instructions can be left out", async ({ page }) => {
  const stripped = Buffer.from(renumbered(ORIGINAL).replace(/.*Op(Member)?Name.*\n/g, ""));
  await drop(page.locator("body"), { "a.spv": example("tree-search.comp"), "b.spvasm": stripped });
  await expect(summary(page)).toContainText(/0 changed, \d\d removed/);
  await page.getByLabel("Ignore debug instructions").check();
  await expect(summary(page)).toContainText("The modules are the same");
});

test("an edit is compared with its original in one click", async ({ page }) => {
  await open(page, example("tree-search.comp"));
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  const editor = page.locator("textarea");
  await editor.fill((await editor.inputValue()).replace("OpIEqual", "OpINotEqual"));
  await page.getByRole("button", { name: "Apply" }).click();
  await page.getByRole("button", { name: "Compare with the original" }).click();
  await expect(page.locator("mark.changed")).toHaveText(["OpIEqual", "OpINotEqual"]);
  await page.getByRole("button", { name: "Close this pane" }).click();
  await expect(page.locator(".pane")).toHaveCount(1);
  await expect(summary(page)).toHaveCount(0);
});

test("a long comparison shows progress and can be cancelled", async ({ page }) => {
  await open(page, buildAdditionChain(3000));
  await suspendTasks(page);
  await page.locator(".menu input[type=file]").setInputFiles({ name: "b.spv", mimeType: "", buffer: buildAdditionChain(3002) });
  await expect(summary(page).getByRole("progressbar")).toBeVisible();
  await summary(page).getByRole("button", { name: "Cancel" }).click();
  await expect(summary(page)).toContainText("cancelled");
  await resumeTasks(page);
  await summary(page).getByRole("button", { name: "Compare" }).click();
  await expect(summary(page)).toContainText(/0 removed, 2 added/, { timeout: 30_000 });
});
