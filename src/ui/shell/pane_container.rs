//! The panes, each with its tabs and its view.

use spvscope::app::options::DisplayOption;
use spvscope::app::views::{VIEWS, diff, disassembly};
use spvscope::app::workspace::{PaneAction, PaneId, WorkspaceAction};
use yew::prelude::*;

use super::diff_bar::render_diff_bar;
use super::hover_highlight;
use crate::message::Message;
use crate::props::{PaneProps, WorkspaceProps};
use crate::views::render_view;
use crate::widgets::divider::{Edge, render_divider};
use crate::widgets::icons::{self, render_icon, render_icon_button};
use crate::widgets::select::render_select;

pub fn render_panes(props: &WorkspaceProps) -> Html {
    let workspace = props.workspace.clone();
    html! {
        <>
            { render_diff_bar(props) }
            <div class={classes!("panes", (workspace.panes.len() > 1).then_some("split"))}
                onmouseover={move |event: MouseEvent| _ = hover_highlight::highlight_related(&workspace, &event)}
                onmouseleave={|_| hover_highlight::clear_highlights()}>
                for pane_id in props.workspace.list_pane_ids() {
                    { render_pane(props, &props.get_pane(pane_id)) }
                }
            </div>
        </>
    }
}

fn render_pane(props: &WorkspaceProps, pane: &PaneProps) -> Html {
    let onfocusin = (!pane.is_active).then(|| props.create_handler(WorkspaceAction::Focus(pane.pane_id)));
    html! {
        // The key resets the components' own state for each document.
        <div key={format!("{} {}", pane.pane_id.0, pane.document.id.0)} class={classes!("pane", pane.is_active.then_some("active"))}
            data-pane={pane.pane_id.0.to_string()} data-view={pane.view_kind.title} {onfocusin}>
            if pane.pane_id != PaneId::FIRST {
                { render_divider(Edge::Left, "Resize the panes") }
            }
            <div class="tabs">{ render_document_select(props, pane) }{ render_tabs(props, pane) }{ render_pane_tools(props, pane) }</div>
            { render_view(pane) }
        </div>
    }
}

fn render_document_select(props: &WorkspaceProps, pane: &PaneProps) -> Html {
    let (documents, pane_id) = (&props.workspace.documents, pane.pane_id);
    let selected_index = documents.iter().position(|document| document.id == pane.document.id).unwrap_or(0);
    let get_name = |index: usize| {
        let document = &documents[index];
        let is_ambiguous = documents.iter().filter(|other| other.name == document.name).count() > 1;
        if is_ambiguous { format!("{} ({})", document.name, document.formats) } else { document.name.clone() }
    };
    let workspace = props.workspace.clone();
    let on_select = props.dispatch.reform(move |index: usize| {
        Message::Workspace(WorkspaceAction::ShowDocument(pane_id, workspace.documents[index].clone()))
    });
    html! { if documents.len() > 1 { { render_select("Module of this pane", documents.len(), selected_index, get_name, on_select) } } }
}

/// Renders buttons, and a list for when the pane is narrow. The disassembly has a tab for each style.
fn render_tabs(props: &WorkspaceProps, pane: &PaneProps) -> Html {
    let has_diff = props.workspace.get_diff(pane.pane_id).is_some();
    let kinds = VIEWS.iter().copied().filter(|kind| *kind != &diff::VIEW || has_diff);
    let tabs = Vec::from_iter(
        kinds
            .flat_map(|kind| [(kind, false), (kind, true)])
            .filter(|(kind, is_glslang)| *kind == &disassembly::VIEW || !is_glslang),
    );
    let get_title = |index: usize| if tabs[index].1 { "glslang" } else { tabs[index].0.title };
    let is_glslang = pane.view_kind == &disassembly::VIEW && pane.options.has(DisplayOption::GlslangStyle);
    let selected_index = tabs.iter().position(|tab| *tab == (pane.view_kind, is_glslang)).unwrap_or(0);
    let on_select = {
        let (pane, tabs) = (pane.clone(), tabs.clone());
        Callback::from(move |index: usize| {
            let (kind, is_glslang) = tabs[index];
            if kind == &disassembly::VIEW && pane.options.has(DisplayOption::GlslangStyle) != is_glslang {
                pane.dispatch_action(PaneAction::SetOptions(
                    pane.options.with(DisplayOption::GlslangStyle, is_glslang),
                ));
            }
            pane.dispatch_action(PaneAction::ShowView(kind));
        })
    };
    html! {
        <div class="views" role="group" aria-label="Views">
            for index in 0..tabs.len() {
                <button aria-pressed={(index == selected_index).to_string()} onclick={on_select.reform(move |_| index)}>{ get_title(index) }</button>
            }
            { render_select("View of this pane", tabs.len(), selected_index, |index| get_title(index).into(), on_select) }
        </div>
    }
}

fn render_pane_tools(props: &WorkspaceProps, pane: &PaneProps) -> Html {
    let is_linked = props.workspace.is_linked;
    html! {
        if !pane.has_neighbor {
            { render_icon_button(icons::SPLIT, "Split into two panes (s)", props.create_handler(WorkspaceAction::ToggleSplit)) }
        } else {
            if pane.pane_id != PaneId::FIRST && pane.view_kind != &diff::VIEW {
                <button class="tool" title="Scroll together" aria-label="Scroll together" aria-pressed={is_linked.to_string()}
                    onclick={props.create_handler(WorkspaceAction::SetLinked(!is_linked))}>{ render_icon(icons::LINK) }</button>
            }
            if props.workspace.can_close(pane.pane_id) {
                { render_icon_button(icons::CLOSE, "Close this pane", props.create_handler(WorkspaceAction::Close(pane.pane_id))) }
            }
        }
    }
}
