// Times spvscope against the reference tools, in one run on one machine. Run it through `./dev bench`.

import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";

import { root } from "../tools/browser.js";
import { reportCommands } from "./commands.js";
import { reportComparisons } from "./comparisons.js";
import { reportExtremes } from "./extremes.js";
import { reportFeatures } from "./features.js";
import { reportFormats } from "./forms.js";
import { generateModule, SHAPE_NAMES } from "./modules.js";
import { reportOpening } from "./opening.js";
import { reportSharing } from "./sharing.js";

/** @typedef {{ name: string, path: string, smaller?: Sample }} Sample `smaller` has the same shape and a tenth of the instructions. */
/** @typedef {{ site: string, program: string, runCount: number, tempDirectory: string, samples: Sample[], visualizer?: string }} Bench */

/** @type {Record<string, (bench: Bench) => unknown>} */
const SUITES = {
  commands: reportCommands,
  comparisons: reportComparisons,
  forms: reportFormats,
  opening: reportOpening,
  features: reportFeatures,
  sharing: reportSharing,
  extremes: reportExtremes,
};

const USAGE = `usage: ./dev bench [--only SUITE,...] [--runs N] [--seed N] [--visualizer DIRECTORY] [MODULE.spv...]

The suites are ${Object.keys(SUITES).join(", ")}.
Without MODULE arguments, the benchmark uses an example shader, and generates 100,000 and a million instructions in each of these shapes:
${SHAPE_NAMES.join(", ")}.
--visualizer names a copy of the Khronos SPIRV-Visualizer site, to time on small modules.`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    help: { type: "boolean" },
    only: { type: "string", default: Object.keys(SUITES).join() },
    runs: { type: "string", default: "3" },
    seed: { type: "string", default: "1" },
    visualizer: { type: "string" },
  },
});

/** @param {string} tempDirectory @returns {Sample[]} */
function generateSamples(tempDirectory) {
  const pairs = SHAPE_NAMES.flatMap((shape) => {
    const smaller = { name: `${shape}, 100,000`, path: generateModule(shape, 1e5, Number(options.seed), tempDirectory) };
    return [smaller, { name: `${shape}, a million`, path: generateModule(shape, 1e6, Number(options.seed), tempDirectory), smaller }];
  });
  return [{ name: "typical", path: `${root}/assets/examples/lighting.frag.spv` }, ...pairs];
}

const suites = options.only.split(",").map((name) => SUITES[name]);
if (options.help || !suites.every(Boolean)) {
  console.log(USAGE);
  process.exit(options.help ? 0 : 2);
}
const tempDirectory = mkdtempSync(`${tmpdir()}/spvscope-bench-`);
try {
  console.log(`${cpus()[0].model}, ${cpus().length} cores. Times are medians in ms, of at least ${options.runs} runs.`);
  const samples = positionals.length ? positionals.map((path) => ({ name: basename(path), path: resolve(path) })) : generateSamples(tempDirectory);
  const [site, program] = [`${root}/dist`, `${root}/target/release/spvscope`];
  for (const report of suites) await report({ site, program, runCount: Number(options.runs), tempDirectory, samples, visualizer: options.visualizer });
} finally {
  rmSync(tempDirectory, { recursive: true });
}
