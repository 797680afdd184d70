//! The work limit of a data-flow pass.

use crate::limits;

/// Bounds work that can grow faster than the module. A pass that exceeds it uses a conservative approximation.
pub struct Budget(pub usize);

impl Budget {
    /// Creates the budget for an input of `item_count` instructions, edges or search states.
    pub fn new(item_count: usize) -> Self {
        let mut budget = Self(limits::DATA_FLOW_BASE_STEPS);
        budget.extend(item_count);
        budget
    }

    pub fn extend(&mut self, item_count: usize) {
        self.0 = self.0.saturating_add(item_count.saturating_mul(limits::DATA_FLOW_STEPS_PER_ITEM));
    }

    /// Returns `None` if fewer than `step_count` steps remain.
    pub fn consume(&mut self, step_count: usize) -> Option<()> {
        self.0 = self.0.checked_sub(step_count)?;
        Some(())
    }
}
