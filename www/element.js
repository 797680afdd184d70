// <spirv-explorer>, which the site serves as embed.js. Each element runs the page in its own iframe, which isolates
// styles and keyboard events. The iframes share one download of the WebAssembly.

/** The build adds a hash to this name. */
const BUILT_APP = "app/";
const DEFAULT_HEIGHT = 440;
const ERROR_HEIGHT = 110;
/** Maps each attribute to its key in the page's URL fragment. */
const URL_KEYS = { view: "view", select: "id", rows: "rows", range: "only", function: "only", listing: "style", theme: "theme", module: "module" };

const styles = new CSSStyleSheet();
styles.replaceSync(`
  :host { display: block; margin: 1em 0; }
  :host([hidden]), [hidden] { display: none; }
  slot { display: block; overflow: auto; font-family: monospace; white-space: pre; }
  iframe { display: block; box-sizing: border-box; width: 100%; border: 1px solid #8885; border-radius: 8px; }
  iframe:not(.shown) { position: absolute; width: 1px; height: 1px !important; visibility: hidden; }
`);

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const compiledModules = new Map();

/** @param {string} url */
function compileModule(url) {
  const module = compiledModules.get(url) ?? fetch(url).then(async (response) => WebAssembly.compile(await response.arrayBuffer()));
  compiledModules.set(url, module);
  module.catch(() => compiledModules.delete(url));
  return module;
}

/** @type {Promise<URL> | undefined} */
let pendingApp;

/**
 * Returns the directory of the version that the server has now. This script may be older, if it came from a cache or
 * its page has been open since before a redeploy. Frames that start together share one request.
 */
function resolveApp() {
  pendingApp ??= fetch(new URL("version.json", import.meta.url), { cache: "no-cache" })
    .then((response) => response.json())
    .then(({ app }) => app ?? BUILT_APP, () => BUILT_APP)
    .then((app) => new URL(app, import.meta.url))
    .finally(() => (pendingApp = undefined));
  return pendingApp;
}

const viewportObserver = new IntersectionObserver(
  (entries) => entries.forEach((entry) => entry.isIntersecting && entry.target.dispatchEvent(new Event("spirv-near"))),
  { rootMargin: "200px" },
);

export class SpirvExplorer extends HTMLElement {
  static observedAttributes = ["src", "link", "name", "height", ...Object.keys(URL_KEYS)];

  #root = this.attachShadow({ mode: "open" });
  /** Shows the element's children, or reserves its height, until the iframe is shown. */
  #fallback = document.createElement("slot");
  /** @type {import("./frame.js").Frame | undefined} */
  #frame;
  /** @type {((fragment: string, file?: File) => void) | undefined} */
  #sendRequest;
  /** The input passed to `load`, which overrides `src`, `link` and the element's children. @type {File | undefined} */
  #file;
  /** @type {{ resolve(): void, reject(error: Error): void }[]} */
  #pendingLoads = [];
  /** The ID passed to `select` before a module is open. @type {string | undefined} */
  #pendingId;
  #isOpen = false;
  #isOpenScheduled = false;
  #contentHeight = DEFAULT_HEIGHT;
  /** @type {import("./embed.js").SpirvSelection} */
  #selection = { id: null, name: null, instruction: null };

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [styles];
    this.#root.append(this.#fallback);
    this.addEventListener("spirv-near", () => this.#createFrame());
  }

  get selection() {
    return this.#selection;
  }

