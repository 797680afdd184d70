import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";

import { expect, test } from "@playwright/test";

import { root, serve } from "../../tools/browser.js";
import { example, fixture, open, row, showView } from "./support.js";

const POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; connect-src 'self'";

test("a binary module opens before the worker arrives, within the size limit", async ({ page }) => {
  const requests = [];
  const site = await serve(`${root}/dist`, {}, (path) => requests.push(path));
  let allow;
  const allowed = new Promise((resolve) => (allow = resolve));
  await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  await page.route("**/worker.wasm", (route) => allowed.then(() => route.continue()));
  await page.goto(site.url);
  await page.waitForTimeout(300);
  for (const name of ["tonemap.frag", "mirrors.rgen", "tree-search.comp"]) await open(page, example(name), name);
  await row(page, 20).hover();
  await page.mouse.wheel(0, 2000);
  await expect(row(page, 120)).toBeVisible();
  const bytes = [...new Set(requests)].map((path) => brotliCompressSync(readFileSync(`${root}/dist${path.replace(/\/$/, "/index.html")}`)).length);
  expect(bytes.reduce((sum, each) => sum + each)).toBeLessThan(620_000);

  await row(page, 120).click();
  await expect(page.locator(".row.cursor")).toHaveAttribute("data-inst", "120");
  await showView(page, "Pseudo-code");
  allow();
  await expect(page.getByRole("group", { name: "Pseudo-code" })).toContainText("while (");
  site.close();
});

test("a worker that cannot be downloaded is reported, and Retry loads it", async ({ page }) => {
  const site = await serve(`${root}/dist`);
  await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  await page.route("**/worker.wasm", (route) => route.abort());
  await page.goto(`${site.url}#view=pseudo&src=examples/skinning.vert.spv`);
  await expect(page.locator(".pane").getByRole("alert")).toContainText("Failed to load worker.wasm");
  await page.unroute("**/worker.wasm");
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.getByRole("group", { name: "Pseudo-code" })).toContainText("void main()");
  site.close();
});

test("the site works under a strict content security policy", async ({ page, browserName }) => {
  const site = await serve(`${root}/dist`, { "Content-Security-Policy": POLICY });
  const violations = [];
  page.on("console", (message) => message.type() === "error" && violations.push(message.text()));
  await page.goto(site.url);
  await open(page, Buffer.from(fixture("tree-search.spvasm")));
  for (const view of ["Pseudo-code", "Interface", "Layouts", "Summary"]) await showView(page, view);
  await page.getByRole("button", { name: "Share" }).click();
  await page.goto(await page.getByRole("textbox", { name: "Link" }).inputValue());
  await expect(page.locator(".file")).toContainText("link");
  expect(violations).toEqual([]);
  // Chromium alone reports a page's workers.
  if (browserName === "chromium") expect(page.workers().map((worker) => worker.url())).toContain(`${site.url}task-worker.js`);
  site.close();
});

test("the site works offline after one visit, and an update shows at once", async ({ page }, info) => {
  const directory = info.outputPath("site");
  cpSync(`${root}/dist`, directory, { recursive: true });
  const site = await serve(directory, { "Cache-Control": "max-age=600" });
  await page.goto(site.url);
  await open(page, example("skinning.vert"));
  await page.waitForFunction(() => navigator.serviceWorker.controller);

  const app = readdirSync(directory).find((name) => name.startsWith("app-"));
  renameSync(`${directory}/${app}`, `${directory}/app-next`);
  for (const name of ["index.html", "worker.js", "version.json"]) writeFileSync(`${directory}/${name}`, readFileSync(`${directory}/${name}`, "utf8").replaceAll(app, "app-next"));
  await page.goto("about:blank");
  await page.goto(site.url);
  await expect(page.locator("script")).toHaveAttribute("src", "app-next/page.js");
  await expect.poll(() => page.evaluate(() => caches.keys())).toEqual([`${site.url}app-next/`]);

  site.close();
  await page.goto("about:blank");
  await page.goto(`${site.url}#src=examples/lighting.frag.spv`);
  await showView(page, "Pseudo-code");
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("textbox", { name: "Link", exact: true })).toHaveValue(/#m=1c/);
});

test("the npm package serves a file, and nothing beside it", async ({ page }, info) => {
  const directory = info.outputPath("installed");
  mkdirSync(directory, { recursive: true });
  execFileSync("tar", ["-xzf", `${root}/target/package/spvscope-${JSON.parse(readFileSync(`${root}/npm/package.json`)).version}.tgz`, "-C", directory]);
  symlinkSync(`${root}/node_modules`, `${directory}/node_modules`);
  for (const name of ["my shader&#1.spv", "secret.spv"]) writeFileSync(`${directory}/${name}`, example("skinning.vert"));
  const server = spawn("node", ["package/serve.js", "my shader&#1.spv"], { cwd: directory });
  try {
    const url = String(await once(server.stdout, "data")).trim();
    await page.goto(url);
    await expect(page.getByRole("heading", { name: "my shader&#1.spv" })).toBeVisible();
    expect((await page.request.get(new URL("secret.spv", url).href)).status()).toBe(404);
  } finally {
    server.kill();
  }
});
