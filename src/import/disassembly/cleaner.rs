//! Separates disassembly from noise, which is any other text around or inside it.
//!
//! No website or tool is special-cased. Lines that are clearly instructions show where content starts, and their most
//! frequent prefix is the gutter. Lines that do not resemble an instruction are skipped.

use std::ops::RangeInclusive;

use super::classified_lines::{ClassifiedLines, Line};
use super::continuation::{
    continues_header_field, is_generator_suffix, is_joined_function_end, is_operand_list, would_overflow,
};
use super::gutter::{Gutter, is_border_line};
use super::style::{AnchorKind, Style};
use crate::assemble::InputText;
use crate::import::output::SkippedLines;
use crate::lines::count_columns;

pub struct CleanedText {
    pub style: Style,
    /// The disassembly. Line and column numbers are preserved, except that gutters inside strings are removed.
    pub text: Vec<u8>,
    pub was_commented_out: bool,
}

/// Removes the noise from `text`, and records it in `skipped_lines`. Returns `None` if `text` has no disassembly.
pub fn remove_noise(text: InputText<'_>, skipped_lines: &mut SkippedLines) -> Option<CleanedText> {
    let classified = ClassifiedLines::new(text.bytes);
    let (style, gutter) = (classified.style, Gutter::infer(&classified));
    let statistics = LineStatistics::collect(&classified, &gutter);
    if !statistics.is_disassembly(style, &gutter) {
        return None;
    }
    let has_border_lines = gutter.closing_border.is_none() && statistics.border_count * 2 > statistics.recognized_count;
    let (has_number_lines, max_line_length) = (
        statistics.numeric_count >= 3 && statistics.numeric_count * 2 > statistics.recognized_count,
        statistics.max_line_length,
    );
    let mut cleaner = Cleaner {
        style,
        gutter,
        module_ranges: statistics.module_ranges,
        is_strict: false,
        has_border_lines,
        has_number_lines,
        max_line_length,
    };
    cleaner.is_strict = cleaner.is_plain_assembly(&classified);
    let text = cleaner.filter_lines(text, &classified, skipped_lines);
    Some(CleanedText { style, text, was_commented_out: cleaner.gutter.pattern.is_comment() })
}

/// The number of lines of each kind in a text.
#[derive(Default)]
struct LineStatistics {
    /// The number of lines that are clearly instructions or header fields, after a plausible gutter.
    recognized_count: usize,
    result_count: usize,
    header_count: usize,
    alphabetic_count: usize,
    border_count: usize,
    /// The number of lines that have only digits.
    numeric_count: usize,
    /// The length of the longest recognized line.
    max_line_length: usize,
    /// Whether any line starts like an assembly instruction, even an invalid one.
    has_instruction_like_line: bool,
    /// The byte offsets of each module's first and last recognized line.
    module_ranges: Vec<RangeInclusive<usize>>,
}

impl LineStatistics {
    fn collect(text: &ClassifiedLines<'_>, gutter: &Gutter) -> Self {
        // Compiler messages and syntax trees precede glslang's header, and can resemble instructions.
        let needs_header = text.style == Style::Glslang && text.has_header();
        let mut statistics = Self::default();
        for line in text.lines() {
            statistics.alphabetic_count += usize::from(line.bytes.iter().any(u8::is_ascii_alphabetic));
            statistics.border_count += usize::from(is_border_line(line.bytes));
            statistics.numeric_count += usize::from(is_number_line(line.bytes));
            statistics.has_instruction_like_line = statistics.has_instruction_like_line
                || text.style == Style::Assembly
                    && line.bytes.contains(&b'%')
                    && text.style.resembles_instruction(line.bytes.trim_ascii_start(), false);
            if !line.is_at_least(AnchorKind::Instruction) || gutter.find_content_start(&line).is_none() {
                continue;
            }
            let is_header_start = line.is_at_least(AnchorKind::HeaderStart);
            statistics.recognized_count += 1;
            statistics.max_line_length = statistics.max_line_length.max(line.bytes.len());
            statistics.result_count += usize::from(line.is_at_least(AnchorKind::WithResult));
            statistics.header_count += usize::from(is_header_start);
            match statistics.module_ranges.last_mut() {
                Some(range) if !is_header_start => *range = *range.start()..=line.offset,
                None if !is_header_start && needs_header => {}
                _ => statistics.module_ranges.push(line.offset..=line.offset),
            }
        }
        statistics
    }

