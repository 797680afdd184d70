import { clipboard, cursor, doubleClick, example, expect, inspector, open, showView, test } from "./support.js";

const KERNEL = `OpName %Kernel "Kernel"
OpMemberName %Kernel 0 "weights"
OpName %taps "TAPS"
OpDecorate %taps SpecId 7
OpDecorate %weights ArrayStride 4
OpDecorate %Kernel Block
OpMemberDecorate %Kernel 0 Offset 0
OpMemberDecorate %Kernel 1 Offset 32
%int = OpTypeInt 32 1
%taps = OpSpecConstant %int 3
%length = OpSpecConstantOp %int IAdd %taps %taps
%weights = OpTypeArray %int %length
%Kernel = OpTypeStruct %weights %int`;

const table = (page, name) => page.getByRole("table", { name });

test("the interface leads to a layout, a definition and back", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await showView(page, "Interface");
  await expect(table(page, "Descriptors").getByRole("row").nth(1)).toHaveText(/^00sceneUNIFORM_BUFFER1read-onlyreadScene/);
  await expect(table(page, "Inputs").getByRole("row").nth(2)).toHaveText("1worldNormalvec3");
  await page.getByRole("link", { name: "784 bytes" }).click();
  await expect(page.getByRole("list", { name: "Layout rules" })).toContainText("Matches std140");
  await doubleClick(table(page, "Members").getByText("Light[8]"));
  await expect(cursor(page)).toContainText("OpTypeArray %Light");
  await page.goBack();
  await expect(table(page, "Members")).toBeVisible();
  await page.goBack();
  await expect(table(page, "Descriptors")).toBeVisible();
});

test("the table and the picture mark the same member, and the struct can be copied", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await showView(page, "Layouts");
  await table(page, "Bytes").getByText("toShadowMap[2]").hover();
  await expect(table(page, "Members").locator(".marked")).toContainText("toShadowMap");
  await expect(table(page, "Bytes").locator(".marked")).toHaveCount(4);
  await page.getByRole("button", { name: "Copy as Rust" }).click();
  await expect.poll(() => clipboard(page)).toContain("pub lights: [Light; 8],");
});

test("a layout follows a specialization constant", async ({ page }) => {
  await open(page, Buffer.from(KERNEL), "kernel.spvasm");
  await showView(page, "Layouts");
  const [weights, field] = [table(page, "Members").getByRole("row").nth(1), page.getByLabel("Value of constant 7")];
  await expect(weights).toContainText("× 6");
  await field.pressSequentially("10");
  await expect(weights).toContainText(/× 20.*overlaps/);
  await field.pressSequentially("x");
  await expect(page.getByRole("alert")).toHaveText('"10x" is not an integer');
  await field.clear();
  await expect(weights).not.toContainText("overlaps");
});

test("a tree opens on demand, and a member lists what reaches it", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await page.getByRole("navigation").getByText("scene", { exact: true }).click();
  const tree = page.getByRole("list", { name: "Type tree" });
  await tree.getByRole("listitem").filter({ hasText: "toShadowMap" }).getByRole("button").click();
  await expect(tree).toContainText("column type vec4");
  await tree.getByText("range").click();
  await expect(inspector(page)).toContainText("1 use of Light.range");
  await page.keyboard.press("n");
  await expect(cursor(page)).toContainText("scene.lights[i].range");
  await expect(tree).toContainText("column type vec4");
});

test("the summary charts the module's bytes", async ({ page }) => {
  await open(page, example("lighting.frag"));
  await showView(page, "Summary");
  await expect(page.getByRole("region", { name: "Summary" })).toContainText("CapabilitiesShader");
  await expect(table(page, "Bytes by function").getByRole("row")).toHaveText([/Function/, /^main/, /^visibility/]);
});
