//! Builds the overview of a diff: changes to the interface, layouts and functions, and counts by opcode.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::Op;

use super::changes::{Change, ChangeCategory, Overview, get_unmapped_ids};
use super::comparison::ModuleDiff;
use super::functions::compare_functions;
use super::impact::Impact;
use super::properties::{Properties, SideContext, describe_cause};
use super::rows::ChangeKind;
use super::side::DiffSide::{self, New, Old};
use crate::analysis::Analysis;
use crate::grammar::Opcode;
use crate::module::{Id, InstructionIndex, Module, decode_string};
use crate::reflect::{Reflection, Specialization};

/// `compared_indices` has each side's instruction indices, without those that `comparison` ignores.
pub fn build_overview(
    comparison: &ModuleDiff,
    shared_analyses: [&Arc<Analysis>; 2],
    compared_indices: [&[InstructionIndex]; 2],
) -> Overview {
    let analyses = shared_analyses.map(Arc::as_ref);
    let changed_rows = comparison.hunks.iter().flat_map(|hunk| &comparison.rows[hunk.clone()]);
    let row_counts = [ChangeKind::Changed, ChangeKind::Removed, ChangeKind::Added]
        .map(|kind| changed_rows.clone().filter(|row| row.kind() == kind).count());

    let modules = analyses.map(Analysis::module);
    let has_names = DiffSide::ALL.into_iter().all(|side| {
        let instructions =
            compared_indices[side].iter().map(|instruction_index| modules[side].get_instruction(*instruction_index));
        instructions
            .take_while(|instruction| instruction.op() != Op::Function)
            .any(|instruction| matches!(instruction.op(), Op::Name | Op::MemberName))
    });
    let contexts = DiffSide::ALL.map(|side| {
        let reflection = Reflection::new(shared_analyses[side].clone(), Specialization::new());
        SideContext { comparison, analyses, side, reflection, has_names }
    });
    let impact = Impact::new(comparison, analyses);
    let mut changes = compare_entry_points(&contexts);
    changes.extend(compare_declarations(&contexts, &impact));
    changes.extend(compare_requirements(&contexts, compared_indices));
    changes.extend(compare_functions(&contexts, &impact));
    changes.sort_by_key(|change| change.category);
    let opcode_counts = compare_opcode_counts(modules, compared_indices);
    Overview { row_counts, changes, opcode_counts }
}

