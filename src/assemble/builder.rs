//! A module under construction: its words so far, and the diagnostics of its text.

use super::suggest::format_suggestion;
use super::text::InputText;
use crate::diagnostic::{Diagnostic, DiagnosticKind, SourceLocation};
use crate::limits;
use crate::lines::{count_columns, count_line_feeds, get_first_line};
use crate::module::{Assumptions, HEADER_WORDS, Header, MAGIC, Module, PLACEHOLDER_OPCODE, WordIndex};

const MAX_WORD_COUNT: usize = 0xFFFF;

pub struct ModuleBuilder<'a> {
    text: InputText<'a>,
    pub words: Vec<u32>,
    /// The word index and the text offset of each instruction.
    instruction_starts: Vec<(WordIndex, u32)>,
    diagnostics: Vec<ParseDiagnostic>,
    /// The number of diagnostics beyond the limit.
    omitted_count: usize,
    /// The number of instructions with a syntax error.
    placeholder_count: usize,
    /// Whether the current instruction has an error.
    pub has_error: bool,
}

/// A diagnostic whose text offset has not been converted to a line and column yet.
struct ParseDiagnostic {
    word_index: WordIndex,
    offset: usize,
    kind: DiagnosticKind,
    message: String,
}

/// A decoder diagnostic, restated in terms of the text.
pub struct Explanation {
    pub kind: DiagnosticKind,
    /// The text offset relative to the start of the instruction.
    pub offset: usize,
    pub message: String,
}

impl From<DiagnosticKind> for Explanation {
    fn from(kind: DiagnosticKind) -> Self {
        Self { kind, offset: 0, message: kind.to_string() }
    }
}

impl<'a> ModuleBuilder<'a> {
    pub fn new(text: InputText<'a>) -> Self {
        let mut words = Vec::with_capacity(text.bytes.len() / 8);
        words.extend([MAGIC, 0, 0, 0, 0]);
        Self {
            text,
            words,
            instruction_starts: Vec::with_capacity(text.bytes.len() / 32),
            diagnostics: Vec::new(),
            omitted_count: 0,
            placeholder_count: 0,
            has_error: false,
        }
    }

    /// Returns the word index of the current instruction.
    #[inline]
    pub fn instruction_word_index(&self) -> WordIndex {
        self.instruction_starts.last().map_or(WordIndex::new(HEADER_WORDS), |(word_index, _)| *word_index)
    }

    /// Returns the number of words that the current instruction has so far.
    #[inline]
    pub fn instruction_word_count(&self) -> usize {
        self.words.len() - self.instruction_word_index().get()
    }

    /// Removes the words of the current instruction that exceed `word_count`.
    pub fn truncate_instruction(&mut self, word_count: usize) {
        self.words.truncate(self.instruction_word_index().get().saturating_add(word_count));
    }

    /// Returns the text offset of the current instruction.
    pub fn instruction_text_offset(&self) -> usize {
        self.instruction_starts.last().map_or(0, |(_, offset)| *offset as usize)
    }

    #[inline]
    pub fn begin_instruction(&mut self, offset: usize) {
        self.instruction_starts.push((WordIndex::new(self.words.len()), offset as u32));
        self.words.push(0);
        self.has_error = false;
    }

    /// Completes the current instruction. If it has an error, replaces it with a one-word placeholder and returns
    /// false.
    #[inline]
    pub fn end_instruction(&mut self, opcode: u32) -> bool {
        let word_count = self.instruction_word_count();
        if word_count > MAX_WORD_COUNT {
            self.report_error(self.instruction_text_offset(), || {
                format!("word count {word_count} exceeds the limit of {MAX_WORD_COUNT}")
            });
        }
        if self.has_error {
            self.truncate_instruction(1);
            self.placeholder_count += 1;
        }
        self.patch_word_count(if self.has_error { PLACEHOLDER_OPCODE } else { opcode });
        !self.has_error
    }

    /// Sets the current instruction's first word to its word count and `opcode`.
    #[inline]
    pub fn patch_word_count(&mut self, opcode: u32) {
        let start = self.instruction_word_index();
        self.words[start] = (self.instruction_word_count() as u32) << 16 | opcode;
    }

    pub fn push_string(&mut self, string: &[u8]) {
        let start = self.words.len();
        self.words.resize(start + string.len() / 4 + 1, 0);
        bytemuck::cast_slice_mut(&mut self.words[start..])[..string.len()].copy_from_slice(string);
    }

    /// Returns a spelling suggestion for `token` among `names`. It is empty once the limit on suggestions is reached.
    pub fn suggest_name(&self, token: &[u8], prefix: &str, names: impl Iterator<Item = &'static str>) -> String {
        if self.diagnostics.len() < limits::MAX_SUGGESTIONS {
            format_suggestion(token, prefix, names)
        } else {
            String::new()
        }
    }

