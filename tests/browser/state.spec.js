// State that must survive dialogs, splits, reloads and the history.

import { clickGutter, clipboard, cursor, drop, example, expect, goTo, inspector, open, row, showView, test } from "./support.js";

const SPECIALIZED_BLOCK = `OpName %Kernel "Kernel"
OpDecorate %taps SpecId 7
OpDecorate %weights ArrayStride 4
OpDecorate %Kernel Block
OpMemberDecorate %Kernel 0 Offset 0
%int = OpTypeInt 32 1
%taps = OpSpecConstant %int 3
%weights = OpTypeArray %int %taps
%Kernel = OpTypeStruct %weights`;

const findInput = (page) => page.getByRole("textbox", { name: "Find" });
const getPane = (page, index) => page.locator(`[data-pane="${index}"]`);
const getCursorNumber = async (page) => Number(await cursor(page).getAttribute("data-inst"));
const goToStartPage = (page) => page.getByTitle("Start page").click();

async function openAndCloseDialog(page) {
  await page.getByRole("button", { name: "Keyboard shortcuts (?)" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
}

test("a dialog keeps the search, panel widths, scroll positions and the editor's element", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await findInput(page).fill("OpFMul");
  await page.getByRole("button", { name: "Resize the outline" }).press("ArrowRight");
  const outline = page.getByRole("navigation", { name: "Outline" });
  await outline.locator(".scroller").evaluate((scroller) => scroller.scrollTo(0, 60));
  const { width } = await outline.boundingBox();
  await openAndCloseDialog(page);
  await expect(findInput(page)).toHaveValue("OpFMul");
  expect((await outline.boundingBox()).width).toBe(width);
  expect(await outline.locator(".scroller").evaluate((scroller) => scroller.scrollTop)).toBe(60);

  await page.getByRole("button", { name: "Edit", exact: true }).click();
  // The undo stack belongs to the element.
  const textArea = await page.locator("textarea").elementHandle();
  await openAndCloseDialog(page);
  expect(await textArea.evaluate((element) => element.isConnected)).toBe(true);
});

test("a specialization value reaches both panes, Copy as C, a reload and a link", async ({ page, browser }) => {
  await open(page, Buffer.from(SPECIALIZED_BLOCK));
  await showView(page, "Layouts");
  await page.getByLabel("Value of constant 7").fill("10");
  await page.getByRole("button", { name: "Split into two panes" }).click();
  await showView(page, "Layouts", 1);
  await expect(page.locator(".size")).toHaveText(["40 bytes", "40 bytes"]);
  await getPane(page, 1).getByLabel("Value of constant 7").fill("5");
  await expect(getPane(page, 0).getByLabel("Value of constant 7")).toHaveValue("5");
  await getPane(page, 0).getByRole("button", { name: "Copy as C" }).click();
  await expect.poll(() => clipboard(page)).toContain("[5]");

  await page.reload();
  await expect(page.locator(".size")).toHaveText(["20 bytes", "20 bytes"]);
  await page.getByRole("button", { name: "Share" }).click();
  const recipient = await browser.newPage();
  await recipient.goto(await page.getByRole("textbox", { name: "Link", exact: true }).inputValue());
  await expect(recipient.locator(".size")).toHaveText(["20 bytes", "20 bytes"]);
});

test("a recent module reopens with its view", async ({ page }) => {
  await open(page, example("lighting.frag"), "mine.spv");
  await showView(page, "Pseudo-code");
  await goTo(page, "falloff");
  await expect(cursor(page)).toContainText("falloff");
  await goToStartPage(page);
  await page.reload();
  await page.getByRole("list", { name: "Recent modules" }).getByText("mine.spv").click();
  await expect(page.getByRole("group", { name: "Pseudo-code" }).locator(".cursor")).toContainText("falloff");
});

test("an edited module reopens with its names and its original", async ({ page }) => {
  await open(page, example("skinning.vert"), "mine.spv");
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await page.locator("textarea").fill(`${await page.locator("textarea").inputValue()}%added = OpTypeSampler\n`);
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.getByRole("banner")).toContainText("edited assembly");
  await page.reload();
  await page.getByRole("button", { name: "Compare with the original" }).click();
  await expect(getPane(page, 1).locator(".row.added")).toContainText("%added = OpTypeSampler");
});

