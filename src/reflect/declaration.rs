//! The name, type and decorations of an ID, as text.

use serde::Serialize;

use crate::analysis::Analysis;
use crate::disassemble::Printer;
use crate::module::{Id, Instruction, Module};

/// A variable, constant or parameter.
#[derive(Clone, Debug, Serialize)]
pub struct Declaration {
    pub id: Id,
    pub name: Option<String>,
    /// For a variable, the type of its data and not of the pointer.
    pub type_id: Option<Id>,
    #[serde(rename = "type")]
    pub type_name: Option<String>,
}

impl Declaration {
    pub(super) fn new(analysis: &Analysis, id: Id) -> Self {
        let module = analysis.module();
        let type_id = module.get_variable_data_type(id).or_else(|| module.get_type_id(id));
        let type_name = type_id.map(|type_id| analysis.format_type(type_id));
        Self { id, name: get_owned_name(analysis, id, None), type_id, type_name }
    }
}

/// Returns the name of `id`, or of its member `member_index`.
pub fn get_owned_name(analysis: &Analysis, id: Id, member_index: Option<u32>) -> Option<String> {
    analysis.annotations().get_name(id, member_index).map(Into::into)
}

/// Formats the operands of `instruction` from `word_offset` on, as assembly with numeric IDs.
pub fn format_operands(module: &Module, instruction: Instruction, word_offset: usize) -> String {
    let mut text = Vec::new();
    Printer::with_raw_ids(module).write_operands_from(instruction, word_offset, &mut text);
    String::from_utf8_lossy_owned(text)
}

/// Formats each decoration of `id`, or of its member `member_index`, such as `Offset 16`.
pub fn format_decorations(analysis: &Analysis, id: Id, member_index: Option<u32>) -> Vec<String> {
    let decorations = analysis.annotations().get_decorations(id, member_index);
    decorations
        .map(|decoration| format_operands(analysis.module(), decoration.instruction, decoration.word_offset))
        .collect()
}
