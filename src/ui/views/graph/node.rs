//! One node of a graph. It is a component so that panning does not print it again.

use std::rc::Rc;

use spvscope::app::text::Row;
use spvscope::app::views::graph::{DataExpansion, Drawing, GraphAction, NodeFormatter, NodeLine};
use spvscope::app::workspace::PaneAction;
use spvscope::graph::{Direction, Rect};
use yew::prelude::*;

use crate::props::{ByAddress, PaneProps};
use crate::widgets::spans::render_spans;

const HTML_NAMESPACE: &str = "http://www.w3.org/1999/xhtml";

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pane: PaneProps,
    pub drawing: ByAddress<Drawing>,
    pub node_index: usize,
    pub is_current: bool,
}

#[component]
pub fn Node(Props { pane, drawing, node_index, is_current }: &Props) -> Html {
    let (bounds, first_index) =
        (drawing.layout.nodes[*node_index], drawing.graph.nodes[*node_index].instructions.start);
    let render_line = |NodeLine { instruction_index, spans }: NodeLine| {
        let is_cursor = instruction_index.is_some() && pane.cursor.and_then(Row::instruction) == instruction_index;
        let severity = instruction_index.and_then(|index| pane.document.get_severity_at(index));
        let class = classes!("line", is_cursor.then_some("cursor"), severity.map(|severity| severity.name()));
        html! { <div {class} data-line={instruction_index.unwrap_or(first_index).get().to_string()}>{ render_spans(spans, pane.selected_id()) }</div> }
    };
    let render_expander = |direction: Direction| {
        let count = match drawing.hidden_neighbor_counts.get(*node_index)?[direction as usize] {
            Some(0) => return None,
            Some(count) => count.to_string(),
            None => "…".into(),
        };
        let (y, title) = if direction == Direction::Sources {
            (bounds.y - 15.0, "Show its sources")
        } else {
            (bounds.y + bounds.height - 1.0, "Show its uses")
        };
        let action = GraphAction::Expand(DataExpansion::Neighbors { instruction_index: first_index, direction });
        let onclick = pane.create_handler(PaneAction::View(Rc::new(action)));
        let button = html! { <button xmlns={HTML_NAMESPACE} class="expander" {title} {onclick}>{ format!("+{count}") }</button> };
        Some(render_foreign_object(Rect { x: bounds.x + 6.0, y, width: 44.0, height: 16.0 }, button))
    };
    let lines = NodeFormatter::new(pane.formatter(), &drawing.query, &drawing.graph)
        .format_fitted_lines(*node_index, bounds.width);
    let content = html! { <div xmlns={HTML_NAMESPACE} class={classes!("node", is_current.then_some("current"))}>{ for lines.into_iter().map(render_line) }</div> };
    html! { <g>{ render_foreign_object(bounds, content) }{ for Direction::ALL.into_iter().filter_map(render_expander) }</g> }
}

fn render_foreign_object(Rect { x, y, width, height }: Rect, content: Html) -> Html {
    let [x, y, width, height] = [x, y, width, height].map(|length| format!("{length:.0}"));
    html! { <@{"foreignObject"} {x} {y} {width} {height}>{ content }</@> }
}
