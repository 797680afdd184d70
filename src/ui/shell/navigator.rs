//! Opens and closes sessions, and keeps the browser's history in step with them.

use std::rc::Rc;

use spvscope::app::format::format_count;
use spvscope::app::options::{DisplayOption, DisplayOptions};
use spvscope::app::project::{Document, compute_fingerprint};
use spvscope::app::workspace::{
    Checkpoint, PaneAction, PaneId, UrlFragment, Workspace, WorkspaceAction, WorkspaceState,
};
use spvscope::limits;
use spvscope::search::resolve_id;

use super::chrome::Chrome;
use super::persistence::{store_compared_document, store_files};
use super::session::Session;
use crate::message::{Dispatch, Message, Notice};
use crate::platform::history::History;
use crate::platform::loader::{LoadRequest, LoadResult, LoadTarget};
use crate::platform::source::ModuleSource;
use crate::platform::spawn::{FutureHandle, spawn_future};
use crate::platform::{dom, host, module_store, storage};

pub struct Navigator {
    pub session: Option<Session>,
    /// The name of the source that is loading.
    pub load: Option<(String, FutureHandle)>,
    /// The options of new panes.
    pub options: DisplayOptions,
    history: History,
    dispatch: Dispatch,
}

impl Navigator {
    pub fn new(dispatch: Dispatch) -> Self {
        Self { session: None, load: None, options: storage::load_options(), history: History::new(), dispatch }
    }

    /// Whether the page's first module is loading, so that the start page would only flash.
    pub fn is_starting(&self) -> bool {
        self.load.is_some() && self.history.is_empty()
    }

    pub fn start_load(&mut self, request: LoadRequest) {
        let open_project = self.get_session_of(&request.source).map(|session| session.project.clone());
        let (name, dispatch) = (request.source.name(), self.dispatch.clone());
        let handle =
            spawn_future(async move { dispatch.emit(Message::FinishLoad(request.run(open_project).await.into())) });
        self.load = Some((name, handle));
    }

    pub fn open_recent(&mut self, key: String) {
        let view = module_store::load_view(&key);
        let request = LoadRequest::new(ModuleSource::Stored(key));
        self.start_load(match view {
            Some(view) => LoadRequest {
                module_index: view.module_index(),
                compared_key: view.compared_storage_key.filter(|key| !module_store::is_removed(key)),
                target: LoadTarget::Saved(view.state),
                ..request
            },
            None => request,
        });
    }

    pub fn switch_module(&mut self, module_index: usize) {
        if let Some(source) = self.session.as_ref().map(|session| session.source.clone()) {
            let target = LoadTarget::Overrides(WorkspaceState::default());
            self.start_load(LoadRequest { source, module_index, target, compared_key: None, adds_history_entry: true });
        }
    }

    pub fn compare_with_original(&mut self, chrome: &mut Chrome) {
        let Some(session) = &self.session else { return };
        if let Some(original) = &session.original {
            let (document, key) = (
                original.primary_document().clone(),
                original.storage_key.clone().filter(|_| original.module_index == 0),
            );
            self.compare_document(PaneId::FIRST, document, key, chrome);
        } else if let Some(origin) = session.source.draft().map(|draft| draft.origin.clone())
            && let Some(source) = ModuleSource::from_fragment(&origin)
        {
            self.start_load(LoadRequest {
                module_index: origin.module_index(),
                target: LoadTarget::Original,
                ..LoadRequest::new(source)
            });
        }
    }

    /// Replaces an applied draft, whose module came from `origin`, with the unedited module.
    pub fn revert_to_original(&mut self, origin: &UrlFragment, chrome: &mut Chrome) {
        let Some(session) = self.session.as_mut().filter(|session| session.source.draft().is_some()) else { return };
        let original = session.original.take().map(|original| *original);
        let source = ModuleSource::from_fragment(origin).filter(|_| original.is_none());
        self.add_history_entry(|navigator| navigator.set_session(original, chrome));
        if let Some(source) = source {
            self.start_load(LoadRequest {
                module_index: origin.module_index(),
                adds_history_entry: false,
                ..LoadRequest::new(source)
            });
        }
    }

