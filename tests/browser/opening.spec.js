import { choose, cursor, drop, example, expect, instruction, buildModule, open, paste, row, string, test } from "./support.js";

test("every example opens from the empty state and shows its source", async ({ page }) => {
  const links = page.locator(".examples a");
  await expect(links).toHaveCount(6);
  for (let n = 0; n < 6; n++) {
    await links.nth(n).click();
    await expect(row(page, 1)).toContainText("OpCapability");
    await expect(page.getByRole("region", { name: "Problems" })).toHaveCount(0);
    await page.getByRole("button", { name: "GLSL", exact: true }).click();
    await expect(page.getByRole("dialog")).toContainText("void main()");
    await page.goBack();
  }
});

const hand = { drop: (page, bytes) => drop(page.locator(".start-page"), { "any.bin": bytes }), paste: (page, bytes) => paste(page, { bytes }) };

for (const kind of ["drop", "paste"]) {
  test(`a file opens by ${kind}`, async ({ page }) => {
    await hand[kind](page, example("skinning.vert"));
    await expect(row(page, 4)).toContainText("OpEntryPoint Vertex");
  });
}

test("an address opens a module at an ID, and follows the selection", async ({ page, site }) => {
  await page.goto(`${site}#src=examples/lighting.frag.spv&id=29`);
  await expect(page.locator('[data-inspector-id="29"]')).toContainText("scene.lights[light].toShadowMap");
  await cursor(page).getByText("%scene").click();
  await expect(page).toHaveURL(/lighting\.frag\.spv&id=24$/);
  const address = page.url();
  await page.goto("about:blank");
  await page.goto(address);
  await expect(cursor(page)).toContainText("%scene = OpVariable");
  await expect(cursor(page)).toBeInViewport();
});

test("what cannot be opened says why, and the open module stays", async ({ page, site }) => {
  await open(page, example("skinning.vert"));
  await choose(page, Buffer.from("#version 450\nvoid main() {}"), "a.frag");
  await expect(page.getByRole("alert")).toContainText(/Cannot open a\.frag.*GLSL source.*glslang/);
  await choose(page, Buffer.alloc(0));
  await expect(page.getByRole("alert")).toContainText("empty");
  await page.goto(`${site}#src=missing.spv`);
  await expect(page.getByRole("alert")).toContainText("404");
  await expect(row(page, 4)).toContainText("OpEntryPoint Vertex");
});

test("Back and Forward return to earlier modules", async ({ page }) => {
  await open(page, example("skinning.vert"), "one.spv");
  await open(page, example("lighting.frag"), "two.spv");
  await page.goBack();
  await expect(row(page, 4)).toContainText("OpEntryPoint Vertex");
  await page.goForward();
  await expect(row(page, 4)).toContainText("OpEntryPoint Fragment");
});

test("damage is a marked row and a problem that leads to it", async ({ page }) => {
  const whole = example("lighting.frag");
  await open(page, whole.subarray(0, whole.length - 8));
  const problem = page.locator(".item.diagnostic").first();
  await expect(problem).toContainText(/truncated inside this instruction.*instruction 269, byte 0x123c/);
  await problem.click();
  await expect(page.locator('.row.error.cursor[data-inst="269"]')).toBeInViewport();
});

test("names are text, never markup", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)>";
  await open(page, buildModule(2, [instruction(5, 1, ...string(name)), instruction(30, 1)]), "<b>a.spv");
  await row(page, 2).locator("[data-id]").click();
  await expect(page.locator("[data-inspector-id]")).toContainText(name);
  await expect(page.locator("img, b")).toHaveCount(0);
});
