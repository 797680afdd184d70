//! The assembler's output.

use std::fmt;

use super::symbols::SymbolNames;
use crate::module::Module;

/// A module and the symbolic names that its text gave to IDs.
pub struct AssembledModule {
    /// The module. Its diagnostics have line and column numbers.
    pub module: Module,
    /// The name of each ID that was not written as a number.
    pub names: SymbolNames,
}

impl fmt::Debug for AssembledModule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("AssembledModule").field("instruction_count", &self.module.len()).finish_non_exhaustive()
    }
}
