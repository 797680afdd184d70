// Generates valid modules of any size, in shapes that stress different parts of spvscope.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";

/** @typedef {(count: number) => number} Random Returns an integer in the range [0, `count`). */

const INSTRUCTIONS_PER_FORCE = 330;
const STEPS_PER_FORCE = 24;
const MEMBER_COUNT = 6;

const PRELUDE = `#version 460
layout(local_size_x = 128) in;
struct Particle { vec3 position; float mass; vec3 velocity; uint kind; };
layout(binding = 0) buffer Swarm { Particle particles[]; } swarm;
layout(binding = 1) uniform Field { vec3 wind; float time; vec4 wells[16]; } field;
layout(binding = 2) uniform sampler3D noise;
`;

/**
 * Returns the GLSL of a particle simulation with random forces. `isOneFunction` inlines all of them in `main`.
 * @param {number} instructionCount
 * @param {Random} getRandom
 * @param {boolean} isOneFunction
 */
function generateParticleShader(instructionCount, getRandom, isOneFunction) {
  const pickScalar = () => [`${getRandom(2000)}.25`, "field.time", "p.mass", `field.wells[${getRandom(16)}].w`, "force.y"][getRandom(5)];
  const pickVector = () => ["p.position", "p.velocity", "field.wind", "force", `field.wells[${getRandom(16)}].xyz`][getRandom(5)];
  const steps = [
    () => `force += cross(${pickVector()}, ${pickVector()}) * ${pickScalar()};`,
    () => `force -= normalize(${pickVector()} - ${pickVector()}) / ${pickScalar()};`,
    () => `force *= textureLod(noise, ${pickVector()}, 0.0).rgb;`,
    () => `if (p.kind == ${getRandom(9)}u) force = reflect(force, ${pickVector()});`,
    () => `for (int n = 0; n < ${getRandom(16)}; n++) force += field.wells[n].xyz * ${pickScalar()};`,
  ];
  const bodies = Array.from({ length: Math.ceil(instructionCount / INSTRUCTIONS_PER_FORCE) }, () => {
    return `vec3 force = vec3(1);\n${Array.from({ length: STEPS_PER_FORCE }, () => steps[getRandom(steps.length)]()).join("\n")}`;
  });
  const forces = isOneFunction ? [] : bodies.map((body, n) => `vec3 force${n}(Particle p) {\n${body}\nreturn force;\n}`);
  const uses = bodies.map((body, n) => (isOneFunction ? `{\n${body}\np.velocity += force;\n}` : `p.velocity += force${n}(p);`));
  const particle = "swarm.particles[gl_GlobalInvocationID.x]";
  return [PRELUDE, ...forces, "void main() {", `Particle p = ${particle};`, ...uses, `${particle} = p;`, "}"].join("\n");
}

/** @param {{ names?: string[], decorations?: string[], declarations: string[] }} sections */
function formatAssembly({ names = [], decorations = [], declarations }) {
  const preamble = ["OpCapability Shader", "OpMemoryModel Logical GLSL450", 'OpEntryPoint GLCompute %main "main"', "OpExecutionMode %main LocalSize 1 1 1"];
  const types = ["%void = OpTypeVoid", "%action = OpTypeFunction %void", "%uint = OpTypeInt 32 0", "%float = OpTypeFloat 32", "%vec4 = OpTypeVector %float 4"];
  const main = ["%main = OpFunction %void None %action", "%start = OpLabel", "OpReturn", "OpFunctionEnd"];
  return [preamble, names, decorations, types, declarations, main].flat().join("\n");
}

/**
 * Returns assembly of named structs with offsets, most of which contain the previous struct. Every fiftieth is a uniform block.
 * @param {number} instructionCount
 * @param {Random} getRandom
 */
function generateStructs(instructionCount, getRandom) {
  /** @type {Record<"names" | "decorations" | "declarations", string[]>} */
  const { names, decorations, declarations } = { names: [], decorations: [], declarations: [] };
  for (let n = 0; names.length + decorations.length + declarations.length < instructionCount; n++) {
    const members = Array.from({ length: MEMBER_COUNT - 1 }, () => ["%uint", "%float", "%vec4"][getRandom(3)]);
    members.push(n % 10 ? `%record${n - 1}` : "%vec4");
    names.push(`OpName %record${n} "Record${n}"`, ...members.map((_, memberIndex) => `OpMemberName %record${n} ${memberIndex} "field${getRandom(999)}_${memberIndex}"`));
    decorations.push(...members.map((_, memberIndex) => `OpMemberDecorate %record${n} ${memberIndex} Offset ${memberIndex * 16}`));
    declarations.push(`%record${n} = OpTypeStruct ${members.join(" ")}`, `%to${n} = OpTypePointer Uniform %record${n}`);
    if (n % 50 < 49) continue;
    decorations.push(`OpDecorate %record${n} Block`, `OpDecorate %bound${n} DescriptorSet 0`, `OpDecorate %bound${n} Binding ${n}`);
    declarations.push(`%bound${n} = OpVariable %to${n} Uniform`);
  }
  return formatAssembly({ names, decorations, declarations });
}

/**
 * Returns assembly of a constant table: floats, and a vector of each four.
 * @param {number} instructionCount
 * @param {Random} getRandom
 */
function generateConstants(instructionCount, getRandom) {
  const declarations = Array.from({ length: instructionCount }, (_, n) => {
    const vector = `OpConstantComposite %vec4 ${[4, 3, 2, 1].map((distance) => `%c${n - distance}`).join(" ")}`;
    return `%c${n} = ${n % 5 === 4 ? vector : `OpConstant %float ${getRandom(2e9) / 1e6 - 1000}`}`;
  });
  return formatAssembly({ declarations });
}

/** @param {string} source @param {string} path @param {string[]} flags */
function compileGlsl(source, path, ...flags) {
  writeFileSync(`${path}.comp`, source);
  execFileSync("glslang", ["-V", "--quiet", ...flags, `${path}.comp`, "-o", path]);
}

/** @param {string} source @param {string} path */
const assembleText = (source, path) => execFileSync("spirv-as", ["--target-env", "spv1.3", "-", "-o", path], { input: source });

/** @type {Record<string, (instructionCount: number, getRandom: Random, path: string) => unknown>} */
const GENERATORS = {
  functions: (instructionCount, getRandom, path) => compileGlsl(generateParticleShader(instructionCount, getRandom, false), path),
  "one-function": (instructionCount, getRandom, path) => compileGlsl(generateParticleShader(instructionCount, getRandom, true), path),
  types: (instructionCount, getRandom, path) => assembleText(generateStructs(instructionCount, getRandom), path),
  constants: (instructionCount, getRandom, path) => assembleText(generateConstants(instructionCount, getRandom), path),
  debug: (instructionCount, getRandom, path) => compileGlsl(generateParticleShader(instructionCount / 1.25, getRandom, false), path, "-gVS"),
};

export const SHAPE_NAMES = Object.keys(GENERATORS);

/**
 * Writes a module to `outputDirectory`, and returns its path.
 * @param {string} shape
 * @param {number} instructionCount An approximate count.
 * @param {number} seed
 * @param {string} outputDirectory
 */
export function generateModule(shape, instructionCount, seed, outputDirectory) {
  let state = seed;
  const path = `${outputDirectory}/${shape}-${instructionCount}.spv`;
  GENERATORS[shape](instructionCount, (count) => (state = (state * 48271) % 0x7fffffff) % count, path);
  return path;
}