    /// Whether enough lines are instructions. Source code and prose also mention opcodes.
    fn is_disassembly(&self, style: Style, gutter: &Gutter) -> bool {
        let (min_result_count, min_recognized_count) =
            if gutter.pattern.is_comment() { (3, self.alphabetic_count / 4) } else { (1, 0) };
        match style {
            Style::Assembly => {
                self.result_count >= min_result_count
                    || self.recognized_count >= self.alphabetic_count.div_ceil(2).clamp(1, 3).max(min_recognized_count)
                    || self.has_instruction_like_line
            }
            Style::Glslang => self.header_count > 0 || self.result_count >= self.alphabetic_count.clamp(1, 2),
        }
    }
}

struct Cleaner {
    style: Style,
    gutter: Gutter,
    module_ranges: Vec<RangeInclusive<usize>>,
    /// Whether the text is a plain assembly file, in which every line that is not an instruction is a syntax error.
    is_strict: bool,
    /// Whether table rows were copied with border lines between them. Those lines are then also removed from strings.
    has_border_lines: bool,
    /// Whether line numbers were copied as lines of their own.
    has_number_lines: bool,
    max_line_length: usize,
}

fn is_number_line(line: &[u8]) -> bool {
    line.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace()) && line.iter().any(u8::is_ascii_digit)
}

impl Cleaner {
    fn is_inside_module(&self, line: &Line) -> bool {
        let range_index = self.module_ranges.partition_point(|range| *range.end() < line.offset);
        self.module_ranges.get(range_index).is_some_and(|range| range.contains(&line.offset))
    }

    fn is_plain_assembly(&self, text: &ClassifiedLines<'_>) -> bool {
        if self.style != Style::Assembly || !self.gutter.pattern.is_empty() || self.gutter.is_diff {
            return false;
        }
        for line in text.lines() {
            let is_assembly = match line.bytes.trim_ascii() {
                [] | [b';', ..] => true,
                [b'.', ..] | [0x80..=0xFF, ..] => false,
                content => {
                    self.is_inside_module(&line) && content.iter().any(u8::is_ascii_alphabetic)
                        || self.style.resembles_instruction(content, false)
                }
            };
            if !is_assembly {
                return false;
            }
        }
        true
    }

    fn filter_lines(
        &self,
        text: InputText<'_>,
        classified: &ClassifiedLines<'_>,
        skipped_lines: &mut SkippedLines,
    ) -> Vec<u8> {
        let (mut cleaned, mut is_in_string) = (Vec::with_capacity(text.bytes.len() + 1), false);
        let mut lines = classified.lines().zip(text.first_line..);
        // The last non-blank line, and whether it is part of the disassembly.
        let mut previous = None;
        while let Some((line, line_number)) = lines.next() {
            let is_in_module = self.is_inside_module(&line);
            // glslang does not escape strings, so a quote may not end its string, and a string may appear unterminated.
            is_in_string &= is_in_module || self.style == Style::Assembly;
            is_in_string = is_in_string
                || self.style == Style::Glslang
                    && is_in_module
                    && line.anchor.is_none()
                    && cleaned.ends_with(b"\"\n")
                    && self.is_string_continued([line].into_iter().chain(lines.clone().map(|(line, _)| line)));

            let start =
                if is_in_string { self.find_string_start(&line) } else { self.find_content_start(&line, is_in_module) };
            let previous_line = previous.filter(|_| !is_in_string && !line.is_at_least(AnchorKind::Instruction));
            let start = previous_line
                .and_then(|previous| self.find_continuation_start(previous, &line, is_in_module))
                .or(start);
            if !line.bytes.trim_ascii().is_empty() {
                previous = Some((line, start.is_some()));
            }
            let Some(start) = start else {
                skipped_lines.add_line(line_number, line.bytes);
                cleaned.extend((!is_in_string).then_some(b'\n'));
                continue;
            };
            let content = self.gutter.strip_border(&line.bytes[start..]);
            if !is_in_string {
                cleaned.resize(cleaned.len() + count_columns(&line.bytes[..start]), b' ');
            }
            cleaned.extend_from_slice(content);
            cleaned.push(b'\n');
            is_in_string = self.style.ends_inside_string(content, is_in_string);
        }
        cleaned
    }

