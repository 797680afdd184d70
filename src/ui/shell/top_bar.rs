//! The top bar and its menus.

use std::rc::Rc;

use spvscope::app::format::format_count;
use spvscope::app::options::DisplayOption;
use spvscope::app::project::Project;
use spvscope::app::text::TextSpan;
use spvscope::app::workspace::{PaneAction, PaneId, WorkspaceAction};
use spvscope::limits;
use yew::prelude::*;

use super::chrome::Panels;
use super::export::download_binary;
use super::find_bar::FindBar;
use crate::message::{DialogKind, Dispatch, ExportDestination, Message, Panel};
use crate::platform::examples::Example;
use crate::platform::host;
use crate::props::{PaneProps, WorkspaceProps};
use crate::widgets::file_picker::{render_file_button, show_file_picker};
use crate::widgets::icons::{self, render_icon, render_icon_button};
use crate::widgets::option_checkbox::render_option_checkbox;
use crate::widgets::select::render_select;

/// What the top bar shows of the open module's origin.
#[derive(Default)]
pub struct ModuleInfo {
    pub example: Option<&'static Example>,
    pub project: Rc<Project>,
    pub module_index: usize,
    pub has_draft: bool,
    /// Whether the module is an applied draft whose unedited module is available.
    pub has_original: bool,
}

pub fn render_top_bar(props: Option<&WorkspaceProps>, info: &ModuleInfo, panels: Panels, dispatch: &Dispatch) -> Html {
    let show_dialog = |kind| dispatch.reform(move |_| Message::SetDialog(Some(kind)));
    html! {
        <header class="top-bar">
            <button class="brand" title="Start page" onclick={dispatch.reform(|_| Message::Close)}>
                { render_icon(icons::LOGO) }<span>{ "spvscope" }</span>
            </button>
            <div class="file">{ props.map_or_default(|props| render_module_info(props, info)) }</div>
            if let Some(props) = props {
                <FindBar ..props.clone() />
            }
            <div class="tools">
                { render_tool(icons::OPEN, "Open", "Open a file (o)", Callback::from(|_| show_file_picker())) }
                if let Some(example) = info.example {
                    { render_tool(icons::CODE, "GLSL", "Show this example's source", show_dialog(DialogKind::ExampleSource(example))) }
                }
                if let Some(props) = props {
                    { render_tool(icons::GO_TO, "Go to", "Go to an ID, name, instruction or offset (g)", show_dialog(DialogKind::GoTo)) }
                    { render_tool(icons::EDIT, if info.has_draft { "Your edits" } else { "Edit" }, "Edit as text", dispatch.reform(|_| Message::EditOpenModule)) }
                    { render_menu(icons::COMPARE, "Compare", render_compare_items(props, info)) }
                    { render_menu(icons::VIEW, "View", render_view_items(&props.active_pane())) }
                    { render_menu(icons::EXPORT, "Export", render_export_items(&props.active_pane())) }
                    if host::get_site_url().is_some() {
                        { render_tool(icons::SHARE, "Share", "Create a link, a snippet or a file", show_dialog(DialogKind::Share)) }
                    }
                    { render_panel_toggles(panels, dispatch) }
                }
                { render_icon_button(icons::HELP, "Keyboard shortcuts (?)", show_dialog(DialogKind::Shortcuts)) }
            </div>
        </header>
    }
}

/// Renders the bar of a page that is a frame in another.
pub fn render_compact_bar(props: &WorkspaceProps, panels: Panels) -> Html {
    let onclick = props.dispatch.reform(|event: MouseEvent| {
        event.prevent_default();
        Message::OpenInFull
    });
    html! {
        <header class="top-bar compact">
            <div class="file">
                <h1>{ props.workspace.documents[0].name.as_str() }</h1>
                { render_show_all_button(&props.active_pane()) }
            </div>
            <FindBar ..props.clone() />
            <div class="tools">
                { render_panel_toggles(panels, &props.dispatch) }
                <a class="tool" href={host::get_site_url()} target="_blank" {onclick}>{ render_icon(icons::LOGO) }{ "Open in full" }</a>
            </div>
        </header>
    }
}

