//! Formats access chains and extractions as member names, indices and swizzles.

use rspirv::spirv::Op;

use super::formatter::Formatter;
use crate::analysis::access::{IndexStep, IndexedAccess};
use crate::module::{Id, Instruction};

/// Decodes an access chain or an extraction. An insertion is excluded: its result is not what its indices select.
pub(super) fn get_selecting_access(definition: Instruction) -> Option<IndexedAccess> {
    IndexedAccess::from_instruction(definition).filter(|_| definition.op() != Op::CompositeInsert)
}

impl Formatter<'_> {
    /// Writes the value `id` as the variable or access that it comes from, looking through loads and copies only.
    pub(super) fn write_expression(&mut self, id: Id) {
        let Some(definition) = self.analysis.module().get_definition(id) else { return self.write_label(id) };
        let is_named = || self.analysis.annotations().get_name(id, None).is_some();
        match (definition.op(), definition.operand_ids(), get_selecting_access(definition)) {
            (Op::Constant | Op::ConstantNull, ..) => self.write_value(id),
            _ if self.depth > 0 && is_named() => self.write_label(id),
            (Op::Load | Op::CopyObject, &[_, _, source, ..], _) => {
                self.write_nested(|formatter| formatter.write_expression(source))
            }
            (.., Some(access)) => self.write_nested(|formatter| formatter.write_access(&access)),
            _ => self.write_label(id),
        }
    }

    fn write_access(&mut self, access: &IndexedAccess) {
        let analysis = self.analysis;
        let mut is_anonymous = analysis.is_anonymous_block(access);
        if !is_anonymous {
            self.write_expression(access.base);
        }
        if let Some(element) = access.element_index {
            self.write_subscript(|formatter| formatter.write_expression(element));
        }
        for step in access.decode_steps(analysis.module()) {
            match step {
                _ if self.is_truncated => break,
                IndexStep::Member(member) => {
                    self.push(if std::mem::take(&mut is_anonymous) { "" } else { "." });
                    self.push(&analysis.get_member_name(member));
                }
                IndexStep::Component(component_index) => self.push([".x", ".y", ".z", ".w"][component_index as usize]),
                IndexStep::Constant(index) => self.write_subscript(|formatter| formatter.push(&index.to_string())),
                IndexStep::Dynamic(index) => self.write_subscript(|formatter| formatter.write_expression(index)),
            }
        }
    }

    fn write_subscript(&mut self, write: impl FnOnce(&mut Self)) {
        self.push("[");
        write(self);
        self.push("]");
    }
}