    pub fn close_session(&mut self, chrome: &mut Chrome) {
        if self.session.is_some() {
            self.add_history_entry(|navigator| navigator.set_session(None, chrome));
        }
    }

    /// Call when the browser has moved to the history entry with `fragment`.
    pub fn follow_history(&mut self, fragment: UrlFragment, chrome: &mut Chrome) {
        self.load = None;
        let is_page_load = self.history.is_empty();
        let Some(entry) = self.history.read_current_entry() else { return self.open_fragment(fragment, None, chrome) };
        if !is_page_load && entry.fragment.storage_key.as_deref().is_some_and(module_store::is_removed) {
            self.set_session(None, chrome);
            self.update_url();
            self.record_entry();
            return chrome
                .set_notice(Some(Notice::Info("The module of this page was removed from this browser.".into())));
        }
        let Some(source) = entry.source else { return self.set_session(None, chrome) };
        let module_index = entry.fragment.module_index();
        let is_shown = self.get_session_of(&source).is_some_and(|session| session.module_index == module_index);
        match (entry.target, &mut self.session) {
            (Some(target), Some(session)) if is_shown => Rc::make_mut(&mut session.workspace).restore_target(target),
            _ => {
                let (target, compared_key) =
                    (LoadTarget::Saved(entry.fragment.state), entry.fragment.compared_storage_key);
                self.start_load(LoadRequest { source, module_index, target, compared_key, adds_history_entry: false });
            }
        }
    }

    /// Opens `source` or else the one that `fragment` names. Without either, `fragment` applies to the open module.
    pub fn open_fragment(&mut self, fragment: UrlFragment, source: Option<ModuleSource>, chrome: &mut Chrome) {
        let open_source = self.session.as_ref().map(|session| session.source.clone());
        // An element's attributes replace the whole state, so its module loads again.
        let is_open_url = fragment.src.is_some()
            && !host::is_embedded()
            && fragment.src.as_deref() == open_source.as_ref().and_then(|source| source.src());
        let new_source = source.or_else(|| ModuleSource::from_fragment(&fragment).filter(|_| !is_open_url));
        let Some(source) = new_source.map(Rc::new).or(open_source) else { return };
        let keeps_module = |session: &Session| session.module_index == fragment.module_index() || host::is_embedded();
        if self.get_session_of(&source).is_some_and(keeps_module) && fragment.compared_storage_key.is_none() {
            return self.apply_state(&fragment.state, chrome);
        }
        let (module_index, target) = (fragment.module_index(), LoadTarget::Overrides(fragment.state));
        self.start_load(LoadRequest {
            source,
            module_index,
            target,
            compared_key: fragment.compared_storage_key,
            adds_history_entry: false,
        });
    }

    pub fn finish_load(&mut self, mut result: LoadResult, chrome: &mut Chrome) {
        self.load = None;
        let (errors, has_documents) = (std::mem::take(&mut result.errors), !result.project.documents.is_empty());
        if has_documents {
            self.show_loaded_project(result, chrome);
        } else if host::is_embedded() {
            self.set_session(None, chrome);
        }
        if let [(name, message), others @ ..] = &errors[..] {
            let title_suffix = if others.is_empty() {
                String::new()
            } else {
                format!(" or {}", format_count(others.len(), "other file"))
            };
            let details = others
                .iter()
                .take(limits::MAX_LISTED_IMPORT_ERRORS - 1)
                .map(|(name, message)| format!("\n{name}: {message}"));
            chrome.show_error(
                format!("Cannot open {name}{title_suffix}"),
                format!("{message}{}", String::from_iter(details)),
            );
        }
        host::report_opened(errors.into_iter().next().filter(|_| !has_documents).map(|(_, message)| message));
    }

