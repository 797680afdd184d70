//! The layout of one group: the layers of its nodes and nested groups, and the routes of the edges between them.

use hashbrown::HashMap;

use super::geometry::{EdgeSegment, Point, Rect};
use super::placement::{LayerEdge, Vertex, order_and_position_vertices};
use crate::analysis::EdgeKind;

const LAYER_GAP: f64 = 44.0;
const MARGIN: f64 = 14.0;
/// The space above the first layer, for the group's label and for back edges.
const TOP_MARGIN: f64 = 32.0;
const TURN_HEIGHT: f64 = 26.0;

/// A node, or a nested group that is already laid out.
pub struct Item {
    /// The index of the node at which incoming edges end.
    pub first_node: usize,
    pub group: Option<usize>,
    pub width: f64,
    pub height: f64,
    pub input_port: Point,
    pub output_ports: Vec<OutputPort>,
}

#[derive(Clone, Copy)]
pub struct OutputPort {
    pub target: usize,
    pub kind: EdgeKind,
    /// The offset from the item's left side. It is `None` for a node, whose ports are ordered to avoid crossings.
    pub x: Option<f64>,
    pub labeled_edge: Option<usize>,
}

/// The first segment of the edge from an output port.
#[derive(Clone, Copy)]
enum Route {
    /// A forward edge to this vertex of the next layer.
    Down(usize),
    /// A back edge, which turns to this dummy node of the same layer and continues upward.
    Back(usize),
    /// A direct curve to the target, which may cross nodes.
    Unrouted,
}

/// `vertices` starts with one vertex for each of `items`. The rest are dummy nodes, at which edges cross a layer.
#[derive(Default)]
pub struct GroupLayout {
    pub width: f64,
    pub height: f64,
    pub segments: Vec<EdgeSegment>,
    /// Segments whose end is not yet known, each with the index of its target node.
    pub unrouted: Vec<(EdgeSegment, usize)>,
    items: Vec<Item>,
    vertices: Vec<Vertex>,
    layer_edges: Vec<LayerEdge>,
    /// The y coordinates of the top and the bottom of each layer.
    layers: Vec<(f64, f64)>,
    /// The edges that start at a dummy node. Each ends in the next layer, or turns above its own layer.
    dummy_edges: Vec<(usize, usize, EdgeKind)>,
    /// The dummy nodes at which edges leave the group.
    exits: Vec<(usize, OutputPort)>,
}

impl GroupLayout {
    /// Lays out `items`. `remaining_dummy_count` is the number of dummy nodes that the whole graph may still add.
    pub fn new(mut items: Vec<Item>, is_root: bool, remaining_dummy_count: &mut usize) -> Self {
        items.sort_by_key(|item| item.first_node);
        let mut group_layout = Self { items, ..Self::default() };
        group_layout.assign_layers(is_root);
        let routes = group_layout.route_edges(is_root, remaining_dummy_count);
        group_layout.width =
            order_and_position_vertices(&mut group_layout.vertices, &group_layout.layer_edges, MARGIN) + MARGIN;
        group_layout.stack_layers();
        group_layout.create_segments(&routes);
        group_layout
    }

    pub fn to_item(&self, first_node: usize, group: usize) -> Item {
        let exits = self.exits.iter().map(|(vertex, port)| OutputPort {
            x: Some(self.vertices[*vertex].x),
            labeled_edge: None,
            ..*port
        });
        let input_port = self.find_item(first_node).map(|item_index| Point {
            x: self.vertices[item_index].x + self.items[item_index].input_port.x,
            y: self.layers[self.vertices[item_index].layer].0,
        });
        Item {
            first_node,
            group: Some(group),
            width: self.width,
            height: self.height,
            input_port: input_port.unwrap_or_default(),
            output_ports: exits.collect(),
        }
    }

    pub fn get_item_bounds(&self) -> impl Iterator<Item = (&Item, Rect)> {
        let rect = |item: &Item, vertex: &Vertex| Rect {
            x: vertex.x,
            y: self.layers[vertex.layer].0,
            width: item.width,
            height: item.height,
        };
        self.items.iter().zip(&self.vertices).map(move |(item, vertex)| (item, rect(item, vertex)))
    }

    fn find_item(&self, node: usize) -> Option<usize> {
        self.items.binary_search_by_key(&node, |item| item.first_node).ok()
    }

