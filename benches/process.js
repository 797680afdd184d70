// Measures the wall-clock time and peak memory of child processes.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { formatNumber } from "./table.js";

/** @typedef {import("./main.js").Bench} Bench */

/** Some reference tools take minutes on a large module. */
const REFERENCE_TIMEOUT_SECONDS = 10;
/** A command is repeated until its runs total this duration. */
const MIN_TOTAL_MS = 1000;

/** @param {string[]} command @param {number} [timeout] */
function runOnce([program, ...args], timeout) {
  const start = performance.now();
  const { signal, error } = spawnSync(program, args, { stdio: "ignore", timeout });
  if (error && !signal) throw error;
  return signal ? Infinity : performance.now() - start;
}

/**
 * Returns the median time of `command` in ms, with its output discarded. Exit code 1 is accepted, for `diff` and `check`.
 * @param {Bench} bench
 * @param {string[]} command
 */
export function timeCommand({ runCount, tempDirectory }, command) {
  const [reportPath, commandLine] = [`${tempDirectory}/times.json`, command.map((argument) => JSON.stringify(argument)).join(" ")];
  // A few runs of a fast command would measure only noise.
  const flags = ["--shell=none", "--ignore-failure", `--runs=${Math.max(runCount, Math.round(MIN_TOTAL_MS / runOnce(command)))}`];
  execFileSync("hyperfine", [...flags, `--export-json=${reportPath}`, commandLine], { stdio: "pipe" });
  /** @type {{ results: { median: number, exit_codes: number[] }[] }} */
  const { results } = JSON.parse(readFileSync(reportPath, "utf8"));
  if (results[0].exit_codes.some((code) => code !== 0 && code !== 1)) throw new Error(`${commandLine}: expected exit code 0 or 1, got ${[...new Set(results[0].exit_codes)].join(", ")}`);
  return results[0].median * 1000;
}

/** Returns whether the program of `commandLine` is on the PATH. @param {string} [commandLine] */
export const isInstalled = (commandLine) => commandLine !== undefined && !spawnSync(commandLine.split(" ")[0], ["--help"], { stdio: "ignore" }).error;

/**
 * Returns the time of `command` in ms, or Infinity if it exceeds `REFERENCE_TIMEOUT_SECONDS`.
 * @param {Bench} bench
 * @param {string[]} command
 */
export function timeReferenceTool(bench, command) {
  const time = runOnce(command, REFERENCE_TIMEOUT_SECONDS * 1000);
  return time > MIN_TOTAL_MS ? time : timeCommand(bench, command);
}

/** Returns text such as "12 / 96 (8×)". @param {number} time @param {number} referenceTime */
export function formatComparison(time, referenceTime) {
  return `${formatNumber(time)} / ${referenceTime === Infinity ? `over ${REFERENCE_TIMEOUT_SECONDS} s` : `${formatNumber(referenceTime)} (${formatNumber(referenceTime / time)}×)`}`;
}

/**
 * Returns the peak resident memory of `command` in MiB, or NaN if GNU time is not installed.
 * @param {string[]} command
 */
export function measurePeakMemory(command) {
  const { stderr } = spawnSync("time", ["--format=%M", ...command], { stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
  return Number(/(\d+)\n$/.exec(stderr ?? "")?.[1]) / 1024;
}
