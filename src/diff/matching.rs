//! Maps the IDs of two modules, from the strongest evidence to the weakest: position, structure, names, decorations,
//! uses, order.

use rspirv::spirv::Op;

use super::id_mapping::IdMapping;
use super::matcher::Matcher;
use super::side::DiffSide::{New, Old};
use crate::analysis::Analysis;
use crate::module::InstructionIndex;

/// Returns the ID mapping, and whether the instructions at `compared_indices` are equal one for one under it.
pub fn match_ids(analyses: [&Analysis; 2], compared_indices: [&[InstructionIndex]; 2]) -> (IdMapping, bool) {
    let mut matcher = Matcher::new(analyses, compared_indices);
    let change_count = matcher.match_by_position(compared_indices);
    if change_count.is_none() {
        run_heuristics(&mut matcher);
    }
    (matcher.id_mapping, change_count == Some(0))
}

fn run_heuristics(matcher: &mut Matcher) {
    let globals = [matcher.collect_globals(Old), matcher.collect_globals(New)];
    let globals = globals.each_ref().map(Vec::as_slice);
    matcher.match_declarations(globals);
    matcher.match_by_similarity();
    for is_last_round in [false, true] {
        if is_last_round {
            matcher.match_remaining_functions();
        }
        loop {
            while let Some((old, new)) = matcher.pending_functions.pop() {
                matcher.match_bodies(old, new);
            }
            let votes = std::mem::take(&mut matcher.votes);
            matcher.match_by_votes(votes);
            if matcher.pending_functions.is_empty() {
                break;
            }
        }
        matcher.match_operands(globals[Old]);
        matcher.match_equal_declarations(globals, |instruction| instruction.op() != Op::Function);
    }
    for (old, new) in std::mem::take(&mut matcher.fallback_pairs) {
        matcher.id_mapping.try_map(old, new);
    }
    matcher.match_by_order(globals);
}
