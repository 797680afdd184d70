import { pathToFileURL } from "node:url";

import {
  buildAdditionChain, clickGutter, clipboard, cursor, downloadBinary, drop, example, expect, goTo, instruction, buildModule, open, chooseMenuItem, row, saveAsHtml, showView, string, test,
} from "./support.js";

const dialog = (page) => page.getByRole("dialog", { name: "Share" });
const pane = (page, side) => page.locator(`[data-pane="${side}"]`);
const top = (page, side = 0) => pane(page, side).locator(".scroller").evaluate((list) => list.scrollTop);
const recent = (page) => page.getByRole("list", { name: "Recent modules" }).getByRole("listitem");

async function share(page, field = "Link") {
  if (!(await dialog(page).isVisible())) await page.getByRole("button", { name: "Share" }).click();
  return dialog(page).getByRole("textbox", { name: field, exact: true }).inputValue();
}

/** In a browser that has seen nothing of the sender's. */
async function receive(browser, url, options = {}) {
  const page = await (await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options })).newPage();
  await page.goto(url);
  return page;
}

async function arrange(page) {
  await open(page, example("lighting.frag"), "lighting.spv");
  await chooseMenuItem(page, "View", "Byte offsets");
  await goTo(page, "#200");
  await page.keyboard.down("Shift");
  await clickGutter(row(page, 204));
  await page.keyboard.up("Shift");
  await page.keyboard.press("s");
  await expect(pane(page, 1)).toHaveAttribute("data-view", "Pseudo-code");
  return { top: await top(page), id: await page.locator("[data-inspector-id]").getAttribute("data-inspector-id") };
}

async function expectArranged(page, before) {
  await expect(page.getByRole("heading", { name: "lighting.spv" })).toBeVisible();
  await expect(pane(page, 0).locator(".row.in-range")).toHaveCount(5);
  await expect(pane(page, 0).locator(".row.cursor")).toHaveAttribute("data-inst", "204");
  await expect(pane(page, 0).locator(".offset").first()).toBeVisible();
  await expect(pane(page, 1)).toHaveAttribute("data-view", "Pseudo-code");
  await expect(page.locator("[data-inspector-id]")).toHaveAttribute("data-inspector-id", before.id);
  expect(await top(page)).toBe(before.top);
}

test("a link brings the module, its name and the view to another browser", async ({ page, browser }) => {
  const before = await arrange(page);
  const url = await share(page);
  await expect(dialog(page)).toContainText(`${url.length.toLocaleString("en")} characters`);
  await dialog(page).getByTitle("Copy the link").click();
  await expect.poll(() => clipboard(page)).toBe(url);
  const other = await receive(browser, url);
  await expectArranged(other, before);
  expect(await downloadBinary(other)).toEqual(example("lighting.frag"));
  expect(await other.evaluate(() => localStorage.getItem("spvscope.offsets"))).toBeNull();
});

test("a comparison is shared with both modules, and survives a reload", async ({ page, browser }) => {
  await drop(page.locator("body"), { "old.spv": buildAdditionChain(300), "new.spv": buildAdditionChain(301) });
  await expect(page.getByRole("region", { name: "Comparison" })).toContainText("added");
  await page.getByRole("button", { name: "Swap the sides" }).click();
  await expect(page.getByRole("region", { name: "Comparison" })).toContainText("removed");
  await page.getByRole("button", { name: "Next change" }).click();
  const at = await cursor(page).first().getAttribute("data-inst");
  const other = await receive(browser, await share(page));
  await page.reload();
  for (const each of [other, page]) {
    await expect(each.getByRole("region", { name: "Comparison" })).toContainText("removed");
    await expect(pane(each, 0).getByLabel("Module of this pane")).toHaveValue("new.spv");
    await expect(cursor(each).first()).toHaveAttribute("data-inst", at);
  }
});

test("the dialog warns of source text, and can leave it out", async ({ page, browser }) => {
  await open(page, example("tonemap.frag"));
  const whole = await share(page);
  await expect(dialog(page)).toContainText("embeds source text");
  await dialog(page).getByLabel("Omit debug information").check();
  await expect(dialog(page)).not.toContainText("embeds source text");
  await expect.poll(() => share(page)).not.toBe(whole);
  const bytes = await downloadBinary(await receive(browser, await share(page)));
  expect([example("tonemap.frag"), bytes].map((module) => module.includes("void main"))).toEqual([true, false]);
});

test("the dialog lists the strings that remain, and refuses a module that may hide text", async ({ page, browser }) => {
  const instructions = [
    instruction(17, 1),
    instruction(15, 5, 1, ...string("<b>entry</b>")),
    instruction(3, 99, 450, 2, ...string("secret source")),
    instruction(5632, 1, 5635, ...string("SECRET_SEMANTIC")),
  ];
  await open(page, buildModule(3, instructions), "listed.spv");
  await share(page);
  await dialog(page).getByLabel("Omit debug information").check();
  await expect(dialog(page).getByRole("list", { name: "Remaining strings" }).getByRole("listitem")).toHaveText(["listed.spv", "<b>entry</b>"]);
  expect(await downloadBinary(await receive(browser, await share(page)))).toEqual(buildModule(3, instructions.slice(0, 2)));

  await page.keyboard.press("Escape");
  await open(page, buildModule(3, [...instructions, instruction(0x7abc, ...string("secret"))]), "refused.spv");
  await share(page);
  await dialog(page).getByLabel("Omit debug information").check();
  await expect(dialog(page).getByRole("alert")).toContainText("instruction 5 at byte");
  await expect(dialog(page).getByRole("textbox")).toHaveCount(0);
  await expect(dialog(page).getByRole("button", { name: "Save as HTML" })).toBeDisabled();
});

