//! The comments of spirv-dis's `--comment` and `--offsets`, and the error comments on malformed instructions.

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::options::Options;
use super::printer::Printer;
use super::sink::{Sink, Token};
use super::terminal::escape_control_characters;
use crate::diagnostic::Severity;
use crate::grammar::Class;
use crate::module::{Id, Instruction};
use crate::number::{write_formatted, write_hex_word};

const MIN_COLUMN: usize = 50;
const MAX_SHARED_COLUMN: usize = 256;

#[derive(Default)]
pub struct Comments<S> {
    /// The text of the `OpDecorate` instructions so far, by target.
    decorations: HashMap<Id, S>,
    /// The column of the previous line's comment, with which the next one is aligned.
    column: usize,
    written_titles: Vec<&'static str>,
}

impl<S: Sink> Comments<S> {
    /// Writes the section or function title that precedes `instruction`, if any.
    pub fn write_title(&mut self, printer: Printer, instruction: Instruction, options: Options, sink: &mut S) {
        let is_intel_type = || instruction.opcode.is_some_and(|opcode| opcode.name.ends_with("INTEL"));
        let title = match (instruction.class(), instruction.op()) {
            (_, Op::Function) => "Function ",
            (_, Op::DecorationGroup | Op::TypeForwardPointer) => return,
            (Class::Annotation, _) => "Annotations",
            (Class::Debug, _) => "Debug Information",
            (Class::Type, _) if !is_intel_type() => "Types, variables and constants",
            _ => return,
        };
        let function = instruction.result_id().filter(|_| instruction.op() == Op::Function);
        if function.is_none() {
            if self.written_titles.contains(&title) {
                return;
            }
            self.written_titles.push(title);
        }
        sink.push(if function.is_some() && options.nested_indent { "\n\n" } else { "\n" });
        sink.push_spaces(options.indent_width());
        sink.push("; ");
        sink.push(title);
        if let Some(id) = function {
            let percent_sign = sink.text().len();
            printer.write_id(id, sink.text());
            sink.text().remove(percent_sign);
        }
        sink.push("\n");
    }

    /// Writes the comment of `instruction`, if any, at the end of the line that starts at the byte offset `line_start`.
    pub fn write_trailing_comment(
        &mut self,
        printer: Printer,
        instruction: Instruction,
        options: Options,
        line_start: usize,
        sink: &mut S,
    ) {
        let line_end = sink.text().len();
        let column = std::mem::take(&mut self.column);
        let mut begin_comment = |sink: &mut S| {
            if sink.text().len() > line_end {
                return sink.push(", ");
            }
            let length = measure_visible_length(&sink.text()[line_start..]);
            let column = (length + 2).max(column).max(MIN_COLUMN).next_multiple_of(4);
            self.column = column.min(MAX_SHARED_COLUMN);
            sink.push_spaces(column - length);
            sink.push("; ");
        };
        if options.offsets {
            begin_comment(sink);
            let offset = printer.module.get_byte_offset(instruction.index) as u32;
            sink.write_token(Token::ByteOffset, |text| {
                text.extend_from_slice(b"0x");
                write_hex_word(text, offset);
            });
        }
        if options.comments {
            match (instruction.op(), instruction.operand_ids()) {
                (Op::Name, [id, ..]) => {
                    begin_comment(sink);
                    write_formatted(sink.text(), format_args!("id %{id}"));
                }
                (Op::Decorate, [id, ..]) => {
                    let decorations = self.decorations.entry(*id).or_default();
                    let separator = if decorations.text().is_empty() { "" } else { ", " };
                    decorations.push(separator);
                    printer.write_operands_from(instruction, 2, decorations);
                }
                _ => {}
            }
            if let Some(decorations) = instruction.result_id().and_then(|id| self.decorations.get_mut(&id)) {
                begin_comment(sink);
                sink.text().extend_from_slice(decorations.text());
            }
        }
        for diagnostic in printer.module.get_diagnostics_at(Some(instruction.index)) {
            if diagnostic.kind.severity() == Severity::Error {
                begin_comment(sink);
                sink.push(&format!("error: {}", escape_control_characters(diagnostic.message().as_bytes(), &[])));
            }
        }
    }

    pub fn reset_column(&mut self) {
        self.column = 0;
    }
}

/// Returns the length of `line` in bytes without ANSI color sequences, which run from an escape to an `m`.
fn measure_visible_length(mut line: &[u8]) -> usize {
    let mut length = 0;
    while let Some(escape) = memchr::memchr(0x1b, line) {
        length += escape;
        line = memchr::memchr(b'm', &line[escape..]).map_or(&[], |end| &line[escape + end + 1..]);
    }
    length + line.len()
}
