// The names and formats that users depend on: URL keys, the API of <spirv-explorer>, and the data in their browsers.
// A failure here is a breaking change. Views are identified by module text, so that labels can change freely.

import { readFileSync } from "node:fs";
import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";

import { test as base, expect } from "@playwright/test";

import { root, serve } from "../../tools/browser.js";

const FIXTURE_DIRECTORY = "tests/fixtures/compatibility/";
const readFixture = (name) => readFileSync(`${root}/${FIXTURE_DIRECTORY}${name}`, "utf8");

/** Instruction 45 defines %1 (`main`), 49 defines %24, and 60 to 65 are %2 (`square`). */
const SHADER_TEXT = readFixture("shader.spvasm");
const SHADER_SRC = `src=../${FIXTURE_DIRECTORY}shader.spvasm`;
/** Instruction 6 is `LocalSize 13 7 1` in the first module, and `LocalSize 64 1 1` in the second. */
const ARCHIVE_SRC = `src=../${FIXTURE_DIRECTORY}two-modules.zip`;

// These are the only labels and class names that the tests depend on.
const getShareButton = (page) => page.getByRole("button", { name: /^Share/ });
const getEditButton = (page) => page.getByRole("banner").getByRole("button", { name: /\b(edits?|draft)\b/i });
const getApplyButton = (page) => page.getByRole("button", { name: /^Apply/ });
const getResumeButton = (page) => page.getByRole("button", { name: /^(Continue|Resume)/ });
const getCursorRow = (scope) => scope.locator("[data-inst].cursor");
const getMarkedRows = (scope) => scope.locator("[data-inst].in-range");
const getDimmedRows = (scope) => scope.locator("[data-inst].dimmed");
const getPane = (scope, index = 0) => scope.locator(`[data-pane="${index}"]`);

const getRow = (scope, number) => scope.locator(`[data-inst="${number}"]`).first();
const getInspector = (scope, id) => scope.locator(`[data-inspector-id="${id}"]`);

/** Serves the whole repository, so that the site and the fixtures have one origin. An uncaught error fails the test. */
const test = base.extend({
  origin: [
    // eslint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const server = await serve(root);
      await use(server.url);
      server.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ origin }, use) => use(origin),
  page: async ({ page }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(page);
    expect(errors).toEqual([]);
  },
});

test.use({ viewport: { width: 1400, height: 600 } });

let loadCount = 0;

/** Loads the site with `fragment`. The unique query forces a page load. */
const loadSite = (page, fragment = "") => page.goto(`dist/?load=${++loadCount}#${fragment}`);
/** Navigates to `fragment` without a page load, which is faster. */
const setFragment = (page, fragment) => page.evaluate((fragment) => (location.hash = fragment), fragment);
const loadHostPage = (page) => page.goto(`${FIXTURE_DIRECTORY}host.html`);

