import { pathToFileURL } from "node:url";

import {
  buildAdditionChain, choose, chooseMenuItem, cursor, example, expect, fixture, goTo, open, resumeTasks, saveAsHtml, showView, suspendTasks, test,
} from "./support.js";

const waitForHeldTask = (page) => page.waitForFunction(() => globalThis.heldCount() > 0);
const countTerminations = (page) => page.evaluate(() => globalThis.terminatedCount);

/** Opens a module and waits for its validation, so that no other task is running afterwards. */
async function openValidated(page, name) {
  await open(page, example("histogram.comp"), name);
  await expect(page.getByText("No problems found")).toBeVisible();
}

test("cancelling an import terminates its worker, and the open module stays", async ({ page }) => {
  await openValidated(page, "first.spv");
  await suspendTasks(page);
  await choose(page, Buffer.from(fixture("tree-search.spvasm")), "second.spvasm");
  await waitForHeldTask(page);
  await page.getByRole("status").filter({ hasText: "Opening second.spvasm" }).getByRole("button", { name: "Cancel" }).click();
  await expect.poll(() => countTerminations(page)).toBe(1);
  await resumeTasks(page);
  await goTo(page, "#30");
  await expect(cursor(page)).toHaveAttribute("data-inst", "30");
  await expect(page.getByRole("heading", { name: "first.spv" })).toBeVisible();
  await expect(page.locator(".progress")).toHaveCount(0);
});

test("a cancelled view can be retried in a new worker", async ({ page }) => {
  await openValidated(page);
  await suspendTasks(page);
  await showView(page, "Pseudo-code");
  await waitForHeldTask(page);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect.poll(() => countTerminations(page)).toBe(1);
  await resumeTasks(page);
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.getByRole("group", { name: "Pseudo-code" })).toContainText("void main()");
});

test("leaving a graph or cancelling an export terminates its task", async ({ page }) => {
  await openValidated(page);
  await suspendTasks(page);
  await showView(page, "Graphs");
  await waitForHeldTask(page);
  await page.getByRole("button", { name: "Calls" }).click();
  await expect.poll(() => countTerminations(page)).toBe(1);
  await resumeTasks(page);
  await expect(page.locator(".node").first()).toContainText("main");

  await suspendTasks(page);
  await chooseMenuItem(page, "Export", "Download the disassembly");
  await waitForHeldTask(page);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect.poll(() => countTerminations(page)).toBeGreaterThan(0);
  await expect(page.locator(".progress")).toHaveCount(0);
});

test("a crash in the worker fails only its view", async ({ page }) => {
  await openValidated(page);
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function () {
      Worker.prototype.postMessage = postMessage;
      this.postMessage([new Uint8Array([0xff])]);
    };
  });
  await showView(page, "Pseudo-code");
  await expect(page.getByRole("alert")).toContainText(/Internal error: .*well-formed messages/s);
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.getByRole("group", { name: "Pseudo-code" })).toContainText("void main()");
});

test("tasks finish on the main thread if workers are forbidden", async ({ page }) => {
  await page.addInitScript(() => delete globalThis.Worker);
  await page.reload();
  await open(page, Buffer.from(fixture("tree-search.spvasm")));
  await showView(page, "Pseudo-code");
  await expect(page.getByRole("group", { name: "Pseudo-code" })).toContainText("while (");
});

test("a saved file runs its tasks in a worker", async ({ page, browser }, info) => {
  await open(page, buildAdditionChain(10));
  await page.getByRole("button", { name: "Share" }).click();
  await saveAsHtml(page, info.outputPath("saved.html"));
  const savedPage = await (await browser.newContext({ offline: true })).newPage();
  await savedPage.goto(pathToFileURL(info.outputPath("saved.html")).href);
  await expect(savedPage.getByRole("heading", { name: "test.spv" })).toBeVisible();
  await suspendTasks(savedPage);
  await showView(savedPage, "Pseudo-code");
  await waitForHeldTask(savedPage);
  await resumeTasks(savedPage);
  await expect(savedPage.getByRole("group", { name: "Pseudo-code" })).toContainText("return");
});
