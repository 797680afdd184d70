import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";

import { buildAdditionChain, cursor, doubleClick, example, expect, fixture, goTo, open, paste, chooseMenuItem, row, test } from "./support.js";

const field = (page) => page.getByRole("textbox", { name: "Assembly" });
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function edit(page, from, to) {
  await press(page, "Edit");
  await field(page).fill((await field(page).inputValue()).replace(from, to));
}

test("a disassembly pasted from a web page opens, and says what was skipped", async ({ page }) => {
  const boxed = fixture("tree-search.glslang.txt").replace(/^.+$/gm, "| $& |");
  await paste(page, { text: `142 lines\n${boxed}\nRaw <b>blame</b>` });
  await expect(page.getByRole("banner")).toContainText("glslang disassembly");
  await expect(row(page, 1)).toContainText("OpCapability Shader");
  await page.getByRole("button", { name: "2 lines skipped" }).click();
  await expect(page.getByRole("dialog")).toContainText(/1142 lines.*Raw <b>blame<\/b>/);
});

test("the glslang style has the same links, rows for cases, and its own export", async ({ page }) => {
  await open(page, example("tonemap.frag"));
  await chooseMenuItem(page, "View", "glslang -H");
  await page.keyboard.press("/");
  await page.keyboard.type("case 2: ");
  await expect(cursor(page)).toHaveText(/^\s*case 2: \d+$/);
  await doubleClick(cursor(page).locator("[data-id]"));
  await expect(cursor(page)).toHaveText(/\d+:\s+Label/);
  const [download] = await Promise.all([page.waitForEvent("download"), chooseMenuItem(page, "Export", "Download the disassembly")]);
  expect(await readFile(await download.path(), "utf8")).toBe(fixture("tonemap.glslang.txt"));
});

test("a fragment keeps its names, and its errors are rows and problems", async ({ page }) => {
  await paste(page, { text: "%mine = OpLoad %float %somewhere\n%other = OpFNegat %float %mine\nOpReturnValue %other" });
  await expect(row(page, 1)).toContainText("%mine = OpLoad %float %somewhere");
  await expect(page.locator(".item.diagnostic").first()).toContainText(/did you mean OpFNegate\?.*line 2, column 10/);
  await doubleClick(row(page, 3).getByText("%other"));
  await expect(cursor(page)).toContainText("%other = OpFNegat %float %mine");
});

test("several files give a list to switch between", async ({ page }) => {
  const file = (name, buffer) => ({ name, buffer, mimeType: "application/octet-stream" });
  const files = [file("a", example("skinning.vert")), file("b", gzipSync(example("lighting.frag"))), file("c", Buffer.from("hello"))];
  await page.locator("input[type=file]").first().setInputFiles(files);
  await expect(page.getByRole("alert")).toContainText("Cannot open c");
  await page.getByRole("combobox", { name: "Module" }).selectOption("b");
  await expect(row(page, 4)).toContainText("Fragment");
  await expect(page.getByRole("banner")).toContainText("gzip");
  await page.goBack();
  await expect(row(page, 4)).toContainText("Vertex");
  await expect(page.getByRole("combobox", { name: "Module" })).toHaveValue("a");
});

test("an address names a module within a text", async ({ page, site }) => {
  await page.route(`${site}two.txt`, (route) => route.fulfill({ body: "; SPIR-V\n%1 = OpTypeBool\n; SPIR-V\n%1 = OpTypeVoid\n" }));
  await page.goto(`${site}#src=two.txt&module=2&id=1`);
  await expect(cursor(page)).toContainText("OpTypeVoid");
});

test("an edit shows its errors as it is typed, applies and downloads", async ({ page }) => {
  const original = example("histogram.comp");
  await open(page, original);
  await edit(page, "LocalSize 16 16 1", "LocalSze 32 8 1");
  await page.locator(".item.diagnostic", { hasText: "did you mean LocalSize?" }).click();
  for (let n = 0; n < "LocalS".length; n++) await page.keyboard.press("ArrowRight");
  await page.keyboard.type("i");
  await expect(page.getByRole("status")).toHaveText("No problems");

  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download .spv")]);
  const changed = [...(await readFile(await download.path()))].filter((byte, at) => byte !== original[at]);
  expect(changed).toEqual([32, 8]);
  await press(page, "Apply");
  await goTo(page, "#6");
  await expect(cursor(page)).toContainText("LocalSize 32 8 1");
});

test("edits outlive a stray drop and a reload, until they are discarded", async ({ page }) => {
  await open(page, example("histogram.comp"));
  await edit(page, "16 16 1", "64 4 1");
  await page.locator("input[type=file]").first().setInputFiles({ name: "b", buffer: example("mirrors.rgen"), mimeType: "text/plain" });
  await expect(page.getByRole("alert")).toContainText("b was not opened");
  await page.reload();
  await expect(page.getByRole("button", { name: "Your edits" })).toBeVisible();
  await press(page, "spvscope");
  await press(page, "Continue");
  await expect(field(page)).toHaveValue(/LocalSize 64 4 1/);
  page.once("dialog", (dialog) => dialog.accept());
  await press(page, "Discard");
  await page.reload();
  await expect(page.getByRole("heading", { name: "Or open an example" })).toBeVisible();
  await expect(page.getByRole("heading", { name: "Your edits" })).toHaveCount(0);
});

test("a disassembly that is too long to edit says so", async ({ page }) => {
  await open(page, buildAdditionChain(40_000));
  await press(page, "Edit");
  await expect(page.getByRole("alert")).toContainText("limit of 1 MiB");
});
