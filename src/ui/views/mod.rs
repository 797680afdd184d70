//! The components of views. All text views share one.

mod graph;
mod interface;
mod layouts;
mod source_advice;
mod status;
mod summary;
mod text;

use spvscope::app::views::graph::GraphView;
use spvscope::app::views::interface::InterfaceView;
use spvscope::app::views::layouts::LayoutsView;
use spvscope::app::views::source::SourceView;
use spvscope::app::views::summary::SummaryView;
use yew::prelude::*;

use crate::props::{ByAddress, PaneProps};

pub fn render_view(pane: &PaneProps) -> Html {
    if let Some(view) = pane.get_view::<GraphView>() {
        return graph::render_graph_view(pane, view);
    }
    if let Err(reason) = &pane.status {
        return status::render_unavailable(pane, reason);
    }
    if let Some(InterfaceView { content: Some(content) }) = pane.get_view() {
        html! { <interface::Interface pane={pane.clone()} content={ByAddress(content.clone())} /> }
    } else if let Some(view) = pane.get_view::<LayoutsView>() {
        html! { <layouts::Layouts pane={pane.clone()} content={view.content.clone().map(ByAddress)} /> }
    } else if let Some(SummaryView { content: Some(content) }) = pane.get_view() {
        html! { <summary::Summary pane={pane.clone()} content={ByAddress(content.clone())} /> }
    } else {
        let source_rows = pane.get_view::<SourceView>().and_then(|view| view.rows.as_deref());
        html! {
            <>
                { source_rows.map_or_default(|rows| source_advice::render_source_advice(pane, rows)) }
                if !source_rows.is_some_and(|rows| rows.is_empty()) { <text::TextView ..pane.clone() /> }
            </>
        }
    }
}
