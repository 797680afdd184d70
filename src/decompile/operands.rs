//! The operands of an instruction as pseudo-code writes them: splats, vector components and swizzles.

use rspirv::spirv::Op;

use crate::analysis::Type;
use crate::module::{Id, Instruction, Module, OperandValue};

pub fn is_access_chain(instruction: Instruction) -> bool {
    crate::analysis::IndexedAccess::from_instruction(instruction).is_some()
        && !matches!(instruction.op(), Op::CompositeExtract | Op::CompositeInsert)
}

pub fn has_vector_result(module: &Module, instruction: Instruction) -> bool {
    instruction.result_type().and_then(|id| Type::from_id(module, id)).is_some_and(Type::is_vector)
}

pub fn get_component_count(module: &Module, vector: Id) -> Option<u32> {
    Type::from_value(module, vector)?.component_count()
}

/// The scalar that every component of the vector `composite` is constructed from, if there is one.
pub fn get_splat_value(module: &Module, composite: Instruction) -> Option<Id> {
    let [first, rest @ ..] = composite.get_ids_from(3) else { return None };
    let is_scalar = || !Type::from_value(module, *first).is_some_and(Type::is_vector);
    (has_vector_result(module, composite) && rest.iter().all(|constituent| constituent == first) && is_scalar())
        .then_some(*first)
}

/// The source vector of `extraction`, and the swizzle letter of the component that it extracts.
pub fn get_extracted_component(module: &Module, extraction: Instruction) -> Option<(Id, char)> {
    let (Op::CompositeExtract, &[_, _, vector, component]) = (extraction.op(), extraction.operand_words()) else {
        return None;
    };
    let vector = Id(vector);
    let has_swizzle_letters = get_component_count(module, vector)? <= 4;
    "xyzw".chars().nth(component as usize).filter(|_| has_swizzle_letters).map(|letter| (vector, letter))
}

/// `shuffle` as swizzles of its two vectors: `xyzw`, or OpenCL's `s0123` for long vectors. `_` is an undefined
/// component.
pub fn get_swizzles(module: &Module, shuffle: Instruction) -> Option<Vec<(Id, String)>> {
    let &[_, _, first, second, ref selectors @ ..] = shuffle.operand_words() else { return None };
    let (first, second) = (Id(first), Id(second));
    let first_component_count = get_component_count(module, first)?;
    let mut swizzles: Vec<(Id, String)> = Vec::new();
    for &selector in selectors {
        let (vector, component) = match selector.checked_sub(first_component_count) {
            _ if selector == u32::MAX => (swizzles.last().map_or(first, |last| last.0), None),
            None => (first, Some(selector)),
            component => (second, component),
        };
        let (prefix, letters) =
            if get_component_count(module, vector)? > 4 { ("s", "0123456789abcdef") } else { ("", "xyzw") };
        let letter = component.map_or(Some('_'), |component| letters.chars().nth(component as usize))?;
        match swizzles.last_mut() {
            Some((last, letters)) if *last == vector => letters.push(letter),
            _ => swizzles.push((vector, format!("{prefix}{letter}"))),
        }
    }
    Some(swizzles)
}

/// Calls `visit` for each ID operand of `instruction`, as many times as its pseudo-code contains that operand.
pub fn visit_uses(module: &Module, instruction: Instruction, mut visit: impl FnMut(Id)) {
    match instruction.op() {
        Op::CompositeConstruct if let Some(constituent) = get_splat_value(module, instruction) => visit(constituent),
        Op::VectorShuffle if let Some(swizzles) = get_swizzles(module, instruction) => {
            swizzles.iter().for_each(|swizzle| visit(swizzle.0))
        }
        _ => {
            let last_result_word_offset = if instruction.result_type().is_some() { 2 } else { 0 };
            module.walk_operands(instruction, |operand| match operand.value {
                OperandValue::Id(id) if operand.word_offset > last_result_word_offset => visit(id),
                _ => {}
            });
        }
    }
}