    pub fn update_workspace(&mut self, action: WorkspaceAction, chrome: &mut Chrome) {
        let Some(session) = &mut self.session else { return };
        if let WorkspaceAction::Pane(pane_id, action) = &action {
            chrome.panels.react_to_action(action);
            if let PaneAction::SetOptions(options) = *action {
                // Only the first pane's disassembly style is saved.
                self.options = if *pane_id == PaneId::FIRST {
                    options
                } else {
                    options.with_value_from(DisplayOption::GlslangStyle, self.options)
                };
                storage::save_options(self.options);
            }
        }
        let was_split = session.is_split();
        let effects = Rc::make_mut(&mut session.workspace).update(action);
        chrome.panels.fit_split(was_split, session.is_split());
        chrome.should_focus_view |= effects.should_focus_view && dom::find_element("select:focus").is_none();
        store_compared_document(session);
        if let Some(origin) = effects.jump_origin {
            self.write_entry(Some(origin));
            self.history.push_entry();
            self.record_entry();
        }
        if effects.should_update_url {
            self.update_url();
        }
    }

    /// Saves the current state in the current history entry.
    pub fn record_entry(&mut self) {
        // While Back is loading a module, what is on the screen belongs to another entry.
        if self.load.is_none() {
            self.write_entry(self.session.as_ref().map(|session| session.workspace.get_checkpoint()));
        }
    }

    fn write_entry(&mut self, checkpoint: Option<Checkpoint>) {
        let entry = self
            .session
            .as_ref()
            .zip(checkpoint)
            .map_or_default(|(session, checkpoint)| session.create_history_entry(checkpoint));
        if let Some(key) = &entry.fragment.storage_key {
            module_store::save_view(key, &entry.fragment);
        }
        self.history.write_current_entry(entry);
    }

    /// Makes a change that Back undoes.
    fn add_history_entry(&mut self, change: impl FnOnce(&mut Self)) {
        self.record_entry();
        self.history.push_entry();
        change(self);
        self.update_url();
        self.record_entry();
    }

    fn update_url(&self) {
        if let Some(fragment) =
            self.session.as_ref().map_or(Some(UrlFragment::default()), Session::get_visible_fragment)
        {
            self.history.replace_fragment(&fragment);
        }
    }

    fn get_session_of(&self, source: &Rc<ModuleSource>) -> Option<&Session> {
        self.session.as_ref().filter(|session| Rc::ptr_eq(&session.source, source))
    }

    fn set_session(&mut self, session: Option<Session>, chrome: &mut Chrome) {
        let title = session
            .as_ref()
            .map_or("spvscope".into(), |session| format!("{} – spvscope", session.primary_document().name));
        gloo::utils::document().set_title(&title);
        chrome.panels.fit_split(
            self.session.as_ref().is_some_and(Session::is_split),
            session.as_ref().is_some_and(Session::is_split),
        );
        (chrome.notice, chrome.dialog, chrome.should_focus_view) = (None, None, session.is_some());
        let previous = std::mem::replace(&mut self.session, session);
        if let Some((previous, session)) = previous.zip(self.session.as_mut())
            && session.source.draft().is_some()
            && previous.fingerprint == session.fingerprint
        {
            session.original =
                if previous.source.draft().is_some() { previous.original } else { Some(Box::new(previous)) };
        }
    }

    /// A `state` with only an ID moves within the panes, and any other replaces them.
    fn apply_state(&mut self, state: &WorkspaceState, chrome: &mut Chrome) {
        let Some(session) = &mut self.session else { return };
        let was_split = session.is_split();
        let workspace = Rc::make_mut(&mut session.workspace);
        if !state.has_only_id() {
            *workspace = Workspace::from_state(workspace.documents.clone(), self.options, state);
        } else if let Some(id) =
            state.panes[0].id.as_ref().and_then(|name| resolve_id(&workspace.documents[0].analysis, name))
        {
            let pane_id = workspace
                .list_pane_ids()
                .find(|pane_id| workspace.shows_primary_document(*pane_id))
                .unwrap_or_default();
            workspace.update(WorkspaceAction::Pane(pane_id, PaneAction::GoToId(id)));
        }
        chrome.panels.fit_split(was_split, session.is_split());
        chrome.panels.show_restored_selection(&session.workspace);
    }

