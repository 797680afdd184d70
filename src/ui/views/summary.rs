//! Renders the summary view.

use spvscope::app::table::PageIndices;
use spvscope::app::views::summary::SummaryContent;
use yew::prelude::*;

use crate::props::{ByAddress, PaneProps};
use crate::widgets::spans::render_properties;
use crate::widgets::table::{render_table, render_table_view};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pane: PaneProps,
    pub content: ByAddress<SummaryContent>,
}

#[component]
pub fn Summary(Props { pane, content }: &Props) -> Html {
    let page_indices = use_state(PageIndices::new);
    let tables = content
        .list_tables(pane.formatter(), &page_indices)
        .into_iter()
        .map(|table| render_table(pane, table, &page_indices));
    render_table_view(
        "Summary",
        html! { <>{ render_properties(content.list_properties(), None) }<div>{ for tables }</div></> },
    )
}