test("a saved file shows its own module, whatever its tab showed before", async ({ page, browser }, info) => {
  const path = info.outputPath("saved.html");
  async function saveModule(name) {
    await open(page, example(name), name);
    await share(page);
    await saveAsHtml(page, path);
    await page.keyboard.press("Escape");
  }
  await saveModule("skinning.vert");
  const other = await receive(browser, `${pathToFileURL(path).href}#id=main`);
  await expect(cursor(other)).toContainText("%main = OpFunction");
  await expect(other.getByRole("heading", { name: "skinning.vert" })).toBeVisible();
  await saveModule("histogram.comp");
  await other.reload();
  await expect(other.getByRole("heading", { name: "histogram.comp" })).toBeVisible();
  await open(other, buildAdditionChain(3), "dropped.spv");
  await other.reload();
  await expect(other.getByRole("heading", { name: "histogram.comp" })).toBeVisible();
});

test("a long link gets a warning, and a cut one is refused", async ({ page, browser }) => {
  await open(page, buildAdditionChain(30_000));
  await share(page);
  await expect(dialog(page)).toContainText("too long for chat tools");
  await dialog(page).getByTitle("Copy the link").click();
  await expect(dialog(page)).toContainText("Copied");
  const url = await clipboard(page);
  await expect((await receive(browser, url.slice(0, 4000))).getByRole("alert")).toContainText("truncated or corrupt");
  expect(await downloadBinary(await receive(browser, url))).toEqual(buildAdditionChain(30_000));
});

test("a module from a URL has a short link, and snippets that work", async ({ page, site, browser }) => {
  await page.goto(`${site}#src=examples/skinning.vert.spv&id=4`);
  await showView(page, "Pseudo-code");
  const other = await receive(browser, await share(page, "Short link"));
  expect(other.url()).toContain(`src=${site}examples/skinning.vert.spv`);
  await expect(pane(other, 0)).toHaveAttribute("data-view", "Pseudo-code");
  for (const snippet of [await share(page, "Element"), await share(page, "Frame")]) {
    await other.route(`${site}host.html`, (route) => route.fulfill({ contentType: "text/html", body: snippet }));
    await other.goto(`${site}host.html`);
    await expect(pane(other.frameLocator("iframe"), 0)).toHaveAttribute("data-view", "Pseudo-code");
    await expect(other.frameLocator("iframe").getByText("Open in full")).toBeVisible();
  }
});

test("a saved file opens from disk with no network", async ({ page, browser }, info) => {
  const before = await arrange(page);
  await share(page);
  const download = page.waitForEvent("download");
  await dialog(page).getByRole("button", { name: "Save as HTML" }).click();
  expect((await download).suggestedFilename()).toBe("lighting.html");
  await (await download).saveAs(info.outputPath("saved.html"));
  const other = await receive(browser, pathToFileURL(info.outputPath("saved.html")).href, { offline: true });
  await expectArranged(other, before);
  expect(await downloadBinary(other)).toEqual(example("lighting.frag"));
});

test("a reload keeps the module and the view", async ({ page }) => {
  const before = await arrange(page);
  await page.reload();
  await expectArranged(page, before);
});

test("recent modules are listed, open again and can be removed", async ({ page }) => {
  for (const name of ["a.spv", "b.spv", "a.spv"]) await open(page, example("skinning.vert"), name);
  await page.getByRole("button", { name: "spvscope" }).click();
  await page.reload();
  await expect(recent(page)).toHaveText([/a\.spv/, /b\.spv/]);
  await recent(page).first().getByRole("button", { name: "Remove" }).click();
  await expect(recent(page)).toHaveText([/b\.spv/]);
  await recent(page).getByText("b.spv").click();
  expect(await downloadBinary(page)).toEqual(example("skinning.vert"));
});

test("a record that an earlier release kept still opens", async ({ page }) => {
  await expect.poll(() => page.evaluate(async () => (await indexedDB.databases()).length)).toBe(1);
  await page.evaluate(
    async (bytes) => {
      const request = indexedDB.open("spvscope");
      await new Promise((resolve) => (request.onsuccess = resolve));
      const transaction = request.result.transaction("modules", "readwrite");
      transaction.objectStore("modules").put(["k", "old.spv", 1, [new File([new Uint8Array(bytes)], "old.spv")]], "k");
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    },
    [...buildAdditionChain(3)],
  );
  await page.reload();
  await recent(page).getByText("old.spv").click();
  expect(await downloadBinary(page)).toEqual(buildAdditionChain(3));
});

for (const [kind, spoil] of Object.entries({
  full: () => {
    IDBObjectStore.prototype.put = Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  },
  blocked: () => {
    for (const name of ["indexedDB", "sessionStorage", "localStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("", "SecurityError");
        },
      });
    }
  },
})) {
  test(`with storage ${kind}, modules open and links are made`, async ({ page }) => {
    await page.addInitScript(spoil);
    await page.reload();
    await open(page, example("skinning.vert"));
    await page.goto(await share(page));
    await page.reload();
    await expect(row(page, 1)).toContainText("OpCapability");
  });
}