const splitPairs = (url) => url.replace(/^[^#]*#/, "").split("&");
const expectPairs = (actual, expected) => expect(splitPairs(actual)).toEqual(expect.arrayContaining(splitPairs(expected)));

/** Returns the value of the first field of the share dialog that matches `pattern`. */
async function getSharedText(page, pattern) {
  await getShareButton(page).click();
  const fields = page.getByRole("dialog").getByRole("textbox");
  const findText = async () => (await fields.evaluateAll((all) => all.map((field) => field.value))).find((text) => pattern.test(text));
  await expect.poll(findText, `a share field matches ${pattern}`).toBeDefined();
  const text = await findText();
  await page.keyboard.press("Escape");
  await expect(fields).toHaveCount(0);
  return text;
}

const getShortLink = (page) => getSharedText(page, /^http.*[#&]src=/);

/** Returns the number of the first instruction whose row can be clicked, so is neither scrolled away nor covered. */
const getTopInstruction = (pane) =>
  pane.locator("[data-inst]").evaluateAll((rows) => {
    const isUncovered = (row) => {
      const { left, top, height } = row.getBoundingClientRect();
      return row.contains(row.ownerDocument.elementFromPoint(left + 20, top + height / 2));
    };
    return Number(rows.find(isUncovered)?.dataset.inst);
  });

const createRange = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

async function expectInstructions(rows, first, last) {
  await expect.poll(() => rows.evaluateAll((all) => all.map((row) => Number(row.dataset.inst)))).toEqual(createRange(first, last));
}

async function expectTheme(scope, theme) {
  const getTheme = (body) => (Number(getComputedStyle(body).backgroundColor.match(/\d+/)[0]) < 128 ? "dark" : "light");
  await expect.poll(() => scope.locator("body").evaluate(getTheme)).toBe(theme);
}

/** Returns the `m=` pair of a version 1 deflate link, as docs/link-format.md defines it. `modules` maps names to text. */
function encodeLink(viewKeys, modules) {
  const encodeSize = ({ length }) => Buffer.from(Uint32Array.of(length).buffer);
  const parts = [viewKeys, ...Object.entries(modules).flatMap(([name, text]) => [name, text, ""])].map((part) => Buffer.from(part));
  const data = Buffer.concat(parts.flatMap((part) => [encodeSize(part), part]));
  const text = `1z${Buffer.concat([encodeSize(data), deflateRawSync(data)]).toString("base64url")}`;
  return `m=${text}${crc32(text).toString(16).padStart(8, "0")}`;
}

/** Returns the view keys inside the version 1 deflate link `url`. */
function decodeViewKeys(url) {
  const data = inflateRawSync(Buffer.from(url.match(/#m=1z([\w-]+)[\da-f]{8}$/)[1], "base64url").subarray(4));
  return data.toString("utf8", 4, 4 + data.readUInt32LE());
}

test.describe("URL keys", () => {
  test("view, graph, layout and entry", async ({ page }) => {
    // No pattern matches the view before it, so each assertion waits for the navigation.
    const cases = [
      ["view=pseudo", /return (\w+) \* \1;|float exposure;/],
      ["view=source", /\/\/ Embedded source text/],
      ["view=words", /07230203/],
      ["view=interface", /OriginUpperLeft.*UNIFORM_BUFFER/s],
      ["view=layouts&layout=11", /std430.*roughness/s],
      ["view=interface&entry=2", /LocalSize 13 7 1.*UNIFORM_BUFFER/s],
      ["view=layouts&layout=10", /std430.*exposure/s],
      ["view=summary", /1,?688.*OpFNegate/s],
      ["view=graph&graph=control&id=24", /^(?!.*OpFMul).*%26:.*%27:/s, "svg"],
      ["view=graph&graph=calls", /^(?!.*OpLoad).*main.*square/s, "svg"],
      ["view=graph&graph=data&id=24", /^(?=.*OpFMul).*OpLoad/s, "svg"],
    ];
    await loadSite(page, SHADER_SRC);
    await expect(getRow(page, 1)).toContainText("OpCapability Shader");
    for (const [keys, pattern, selector] of cases) {
      await test.step(keys, async () => {
        await setFragment(page, `${keys}&${SHADER_SRC}`);
        await expect(selector ? getPane(page).locator(selector).filter({ hasText: pattern }) : getPane(page)).toContainText(pattern);
        expectPairs(await getShortLink(page), keys);
      });
    }
  });

  const STYLE_ASSERTIONS = {
    "": (page) => expect(getRow(page, 48)).toHaveText(/^48\s*%23 = OpAccessChain %15 %18 %17$/),
    "glslang-style": (page) => expect(getRow(page, 48)).toContainText("15(ptr) AccessChain 18(camera) 17"),
    names: (page) => expect(getRow(page, 48)).toContainText("%camera %int_0"),
    offsets: (page) => expect(getRow(page, 48)).toContainText("00000318"),
    nesting: (page) => expect.poll(() => getRow(page, 48).textContent()).toContain("=   OpAccessChain"),
    hints: (page) => expect(getRow(page, 50)).toContainText(/%21\s*0\.25/),
    notes: (page) => expect(getRow(page, 48)).toContainText("camera.exposure"),
    "hide-debug": async (page) => {
      await expect(getRow(page, 47)).toHaveCount(0);
      await expect(getRow(page, 48)).toBeVisible();
    },
    dim: (page) => expect(getDimmedRows(page).filter({ hasText: "OpSelectionMerge" })).toBeVisible(),
    "names.offsets": (page) => expect(getRow(page, 48)).toContainText(/00000318.*%camera/),
  };

  test("style", async ({ page }) => {
    await loadSite(page, `only=main&${SHADER_SRC}`);
    await expect(getRow(page, 48)).toContainText(/%camera %int_0\s*camera\.exposure/);
    for (const [style, assertStyle] of Object.entries(STYLE_ASSERTIONS)) {
      await test.step(`style=${style}`, async () => {
        await setFragment(page, `style=${style}&only=main&${SHADER_SRC}&id=24`);
        await assertStyle(page);
        expectPairs(await getShortLink(page), `style=${style}`);
      });
    }
  });

  test("src, module and id, which the location follows", async ({ page }) => {
    await loadSite(page, `${ARCHIVE_SRC}&module=2&id=3`);
    await expect(getInspector(page, 3)).toBeVisible();
    await expect(getRow(page, 66)).toBeInViewport();
    await getRow(page, 66).locator('[data-id="5"]').click();
    await expect.poll(() => new URL(page.url()).hash).toBe(`#${ARCHIVE_SRC}&module=2&id=5`);
    expectPairs(await getShortLink(page), "module=2&id=5");

    await loadSite(page, `${ARCHIVE_SRC}&module=2`);
    await expect(getRow(page, 6)).toContainText("LocalSize 64 1 1");
    await setFragment(page, `src=${encodeURIComponent(SHADER_SRC.slice("src=".length))}&id=square`);
    await expect(getInspector(page, 2)).toBeVisible();
    await expect(getRow(page, 60)).toBeInViewport();
    // The query of a URL continues to the end of the fragment, except for a final `module` and `id`.
    await setFragment(page, `${SHADER_SRC}?revision=1&view=words&id=24`);
    await expect(getInspector(page, 24)).toBeVisible();
    await expect(getRow(page, 49)).toContainText("%24 = OpLoad");
  });

  test("rows, top and only", async ({ page }) => {
    await loadSite(page, `rows=48-50&top=40&${SHADER_SRC}`);
    await expectInstructions(getMarkedRows(page), 48, 50);
    // A sticky section title may cover the first row.
    await expect.poll(async () => [40, 41].includes(await getTopInstruction(getPane(page)))).toBe(true);
    expectPairs(await getShortLink(page), "rows=48-50&top=40");

    // `45.h` is the title above instruction 45, `0.2` is a header line, and `8.1` is the second row of instruction 8.
    await loadSite(page, `rows=49&top=45.h&${SHADER_SRC}`);
    await expectInstructions(getCursorRow(page), 49, 49);
    await expect.poll(() => getTopInstruction(getPane(page))).toBe(45);
    expectPairs(await getShortLink(page), "rows=49&top=45.h");
    await loadSite(page, `view=words&rows=8.1&top=0.2&${SHADER_SRC}`);
    await expect(getCursorRow(page)).toContainText("20646564");
    expectPairs(await getShortLink(page), "rows=8.1&top=0.2");

    for (const [value, first, last] of [["3-5", 3, 5], ["square", 60, 65], ["1", 45, 59]]) {
      await setFragment(page, `view=listing&only=${value}&${SHADER_SRC}`);
      await expectInstructions(getPane(page).locator("[data-inst]"), first, last);
      expectPairs(await getShortLink(page), `only=${first}-${last}`);
    }
  });

  test("the keys of the second pane, active and linked", async ({ page }) => {
    const keys = "view=listing&view2=listing&style2=offsets&id2=24&rows2=48-50&top2=44&active=2&linked=0";
    await loadSite(page, `${keys}&${SHADER_SRC}`);
    const secondPane = getPane(page, 1);
    await expect(getRow(secondPane, 48)).toContainText(/00000318.*%15 %18 %17/);
    await expectInstructions(getMarkedRows(secondPane), 48, 50);
    await expect.poll(async () => [44, 45].includes(await getTopInstruction(secondPane))).toBe(true);
    await page.keyboard.press("End");
    await expect(getRow(secondPane, 109)).toBeInViewport();
    await expect(getRow(getPane(page), 1)).toBeInViewport();

    await loadSite(page, `${keys}&${SHADER_SRC}`);
    await expect(getRow(secondPane, 48)).toBeVisible();
    expectPairs(await getShortLink(page), keys);
    for (const [secondKeys, pattern] of [
      ["view2=layouts&layout2=11", /std430.*roughness/s],
      ["view2=interface&entry2=2", /LocalSize 13 7 1.*UNIFORM_BUFFER/s],
      ["view2=graph&graph2=data&id2=24", /^(?!.*OpFunctionEnd)(?=.*OpFMul).*OpLoad/s],
      ["view2=listing&only2=60-65", /^(?!.*OpLoad).*OpFMul/s],
    ]) {
      await setFragment(page, `${secondKeys}&${SHADER_SRC}`);
      await expect(secondPane).toContainText(pattern);
      expectPairs(await getShortLink(page), secondKeys);
    }
  });

  test("m, of and view=changes", async ({ page }) => {
    // Above 128 KiB the page writes a deflate link, which `decodeViewKeys` can read.
    const padding = "OpNop\n".repeat(17_000);
    const modules = { "old.spv": SHADER_TEXT + padding, "new.spv": SHADER_TEXT.replace("13 7 1", "64 1 1") + padding };
    const link = encodeLink("of=2&view=listing&of2=1&view2=pseudo", modules);
    await loadSite(page, link);
    await expect(getRow(getPane(page, 0), 6)).toContainText("OpExecutionMode %compute LocalSize 64 1 1");
    await expect(getPane(page, 1)).toContainText("// ExecutionMode compute LocalSize 13 7 1");
    expectPairs(decodeViewKeys(await getSharedText(page, /^http.*#m=/)), "of=2&view=listing&of2=1&view2=pseudo");

    // Keys beside a link override those inside it.
    const overrides = "of=1&view=changes&of2=2&view2=changes";
    await loadSite(page, `${overrides}&${link}`);
    await expect(getRow(getPane(page, 0), 6)).toContainText("OpExecutionMode %compute LocalSize 13 7 1");
    await expect(getRow(getPane(page, 1), 6)).toContainText("OpExecutionMode %compute LocalSize 64 1 1");
    await expect(getRow(page, 15), "an unchanged instruction is collapsed").toHaveCount(0);
    expectPairs(decodeViewKeys(await getSharedText(page, /^http.*#m=/)), overrides);
  });

  test("embed and theme", async ({ page }) => {
    await loadSite(page, `embed=1&theme=dark&${SHADER_SRC}`);
    await expect(getRow(page, 1)).toBeVisible();
    await expectTheme(page, "dark");
    await expect(getShareButton(page)).toHaveCount(0);
    expect(await page.evaluate(async () => [localStorage.length, sessionStorage.length, await indexedDB.databases()])).toEqual([0, 0, []]);

    await page.emulateMedia({ colorScheme: "dark" });
    await loadSite(page, `theme=light&${SHADER_SRC}`);
    await expect(getRow(page, 1)).toBeVisible();
    await expectTheme(page, "light");
    expect(await getSharedText(page, /^<iframe/)).toMatch(/^<iframe src="[^"#]*\/dist\/#embed=1&/);
    expect(await getSharedText(page, /<spirv-explorer/)).toMatch(/src="[^"]*\/dist\/embed\.js".*<spirv-explorer link="#/);
  });
});

test.describe("<spirv-explorer>", () => {
  const getElement = (page) => page.locator("spirv-explorer");
  const getFrame = (page) => getElement(page).frameLocator("iframe");
  const getHeight = async (page) => Math.round((await getElement(page).boundingBox()).height);
  const setBody = (page, html) => page.evaluate((html) => (document.body.innerHTML = html), html);

  /** Replaces all attributes of the element with `attributes`. */
  const setAttributes = (page, attributes) =>
    getElement(page).evaluate((element, attributes) => {
      for (const name of element.getAttributeNames()) if (!(name in attributes)) element.removeAttribute(name);
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    }, attributes);

  test("attributes and text content", async ({ page }) => {
    await loadHostPage(page);
    await setBody(page, '<spirv-explorer name="inline.spvasm" theme="dark" height="300"><pre>%half = OpTypeFloat 16</pre></spirv-explorer>');
    const [frame, src] = [getFrame(page), "shader.spvasm"];
    await expect(getRow(frame, 1)).toContainText("%half = OpTypeFloat 16");
    await expect(frame.getByRole("heading", { name: "inline.spvasm" })).toBeVisible();
    await expectTheme(frame, "dark");
    expect(await getHeight(page)).toBe(300);

    await page.emulateMedia({ colorScheme: "dark" });
    await setAttributes(page, { src, range: "48-50", listing: "names offsets", theme: "light", height: "25rem" });
    await expectInstructions(frame.locator("[data-inst]"), 48, 50);
    await expect(getRow(frame, 48)).toContainText(/00000318.*%camera/);
    await expectTheme(frame, "light");
    expect(await getHeight(page)).toBe(400);

    await setAttributes(page, { src, function: "square", rows: "62-64" });
    await expectInstructions(getPane(frame).locator("[data-inst]"), 60, 65);
    await expectInstructions(getMarkedRows(frame), 62, 64);
    await setAttributes(page, { src, view: "pseudo" });
    await expect(getPane(frame)).toContainText("float exposure;");
    await setAttributes(page, { src: "two-modules.zip", module: "2" });
    await expect(getRow(frame, 6)).toContainText("OpExecutionMode %compute LocalSize 64 1 1");

    const link = encodeLink("view=words", { "linked.spv": SHADER_TEXT });
    await setAttributes(page, { link: `#${link}` });
    await expect(getPane(frame)).toContainText("07230203");
    await setAttributes(page, { link: `${new URL("../../../dist/", page.url())}#${link}`, view: "listing", select: "square" });
    await expect(getCursorRow(frame)).toContainText("%square = OpFunction");
    await getElement(page).evaluate((element) => element.setAttribute("select", "24"));
    await expect(getCursorRow(frame)).toContainText("%24 = OpLoad");

    const observedAttributes = await page.evaluate(() => customElements.get("spirv-explorer").observedAttributes);
    expect(observedAttributes).toEqual(
      expect.arrayContaining(["function", "height", "link", "listing", "module", "name", "range", "rows", "select", "src", "theme", "view"]),
    );
  });

  test("load, select, selection and spirv-select", async ({ page }) => {
    await loadHostPage(page);
    await setBody(page, "<spirv-explorer></spirv-explorer>");
    const [element, frame] = [getElement(page), getFrame(page)];
    expect(await element.evaluate((element) => element.selection)).toEqual({ id: null, name: null, instruction: null });

    for (const type of ["Uint8Array", "ArrayBuffer", "Blob", "string"]) {
      await element.evaluate((element, [type, text]) => {
        const bytes = new TextEncoder().encode(text);
        return element.load({ Uint8Array: bytes, ArrayBuffer: bytes.buffer, Blob: new Blob([bytes]), string: text }[type], `${type}.spvasm`);
      }, [type, SHADER_TEXT]);
      await expect(frame.getByRole("heading", { name: `${type}.spvasm` })).toBeVisible();
    }

    await page.evaluate(() =>
      document.addEventListener("spirv-select", ({ detail, composed, target }) => (globalThis.lastEvent = { detail, composed, tag: target.localName })),
    );
    for (const [argument, detail] of [["square", { id: 2, name: "%square", instruction: 60 }], [24, { id: 24, name: "%24", instruction: 49 }]]) {
      await element.evaluate((element, argument) => element.select(argument), argument);
      await expect.poll(() => page.evaluate(() => globalThis.lastEvent)).toMatchObject({ detail, composed: true, tag: "spirv-explorer" });
      expect(await element.evaluate((element) => element.selection)).toMatchObject(detail);
      await expect(getRow(frame, detail.instruction)).toBeVisible();
    }
    expect(await element.evaluate((element) => element.load("No module.").then(() => "resolved", (error) => error instanceof Error))).toBe(true);
  });

  test("SpirvExplorer and upgradeBlocks", async ({ page }) => {
    await loadHostPage(page);
    const text = "%half = OpTypeFloat 16";
    await setBody(
      page,
      `<pre><code class="language-spirv">${text}</code></pre><div class="highlight-spirv"><pre>${text}</pre></div>
       <div class="language-spirv"><pre>${text}</pre></div><pre class="custom">${text}</pre>`,
    );
    const results = await page.evaluate(async () => {
      const { SpirvExplorer, upgradeBlocks } = await import(document.querySelector("script").src);
      const isExplorer = (element) => element instanceof SpirvExplorer && element.localName === "spirv-explorer";
      return [upgradeBlocks().map(isExplorer), upgradeBlocks("pre.custom").map(isExplorer)];
    });
    expect(results).toEqual([[true, true, true], [true]]);
    await expect(getRow(getElement(page).first().frameLocator("iframe"), 1)).toContainText(text);
  });
});

/**
 * Writes the storage of `snapshot` to the origin of `page`.
 *
 * Each storage-COMMIT.json was dumped from Chromium after these steps in the site of that commit, and must not be
 * regenerated: open and remove removed.spvasm; open shader.spv and edit its LocalSize to 32 2 1; compare old.spvasm
 * with new.spvasm; open latest.spvasm; invert every view option except the glslang style.
 */
async function restoreStorage(page, snapshot) {
  await loadHostPage(page);
  await page.evaluate(async (snapshot) => {
    const decodeValue = (value) => {
      if (Array.isArray(value)) return value.map(decodeValue);
      return value.base64 ? new File([Uint8Array.fromBase64(value.base64)], value.fileName, { type: value.type }) : value;
    };
    for (const { name, version, stores } of snapshot.databases) {
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => {
        for (const { name, records } of stores) {
          const store = request.result.createObjectStore(name);
          for (const { key, value } of records) store.put(decodeValue(value), key);
        }
      };
      await new Promise((resolve, reject) => Object.assign(request, { onsuccess: resolve, onerror: () => reject(request.error) }));
      request.result.close();
    }
    for (const area of ["localStorage", "sessionStorage"]) {
      for (const [key, value] of Object.entries(snapshot[area])) globalThis[area].setItem(key, value);
    }
  }, snapshot);
}

/** Reloads the site in a history entry with `state`, as a tab does that was open before a redeploy. */
async function reloadHistoryEntry(page, state) {
  await loadHostPage(page);
  await page.evaluate((state) => history.replaceState(state, "", "../../../dist/"), state);
  await page.reload();
}

/** Asserts that the edited shader is open, and that its named IDs have their original numbers. */
async function expectAppliedDraft(page) {
  await expect(getRow(page, 6)).toContainText(/LocalSize 32\s*2\s*1/);
  await expect(getRow(page, 6).locator('[data-id="3"]')).toBeVisible();
}

for (const commit of ["62d82aa", "3cc4b27"]) {
  test.describe(`storage written by ${commit}`, () => {
    const snapshot = JSON.parse(readFixture(`storage-${commit}.json`));
    const records = snapshot.databases[0].stores[0].records.map(({ value: [key, name, time] }) => ({ key, name, time }));
    const getModuleKey = (name) => records.find((record) => record.name === name).key;

    test.beforeEach(({ page }) => restoreStorage(page, snapshot));

    test("recent modules, kept, kept2 and preferences", async ({ page }) => {
      await loadSite(page);
      const recentModules = page.getByRole("listitem").getByRole("button", { name: /^\w+\.(spv|spvasm)/ });
      const expectedNames = records.toSorted((first, second) => second.time - first.time).map(({ name }) => name);
      await expect(recentModules).toContainText(expectedNames);
      await recentModules.filter({ hasText: "latest.spvasm" }).click();
      await expect(getRow(page, 2)).toContainText("3333");

      // In the entry of the comparison, session storage has `kept=` and `kept2=`.
      await reloadHistoryEntry(page, snapshot.historyStates.comparison);
      await expect(getRow(getPane(page, 0), 2)).toContainText("%value = OpConstant %uint 1111");
      await expect(getRow(getPane(page, 1), 2)).toContainText("OpConstant %uint 2222");

      await loadSite(page, `kept=${getModuleKey("shader.spv")}&id=24`);
      // Offsets, nesting and hints are on; names and notes are off.
      await expect(getRow(page, 48)).toHaveText(/00000318\s*%23 = +OpAccessChain %15\s*float\* %18 %17\s*0$/);
      expect(await getRow(page, 48).textContent()).toContain("=   OpAccessChain");
      await expect(getRow(page, 47), "debug instructions are hidden").toHaveCount(0);
      await expect(getDimmedRows(page).filter({ hasText: "OpSelectionMerge" })).toBeVisible();
    });

    test("drafts", async ({ page }) => {
      await loadSite(page);
      await expect(page.getByRole("listitem").filter({ has: getResumeButton(page) })).toContainText("shader.spv");
      await setFragment(page, `kept=${getModuleKey("shader.spv")}`);
      await expect(getRow(page, 6)).toContainText("LocalSize 13 7 1");
      await getEditButton(page).click();
      await getApplyButton(page).click();
      await expectAppliedDraft(page);
    });

    if (snapshot.historyStates.draft) {
      test("draft, in a history entry and in a URL", async ({ page }) => {
        await reloadHistoryEntry(page, snapshot.historyStates.draft);
        await expectAppliedDraft(page);
        const storageKey = Object.keys(snapshot.localStorage).find((key) => key.startsWith("spvscope.draft2."));
        await loadSite(page, `draft=${storageKey.split(".").pop()}`);
        await expectAppliedDraft(page);
      });
    }
  });
}

test("the glslang-style preference", async ({ page }) => {
  await restoreStorage(page, { databases: [], localStorage: { "spvscope.glslang-style": "true" }, sessionStorage: {} });
  await loadSite(page, SHADER_SRC);
  await expect(getRow(page, 3)).toContainText('EntryPoint Fragment 1 "main" 20');
});

test("a history entry names its stored modules with kept, kept2 and draft", async ({ page }) => {
  const getEntryState = () => page.evaluate(() => JSON.stringify([location.hash, history.state, { ...sessionStorage }]));
  const createFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const fileInput = page.locator("input[type=file]").first();
  await loadSite(page);
  await fileInput.setInputFiles(createFile("old.spvasm", "%half = OpTypeFloat 16"));
  await expect.poll(getEntryState).toMatch(/[#&]kept=\w/);

  await getPane(page).evaluate((pane) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["%float = OpTypeFloat 32"], "new.spvasm"));
    pane.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await expect(getRow(getPane(page, 1), 1)).toContainText("OpTypeFloat 32");
  await page.reload();
  await expect.poll(getEntryState).toMatch(/[#&]kept2=\w/);
  await getEditButton(page).click();
  await page.getByRole("main").getByRole("textbox").fill("%double = OpTypeFloat 64");
  await getApplyButton(page).click();
  await expect.poll(getEntryState).toMatch(/[#&]draft=\w/);
});
