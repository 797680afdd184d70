//! What all views of text have in common: styled spans, rows, and find.

mod find;
mod formatter;
mod instruction_line;
mod instruction_style;
mod line;
mod notes;
mod row;
mod rows;
mod span;

pub use find::{Find, Search};
pub use formatter::Formatter;
pub use instruction_line::{get_diagnostic_row, get_line_range, get_nesting, render_instruction};
pub use instruction_style::{InstructionFormat, InstructionStyle};
pub use line::{Line, LineKind};
pub use row::{Direction, Row, RowIndex, RowKind};
pub use rows::{PinnedTitle, Rows, render_text_line};
pub use span::{Highlight, IdKind, Property, SpanStyle, TextSpan};
