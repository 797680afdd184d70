//! Renders the whole page.

use yew::prelude::*;

use super::chrome::Chrome;
use super::editing::Editing;
use super::editor::Editor;
use super::keyboard::render_shortcuts;
use super::navigator::Navigator;
use super::session::Session;
use super::start_page::render_start_page;
use super::top_bar::{ModuleInfo, render_compact_bar, render_top_bar};
use super::workspace::render_workspace;
use crate::dialogs::{ExampleSource, GoTo, Share, render_skipped_lines};
use crate::message::{DialogKind, Dispatch, Message, Notice};
use crate::platform::examples::Example;
use crate::platform::host;
use crate::props::{ByAddress, WorkspaceProps};
use crate::widgets::dialog::Dialog;
use crate::widgets::file_picker::render_file_picker;
use crate::widgets::icons::{self, render_icon_button};
use crate::widgets::progress::render_progress;

/// Yew matches unkeyed children by position, so each slot always yields exactly one node. Otherwise a dialog that
/// opens would remount the page.
pub fn render_page(
    navigator: &Navigator,
    editing: &Editing,
    chrome: &Chrome,
    is_exporting: bool,
    dispatch: &Dispatch,
) -> Html {
    let session = navigator.session.as_ref().filter(|_| editing.current.is_none());
    let props = session
        .map(|session| WorkspaceProps { workspace: ByAddress(session.workspace.clone()), dispatch: dispatch.clone() });
    let module_info = session.map_or_default(|session| ModuleInfo {
        example: session.source.src().and_then(Example::from_module_url),
        project: session.project.clone(),
        module_index: session.module_index,
        has_original: session.has_original(),
        has_draft: editing.find_draft(session).is_some(),
    });
    let bar = match &props {
        _ if !host::is_embedded() => html! {
            <>{ render_file_picker(dispatch.reform(Message::Open)) }{ render_top_bar(props.as_ref(), &module_info, chrome.panels, dispatch) }</>
        },
        Some(props) => render_compact_bar(props, chrome.panels),
        None => Html::default(),
    };
    let content = match (&editing.current, &props) {
        (Some(draft), _) => {
            html! { <Editor draft={draft.clone()} has_unsaved_edits={editing.drafts.has_unsaved_edits()} {dispatch} /> }
        }
        (None, Some(props)) => render_workspace(props, chrome.panels),
        (None, None) if host::is_embedded() || navigator.is_starting() => Html::default(),
        (None, None) => render_start_page(&editing.drafts.list, dispatch),
    };
    let activity = navigator
        .load
        .as_ref()
        .map(|(name, _)| format!("Opening {name}…"))
        .or(is_exporting.then(|| "Exporting…".into()));
    let progress = activity
        .map_or_default(|activity| render_progress("page-progress", activity, dispatch.reform(|_| Message::Cancel)));
    let dialog = chrome.dialog.and_then(|kind| render_dialog(kind, session.zip(props), dispatch)).unwrap_or_default();
    html! {
        <>
            { bar }
            { content }
            <div class="notices">{ render_notice(chrome, dispatch) }</div>
            { progress }
            { dialog }
        </>
    }
}

fn render_dialog(kind: DialogKind, open: Option<(&Session, WorkspaceProps)>, dispatch: &Dispatch) -> Option<Html> {
    let (title, content) = match kind {
        DialogKind::GoTo => ("Go to", open.map(|(_, props)| html! { <GoTo ..props.active_pane() /> })?),
        DialogKind::Share => (
            "Share",
            open.map(|(session, props)| html! { <Share {props} short_fragment={session.get_short_fragment()} /> })?,
        ),
        DialogKind::Shortcuts => ("Keyboard shortcuts", render_shortcuts()),
        DialogKind::SkippedLines => ("Skipped lines", render_skipped_lines(&open?.0.project)),
        DialogKind::ExampleSource(example) => (example.file_name, html! { <ExampleSource {example} /> }),
    };
    Some(html! { <Dialog {title} on_close={dispatch.reform(|()| Message::SetDialog(None))}>{ content }</Dialog> })
}

fn render_notice(chrome: &Chrome, dispatch: &Dispatch) -> Html {
    match &chrome.notice {
        Some(Notice::Error { title, detail }) => html! {
            <div key={chrome.notice_count} class="notice failure" role="alert">
                <p><strong>{ title }</strong>{ " " }{ detail }</p>
                { render_icon_button(icons::CLOSE, "Dismiss", dispatch.reform(|_| Message::SetNotice(None))) }
            </div>
        },
        Some(Notice::Info(text)) => {
            html! { <div key={chrome.notice_count} class="notice done" role="status">{ text }</div> }
        }
        None => Html::default(),
    }
}
