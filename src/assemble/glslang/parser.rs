//! The parser state that statements and operands share.

use hashbrown::HashMap;

use super::cursor::Cursor;
use crate::assemble::builder::ModuleBuilder;
use crate::assemble::header::DEFAULT_HEADER;
use crate::assemble::text::InputText;
use crate::grammar::{Enumeration, OperandKind, OperandSpec, glslang};
use crate::module::{Header, Id};

/// The generator IDs of glslang, and of shaderc, which wraps it.
const GLSLANG_GENERATORS: [u32; 2] = [8, 13];

pub struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub builder: ModuleBuilder<'a>,
    pub header: Header,
    /// The debug names whose end cannot be found from their syntax alone.
    pub ambiguous_names: HashMap<Id, &'a [u8]>,
    /// No multi-line string can end before this text offset.
    pub string_search_end: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: InputText<'a>) -> Self {
        Self {
            cursor: Cursor { text: text.bytes, offset: 0 },
            builder: ModuleBuilder::new(text),
            header: DEFAULT_HEADER,
            ambiguous_names: HashMap::new(),
            string_search_end: 0,
        }
    }

    pub fn is_from_glslang(&self) -> bool {
        GLSLANG_GENERATORS.contains(&(self.header.generator >> 16))
    }
}

/// Returns the enumeration of the operand `spec`, if glslang prints its values by name.
pub fn get_named_enumeration(spec: &OperandSpec) -> Option<&'static Enumeration> {
    match spec.kind {
        OperandKind::Enum(kind) if glslang::get_named_bits(kind).is_some() => Some(kind),
        _ => None,
    }
}
