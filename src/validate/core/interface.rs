//! The interface of each entry point lists the global variables that its call graph uses.

use std::collections::VecDeque;

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Op, StorageClass};

use crate::module::{Id, Instruction, get_string_bytes};
use crate::validate::context::{InstructionContext, run_rule};
use crate::validate::validator::Validator;
use crate::validate::violation::{RuleResult, require};

/// One bit for each entry point of a batch. A batch traverses the functions that its entry points share only once.
type EntryMask = u128;

pub fn validate_interfaces<'a>(validator: &mut Validator<'a>, entries: &[Instruction<'a>]) {
    for batch in entries.chunks(EntryMask::BITS as usize) {
        let unlisted_variables = find_unlisted_variables(validator, batch);
        for (entry, unlisted_variable) in batch.iter().zip(unlisted_variables) {
            run_rule(validator, *entry, |context| validate_interface(context, unlisted_variable));
        }
    }
}

/// Returns, for each entry point of `batch`, the lowest ID that it uses and that its interface lacks.
fn find_unlisted_variables(validator: &Validator<'_>, batch: &[Instruction<'_>]) -> Vec<Option<Id>> {
    let global_usage = validator.analysis.global_usage();
    let (mut listed_by, mut reached_by) = (HashMap::<Id, EntryMask>::new(), HashMap::<Id, EntryMask>::new());
    for (bit, entry) in batch.iter().enumerate() {
        *reached_by.entry(Id(entry.words[2])).or_default() |= 1 << bit;
        for id in entry.get_ids_from(get_interface_start(*entry)) {
            *listed_by.entry(*id).or_default() |= 1 << bit;
        }
    }
    let mut queue = VecDeque::from_iter(reached_by.keys().copied());
    let mut queued = HashSet::<Id>::from_iter(queue.iter().copied());
    while let Some(function) = queue.pop_front() {
        queued.remove(&function);
        let mask = reached_by[&function];
        for callee in validator.analysis.call_graph().get_callees(function) {
            let callee_mask = reached_by.entry(callee).or_default();
            if mask & !*callee_mask != 0 && queued.insert(callee) {
                queue.push_back(callee);
            }
            *callee_mask |= mask;
        }
    }

    let mut used_by = HashMap::<Id, EntryMask>::new();
    for (function, mask) in reached_by {
        global_usage
            .get_global_accesses(&[function])
            .into_keys()
            .for_each(|id| *used_by.entry(id).or_default() |= mask);
    }
    let mut lowest_ids = vec![None; batch.len()];
    for (id, mask) in used_by {
        let unlisted_mask = mask & !listed_by.get(&id).unwrap_or(&0);
        if unlisted_mask != 0 && belongs_in_interface(validator, id) && !validator.poisoned_ids.get(id) {
            for (_, lowest_id) in lowest_ids.iter_mut().enumerate().filter(|(bit, _)| unlisted_mask >> bit & 1 != 0) {
                *lowest_id = Some(lowest_id.map_or(id, |lowest_id: Id| lowest_id.min(id)));
            }
        }
    }
    lowest_ids
}

fn validate_interface(context: InstructionContext, unlisted_variable: Option<Id>) -> RuleResult {
    let lists_all = lists_all_globals(context.validator);
    let mut listed = HashSet::new();
    for word_offset in get_interface_start(context.instruction)..context.word_count() {
        let id = context.get_id(word_offset)?;
        context.expect_defined_by(word_offset, &[Op::Variable, Op::UntypedVariableKHR], "a global variable")?;
        require!(
            belongs_in_interface(context.validator, id),
            Interface,
            word_offset,
            "%{id} cannot be in the interface, which has {}",
            if lists_all { "global variables" } else { "only inputs and outputs before SPIR-V 1.4" }
        );
        require!(listed.insert(id) || !lists_all, Interface, word_offset, "%{id} is listed twice");
    }
    let missing = unlisted_variable.filter(|id| !context.validator.is_used_by_invalid_instruction(*id));
    require!(
        missing.is_none(),
        Interface,
        0,
        "the entry point uses %{}, which is not in its interface",
        missing.unwrap_or_default()
    );
    Ok(())
}

/// The index of the word after the name of `entry`.
fn get_interface_start(entry: Instruction) -> usize {
    4 + get_string_bytes(&entry.words[3..]).len() / 4
}

fn lists_all_globals(validator: &Validator) -> bool {
    validator.features.minor_version >= 4
}

fn belongs_in_interface(validator: &Validator, id: Id) -> bool {
    match validator.module.get_definition(id).and_then(|variable| StorageClass::from_u32(*variable.words.get(3)?)) {
        Some(StorageClass::Input | StorageClass::Output) => true,
        class => lists_all_globals(validator) && class != Some(StorageClass::Function),
    }
}
