//! Declares a local variable at its first store, if all its other uses follow that store in the same scope.

use std::ops::Range;

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::line::{Line, LineKind};
use super::operands::visit_uses;
use crate::module::{Instruction, InstructionIndex, Module};

/// Blanks the replaced declarations in `lines`, and updates `line_indices`, which has the line of each instruction in
/// `function_range`.
pub fn declare_at_first_stores(
    module: &Module,
    function_range: Range<InstructionIndex>,
    lines: &mut [Line],
    line_indices: &mut [u32],
) {
    if !module.iter_range(function_range.clone()).any(|instruction| instruction.op() == Op::Variable) {
        return;
    }
    let scope_ends = find_scope_ends(lines);
    let is_local_variable =
        |definition: &Instruction| definition.op() == Op::Variable && function_range.contains(&definition.index);
    // By a variable's instruction index, the line of its first store, as long as that store can declare it.
    let mut store_lines = HashMap::<InstructionIndex, Option<usize>>::new();
    for instruction in module.iter_range(function_range.clone()).filter(|instruction| !module.is_debug(*instruction)) {
        let line_index = line_indices[instruction.index - function_range.start] as usize;
        visit_uses(module, instruction, |id| {
            if let Some(variable) = module.get_definition(id).filter(is_local_variable) {
                let is_store = instruction.op() == Op::Store && instruction.get_id(1) == Some(id);
                let is_in_scope = |store_line: &usize| (store_line + 1..scope_ends[*store_line]).contains(&line_index);
                store_lines
                    .entry(variable.index)
                    .and_modify(|store_line| *store_line = store_line.filter(is_in_scope))
                    .or_insert(is_store.then_some(line_index));
            }
        });
    }
    for (variable_index, store_line) in store_lines {
        let has_initializer = module.get_instruction(variable_index).words.len() > 4;
        let declaration_line = &mut line_indices[variable_index - function_range.start];
        if let Some(store_line) = store_line
            && !has_initializer
            && lines[*declaration_line as usize].kind == LineKind::Instruction
        {
            lines[*declaration_line as usize].kind = LineKind::Blank;
            lines[store_line].kind = LineKind::DeclaringStore;
            *declaration_line = store_line as u32;
        }
    }
}

/// Returns, for each of `lines`, the index of the next line with less indentation.
fn find_scope_ends(lines: &[Line]) -> Vec<usize> {
    let (mut scope_ends, mut open_lines) = (vec![lines.len(); lines.len()], Vec::<usize>::new());
    for (line_index, line) in lines.iter().enumerate() {
        while let Some(inner_index) = open_lines.pop_if(|inner_index| lines[*inner_index].depth > line.depth) {
            scope_ends[inner_index] = line_index;
        }
        open_lines.push(line_index);
    }
    scope_ends
}
