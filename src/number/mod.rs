//! Parses and formats literal numbers, both exactly as SPIRV-Tools does and in a shortest form for display.

mod decimal;
mod float;
mod literal;
mod parse;
mod write;

pub use float::FloatFormat;
pub use literal::{Number, NumberKind};
pub use parse::{NumberError, parse_digits, parse_literal, parse_unsigned};
pub use write::{write_formatted, write_hex_word, write_integer, write_u32};
