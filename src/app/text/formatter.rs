//! Formats IDs, instructions and messages as [`TextSpan`]s.

use std::iter::Peekable;
use std::ops::Range;

use super::{Highlight, IdKind, SpanStyle, TextSpan, notes};
use crate::analysis::{Analysis, AnnotatedText, MemberRef, Section};
use crate::app::format::format_count;
use crate::app::options::{DisplayOption, DisplayOptions};
use crate::app::project::Document;
use crate::disassemble::{Margin, Printer, SpanSink, Token};
use crate::limits;
use crate::module::{Id, InstructionIndex, Module, OperandValue};

#[derive(Clone, Copy)]
pub struct Formatter<'a> {
    pub document: &'a Document,
    pub options: DisplayOptions,
}

impl<'a> Formatter<'a> {
    pub fn analysis(self) -> &'a Analysis {
        &self.document.analysis
    }

    pub fn module(self) -> &'a Module {
        self.document.module()
    }

    /// A printer in the style of spirv-dis. The wide columns of glslang's style fit only the disassembly.
    pub fn printer(self) -> Printer<'a> {
        let names = self.options.has(DisplayOption::Names).then(|| self.analysis().names());
        Printer { module: self.module(), names, glslang: None }
    }

    /// Returns a span that shows `text` and links to `id`.
    pub fn create_link(self, id: Id, text: impl AsRef<[u8]>) -> TextSpan {
        TextSpan::new(SpanStyle::Id(IdKind::classify(self.module(), id)), text).with_id(id)
    }

    /// Formats `id` as the disassembly does.
    pub fn format_id(self, id: Id) -> TextSpan {
        let mut text = Vec::new();
        self.printer().write_id(id, &mut text);
        self.create_link(id, text)
    }

    /// Formats `id` by its source-level name, if it has one.
    pub fn format_name(self, id: Id) -> TextSpan {
        self.create_link(id, self.analysis().format_label(id))
    }

    pub fn format_type(self, type_id: Id) -> TextSpan {
        self.create_link(type_id, self.analysis().format_type(type_id))
    }

    pub fn format_member(self, member: MemberRef) -> TextSpan {
        TextSpan::new(SpanStyle::Member(member.1), &*self.analysis().get_member_name(member)).with_id(member.0)
    }

    /// Formats the operands of an instruction from `word_offset` on.
    pub fn format_operands(self, instruction_index: InstructionIndex, word_offset: usize) -> Vec<TextSpan> {
        let mut printed = SpanSink::default();
        self.printer().write_operands_from(self.module().get_instruction(instruction_index), word_offset, &mut printed);
        self.split_line(&printed, 0..printed.text.len(), &[])
    }

    pub fn format_operand_value(self, value: OperandValue) -> Vec<TextSpan> {
        let mut printed = SpanSink::default();
        self.printer().write_operand(value, &mut printed);
        self.split_text(&printed, 0..printed.text.len(), &[])
    }

    /// Formats an instruction on one line, without a margin.
    pub fn format_instruction(self, instruction_index: InstructionIndex) -> Vec<TextSpan> {
        let mut printed = SpanSink::default();
        self.printer().write_instruction(
            self.module().get_instruction(instruction_index),
            Margin::default(),
            &mut printed,
        );
        self.split_line(&printed, 0..printed.text.len(), &[])
    }

    /// Formats an instruction for a narrow list: an access chain as its path, and any other without its result type,
    /// unless that is `selected_id`.
    pub fn format_brief_instruction(
        self,
        instruction_index: InstructionIndex,
        selected_id: Option<Id>,
    ) -> Vec<TextSpan> {
        let instruction = self.module().get_instruction(instruction_index);
        if let Some((id, path)) =
            instruction.result_id().and_then(|id| Some((id, self.analysis().format_access_path(id)?)))
        {
            return [vec![self.format_id(id), TextSpan::plain(" = ")], self.format_annotated(&path, SpanStyle::Plain)]
                .concat();
        }
        let mut spans = self.format_instruction(instruction_index);
        // The spans are the result, the equals sign, the opcode, a space and the result type.
        if spans
            .get(4)
            .is_some_and(|span| span.id.is_some() && span.id == instruction.result_type() && span.id != selected_id)
        {
            spans.drain(3..5);
        }
        spans
    }

    /// Formats `text` in `style`. Its links look like other IDs only if `style` is plain.
    pub fn format_annotated(self, text: &AnnotatedText, style: SpanStyle) -> Vec<TextSpan> {
        let (mut spans, mut offset) = (Vec::new(), 0);
        for (range, id) in &text.id_spans {
            let link = self.create_link(*id, &text.text[range.clone()]);
            spans.push(TextSpan::new(style, &text.text[offset..range.start]));
            spans.push(if style == SpanStyle::Plain { link } else { TextSpan { style, ..link } });
            offset = range.end;
        }
        spans.push(TextSpan::new(style, &text.text[offset..]));
        spans.retain(|span| !span.text.is_empty());
        spans
    }

    /// Formats a diagnostic's `message` with each ID as a link. An ID in parentheses follows a type's name, so it
    /// stays a number.
    pub fn format_message(self, message: &str, style: SpanStyle) -> Vec<TextSpan> {
        let mut segments = message.split('%');
        let mut annotated = AnnotatedText { text: segments.next().unwrap_or_default().into(), id_spans: Vec::new() };
        for segment in segments {
            let is_delimiter = |character: char| !character.is_ascii_alphanumeric() && character != '_';
            let (token, rest) = segment.split_at(segment.find(is_delimiter).unwrap_or(segment.len()));
            let (start, id) = (annotated.text.len(), token.parse().ok().map(Id));
            let name = id.filter(|_| !annotated.text.ends_with('(')).map(|id| self.format_id(id).text);
            annotated.text += &name.filter(|name| name.starts_with('%')).unwrap_or_else(|| format!("%{token}"));
            annotated.id_spans.extend(id.map(|id| (start..annotated.text.len(), id)));
            annotated.text += rest;
        }
        self.format_annotated(&annotated, style)
    }

    /// Returns `None` for a hint that only repeats the name, as "3" would for `%int_3`.
    pub fn format_hint(self, id: Id) -> Option<String> {
        let name = self.printer().names.and_then(|names| names.get(id)).unwrap_or_default();
        let repeats_name =
            |hint: &str| name.strip_suffix(hint.as_bytes()).is_some_and(|prefix| matches!(prefix, [] | [.., b'_']));
        notes::format_hint(self.analysis(), id).filter(|hint| !repeats_name(hint))
    }

    /// Formats each decoration of `id`, or of its member at `member_index`.
    pub fn format_decorations(self, id: Id, member_index: Option<u32>) -> impl Iterator<Item = Vec<TextSpan>> {
        let decorations = self.analysis().annotations().get_decorations(id, member_index);
        decorations.take(limits::MAX_INSPECTED_DECORATIONS).map(move |decoration| {
            let group = decoration
                .group_id
                .into_iter()
                .flat_map(|group| [TextSpan::note("through group "), self.format_id(group)]);
            self.format_operands(decoration.instruction.index, decoration.word_offset)
                .into_iter()
                .chain(group)
                .collect()
        })
    }

    /// Formats a function's signature, or another section's title.
    pub fn format_heading(self, section: &Section) -> Vec<TextSpan> {
        match section.function_id() {
            Some(function) => self.format_annotated(&self.analysis().format_signature(function), SpanStyle::Plain),
            None => vec![TextSpan::plain(section.kind.title())],
        }
    }

    pub fn format_section_name(self, section: &Section) -> String {
        section.function_id().map_or_else(|| section.kind.title().into(), |id| self.analysis().format_label(id))
    }

    /// Splits `range` of `printed` into spans, truncated to [`limits::MAX_ROW_BYTES`].
    pub fn split_line(
        self,
        printed: &SpanSink,
        range: Range<usize>,
        highlights: &[(Range<usize>, Highlight)],
    ) -> Vec<TextSpan> {
        let end = range.end.min(range.start + limits::MAX_ROW_BYTES);
        let mut spans = self.split_text(printed, range.start..end, highlights);
        if end < range.end {
            spans.push(TextSpan::note(format!("… {} more", format_count(range.end - end, "byte"))));
        }
        spans
    }

    /// Splits `range` of `printed` wherever a token or one of the sorted `highlights` starts or ends.
    fn split_text(
        self,
        printed: &SpanSink,
        range: Range<usize>,
        highlights: &[(Range<usize>, Highlight)],
    ) -> Vec<TextSpan> {
        let mut tokens = printed.tokens.iter().map(|(token, range)| (range, *token)).peekable();
        let mut highlights = highlights.iter().map(|(range, highlight)| (range, *highlight)).peekable();
        let (mut spans, mut offset) = (Vec::new(), range.start);
        while offset < range.end {
            let (token, token_boundary) = find_covering_range(&mut tokens, offset);
            let (highlight, highlight_boundary) = find_covering_range(&mut highlights, offset);
            let end = range.end.min(token_boundary).min(highlight_boundary);
            let text = &printed.text[offset..end];
            let span = match token {
                Some(Token::ResultId(id) | Token::Id(id)) => self.create_link(id, text),
                Some(Token::Member((id, member_index))) => {
                    TextSpan::new(SpanStyle::Member(member_index), text).with_id(id)
                }
                Some(token) => TextSpan::new(SpanStyle::Token(token), text),
                None => TextSpan::plain(text),
            };
            let operand =
                printed.operand_starts[..printed.operand_starts.partition_point(|(start, _)| *start <= offset)].last();
            let word_offset = token.and(operand).map(|(_, word_offset)| *word_offset);
            spans.push(TextSpan { highlight: highlight.unwrap_or(Highlight::None), word_offset, ..span });
            offset = end;
        }
        spans
    }
}

/// Returns the value of the range that covers `offset`, and the next offset at which that changes.
fn find_covering_range<'a, T: Copy>(
    ranges: &mut Peekable<impl Iterator<Item = (&'a Range<usize>, T)>>,
    offset: usize,
) -> (Option<T>, usize) {
    while ranges.next_if(|(range, _)| range.end <= offset).is_some() {}
    match ranges.peek() {
        Some((range, value)) if range.start <= offset => (Some(*value), range.end),
        Some((range, _)) => (None, range.start),
        None => (None, usize::MAX),
    }
}
