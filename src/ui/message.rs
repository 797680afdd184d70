//! The messages that the root component handles.

use std::rc::Rc;

use spvscope::app::views::Export;
use spvscope::app::workspace::{PaneAction, PaneId, UrlFragment, WorkspaceAction};
use web_sys::File;
use yew::Callback;

use crate::platform::drafts::Draft;
use crate::platform::examples::Example;
use crate::platform::loader::LoadResult;
use crate::platform::source::ModuleSource;

pub type Dispatch = Callback<Message>;

pub enum Message {
    Open(ModuleSource),
    /// Opens a stored module with the view that it last had.
    OpenRecent(String),
    /// Files that were dropped on a pane: source files if its view lacks them, and otherwise a module to compare.
    DropOnPane(PaneId, ModuleSource),
    Compare(PaneId, ModuleSource),
    CompareWithOriginal,
    /// Shows another of the modules that were opened together, by index.
    SwitchModule(usize),
    FinishLoad(Box<LoadResult>),
    Close,
    /// Cancels the load or the export that is in progress.
    Cancel,

    Workspace(WorkspaceAction),
    ActivePane(PaneAction),
    Export(Rc<Export>, ExportDestination),
    FinishExport(Option<Notice>),

    EditOpenModule,
    /// Opens the editor or, with `None`, closes it.
    SetEditor(Option<Draft>),
    SaveDraft(Draft),
    ApplyDraft,
    DiscardDraft(Draft),

    TogglePanel(Panel),
    SetDialog(Option<DialogKind>),
    SetNotice(Option<Notice>),

    /// From the `<spirv-explorer>` that the page is a frame in.
    ElementRequest(Box<UrlFragment>, Option<File>),
    OpenInFull,
    Browser(BrowserEvent),
}

#[derive(Clone, Copy)]
pub enum BrowserEvent {
    PopState,
    /// The tab may be about to be discarded.
    VisibilityChange,
    /// The page is unloaded or enters the back/forward cache.
    PageHide,
    PageShow,
    /// Another tab has changed local storage.
    Storage,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ExportDestination {
    Clipboard,
    File,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Panel {
    Outline,
    Inspector,
}

#[derive(Clone, Copy, PartialEq)]
pub enum DialogKind {
    GoTo,
    Shortcuts,
    SkippedLines,
    Share,
    ExampleSource(&'static Example),
}

#[derive(Clone)]
pub enum Notice {
    Error {
        title: String,
        detail: String,
    },
    /// Fades out by itself.
    Info(String),
}

impl Notice {
    pub fn error(title: impl Into<String>, detail: impl ToString) -> Self {
        Self::Error { title: title.into(), detail: detail.to_string() }
    }

    pub fn copy_error() -> Self {
        Self::error("Cannot copy", "The browser rejected the text. Download it instead.")
    }
}

impl From<Notice> for Message {
    fn from(notice: Notice) -> Self {
        Self::SetNotice(Some(notice))
    }
}
