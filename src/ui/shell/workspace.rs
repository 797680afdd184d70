//! The panes with the panels around them.

use yew::prelude::*;

use super::chrome::Panels;
use super::pane_container::render_panes;
use super::pointer;
use crate::message::Panel;
use crate::panels::{DiagnosticsPanel, Inspector, OutlinePanel, Preview};
use crate::props::WorkspaceProps;
use crate::widgets::divider::{Edge, render_divider};

pub fn render_workspace(props: &WorkspaceProps, panels: Panels) -> Html {
    let (clicked, double_clicked, pane) = (props.clone(), props.clone(), props.active_pane());
    // The lists start at the top for each document.
    let key = pane.document.id.0;
    html! {
        <main class="workspace"
            onclick={move |event: MouseEvent| pointer::handle_click(&clicked, &event)}
            ondblclick={move |event: MouseEvent| pointer::handle_double_click(&double_clicked, &event)}
            onmousedown={|event| pointer::handle_mouse_down(&event)}>
            <nav class="panel outline" aria-label="Outline" hidden={!panels.is_open(Panel::Outline)}>
                <OutlinePanel {key} ..pane.clone() />
                { render_divider(Edge::Right, "Resize the outline") }
            </nav>
            <div class="center">
                { render_panes(props) }
                if !pane.document.diagnostics().is_empty() {
                    <DiagnosticsPanel {key} ..pane.clone() />
                }
            </div>
            <aside class="panel inspector" aria-label="Inspector" hidden={!panels.is_open(Panel::Inspector)}>
                { render_divider(Edge::Left, "Resize the inspector") }
                <Inspector {key} ..pane.clone() />
            </aside>
            <Preview ..props.clone() />
        </main>
    }
}
