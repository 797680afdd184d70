//! The diagnostic type that the decoder, the assembler and the validator all produce.
//!
//! A diagnostic is owned, serializable data, so that it can be sent from a Web Worker.

mod kind;

pub use kind::{DiagnosticKind, Severity, TruncationPoint};
use serde::{Deserialize, Serialize};

use crate::grammar::HEADER_WORDS;
use crate::index::InstructionIndex;

/// An error or a warning, with its location in a module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// The index of the instruction, or `None` for the header and for the module as a whole.
    pub instruction_index: Option<InstructionIndex>,
    /// The offset in the binary of the word that the diagnostic is about.
    pub byte_offset: usize,
    pub kind: DiagnosticKind,
    /// Present if the module was assembled from text.
    pub source_location: Option<Box<SourceLocation>>,
    /// Present if the validator produced the diagnostic.
    pub violation: Option<Box<RuleViolation>>,
    /// Other instructions that are involved, such as the first definition of a redefined ID.
    pub related: Vec<RelatedLocation>,
}

/// The validation rule that a diagnostic reports as violated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleViolation {
    /// The rule's stable name, such as `id-defined`.
    pub name: String,
    /// The URL of the section of the specification that states the rule.
    pub url: String,
    pub message: String,
}

/// The position of a diagnostic in assembly text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLocation {
    /// The 1-based line number.
    pub line: usize,
    /// The 1-based column number.
    pub column: usize,
    /// The message, with IDs named as they are in the text.
    pub message: String,
    /// The text of the line.
    pub line_text: String,
}

/// A secondary location of a diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RelatedLocation {
    pub instruction_index: InstructionIndex,
    /// How the instruction relates to the diagnostic.
    pub message: String,
}

impl Diagnostic {
    /// Creates a diagnostic that has the default message of `kind`.
    pub fn new(kind: DiagnosticKind, instruction_index: Option<InstructionIndex>, byte_offset: usize) -> Self {
        Self { instruction_index, byte_offset, kind, source_location: None, violation: None, related: Vec::new() }
    }

    /// Returns the diagnostics at `instruction_index`, or for `None`, those of the header and the whole module.
    /// `diagnostics` must be sorted by instruction index.
    #[inline]
    pub fn find_at_instruction(diagnostics: &[Self], instruction_index: Option<InstructionIndex>) -> &[Self] {
        let tail =
            &diagnostics[diagnostics.partition_point(|diagnostic| diagnostic.instruction_index < instruction_index)..];
        &tail[..tail.partition_point(|diagnostic| diagnostic.instruction_index == instruction_index)]
    }

    /// Orders `diagnostics` as root causes, errors and warnings, because each group often causes the next.
    pub fn order_by_severity(diagnostics: &[Self]) -> impl Iterator<Item = &Self> {
        let filter_by_severity = |severity| {
            diagnostics
                .iter()
                .filter(move |diagnostic| !diagnostic.kind.is_root_cause() && diagnostic.severity() == severity)
        };
        let root_causes = diagnostics.iter().filter(|diagnostic| diagnostic.kind.is_root_cause());
        root_causes.chain(filter_by_severity(Severity::Error)).chain(filter_by_severity(Severity::Warning))
    }

    pub fn severity(&self) -> Severity {
        self.kind.severity()
    }

    pub fn is_in_header(&self) -> bool {
        self.instruction_index.is_none() && self.byte_offset < HEADER_WORDS * 4
    }

    /// The assembler's or the validator's message, or else the default message of the kind.
    pub fn message(&self) -> String {
        match (&self.source_location, &self.violation) {
            (Some(location), _) => location.message.clone(),
            (None, Some(violation)) => violation.message.clone(),
            (None, None) => self.kind.to_string(),
        }
    }

    /// Formats the primary location, such as "instruction 12, byte 0x1a4" or "line 17, column 5".
    pub fn format_location(&self) -> String {
        match (&self.source_location, self.instruction_index) {
            (Some(location), _) => format!("line {}, column {}", location.line, location.column),
            (None, Some(index)) => format!("instruction {}, byte {:#x}", index.number(), self.byte_offset),
            (None, None) if self.is_in_header() => format!("header, byte {:#x}", self.byte_offset),
            (None, None) => format!("byte {:#x}", self.byte_offset),
        }
    }
}
