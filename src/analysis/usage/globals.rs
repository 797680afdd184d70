//! The global variables that each function reads and writes.

use hashbrown::{HashMap, HashSet};

use super::flows::{AccessFlags, AccessMask, Flow, Transfer};
use super::operands::PayloadLocation;
use crate::analysis::call_graph::get_values;
use crate::module::{Id, IdMap, Module};

/// The accesses of each function to global variables, and the accesses through each parameter.
pub struct GlobalUsage {
    /// A function's accesses to a global, directly or through the pointers and handles that it passes on.
    pub(super) global_accesses: Vec<(Id, (Id, AccessMask))>,
    /// A global, and another that its definition refers to: the initializer of a variable, or an operand of a constant.
    pub(super) global_operands: Vec<(Id, (Id, Transfer))>,
    /// A function, and a payload that it selects by location.
    pub(super) payload_uses: Vec<(Id, PayloadLocation)>,
    /// The variable at each payload location.
    pub(super) payloads: Vec<(PayloadLocation, Id)>,
    /// The accesses through each pointer and handle.
    pub(super) access_masks: IdMap<AccessMask>,
}

impl GlobalUsage {
    pub(super) fn new(module: &Module) -> Self {
        let (global_accesses, global_operands, payload_uses, payloads) = Default::default();
        Self { global_accesses, global_operands, payload_uses, payloads, access_masks: IdMap::new(module) }
    }

    /// Sorts each list by its key, which the queries require.
    pub(super) fn sort_entries(&mut self) {
        self.global_accesses.sort_unstable_by_key(|entry| entry.0);
        self.global_operands.sort_unstable_by_key(|entry| entry.0);
        self.payload_uses.sort_unstable();
        self.payloads.sort_unstable();
    }

    /// Returns the accesses to the global variables that `function_ids` use statically, that is by ID.
    pub fn get_global_accesses(&self, function_ids: &[Id]) -> HashMap<Id, AccessFlags> {
        let mut pending =
            Vec::from_iter(function_ids.iter().flat_map(|function_id| get_values(&self.global_accesses, *function_id)));
        let mut masks = HashMap::<Id, AccessMask>::new();
        while let Some((global_id, mask)) = pending.pop() {
            let previous = masks.get(&global_id).copied();
            let merged = previous.unwrap_or_default() | mask;
            if previous != Some(merged) {
                masks.insert(global_id, merged);
                pending.extend(
                    get_values(&self.global_operands, global_id).map(|(id, transfer)| (id, transfer.apply(merged))),
                );
            }
        }
        let is_constant =
            |id| get_values(&self.global_operands, id).any(|(_, transfer)| transfer == Flow::COPY.to_source);
        masks.into_iter().filter(|(id, _)| !is_constant(*id)).map(|(id, mask)| (id, mask.to_flags())).collect()
    }

    /// Returns the result of `get_global_accesses`, plus the payloads that `OpTraceNV` and related instructions select
    /// by location.
    pub fn get_variable_accesses(&self, function_ids: &[Id]) -> HashMap<Id, AccessFlags> {
        let locations = function_ids.iter().flat_map(|function_id| get_values(&self.payload_uses, *function_id));
        let payloads = HashSet::<_>::from_iter(locations).into_iter().flat_map(|key| get_values(&self.payloads, key));
        let mut accesses = self.get_global_accesses(function_ids);
        accesses.extend(payloads.map(|id| (id, AccessMask::READ_WRITE.to_flags())));
        accesses
    }

    /// Returns the accesses through the pointer or handle `parameter_id`.
    pub fn get_parameter_access(&self, parameter_id: Id) -> AccessFlags {
        self.access_masks.get(parameter_id).to_flags()
    }
}

impl std::fmt::Debug for GlobalUsage {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("GlobalUsage").finish_non_exhaustive()
    }
}