    fn assign_layers(&mut self, is_root: bool) {
        let item_count = self.items.len();
        let get_successors = |item_index: usize| {
            self.items[item_index]
                .output_ports
                .iter()
                .filter_map(|port| self.find_item(port.target))
                .filter(move |to| *to > item_index)
        };
        let mut layers = vec![0; item_count];
        (0..item_count).for_each(|item_index| {
            get_successors(item_index).for_each(|to| layers[to] = layers[to].max(layers[item_index] + 1))
        });
        // Move sources down to just above their nearest successor, and in the root also items with one edge in and out.
        let mut in_degrees = vec![0; item_count];
        (0..item_count).flat_map(get_successors).for_each(|to| in_degrees[to] += 1);
        for item_index in (usize::from(!is_root)..item_count).rev().filter(|item_index| {
            in_degrees[*item_index] == 0
                || is_root && in_degrees[*item_index] == 1 && get_successors(*item_index).count() == 1
        }) {
            layers[item_index] =
                get_successors(item_index).map(|to| layers[to] - 1).min().unwrap_or(layers[item_index]);
        }
        self.vertices =
            self.items.iter().zip(layers).map(|(item, layer)| Vertex::new_item(layer, item.width)).collect();
    }

    fn route_edges(&mut self, is_root: bool, remaining_dummy_count: &mut usize) -> Vec<Vec<Route>> {
        let exit_layer = self.vertices.iter().map(|vertex| vertex.layer + 1).max().unwrap_or(0);
        // The shared chains of vertices, by target, edge kind and whether it is a back edge. Each starts at the target.
        let mut chains = HashMap::<(usize, u8, bool), Vec<usize>>::new();
        let mut routes = vec![Vec::new(); self.items.len()];
        for (from, port_index) in Vec::from_iter(
            (0..self.items.len())
                .flat_map(|from| (0..self.items[from].output_ports.len()).map(move |port_index| (from, port_index))),
        ) {
            let (item, layer) = (&self.items[from], self.vertices[from].layer);
            let (port, default_x) = (
                item.output_ports[port_index],
                item.width * (port_index + 1) as f64 / (item.output_ports.len() + 1) as f64,
            );
            let to = self.find_item(port.target);
            let to_layer = to.map_or(exit_layer, |to| self.vertices[to].layer);
            let (is_back_edge, distance) = (to_layer <= layer, to_layer.abs_diff(layer));
            let chain = chains.entry((port.target, port.kind as u8, is_back_edge)).or_default();
            let chain_length = if is_back_edge { distance + 1 } else { distance };
            let remaining = remaining_dummy_count.checked_sub(chain_length.saturating_sub(chain.len() + 1));
            let Some(remaining) = remaining.filter(|_| to.is_some() || !is_root) else {
                routes[from].push(Route::Unrouted);
                continue;
            };
            *remaining_dummy_count = remaining;
            while chain.len() < chain_length {
                let vertex = match (chain.last().copied(), to) {
                    (None, Some(to)) if !is_back_edge => to,
                    (last, _) => self.add_dummy_node(
                        if is_back_edge { to_layer + chain.len() } else { to_layer - chain.len() },
                        is_back_edge,
                        last.or(to),
                        port,
                    ),
                };
                chain.push(vertex);
            }
            let next = chain[chain_length - 1];
            if !is_back_edge {
                self.add_layer_edge(from, port.x.unwrap_or(default_x), next);
            }
            routes[from].push(if is_back_edge { Route::Back(next) } else { Route::Down(next) });
        }
        routes
    }

    /// Adds a dummy node that leads to the vertex `successor`, or out of the group if that is `None`.
    fn add_dummy_node(
        &mut self,
        layer: usize,
        is_back_edge: bool,
        successor: Option<usize>,
        port: OutputPort,
    ) -> usize {
        let vertex = self.vertices.len();
        self.vertices.push(Vertex::new_dummy(layer, is_back_edge));
        match successor {
            None => self.exits.push((vertex, port)),
            Some(successor) if self.vertices[successor].layer == layer => {
                self.dummy_edges.push((vertex, successor, port.kind))
            }
            Some(successor) => {
                let (upper, lower) = if is_back_edge { (successor, vertex) } else { (vertex, successor) };
                self.add_layer_edge(upper, 0.0, lower);
                self.dummy_edges.push((upper, lower, port.kind));
            }
        }
        vertex
    }

