//! Builds a permalink from documents and a workspace's state.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::app::project::Document;
use crate::app::tasks::{Task, TaskContext};
use crate::app::text::Row;
use crate::app::views::{disassembly, source};
use crate::app::workspace::WorkspaceState;
use crate::limits;
use crate::module::Module;
use crate::permalink::{CompressionMethod, Link, SharedModule, StripError, StrippedModule, list_strings};
use crate::search::resolve_id;

pub struct PermalinkBuilder<'a> {
    pub documents: &'a [Rc<Document>],
    pub state: WorkspaceState,
}

impl PermalinkBuilder<'_> {
    pub fn has_source_text(&self) -> bool {
        self.documents.iter().any(|document| document.analysis.sources().has_text())
    }

    pub fn build(self) -> Link {
        let modules = self.documents.iter().map(|document| SharedModule {
            name: document.name.clone(),
            bytes: document.to_portable_bytes().into(),
            names: if document.module().has_syntax_errors() {
                Vec::new()
            } else {
                document.analysis.find_added_names()
            },
        });
        Link { view: self.state.to_string(), modules: modules.collect() }
    }

    /// Omits debug information, and adjusts the state to refer to the same instructions.
    pub fn build_stripped(mut self) -> Result<Link, StripError> {
        let stripped = self
            .documents
            .iter()
            .map(|document| StrippedModule::new(document.module()))
            .collect::<Result<Vec<_>, _>>()?;
        for (pane_index, pane) in self.state.panes.iter_mut().enumerate() {
            let module_index = pane.module_index.unwrap_or(pane_index).min(stripped.len() - 1);
            let map_row = |row: Row| Row {
                instruction_index: stripped[module_index].map_instruction_index(row.instruction_index),
                ..row
            };
            (pane.rows, pane.top) =
                (pane.rows.map(|(anchor, cursor)| (map_row(anchor), map_row(cursor))), pane.top.map(map_row));
            pane.view = pane.view.map(|kind| if kind == &source::VIEW { &disassembly::VIEW } else { kind });
            // Both `id` and `excerpt` may hold a name.
            let id = pane.id.as_ref().and_then(|name| resolve_id(&self.documents[module_index].analysis, name));
            (pane.id, pane.excerpt) = (id.map(|id| id.to_string()), None);
        }
        let modules = self.documents.iter().zip(stripped);
        let modules = modules.map(|(document, stripped)| SharedModule {
            name: document.name.clone(),
            bytes: stripped.bytes,
            names: Vec::new(),
        });
        Ok(Link { view: self.state.to_string(), modules: modules.collect() })
    }
}

/// Encodes the request's documents.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CreatePermalink {
    /// The URL keys of a [`WorkspaceState`].
    pub state: String,
    pub strips_debug: bool,
    /// A permalink for a saved file has no size limit, and favors speed over length.
    pub is_for_file: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Permalink {
    /// `None` if the modules exceed [`limits::MAX_PERMALINK_BYTES`].
    pub encoded: Option<String>,
    pub has_source_text: bool,
    /// After stripping: each module's name, and the strings that remain in it.
    pub remaining_strings: Vec<String>,
}

impl Task for CreatePermalink {
    const NAME: &'static str = "permalink";
    /// The error says why debug information cannot be stripped.
    type Output = Result<Permalink, String>;

    fn run(self, context: &mut TaskContext) -> Self::Output {
        let builder = PermalinkBuilder { documents: context.documents, state: WorkspaceState::parse(&self.state) };
        let has_source_text = !self.strips_debug && builder.has_source_text();
        let link = if self.strips_debug {
            builder.build_stripped().map_err(|error| error.to_string())?
        } else {
            builder.build()
        };
        let remaining_strings =
            link.modules.iter().filter(|_| self.strips_debug && !self.is_for_file).flat_map(|module| {
                Some(module.name.clone())
                    .filter(|name| !name.is_empty())
                    .into_iter()
                    .chain(list_strings(&Module::from_bytes(&module.bytes)))
            });
        let remaining_strings = remaining_strings.collect();
        let method = if self.is_for_file { CompressionMethod::Deflate } else { link.preferred_method() };
        let encoded =
            (self.is_for_file || link.byte_length() <= limits::MAX_PERMALINK_BYTES).then(|| link.encode(method));
        Ok(Permalink { encoded, has_source_text, remaining_strings })
    }
}
