import { defineConfig } from "@playwright/test";

import { launchOptions } from "./tools/browser.js";

const chromium = { launchOptions, permissions: ["clipboard-read", "clipboard-write"] };

/** A stock Firefox, through WebDriver BiDi. Playwright 1.65 and 1.66 send a command that Firefox lacks, so it stays at 1.64. */
const firefox = {
  browserName: /** @type {const} */ ("firefox"),
  channel: "moz-firefox",
  launchOptions: { executablePath: process.env.FIREFOX, firefoxUserPrefs: { "dom.events.testing.asyncClipboard": true } },
};

export default defineConfig({
  testDir: "tests/browser",
  reporter: "list",
  forbidOnly: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: { viewport: { width: 1400, height: 900 } },
  projects: [
    { name: "chromium", use: chromium },
    { name: "firefox", use: firefox },
  ],
});