    #[cold]
    pub fn report_error(&mut self, offset: usize, message: impl FnOnce() -> String) {
        self.push_diagnostic(offset, DiagnosticKind::SyntaxError, message);
        self.has_error = true;
    }

    /// Warns that the disassembly omits information that the original module had.
    pub fn report_information_loss(&mut self, offset: usize, message: &str) {
        self.push_diagnostic(offset, DiagnosticKind::LossyText, || message.into());
    }

    fn push_diagnostic(&mut self, offset: usize, kind: DiagnosticKind, message: impl FnOnce() -> String) {
        // The first error is recorded even if warnings have reached the limit.
        let is_first_error = kind == DiagnosticKind::SyntaxError && self.placeholder_count == 0 && !self.has_error;
        if self.diagnostics.len() < limits::MAX_DIAGNOSTICS || is_first_error {
            self.diagnostics.push(ParseDiagnostic {
                word_index: self.instruction_word_index(),
                offset,
                kind,
                message: message(),
            });
        } else {
            self.omitted_count += 1;
        }
    }

    /// Decodes the words into a module. `explain` receives each decoder diagnostic, and the text from its instruction
    /// on.
    pub fn finish(
        mut self,
        header: Header,
        assumptions: Assumptions,
        explain: &mut dyn FnMut(DiagnosticKind, &[u8]) -> Explanation,
    ) -> Module {
        self.words[1..HEADER_WORDS].copy_from_slice(&[header.version, header.generator, header.bound, header.schema]);
        let byte_length = self.words.len() * 4;
        let mut module = Module::from_assembled_words(std::mem::take(&mut self.words), byte_length, assumptions);

        let is_placeholder =
            |diagnostic: &Diagnostic| diagnostic.kind == DiagnosticKind::UnknownOpcode(PLACEHOLDER_OPCODE);
        let (header_diagnostics, instruction_diagnostics) =
            module.diagnostics().split_at(module.get_diagnostics_at(None).len());
        let mut located_diagnostics = header_diagnostics.to_vec();
        for diagnostic in instruction_diagnostics.iter().filter(|diagnostic| !is_placeholder(diagnostic)) {
            let word_index = WordIndex::new(diagnostic.byte_offset / 4);
            let statement_index = self.instruction_starts.partition_point(|(start, _)| *start <= word_index) - 1;
            let start = self.instruction_starts[statement_index].1 as usize;
            let Explanation { kind, offset, message } = explain(diagnostic.kind, &self.text.bytes[start..]);
            self.diagnostics.push(ParseDiagnostic { word_index, offset: start + offset, kind, message });
        }
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.offset);
        // A placeholder instruction has already been counted for its syntax error.
        let omitted_placeholder_count = self
            .placeholder_count
            .saturating_sub(instruction_diagnostics.iter().filter(|diagnostic| is_placeholder(diagnostic)).count());
        let omitted_count =
            self.omitted_count + module.omitted_diagnostic_count().saturating_sub(omitted_placeholder_count);

        let mut text_location = TextLocation { offset: 0, line: self.text.first_line, line_start: 0, column: 1 };
        for ParseDiagnostic { word_index, offset, kind, message } in self.diagnostics {
            text_location.advance(self.text.bytes, offset);
            let TextLocation { line, column, .. } = text_location;
            let source_line = text_location.get_source_line(self.text.bytes);
            let location = SourceLocation { line, column, message, line_text: source_line };
            let byte_offset = word_index.get() * 4;
            located_diagnostics.push(Diagnostic {
                source_location: Some(Box::new(location)),
                ..Diagnostic::new(kind, module.find_instruction_at_offset(byte_offset), byte_offset)
            });
        }
        module.replace_diagnostics(located_diagnostics, omitted_count);
        module
    }
}

/// A location that only advances, so that many errors on one long line take linear time.
struct TextLocation {
    offset: usize,
    line: usize,
    line_start: usize,
    column: usize,
}

impl TextLocation {
    fn advance(&mut self, text: &[u8], offset: usize) {
        let consumed = &text[self.offset..offset];
        if let Some(line_end) = memchr::memrchr(b'\n', consumed) {
            self.line += count_line_feeds(consumed);
            self.line_start = self.offset + line_end + 1;
            (self.offset, self.column) = (self.line_start, 1);
        }
        self.column += count_columns(&text[self.offset..offset]);
        self.offset = offset;
    }

    /// Returns the current line of `text`, truncated to the maximum row length.
    fn get_source_line(&self, text: &[u8]) -> String {
        let line = text[self.line_start..].trim_ascii_start();
        String::from_utf8_lossy(get_first_line(&line[..line.len().min(limits::MAX_ROW_BYTES)]).trim_ascii_end()).into()
    }
}
