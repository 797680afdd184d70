//! The inputs that determine which rows a disassembly has.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use crate::app::project::Document;
use crate::app::text::{InstructionFormat, Row};
use crate::module::{Instruction, InstructionIndex};

#[derive(Clone, PartialEq, Eq)]
pub struct RowFilter {
    pub format: InstructionFormat,
    pub is_glslang: bool,
    /// The rows whose content is hidden.
    pub folds: Rc<BTreeSet<Row>>,
    pub hides_debug: bool,
    /// Set once validation may have added a diagnostic to a hidden instruction.
    pub has_validation_diagnostics: bool,
    pub excerpt: Option<Range<InstructionIndex>>,
    /// An instruction that is shown despite `hides_debug` and `excerpt`, because a jump led to it.
    pub revealed_index: Option<InstructionIndex>,
}

impl RowFilter {
    pub fn new(format: InstructionFormat) -> Self {
        Self {
            format,
            is_glslang: false,
            folds: Rc::default(),
            hides_debug: false,
            has_validation_diagnostics: false,
            excerpt: None,
            revealed_index: None,
        }
    }

    /// Whether `instruction` has a row when nothing is folded.
    #[inline(always)]
    pub fn includes(&self, document: &Document, instruction: Instruction) -> bool {
        let is_hidden_debug = || {
            self.hides_debug
                && document.module().is_debug(instruction)
                && document.get_diagnostics_at(Some(instruction.index)).is_empty()
        };
        self.excerpt.as_ref().is_none_or(|excerpt| excerpt.contains(&instruction.index)) && !is_hidden_debug()
            || self.revealed_index == Some(instruction.index)
    }
}
