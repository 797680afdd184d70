//! An open project, with where it came from.

use std::rc::Rc;

use spvscope::app::project::{Document, DocumentId, Project};
use spvscope::app::workspace::{Checkpoint, UrlFragment, Workspace};
use web_sys::Url;

use crate::platform::history::HistoryEntry;
use crate::platform::source::ModuleSource;

pub struct Session {
    pub source: Rc<ModuleSource>,
    pub project: Rc<Project>,
    /// The index in `project` of the workspace's primary document.
    pub module_index: usize,
    pub workspace: Rc<Workspace>,
    /// The session that was open when a draft of its module was applied.
    pub original: Option<Box<Session>>,
    /// Identifies the drafts of this module.
    pub fingerprint: Option<String>,
    /// The key of the source's files in the module store.
    pub storage_key: Option<String>,
    /// The last compared document that was stored, and its key.
    pub stored_comparison: Option<(DocumentId, String)>,
}

impl Session {
    pub fn primary_document(&self) -> &Rc<Document> {
        &self.workspace.documents[0]
    }

    pub fn is_split(&self) -> bool {
        self.workspace.panes.len() > 1
    }

    /// The key of the document that the primary one is compared with.
    pub fn compared_key(&self) -> Option<&String> {
        let (document_id, key) = self.stored_comparison.as_ref()?;
        self.workspace.documents.iter().any(|document| document.id == *document_id).then_some(key)
    }

    /// Returns the fragment that opens the source again, without any state.
    pub fn get_source_fragment(&self) -> UrlFragment {
        UrlFragment {
            src: self.source.src().map(String::from),
            storage_key: self.storage_key.clone(),
            draft_id: self.source.draft().map(|draft| draft.id.clone()),
            module_number: (self.module_index > 0).then_some(self.module_index + 1),
            ..UrlFragment::default()
        }
    }

    pub fn create_history_entry(&self, Checkpoint { target, state }: Checkpoint) -> HistoryEntry {
        let fragment =
            UrlFragment { compared_storage_key: self.compared_key().cloned(), state, ..self.get_source_fragment() };
        HistoryEntry { source: Some(self.source.clone()), target: Some(target), fragment }
    }

    /// Returns the fragment for the address bar, or `None` for a permalink, which stays as it came.
    pub fn get_visible_fragment(&self) -> Option<UrlFragment> {
        let mut fragment = UrlFragment::default();
        match &*self.source {
            ModuleSource::Permalink(_) => return None,
            ModuleSource::Url(_) => {
                let selected_id = self
                    .workspace
                    .active_pane()
                    .selected_id()
                    .filter(|_| self.workspace.shows_primary_document(self.workspace.active_id));
                fragment = self.get_source_fragment();
                fragment.state.panes[0].id = selected_id.map(|id| id.to_string());
            }
            _ => {}
        }
        Some(fragment)
    }

    /// Returns the state with the module's absolute URL, if the workspace shows only a module that has one.
    pub fn get_short_fragment(&self) -> Option<UrlFragment> {
        let src = self.source.src().filter(|_| self.workspace.documents.len() == 1)?;
        let url =
            Url::new_with_base(&UrlFragment::resolve_src(src), &gloo::utils::document().base_uri().ok()??).ok()?;
        url.set_hash("");
        Some(UrlFragment {
            src: Some(UrlFragment::encode_src(&url.href())),
            state: self.workspace.to_state(),
            ..self.get_source_fragment()
        })
    }

    /// Whether the session shows a draft whose unedited module is open or can be loaded.
    pub fn has_original(&self) -> bool {
        self.original.is_some()
            || self.source.draft().is_some_and(|draft| draft.origin.src.is_some() || draft.origin.storage_key.is_some())
    }
}
