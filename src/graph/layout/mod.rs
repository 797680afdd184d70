//! Layered graph layout, from the innermost group to the root.
//!
//! A group that is laid out becomes one box in its parent, with an output port on its bottom side for each target outside
//! it. Edges with the same kind and target share their dummy nodes, so the running time stays nearly linear.

mod geometry;
mod group;
mod placement;

use serde::{Deserialize, Serialize};

pub use self::geometry::{EdgeSegment, Point, Rect};
use self::group::{GroupLayout, Item, OutputPort};
use super::model::Graph;
use crate::limits;

/// The geometry of a [`Graph`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layout {
    /// The bounds of each node.
    pub nodes: Vec<Rect>,
    /// The bounds of each group. Group 0 is the whole graph.
    pub groups: Vec<Rect>,
    pub segments: Vec<EdgeSegment>,
}

impl Layout {
    /// Lays out `graph`. `sizes` has the width and the height of each node.
    pub fn new(graph: &Graph, sizes: &[(f64, f64)]) -> Self {
        let mut items = Vec::from_iter(graph.groups.iter().map(|_| Vec::new()));
        let mut output_ports = vec![Vec::new(); graph.nodes.len()];
        for (edge_index, edge) in graph.edges.iter().enumerate() {
            let labeled_edge = (!edge.label.is_empty()).then_some(edge_index);
            output_ports[edge.from].push(OutputPort { target: edge.to, kind: edge.kind, x: None, labeled_edge });
        }
        for (node, (output_ports, &(width, height))) in output_ports.into_iter().zip(sizes).enumerate() {
            let input_port = Point { x: width / 2.0, y: 0.0 };
            items[graph.nodes[node].group].push(Item {
                first_node: node,
                group: None,
                width,
                height,
                input_port,
                output_ports,
            });
        }

        let (mut group_layouts, mut remaining_dummy_count) = (Vec::new(), limits::MAX_GRAPH_DUMMY_NODES);
        for group in (0..graph.groups.len()).rev() {
            let group_layout =
                GroupLayout::new(std::mem::take(&mut items[group]), group == 0, &mut remaining_dummy_count);
            if group > 0 {
                items[graph.groups[group].parent].push(group_layout.to_item(graph.groups[group].header_node, group));
            }
            group_layouts.push(group_layout);
        }

        let mut layout = Self {
            nodes: vec![Rect::default(); sizes.len()],
            groups: vec![Rect::default(); group_layouts.len()],
            segments: Vec::new(),
        };
        let mut unrouted = Vec::new();
        for (group, group_layout) in group_layouts.into_iter().rev().enumerate() {
            layout.groups[group] =
                Rect { width: group_layout.width, height: group_layout.height, ..layout.groups[group] };
            let Rect { x, y, .. } = layout.groups[group];
            for (item, rect) in group_layout.get_item_bounds() {
                *item.group.map_or(&mut layout.nodes[item.first_node], |group| &mut layout.groups[group]) =
                    Rect { x: rect.x + x, y: rect.y + y, ..rect };
            }
            layout.segments.extend(group_layout.segments.into_iter().map(|segment| segment.translate(x, y)));
            unrouted
                .extend(group_layout.unrouted.into_iter().map(|(segment, target)| (segment.translate(x, y), target)));
        }
        for (segment, target) in unrouted {
            let Rect { x, y, width, .. } = layout.nodes[target];
            let (start, end) = (segment.start, Point { x: x + width / 2.0, y });
            layout.segments.push(EdgeSegment {
                end,
                curve_y: [start.y, start.y + 60.0, y - 60.0, y],
                has_arrow: true,
                ..segment
            });
        }
        layout
    }
}
