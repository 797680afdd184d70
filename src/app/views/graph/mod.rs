//! Graphs of control flow, calls and data flow.

mod diagram;
mod dot;
mod drawing;
mod nodes;
mod summary;
mod svg;
mod view;

pub use diagram::{DataExpansion, Diagram, GraphQuery};
pub use dot::write_dot;
pub use drawing::{Drawing, LayOutGraph};
pub use nodes::{NodeFormatter, NodeLine};
pub use summary::{Sentence, summarize_trace};
pub use svg::{ExportSvg, get_edge_class};
pub use view::{GraphAction, GraphKind, GraphView, VIEW, find_current_function, find_entry_function};
