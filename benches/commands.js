// Times every subcommand except `diff` against its reference tool, and measures how time and memory scale.

import { execFileSync } from "node:child_process";

import { formatComparison, isInstalled, measurePeakMemory, timeCommand, timeReferenceTool } from "./process.js";
import { formatNumber, printHeader, printRow } from "./table.js";

/** Each entry has spvscope's arguments and the reference tool's command line. `MODULE` is the binary, and `TEXT` its assembly. */
const COMMANDS = [
  ["dis MODULE", "spirv-dis MODULE"],
  ["dis --raw-id MODULE", "spirv-dis --raw-id MODULE"],
  ["dis --style glslang MODULE"],
  ["dis --style pseudo MODULE"],
  ["as TEXT -o -", "spirv-as TEXT -o -"],
  ["check MODULE", "spirv-val MODULE"],
  ["reflect MODULE", "spirv-reflect --yaml MODULE"],
  ["graph MODULE"],
  ["link MODULE"],
];

/** @param {import("./main.js").Bench} bench */
export function reportCommands(bench) {
  const { program, samples, tempDirectory } = bench;
  const titles = COMMANDS.map(([commandLine]) => `\`${commandLine.replace(/ (MODULE|TEXT).*/, "")}\``);
  const [textPath, measurementsBySample] = [`${tempDirectory}/module.spvasm`, new Map()];
  printHeader("CLI / reference tool", "Module", ...titles, "`cat` of the module and its disassembly");
  for (const sample of samples) {
    execFileSync(program, ["dis", sample.path, "-o", textPath], { stdio: "ignore" });
    /** @param {string} commandLine */
    const expandArguments = (commandLine) => commandLine.split(" ").map((argument) => ({ MODULE: sample.path, TEXT: textPath })[argument] ?? argument);
    const measurements = COMMANDS.map(([commandLine]) => [program, ...expandArguments(commandLine)]).map((command) => [timeCommand(bench, command), measurePeakMemory(command)]);
    const cells = COMMANDS.map(([, referenceLine], commandIndex) => (isInstalled(referenceLine) ? formatComparison(measurements[commandIndex][0], timeReferenceTool(bench, expandArguments(referenceLine))) : measurements[commandIndex][0]));
    printRow(sample.name, ...cells, timeCommand(bench, ["cat", sample.path, textPath]));
    measurementsBySample.set(sample, measurements);
  }

  printHeader("Scaling at 10× the input: time ratio / memory ratio, and memory in MiB", "Module", ...titles);
  for (const sample of samples.filter(({ smaller }) => smaller)) {
    const [large, small] = [measurementsBySample.get(sample), measurementsBySample.get(sample.smaller)];
    /** @param {number} commandIndex @param {number} metricIndex */
    const formatRatio = (commandIndex, metricIndex) => formatNumber(large[commandIndex][metricIndex] / small[commandIndex][metricIndex]);
    printRow(sample.name, ...COMMANDS.map((_, commandIndex) => `${formatRatio(commandIndex, 0)} / ${formatRatio(commandIndex, 1)}, ${formatNumber(large[commandIndex][1])}`));
  }
}
