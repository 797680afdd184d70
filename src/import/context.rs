//! The state that all importers share during one import.

use std::io::{self, Read};
use std::ops::Range;

use super::error::ImportError;
use super::format::InputFormat;
use super::output::{ImportOutput, ImportedModule};
use super::unsupported::UnsupportedFormat;
use crate::assemble::{InputText, SymbolNames};
use crate::limits;
use crate::lines::{count_line_feeds, split_lines};
use crate::module::Module;

const DECOMPRESSION_BUFFER_BYTES: usize = 16 << 10;

/// `Ok(true)` if an importer added a module, and `Ok(false)` if the input is not in its format.
pub type ImportResult = Result<bool, ImportError>;

pub type TextImporter = fn(&mut ImportContext, InputText<'_>) -> ImportResult;

/// The entry points of format detection. Importers recurse through these pointers, so they do not depend on the file
/// that calls them.
pub struct Detectors {
    pub import_bytes: fn(&mut ImportContext, &[u8]) -> ImportResult,
    pub import_text: TextImporter,
}

pub struct ImportContext {
    pub output: ImportOutput,
    /// The formats that enclose the current input, outermost first.
    pub enclosing_formats: Vec<InputFormat>,
    /// Whether the current input is the output of a transport decoder.
    pub is_transport_decoded: bool,
    /// The archive member path or permalink module name of the current input.
    pub path: Option<String>,
    /// The total number of bytes that decompression has produced.
    decompressed_size: u64,
    detectors: Detectors,
}

impl ImportContext {
    pub fn new(detectors: Detectors) -> Self {
        Self {
            output: ImportOutput::default(),
            enclosing_formats: Vec::new(),
            is_transport_decoded: false,
            path: None,
            decompressed_size: 0,
            detectors,
        }
    }

    /// Detects the format of `bytes` and imports its modules.
    pub fn import_bytes(&mut self, bytes: &[u8]) -> ImportResult {
        (self.detectors.import_bytes)(self, bytes)
    }

    /// Detects the format of `text` and imports its modules.
    pub fn import_text(&mut self, text: InputText<'_>) -> ImportResult {
        (self.detectors.import_text)(self, text)
    }

    /// Like [`Self::import_bytes`], but returns an error if `bytes` contains no module.
    pub fn require_module(&mut self, bytes: &[u8]) -> ImportResult {
        if self.import_bytes(bytes)? { Ok(true) } else { Err(UnsupportedFormat::detect(bytes).into()) }
    }

    /// Runs `import` with `format` as the innermost enclosing format.
    pub fn import_nested(
        &mut self,
        format: InputFormat,
        import: impl FnOnce(&mut Self) -> ImportResult,
    ) -> ImportResult {
        if self.enclosing_formats.len() >= limits::MAX_FORMAT_DEPTH {
            return Err(ImportError::NestingTooDeep { depth: self.enclosing_formats.len() + 1 });
        }
        self.enclosing_formats.push(format);
        let result = import(self);
        self.enclosing_formats.pop();
        result
    }

    /// Imports each of the ascending byte `ranges` of `text`. If any contains a module, the remaining text is skipped.
    pub fn import_ranges(
        &mut self,
        format: InputFormat,
        text: InputText<'_>,
        ranges: Vec<Range<usize>>,
    ) -> ImportResult {
        let (mut line_number, mut previous_end) = (text.first_line, 0);
        let (mut gaps, mut gap_start, mut gap_line_number) = (Vec::new(), 0, line_number);
        for Range { start, end } in ranges {
            line_number += count_line_feeds(&text.bytes[previous_end..start]);
            let content = InputText { bytes: &text.bytes[start..end], first_line: line_number };
            line_number += count_line_feeds(content.bytes);
            previous_end = end;
            if self.import_nested(format, |context| context.import_text(content))? {
                gaps.push(InputText { bytes: &text.bytes[gap_start..start], first_line: gap_line_number });
                (gap_start, gap_line_number) = (end, line_number);
            }
        }
        if gaps.is_empty() {
            return Ok(false);
        }
        gaps.push(InputText { bytes: &text.bytes[gap_start..], first_line: gap_line_number });
        for gap in gaps {
            self.skip_text(gap);
        }
        self.output.skipped_lines.lines.sort_by_key(|(line_number, _)| *line_number);
        Ok(true)
    }

    /// Adds `module` to the output. `format` is its innermost format.
    pub fn add_module(&mut self, format: InputFormat, module: Module, names: SymbolNames) -> Result<(), ImportError> {
        let formats = self.enclosing_formats.iter().copied().chain([format]).collect();
        self.output.push_module(ImportedModule { module, names, formats, path: self.path.clone() })
    }

    /// Records every line of `text` as skipped.
    pub fn skip_text(&mut self, text: InputText<'_>) {
        for ((_, line), line_number) in split_lines(text.bytes).zip(text.first_line..) {
            self.output.skipped_lines.add_line(line_number, line);
        }
    }

    /// Counts `byte_count` bytes of decompressed output against the limit for the whole input.
    pub fn reserve_output_bytes(&mut self, byte_count: usize) -> Result<(), ImportError> {
        let size = self.decompressed_size.saturating_add(byte_count as u64);
        if size > limits::MAX_INPUT_BYTES as u64 {
            return Err(ImportError::DecompressedTooLarge { size });
        }
        self.decompressed_size = size;
        Ok(())
    }

    /// Reads `decoder` to its end. An I/O error is reported as malformed data in `format`.
    pub fn read_decompressed(&mut self, format: InputFormat, decoder: &mut dyn Read) -> Result<Vec<u8>, ImportError> {
        let to_import_error = |error: io::Error| ImportError::Malformed { format, reason: error.to_string() };
        // Reading through `buffer` keeps `bytes` from doubling its capacity for data beyond the limit.
        let (mut bytes, mut buffer) = (Vec::new(), Vec::new());
        loop {
            let length =
                decoder.take(DECOMPRESSION_BUFFER_BYTES as u64).read_to_end(&mut buffer).map_err(to_import_error)?;
            self.reserve_output_bytes(length)?;
            bytes.try_reserve(length).map_err(|error| to_import_error(error.into()))?;
            bytes.append(&mut buffer);
            if length < DECOMPRESSION_BUFFER_BYTES {
                return Ok(bytes);
            }
        }
    }
}
