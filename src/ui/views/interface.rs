//! Renders the interface view.

use spvscope::app::table::PageIndices;
use spvscope::app::text::TextSpan;
use spvscope::app::views::interface::InterfaceContent;
use spvscope::app::workspace::PaneAction;
use yew::prelude::*;

use crate::props::{ByAddress, PaneProps};
use crate::widgets::select::render_select;
use crate::widgets::spans::{render_focusable_spans, render_properties};
use crate::widgets::table::{render_table, render_table_view};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pane: PaneProps,
    pub content: ByAddress<InterfaceContent>,
}

#[component]
pub fn Interface(Props { pane, content }: &Props) -> Html {
    let (formatter, page_indices) = (pane.formatter(), use_state(PageIndices::new));
    let title = match &content.entry_points[..] {
        [] => html! { <h2>{ "No entry point" }</h2> },
        [entry_point] => {
            let spans = vec![
                formatter.create_link(entry_point.id, &entry_point.name),
                TextSpan::note(&entry_point.execution_model),
            ];
            html! { <h2>{ render_focusable_spans(spans, None) }</h2> }
        }
        entry_points => {
            let get_name =
                |index: usize| format!("{} ({})", entry_points[index].name, entry_points[index].execution_model);
            render_select(
                "Entry point",
                entry_points.len(),
                content.entry_point_index,
                get_name,
                pane.create_callback(PaneAction::SelectEntryPoint),
            )
        }
    };
    let tables =
        content.list_tables(formatter, &page_indices).into_iter().map(|table| render_table(pane, table, &page_indices));
    let body = html! {
        <>
            <header>{ title }</header>
            { render_properties(content.list_properties(formatter), pane.selected_id()) }
            <div>{ for tables }</div>
        </>
    };
    render_table_view("Interface", body)
}