    fn add_layer_edge(&mut self, upper: usize, upper_x: f64, lower: usize) {
        self.layer_edges.push(LayerEdge { vertices: [upper, lower], offsets: [upper_x, self.get_input_port(lower).x] });
    }

    fn get_input_port(&self, vertex: usize) -> Point {
        self.items.get(vertex).map_or(Point::default(), |item| item.input_port)
    }

    fn stack_layers(&mut self) {
        let mut heights = vec![0.0_f64; self.vertices.iter().map(|vertex| vertex.layer + 1).max().unwrap_or(0)];
        self.items
            .iter()
            .zip(&self.vertices)
            .for_each(|(item, vertex)| heights[vertex.layer] = heights[vertex.layer].max(item.height));
        // Nearly horizontal edges need a larger gap to remain distinguishable.
        let mut gaps = vec![LAYER_GAP; heights.len()];
        for LayerEdge { vertices: [upper, lower], offsets } in &self.layer_edges {
            let horizontal_distance =
                (self.vertices[*upper].x + offsets[0] - self.vertices[*lower].x - offsets[1]).abs();
            let gap = &mut gaps[self.vertices[*upper].layer];
            *gap = gap.max((horizontal_distance / 8.0).min(3.0 * LAYER_GAP));
        }
        let mut top = TOP_MARGIN;
        for (height, gap) in heights.into_iter().zip(gaps) {
            self.layers.push((top, top + height));
            top += height + gap;
        }
        self.height =
            self.layers.last().map_or(0.0, |(_, bottom)| bottom + if self.exits.is_empty() { TOP_MARGIN } else { 0.0 });
    }

    /// Creates a segment from `start`, on the vertex `from`, to the input port of `to` in the same or the next layer.
    fn create_segment(&self, from: usize, start: Point, to: usize, kind: EdgeKind, turns_below: bool) -> EdgeSegment {
        let [(_, bottom), (top, _)] = [from, to].map(|vertex| self.layers[self.vertices[vertex].layer]);
        let end = Point { x: self.vertices[to].x + self.get_input_port(to).x, y: top + self.get_input_port(to).y };
        let curve_y = match self.vertices[from].layer == self.vertices[to].layer {
            true if turns_below => [bottom, bottom + TURN_HEIGHT, bottom + TURN_HEIGHT, bottom],
            true => [top, top - 1.2 * TURN_HEIGHT, top - 1.2 * TURN_HEIGHT, top - 4.0],
            false => [bottom, bottom.midpoint(top), bottom.midpoint(top) - 6.0, top - 6.0],
        };
        EdgeSegment { start, end, curve_y, kind, has_arrow: to < self.items.len(), labeled_edge: None }
    }

    fn create_segments(&mut self, routes: &[Vec<Route>]) {
        let get_top_left =
            |vertex: usize| Point { x: self.vertices[vertex].x, y: self.layers[self.vertices[vertex].layer].0 };
        let mut segments = Vec::from_iter(
            self.dummy_edges
                .iter()
                .map(|&(from, to, kind)| self.create_segment(from, get_top_left(from), to, kind, false)),
        );
        let mut unrouted = Vec::new();
        for (from, (item, routes)) in self.items.iter().zip(routes).enumerate() {
            let get_target_x = |port_index: &usize| match routes[*port_index] {
                Route::Down(vertex) | Route::Back(vertex) => {
                    (self.vertices[vertex].x + self.get_input_port(vertex).x) as i64
                }
                Route::Unrouted => i64::MAX,
            };
            let mut order = Vec::from_iter(0..routes.len());
            order.sort_by_key(get_target_x);
            for (rank, port_index) in order.into_iter().enumerate() {
                let OutputPort { target, kind, x, labeled_edge } = item.output_ports[port_index];
                let x = x.unwrap_or(item.width * (rank + 1) as f64 / (routes.len() + 1) as f64);
                let start = Point { x: get_top_left(from).x + x, y: get_top_left(from).y + item.height };
                let create_segment =
                    |to| EdgeSegment { labeled_edge, ..self.create_segment(from, start, to, kind, true) };
                match routes[port_index] {
                    Route::Down(to) | Route::Back(to) => segments.push(create_segment(to)),
                    Route::Unrouted => unrouted.push((create_segment(from), target)),
                }
            }
        }
        (self.segments, self.unrouted) = (segments, unrouted);
    }
}
