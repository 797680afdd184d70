//! The root component, which routes each message to the part that owns its state.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::{document, window};
use spvscope::app::options::DisplayOption;
use spvscope::app::views::source::SourceView;
use spvscope::app::workspace::{PaneAction, PaneId, UrlFragment, WorkspaceAction};
use yew::prelude::*;

use super::chrome::Chrome;
use super::editing::Editing;
use super::navigator::Navigator;
use super::persistence::TabRegistration;
use super::render::render_page;
use super::scheduler::Scheduler;
use super::{embedding, export, file_input, keyboard};
use crate::message::{BrowserEvent, Dispatch, Message, Notice, Panel};
use crate::platform::loader::{LoadRequest, LoadTarget, read_source_texts};
use crate::platform::source::ModuleSource;
use crate::platform::spawn::{FutureHandle, spawn_future};
use crate::platform::{dom, host, tabs, workers};

const BROWSER_EVENTS: [(&str, BrowserEvent); 5] = [
    ("popstate", BrowserEvent::PopState),
    ("visibilitychange", BrowserEvent::VisibilityChange),
    ("pagehide", BrowserEvent::PageHide),
    ("pageshow", BrowserEvent::PageShow),
    ("storage", BrowserEvent::Storage),
];

pub struct App {
    navigator: Navigator,
    editing: Editing,
    chrome: Chrome,
    scheduler: Scheduler,
    registration: TabRegistration,
    export: Option<FutureHandle>,
    /// Creates the permalink for "Open in full".
    full_page_link: Option<FutureHandle>,
    dispatch: Dispatch,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let dispatch = context.link().callback(|message| message);
        let mut listeners = Vec::from(BROWSER_EVENTS.map(|(name, event)| {
            let dispatch = dispatch.clone();
            dom::add_listener(&window(), name, move |_: &Event| dispatch.emit(Message::Browser(event)))
        }));
        listeners.push(keyboard::add_listener(&dispatch));
        if !host::is_embedded() {
            listeners.extend(file_input::add_listeners(&dispatch));
            workers::prestart_worker();
        }
        host::listen_to_element(dispatch.reform(|(fragment, file)| Message::ElementRequest(Box::new(fragment), file)));
        let mut app = Self {
            navigator: Navigator::new(dispatch.clone()),
            editing: Editing::new(),
            chrome: Chrome::default(),
            scheduler: Scheduler::default(),
            registration: TabRegistration::default(),
            export: None,
            full_page_link: None,
            dispatch,
            _listeners: listeners,
        };
        app.follow_history(host::get_start_fragment());
        app
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        let Self { navigator, editing, chrome, .. } = self;
        match message {
            Message::Open(source) if editing.current.is_some() => {
                chrome
                    .show_error(format!("{} was not opened", source.name()), "Apply or close your edits first.".into());
            }
            Message::Open(source) => navigator.start_load(LoadRequest::new(source)),
            Message::OpenRecent(key) => navigator.open_recent(key),
            Message::DropOnPane(pane_id, source) => self.drop_on_pane(pane_id, source),
            Message::Compare(pane_id, source) => {
                navigator.start_load(LoadRequest { target: LoadTarget::Compare(pane_id), ..LoadRequest::new(source) })
            }
            Message::CompareWithOriginal => navigator.compare_with_original(chrome),
            Message::SwitchModule(module_index) => navigator.switch_module(module_index),
            Message::FinishLoad(result) => navigator.finish_load(*result, chrome),
            Message::Close => {
                editing.current = None;
                navigator.close_session(chrome);
            }
            Message::Cancel => {
                if navigator.load.take().is_some() {
                    host::report_opened(Some("Opening was cancelled.".into()));
                }
                self.export = None;
            }

            Message::Workspace(action) => {
                if let WorkspaceAction::FinishRequest(request, _) = &action {
                    self.scheduler.remove_request(request);
                }
                navigator.update_workspace(action, chrome);
            }
            Message::ActivePane(action) => {
                let Some(workspace) = navigator.session.as_ref().map(|session| &session.workspace) else {
                    return false;
                };
                let is_for_find = matches!(action, PaneAction::StepMatch(_) | PaneAction::SetMatches { .. });
                let pane_id = if is_for_find { workspace.find_pane_id() } else { workspace.active_id };
                navigator.update_workspace(WorkspaceAction::Pane(pane_id, action), chrome);
            }
            Message::Export(export, destination) => {
                let dispatch = self.dispatch.clone();
                self.export = Some(spawn_future(async move {
                    dispatch.emit(Message::FinishExport(export::run_export(&export, destination).await))
                }));
            }
            Message::FinishExport(notice) => {
                self.export = None;
                notice.into_iter().for_each(|notice| chrome.set_notice(Some(notice)));
            }

            Message::EditOpenModule => {
                let has_names = navigator.options.has(DisplayOption::Names);
                if let Some(Err(notice)) =
                    navigator.session.as_ref().map(|session| editing.edit_module(session, has_names))
                {
                    chrome.set_notice(Some(notice));
                }
            }
            Message::SetEditor(draft) => {
                (editing.current, chrome.notice, chrome.should_focus_view) = (draft, None, true)
            }
            Message::SaveDraft(draft) => editing.save_draft(draft),
            Message::ApplyDraft => {
                chrome.should_focus_view = true;
                editing
                    .finish_editing()
                    .into_iter()
                    .for_each(|draft| navigator.start_load(LoadRequest::new(ModuleSource::Draft(draft))));
            }
            Message::DiscardDraft(draft) => {
                editing.discard_draft(&draft);
                navigator.revert_to_original(&draft.origin, chrome);
            }

            Message::TogglePanel(panel) => chrome.panels.toggle(panel),
            Message::SetDialog(dialog) => (chrome.dialog, chrome.should_focus_view) = (dialog, dialog.is_none()),
            Message::SetNotice(notice) => chrome.set_notice(notice),

            Message::ElementRequest(fragment, file) => {
                embedding::apply_theme(&fragment);
                navigator.open_fragment(*fragment, file.map(|file| ModuleSource::Files(vec![file])), chrome);
            }
            Message::OpenInFull => {
                self.full_page_link =
                    navigator.session.as_ref().map(|session| embedding::open_in_full(session, self.dispatch.clone()))
            }
            Message::Browser(event) => return self.handle_browser_event(event),
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        render_page(&self.navigator, &self.editing, &self.chrome, self.export.is_some(), &self.dispatch)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let session = self.navigator.session.as_ref();
        self.scheduler.synchronize(session.map(|session| &*session.workspace), &self.dispatch);
        self.registration.update_keys(session);
        if self.chrome.should_focus_view {
            // A frame must not take the focus from its host, nor a late view from a field that the user types in.
            let may_focus =
                (!host::is_embedded() || document().has_focus() == Ok(true)) && self.editing.current.is_none();
            let is_loading =
                session.is_some_and(|session| session.workspace.active_pane().list_requests().next().is_some());
            let is_typing = || dom::find_element("dialog, .find input:focus").is_some();
            self.chrome.should_focus_view = may_focus
                && !(self.chrome.has_deferred_focus && is_typing())
                && !dom::focus_active_view()
                && is_loading;
            self.chrome.has_deferred_focus = self.chrome.should_focus_view;
        }
        if let Some(session) = session {
            host::report_first_view();
            if host::is_embedded() {
                embedding::report_to_element(&session.workspace, self.chrome.panels.is_open(Panel::Inspector));
            }
        }
        // Opening a module clears the notice, and an element requests its module only after the start.
        let has_started = self.navigator.load.is_none() && (session.is_some() || !host::is_embedded());
        if let Some(message) = has_started.then(host::take_crash_message).flatten() {
            let location = if session.is_some() { "open again" } else { "under Recent" };
            let detail = format!("Internal error: {message}. Your file is {location}, and any edits are saved.");
            self.dispatch.emit(Notice::error("spvscope has restarted", detail).into());
        }
    }
}

