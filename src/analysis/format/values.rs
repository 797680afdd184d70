//! Formats the values of constants and strings.

use rspirv::spirv::Op;

use super::formatter::Formatter;
use crate::limits;
use crate::module::{Id, Instruction, get_string_bytes};

pub(super) fn has_printable_value(definition: Instruction) -> bool {
    use Op::*;
    matches!(
        definition.op(),
        String
            | Constant
            | ConstantTrue
            | ConstantFalse
            | ConstantNull
            | ConstantComposite
            | ConstantCompositeReplicateEXT
            | SpecConstant
            | SpecConstantTrue
            | SpecConstantFalse
            | SpecConstantComposite
            | SpecConstantCompositeReplicateEXT
    )
}

impl Formatter<'_> {
    pub(super) fn write_value(&mut self, id: Id) {
        let Some(definition) =
            self.analysis.module().get_definition(id).filter(|definition| has_printable_value(*definition))
        else {
            return self.write_label(id);
        };
        match (definition.op(), definition.operand_ids()) {
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => self.push("true"),
            (Op::ConstantFalse | Op::SpecConstantFalse, _) => self.push("false"),
            (Op::String, [_, ..]) => {
                let text = get_string_bytes(&definition.words[2..]);
                // The string may be a whole source file, of which only a prefix fits in the output.
                self.push(&format!(
                    "\"{}\"",
                    String::from_utf8_lossy(&text[..text.len().min(2 * limits::MAX_DESCRIPTION_BYTES)])
                ));
            }
            (Op::ConstantNull, _) => self.push(self.analysis.get_constant_integer(id).map_or("null", |_| "0")),
            (Op::Constant | Op::SpecConstant, _) => match self.analysis.get_constant_number(id) {
                Some(number) => self.push(&number.format_shortest()),
                None => self.write_label(id),
            },
            (_, &[type_id, _, ref constituents @ ..]) => {
                self.write_type(type_id);
                self.write_nested(|formatter| formatter.write_list(constituents.iter().copied(), Self::write_value));
            }
            _ => self.write_label(id),
        }
    }
}
