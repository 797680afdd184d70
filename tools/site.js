// Trunk's build hooks. `compile` builds both WebAssembly modules, and `assemble` makes the site of Trunk's output.

import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

import { buildSync, transformSync } from "esbuild";

const STYLE_SHEETS = ["theme", "frame", "text", "panels", "tables", "panes", "editor", "share", "graph"];
/** What rustc enables for the target. wasm-bindgen removes the section that says so. */
const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "sign-ext", "reference-types", "multivalue", "mutable-globals"].map(
  (feature) => `--enable-${feature}`,
);
const TARGET = "wasm32-unknown-unknown";

const isRelease = process.env.TRUNK_PROFILE === "release";
/** As in index.html. */
const cargoProfile = isRelease ? "web" : "serve";
const readText = (/** @type {string} */ path) => readFileSync(path, "utf8");

/** One Cargo run links both modules in parallel, and leaves Trunk's own run nothing to do. */
function compileModules() {
  const options = ["--locked", `--target=${TARGET}`, `--profile=${cargoProfile}`, "--no-default-features", "--features=web"];
  execFileSync("cargo", ["build", ...options, "--bin=page", "--bin=worker"], { stdio: "inherit" });
}

/** @param {string} text @param {string} pattern @param {string} replacement */
function replaceRequired(text, pattern, replacement) {
  if (!text.includes(pattern)) throw new Error(`cannot assemble the site: a file lacks "${pattern}"`);
  return text.replaceAll(pattern, () => replacement);
}

/** Returns the optimized module, and removes the file at `path`. @param {string} path */
async function takeModule(path) {
  if (isRelease) await promisify(execFile)("wasm-opt", [path, ...FEATURES, "-Os", "--strip-debug", "--strip-producers", "-o", path]);
  const bytes = readFileSync(path);
  rmSync(path);
  return bytes;
}

/** @param {string} entryPoint */
const bundleScript = (entryPoint) => buildSync({ entryPoints: [entryPoint], bundle: true, write: false }).outputFiles[0].text;

/** @param {string} siteDirectory */
async function assembleSite(siteDirectory) {
  const [pagePath, workerPath, bindingsPath] = ["page_bg.wasm", "worker.wasm", "page.js"].map((name) => join(siteDirectory, name));
  copyFileSync(join(process.env.CARGO_TARGET_DIR ?? "target", TARGET, cargoProfile, "worker.wasm"), workerPath);
  const [pageModule, workerModule] = await Promise.all([pagePath, workerPath].map(takeModule));
  const versionedFiles = Object.entries({
    "page.wasm": pageModule,
    "worker.wasm": workerModule,
    "page.js": transformSync(`{\n${readText(bindingsPath)}\n${bundleScript("www/page.js")}}`, { minify: true }).code,
    "page.css": transformSync(STYLE_SHEETS.map((name) => readText(`www/${name}.css`)).join("\n"), { loader: "css", minify: true }).code,
    "icon.svg": readText("assets/icon.svg"),
  });
  rmSync(bindingsPath);

  const hash = versionedFiles.reduce((hash, [, content]) => hash.update(content), createHash("sha256"));
  const appDirectory = `app-${hash.digest("hex").slice(0, 12)}/`;
  mkdirSync(join(siteDirectory, appDirectory));
  versionedFiles.forEach(([name, content]) => writeFileSync(join(siteDirectory, appDirectory, name), content));

  const { serveTasks } = await import("../www/task-server.js");
  writeFileSync(join(siteDirectory, "task-worker.js"), `(${serveTasks})(self);\n`);

  const examples = readdirSync(join(siteDirectory, "examples")).map((name) => `examples/${name}`);
  const cachedPaths = ["./", "embed.js", "version.json", "task-worker.js", ...versionedFiles.map(([name]) => appDirectory + name), ...examples];
  const rootFiles = {
    "index.html": readText(join(siteDirectory, "index.html")).replace(/<link data-trunk[^>]*>|<!--.*?-->/g, ""),
    "embed.js": readText("www/element.js"),
    "version.json": JSON.stringify({ app: "app/" }),
    // Browsers have registered the service worker under this name.
    "worker.js": replaceRequired(readText("www/service-worker/worker.js"), "PATHS = []", `PATHS = ${JSON.stringify(cachedPaths)}`),
  };
  for (const [name, text] of Object.entries(rootFiles)) {
    writeFileSync(join(siteDirectory, name), replaceRequired(text, '"app/', `"${appDirectory}`));
  }
}

if (process.argv[2] === "compile") compileModules();
else await assembleSite(String(process.env.TRUNK_STAGING_DIR));
