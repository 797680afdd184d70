import { buildAdditionChain, clickGutter, clipboard, doubleClick, drop, example, expect, goTo, open, pointAtGutter, showView, test } from "./support.js";

const pane = (page, side) => page.locator(`[data-pane="${side}"]`);
const rows = (page, side) => pane(page, side).locator(".rows > .row");

/** The instruction numbers of the rows in view. */
const inView = (page, side) =>
  pane(page, side).evaluate((pane) => {
    const { top, bottom } = pane.querySelector(".scroller").getBoundingClientRect();
    const isInView = (row) => row.getBoundingClientRect().top >= top - 1 && row.getBoundingClientRect().top < bottom;
    return [...pane.querySelectorAll(".rows > [data-inst]")].filter(isInView).map((row) => Number(row.dataset.inst));
  });

async function scroll(page, side, pixels) {
  await pane(page, side).locator(".scroller").evaluate((scroller, pixels) => (scroller.scrollTop = pixels), pixels);
}

/** A function of many stores, each of which has a line of source. */
const STORES = Buffer.from(`%file = OpString "stores.comp"
OpSource GLSL 460 %file "${Array.from({ length: 600 }, (_, n) => `x = ${n};`).join("\n")}"
OpName %x "x"
%int = OpTypeInt 32 1
%pointer = OpTypePointer Private %int
%x = OpVariable %pointer Private
%type = OpTypeFunction %int
%main = OpFunction %int None %type
%start = OpLabel
${Array.from({ length: 600 }, (_, n) => `OpLine %file ${n + 1} 0\n%v${n} = OpLoad %int %x\nOpStore %x %v${n}`).join("\n")}
OpReturn
OpFunctionEnd`);

test.use({ viewport: { width: 2200, height: 700 } });

for (const view of ["Disassembly", "glslang", "Binary", "Pseudo-code", "Source"]) {
  test(`${view} scrolls, hovers and selects together with the disassembly`, async ({ page }) => {
    await open(page, STORES, "stores.spvasm");
    await page.keyboard.press("s");
    await showView(page, view, 1);
    for (const [leader, pixels] of [[0, 30_000], [1, view === "Pseudo-code" || view === "Source" ? 4_000 : 22_000]]) {
      const before = (await inView(page, leader))[0];
      await scroll(page, leader, pixels);
      await expect.poll(async () => (await inView(page, leader))[0]).not.toBe(before);
      await expect.poll(async () => Math.abs((await inView(page, 0))[0] - (await inView(page, 1))[0])).toBeLessThan(4);
    }

    const picked = (await inView(page, 1))[5];
    const [theirs, ours] = [0, 1].map((side) => pane(page, side).locator(`[data-inst="${picked}"]`));
    await pointAtGutter(ours);
    await expect(theirs).toHaveAttribute("data-hovered");
    await clickGutter(ours);
    await expect(theirs).toHaveClass(/cursor/);

    await pane(page, 0).locator('.row:has-text("OpStore") .variable').nth(6).click();
    await expect(pane(page, 1).locator(".row.cursor")).toBeInViewport();
    if (view !== "Source") await expect(pane(page, 1).locator(".row.cursor .selected").first()).toBeVisible();
  });
}

test("scrolling together can be switched off, and both panes stay virtual", async ({ page }) => {
  await open(page, buildAdditionChain(100_000));
  await page.keyboard.press("s");
  await showView(page, "Binary", 1);
  await page.getByRole("button", { name: "Scroll together" }).click();
  await scroll(page, 0, 500_000);
  await expect.poll(async () => (await inView(page, 0))[0]).toBeGreaterThan(20_000);
  expect((await inView(page, 1))[0]).toBe(1);
  await page.getByRole("button", { name: "Scroll together" }).click();
  await expect.poll(async () => (await inView(page, 0))[0] - (await inView(page, 1))[0]).toBe(0);
  expect(await page.locator(".row").count()).toBeLessThan(150);
});

test("an operand and its words mark each other", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await page.keyboard.press("s");
  await showView(page, "Binary", 1);
  await pane(page, 0).locator('[data-inst="4"] .string').hover();
  await expect(pane(page, 1).locator("span[data-hovered]")).toHaveText(["6e69616d", "00000000"]);
  await pane(page, 1).locator('[data-inst="4"]').getByText("00000004").first().hover();
  await expect(pane(page, 0).locator("span[data-hovered]")).toHaveText("Fragment");
});

test("a source line and its instructions share a color", async ({ page }) => {
  await open(page, example("tonemap.frag"));
  await page.keyboard.press("s");
  const line = rows(page, 1).filter({ hasText: "texture(" });
  await line.click();
  const sample = rows(page, 0).filter({ hasText: "OpImageSampleImplicitLod" });
  await expect(sample).toHaveClass(new RegExp(`${/tint\d/.exec(await line.getAttribute("class"))}.*linked`));
});

test("the source view takes a dropped file, or says which flags add one", async ({ page }) => {
  await open(page, Buffer.from('%f = OpString "dir/a.frag"\nOpLine %f 2 0\n%int = OpTypeInt 32 1'), "lines.spvasm");
  await showView(page, "Source");
  await expect(pane(page, 0)).toContainText("Drop the source file here");
  await drop(pane(page, 0), { "a.frag": Buffer.from("\ufeff// one\r\nint two;\r\n", "utf16le") });
  await expect(rows(page, 0)).toHaveText(["dir/a.frag", "1// one", "2int two;"]);
  await open(page, example("lighting.frag"));
  await showView(page, "Source");
  await expect(pane(page, 0)).toContainText(/neither source text nor line numbers.*-gVS/);
});

test("pseudo-code has links, and is searched and copied as it reads", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await showView(page, "Pseudo-code");
  await goTo(page, "falloff");
  await page.keyboard.press("/");
  await page.keyboard.type("while (i <");
  await expect(page.getByRole("search")).toContainText("1 of 1");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+c");
  expect(await clipboard(page)).toBe("    while (i < scene.lightCount) {\n");
  await doubleClick(page.locator(".row.cursor").getByText("scene"));
  await expect(page.locator(".row.cursor")).toContainText("Uniform Scene scene;");
});

test("on a narrow screen the panes stack", async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 800 });
  await open(page, example("lighting.frag"));
  await page.getByRole("button", { name: "Split into two panes" }).click();
  await pane(page, 1).getByLabel("View of this pane").selectOption("Binary");
  const [upper, lower] = [await pane(page, 0).boundingBox(), await pane(page, 1).boundingBox()];
  expect([upper.width, lower.x, Math.round(lower.y - upper.y - upper.height)]).toEqual([400, 0, 0]);
  await expect(pane(page, 1)).toContainText("07230203");
});
