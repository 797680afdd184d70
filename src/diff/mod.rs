//! Compares two modules regardless of their ID numbering.
//!
//! Heuristics first map the IDs one to one. The instructions are then aligned, and a row is unchanged only if its two
//! instructions are equal word for word under that mapping. A poor mapping can therefore lengthen a diff, but cannot
//! hide a difference.

mod align;
mod bodies;
mod candidates;
mod changes;
mod comparison;
mod debug_info;
mod declarations;
mod functions;
mod id_mapping;
mod impact;
mod matcher;
mod matching;
mod overview;
mod properties;
mod rows;
mod side;
mod similarity;
mod text;
mod words;

use std::sync::Arc;

pub use changes::{Change, ChangeCategory, Overview};
pub use comparison::{CONTEXT_ROWS, ModuleDiff};
pub use id_mapping::IdMapping;
pub use rows::{ChangeKind, DiffRow};
pub use side::DiffSide;
pub use text::DiffTextOptions;

use crate::analysis::Analysis;
use crate::module::IndexRange;

/// Compares the modules of `analyses`, the old one first. Debug information is ignored unless `with_debug`.
///
/// The result holds neither analysis. Each is behind an `Arc` only because reflecting it for the overview needs one.
pub fn compare(analyses: [&Arc<Analysis>; 2], with_debug: bool) -> ModuleDiff {
    let borrowed_analyses = analyses.map(Arc::as_ref);
    let modules = borrowed_analyses.map(Analysis::module);
    let compared_indices = if with_debug {
        modules.map(|module| Vec::from_iter(module.indices().iter()))
    } else {
        debug_info::select_non_debug(modules)
    };
    let compared_indices = compared_indices.each_ref().map(Vec::as_slice);
    let (id_mapping, is_equal) = matching::match_ids(borrowed_analyses, compared_indices);
    let rows = if is_equal {
        rows::build_unchanged_rows(compared_indices)
    } else {
        rows::build_aligned_rows(modules, compared_indices, &id_mapping)
    };
    let mut comparison = ModuleDiff::from_rows(id_mapping, rows);
    if !comparison.hunks.is_empty() {
        functions::record_moved_functions(&mut comparison, borrowed_analyses);
        comparison.overview = overview::build_overview(&comparison, analyses, compared_indices);
    }
    comparison
}
