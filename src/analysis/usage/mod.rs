//! Where IDs and struct members are used, and which global variables each function reads and writes.
//!
//! The scan records each call, each access through a pointer or a handle, and each copy of one. Propagation then moves
//! the accesses back to the variables and parameters that they originate from, by the rules in `flows`.

mod flows;
mod globals;
mod id_uses;
mod member_uses;
mod operands;
mod propagation;
mod scan_functions;
mod scan_globals;
mod scanner;

pub use flows::AccessFlags;
pub use globals::GlobalUsage;
pub use id_uses::{OperandRole, Use, find_uses};
pub(super) use member_uses::find_member_uses;
pub use operands::get_operand_access;

use super::annotations::Annotations;
use super::call_graph::CallGraph;
use super::logical_layout::LogicalLayout;
use crate::module::Module;
use scanner::{IdKind, Scanner};

/// Computes the call graph and the global usage of `module` in one scan.
pub(super) fn analyze_usage(
    module: &Module,
    layout: &LogicalLayout,
    annotations: Annotations,
) -> (CallGraph, GlobalUsage) {
    let mut scanner = Scanner::new(module, annotations);
    layout.get_global_instructions(module).for_each(|instruction| scanner.scan_global(instruction));
    layout.functions().for_each(|(id, _)| scanner.kinds.set(id, IdKind::Function));
    for (id, section) in layout.functions() {
        scanner.scan_function(id, section.range.clone(), layout.has_body(module, id));
    }
    scanner.propagate_accesses();
    scanner.usage.sort_entries();
    (CallGraph::new(scanner.calls), scanner.usage)
}
