//! The output buffer, which enforces the length and depth limits.

use std::ops::Range;

use crate::analysis::cache::Analysis;
use crate::limits;
use crate::module::Id;

/// Formatted text, with the spans of it that refer to IDs.
#[derive(Debug, Default, PartialEq)]
pub struct AnnotatedText {
    pub text: String,
    /// Byte ranges of `text`, each with the ID that it refers to.
    pub id_spans: Vec<(Range<usize>, Id)>,
}

pub struct Formatter<'a> {
    pub analysis: &'a Analysis,
    output: AnnotatedText,
    pub depth: usize,
    pub is_truncated: bool,
}

impl Formatter<'_> {
    /// Returns the text that `write` produces.
    pub fn run(analysis: &Analysis, write: impl FnOnce(&mut Formatter)) -> AnnotatedText {
        let mut formatter = Formatter { analysis, output: AnnotatedText::default(), depth: 0, is_truncated: false };
        write(&mut formatter);
        formatter.output
    }

    pub fn push(&mut self, text: &str) {
        if self.is_truncated {
            return;
        }
        let kept_length =
            text.floor_char_boundary(limits::MAX_DESCRIPTION_BYTES.saturating_sub(self.output.text.len()));
        self.output.text.push_str(&text[..kept_length]);
        if kept_length < text.len() {
            self.output.text.push('…');
            self.is_truncated = true;
        }
    }

    /// Calls `write` one level deeper, or writes an ellipsis at the depth limit.
    pub fn write_nested(&mut self, write: impl FnOnce(&mut Self)) {
        if self.is_truncated || self.depth == limits::MAX_DESCRIPTION_DEPTH {
            return self.push("…");
        }
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    pub fn write_list<T>(&mut self, items: impl IntoIterator<Item = T>, write: impl FnMut(&mut Self, T)) {
        self.write_joined(["(", ", ", ")"], items, write);
    }

    pub fn write_joined<T>(
        &mut self,
        [open, separator, close]: [&str; 3],
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.push(open);
        for (index, item) in items.into_iter().enumerate() {
            if self.is_truncated {
                break;
            }
            self.push(if index == 0 { "" } else { separator });
            write(self, item);
        }
        self.push(close);
    }

    pub fn write_id_span(&mut self, id: Id, text: &str) {
        let start = self.output.text.len();
        self.push(text);
        self.output.id_spans.push((start..self.output.text.len(), id));
    }

    pub fn write_label(&mut self, id: Id) {
        self.write_id_span(
            id,
            &self.analysis.get_display_name(id).unwrap_or_else(|| self.analysis.names().format_id(id).into()),
        );
    }
}