    /// Whether the quote before `lines` is inside a source string, which holds if another quote ends a line before the
    /// next instruction.
    fn is_string_continued<'a>(&self, lines: impl Iterator<Item = Line<'a>>) -> bool {
        let mut before_instruction = lines.take_while(|line| !line.is_at_least(AnchorKind::Instruction));
        before_instruction.any(|line| self.gutter.strip_border(line.bytes).trim_ascii().ends_with(b"\""))
    }

    fn find_string_start(&self, line: &Line) -> Option<usize> {
        match self.gutter.measure_line(line.bytes) {
            _ if self.has_border_lines && is_border_line(line.bytes) => None,
            Some((_, Some(b'-'))) if self.gutter.skips_removed_lines => None,
            gutter_match => Some(gutter_match.map_or(0, |(length, _)| length)),
        }
    }

    /// Returns the offset of the operands in `line` if it may continue `previous`. Skipping such a line would change
    /// the module.
    fn find_continuation_start(
        &self,
        (previous, is_kept): (Line, bool),
        line: &Line,
        is_in_module: bool,
    ) -> Option<usize> {
        if continues_header_field(previous.bytes, line.bytes) {
            return Some(0);
        }
        // A number that is not aligned with the line numbers is an operand.
        let previous_start = self.gutter.measure_line(previous.bytes).map_or(0, |(length, _)| length);
        let is_aligned =
            |(length, _): &(usize, _)| length.abs_diff(previous_start) <= 1 || !is_operand_list(line.bytes, false);
        let (start, sign) = self.gutter.measure_line(line.bytes).filter(is_aligned).unwrap_or((0, None));
        if !is_kept
            || self.has_number_lines && is_number_line(line.bytes)
            || sign == Some(b'-') && self.gutter.skips_removed_lines
        {
            return None;
        }
        let content = self.gutter.strip_border(&line.bytes[start..]).trim_ascii();
        let is_wrapped = would_overflow(previous.bytes, content, self.max_line_length);
        let is_after_header = previous.is_at_least(AnchorKind::Header);
        let is_continuation = is_joined_function_end(content)
            || is_after_header && is_generator_suffix(content)
            || (is_in_module || is_wrapped) && is_operand_list(content, is_in_module && is_wrapped && !is_after_header);
        is_continuation.then_some(start)
    }

    /// Returns the offset of the content in `line`, or `None` if the line is noise.
    fn find_content_start(&self, line: &Line, is_in_module: bool) -> Option<usize> {
        let anchored_start = self.gutter.find_content_start(line);
        let (start, sign) = match anchored_start {
            Some(start) => (start, line.split_diff_sign().0),
            None => self.gutter.measure_line(line.bytes).unwrap_or((0, None)),
        };
        let content = self.gutter.strip_border(&line.bytes[start..]).trim_ascii();
        let is_anchored = anchored_start.is_some();
        let is_kept = match self.style {
            _ if sign == Some(b'-') && self.gutter.skips_removed_lines => false,
            Style::Assembly if is_anchored => is_in_module || line.is_at_least(AnchorKind::Instruction),
            Style::Assembly => {
                self.is_strict || content.starts_with(b";") || self.style.resembles_instruction(content, is_in_module)
            }
            Style::Glslang => is_anchored && is_in_module || self.style.resembles_instruction(content, is_in_module),
        };
        is_kept.then_some(start)
    }
}