  /** @param {BufferSource | Blob | string} module @returns {Promise<void>} */
  load(module, name = this.getAttribute("name") ?? "module") {
    this.#file = new File([module], name);
    this.#pendingId = undefined;
    this.#createFrame();
    this.#scheduleOpen();
    return new Promise((resolve, reject) => this.#pendingLoads.push({ resolve, reject }));
  }

  /** @param {number | string} id */
  select(id) {
    const pair = `id=${encodeURIComponent(id)}`;
    if (this.#isOpen) this.#sendRequest?.(`${pair}&theme=${this.getAttribute("theme")}`);
    else this.#pendingId = String(id);
  }

  connectedCallback() {
    this.#updateHeight();
    if (this.#file) this.#createFrame();
    else viewportObserver.observe(this);
  }

  /** An iframe unloads its document when it is moved, so the next connection creates a new one. */
  disconnectedCallback() {
    viewportObserver.unobserve(this);
    this.#frame?.remove();
    [this.#frame, this.#sendRequest, this.#isOpen, this.#fallback.hidden] = [undefined, undefined, false, false];
  }

  /** @param {string} name @param {string | null} oldValue @param {string | null} value */
  attributeChangedCallback(name, oldValue, value) {
    if (oldValue === value) return;
    if (name === "src" || name === "link") this.#file = undefined;
    if (name === "height") this.#updateHeight();
    else if (name === "select" && value !== null && this.#isOpen) this.select(value);
    else if (name === "theme" && this.#isOpen) this.#sendRequest?.(`theme=${value}`);
    else this.#scheduleOpen();
  }

  async #createFrame() {
    if (this.#frame || !this.isConnected) return;
    viewportObserver.unobserve(this);
    /** @type {import("./frame.js").Frame} */
    const frame = (this.#frame = document.createElement("iframe"));
    frame.title = "SPIR-V module";
    const app = await resolveApp();
    if (this.#frame !== frame) return;
    frame.spvscope = {
      compile: (name) => compileModule(new URL(name, app).href),
      connect: (handleRequest) => {
        this.#sendRequest = handleRequest;
        this.#scheduleOpen();
      },
      reportOpened: (errorMessage) => this.#handleOpenResult(errorMessage),
      reportState: (id, name, instruction, height) => {
        this.#contentHeight = height;
        this.#updateHeight();
        this.#updateSelection({ id: id ?? null, name: name ?? null, instruction: instruction ?? null });
      },
    };
    frame.srcdoc = `<!doctype html><html lang="en"><title>spvscope</title><link rel="stylesheet" href="${app}page.css">
      <script defer src="${app}page.js"></script><body>`;
    frame.addEventListener("load", () => {
      if (!frame.contentDocument || "spvscope" in (frame.contentWindow ?? {})) return;
      const errorMessage = `spvscope cannot start: ${app}page.js could not be loaded`;
      frame.contentDocument.body.textContent = errorMessage;
      this.#handleOpenResult(errorMessage);
    });
    this.#root.append(frame);
  }

  /** Opens the module in a microtask, which batches consecutive attribute changes. */
  #scheduleOpen() {
    this.#isOpen = false;
    if (this.#isOpenScheduled) return;
    this.#isOpenScheduled = true;
    queueMicrotask(() => {
      this.#isOpenScheduled = false;
      this.#openModule();
    });
  }

  #openModule() {
    const pairs = Object.entries(URL_KEYS).flatMap(([attribute, key]) => {
      const value = this.getAttribute(attribute);
      return value === null ? [] : [`${key}=${encodeURIComponent(value.replace(/\s+/g, "."))}`];
    });
    const [src, link] = ["src", "link"].map((name) => (this.#file ? null : this.getAttribute(name)));
    const text = (this.querySelector("code") ?? this.querySelector("pre") ?? this).textContent ?? "";
    const inlineFile = src || link || !text.trim() ? undefined : new File([text], this.getAttribute("name") ?? "assembly");
    // Inline assembly without a header comment is shown without one: `only` selects just the instructions.
    if (inlineFile && !/^\s*; SPIR-V/.test(text)) pairs.unshift("only=1-4294967295");
    // The attributes override the keys of a link, and `src` must be the last key.
    const [, keys = "", url = ""] = link?.replace(/^[^#]*#/, "").match(/^(.*?)((?:^|&)src=.*)?$/s) ?? [];
    const source = src ? `&src=${encodeURIComponent(src)}` : url.replace(/^&?(?=.)/, "&");
    const file = this.#file ?? inlineFile;
    if (file || src || link) this.#sendRequest?.([keys, ...pairs].join("&") + source, file);
  }

  /** @param {string} [errorMessage] */
  #handleOpenResult(errorMessage) {
    this.#isOpen = !errorMessage;
    // Inline assembly that fails to import stays visible as plain text.
    const showsText = Boolean(errorMessage && !this.#file && !this.hasAttribute("src") && !this.hasAttribute("link"));
    this.#fallback.hidden = !showsText;
    this.#frame?.classList.toggle("shown", !showsText);
    if (errorMessage) this.#contentHeight = ERROR_HEIGHT;
    this.#updateHeight();
    const pendingId = this.#pendingId;
    this.#pendingId = undefined;
    queueMicrotask(() => pendingId !== undefined && this.select(pendingId));
    for (const { resolve, reject } of this.#pendingLoads.splice(0)) {
      if (errorMessage) reject(new Error(errorMessage));
      else resolve();
    }
  }

  /** @param {import("./embed.js").SpirvSelection} selection */
  #updateSelection(selection) {
    if (JSON.stringify(selection) === JSON.stringify(this.#selection)) return;
    this.#selection = selection;
    // The event is deferred because the page is still rendering, and a listener may call back into it.
    queueMicrotask(() => this.dispatchEvent(new CustomEvent("spirv-select", { detail: selection, bubbles: true, composed: true })));
  }

  #updateHeight() {
    const requestedHeight = this.getAttribute("height") ?? String(this.#contentHeight);
    const height = /^[\d.]+$/.test(requestedHeight) ? `${requestedHeight}px` : requestedHeight;
    this.#frame?.style.setProperty("height", height);
    this.#fallback.style.minHeight = this.hasAttribute("src") || this.hasAttribute("link") ? height : "";
  }
}

export function upgradeBlocks(selector = "pre:has(> code.language-spirv), div.highlight-spirv, div.language-spirv") {
  const blocks = [...document.querySelectorAll(selector)];
  return blocks.flatMap((block) => {
    if (block.closest("spirv-explorer")) return [];
    const explorer = new SpirvExplorer();
    block.replaceWith(explorer);
    explorer.append(block);
    return [explorer];
  });
}

if (!customElements.get("spirv-explorer")) customElements.define("spirv-explorer", SpirvExplorer);
