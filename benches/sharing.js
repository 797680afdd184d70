// Times creating a permalink in the page, and opening it.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { deflateRawSync } from "node:zlib";

import { SELECTORS, measureMedians, timeOpening, timeStep } from "./page.js";
import { formatNumber, printHeader, printRow } from "./table.js";

/** The permalink of a larger module exceeds the URL length limit of every browser. */
const MAX_MODULE_BYTES = 2.5e6;

/** @param {import("./main.js").Bench} bench */
export async function reportSharing(bench) {
  printHeader("Links", "Module", "Characters", "Times shorter than deflate", "Create: time / stall", "Open: time / stall");
  for (const { name, path } of bench.samples) {
    const bytes = readFileSync(path);
    if (bytes.length > MAX_MODULE_BYTES) continue;
    const link = execFileSync(bench.program, ["link", path], { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"], maxBuffer: 1 << 26 }).trim();
    const createTimes = await measureMedians(bench, async (page) => {
      await timeOpening(page, path);
      await page.locator(".validated").waitFor();
      return timeStep(page, "click", ".share .length", () => page.getByRole("button", { name: "Share", exact: true }).click());
    });
    const openTimes = await measureMedians(bench, (page) => timeStep(page, "popstate", SELECTORS.row, () => page.goto(page.url() + link)));
    const ratio = deflateRawSync(bytes, { level: 9 }).toString("base64url").length / link.length;
    printRow(name, link.length, ratio, ...[createTimes, openTimes].map((times) => times.map(formatNumber).join(" / ")));
  }
}
