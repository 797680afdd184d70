// Measures main-thread stalls on modules with extremely large types or functions.

import { execFileSync } from "node:child_process";

import { GRAPH_READY, getViewSelector, measureMedians, timeOpening, timeStep } from "./page.js";
import { printHeader, printRow } from "./table.js";

/**
 * @param {number} count
 * @param {(index: number) => string} formatLine
 */
const repeatLines = (count, formatLine) => Array.from({ length: count }, (_, index) => formatLine(index)).join("\n");

/** Each entry declares `%Top` from `%t0`, which is a float. */
const TYPES = {
  "a struct of 10,000 members": `${repeatLines(1e4, (n) => `OpMemberName %Top ${n} "m${n}"\nOpMemberDecorate %Top ${n} Offset ${4 * n}`)}
    @\n%Top = OpTypeStruct${" %t0".repeat(1e4)}`,
  "types nested 1,000 deep": `${repeatLines(1000, (n) => `OpMemberDecorate %t${n + 1} 0 Offset 0`)}
    OpMemberDecorate %Top 0 Offset 0\n@\n${repeatLines(1000, (n) => `%t${n + 1} = OpTypeStruct %t${n}`)}\n%Top = OpTypeStruct %t1000`,
  "types that double 60 times": `@\n${repeatLines(60, (n) => `%t${n + 1} = OpTypeStruct %t${n} %t${n}`)}\n%Top = OpTypeStruct %t60`,
  "an array of 4 billion elements": `OpDecorate %long ArrayStride 4\nOpMemberDecorate %Top 0 Offset 0\n@
    %uint = OpTypeInt 32 0\n%many = OpConstant %uint 4000000000\n%long = OpTypeArray %t0 %many\n%Top = OpTypeStruct %long`,
};

/** @param {string} types The annotations, then `@`, then the type definitions. */
const formatTypeModule = (types) => `OpEntryPoint Vertex %main "main" %output
OpName %buffer "buffer"
OpDecorate %output Location 0
OpDecorate %buffer Binding 0
${types.replace("@", "%t0 = OpTypeFloat 32")}
%to_buffer = OpTypePointer StorageBuffer %Top
%buffer = OpVariable %to_buffer StorageBuffer
%to_output = OpTypePointer Output %Top
%output = OpVariable %to_output Output`;

/** Function bodies of about 5,000 blocks, which start at `%b0`. */
const FUNCTIONS = {
  "selections in a row": `${repeatLines(1667, (n) => `%b${n} = OpLabel\nOpSelectionMerge %b${n + 1} None\nOpBranchConditional %yes %t${n} %f${n}\n%t${n} = OpLabel\nOpBranch %b${n + 1}\n%f${n} = OpLabel\nOpBranch %b${n + 1}`)}\n%b1667 = OpLabel`,
  "one switch": `%b0 = OpLabel\nOpSelectionMerge %end None\nOpSwitch %zero %end ${repeatLines(5000, (n) => `${n} %c${n}`)}\n${repeatLines(5000, (n) => `%c${n} = OpLabel\nOpBranch %end`)}\n%end = OpLabel`,
  "branches out to one block": `${repeatLines(5000, (n) => `%b${n} = OpLabel\nOpBranchConditional %yes %b${n + 1} %b5000`)}\n%b5000 = OpLabel`,
};

/** @param {string} body */
const formatFunctionModule = (body) => `%void = OpTypeVoid\n%action = OpTypeFunction %void\n%bool = OpTypeBool\n%yes = OpConstantTrue %bool
%int = OpTypeInt 32 0\n%zero = OpConstant %int 0\n%main = OpFunction %void None %action\n${body}\nOpReturn\nOpFunctionEnd`;

/** @typedef {[event: string, selector: string, action: (page: import("./page.js").Page) => Promise<unknown>]} Step */

/** @param {string} name @returns {Step} */
const createViewStep = (name) => ["click", getViewSelector(name), (page) => page.getByRole("button", { name, exact: true }).click()];
/** @param {string} key @returns {Step} */
const createGraphKeyStep = (key) => ["keydown", `${GRAPH_READY} .canvas svg`, (page) => page.locator(".canvas").press(key)];

const GRAPH_STEPS = [createViewStep("Graphs"), ...["PageDown", "End", "-", "-", "-", "0"].map(createGraphKeyStep)];
/** @type {Step[]} */
const TYPE_STEPS = [
  ["click", "[data-inspector-id] .tree", (page) => page.getByRole("navigation").getByText("buffer", { exact: true }).click()],
  ...["Interface", "Summary", "Layouts"].map(createViewStep),
  ["mouseover", "tr.marked[data-field]", (page) => page.locator("[data-field]").first().hover()],
];

/** @param {import("./main.js").Bench} bench */
export async function reportExtremes(bench) {
  printHeader("Extreme types and functions", "Module", "Longest stall");
  const cases = [
    ...Object.entries(TYPES).map(([name, types]) => ({ name, input: formatTypeModule(types), steps: TYPE_STEPS })),
    ...Object.entries(FUNCTIONS).map(([name, body]) => ({ name: `a graph of 5,000 blocks: ${name}`, input: formatFunctionModule(body), steps: GRAPH_STEPS })),
  ];
  for (const { name, input, steps } of cases) {
    const module = `${bench.tempDirectory}/extreme.spv`;
    execFileSync(bench.program, ["as", "-o", module], { input, stdio: ["pipe", "ignore", "ignore"] });
    const [stall] = await measureMedians(bench, async (page) => {
      const times = [await timeOpening(page, module)];
      for (const [event, selector, action] of steps) times.push(await timeStep(page, event, selector, () => action(page)));
      return [Math.max(...times.map(([, stall]) => stall))];
    });
    printRow(name, stall);
  }
}
