//! The SPIR-V grammar as static tables: opcodes, their operands, enumerations and extended instruction sets.
//!
//! Every table is sorted by number and has one entry for each number.

mod build;
mod by_name;
mod by_number;
pub mod glslang;
mod model;
mod sets;
mod specification;
#[rustfmt::skip]
pub mod tables;

pub use by_name::find_generator_id;
pub(crate) use by_name::find_static_name;
pub use by_number::get_generator_name;
pub use model::{
    Class, Enumerant, Enumeration, FIRST_EXTENSION_VALUE, HEADER_WORDS, Opcode, OperandKind, OperandSpec, Quantifier,
    Requirements,
};
pub use sets::ExtendedSet;
pub use specification::{get_extension_url, get_opcode_url, get_specification_url};
