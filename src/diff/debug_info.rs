//! Selects the instructions that are compared when debug information is ignored.

use rspirv::spirv::Op;

use super::side::DiffSide::{New, Old};
use super::words::{OperandWord, visit_words};
use crate::analysis::Type;
use crate::grammar::Class;
use crate::module::{Id, IdMap, Instruction, InstructionIndex, Module, get_string_bytes};

/// By side, the indices of the instructions that are neither debug information nor declared only for it.
pub fn select_non_debug(modules: [&Module; 2]) -> [Vec<InstructionIndex>; 2] {
    // Stripping a debug set can leave its constants behind, so they are dropped from both sides.
    let has_debug_set = modules.iter().any(|module| {
        let mut preamble = module.instructions().take_while(|instruction| instruction.class() == Class::Mode);
        preamble.any(|instruction| is_debug_import(module, instruction))
    });
    [select_indices(modules[Old], has_debug_set), select_indices(modules[New], has_debug_set)]
}

fn select_indices(module: &Module, has_debug_set: bool) -> Vec<InstructionIndex> {
    let (mut indices, mut optional_indices, mut is_used) = (Vec::new(), Vec::new(), IdMap::new(module));
    let mark_operands = |is_used: &mut IdMap<bool>, instruction| {
        visit_words(module, instruction, |_, word| {
            if let OperandWord::Id(id) = word {
                is_used.set(id, true);
            }
        });
    };
    let mut needs_extensions = false;
    for instruction in module.instructions() {
        if instruction.op() == Op::String || has_debug_set && is_debug_operand(module, instruction) {
            optional_indices.push(instruction.index);
        } else if !module.is_debug(instruction) {
            indices.push(instruction.index);
            // Without a debug set only strings are optional, such as the format of a `DebugPrintf`.
            if has_debug_set || instruction.op() == Op::ExtInst {
                mark_operands(&mut is_used, instruction);
            }
            needs_extensions |= instruction.op() == Op::ExtInstImport
                && module.get_extended_set(instruction).is_some_and(|set| set.is_non_semantic);
        }
    }
    // In reverse, a constant marks its type before that is reached.
    for instruction in
        optional_indices.into_iter().rev().map(|instruction_index| module.get_instruction(instruction_index))
    {
        if instruction.result_id().map_or(needs_extensions, |id| is_used.get(id)) {
            indices.push(instruction.index);
            mark_operands(&mut is_used, instruction);
        }
    }
    // The stable sort merges the two runs in linear time.
    indices.sort();
    indices
}

fn is_debug_import(module: &Module, instruction: Instruction) -> bool {
    instruction.op() == Op::ExtInstImport && module.get_extended_set(instruction).is_some_and(|set| set.is_debug_info())
}

/// Whether it is a kind of declaration that a debug set needs: for its line numbers and flags, or for itself.
fn is_debug_operand(module: &Module, instruction: Instruction) -> bool {
    use Op::*;
    match (instruction.op(), instruction.operand_words()) {
        (TypeVoid | TypeBool | TypeInt | ConstantTrue | ConstantFalse, _) => true,
        (Constant, &[type_id, ..]) => matches!(Type::from_id(module, Id(type_id)), Some(Type::Int { .. })),
        (Extension, name) if get_string_bytes(name) == b"SPV_KHR_relaxed_extended_instruction" => true,
        (Extension, name) => get_string_bytes(name) == b"SPV_KHR_non_semantic_info",
        _ => is_debug_import(module, instruction),
    }
}
