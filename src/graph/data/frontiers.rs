//! Dominance frontiers, which place phis and, in the reversed control-flow graph, give control dependence.

use super::budget::Budget;
use crate::analysis::Dominators;

/// Returns the dominance frontier of each of `vertex_count` vertices, or `None` if their total size exceeds `budget`.
pub fn compute_frontiers(
    dominators: &Dominators<usize>,
    vertex_count: usize,
    budget: &mut Budget,
) -> Option<Vec<Vec<usize>>> {
    let mut frontiers = vec![Vec::new(); vertex_count];
    for &join in &dominators.reverse_postorder {
        for &predecessor in dominators.get_predecessors(join) {
            let mut ancestor = Some(predecessor).filter(|vertex| dominators.is_reachable(*vertex));
            while let Some(vertex) = ancestor
                && ancestor != dominators.get_immediate_dominator(join)
                && frontiers[vertex].last() != Some(&join)
            {
                budget.consume(1)?;
                frontiers[vertex].push(join);
                ancestor = dominators.get_immediate_dominator(vertex);
            }
        }
    }
    Some(frontiers)
}
