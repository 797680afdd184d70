//! The static call graph.

use hashbrown::HashSet;

use crate::module::Id;

/// The calls between functions. Taking a function's address, or enqueueing it as a kernel, counts as a call.
#[derive(Debug)]
pub struct CallGraph {
    /// Sorted, distinct pairs of caller and callee.
    callees_by_caller: Vec<(Id, Id)>,
    /// Sorted, distinct pairs of callee and caller.
    callers_by_callee: Vec<(Id, Id)>,
}

impl CallGraph {
    /// `calls` holds pairs of caller and callee, in any order and with duplicates.
    pub(super) fn new(mut calls: Vec<(Id, Id)>) -> Self {
        calls.sort_unstable();
        calls.dedup();
        let mut callers_by_callee = Vec::from_iter(calls.iter().map(|&(caller, callee)| (callee, caller)));
        callers_by_callee.sort_unstable();
        Self { callees_by_caller: calls, callers_by_callee }
    }

    /// Returns the functions that `function_id` calls directly, sorted by ID.
    pub fn get_callees(&self, function_id: Id) -> impl Iterator<Item = Id> {
        get_values(&self.callees_by_caller, function_id)
    }

    /// Returns the functions that call `function_id` directly, sorted by ID.
    pub fn get_callers(&self, function_id: Id) -> impl Iterator<Item = Id> {
        get_values(&self.callers_by_callee, function_id)
    }

    /// Returns `root_id` and every function that it calls directly or indirectly, in breadth-first order.
    pub fn find_reachable_functions(&self, root_id: Id) -> Vec<Id> {
        let (mut reachable, mut visited, mut next_index) = (vec![root_id], HashSet::<Id>::from_iter([root_id]), 0);
        while let Some(&function_id) = reachable.get(next_index) {
            reachable.extend(self.get_callees(function_id).filter(|callee| visited.insert(*callee)));
            next_index += 1;
        }
        reachable
    }
}

/// Returns the values that have `key` in `entries`, which must be sorted by key.
pub(super) fn get_values<K: Copy + Ord, V: Copy>(entries: &[(K, V)], key: K) -> impl Iterator<Item = V> {
    let start = entries.partition_point(|entry| entry.0 < key);
    entries[start..].iter().take_while(move |entry| entry.0 == key).map(|entry| entry.1)
}