    fn compare_document(
        &mut self,
        pane_id: PaneId,
        document: Rc<Document>,
        storage_key: Option<String>,
        chrome: &mut Chrome,
    ) {
        _ = dom::find_element(":popover-open").map(|menu| menu.hide_popover());
        chrome.notice = None;
        if let Some(session) = &mut self.session {
            session.stored_comparison = storage_key.map(|key| (document.id, key));
        }
        self.update_workspace(WorkspaceAction::Compare(pane_id, document), chrome);
    }

    fn show_loaded_project(
        &mut self,
        LoadResult { request, project, files, compared_document, .. }: LoadResult,
        chrome: &mut Chrome,
    ) {
        let LoadRequest { source, module_index: requested_index, target, compared_key, adds_history_entry } = request;
        let module_count = project.documents.len();
        let module_index = if requested_index < module_count { requested_index } else { 0 };
        let document = project.documents[module_index].clone();
        let storage_key = store_files(&source, &project.documents, files)
            .or_else(|| self.get_session_of(&source)?.storage_key.clone());
        let is_single_module = !project.is_pair && project.permalink_state.is_none();

        let mut documents = project.list_initial_documents(module_index);
        let mut stored_comparison = compared_document.as_ref().map(|document| document.id).zip(compared_key);
        let initial_state =
            WorkspaceState::parse(project.permalink_state.as_deref().filter(|_| module_index == 0).unwrap_or_default());
        let state = match (target, &self.session) {
            (LoadTarget::Original, _) => {
                return self.compare_document(
                    PaneId::FIRST,
                    document,
                    storage_key.filter(|_| module_index == 0),
                    chrome,
                );
            }
            (LoadTarget::Compare(pane_id), Some(session)) if is_single_module => {
                let Some(other) = session
                    .workspace
                    .get_pane(pane_id.neighbor())
                    .filter(|_| session.is_split() && !session.workspace.can_close(pane_id))
                else {
                    let pane_id = if session.is_split() { pane_id } else { PaneId::FIRST.neighbor() };
                    return self.compare_document(pane_id, document, storage_key, chrome);
                };
                // The new module replaces the primary one, and the compared module stays in its pane.
                documents.push(other.document.clone());
                stored_comparison = session.stored_comparison.clone();
                WorkspaceState::parse(if pane_id == PaneId::FIRST { "" } else { "of=2&of2=1" })
            }
            (LoadTarget::Compare(_), _) => initial_state,
            (LoadTarget::Overrides(overrides), _) => initial_state.with_overrides(&overrides),
            (LoadTarget::Saved(state), _) => {
                // A saved state numbers the modules only if it had several.
                documents.truncate(if state.panes[0].module_index.is_some() { documents.len() } else { 1 });
                state
            }
        };
        if let Some(compared) = compared_document {
            documents = vec![document.clone(), compared];
        }

        let workspace = Rc::new(Workspace::from_state(documents, self.options, &state));
        let fingerprint =
            source.draft().map(|draft| draft.fingerprint.clone()).or_else(|| compute_fingerprint(&document));
        let mut session = Session {
            source,
            project,
            module_index,
            workspace: workspace.clone(),
            original: None,
            fingerprint,
            storage_key,
            stored_comparison,
        };
        store_compared_document(&mut session);
        if adds_history_entry {
            self.add_history_entry(|navigator| navigator.set_session(Some(session), chrome));
        } else {
            self.set_session(Some(session), chrome);
            self.record_entry();
        }
        chrome.panels.show_restored_selection(&workspace);
        if module_index != requested_index {
            chrome.show_error(
                format!("There is no module {}", requested_index + 1),
                format!("The file contains {}.", format_count(module_count, "module")),
            );
        }
    }
}
