//! Binary modules, single or concatenated.

use memchr::memmem;

use super::error::ImportError;
use crate::diagnostic::{DiagnosticKind, Severity};
use crate::module::{HEADER_WORDS, Header, Module};

/// Splits `module` at each further header in its bytes, and calls `add_module` for every resulting module.
pub fn split_modules(
    module: Module,
    add_module: &mut dyn FnMut(Module) -> Result<(), ImportError>,
) -> Result<(), ImportError> {
    // A second header causes a decode error, so constants in a well-formed module are never mistaken for one.
    let errors = module.diagnostics().iter().filter(|diagnostic| diagnostic.kind.severity() == Severity::Error);
    let Some(error_offset) = errors.map(|error| error.byte_offset).min() else {
        return add_module(module);
    };
    let bytes = module.bytes();
    // If the previous instruction is truncated, its word count may cover the start of the next header.
    let previous_instruction_index =
        module.find_instruction_at_offset(error_offset).unwrap_or_default().saturating_sub(1);
    let mut next_header_offset = find_header(&module, &bytes, module.get_byte_offset(previous_instruction_index));
    if next_header_offset.is_none() {
        drop(bytes);
        return add_module(module);
    }
    // `bytes` already has its line feeds restored, so decoding it again does not repeat this warning.
    let crlf_warning =
        module.diagnostics().iter().find(|diagnostic| matches!(diagnostic.kind, DiagnosticKind::RestoredLineFeeds(_)));
    let mut start = 0;
    loop {
        let mut part = Module::from_bytes(&bytes[start..next_header_offset.unwrap_or(bytes.len())]);
        if let Some(crlf_warning) = crlf_warning.filter(|_| start == 0) {
            part.replace_diagnostics(
                [std::slice::from_ref(crlf_warning), part.diagnostics()].concat(),
                part.omitted_diagnostic_count(),
            );
        }
        add_module(part)?;
        let Some(end) = next_header_offset else { return Ok(()) };
        (start, next_header_offset) = (end, find_header(&module, &bytes, end + 4));
    }
}

/// Returns the first offset from `start` on at which `bytes` has a header in the byte order of `module`.
fn find_header(module: &Module, bytes: &[u8], start: usize) -> Option<usize> {
    let read_word = if module.is_big_endian() { u32::from_be_bytes } else { u32::from_le_bytes };
    let is_header = |offset: usize| {
        let words = bytes[offset..].as_chunks().0;
        words.len() >= HEADER_WORDS
            && Header { version: read_word(words[1]), ..module.header() }.has_known_version()
            && read_word(words[4]) == 0
    };
    memmem::find_iter(bytes.get(start..)?, &bytes[..4]).map(|offset| start + offset).find(|offset| is_header(*offset))
}
