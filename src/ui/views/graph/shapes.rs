//! Renders the visible groups, edges and nodes of a graph.

use std::fmt::Write;

use spvscope::analysis::EdgeKind;
use spvscope::app::views::graph::{Drawing, get_edge_class};
use spvscope::graph::{EdgeSegment, Point, Rect};
use yew::prelude::*;

use super::camera::{Camera, MIN_LEGIBLE_SCALE};
use super::node::Node;
use crate::props::{ByAddress, PaneProps};

/// If more nodes are visible, they are drawn as outlines.
const MAX_NODES_WITH_TEXT: usize = 120;
/// Beyond these counts, only a sample is drawn.
const MAX_SEGMENTS: usize = 500;
const MAX_OUTLINES: usize = 3_000;

pub fn render_shapes(
    camera: &Camera,
    pane: &PaneProps,
    drawing: &ByAddress<Drawing>,
    current_node: Option<usize>,
) -> Html {
    let (Drawing { graph, layout, .. }, visible) = (&**drawing, camera.visible_rect());
    let list_visible =
        |rects: &[Rect]| Vec::from_iter((0..rects.len()).filter(|index| rects[*index].intersects(&visible)));
    let (node_indices, group_indices) = (list_visible(&layout.nodes), list_visible(&layout.groups));
    // The first group is the whole graph.
    let group_indices = group_indices.trim_prefix(&[0]);
    let segments = sample_segments(&layout.segments, visible);
    let has_text = camera.scale >= MIN_LEGIBLE_SCALE && node_indices.len() <= MAX_NODES_WITH_TEXT;
    let edges = [EdgeKind::Merge, EdgeKind::Continue, EdgeKind::Unconditional, EdgeKind::True, EdgeKind::False]
        .map(get_edge_class)
        .map(|class| {
            let path = segments.iter().filter(|segment| get_edge_class(segment.kind) == class).map(ToString::to_string);
            html! { <path class={classes!("edge", class)} d={String::from_iter(path)} /> }
        });
    let render_label =
        |x: f64, y: f64, text: &str| html! { <text x={format!("{x:.0}")} y={format!("{y:.0}")}>{ text }</text> };
    html! {
        <>
            if has_text {
                <g>for &index in group_indices.iter().rev().take(MAX_NODES_WITH_TEXT) {
                    <path class={classes!("group", graph.groups[index].kind.name())} d={format_outlines(&layout.groups, &[index])} />
                    { render_label(layout.groups[index].x + 6.0, layout.groups[index].y + 14.0, graph.groups[index].kind.name()) }
                }</g>
            } else {
                <path class="group" d={format_outlines(&layout.groups, group_indices)} />
            }
            { for edges }
            if has_text {
                <g>for (start, edge_index) in segments.iter().filter_map(|segment| Some((segment.start, segment.labeled_edge?))).take(MAX_NODES_WITH_TEXT) {
                    { render_label(start.x + 4.0, start.y + 12.0, &graph.edges[edge_index].label) }
                }</g>
                <g>for node_index in node_indices {
                    <Node key={node_index} pane={pane.clone()} drawing={drawing.clone()} {node_index} is_current={current_node == Some(node_index)} />
                }</g>
            } else {
                <path class="outline" d={format_outlines(&layout.nodes, &node_indices)} />
                <path class="outline current" d={format_outlines(&layout.nodes, current_node.as_slice())} />
            }
        </>
    }
}

/// Samples each class of segments, by which of their ends are visible, so that a wide fan does not displace the rest.
fn sample_segments(segments: &[EdgeSegment], visible: Rect) -> Vec<&EdgeSegment> {
    let is_visible = |Point { x, y }| visible.intersects(&Rect { x, y, width: 1.0, height: 1.0 });
    let mut classes: [Vec<_>; 4] = Default::default();
    for segment in segments.iter().filter(|segment| segment.bounds().intersects(&visible)) {
        classes[usize::from(is_visible(segment.start)) * 2 + usize::from(is_visible(segment.end))].push(segment);
    }
    classes.iter().flat_map(|class| class.iter().step_by(1 + class.len() / MAX_SEGMENTS)).copied().collect()
}

fn format_outlines(rects: &[Rect], indices: &[usize]) -> String {
    let mut path = String::new();
    for rect in indices.iter().step_by(1 + indices.len() / MAX_OUTLINES).map(|index| rects[*index]) {
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(|length| length as i64);
        _ = write!(path, "M{x} {y}h{width}v{height}h-{width}z");
    }
    path
}