fn render_module_info(props: &WorkspaceProps, info: &ModuleInfo) -> Html {
    let (document, project, dispatch) = (&props.workspace.documents[0], &info.project, &props.dispatch);
    let get_name = |index: usize| project.documents[index].name.clone();
    html! {
        <>
            if project.documents.len() > 1 {
                { render_select("Module", project.documents.len(), info.module_index, get_name, dispatch.reform(Message::SwitchModule)) }
            } else {
                <h1>{ document.name.as_str() }</h1>
            }
            <span>{ format!("{} · {}", document.formats, format_count(document.module().len(), "instruction")) }</span>
            if info.has_original {
                <button class="link" onclick={dispatch.reform(|_| Message::CompareWithOriginal)}>{ "Compare with the original" }</button>
            }
            { render_show_all_button(&props.active_pane()) }
            if project.skipped_line_count > 0 {
                <button class="link" onclick={dispatch.reform(|_| Message::SetDialog(Some(DialogKind::SkippedLines)))}>
                    { format!("{} skipped", format_count(project.skipped_line_count, "line")) }
                </button>
            }
        </>
    }
}

fn render_show_all_button(pane: &PaneProps) -> Html {
    html! { if pane.has_excerpt() { <button class="link" onclick={pane.create_handler(PaneAction::ClearExcerpt)}>{ "Show all" }</button> } }
}

fn render_panel_toggles(panels: Panels, dispatch: &Dispatch) -> Html {
    let toggles =
        [(Panel::Outline, icons::LEFT_PANEL, "Outline ([)"), (Panel::Inspector, icons::RIGHT_PANEL, "Inspector (])")];
    html! {
        for (panel, icon, label) in toggles {
            <button class="tool" title={label} aria-label={label} aria-pressed={panels.is_open(panel).to_string()}
                onclick={dispatch.reform(move |_| Message::TogglePanel(panel))}>{ render_icon(icon) }</button>
        }
    }
}

fn render_tool(icon: &'static str, label: &'static str, title: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="tool" {title} aria-label={label} {onclick}>{ render_icon(icon) }<span>{ label }</span></button> }
}

fn render_menu(icon: &'static str, label: &'static str, items: Html) -> Html {
    html! {
        <>
            <button class="tool" aria-label={label} popovertarget={label}>{ render_icon(icon) }<span>{ label }</span></button>
            <div class="menu" id={label} popover="auto">{ items }</div>
        </>
    }
}

/// With `menu_label` as its popover target, a click closes the menu.
fn render_menu_item(menu_label: &'static str, label: impl Into<Html>, onclick: Callback<MouseEvent>) -> Html {
    html! { <button popovertarget={menu_label} {onclick}>{ label.into() }</button> }
}

fn render_compare_items(props: &WorkspaceProps, info: &ModuleInfo) -> Html {
    let pane_id = PaneId::FIRST.neighbor();
    let others = info
        .project
        .documents
        .iter()
        .filter(|document| document.id != props.workspace.documents[0].id)
        .take(limits::MAX_COMPARE_MENU_MODULES);
    html! {
        <>
            { render_file_button("", "With a file…", props.dispatch.reform(move |source| Message::Compare(pane_id, source))) }
            for document in others {
                { render_menu_item("Compare", format!("With {}", TextSpan::plain(&document.name).text), props.create_handler(WorkspaceAction::Compare(pane_id, document.clone()))) }
            }
        </>
    }
}

fn render_view_items(pane: &PaneProps) -> Html {
    html! {
        <>
            { for DisplayOption::ALL.map(|option| render_option_checkbox(pane, option, option.label())) }
            <hr />
            { render_menu_item("View", "Fold everything", pane.create_handler(PaneAction::FoldAll)) }
            { render_menu_item("View", "Unfold everything", pane.create_handler(PaneAction::UnfoldAll)) }
        </>
    }
}

fn render_export_items(pane: &PaneProps) -> Html {
    let export = Rc::new(pane.view().create_export(pane.context()));
    let create_handler = |destination| {
        let export = export.clone();
        pane.dispatch.reform(move |_| Message::Export(export.clone(), destination))
    };
    let (document, dispatch) = (pane.document.clone(), pane.dispatch.clone());
    html! {
        <>
            { render_menu_item("Export", format!("Copy the whole {}", export.description), create_handler(ExportDestination::Clipboard)) }
            { render_menu_item("Export", format!("Download the {}", export.description), create_handler(ExportDestination::File)) }
            { render_menu_item("Export", "Download the binary (.spv)", Callback::from(move |_| download_binary(&document.name, document.module(), &dispatch))) }
        </>
    }
}
