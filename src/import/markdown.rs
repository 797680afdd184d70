//! Markdown fenced code blocks. Each block is imported separately.

use super::context::{ImportContext, ImportResult};
use super::format::InputFormat;
use crate::assemble::InputText;
use crate::lines::split_lines;

pub fn import_modules(context: &mut ImportContext, text: InputText<'_>) -> ImportResult {
    let (mut blocks, mut open_block) = (Vec::new(), None);
    for (start, line) in split_lines(text.bytes) {
        match (open_block, parse_fence(line)) {
            (None, Some((marker, _))) => open_block = Some((marker, text.bytes.len().min(start + line.len() + 1))),
            (Some((opening_marker, content_start)), Some((marker, []))) if marker.starts_with(opening_marker) => {
                blocks.push(content_start..start);
                open_block = None;
            }
            _ => {}
        }
    }
    // An unclosed fence is ignored, because it may be the end of a block whose start was not copied.
    context.import_ranges(InputFormat::Markdown, text, blocks)
}

/// If `line` is a code fence, returns its run of backticks or tildes and its info string.
pub fn parse_fence(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = &line[line.iter().position(|byte| !matches!(byte, b' ' | b'\t' | b'>'))?..];
    let length = line.iter().take_while(|byte| **byte == line[0]).count();
    (length >= 3 && b"`~".contains(&line[0])).then(|| (&line[..length], line[length..].trim_ascii()))
}
