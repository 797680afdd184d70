import { crc32 } from "node:zlib";

import { buildAdditionChain, downloadBinary, example, expect, open, paste, row, test } from "./support.js";

const getField = (page) => page.getByRole("textbox", { name: "Assembly" });
const getDrafts = (page) => page.getByRole("list", { name: "Your edits" }).getByRole("listitem");
const getRecent = (page) => page.getByRole("list", { name: "Recent modules" }).getByRole("listitem");
const pressButton = (page, name) => page.getByRole("button", { name, exact: true }).click();
const replaceText = async (page, from, to) => getField(page).fill((await getField(page).inputValue()).replace(from, to));

async function openTab(page, site) {
  const tab = await page.context().newPage();
  await tab.goto(site);
  await tab.getByRole("banner").waitFor();
  return tab;
}

async function discardDraft(page) {
  page.once("dialog", (dialog) => dialog.accept());
  await pressButton(page, "Discard");
}

async function editHistogram(page, size) {
  await open(page, example("histogram.comp"));
  await pressButton(page, "Edit");
  await replaceText(page, "16 16 1", size);
}

test("two tabs that edit one module each keep their draft", async ({ page, site }) => {
  const tab = await openTab(page, site);
  for (const each of [page, tab]) {
    await open(each, example("histogram.comp"));
    await pressButton(each, "Edit");
  }
  await replaceText(page, "16 16 1", "64 4 1");
  await replaceText(tab, "16 16 1", "8 8 4");
  for (const [each, size] of [[page, /LocalSize 64 4 1/], [tab, /LocalSize 8 8 4/]]) {
    await each.reload();
    await pressButton(each, "Your edits");
    await expect(getField(each)).toHaveValue(size);
  }
  await pressButton(page, "spvscope");
  await expect(getDrafts(page)).toHaveCount(2);
});

test("a second tab copies a draft that is open, and cannot discard it", async ({ page, site }) => {
  await editHistogram(page, "64 4 1");
  const tab = await openTab(page, site);
  await pressButton(tab, "Continue");
  await replaceText(tab, "64 4 1", "8 8 4");
  await discardDraft(tab);
  await expect(getDrafts(tab)).toHaveCount(1);

  const storageEvent = tab.evaluate(() => new Promise((resolve) => addEventListener("storage", ({ key }) => key.includes("draft") && resolve())));
  await discardDraft(tab);
  await storageEvent;
  await page.reload();
  await pressButton(page, "Your edits");
  await expect(getField(page)).toHaveValue(/LocalSize 64 4 1/);
});

test("a later tab continues a draft without copying it", async ({ page, site }) => {
  await editHistogram(page, "64 4 1");
  await page.goto("about:blank");
  const tab = await openTab(page, site);
  await pressButton(tab, "Continue");
  await replaceText(tab, "64 4 1", "8 8 4");
  await pressButton(tab, "Close");
  await expect(getDrafts(tab)).toHaveCount(1);
  const time = Date.parse(await getDrafts(tab).locator("time").getAttribute("datetime"));
  expect(Math.abs(Date.now() - time)).toBeLessThan(600_000);
  await expect(getDrafts(tab)).toContainText(String(new Date(time).getFullYear()));
});

test("a second tab evicts neither an open module nor the module of a draft", async ({ page, site }) => {
  await open(page, buildAdditionChain(100), "closed.spv");
  await editHistogram(page, "64 4 1");
  await pressButton(page, "Close");
  await open(page, example("skinning.vert"), "open.spv");
  const tab = await openTab(page, site);
  for (let count = 1; count <= 13; count++) await open(tab, buildAdditionChain(count), `other${count}.spv`);
  await pressButton(tab, "spvscope");
  await expect(async () => {
    await tab.reload();
    await expect(getRecent(tab)).toHaveText([...Array(12).fill(/other/), /open\.spv/, /test\.spv/], { timeout: 2000 });
  }).toPass();
  await page.reload();
  expect(await downloadBinary(page)).toEqual(example("skinning.vert"));
});

test("a draft keeps its numbering, names and comments across a reload", async ({ page }) => {
  const original = example("histogram.comp");
  await editHistogram(page, "32 8 1 ; tuned by hand");
  await replaceText(page, /$/, "%added = OpTypeSampler\n");
  await pressButton(page, "spvscope");
  await page.reload();
  await pressButton(page, "Continue");
  await pressButton(page, "Apply");
  await expect(page.getByRole("banner")).toContainText("edited assembly");
  await page.reload();
  await expect(page.getByRole("banner")).toContainText("edited assembly");
  const edited = await downloadBinary(page);
  expect([...edited.subarray(16, original.length)].filter((byte, index) => byte !== original[16 + index])).toEqual([32, 8]);
  await row(page, 1).click();
  await page.keyboard.press("End");
  await expect(page.locator(".row.cursor")).toContainText("%added = OpTypeSampler");
  await pressButton(page, "Your edits");
  await expect(getField(page)).toHaveValue(/32 8 1 ; tuned by hand/);
});

for (const isReloaded of [false, true]) {
  test(`Discard after Apply${isReloaded ? " and a reload" : ""} restores the module`, async ({ page }) => {
    await editHistogram(page, "64 4 1");
    await pressButton(page, "Apply");
    await expect(row(page, 6)).toContainText("LocalSize 64 4 1");
    if (isReloaded) await page.reload();
    await pressButton(page, "Your edits");
    await discardDraft(page);
    await expect(row(page, 6)).toContainText("LocalSize 16 16 1");
    await page.reload();
    expect(await downloadBinary(page)).toEqual(example("histogram.comp"));
    await expect(page.getByRole("button", { name: "Edit", exact: true })).toBeVisible();
  });
}

test("a draft of storage format 1 opens, and is migrated by the next edit", async ({ page }) => {
  const original = example("histogram.comp");
  await open(page, original);
  await pressButton(page, "Edit");
  const text = (await getField(page).inputValue()).replace("16 16 1", "64 4 1");
  const key = `spvscope.draft.${crc32(original).toString(16).padStart(8, "0")}-${original.length}`;
  await page.evaluate(([key, value]) => localStorage.setItem(key, value), [key, `old name\n${text}`]);
  await page.reload();
  await pressButton(page, "Your edits");
  await expect(getField(page)).toHaveValue(text);
  await replaceText(page, "64 4 1", "32 8 1");
  await pressButton(page, "Apply");
  await expect(page.getByRole("heading", { name: "old name" })).toBeVisible();
  expect([...(await downloadBinary(page))].filter((byte, index) => byte !== original[index])).toEqual([32, 8]);
  await pressButton(page, "spvscope");
  await expect(getDrafts(page)).toHaveCount(1);
  expect(await page.evaluate((key) => localStorage.getItem(key), key)).toBeNull();
});

test("a removed module does not return with Back, until it is opened again", async ({ page }) => {
  const pasteModule = () => paste(page, { text: "%private = OpTypeBool" });
  await pasteModule();
  await expect(row(page, 1)).toContainText("%private");
  await pressButton(page, "spvscope");
  await getRecent(page).getByRole("button", { name: "Remove" }).click();
  await expect(getRecent(page)).toHaveCount(0);
  await page.goBack();
  await expect(page.getByRole("status")).toContainText("was removed");
  await expect(row(page, 1)).toHaveCount(0);

  await pasteModule();
  await expect(row(page, 1)).toContainText("%private");
  await pressButton(page, "spvscope");
  await page.goBack();
  await expect(row(page, 1)).toContainText("%private");
});
