/** The selection of a `<spirv-explorer>`. */
export interface SpirvSelection {
  id: number | null;
  /** The ID as the disassembly prints it, such as `%main`. */
  name: string | null;
  /** The 1-based number of the instruction at the cursor. */
  instruction: number | null;
}

/** `<spirv-explorer>`. Importing this module defines it. */
export class SpirvExplorer extends HTMLElement {
  /** Opens `module`, which may be in any supported input format. Rejects with the import error if it contains no SPIR-V. */
  load(module: BufferSource | Blob | string, name?: string): Promise<void>;
  /** Selects `id`, given as a number or a name, and scrolls to its definition. */
  select(id: number | string): void;
  readonly selection: SpirvSelection;
}

/** Wraps each code block that matches `selector` in a `<spirv-explorer>`. The default matches the `spirv` fences of mdBook, Sphinx and MkDocs. */
export function upgradeBlocks(selector?: string): SpirvExplorer[];

declare global {
  interface HTMLElementTagNameMap {
    "spirv-explorer": SpirvExplorer;
  }
  interface HTMLElementEventMap {
    "spirv-select": CustomEvent<SpirvSelection>;
  }
}
