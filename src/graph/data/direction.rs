//! The two directions of a trace.

use serde::{Deserialize, Serialize};

/// The direction in which dependences are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// Backward, to what a value is computed from.
    Sources,
    /// Forward, to what is computed from a value.
    Uses,
}

impl Direction {
    pub const ALL: [Self; 2] = [Self::Sources, Self::Uses];
}
