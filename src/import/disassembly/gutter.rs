//! The gutter of a disassembly, inferred from the prefixes of its instructions.

use hashbrown::HashMap;

use super::classified_lines::{ClassifiedLines, Line};
use super::style::AnchorKind;
use crate::import::gutter::GutterPattern;

/// The vertical table borders that may start and end each line.
const BORDERS: [&str; 2] = ["|", "│"];

pub struct Gutter {
    /// The most frequent pattern.
    pub pattern: GutterPattern,
    /// Whether enough lines match `pattern` to rule out prose.
    is_repeated: bool,
    /// Whether whitespace separates the gutter from the content.
    ends_in_space: bool,
    pub is_diff: bool,
    /// Whether the diff has a new side, in which case removed lines are skipped.
    pub skips_removed_lines: bool,
    pub closing_border: Option<&'static [u8]>,
}

impl Gutter {
    pub fn infer(text: &ClassifiedLines<'_>) -> Self {
        let (mut patterns, mut border_counts, mut instruction_count) =
            (PatternCounts::default(), [0; BORDERS.len()], 0);
        let (mut ends_in_space, mut is_diff, mut skips_removed_lines) = (true, false, false);
        for line in text.lines() {
            if !line.is_at_least(AnchorKind::Instruction) {
                continue;
            }
            let (sign, prefix) = line.split_diff_sign();
            instruction_count += 1;
            patterns.add_prefix(prefix);
            ends_in_space &= sign.is_some() || line.prefix().last().is_none_or(u8::is_ascii_whitespace);
            is_diff |= sign.is_some();
            skips_removed_lines |= sign != Some(b'-');
            for (border, count) in BORDERS.iter().zip(&mut border_counts) {
                *count += usize::from(line.bytes.trim_ascii_end().ends_with(border.as_bytes()));
            }
        }
        let (pattern, count) = patterns.into_most_frequent();
        let closing_border = BORDERS
            .iter()
            .zip(border_counts)
            .find(|(_, count)| count * 2 > instruction_count)
            .map(|(border, _)| border.as_bytes());
        Self { pattern, is_repeated: count >= 3, ends_in_space, is_diff, skips_removed_lines, closing_border }
    }

    /// Returns the offset of the anchor of `line`, if the text before it is a plausible gutter.
    pub fn find_content_start(&self, line: &Line) -> Option<usize> {
        let (start, (_, prefix)) = (line.anchor?.start.into(), line.split_diff_sign());
        let has_letters = || prefix.iter().any(u8::is_ascii_alphabetic);
        let is_gutter = match prefix.trim_ascii() {
            // A pattern that ends in a letter may be prose.
            [.., last] if self.pattern.matches_prefix(prefix) => {
                !last.is_ascii_alphabetic() || self.is_repeated || line.is_at_least(AnchorKind::WithResult)
            }
            [] => true,
            // Without its version line, a glslang disassembly would lose the instructions that have no result.
            _ if line.is_at_least(AnchorKind::HeaderStart) && line.bytes.last().is_some_and(u8::is_ascii_digit) => true,
            [b';' | b'/' | b'#', ..] => false,
            // A log's prefix may differ from line to line, and may be on a message's first line only.
            [.., b':' | b']' | b')' | b'|' | b'>'] if has_letters() => {
                !self.pattern.is_empty() || line.is_at_least(AnchorKind::Header)
            }
            // Line numbers may be missing on one side of a diff, and a mark may point at one line.
            _ => !has_letters() && (self.is_diff || !prefix.iter().any(u8::is_ascii_digit)),
        };
        is_gutter.then_some(start)
    }

    /// Returns the length of the gutter of `line`, which needs no anchor, and its sign if the text is a diff.
    pub fn measure_line(&self, line: &[u8]) -> Option<(usize, Option<u8>)> {
        let length = self.pattern.measure_line(line)?;
        let length =
            length + usize::from(length > 0 && self.ends_in_space && matches!(line.get(length), Some(b' ' | b'\t')));
        let sign = line.get(length).copied().filter(|sign| self.is_diff && b"+- ".contains(sign));
        Some((length + usize::from(sign.is_some()), sign))
    }

    pub fn strip_border<'a>(&self, content: &'a [u8]) -> &'a [u8] {
        let inside = self.closing_border.and_then(|border| content.trim_ascii_end().strip_suffix(border));
        inside.map_or(content, |inside| inside.trim_suffix(b" "))
    }
}

/// The frequency of each pattern, in order of first occurrence.
#[derive(Default)]
struct PatternCounts {
    counts: Vec<(GutterPattern, usize)>,
    indices: HashMap<GutterPattern, usize>,
    /// The index of the previous line's pattern, which most lines repeat.
    previous_index: usize,
}

impl PatternCounts {
    fn add_prefix(&mut self, prefix: &[u8]) {
        if self.counts.get(self.previous_index).is_none_or(|(pattern, _)| !pattern.matches_prefix(prefix)) {
            self.previous_index =
                *self.indices.entry(GutterPattern::from_prefix(prefix)).or_insert_with_key(|pattern| {
                    self.counts.push((pattern.clone(), 0));
                    self.counts.len() - 1
                });
        }
        self.counts[self.previous_index].1 += 1;
    }

    /// Returns the most frequent pattern and its count. A tie selects the earliest.
    fn into_most_frequent(self) -> (GutterPattern, usize) {
        // If any instruction has no gutter, commented-out instructions remain comments, whatever their count.
        let has_empty_pattern = self.indices.contains_key(&GutterPattern::default());
        let candidates = self.counts.into_iter().filter(|(pattern, _)| !(has_empty_pattern && pattern.is_comment()));
        candidates.rev().max_by_key(|(_, count)| *count).unwrap_or_default()
    }
}

pub fn is_border_line(line: &[u8]) -> bool {
    BORDERS.iter().any(|border| line.trim_ascii() == border.as_bytes())
}
