//! Finds how each function changed. Rows keep both modules in order, so they cannot show that a function only moved.

use std::ops::Range;

use hashbrown::HashSet;

use super::changes::{Change, ChangeCategory, get_unmapped_ids, join_details};
use super::comparison::ModuleDiff;
use super::impact::{Aspect, Impact};
use super::properties::{SideContext, describe_cause};
use super::rows::ChangeKind;
use super::side::DiffSide::{self, New, Old};
use crate::analysis::Analysis;
use crate::module::{Id, InstructionIndex};

/// Records in `comparison` the instructions of mapped functions that are equal but not in the same rows.
pub fn record_moved_functions(comparison: &mut ModuleDiff, analyses: [&Analysis; 2]) {
    let (modules, mut old_to_new) = (analyses.map(Analysis::module), Vec::new());
    for (old_id, section) in analyses[Old].functions() {
        let new_id = comparison.id_mapping.get_mapped_id(Old, old_id);
        let Some(new_range) = new_id.and_then(|new_id| get_function_range(analyses[New], new_id)) else { continue };
        let ranges = [section.range.clone(), new_range];
        let [old_indices, new_indices] = DiffSide::ALL.map(|side| {
            comparison.get_rows(side, &ranges[side]).filter_map(move |row| row.get_instruction_index(side))
        });
        if !comparison.has_changed_rows(&ranges) || old_indices.clone().count() != new_indices.clone().count() {
            continue;
        }
        let index_pairs = old_indices.zip(new_indices);
        let is_equal = |(old_index, new_index)| {
            comparison.id_mapping.is_same(
                modules,
                modules[Old].get_instruction(old_index),
                modules[New].get_instruction(new_index),
            )
        };
        if index_pairs.clone().all(is_equal) {
            old_to_new.extend(index_pairs.map(|(old_index, new_index)| [old_index, new_index]));
        }
    }
    let mut new_to_old = Vec::from_iter(old_to_new.iter().map(|&[old_index, new_index]| [new_index, old_index]));
    new_to_old.sort_unstable();
    comparison.sides[Old].moved_instructions = old_to_new;
    comparison.sides[New].moved_instructions = new_to_old;
}

pub fn compare_functions(contexts: &[SideContext<'_>; 2], impact: &Impact) -> Vec<Change> {
    let mut changes = Vec::new();
    for &SideContext { comparison, analyses, side, .. } in contexts {
        for (id, section) in analyses[side].functions() {
            let (ids, detail) = match (side, comparison.id_mapping.get_mapped_id(side, id)) {
                (Old, Some(new_id)) => {
                    let details = list_function_details(contexts, impact, [id, new_id], section.range.clone());
                    if details.is_empty() {
                        continue;
                    }
                    ([Some(id), Some(new_id)], details.join("; "))
                }
                (New, Some(_)) => continue,
                (_, None) => (get_unmapped_ids(side, id), String::new()),
            };
            changes.push(Change::new(ChangeCategory::Functions, ids, analyses[side].format_label(id), detail));
        }
    }
    changes
}

/// Describes how the mapped functions `ids` differ, if they do. `old_range` has the instruction indices of the old one.
fn list_function_details(
    contexts: &[SideContext<'_>; 2],
    impact: &Impact,
    ids: [Id; 2],
    old_range: Range<InstructionIndex>,
) -> Vec<String> {
    let SideContext { comparison, analyses, has_names, .. } = contexts[Old];
    let (module, mut details) = (analyses[Old].module(), Vec::new());
    let ranges = [old_range.clone(), get_function_range(analyses[New], ids[New]).unwrap_or_default()];
    let is_moved = comparison.get_moved_index(Old, old_range.start).is_some();
    if !is_moved && comparison.has_changed_rows(&ranges) {
        let [old_count, new_count] = DiffSide::ALL.map(|side| comparison.get_rows(side, &ranges[side]).count());
        details.push(format!("{old_count} → {new_count} instructions"));
    }
    let (mut causes, mut seen_causes, mut has_changed_decorations) = (Vec::new(), HashSet::new(), false);
    if !impact.is_empty() {
        // The operands of a removed instruction do not affect the new function.
        let retained_rows =
            comparison.get_rows(Old, &old_range).filter(|row| is_moved || row.kind() != ChangeKind::Removed);
        for instruction_index in retained_rows.filter_map(|row| row.get_instruction_index(Old)) {
            let instruction = module.get_instruction(instruction_index);
            impact.visit_causes(module, instruction, |cause| causes.extend(seen_causes.insert(cause).then_some(cause)));
            has_changed_decorations |=
                instruction.result_id().is_some_and(|id| impact.has_aspect(id, Aspect::Decorations));
        }
    }
    if !causes.is_empty() {
        details.push(format!("uses {}", join_details(causes, ", ", |cause| describe_cause(contexts, cause))));
    }
    details.extend(has_changed_decorations.then(|| "decorations differ".into()));
    if has_names && impact.has_aspect(ids[Old], Aspect::Names) {
        let [old_name, new_name] = DiffSide::ALL.map(|side| contexts[side].get_name(ids[side]));
        details.extend((old_name != new_name).then(|| format!("name {old_name} → name {new_name}")));
    }
    // A function that did not move can have its last instructions aligned with those of a neighbor that did.
    if details.is_empty()
        && is_moved
        && comparison.rows[comparison.get_row_index(Old, old_range.start)].kind() != ChangeKind::Unchanged
    {
        details.push("only moved".into());
    }
    details
}

/// The instruction indices of the function `id`. `None` if `id` is not a function.
fn get_function_range(analysis: &Analysis, id: Id) -> Option<Range<InstructionIndex>> {
    let section = analysis.logical_layout().get_section(analysis.module().get_definition(id)?.index);
    (section.function_id() == Some(id)).then(|| section.range.clone())
}
