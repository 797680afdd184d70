//! Disassembly in the style of spirv-dis or glslang, either verbatim or with noise from web pages, mail, diffs and
//! logs.

mod classified_lines;
mod cleaner;
mod continuation;
mod gutter;
mod normalize;
mod style;

pub use continuation::{has_opcode, is_disassembly_line, would_overflow};

use self::style::Style;
use super::context::{ImportContext, ImportResult};
use super::format::InputFormat;
use crate::assemble::{self, AssembledModule, IdAssignments, InputText, glslang};
use crate::lines::{count_line_feeds, split_lines};

/// The maximum length in bytes of the compiler messages before glslang disassembly.
const MAX_PREAMBLE_LENGTH: usize = 64 << 10;
/// The maximum length in bytes of a text that consists of only a header.
const MAX_HEADER_LENGTH: usize = 200;

/// The result of a verbatim parse that had errors. It is reused if noise removal does not change the text.
pub struct FailedParse<'a> {
    style: Style,
    text: InputText<'a>,
    assembled: AssembledModule,
}

/// Imports `text` unmodified if it is one module without syntax errors, so that no string operand is normalized.
/// Otherwise stores the result in `failed_parse`.
pub fn import_verbatim<'a>(
    context: &mut ImportContext,
    text: InputText<'a>,
    failed_parse: &mut Option<FailedParse<'a>>,
) -> ImportResult {
    let Some((style, start)) = find_verbatim_start(text.bytes) else { return Ok(false) };
    if find_module_starts(text.bytes, style).len() > 1 {
        return Ok(false);
    }
    let (before, bytes) = text.bytes.split_at(start);
    let disassembly = InputText { bytes, first_line: text.first_line + count_line_feeds(before) };
    let assembled = parse_module(style, disassembly);
    // A header that is followed by nothing may have lost its instructions to a gutter.
    if assembled.module.has_syntax_errors() || assembled.module.is_empty() && split_lines(bytes).nth(8).is_some() {
        *failed_parse = Some(FailedParse { style, text: disassembly, assembled });
        return Ok(false);
    }
    context.skip_text(InputText { bytes: before, ..text });
    context.add_module(style.input_format(), assembled.module, assembled.names)?;
    Ok(true)
}

/// Returns the probable style of `text`, and the offset at which its disassembly starts.
fn find_verbatim_start(text: &[u8]) -> Option<(Style, usize)> {
    let is_header =
        text.len() < MAX_HEADER_LENGTH && text.trim_ascii_start().starts_with(Style::Assembly.header_prefix());
    let mut lines = split_lines(text);
    let is_assembly = loop {
        let Some((_, line)) = lines.next() else { break is_header };
        match line.trim_ascii() {
            [] | [b';', ..] => {}
            content => break matches!(content, [b'%' | b'!', ..] | [b'O', b'p', b'A'..=b'Z', ..]),
        }
    };
    if is_assembly {
        return Some((Style::Assembly, 0));
    }
    let starts = find_module_starts(&text[..text.len().min(MAX_PREAMBLE_LENGTH)], Style::Glslang);
    Some((Style::Glslang, *starts.first()?))
}

/// Removes the noise from `text`, and imports each module that remains.
pub fn import_with_noise(
    context: &mut ImportContext,
    text: InputText<'_>,
    failed_parse: Option<FailedParse<'_>>,
) -> ImportResult {
    let cleaned = {
        let normalized = normalize::normalize_characters(text.bytes);
        cleaner::remove_noise(InputText { bytes: &normalized, ..text }, &mut context.output.skipped_lines)
    };
    let Some(cleaned) = cleaned else { return Ok(false) };
    let text = InputText { bytes: &cleaned.text, ..text };
    let import = |context: &mut ImportContext| add_modules(context, cleaned.style, text, failed_parse);
    if cleaned.was_commented_out { context.import_nested(InputFormat::Comments, import) } else { import(context) }
}

fn add_modules(
    context: &mut ImportContext,
    style: Style,
    text: InputText<'_>,
    mut failed_parse: Option<FailedParse<'_>>,
) -> ImportResult {
    let ends = find_module_starts(text.bytes, style).into_iter().chain([text.bytes.len()]);
    let (mut start, mut first_line, mut is_found) = (0, text.first_line, false);
    for (part_index, end) in ends.enumerate() {
        let part = InputText { bytes: &text.bytes[std::mem::replace(&mut start, end)..end], first_line };
        let AssembledModule { module, names } =
            match failed_parse.take_if(|failed_parse| failed_parse.matches_text(style, part)) {
                Some(failed_parse) => failed_parse.assembled,
                None => parse_module(style, part),
            };
        first_line += count_line_feeds(part.bytes);
        // Every part but the first has a header.
        if part_index > 0 || !module.is_empty() {
            context.add_module(style.input_format(), module, names)?;
            is_found = true;
        }
    }
    Ok(is_found)
}

impl FailedParse<'_> {
    /// Whether this is the result of parsing `cleaned`, to which the cleaner has appended a line feed.
    fn matches_text(&self, style: Style, cleaned: InputText) -> bool {
        (style, cleaned.first_line) == (self.style, self.text.first_line)
            && cleaned.bytes.strip_suffix(b"\n") == Some(self.text.bytes)
    }
}

fn parse_module(style: Style, text: InputText<'_>) -> AssembledModule {
    match style {
        Style::Assembly => assemble::assemble(text, &IdAssignments::new()),
        Style::Glslang => glslang::assemble_disassembly(text),
    }
}

/// Returns the offsets of the lines that start a header.
fn find_module_starts(text: &[u8], style: Style) -> Vec<usize> {
    let mut starts = Vec::new();
    for offset in memchr::memmem::find_iter(text, style.header_prefix()) {
        let indent = text[..offset].iter().rev().take_while(|byte| **byte == b' ').count();
        let after = text[offset + style.header_prefix().len()..].iter().find(|byte| **byte != b' ');
        let is_whole_line = style == Style::Glslang || after.is_none_or(|byte| *byte == b'\n');
        starts.extend(
            (matches!(text[..offset - indent].last(), None | Some(b'\n')) && is_whole_line).then_some(offset - indent),
        );
    }
    starts
}
