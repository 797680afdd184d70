//! Converts a document to assembly text for the editor, and back.

use super::Document;
use crate::assemble::{self, AssembledModule, IdAssignments, InputText};
use crate::disassemble::{self, Options};
use crate::limits;
use crate::permalink::CRC;

/// A text area drops carriage returns, and assembly has no escape sequence for them.
const CARRIAGE_RETURN_SYMBOL: &str = "␍";

/// Returns `None` if the text exceeds [`limits::MAX_EDITABLE_BYTES`].
pub fn format_editable_text(document: &Document, has_names: bool) -> Option<String> {
    let mut text = Vec::new();
    let options = Options { names: has_names, ..Options::default() };
    let result = disassemble::write::<Vec<u8>, ()>(&document.analysis, options, &mut |chunk| {
        text.extend_from_slice(chunk);
        if text.len() <= limits::MAX_EDITABLE_BYTES { Ok(()) } else { Err(()) }
    });
    result.ok().map(|()| String::from_utf8_lossy(&text).replace('\r', CARRIAGE_RETURN_SYMBOL))
}

/// Returns the ID that each name in `document` stands for.
pub fn list_id_assignments(document: &Document) -> IdAssignments {
    let ids = document.module().instructions().filter_map(|instruction| instruction.result_id());
    ids.filter_map(|id| Some((document.analysis.names().get(id)?.into(), id))).collect()
}

/// Identifies the module's content across visits. Returns `None` if the module is too large to edit.
pub fn compute_fingerprint(document: &Document) -> Option<String> {
    let bytes = document.module().little_endian_bytes();
    (bytes.len() <= limits::MAX_EDITABLE_BYTES).then(|| format!("{:08x}-{}", CRC.checksum(bytes), bytes.len()))
}

pub fn assemble_edited_text(text: &str, id_assignments: &IdAssignments) -> AssembledModule {
    assemble::assemble(InputText::new(text.replace(CARRIAGE_RETURN_SYMBOL, "\r").as_bytes()), id_assignments)
}