test("a compared file is stored once, with its names", async ({ page }) => {
  await open(page, Buffer.from(SPECIALIZED_BLOCK), "old.spvasm");
  await drop(getPane(page, 0), { "new.spvasm": Buffer.from(`${SPECIALIZED_BLOCK}\n%added = OpTypeSampler`) });
  await expect(getPane(page, 1).locator(".row.added")).toContainText("%added");
  await page.reload();
  await expect(getPane(page, 1).locator(".row.added")).toContainText("%added");
  await goToStartPage(page);
  await expect(page.getByRole("list", { name: "Recent modules" }).getByRole("listitem")).toHaveCount(2);
});

test("arrow keys scroll to the ID that they select, and not while a panel has the focus", async ({ page }) => {
  const names = Array.from({ length: 30 }, (_, index) => `%constant_${index}`);
  await open(page, Buffer.from(`%int = OpTypeInt 32 1\n%all = OpConstantComposite %int ${names.join(" ")}`));
  await clickGutter(row(page, 2));
  await page.keyboard.press("ArrowLeft");
  await expect(cursor(page).locator(".selected")).toHaveText("%constant_29");
  await expect(cursor(page).locator(".selected")).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("ArrowRight");
  await expect(cursor(page).locator(".selected")).toHaveText("%all");
  await expect(cursor(page).locator(".selected")).toBeInViewport({ ratio: 1 });

  await inspector(page).getByRole("group", { name: "Details" }).focus();
  for (const key of ["ArrowUp", "ArrowRight", "Home"]) await page.keyboard.press(key);
  await expect(cursor(page).locator(".selected")).toHaveText("%all");
});

test("on a phone the tapped row stays above the inspector", async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 760 });
  await page.reload();
  await open(page, example("tree-search.comp"));
  await row(page, 20).locator("[data-id]").first().click();
  await expect(inspector(page)).toBeVisible();
  await expect(cursor(page).locator(".selected")).toBeInViewport({ ratio: 1 });
});

test("find is in the history, and F3 continues from the cursor", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await goTo(page, "#3");
  await findInput(page).pressSequentially("OpFMul");
  await expect(cursor(page)).toContainText("OpFMul");
  const firstMatch = await getCursorNumber(page);
  await page.goBack();
  await expect(cursor(page)).toHaveAttribute("data-inst", "3");

  await page.getByRole("group", { name: "Disassembly" }).press("End");
  await page.keyboard.press("Shift+F3");
  await expect(page.locator(".find output")).toHaveText(/^(\d+) of \1$/);
  expect(await getCursorNumber(page)).toBeGreaterThan(firstMatch);
});

test("find moves within a graph", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await showView(page, "Graphs");
  await findInput(page).fill("OpImageSampleDref");
  await expect(page.locator(".node.current .line.cursor")).toContainText("OpImageSampleDref");
  await expect(page.locator(".node.current")).toBeInViewport();
  await expect(findInput(page)).toBeFocused();
});

test("rows=, only= and top= scroll every view", async ({ page, site }) => {
  await page.setViewportSize({ width: 1400, height: 420 });
  const openWithKeys = (keys) => page.goto(`${site}#${keys}&src=examples/lighting.frag.spv`);
  await openWithKeys("view=listing");
  await findInput(page).fill("OpReturnValue");
  await findInput(page).press("Shift+Enter");
  await expect(page.locator(".find output")).toHaveText(/^(\d+) of \1$/);
  const number = await getCursorNumber(page);
  await findInput(page).press("Escape");

  for (const keys of [`rows=${number}`, `only=${number}-${number}`]) {
    await openWithKeys(`view=pseudo&${keys}`);
    await expect(page.getByRole("group", { name: "Pseudo-code" }).locator(`[data-inst="${number}"]`)).toBeInViewport();
    await openWithKeys(`view=graph&${keys}`);
    await expect(page.locator(".node.current")).toContainText("OpReturnValue");
    await expect(page.locator(".node.current")).toBeInViewport();
  }
  for (const top of [45, 10]) {
    await openWithKeys(`top=${top}`);
    await expect(row(page, top + 2)).toBeInViewport();
  }
});
