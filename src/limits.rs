//! Every limit that a user can reach. `docs/limits.md` has the same list.

/// The maximum size of an input, and separately of all data that is decompressed from it.
pub const MAX_INPUT_BYTES: usize = 256 << 20;

/// The maximum number of errors, and separately of warnings, that are listed for one module. The rest are counted.
pub const MAX_DIAGNOSTICS: usize = 10_000;

/// The maximum nesting depth of input formats, such as an array in a gzip file in a zip file.
pub const MAX_FORMAT_DEPTH: usize = 8;

/// The maximum number of modules in one input.
pub const MAX_MODULES: usize = 10_000;

/// The maximum number of skipped lines that are stored for display. The rest are counted.
pub const MAX_SKIPPED_LINES: usize = 10_000;

/// The maximum number of errors in one text that get a spelling suggestion.
pub const MAX_SUGGESTIONS: usize = 100;
/// The maximum number of ID names that are searched for one suggestion.
pub const MAX_SUGGESTION_CANDIDATES: usize = 20_000;

/// The maximum size of a disassembly that the page can edit. Browsers store about five times this.
pub const MAX_EDITABLE_BYTES: usize = 1 << 20;

/// The maximum total size of the modules that a link encodes with the context model. Larger ones are deflated.
pub const MAX_CONTEXT_MODEL_BYTES: usize = 128 << 10;

/// The maximum total size of the modules in a link that the page creates. No browser would open a longer link.
pub const MAX_PERMALINK_BYTES: usize = 32 << 20;

/// The maximum number of remaining strings that the share dialog lists. The rest are counted.
pub const MAX_LISTED_STRINGS: usize = 2_000;

/// The maximum number of recent modules that the browser stores, besides those that a tab or a draft needs.
pub const MAX_RECENT_MODULES: usize = 12;

/// The time after which a tab that has not opened a module counts as closed. A tab that crashed cannot unregister.
pub const TAB_EXPIRY_MS: u64 = 30 * 24 * 3_600_000;

/// The maximum number of removed modules that are recorded so that Back does not reopen them.
pub const MAX_REMOVED_MODULES: usize = 1_000;

/// The maximum number of unreadable files and archive members that the page names. The rest are counted.
pub const MAX_LISTED_IMPORT_ERRORS: usize = 10;

/// The number of words that the decoder may read to resynchronize after malformed instructions, per module word.
pub const RECOVERY_READS_PER_WORD: usize = 16;

/// The maximum number of names and decorations that are read for one ID or member. The disassembly has them all.
pub const MAX_ANNOTATIONS: usize = 256;

/// The length at which a formatted type, value or access path is truncated.
pub const MAX_DESCRIPTION_BYTES: usize = 160;

/// The maximum depth to which a formatted type, value or access path follows nested definitions.
pub const MAX_DESCRIPTION_DEPTH: usize = 12;

/// The largest size, offset or count that reflection reports, so that every JSON parser represents it exactly.
pub const MAX_REFLECTED_SIZE: u64 = (1 << 53) - 1;

/// The maximum number of struct members that are listed among one entry point's inputs or outputs.
pub const MAX_INTERFACE_MEMBERS: usize = 20_000;
/// The maximum nesting depth of those members.
pub const MAX_INTERFACE_MEMBER_DEPTH: usize = 16;

/// The maximum number of values that pseudo-code inlines into one expression.
pub const MAX_INLINED_VALUES: u32 = 20;

/// The maximum number of nodes in a graph that the page draws.
pub const MAX_GRAPH_NODES: usize = 20_000;
/// The maximum number of dummy nodes, which route edges around nodes, in one layout.
pub const MAX_GRAPH_DUMMY_NODES: usize = 60_000;

/// The maximum number of sources or uses of one instruction that one click adds to a data-flow graph.
pub const MAX_EXPANDED_NEIGHBORS: usize = 200;

/// The maximum number of instructions that one click on "Trace to its inputs" adds to a data-flow graph.
pub const MAX_TRACED_VALUES: usize = 300;

/// The maximum number of items in one list of the page's trace summary.
pub const MAX_TRACE_SUMMARY_ITEMS: usize = 200;

/// The base number of steps of each data-flow pass that can grow faster than the module. A pass that exceeds its
/// steps uses a conservative approximation.
pub const DATA_FLOW_BASE_STEPS: usize = 1_000_000;
/// The additional steps for each instruction, edge or search state in the input of a data-flow pass.
pub const DATA_FLOW_STEPS_PER_ITEM: usize = 4;

/// The maximum nesting depth at which data flow distinguishes the members of a composite.
pub const MAX_DATA_FLOW_MEMBER_DEPTH: usize = 32;

/// The maximum number of items of one kind in the page's diff overview.
pub const MAX_LISTED_CHANGES: usize = 200;

/// The maximum number of decorations of one ID or member in the inspector. Its list of uses has them all.
pub const MAX_INSPECTED_DECORATIONS: usize = 64;

/// The maximum number of options in a drop-down list, around the selected one. Browsers are slow with many more.
pub const MAX_SELECT_OPTIONS: usize = 2_000;

/// The maximum number of other modules of a file in the Compare menu.
pub const MAX_COMPARE_MENU_MODULES: usize = 20;

/// The maximum length of the text in one row of the page. The inspector, find and copy use the whole line.
pub const MAX_ROW_BYTES: usize = 2_000;

/// The maximum control-flow depth that indentation shows in the page and in pseudo-code.
pub const MAX_INDENT_DEPTH: usize = 64;

/// The maximum width of a disassembly's gutter. It keeps a text that is one long line from taking quadratic time.
pub const MAX_GUTTER_BYTES: usize = 200;

/// The maximum length of a result name with its equals sign, in a disassembly that is mixed with other text.
pub const MAX_NOISY_RESULT_BYTES: usize = 1_000;

/// The maximum number of a binary's diagnostics that the CLI prints to standard error. The disassembly marks them too.
pub const MAX_PRINTED_DIAGNOSTICS: usize = 20;

/// The maximum number of vector components for which an operation on specialization constants is evaluated.
pub const MAX_EVALUATED_COMPONENTS: u32 = 16;

/// The maximum number of array dimensions in a host struct: the minimum that C guarantees, less those of a matrix.
pub const MAX_HOST_ARRAY_DIMENSIONS: usize = 10;

/// The maximum number of decorations on one line of pseudo-code.
pub const MAX_PSEUDOCODE_DECORATIONS: usize = 16;

/// The maximum number of case values in the label of one edge.
pub const MAX_EDGE_CASE_VALUES: usize = 4;

/// The maximum size of the source text, as a multiple of the module's size. One string can be used many times.
pub const MAX_SOURCE_EXPANSION: usize = 8;

/// The maximum number of differences that are listed for one item of the diff overview. The rest are counted.
pub const MAX_LISTED_DIFFERENCES: usize = 8;

/// The maximum number of panes in a workspace. URL keys for further panes are ignored.
pub const MAX_PANES: usize = 2;
