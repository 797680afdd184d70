import { readFileSync } from "node:fs";

import { test as base, expect } from "@playwright/test";

import { root, serve } from "../../tools/browser.js";

export { expect };

export const example = (name) => readFileSync(`${root}/assets/examples/${name}.spv`);
export const fixture = (name) => readFileSync(`${root}/tests/fixtures/${name}`, "utf8");

/** A script error, or a request to another host, fails any test. */
export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const server = await serve(`${root}/dist`);
      await use(server.url);
      server.close();
    },
    { scope: "worker" },
  ],
  page: async ({ page, site }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await page.route(
      (url) => !url.href.startsWith(site),
      (route) => route.abort().then(() => errors.push(route.request().url())),
    );
    await page.goto(site);
    await page.getByRole("banner").waitFor();
    await use(page);
    expect(errors).toEqual([]);
  },
});

export async function choose(page, buffer, name = "test.spv") {
  await page.locator("input[type=file]").first().setInputFiles({ name, mimeType: "application/octet-stream", buffer });
}

export async function open(page, buffer, name = "test.spv") {
  await choose(page, buffer, name);
  await expect(page.getByRole("heading", { name })).toBeVisible();
}

/** The files are by name. */
export const drop = (target, files) =>
  target.evaluate(
    (element, files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    Object.entries(files).map(([name, buffer]) => [name, [...buffer]]),
  );

/** Firefox takes no data for a paste event that a script makes, so that is set afterwards. */
export const paste = (page, { text, bytes }) =>
  page.evaluate(
    ({ text, bytes }) => {
      const value = new DataTransfer();
      if (text) value.setData("text/plain", text);
      else value.items.add(new File([new Uint8Array(bytes)], "any.bin"));
      const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true });
      document.activeElement.dispatchEvent(Object.defineProperty(event, "clipboardData", { value }));
    },
    { text, bytes: bytes && [...bytes] },
  );

/** With Firefox, Playwright's own hover and click first scroll a wide row to its middle. */
export async function pointAtGutter(row) {
  const { x, y } = await row.boundingBox();
  await row.page().mouse.move(x + 5, y + 10);
}

/** Without the scrolling that Playwright adds in Firefox, which in a very long list takes the element away. */
export async function clickWithoutScrolling(element) {
  const { x, y, width, height } = await element.boundingBox();
  await element.page().mouse.click(x + width / 2, y + height / 2);
}

/** Playwright 1.64 gives Firefox two single clicks, so there the second is made by hand, on whatever is then under it. */
export async function doubleClick(element) {
  if (element.page().context().browser().browserType().name() === "chromium") return element.dblclick();
  const view = await element.evaluateHandle((it) => {
    it.ownerDocument.addEventListener("click", (event) => (globalThis.firstClick = event), { capture: true, once: true });
    return globalThis;
  });
  await element.click();
  await view.evaluate(({ document, firstClick: { clientX, clientY } }) => {
    for (const kind of ["mousedown", "click", "dblclick"]) {
      document.elementFromPoint(clientX, clientY).dispatchEvent(new MouseEvent(kind, { clientX, clientY, detail: 2, bubbles: true }));
    }
  });
}

export async function clickGutter(row) {
  await pointAtGutter(row);
  await row.page().mouse.down();
  await row.page().mouse.up();
}

export const row = (page, number) => page.locator(`[data-inst="${number}"]`).first();
export const cursor = (page) => page.locator(".row.cursor");
export const inspector = (page) => page.getByRole("complementary", { name: "Inspector" });
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** A narrow pane has a list in place of its tabs. */
export async function showView(page, view, side = 0) {
  const views = page.getByRole("group", { name: "Views" }).nth(side);
  await views.waitFor();
  if (await views.getByRole("combobox").isVisible()) await views.getByRole("combobox").selectOption(view);
  else await views.getByRole("button", { name: view, exact: true }).click();
}

export async function goTo(page, entry) {
  await page.keyboard.press("g");
  await page.keyboard.type(entry);
  await page.keyboard.press("Enter");
}

export async function chooseMenuItem(page, menu, item) {
  await page.getByRole("button", { name: menu, exact: true }).click();
  await page.getByText(item).click();
  await page.evaluate(() => document.querySelector(":popover-open")?.hidePopover());
}

export async function downloadBinary(page) {
  const download = page.waitForEvent("download");
  await chooseMenuItem(page, "Export", "Download the binary");
  return readFileSync(await (await download).path());
}

/** The share dialog must be open. */
export async function saveAsHtml(page, path) {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as HTML" }).click();
  await (await download).saveAs(path);
}

/** An exception that passes through the WebAssembly leaves it as broken as a panic does. */
export const injectException = (page) =>
  page.evaluate(() => {
    Node.prototype.insertBefore = Node.prototype.appendChild = () => {
      throw new Error("injected error");
    };
  });

export const instruction = (opcode, ...words) => [((words.length + 1) << 16) | opcode, ...words];

export function string(text) {
  const bytes = new Uint8Array((Buffer.byteLength(text) & ~3) + 4);
  bytes.set(Buffer.from(text));
  return [...new Uint32Array(bytes.buffer)];
}

export const buildModule = (bound, instructions) =>
  Buffer.from(new Uint32Array([0x07230203, 0x10000, 0, bound, 0].concat(instructions.flat())).buffer);

/** One function of `count` additions, each of the one before. Instruction N defines %N. */
export function buildAdditionChain(count) {
  const additions = Array.from({ length: count }, (_, n) => instruction(129, 1, n + 6, n ? n + 5 : 2, 2));
  const start = [instruction(22, 1, 32), instruction(43, 1, 2, 0), instruction(33, 3, 1)];
  const body = [instruction(54, 1, 4, 0, 3), instruction(248, 5)].concat(additions);
  return buildModule(count + 6, start.concat(body, [instruction(254, count + 5), instruction(56)]));
}

/** Holds the page's messages to its workers, so that tasks stay running until `resumeTasks`. */
export const suspendTasks = (page) =>
  page.evaluate(() => {
    const { postMessage, terminate } = Worker.prototype;
    const held = [];
    globalThis.terminatedCount = 0;
    globalThis.heldCount = () => held.length;
    Worker.prototype.postMessage = function (message, transferred) {
      if (Array.isArray(message)) held.push(() => postMessage.call(this, message, transferred));
      else postMessage.call(this, message);
    };
    Worker.prototype.terminate = function () {
      globalThis.terminatedCount++;
      terminate.call(this);
    };
    globalThis.resumeTasks = () => {
      Worker.prototype.postMessage = postMessage;
      held.splice(0).forEach((send) => send());
    };
  });

export const resumeTasks = (page) => page.evaluate(() => globalThis.resumeTasks());
