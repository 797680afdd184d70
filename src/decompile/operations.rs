//! Writes unary and binary operators, where the operands' types give them the opcode's meaning.

use rspirv::spirv::Op;

use super::operators::{self, Operator, Precedence};
use super::type_class::{ScalarKind, Shape, TypeClass, classify_type, classify_value};
use super::writer::Writer;
use crate::disassemble::{Sink, Token};
use crate::module::Id;

pub struct Operation {
    operator: Operator,
    left: Operand,
    /// `None` for a unary operator.
    right: Option<Operand>,
    /// The type that C's conversions give the operands: unsigned, if their signedness differs.
    common_class: Option<TypeClass>,
}

#[derive(Clone, Copy)]
struct Operand {
    id: Id,
    /// If it is a literal, whether the operation has the same meaning when its type is omitted.
    is_type_implied: bool,
}

impl<S: Sink> Writer<'_, S> {
    pub fn find_operation(&self, op: Op, operands: &[Id]) -> Option<Operation> {
        let operator = operators::find_operator(op)?;
        let is_shift = matches!(op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic);
        let create_operand = |id, is_type_implied| Operand { id, is_type_implied };
        let (left, right) = match (operands, operator.precedence == Precedence::Prefix) {
            (&[operand], true) => (create_operand(operand, false), None),
            (&[base, amount], false) if is_shift => (create_operand(base, false), Some(create_operand(amount, true))),
            (&[left, right], false) => (
                create_operand(left, self.takes_type_from(left, right)),
                Some(create_operand(right, self.takes_type_from(right, left))),
            ),
            _ => return None,
        };
        let left_class = classify_value(self.module, left.id);
        let right_class = right.and_then(|right| classify_value(self.module, right.id));
        if left_class
            .zip(right_class)
            .is_some_and(|(left, right)| !operators::accepts_shapes(op, (left.shape, right.shape)))
        {
            return None;
        }
        let mut common_class = None::<TypeClass>;
        for (operand, class) in [(Some(left), left_class), (right, right_class)] {
            if operand.is_some_and(|operand| !operand.is_type_implied) {
                operator.domain.accepts(class).then_some(())?;
                common_class = common_class.filter(|common| common.kind == ScalarKind::Unsigned).or(class);
            }
        }
        Some(Operation { operator, left, right, common_class })
    }

    /// Whether `literal` keeps its value when it is read as having the type of `other`.
    fn takes_type_from(&self, literal: Id, other: Id) -> bool {
        let is_small_integer = || {
            self.is_integer_literal(literal)
                && self.get_negative_value(literal).is_none()
                && classify_value(self.module, other).is_some_and(TypeClass::is_integer)
        };
        self.is_literal(literal)
            && !self.is_literal(other)
            && (self.module.get_type_id(literal) == self.module.get_type_id(other) || is_small_integer())
    }

    /// Writes `operation`, with a cast if `result_type` and the operands differ in signedness and the context does not
    /// show it.
    pub fn write_operation(&mut self, operation: &Operation, result_type: Id, min_precedence: Precedence) {
        let changes_signedness = |common: TypeClass| {
            common.is_integer()
                && classify_type(self.module, result_type)
                    .is_some_and(|result| result.is_integer() && result.kind != common.kind)
        };
        if min_precedence > Precedence::Typed && operation.common_class.is_some_and(changes_signedness) {
            self.write_type_name(result_type);
            self.write_parenthesized(true, |writer| writer.write_operator(operation, Precedence::Any));
        } else {
            self.write_operator(operation, min_precedence);
        }
    }

    fn write_operator(&mut self, operation: &Operation, min_precedence: Precedence) {
        use Precedence::*;
        let &Operation { operator: Operator { symbol, precedence, .. }, left, right, common_class } = operation;
        let Some(right) = right else {
            return self.write_parenthesized(min_precedence > Prefix, |writer| {
                writer.push(symbol);
                writer.write_exactly_typed(left.id, Postfix);
            });
        };
        // In GLSL, `==` and `!=` on vectors give one Boolean.
        if precedence == Equality && common_class.is_some_and(|class| class.shape == Shape::Vector) {
            self.write_token(Token::InnerOpcode, if symbol == "==" { "equal" } else { "notEqual" });
            return self.write_list([left, right], |writer, operand| {
                writer.write_operand(operand.id, operand.is_type_implied, Any)
            });
        }
        let (left_precedence, right_precedence) = match precedence {
            Or | And => (precedence, Equality),
            Equality | Relational => (Additive, Additive),
            Additive => (precedence, Multiplicative),
            Multiplicative => (precedence, Prefix),
            _ => (Prefix, Prefix),
        };
        self.write_parenthesized(
            precedence < min_precedence || precedence == Bitwise && min_precedence > Any,
            |writer| {
                writer.write_operand(left.id, left.is_type_implied, left_precedence);
                [" ", symbol, " "].into_iter().for_each(|text| writer.push(text));
                writer.write_operand(right.id, right.is_type_implied, right_precedence);
            },
        );
    }

    /// A literal shows its type unless `is_type_implied`.
    pub fn write_operand(&mut self, id: Id, is_type_implied: bool, min_precedence: Precedence) {
        if is_type_implied && self.is_literal(id) {
            self.write_value(id, Precedence::Typed)
        } else {
            self.write_exactly_typed(id, min_precedence)
        }
    }
}
