//! The content of one row.

use super::TextSpan;
use crate::diagnostic::Severity;
use crate::diff;

#[derive(Default)]
pub struct Line {
    pub kind: LineKind,
    /// The instruction number or source line number in the gutter.
    pub number: Option<usize>,
    pub byte_offset: Option<usize>,
    pub spans: Vec<TextSpan>,
    /// `None` if the row cannot be folded.
    pub is_folded: Option<bool>,
    pub severity: Option<Severity>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LineKind {
    #[default]
    Plain,
    Heading,
    Diff(diff::ChangeKind),
    /// The blank row beside one that only the other side of a diff has.
    Gap,
    /// A run of unchanged rows of a diff.
    Folded,
}
