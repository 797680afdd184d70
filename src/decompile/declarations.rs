//! The lines before the functions: modes, structs, global variables, and the constants that are not inlined.

use rspirv::spirv::{AddressingModel, MemoryModel, Op};

use super::line::{Line, LineKind};
use super::side_tables::{Flag, SideTables};
use crate::analysis::{Analysis, Type};
use crate::grammar::Class;
use crate::module::{Id, Instruction};

/// Sets [`Flag::InlineConstant`] in `tables`.
pub fn mark_inline_constants(analysis: &Analysis, tables: &mut SideTables) {
    for constant in analysis.module().instructions().filter(|instruction| is_inline_constant(analysis, *instruction)) {
        tables.set_flag(constant.index, Flag::InlineConstant);
    }
}

/// Whether `definition` is a scalar, vector or matrix that specialization cannot change. It must have no decorations,
/// which only a declaration can show.
fn is_inline_constant(analysis: &Analysis, definition: Instruction) -> bool {
    let (module, get_id) = (analysis.module(), || definition.result_id().unwrap_or_default());
    let is_vector_or_matrix = || {
        matches!(
            definition.result_type().and_then(|id| Type::from_id(module, id)),
            Some(Type::Vector { .. } | Type::Matrix { .. })
        )
    };
    let is_word_sized = || {
        module
            .get_number_type(Id(definition.words[1]))
            .is_some_and(|scalar| scalar.width <= 32 && scalar.kind.is_some())
    };
    let has_literal = match definition.op() {
        Op::Undef | Op::String => return true,
        Op::ConstantTrue | Op::ConstantFalse | Op::ConstantNull => true,
        // The first condition avoids an operand walk for most constants.
        Op::Constant => {
            definition.words.len() == 4 && is_word_sized() || analysis.get_constant_number(get_id()).is_some()
        }
        Op::ConstantComposite | Op::ConstantCompositeReplicateEXT => {
            definition.words.len() <= 3 + 16 && is_vector_or_matrix()
        }
        _ => false,
    };
    has_literal && analysis.annotations().get_decorations(get_id(), None).next().is_none()
}

fn is_written_mode(instruction: &Instruction) -> bool {
    const SHADER_DEFAULT: [u32; 2] = [AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32];
    match instruction.op() {
        Op::MemoryModel => instruction.operand_words() != SHADER_DEFAULT,
        op => matches!(op, Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId),
    }
}

pub fn build_global_lines(analysis: &Analysis, tables: &SideTables) -> Vec<Line> {
    let module = analysis.module();
    let mut lines = Vec::from_iter(
        analysis.global_instructions().filter(is_written_mode).map(|mode| Line::new(LineKind::Mode, mode.index)),
    );
    lines.extend(lines.last().map(|last| Line { kind: LineKind::Blank, ..*last }));
    for instruction in analysis.global_instructions() {
        let Some(Type::Struct { member_types }) = Type::from_instruction(instruction) else { continue };
        let members = (0..member_types.len() as u32).map(LineKind::Member);
        let kinds = [LineKind::StructStart].into_iter().chain(members).chain([LineKind::StructEnd, LineKind::Blank]);
        lines.extend(kinds.map(|kind| Line {
            depth: matches!(kind, LineKind::Member(_)).into(),
            ..Line::new(kind, instruction.index)
        }));
    }
    let is_declared = |instruction: &Instruction| {
        !matches!(instruction.class(), Class::Mode | Class::Annotation | Class::Type)
            && !module.is_debug(*instruction)
            && !tables.has_flag(instruction.index, Flag::InlineConstant)
    };
    lines.extend(
        analysis
            .global_instructions()
            .filter(is_declared)
            .map(|instruction| Line::new(LineKind::Instruction, instruction.index)),
    );
    lines
}
