import AxeBuilder from "@axe-core/playwright";

import { cursor, drop, example, expect, fixture, goTo, inspector, open, showView, test } from "./support.js";

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Goes through every part of the page, and calls `look` at each. */
async function tour(page, look) {
  await look("start");
  await open(page, example("tonemap.frag"));
  await goTo(page, "grading");
  await look("inspector");
  if (page.viewportSize().width < 800) await page.keyboard.press("]");
  for (const view of ["Disassembly", "Pseudo-code", "Source", "Graphs", "Interface", "Layouts", "Summary"]) {
    await showView(page, view);
    await look(view);
  }
  for (const name of ["Share", "Go to", "Keyboard shortcuts (?)", "Compare", "View", "Export"]) {
    await press(page, name);
    await page.locator("dialog, :popover-open").waitFor();
    await look(name);
    await page.keyboard.press("Escape");
  }
  await open(page, Buffer.from(fixture("valid.spvasm").replace("%uv 0", "%uv 2")), "faulty");
  await page.locator(".diagnostic .severity").click();
  await look("problems");
  await drop(page.locator(".pane"), { "other.spv": example("skinning.vert") });
  await page.getByRole("button", { name: "Next change" }).click();
  await look("comparison");
  await press(page, "Edit");
  await look("editor");
}

for (const theme of ["light", "dark"]) {
  test(`axe finds no serious violation in the ${theme} theme`, async ({ page, browserName }) => {
    test.skip(browserName !== "chromium", "The errors are in the markup, which is the same.");
    test.slow();
    await page.emulateMedia({ colorScheme: theme });
    const errors = [];
    await tour(page, async (state) => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      errors.push(...serious.map(({ id, nodes }) => `${state}: ${id}: ${nodes.length}: ${nodes[0].html} ${nodes[0].any[0]?.message}`));
    });
    expect(errors).toEqual([]);
  });
}

/** Runs in the page. A control may lie outside the window only within something that scrolls. */
function controlsOutOfReach() {
  const scrolls = (element) => element && (/auto|scroll/.test(getComputedStyle(element).overflowX) || scrolls(element.parentElement));
  const isOutside = ({ width, left, right }) => width > 0 && (left < -1 || right > innerWidth + 1);
  const controls = [...document.querySelectorAll("button, select, input, textarea, a, dialog, :popover-open")];
  return controls.filter((each) => isOutside(each.getBoundingClientRect()) && !scrolls(each.parentElement) && !each.closest("svg")).map((each) => each.outerHTML);
}

test("every control is within reach at 400 pixels", async ({ page }) => {
  await page.setViewportSize({ width: 400, height: 760 });
  await tour(page, async (state) => {
    expect(await page.evaluate(controlsOutOfReach), state).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), state).toBeLessThanOrEqual(400);
  });
});

/** Presses Tab until the control has the focus, and then Enter. */
async function reach(page, control) {
  await control.waitFor();
  for (let presses = 0; !(await control.evaluate((it) => it === document.activeElement)); presses++) {
    expect(presses).toBeLessThan(150);
    await page.keyboard.press((await control.evaluate((it) => it.compareDocumentPosition(document.activeElement) & 4)) ? "Shift+Tab" : "Tab");
  }
  await page.keyboard.press("Enter");
}

test("views, graphs, menus and sharing work from the keyboard", async ({ page }) => {
  const button = (name) => page.getByRole("button", { name, exact: true });
  await reach(page, page.getByRole("link", { name: /^Fragment/ }));
  await reach(page, button("Layouts"));
  await reach(page, page.getByRole("table", { name: "Members" }).getByRole("link").first());
  await expect(inspector(page).getByRole("heading", { level: 3 }).last()).toContainText(" of ");

  await reach(page, button("Graphs"));
  await page.keyboard.press("1");
  for (const key of "jj") await page.keyboard.press(key);
  await expect(page.locator(".node.current .cursor")).not.toContainText(":");
  await page.keyboard.press("k");
  await expect(page.locator(".node.current .cursor")).toHaveText(/^%\w+:$/);
  await page.keyboard.press("k");
  await expect(page.locator(".node.current .cursor")).toHaveText("OpReturn");
  for (const key of "kl") await page.keyboard.press(key);
  await expect(page.locator(".node.current .cursor .selected")).toHaveCount(1);

  await reach(page, button("Disassembly"));
  await expect(cursor(page)).toContainText("OpStore");
  await reach(page, button("View"));
  await reach(page, button("Fold everything"));
  await expect(page.locator(".fold[aria-expanded=false]").first()).toBeVisible();
  await reach(page, button("Share"));
  await reach(page, page.getByTitle("Copy the link"));
  await expect(page.getByTitle("Copy the link")).toHaveText("Copied");
});