impl App {
    fn follow_history(&mut self, fragment: UrlFragment) {
        (self.chrome.dialog, self.editing.current) = (None, None);
        embedding::apply_theme(&fragment);
        self.navigator.follow_history(fragment, &mut self.chrome);
    }

    /// Returns whether to render.
    fn handle_browser_event(&mut self, event: BrowserEvent) -> bool {
        match event {
            BrowserEvent::PopState => {
                self.navigator.record_entry();
                self.follow_history(host::get_fragment());
            }
            BrowserEvent::VisibilityChange => self.navigator.record_entry(),
            BrowserEvent::PageHide => {
                self.navigator.record_entry();
                tabs::unregister_tab();
            }
            BrowserEvent::PageShow => {
                self.registration = TabRegistration::default();
                self.editing.reload_drafts();
            }
            BrowserEvent::Storage => self.editing.reload_drafts(),
        }
        !matches!(event, BrowserEvent::VisibilityChange | BrowserEvent::PageHide)
    }

    fn drop_on_pane(&self, pane_id: PaneId, source: ModuleSource) {
        let pane = self.navigator.session.as_ref().and_then(|session| session.workspace.get_pane(pane_id));
        let source_rows =
            pane.and_then(|pane| Some((Rc::clone(&pane.document), pane.get_view::<SourceView>()?.rows.clone()?)));
        let source_rows = source_rows.filter(|(_, rows)| rows.list_files_without_text().next().is_some());
        let dispatch = self.dispatch.clone();
        wasm_bindgen_futures::spawn_local(async move {
            if let Some((document, rows)) = source_rows
                && let Some(texts) = read_source_texts(&source).await
            {
                return dispatch
                    .emit(Message::Workspace(WorkspaceAction::AddSourceTexts(document, rows.assign_texts(texts))));
            }
            dispatch.emit(Message::Compare(pane_id, source));
        });
    }
}
