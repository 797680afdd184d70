//! Atomics and barriers.

use rspirv::spirv::Op;

use crate::validate::context::InstructionContext;
use crate::validate::types::{TypeConstraint, TypeKind};
use crate::validate::violation::RuleResult;

pub fn validate_atomic(context: InstructionContext) -> RuleResult {
    use Op::*;
    let (pointer_word_offset, scope_and_semantics_count, expected) = match context.op() {
        ControlBarrier | MemoryBarrier => {
            return (1..context.word_count())
                .try_for_each(|word_offset| validate_scope_or_semantics(context, word_offset));
        }
        AtomicStore => (1, 2, TypeConstraint::NUMBER_OR_VECTOR.with_count(1)),
        AtomicLoad => (3, 2, TypeConstraint::NUMBER_OR_VECTOR.with_count(1)),
        AtomicExchange => (3, 2, TypeConstraint::NUMBER_OR_VECTOR),
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => (3, 2, TypeConstraint::FLOAT_OR_VECTOR),
        AtomicCompareExchange | AtomicCompareExchangeWeak => (3, 3, TypeConstraint::INT),
        _ => (3, 2, TypeConstraint::INT),
    };
    let pointee = context.expect_type_kind(pointer_word_offset, TypeKind::Pointer)?.inner_id;
    let reason = "the pointee type";
    if pointer_word_offset == 3 {
        context.expect_type(1, expected).and_then(|_| context.expect_type_id(1, pointee, reason))?;
    }
    let first_value_word_offset = pointer_word_offset + 1 + scope_and_semantics_count;
    (pointer_word_offset + 1..first_value_word_offset)
        .try_for_each(|word_offset| validate_scope_or_semantics(context, word_offset))?;
    (first_value_word_offset..context.word_count())
        .try_for_each(|word_offset| context.expect_type_id(word_offset, pointee, reason).map(drop))
}

fn validate_scope_or_semantics(context: InstructionContext, word_offset: usize) -> RuleResult {
    context.expect_type(word_offset, TypeConstraint::INT.with_width(32))?;
    if context.has_capability("Shader") { context.expect_constant(word_offset) } else { Ok(()) }
}
