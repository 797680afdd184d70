//! Assembles a module from disassembly in the style of spirv-dis or of `glslang -H`.
//!
//! Parsing continues after a syntax error. An invalid instruction keeps its index and its result ID. It gets a
//! placeholder opcode, and its diagnostic contains the source line.

mod assembler;
mod builder;
mod explain;
pub mod glslang;
mod header;
mod lexer;
mod operands;
mod output;
mod statements;
mod suggest;
mod symbols;
mod text;

pub use output::AssembledModule;
pub use statements::assemble;
pub(crate) use suggest::{is_misspelled_opcode, quote_token};
pub use symbols::{IdAssignments, SymbolNames};
pub use text::InputText;
