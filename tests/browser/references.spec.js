import { cursor, doubleClick, example, expect, goTo, inspector, open, row, test } from "./support.js";

test.beforeEach(({ page }) => open(page, example("lighting.frag")));

test("hovering an ID previews its definition", async ({ page }) => {
  await row(page, 4).getByText("%scene").hover();
  await expect(page.getByRole("tooltip")).toContainText("%scene = OpVariable");
  await page.mouse.move(5, 5);
  await expect(page.getByRole("tooltip")).toHaveCount(0);
});

test("a click selects an ID everywhere and opens the inspector", async ({ page }) => {
  await page.keyboard.press("]");
  await expect(inspector(page)).toBeHidden();
  await row(page, 4).getByText("%scene").click();
  await expect(inspector(page)).toContainText(/Binding 0.*StorageClassUniform.*11 uses/);
  await expect(page.locator(".text-view .selected")).toHaveText(["%scene", "%scene"]);
  await expect(page.locator(".scroll-marks .occurrences")).toHaveAttribute("d", /^(M[^M]+){8,}$/);
  await expect(inspector(page).getByRole("link", { name: "OpVariable" })).toHaveAttribute("href", /#OpVariable$/);
});

test("Back and Forward retrace jumps", async ({ page }) => {
  await doubleClick(row(page, 4).getByText("%scene"));
  await expect(cursor(page)).toContainText("%scene = OpVariable");
  await cursor(page).getByText("%_ptr_Uniform_Scene").click();
  await page.keyboard.press("Enter");
  await expect(cursor(page)).toContainText("OpTypePointer");
  await page.goBack();
  await expect(cursor(page)).toContainText("%scene = OpVariable");
  await page.goBack();
  await expect(cursor(page)).toContainText("OpEntryPoint");
  await expect(row(page, 1)).toBeInViewport();
  await page.goForward();
  await expect(cursor(page)).toContainText("%scene = OpVariable");
  await expect(cursor(page)).toBeInViewport();
});

test("a double click in the inspector goes to the ID that was under it", async ({ page }) => {
  await row(page, 4).getByText("%scene").click();
  await doubleClick(inspector(page).getByText("%_ptr_Uniform_Scene"));
  await expect(cursor(page)).toContainText("%_ptr_Uniform_Scene = OpTypePointer");
});

test("keys and the list of uses lead through the uses", async ({ page }) => {
  await page.getByRole("navigation").getByText("scene", { exact: true }).click();
  await page.keyboard.press("n");
  await expect(cursor(page)).toContainText("scene.eye");
  await expect(page.locator(".pinned")).toHaveText("void main()");
  await page.keyboard.press("N");
  await expect(cursor(page)).toContainText("DescriptorSet");
  await page.locator(".use .number").last().click();
  await expect(cursor(page)).toContainText("toShadowMap");
  await expect(page.locator('[data-inspector-id="24"]')).toBeVisible();
});

test("the outline works from the keyboard", async ({ page }) => {
  await page.getByRole("group", { name: "Outline" }).focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(cursor(page)).toContainText("%main = OpFunction");
});

test("find counts the whole module and steps through it", async ({ page }) => {
  await page.keyboard.press("Control+f");
  await page.keyboard.type("opreturn");
  await expect(page.locator("mark.current")).toHaveText("OpReturn");
  await expect(page.getByRole("search")).toContainText("1 of 2");
  await page.keyboard.press("Enter");
  await expect(cursor(page)).toContainText("OpReturnValue");
  await expect(page.locator("mark.current")).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(page.locator("mark")).toHaveCount(0);
  await page.keyboard.press("/");
  await page.keyboard.type("%worldNormal %outColour");
  await expect(page.locator("mark.current").last()).toBeInViewport();
});

test("go-to takes an ID, a name, an instruction number or a byte offset", async ({ page }) => {
  for (const [entry, number] of [["%29", 240], ["visib", 234], ["200", 200], ["0x548", 77]]) {
    await goTo(page, entry);
    await expect(cursor(page)).toHaveAttribute("data-inst", `${number}`);
    await expect(cursor(page)).toBeInViewport();
  }
});

test("? lists the keys", async ({ page }) => {
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Go to the definition");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});
