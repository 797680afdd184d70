//! The open modules.

mod document;
mod documents;
mod edit;

pub use document::{Document, DocumentId};
pub use documents::{ImportedDocument, ImportedFile, Project};
pub use edit::{assemble_edited_text, compute_fingerprint, format_editable_text, list_id_assignments};
