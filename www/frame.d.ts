// The interface between the element and the page in its iframe. A cached element of an earlier release starts the
// current page, so the page must keep working with these members.

export interface Frame extends HTMLIFrameElement {
  spvscope?: {
    /** Fetches and compiles the WebAssembly file `name`. All iframes share the result. */
    compile(name: string): Promise<WebAssembly.Module>;
    /** Registers the page's request handler. If neither `file` nor `fragment` supplies a module, `fragment` applies to the open module. */
    connect(handleRequest: (fragment: string, file?: File) => void): void;
    reportOpened(errorMessage?: string): void;
    reportState(id: number | undefined, name: string | undefined, instruction: number | undefined, height: number): void;
  };
}

// The build supplies this to page.js.
declare global {
  const wasm_bindgen: { initSync(options: { module: WebAssembly.Module }): void };
}
