//! Propagates the recorded accesses along the flows, as far as declarations allow them.

use hashbrown::HashMap;

use super::flows::AccessMask;
use super::scanner::{IdKind, Scanner, UseSite};
use crate::analysis::call_graph::get_values;

impl Scanner<'_> {
    /// An ID's mask only grows, so its edges are followed at most once for each bit.
    pub(super) fn propagate_accesses(&mut self) {
        let mut edges = std::mem::take(&mut self.edges);
        edges.iter_mut().for_each(|edge| edge.0 = self.get_root(edge.0));
        edges.sort_unstable_by_key(|edge| edge.0);
        let mut global_masks = HashMap::<UseSite, AccessMask>::new();
        while let Some(((function_id, id), mask)) = self.accesses.pop() {
            let id = self.get_root(id);
            if self.kinds.get(id) == IdKind::Global {
                let recorded_mask = global_masks.entry((function_id, id)).or_default();
                *recorded_mask = *recorded_mask | mask;
            }
            let recorded_mask = self.usage.access_masks.get(id);
            if recorded_mask | mask == recorded_mask {
                continue;
            }
            self.usage.access_masks.set(id, recorded_mask | mask);
            for (site, transfer) in get_values(&edges, id) {
                let implied = self.restrict_access(site.1, transfer.apply(mask));
                self.accesses.extend((implied != AccessMask::NONE).then_some((site, implied)));
            }
        }
        let accesses = global_masks.into_iter().map(|((function_id, id), mask)| (function_id, (id, mask)));
        self.usage.global_accesses.extend(accesses);
    }
}
