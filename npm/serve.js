#!/usr/bin/env node
// `npx spvscope [FILE]` serves the page on the loopback address, with the file open.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createReadStream } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { createServer } from "node:http";
import { basename } from "node:path";
import { parseArgs } from "node:util";

import sirv from "sirv";

const USAGE = "usage: npx spvscope [--port N] [FILE]\n\nServes the page on 127.0.0.1 and prints its URL. A reload reads FILE again.";

async function main() {
  const options = /** @type {const} */ ({ port: { type: "string", default: "0" }, help: { type: "boolean", short: "h" } });
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  if (positionals.length > 1) throw new Error(`expected at most 1 FILE argument, got ${positionals.length}\n${USAGE}`);
  const [file] = positionals;
  if (file && !(await stat(file)).isFile()) throw new Error(`${file} is not a file`);
  if (file) await access(file, constants.R_OK);

  // Other users of this machine, and other sites in the browser, cannot guess the file's URL.
  const path = file && `${randomUUID()}/${encodeURIComponent(basename(file))}`;
  const serveSite = sirv(`${import.meta.dirname}/site`, { etag: true });
  const server = createServer((request, response) => {
    if (!path || request.url !== `/${path}`) return serveSite(request, response);
    response.setHeader("Cache-Control", "no-store").setHeader("Content-Type", "application/octet-stream");
    createReadStream(file)
      .on("error", () => (response.headersSent ? response.destroy() : response.writeHead(404).end()))
      .pipe(response);
  });
  await once(server.listen(Number(values.port), "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${port}/${path ? `#src=${encodeURIComponent(path)}` : ""}`);
}

main().catch((error) => {
  console.error(`spvscope: ${error.message}`);
  process.exitCode = 2;
});
