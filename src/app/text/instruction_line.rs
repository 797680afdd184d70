//! Renders an instruction in a row: aligned, indented and highlighted, with hints and notes.

use std::ops::Range;

use super::{Find, Formatter, Highlight, InstructionFormat, InstructionStyle, Row, SpanStyle, TextSpan, notes};
use crate::app::options::DisplayOption;
use crate::diagnostic::{Diagnostic, Severity};
use crate::disassemble::{Margin, Token, glslang, words};
use crate::limits;
use crate::module::InstructionIndex;

/// Wide enough for most names, and narrow enough to leave room for operands.
const NAMED_OPCODE_COLUMN: usize = 19;

/// Renders the line at `line_index` of the instruction at `instruction_index`.
pub fn render_instruction(
    formatter: Formatter,
    style: InstructionStyle,
    find: Option<&Find>,
    instruction_index: InstructionIndex,
    line_index: u32,
) -> Vec<TextSpan> {
    let instruction = formatter.module().get_instruction(instruction_index);
    let printed = style.print_instruction(instruction);
    let range =
        if style.is_multiline(instruction) { get_line_range(&printed.text, line_index) } else { 0..printed.text.len() };
    let highlights =
        find.map_or_default(|find| find.list_highlights(instruction_index.get(), &printed.text, range.clone()));
    let text = formatter.split_line(&printed, range, &highlights);
    let create_alignment = |width| TextSpan::new(SpanStyle::Alignment, " ".repeat(width));
    let opcode_column = get_opcode_column(formatter, style);
    if line_index > 0 {
        return [vec![create_alignment(opcode_column)], text].concat();
    }
    if style.format == InstructionFormat::Binary {
        return text;
    }

    let opcode = printed.tokens.iter().find(|(token, _)| !matches!(token, Token::ResultId(_)));
    let mut spans = vec![create_alignment(opcode_column.saturating_sub(opcode.map_or(0, |(_, range)| range.start)))];
    let mut nesting = Some(get_nesting(formatter, instruction_index)).filter(|width| *width > 0);
    let mut text = text.into_iter().peekable();
    while let Some(span) = text.next() {
        let (span_style, id) = (span.style, span.id);
        if let Some(width) = nesting.take_if(|_| matches!(span_style, SpanStyle::Token(_))) {
            spans.push(TextSpan::plain(" ".repeat(width)));
        }
        // The padding of glslang's columns counts as alignment, which a narrow screen hides.
        if span_style == SpanStyle::Plain
            && span.highlight == Highlight::None
            && let Some(offset) = span.text.find("   ").filter(|offset| span.text[*offset..].trim().is_empty())
        {
            spans.extend([
                TextSpan::plain(&span.text[..=offset]),
                TextSpan::new(SpanStyle::Alignment, &span.text[offset + 1..]),
            ]);
        } else {
            spans.push(span);
        }
        // A highlight can split an ID into two spans, and a result needs no hint in its own row.
        let ends_token = text.peek().is_none_or(|next| next.id != id);
        if let Some(id) = id
            && formatter.options.has(DisplayOption::Hints)
            && ends_token
            && Some(id) != instruction.result_id()
        {
            spans.extend(formatter.format_hint(id).map(|hint| TextSpan::new(SpanStyle::Hint, hint)));
        }
    }
    if formatter.options.has(DisplayOption::Notes) {
        let note = notes::format_line_note(formatter.analysis(), instruction, style.is_glslang());
        spans.extend(formatter.format_annotated(&note, SpanStyle::Note));
    }
    if style.is_glslang() {
        let loss = glslang::describe_information_loss(formatter.module(), instruction);
        spans.extend(loss.map(|loss| TextSpan::new(SpanStyle::Diagnostic(Severity::Warning), format!(" ◂ {loss}"))));
    }
    spans
}

/// Returns the width of an instruction's nested indentation, which is 0 unless that option is enabled.
pub fn get_nesting(formatter: Formatter, instruction_index: InstructionIndex) -> usize {
    if !formatter.options.has(DisplayOption::NestedIndent)
        || !formatter.options.is_applicable(DisplayOption::NestedIndent)
    {
        return 0;
    }
    let cfg = formatter.analysis().logical_layout().get_section(instruction_index).get_control_flow(formatter.module());
    cfg.find_containing_block(instruction_index)
        .map_or(0, |block| Margin::get_nesting_width(block, instruction_index).min(2 * limits::MAX_INDENT_DEPTH))
}

fn get_opcode_column(formatter: Formatter, style: InstructionStyle) -> usize {
    let widest_result = "% = ".len() + formatter.module().len().max(1).ilog10() as usize + 1;
    match style.format {
        InstructionFormat::Binary => words::NAME_WIDTH,
        _ if style.is_glslang() => 0,
        _ if formatter.options.has(DisplayOption::Names) => NAMED_OPCODE_COLUMN,
        _ => widest_result + 2,
    }
}

/// Returns the range of the line at `line_index` in `text`, without its line break.
pub fn get_line_range(text: &[u8], line_index: u32) -> Range<usize> {
    let mut line_feeds = memchr::memchr_iter(b'\n', text);
    let start = line_index
        .checked_sub(1)
        .map_or(0, |previous| line_feeds.nth(previous as usize).map_or(text.len(), |offset| offset + 1));
    let end = line_feeds.next().map_or(text.len(), |offset| offset - usize::from(text[start..offset].ends_with(b"\r")));
    start..end
}

/// Returns the row that shows `diagnostic`.
pub fn get_diagnostic_row(style: InstructionStyle, diagnostic: &Diagnostic) -> Row {
    let module = style.printer.module;
    let instruction_index = diagnostic.instruction_index.or_else(|| {
        let last_index = module.end_index().previous().filter(|_| !diagnostic.is_in_header())?;
        Some(module.find_instruction_at_offset(diagnostic.byte_offset).unwrap_or(last_index))
    });
    // The header has a line for each of its words, except that glslang's has none for the magic number.
    let line_index = if diagnostic.is_in_header() { diagnostic.byte_offset as u32 / 4 } else { 0 };
    let header_row = Row::header_line(line_index.saturating_sub(style.is_glslang().into()));
    instruction_index.map_or(header_row, Row::first_line)
}
