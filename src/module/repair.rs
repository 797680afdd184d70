//! Decodes binaries that were handled as text, or that lost or gained bytes.

use std::cmp::Reverse;

use memchr::memmem;

use super::Module;
use super::alignment::Alignment;
use super::decode::{Origin, copy_to_words};
use super::realign::find_alignment;
use crate::diagnostic::{Diagnostic, DiagnosticKind, Severity};

impl Module {
    /// Decodes a binary module in either byte order. This never fails: defects are reported as diagnostics.
    pub fn from_bytes(bytes: &[u8]) -> Module {
        Module::from_word_buffer(copy_to_words(bytes), bytes.len())
    }

    /// Decodes the first `byte_length` bytes of `words` without a copy. The other bytes must be zero.
    pub(crate) fn from_word_buffer(words: Vec<u32>, byte_length: usize) -> Module {
        let module = Module::decode_from(words, byte_length, Origin::Binary(None));
        if module.has_decode_errors() { repair_module(module) } else { module }
    }
}

fn repair_module(module: Module) -> Module {
    let mut module = undo_text_mode(module);
    if let Some(diagnostic) = detect_utf8_reencoding(&module) {
        module.diagnostics.retain(|diagnostic| {
            !matches!(diagnostic.kind, DiagnosticKind::Undefined(_) | DiagnosticKind::Truncated { .. })
        });
        module.diagnostics.insert(0, diagnostic);
    }
    module
}

/// Returns `module` realigned, with CRLF restored to LF if that gives a better result.
fn undo_text_mode(module: Module) -> Module {
    let Some((bytes, diagnostic)) = restore_line_feeds(&module.bytes()) else { return realign_module(module) };
    let mut restored = decode_bytes(&bytes, None);
    if restored.has_decode_errors() {
        // CRLF may also be part of the source text of a module that is malformed for another reason.
        let unrestored = realign_module(module);
        restored = realign_module(restored);
        if measure_integrity(&restored) <= measure_integrity(&unrestored) {
            return unrestored;
        }
    }
    restored.diagnostics.insert(0, diagnostic);
    restored
}

fn realign_module(module: Module) -> Module {
    match find_alignment(&module) {
        Some(alignment) => {
            drop(module);
            decode_bytes(&alignment.to_padded_bytes(), Some(alignment))
        }
        None => module,
    }
}

fn decode_bytes(bytes: &[u8], alignment: Option<Alignment>) -> Module {
    Module::decode_from(copy_to_words(bytes), bytes.len(), Origin::Binary(alignment))
}

/// Returns `None` unless every LF of `bytes` follows a CR, as after a write in text mode.
fn restore_line_feeds(bytes: &[u8]) -> Option<(Vec<u8>, Diagnostic)> {
    let first_offset = memmem::find(bytes, b"\r\n")?;
    let (mut restored, mut offset) = (Vec::new(), 0);
    for line_feed in memchr::memchr_iter(b'\n', bytes) {
        restored.extend_from_slice(bytes[offset..line_feed].strip_suffix(b"\r")?);
        offset = line_feed;
    }
    restored.extend_from_slice(&bytes[offset..]);
    let kind = DiagnosticKind::RestoredLineFeeds(bytes.len() - restored.len());
    Some((restored, Diagnostic::new(kind, None, first_offset)))
}

/// A module with a function is never valid UTF-8, because the opcode of `OpLabel` is the byte 0xf8.
fn detect_utf8_reencoding(module: &Module) -> Option<Diagnostic> {
    // A module that is truncated before its first function may be, so truncation alone is no evidence.
    let is_corrupt = |Diagnostic { kind, .. }: &Diagnostic| {
        kind.severity() == Severity::Error && !kind.is_truncation() && !matches!(kind, DiagnosticKind::TruncatedWord(_))
    };
    module.diagnostics.iter().any(is_corrupt).then_some(())?;
    let byte_offset = str::from_utf8(&module.bytes()).ok()?.find(|character: char| !character.is_ascii())?;
    Some(Diagnostic::new(DiagnosticKind::Utf8Reencoded, None, byte_offset))
}

/// The number of words in well-formed instructions, and to break a tie, the number of changes of alignment.
fn measure_integrity(module: &Module) -> (usize, Reverse<usize>) {
    let has_error = |index| {
        module.get_diagnostics_at(Some(index)).iter().any(|diagnostic| diagnostic.severity() == Severity::Error)
    };
    let instructions =
        module.instructions().filter(|instruction| instruction.opcode.is_some() && !has_error(instruction.index));
    let gap_count = module.alignment.as_ref().map_or(0, |alignment| alignment.gaps.len());
    (instructions.map(|instruction| instruction.words.len()).sum(), Reverse(gap_count))
}
