import { cursor, example, expect, goTo, injectException, open, row, test } from "./support.js";

test("after a crash the page restarts, says so, and has the file and the edits", async ({ browser, site }) => {
  const page = await browser.newPage();
  await page.goto(site);
  await open(page, example("histogram.comp"), "mine.spv");
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await page.locator("textarea").fill("OpCapability Geometry");
  await page.getByRole("button", { name: "Close", exact: true }).click();
  await goTo(page, "#30");
  await injectException(page);
  await page.keyboard.press("?");
  await expect(page.getByRole("alert")).toContainText("spvscope has restarted");
  await expect(page.getByRole("heading", { name: "mine.spv" })).toBeVisible();
  await expect(cursor(page)).toHaveAttribute("data-inst", "30");
  await page.getByRole("button", { name: "Your edits" }).click();
  await expect(page.locator("textarea")).toHaveValue("OpCapability Geometry");

  // The module may be the cause, so a second crash leaves it closed.
  await injectException(page);
  await page.getByRole("button", { name: "Close", exact: true }).click();
  await expect(page.getByRole("list", { name: "Recent modules" })).toContainText("mine.spv");
});

test("a GitHub file page's address opens its raw file", async ({ page, site }) => {
  const raw = "https://raw.githubusercontent.com/owner/repo/main/shaders/a.spv";
  await page.route(raw, (route) => route.fulfill({ body: example("skinning.vert"), headers: { "Access-Control-Allow-Origin": "*" } }));
  await page.goto(`${site}#src=https://github.com/owner/repo/blob/main/shaders/a.spv?raw=true`);
  await expect(row(page, 1)).toContainText("OpCapability Shader");
});

test("a src that fails says why", async ({ page, site }) => {
  await page.route(`${site}blocked`, (route) => route.abort());
  await page.route(`${site}huge`, (route) => route.fulfill({ headers: { "Content-Length": "300000000" } }));
  for (const [src, why] of Object.entries({ missing: "404", blocked: "CORS", "index.html": "a web page", huge: "exceeds the limit" })) {
    await page.goto(`${site}#src=${src}`);
    await expect(page.getByRole("alert")).toContainText(why);
  }
});
