import { mkdirSync, writeFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

import { root, serve } from "../../tools/browser.js";
import { doubleClick, example, row, injectException } from "./support.js";

const DISASSEMBLY = "\n  %float = OpTypeFloat 32\n  %one = OpConstant %float 1\n";

let site, docs, requests, errors;

/** The host and the script are on different origins. */
async function visit(page, body) {
  const directory = test.info().outputPath("docs");
  mkdirSync(directory, { recursive: true });
  requests = [];
  site = await serve(`${root}/dist`, { "Access-Control-Allow-Origin": "*", "Cache-Control": "max-age=600" }, (path) => requests.push(path));
  docs = await serve(directory);
  writeFileSync(`${directory}/a.spv`, example("lighting.frag"));
  writeFileSync(`${directory}/index.html`, `<!doctype html><script type="module" src="${site.url}embed.js"></script>${body}`);
  errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(docs.url);
}

test.afterEach(() => {
  [site, docs].forEach((server) => server.close());
  expect(errors).toEqual([]);
});

const inside = (page, n = 0) => page.locator("spirv-explorer").nth(n).frameLocator("iframe");

test("two elements on a hostile page leave it and each other alone", async ({ page }) => {
  await visit(
    page,
    `<style>div, span, iframe, header { display: none !important } * { font: 40px cursive; color: red !important }</style>
     <script>keys = []; addEventListener("keydown", (event) => { keys.push(event.key); event.preventDefault() }, true)</script>
     <input autofocus><spirv-explorer src="a.spv" height="300"></spirv-explorer><spirv-explorer theme="dark">${DISASSEMBLY}</spirv-explorer>`,
  );
  const state = () => page.evaluate(async () => [location.href, history.length, localStorage.length, sessionStorage.length, await indexedDB.databases(), document.title, document.styleSheets.length]);
  const before = await state();
  await expect(row(inside(page, 0), 1)).toContainText("OpCapability Shader");
  await expect(row(inside(page, 1), 2)).toContainText("%one = OpConstant %float 1");
  await expect(page.locator("input").first()).toBeFocused();
  await expect(row(inside(page, 0), 1)).toHaveCSS("font-size", "12px");
  await expect(inside(page, 0).locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await expect(inside(page, 1).locator("body")).toHaveCSS("background-color", "rgb(22, 23, 29)");
  expect((await page.locator("spirv-explorer").first().boundingBox()).height).toBe(300);

  await doubleClick(inside(page, 0).locator('.row [data-id="4"]').first());
  await expect(inside(page, 0).locator('[data-inspector-id="4"]')).toBeVisible();
  await page.keyboard.press("End");
  await expect(inside(page, 0).locator(".row.cursor")).toContainText("OpFunctionEnd");
  await expect(inside(page, 1).locator(".row.cursor")).toHaveCount(0);
  expect(await state()).toEqual(before);
  expect(await page.evaluate("keys")).toEqual([]);
});

test("attributes choose the view, the selection and the part that is shown", async ({ page }) => {
  await visit(
    page,
    `<spirv-explorer src="a.spv" range="3-5" listing="offsets"></spirv-explorer>
     <spirv-explorer src="a.spv" function="main" select="main" height="200"></spirv-explorer>
     <spirv-explorer src="a.spv" view="interface" height="200"></spirv-explorer>`,
  );
  await expect(inside(page, 0).locator("[data-inst]")).toHaveText([/^3\w{8}/, /^4/, /^5/]);
  await expect(inside(page, 1).locator("[data-inst]").first()).toContainText("%main = OpFunction");
  await expect(inside(page, 1).locator(".row.cursor")).toContainText("%main = OpFunction");
  await expect(inside(page, 2).locator(".pane")).toHaveAttribute("data-view", "Interface");
  await inside(page, 0).getByText("Show all").click();
  await expect(inside(page, 0).getByText("; Version")).toBeVisible();
  await page.locator("spirv-explorer").nth(2).evaluate((explorer) => explorer.setAttribute("view", "summary"));
  await expect(inside(page, 2).locator(".pane")).toHaveAttribute("data-view", "Summary");
});

test("a script loads bytes, selects an ID and hears of selections", async ({ page }) => {
  await visit(page, "<spirv-explorer></spirv-explorer>");
  const explorer = page.locator("spirv-explorer");
  await explorer.evaluate(
    async (explorer, bytes) => {
      window.heard = [];
      document.addEventListener("spirv-select", (event) => window.heard.push(event.detail.name));
      await explorer.load(new Uint8Array(bytes), "mine.spv");
      explorer.select("main");
    },
    [...example("skinning.vert")],
  );
  await expect(inside(page).locator(".row.cursor")).toContainText("%main = OpFunction");
  await inside(page).locator(".row.cursor").getByText("%void").click();
  await expect.poll(() => page.evaluate("heard")).toEqual(["%main", "%void"]);
  await expect(explorer.evaluate((explorer) => explorer.load("float main() {}"))).rejects.toThrow(/\w+ \w+/);
  await explorer.evaluate((explorer) => explorer.setAttribute("src", "missing.spv"));
  await expect(inside(page).getByRole("alert")).toContainText("404");
});

test("twenty elements load as they come into view, from one download", async ({ page }) => {
  await visit(page, '<p style="height: 2000px"></p>' + '<spirv-explorer src="a.spv"></spirv-explorer>'.repeat(20));
  await page.waitForLoadState("networkidle");
  expect(requests).toEqual(["/embed.js"]);
  for (let n = 0; n < 20; n++) {
    await page.locator("spirv-explorer").nth(n).scrollIntoViewIfNeeded();
    await expect(row(inside(page, n), 1)).toBeVisible();
  }
  expect(requests.map((path) => path.split("/").pop()).filter((name) => !["embed.js", "version.json"].includes(name)).sort()).toEqual(["page.css", "page.js", "page.wasm"]);
});

test("a code block becomes an explorer that opens in full", async ({ page }) => {
  await visit(page, `<pre><code class="language-spirv">${DISASSEMBLY}</code></pre><pre><code class="language-spirv">Not a disassembly.</code></pre>`);
  await page.evaluate(async (script) => (await import(script)).upgradeBlocks().length, `${site.url}embed.js`);
  await row(inside(page), 2).getByText("%one").click();
  const opened = page.context().waitForEvent("page");
  await inside(page).getByText("Open in full").click();
  await expect((await opened).locator(".row.cursor")).toContainText("%one = OpConstant %float 1");
  await expect((await opened).getByRole("button", { name: "Share" })).toBeVisible();
  await expect(page.getByText("Not a disassembly.")).toBeVisible();
});

test("after a crash an element restarts with its module, but not again and again", async ({ page }) => {
  await visit(page, '<spirv-explorer src="a.spv"></spirv-explorer>');
  for (const notice of ["spvscope has restarted", "reload the page"]) {
    await row(inside(page), 1).click();
    await injectException(inside(page).locator("body"));
    await page.keyboard.press("?");
    await expect(inside(page).getByRole("alert").filter({ hasText: notice })).toBeVisible();
    await expect(row(inside(page), 1)).toContainText("OpCapability Shader");
  }
  errors = errors.filter((message) => !/injected error|unreachable/.test(message));
});
