//! Writes the constants that have no declaration.

use rspirv::spirv::Op;

use super::operands::get_splat_value;
use super::operators::Precedence;
use super::side_tables::Flag;
use super::type_class::{ScalarKind, Shape, classify_type};
use super::writer::Writer;
use crate::disassemble::{Sink, Token};
use crate::limits;
use crate::module::{Id, Instruction, get_string_bytes};
use crate::number::{FloatFormat, Number, NumberKind};

/// The nesting of a matrix, its columns and their components. In a malformed module a composite may contain itself.
const MAX_COMPOSITE_DEPTH: usize = 3;

impl<'a, S: Sink> Writer<'a, S> {
    /// Whether `id` is written as a number, a Boolean, `null` or `undef`.
    pub fn is_literal(&self, id: Id) -> bool {
        self.module.get_definition(id).is_some_and(|definition| {
            definition.constituents().is_none() && self.tables.has_flag(definition.index, Flag::InlineConstant)
        })
    }

    pub fn is_integer_literal(&self, id: Id) -> bool {
        self.is_literal(id)
            && self
                .get_number(id)
                .is_some_and(|number| matches!(number.kind, NumberKind::Signed | NumberKind::Unsigned))
    }

    /// Whether [`Self::write_literal`] can write the value of this constant, or the default of this specialization constant.
    pub fn has_scalar_literal(&self, definition: Instruction) -> bool {
        match definition.op() {
            Op::Constant | Op::SpecConstant => self.analysis.get_constant_number(Id(definition.words[2])).is_some(),
            op => {
                definition.is_scalar_spec_constant()
                    || matches!(op, Op::ConstantTrue | Op::ConstantFalse | Op::ConstantNull)
            }
        }
    }

    fn get_number(&self, id: Id) -> Option<Number> {
        match self.module.get_defining_op(id)? {
            Op::ConstantNull => {
                Some(Number { bits: 0, kind: self.module.get_number_type(self.module.get_type_id(id)?)?.kind? })
            }
            _ => self.analysis.get_constant_number(id),
        }
    }

    /// The value of an integer constant as a signed integer of the same width, if that is negative.
    pub fn get_negative_value(&self, id: Id) -> Option<i64> {
        let unused_bits = 64u32.checked_sub(self.module.get_number_type(self.module.get_type_id(id)?)?.width)?;
        Some((self.get_number(id)?.bits << unused_bits).cast_signed() >> unused_bits).filter(|value| *value < 0)
    }

    /// Writes the index `id`, which SPIR-V treats as signed whatever its type.
    pub fn write_index(&mut self, id: Id) {
        match self.is_integer_literal(id).then(|| self.get_negative_value(id)) {
            Some(Some(negative)) => self.write_token(Token::Id(id), &negative.to_string()),
            Some(None) => self.write_value(id, Precedence::Typed),
            None => self.write_value(id, Precedence::Any),
        }
    }

    /// As [`Self::write_value`], for an operand that selects the operation by its type, so that `1u` must differ from `1`.
    pub fn write_exactly_typed(&mut self, id: Id, min_precedence: Precedence) {
        match self.is_integer_literal(id).then(|| self.get_number(id)).flatten() {
            Some(number) => self.write_number(id, number, true, min_precedence),
            None => self.write_value(id, min_precedence),
        }
    }

