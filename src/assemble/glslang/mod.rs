//! Assembles a module from the disassembly that `glslang -H` prints.
//!
//! This style prints nearly every word as a number, so the parser needs the grammar only to look up names. The decoder
//! then reports the instructions that have too few or too many operands.

mod cursor;
mod masks;
mod operands;
mod parser;
mod statements;
mod strings;

pub(crate) use cursor::Cursor;
pub use statements::{BOUND_PREFIX, GENERATOR_PREFIX, VERSION_PREFIX, assemble_disassembly};
