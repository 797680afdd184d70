// Times the diff of each module against its spirv-opt output.

import { spawnSync } from "node:child_process";

import { SELECTORS, measureMedians, timeStep } from "./page.js";
import { formatComparison, measurePeakMemory, timeCommand, timeReferenceTool } from "./process.js";
import { formatNumber, printHeader, printRow } from "./table.js";

/** These passes preserve most of a module. `-O` eliminates most of a generated module, and takes minutes. */
const PASSES = ["--skip-validation", "--eliminate-local-single-block", "--compact-ids"];

/** @param {import("./main.js").Bench} bench */
export async function reportComparisons(bench) {
  printHeader("Diff", "Module", "`diff` / spirv-diff", "MiB", "Page: time / stall");
  for (const { name, path } of bench.samples) {
    const paths = [path, `${bench.tempDirectory}/optimized.spv`];
    if (spawnSync("spirv-opt", [...PASSES, path, "-o", paths[1]]).status !== 0) continue;
    const command = [bench.program, "diff", ...paths];
    const times = formatComparison(timeCommand(bench, command), timeReferenceTool(bench, ["spirv-diff", ...paths]));
    const pageTimes = await measureMedians(bench, (page) => {
      return timeStep(page, "change", "body:has(.diff-bar h2) .text-view .row", () => page.locator(SELECTORS.input).first().setInputFiles(paths));
    });
    printRow(name, times, measurePeakMemory(command), pageTimes.map(formatNumber).join(" / "));
  }
}