    /// `depth` is the number of enclosing composites.
    pub fn write_literal(&mut self, definition: Instruction<'a>, min_precedence: Precedence, depth: usize) {
        let (id, type_id) = (definition.result_id().unwrap_or_default(), definition.result_type().unwrap_or_default());
        let class = classify_type(self.module, type_id).filter(|class| class.shape == Shape::Scalar);
        match definition.op() {
            _ if let Some(number) = self.get_number(id) => {
                let is_type_needed = min_precedence > Precedence::Typed && class.is_some_and(|class| class.width != 32);
                self.write_number(id, number, is_type_needed, min_precedence);
            }
            _ if let Some(constituents) = definition.constituents() => {
                self.write_compound_token(Token::Id(id), |writer| writer.write_type_name(type_id));
                let constituents =
                    if get_splat_value(self.module, definition).is_some() { &constituents[..1] } else { constituents };
                self.write_list(constituents, |writer, constituent| {
                    writer.write_constant(
                        *constituent,
                        writer.get_constituent_context(type_id, *constituent),
                        depth + 1,
                    )
                });
            }
            Op::String => self.write_string(Token::Id(id), get_string_bytes(&definition.words[2..])),
            Op::ConstantTrue | Op::SpecConstantTrue => self.write_token(Token::Id(id), "true"),
            Op::ConstantFalse | Op::SpecConstantFalse => self.write_token(Token::Id(id), "false"),
            Op::ConstantNull if class.is_some_and(|class| class.kind == ScalarKind::Bool) => {
                self.write_token(Token::Id(id), "false")
            }
            op => {
                self.write_token(Token::Id(id), if op == Op::Undef { "undef" } else { "null" });
                if min_precedence > Precedence::Typed {
                    self.write_type_argument(type_id);
                }
            }
        }
    }

    /// Writes `id` as a literal or an identifier. It follows no inlined definition, so it terminates for any `id`.
    fn write_constant(&mut self, id: Id, min_precedence: Precedence, depth: usize) {
        match self.module.get_definition(id).filter(|definition| {
            depth < MAX_COMPOSITE_DEPTH && self.tables.has_flag(definition.index, Flag::InlineConstant)
        }) {
            Some(definition) => self.write_literal(definition, min_precedence, depth),
            None => self.write_name(id),
        }
    }

    /// Writes `number` with GLSL's suffixes. A float always shows its type, because that determines how its digits are
    /// rounded.
    fn write_number(&mut self, id: Id, number: Number, is_type_needed: bool, min_precedence: Precedence) {
        let type_id = self.module.get_type_id(id).unwrap_or_default();
        let width = self.module.get_number_type(type_id).map_or(32, |number_type| number_type.width);
        let digits = number.format_shortest();
        let suffix = match (number.kind, width) {
            (NumberKind::Float(format), _) if format.decode_bits(number.bits).is_nan() => {
                return self.write_token(Token::Id(id), &format!("NaN({})", number.format_hex()));
            }
            (NumberKind::Signed | NumberKind::Unsigned, _) if !is_type_needed => Some(""),
            (NumberKind::Signed, 32) | (NumberKind::Float(FloatFormat::SINGLE), _) => Some(""),
            (NumberKind::Unsigned, 32) => Some("u"),
            (NumberKind::Signed, 64) => Some("l"),
            (NumberKind::Unsigned, 64) => Some("ul"),
            _ if digits.ends_with("inf") => None,
            (NumberKind::Float(FloatFormat::HALF), _) => Some("hf"),
            (NumberKind::Float(FloatFormat::DOUBLE), _) => Some("lf"),
            _ => None,
        };
        if suffix.is_none() {
            self.write_type_name(type_id);
        }
        self.write_parenthesized(
            suffix.is_none() || min_precedence > Precedence::Prefix && digits.starts_with('-'),
            |writer| writer.write_token(Token::Id(id), &(digits + suffix.unwrap_or_default())),
        );
    }

    /// An `OpString` can hold a whole source file, so a long string is truncated.
    pub fn write_string(&mut self, token: Token, bytes: &[u8]) {
        let (shown, omitted) = bytes.split_at(bytes.len().min(limits::MAX_ROW_BYTES));
        let escaped = String::from_utf8_lossy(shown).replace('\\', "\\\\").replace('"', "\\\"");
        self.write_escaped(token, format!("\"{escaped}\"{}", if omitted.is_empty() { "" } else { "…" }));
    }
}
