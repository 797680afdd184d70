//! The result of validation.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;

/// The diagnostics from decoding and validating a module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// Sorted by instruction index and byte offset.
    pub diagnostics: Vec<Diagnostic>,
    /// The number of diagnostics that were omitted because they exceeded the limit.
    pub omitted_count: usize,
}
