//! Data dependence through values, memory and calls. Instructions are identified by index.
//!
//! `passes` builds one dependence graph for the module, `search` finds what an instruction reaches in it, and `slice`
//! reduces that to edges between instructions.

mod aliases;
mod budget;
mod builder;
mod calls;
mod control;
mod dependence;
mod direction;
mod effects;
mod flow;
mod frontiers;
mod grouping;
mod instructions;
mod memory;
mod passes;
mod pointers;
mod search;
mod selection;
mod slice;
mod spills;
mod ssa;
mod trace;

pub use self::dependence::Endpoint;
pub use self::direction::Direction;
pub use self::flow::{DataFlow, has_data_flow};
pub use self::slice::{DataEdge, Slice};
pub use self::trace::Trace;
