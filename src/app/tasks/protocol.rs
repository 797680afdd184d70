//! The messages that the page sends to its worker. Both are built from the same source, so there is no versioning.
//!
//! A message is a [`RequestHeader`], each of its new documents, the task's parameters, and an attachment.

use std::rc::Rc;

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

use crate::app::project::{Document, DocumentId};
use crate::assemble::AssembledModule;

#[derive(Serialize, Deserialize)]
pub struct RequestHeader {
    pub task_name: String,
    pub document_ids: Vec<DocumentId>,
    /// The documents that follow the header.
    pub new_document_ids: Vec<DocumentId>,
    /// The documents that the page has closed.
    pub closed_document_ids: Vec<DocumentId>,
}

pub fn encode_document<F: Flavor>(document: &Document, output: F) -> F::Output {
    let content = (&document.name, document.module(), document.analysis.symbol_names());
    postcard::serialize_with_flavor(&content, output).expect("a document is plain data")
}

/// Returns the document at the start of `bytes`, and the remaining bytes.
pub fn decode_document(bytes: &[u8]) -> postcard::Result<(Rc<Document>, &[u8])> {
    let ((name, module, names), rest) = postcard::take_from_bytes(bytes)?;
    Ok((Document::new(name, String::new(), AssembledModule { module, names }), rest))
}