/// Entry points are matched by their functions, and in order if they share one.
fn compare_entry_points(contexts: &[SideContext<'_>; 2]) -> Vec<Change> {
    let id_mapping = &contexts[Old].comparison.id_mapping;
    let [old_entries, new_entries] = contexts.each_ref().map(|context| context.reflection.entry_points());
    let mut unmatched = HashMap::<Id, Vec<usize>>::new();
    new_entries
        .iter()
        .enumerate()
        .rev()
        .for_each(|(entry_point_index, new)| unmatched.entry(new.id).or_default().push(entry_point_index));
    let mut pairs = Vec::from_iter(old_entries.iter().map(|old| {
        let entry_point_index = id_mapping.get_mapped_id(Old, old.id).and_then(|id| unmatched.get_mut(&id)?.pop());
        [Some(old), entry_point_index.map(|entry_point_index| &new_entries[entry_point_index])]
    }));
    let mut added = Vec::from_iter(unmatched.into_values().flatten());
    added.sort_unstable();
    pairs.extend(added.into_iter().map(|entry_point_index| [None, Some(&new_entries[entry_point_index])]));

    let mut changes = Vec::new();
    for pair in pairs {
        let properties =
            DiffSide::ALL.map(|side| pair[side].map(|entry| contexts[side].get_entry_point_properties(entry)));
        let detail = match properties {
            [Some(old), Some(new)] => Properties::describe_differences([&old, &new]),
            [old, new] => old.or(new).map(|properties| properties.summarize()),
        };
        let (Some(entry), ids) = (pair[Old].or(pair[New]), pair.map(|entry| Some(entry?.id))) else { continue };
        changes.extend(detail.map(|detail| Change::new(ChangeCategory::EntryPoints, ids, entry.name.clone(), detail)));
    }
    changes
}

/// Only an unmapped or affected declaration is examined, so a small change to a large module is cheap.
fn compare_declarations(contexts: &[SideContext<'_>; 2], impact: &Impact) -> Vec<Change> {
    let (comparison, mut changes) = (contexts[Old].comparison, Vec::new());
    for context in contexts {
        for definition in context.reflection.analysis().global_instructions() {
            let Some(id) = definition.result_id() else { continue };
            let mapped_id = comparison.id_mapping.get_mapped_id(context.side, id);
            if comparison
                .id_mapping
                .get_canonical_id(context.side, id)
                .is_some_and(|old_id| !impact.is_affected(old_id))
            {
                continue;
            }
            let Some(category) = context.get_category(id) else { continue };
            let mapped_id =
                mapped_id.filter(|mapped_id| contexts[context.side.other()].get_category(*mapped_id) == Some(category));
            let (ids, detail) = match (context.side, mapped_id) {
                (Old, Some(new_id)) => {
                    ([Some(id), mapped_id], describe_declaration_change(contexts, impact, [id, new_id]))
                }
                (_, Some(_)) => continue,
                (_, None) => {
                    (get_unmapped_ids(context.side, id), Some(context.get_declaration_properties(id).summarize()))
                }
            };
            changes.extend(detail.map(|detail| Change::new(category, ids, context.get_name(id), detail)));
        }
    }
    changes
}

fn describe_declaration_change(contexts: &[SideContext; 2], impact: &Impact, ids: [Id; 2]) -> Option<String> {
    let properties = DiffSide::ALL.map(|side| contexts[side].get_declaration_properties(ids[side]));
    Properties::describe_differences(properties.each_ref()).or_else(|| match impact.get_cause(ids[Old])? {
        cause if cause == ids[Old] => Some("its operands or decorations differ".into()),
        cause => Some(format!("uses {}", describe_cause(contexts, cause))),
    })
}

/// Capabilities, the memory model, extensions and extended instruction sets, which are compared by name.
fn compare_requirements(contexts: &[SideContext; 2], compared_indices: [&[InstructionIndex]; 2]) -> Vec<Change> {
    let requirements = contexts.each_ref().map(|context| {
        let module = context.reflection.analysis().module();
        let instructions =
            compared_indices[context.side].iter().map(|instruction_index| module.get_instruction(*instruction_index));
        let globals = instructions.take_while(|instruction| instruction.op() != Op::Function);
        Vec::from_iter(globals.filter_map(|instruction| match (instruction.op(), instruction.operand_words()) {
            (Op::Capability, _) => Some((ChangeCategory::Capabilities, context.format_operands(instruction, 1))),
            (Op::MemoryModel, _) => Some((
                ChangeCategory::Capabilities,
                format!("memory model {}", context.format_operands(instruction, 1)),
            )),
            (Op::Extension, name) | (Op::ExtInstImport, [_, name @ ..]) => {
                Some((ChangeCategory::Extensions, decode_string(name).into()))
            }
            _ => None,
        }))
    });
    let mut changes = Vec::new();
    for (side, kind) in [(Old, ChangeKind::Removed), (New, ChangeKind::Added)] {
        let other_names = HashSet::<_>::from_iter(requirements[side.other()].iter().map(|(_, name)| name));
        let exclusive_requirements = requirements[side].iter().filter(|(_, name)| !other_names.contains(name)).cloned();
        changes.extend(exclusive_requirements.map(|(category, name)| Change {
            category,
            kind,
            name,
            ids: [None; 2],
            detail: String::new(),
        }));
    }
    changes
}

fn compare_opcode_counts(
    modules: [&Module; 2],
    compared_indices: [&[InstructionIndex]; 2],
) -> Vec<(String, [usize; 2])> {
    // The index is the opcode's number plus one, or 0 for an unreadable instruction.
    let mut counts = Vec::<[usize; 2]>::new();
    for side in DiffSide::ALL {
        for instruction_index in compared_indices[side] {
            let slot =
                modules[side].get_instruction(*instruction_index).opcode.map_or(0, |opcode| opcode.number as usize + 1);
            counts.resize(counts.len().max(slot + 1), [0; 2]);
            counts[slot][side] += 1;
        }
    }
    let get_name =
        |slot: u32| slot.checked_sub(1).and_then(Opcode::from_number).map_or("Unreadable", |opcode| opcode.name);
    let changed = (0..).zip(counts).filter(|(_, [old, new])| old != new);
    let by_name = BTreeMap::from_iter(changed.map(|(slot, counts)| (get_name(slot).to_string(), counts)));
    let mut changes = Vec::from_iter(by_name);
    changes.sort_by_key(|(_, [old, new])| std::cmp::Reverse(old.abs_diff(*new)));
    changes
}
