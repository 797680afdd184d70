//! The draft in the editor, and the stored drafts.

use std::rc::Rc;

use gloo::events::EventListener;
use spvscope::app::project::{format_editable_text, list_id_assignments};
use spvscope::limits;
use yew::Event;

use super::session::Session;
use crate::message::Notice;
use crate::platform::dom;
use crate::platform::drafts::{Draft, Drafts};

pub struct Editing {
    /// The draft in the editor, if that is open.
    pub current: Option<Draft>,
    pub drafts: Drafts,
    /// Asks before the page is left, while edits could not be stored.
    unload_guard: Option<EventListener>,
}

impl Editing {
    pub fn new() -> Self {
        Self { current: None, drafts: Drafts::load(), unload_guard: None }
    }

    /// Returns the earlier edits of the session's module.
    pub fn find_draft<'a>(&'a self, session: &'a Session) -> Option<&'a Draft> {
        let applied = session.source.draft();
        let latest = applied.and_then(|applied| self.drafts.get(&applied.id));
        latest.or(applied).or_else(|| self.drafts.find_by_fingerprint(session.fingerprint.as_ref()?))
    }

    /// Opens the editor with the earlier edits of the session's module, or else with its disassembly.
    pub fn edit_module(&mut self, session: &Session, has_names: bool) -> Result<(), Notice> {
        let document = session.primary_document();
        let create_draft = || {
            Some(Draft::new(
                session.fingerprint.clone()?,
                document.name.clone(),
                format_editable_text(document, has_names)?.into(),
            ))
        };
        let mut draft = self.find_draft(session).cloned().or_else(create_draft).ok_or_else(|| {
            let limit = limits::MAX_EDITABLE_BYTES >> 20;
            let detail = format!(
                "Its disassembly exceeds the limit of {limit} MiB. Download the disassembly, edit it, and open it here."
            );
            Notice::error(format!("{} is too large to edit", document.name), detail)
        })?;
        if session.source.draft().is_none() {
            draft.origin = Rc::new(session.get_source_fragment());
            if draft.id_assignments.is_empty() {
                draft.id_assignments = Rc::new(list_id_assignments(document));
            }
        }
        self.current = Some(draft);
        Ok(())
    }

    pub fn save_draft(&mut self, draft: Draft) {
        self.current = Some(self.drafts.save(draft));
        self.update_unload_guard();
    }

    /// Closes the editor, and returns its draft if that has been edited.
    pub fn finish_editing(&mut self) -> Option<Draft> {
        let draft = self.current.take().filter(|draft| !draft.is_unedited())?;
        // A reload assembles the stored draft, so that must be this tab's own.
        self.save_draft(draft);
        self.current.take()
    }

    pub fn discard_draft(&mut self, draft: &Draft) {
        self.drafts.discard(draft);
        self.current = None;
        self.update_unload_guard();
    }

    /// Call when another tab may have changed local storage.
    pub fn reload_drafts(&mut self) {
        self.drafts.reload();
        // Another tab may have discarded the text that is being edited here.
        if let Some(draft) =
            self.current.clone().filter(|draft| !draft.is_unedited() && self.drafts.get(&draft.id).is_none())
        {
            self.save_draft(draft);
        }
    }

    fn update_unload_guard(&mut self) {
        let add_guard = || dom::add_listener(&gloo::utils::window(), "beforeunload", Event::prevent_default);
        self.unload_guard = self.drafts.has_unsaved_edits().then(add_guard);
    }
}
