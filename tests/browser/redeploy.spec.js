import { cpSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { expect, test } from "@playwright/test";

import { root, serve } from "../../tools/browser.js";
import { example, open, row, saveAsHtml } from "./support.js";

const LINK = readFileSync(`${root}/tests/fixtures/links.txt`, "utf8").match(/^1c\S+/m)[0];

let directory, site;

test.beforeEach(async () => {
  directory = test.info().outputPath("site");
  cpSync(`${root}/dist`, directory, { recursive: true });
  site = await serve(directory, { "Cache-Control": "no-store" });
});

test.afterEach(() => site.close());

const findApp = () => readdirSync(directory).find((name) => name.startsWith("app-"));

/** Replaces the versioned directory. `embed.js` stays as it was, as a cached copy would. */
function redeploy() {
  const app = findApp();
  renameSync(`${directory}/${app}`, `${directory}/app-next`);
  for (const name of ["index.html", "worker.js", "version.json"]) {
    writeFileSync(`${directory}/${name}`, readFileSync(`${directory}/${name}`, "utf8").replaceAll(app, "app-next"));
  }
}

test("an old embed.js starts its elements from the new version", async ({ page }) => {
  const element = '<spirv-explorer src="examples/skinning.vert.spv"></spirv-explorer>';
  writeFileSync(`${directory}/docs.html`, `<!doctype html><script type="module" src="embed.js"></script>${element}`);
  const getFrame = (index) => page.locator("spirv-explorer").nth(index).frameLocator("iframe");
  await page.goto(`${site.url}docs.html`);
  await expect(row(getFrame(0), 1)).toContainText("OpCapability");
  redeploy();
  await page.evaluate((element) => document.body.insertAdjacentHTML("beforeend", element), element);
  await expect(row(getFrame(1), 1)).toContainText("OpCapability");
  await page.reload();
  await expect(row(getFrame(0), 1)).toContainText("OpCapability");

  rmSync(`${directory}/app-next`, { recursive: true });
  await page.reload();
  await expect(getFrame(0).locator("body")).toContainText("page.js could not be loaded");
});

test("a tab that is open during a redeploy opens links, makes them and saves HTML", async ({ page, browser }) => {
  await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  const lastAsset = page.waitForResponse("**/worker.wasm");
  await page.goto(site.url);
  await (await lastAsset).finished();
  await page.waitForTimeout(300);
  const app = findApp();
  redeploy();
  await page.evaluate((link) => (location.hash = `m=${link}`), LINK);
  await expect(page.locator(".file")).toContainText("link");
  await open(page, example("skinning.vert"), "saved.spv");
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("textbox", { name: "Link", exact: true })).toHaveValue(/#m=1c/);
  await saveAsHtml(page, test.info().outputPath("saved.html"));
  await expect(page.locator("script")).toHaveAttribute("src", `${app}/page.js`);

  const reader = await (await browser.newContext({ offline: true })).newPage();
  await reader.goto(pathToFileURL(test.info().outputPath("saved.html")).href);
  await expect(reader.getByRole("heading", { name: "saved.spv" })).toBeVisible();
});

test("a tab that is loading during a redeploy moves to the new version", async ({ page }) => {
  await page.route(`**/${findApp()}/worker.wasm`, (route) => (findApp() === "app-next" || redeploy(), route.continue()));
  await page.goto(`${site.url}#m=${LINK}`);
  await expect(page.locator("script")).toHaveAttribute("src", "app-next/page.js");
  await expect(page.locator(".file")).toContainText("link");
});
