//! The outline.

use spvscope::app::format::format_integer;
use spvscope::app::inspector::{Outline, OutlineGroup, OutlineRow};
use yew::prelude::*;

use crate::props::PaneProps;
use crate::widgets::spans::render_spans;
use crate::widgets::virtual_list::VirtualList;

#[component]
pub fn OutlinePanel(pane: &PaneProps) -> Html {
    let (outline, collapsed) = (Outline::get_cached(&pane.document), use_state(Vec::<OutlineGroup>::new));
    let (row_count, pane) = (outline.count_rows(&collapsed), pane.clone());
    let render_row = move |row_index: usize| match outline.get_row(pane.formatter(), &collapsed, row_index) {
        Some(OutlineRow::Title { group, entry_count }) => {
            let (collapsed, is_expanded) = (collapsed.clone(), !collapsed.contains(&group));
            let onclick = move |_| {
                collapsed.set(
                    OutlineGroup::ALL
                        .into_iter()
                        .filter(|other| collapsed.contains(other) != (*other == group))
                        .collect(),
                )
            };
            html! {
                <div key={row_index} class="item title" role="button" tabindex="-1" aria-expanded={is_expanded.to_string()} {onclick}>
                    <span class="name">{ group.title() }</span>
                    if group != OutlineGroup::Header { <span class="count">{ format_integer(entry_count) }</span> }
                </div>
            }
        }
        Some(OutlineRow::Header { label, value }) => html! {
            <div key={row_index} class="property" title={value.clone()}>
                <span class="label">{ label }</span><span class="name">{ value }</span>
            </div>
        },
        Some(OutlineRow::Entry { id, name, detail }) => html! {
            <div key={row_index} class="item entry" tabindex="-1" data-entry={id.to_string()}>
                <span class="name">{ render_spans(vec![name], pane.selected_id()) }</span>
                <span class="detail">{ detail }</span>
            </div>
        },
        None => html! { <div key={row_index} class="property" /> },
    };
    html! { <VirtualList label="Outline" {row_count} {render_row} /> }
}
