// Times the import of each input format, in the CLI and in the page.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { crc32, deflateRawSync, gzipSync } from "node:zlib";

import { measureMedians, timeOpening } from "./page.js";
import { timeCommand } from "./process.js";
import { formatNumber, printHeader, printRow } from "./table.js";

/** Import time depends more on the format than on the module's shape, so only the first samples are used. */
const SAMPLE_COUNT = 3;

/** @typedef {{ bytes: Buffer, words: string[], disassemble: (...flags: string[]) => string }} Original */

/** @type {Record<string, (original: Original) => string | Buffer>} */
const ENCODERS = {
  Binary: ({ bytes }) => bytes,
  Assembly: ({ disassemble }) => disassemble(),
  "glslang disassembly": ({ disassemble }) => disassemble("--style", "glslang"),
  "Assembly with line numbers": ({ disassemble }) => disassemble().split("\n").map((line, index) => `${index + 1} | ${line}`).join("\n"),
  Array: ({ words }) => `uint32_t code[] = {${words.map((word, index) => `${index % 8 ? " " : "\n"}0x${word},`).join("")}\n};`,
  "Hex dump": ({ bytes }) => bytes.toString("hex").replace(/.{1,32}/g, (line, digitOffset) => `${formatHex(digitOffset / 2)}: ${line.replace(/..../g, "$& ")}\n`),
  Hex: ({ bytes }) => bytes.toString("hex"),
  Base64: ({ bytes }) => bytes.toString("base64"),
  "Base64 in JSON, with escapes": ({ bytes }) => JSON.stringify({ code: bytes.toString("base64").replace(/.{76}/g, "$&\n") }),
  gzip: ({ bytes }) => gzipSync(bytes),
  zip: ({ bytes }) => createZip(bytes),
  Markdown: ({ disassemble }) => `See this:\n\n~~~\n${disassemble()}~~~\n`,
  "Raw string": ({ disassemble }) => `auto text = R"spv(\n${disassemble()})spv";\n`,
  "String literal": ({ disassemble }) => JSON.stringify({ assembly: disassemble() }),
  Comments: ({ disassemble }) => disassemble().replace(/^/gm, "// "),
  "Terminal colors": ({ disassemble }) => disassemble("--color"),
};

/** @param {number} word */
const formatHex = (word) => word.toString(16).padStart(8, "0");

/** Returns a zip archive with `bytes` as its only file, named `a`. @param {Buffer} bytes */
function createZip(bytes) {
  const [compressed, name] = [deflateRawSync(bytes), Buffer.from("a")];
  const [encodeU16, encodeU32] = [Uint16Array, Uint32Array].map((TypedArray) => (/** @type {number[]} */ ...numbers) => Buffer.from(TypedArray.from(numbers).buffer));
  const entry = [encodeU16(20, 0, 8, 0, 0), encodeU32(crc32(bytes), compressed.length, bytes.length), encodeU16(name.length, 0)];
  const file = Buffer.concat([encodeU32(0x04034b50), ...entry, name, compressed]);
  const directory = Buffer.concat([encodeU32(0x02014b50), encodeU16(20), ...entry, encodeU16(0, 0, 0), encodeU32(0, 0), name]);
  return Buffer.concat([file, directory, encodeU32(0x06054b50), encodeU16(0, 0, 1, 1), encodeU32(directory.length, file.length), encodeU16(0)]);
}

/** @param {import("./main.js").Bench} bench */
export async function reportFormats(bench) {
  const [samples, input] = [bench.samples.slice(0, SAMPLE_COUNT), `${bench.tempDirectory}/input`];
  const originals = samples.map(({ path }) => {
    const bytes = readFileSync(path);
    const words = Array.from({ length: bytes.length / 4 }, (_, index) => formatHex(bytes.readUInt32LE(4 * index)));
    /** @param {string[]} flags */
    const disassemble = (...flags) => execFileSync(bench.program, ["dis", ...flags, path], { encoding: "utf8", maxBuffer: 1 << 30, stdio: ["ignore", "pipe", "ignore"] });
    return { bytes, words, disassemble };
  });
  printHeader("Input formats: `as`; page time / stall", "Format", ...samples.map(({ name }) => name));
  for (const [format, encode] of Object.entries(ENCODERS)) {
    const cells = [];
    for (const original of originals) {
      writeFileSync(input, encode(original));
      const pageTimes = await measureMedians(bench, (page) => timeOpening(page, input));
      cells.push(`${formatNumber(timeCommand(bench, [bench.program, "as", input, "-o", "-"]))}; ${pageTimes.map(formatNumber).join(" / ")}`);
    }
    printRow(format, ...cells);
  }
}
