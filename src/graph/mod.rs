//! Control flow, calls and data flow as graphs, and their layout.

mod calls;
mod control;
mod data;
mod layout;
mod model;

pub use calls::build_call_graph;
pub use control::build_control_flow_graph;
pub use data::{DataEdge, DataFlow, Direction, Endpoint, Slice, Trace, has_data_flow};
pub use layout::{EdgeSegment, Layout, Point, Rect};
pub use model::{Edge, Graph, Group, GroupKind, Node};
