import { readFile } from "node:fs/promises";

import { buildAdditionChain, clickWithoutScrolling, clipboard, cursor, example, expect, fixture, goTo, inspector, open, chooseMenuItem, row, test } from "./support.js";

const disassembly = fixture("tree-search.spvasm");
const instructions = (from, to) => disassembly.split("\n").slice(4 + from, 5 + to).join("\n") + "\n";

test("choices are remembered between visits", async ({ page }) => {
  await open(page, example("tree-search.comp"));
  for (const choice of ["Names instead", "Byte offsets", "Hide debug"]) await chooseMenuItem(page, "View", choice);
  await page.reload();
  await open(page, example("tree-search.comp"));
  await expect(row(page, 1)).toContainText("00000014");
  await expect(page.locator(".text-view")).toContainText("OpEntryPoint GLCompute %4");
  await expect(page.locator(".text-view")).not.toContainText("OpName");
});

test("blocked storage breaks nothing", async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new Error("blocked"); } }));
  await page.reload();
  await open(page, example("tree-search.comp"));
  await chooseMenuItem(page, "View", "Byte offsets");
  await expect(row(page, 1)).toContainText("00000014");
});

test("sections and blocks fold", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await page.locator(".heading", { hasText: "Debug information" }).getByRole("button").click();
  await expect(row(page, 7)).toHaveCount(0);
  await goTo(page, "240");
  await page.keyboard.press("z");
  await expect(cursor(page)).toContainText("OpLabel… 34 instructions");
  await expect(row(page, 240)).toHaveCount(0);
  await page.keyboard.press("+");
  await expect(row(page, 240)).toBeVisible();
});

test("rows copy as clean text, by drag, Shift or Ctrl+A", async ({ page }) => {
  await open(page, example("tree-search.comp"));
  await row(page, 2).dragTo(row(page, 9));
  await page.keyboard.press("Control+c");
  expect(await clipboard(page)).toBe(instructions(2, 9));
  await row(page, 3).locator(".gutter").click();
  await page.keyboard.press("End");
  await page.keyboard.press("Shift+Home");
  await page.keyboard.press("Control+c");
  expect(await clipboard(page)).toBe(disassembly);
  await row(page, 3).locator(".gutter").click();
  await row(page, 4).click({ modifiers: ["Shift"] });
  await page.keyboard.press("Control+c");
  expect(await clipboard(page)).toBe(instructions(3, 4));
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Control+c");
  expect(await clipboard(page)).toBe(disassembly);
});

test("export gives the whole disassembly or the binary, whatever is folded", async ({ page }) => {
  await open(page, example("tree-search.comp"), "tree.spv");
  await page.keyboard.press("-");
  await chooseMenuItem(page, "Export", "Copy the whole");
  await expect(page.getByRole("status")).toContainText("Copied");
  expect(await clipboard(page)).toBe(disassembly);
  for (const [item, name, content] of [
    ["Download the disassembly", "tree.spvasm", Buffer.from(disassembly)],
    ["Download the binary", "tree.spv", example("tree-search.comp")],
  ]) {
    const [download] = await Promise.all([page.waitForEvent("download"), chooseMenuItem(page, "Export", item)]);
    expect([download.suggestedFilename(), await readFile(await download.path())]).toEqual([name, content]);
  }
});

test.describe("a million instructions", () => {
  test.use({ deviceScaleFactor: 2 });

  test("scroll, search and list their uses with few rows in the page", async ({ page }) => {
    await open(page, buildAdditionChain(1_000_000));
    await row(page, 10).hover();
    const before = await row(page, 30).boundingBox();
    await page.evaluate(() => addEventListener("wheel", (event) => (window.wheeled = event.deltaY)));
    await page.mouse.wheel(0, 200);
    const wheeled = await (await page.waitForFunction(() => window.wheeled)).jsonValue();
    await expect.poll(async () => (await row(page, 30).boundingBox()).y).toBe(before.y - wheeled);

    await page.getByRole("group", { name: "Disassembly" }).evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await expect(row(page, 1_000_007)).toBeInViewport({ ratio: 0.9 });
    await goTo(page, "654321");
    await expect(row(page, 654_321)).toBeInViewport();

    await clickWithoutScrolling(row(page, 654_321).getByText("%float", { exact: true }));
    await expect(inspector(page)).toContainText("1,000,003 uses");
    await page.getByRole("group", { name: "Uses" }).evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await expect(page.locator(".use").last()).toContainText("%1000005");

    await page.keyboard.press("/");
    await page.keyboard.type("%999999 ");
    await expect(page.getByRole("search")).toContainText(/1 of 2$/);
    expect(await page.locator(".rows > *").count()).toBeLessThan(200);
  });
});

test("a divider drags", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await page.getByRole("button", { name: "Resize the inspector" }).hover();
  await page.mouse.down();
  await page.mouse.move(900, 400);
  await page.mouse.up();
  expect((await inspector(page).boundingBox()).x).toBe(900);
});

test.describe("400 pixels wide", () => {
  test.use({ viewport: { width: 400, height: 760 } });

  test("the side panels are drawers", async ({ page }) => {
    await open(page, example("lighting.frag"));
    await expect(inspector(page)).toBeHidden();
    await page.getByRole("button", { name: "Outline ([)" }).click();
    await page.getByRole("navigation").getByText("visibility").click();
    await expect(page.getByRole("navigation")).toBeHidden();
    await cursor(page).locator("[data-id]").first().click();
    await expect(inspector(page)).toBeInViewport({ ratio: 1 });
    await expect(page.getByRole("button", { name: "Keyboard shortcuts (?)" })).toBeInViewport({ ratio: 1 });
  });
});
