//! Crossing reduction and x-coordinate assignment, by the barycenter heuristic.

const ITEM_GAP: f64 = 14.0;
const DUMMY_GAP: f64 = 7.0;
/// For each sweep, whether it runs downward and whether it may reorder vertices.
const SWEEPS: [(bool, bool); 8] = [
    (true, true),
    (false, true),
    (true, true),
    (false, false),
    (true, false),
    (false, false),
    (true, false),
    (false, false),
];

/// An item or a dummy node in a layer.
pub struct Vertex {
    pub layer: usize,
    /// The x coordinate of the left side.
    pub x: f64,
    width: f64,
    is_dummy: bool,
    /// The dummy nodes of back edges are ordered last in their layer.
    is_back_edge: bool,
}

/// An edge between adjacent layers. `offsets` has the distance of each end from the left side of its vertex.
pub struct LayerEdge {
    pub vertices: [usize; 2],
    pub offsets: [f64; 2],
}

impl Vertex {
    pub fn new_item(layer: usize, width: f64) -> Self {
        Self { layer, x: 0.0, width, is_dummy: false, is_back_edge: false }
    }

    pub fn new_dummy(layer: usize, is_back_edge: bool) -> Self {
        Self { layer, x: 0.0, width: 0.0, is_dummy: true, is_back_edge }
    }

    fn gap(&self) -> f64 {
        if self.is_dummy { DUMMY_GAP } else { ITEM_GAP }
    }
}

/// Sets the `x` of each of `vertices`, starting at `left`, and returns the x coordinate of the rightmost side.
pub fn order_and_position_vertices(vertices: &mut [Vertex], layer_edges: &[LayerEdge], left: f64) -> f64 {
    let mut layers = vec![Vec::new(); vertices.iter().map(|vertex| vertex.layer + 1).max().unwrap_or(0)];
    vertices.iter().enumerate().for_each(|(vertex_index, vertex)| layers[vertex.layer].push(vertex_index));
    let mut edges_below = vec![Vec::new(); layers.len()];
    layer_edges.iter().for_each(|edge| edges_below[vertices[edge.vertices[0]].layer].push(edge));
    // For each vertex, the total weight and the weighted sum of the x coordinates that would align it with a neighbor.
    let mut barycenters = vec![(0.0, 0.0); vertices.len()];
    for (sweep, (is_downward, may_reorder)) in SWEEPS.into_iter().enumerate() {
        for step in 0..layers.len() {
            let layer = if is_downward { step } else { layers.len() - 1 - step };
            layers[layer]
                .iter()
                .for_each(|vertex_index| barycenters[*vertex_index] = (0.001, 0.001 * vertices[*vertex_index].x));
            let uses_both_sides = sweep + 2 >= SWEEPS.len();
            let above =
                layer.checked_sub(1).filter(|_| is_downward || uses_both_sides).map(|above| (&edges_below[above], 1));
            let below = (!is_downward || uses_both_sides).then_some((&edges_below[layer], 0));
            for (layer_edges, side) in above.into_iter().chain(below) {
                for LayerEdge { vertices: ends, offsets } in layer_edges.iter() {
                    // A higher weight keeps long edges straight.
                    let weight = if ends.iter().all(|end| vertices[*end].is_dummy) { 6.0 } else { 1.0 };
                    let target_x = vertices[ends[1 - side]].x + offsets[1 - side] - offsets[side];
                    barycenters[ends[side]] =
                        (barycenters[ends[side]].0 + weight, barycenters[ends[side]].1 + weight * target_x);
                }
            }
            if may_reorder {
                let get_center = |vertex_index: usize| {
                    barycenters[vertex_index].1 / barycenters[vertex_index].0 + vertices[vertex_index].width / 2.0
                };
                layers[layer].sort_by_key(|vertex_index| {
                    (vertices[*vertex_index].is_back_edge, get_center(*vertex_index) as i64)
                });
            }
            position_layer(vertices, &layers[layer], &barycenters);
        }
    }
    straighten_chains(vertices, layer_edges, &layers);
    let shift = left - vertices.iter().map(|vertex| vertex.x).fold(f64::MAX, f64::min);
    vertices.iter_mut().for_each(|vertex| vertex.x += shift);
    vertices.iter().map(|vertex| vertex.x + vertex.width).fold(left, f64::max)
}

/// Positions the vertices in `order` without overlap, at the least-squares distance from their `barycenters`.
fn position_layer(vertices: &mut [Vertex], order: &[usize], barycenters: &[(f64, f64)]) {
    // Pool adjacent violators. A run of touching vertices has their count, weight and weighted sum of shifts.
    let mut runs: Vec<(usize, f64, f64)> = Vec::new();
    let mut next_x = 0.0;
    for &vertex_index in order {
        vertices[vertex_index].x = next_x + vertices[vertex_index].gap();
        next_x = vertices[vertex_index].x + vertices[vertex_index].width + vertices[vertex_index].gap();
        let mut run = (
            1,
            barycenters[vertex_index].0,
            barycenters[vertex_index].1 - barycenters[vertex_index].0 * vertices[vertex_index].x,
        );
        while let Some(last) = runs.pop_if(|last| last.2 / last.1 > run.2 / run.1) {
            run = (last.0 + run.0, last.1 + run.1, last.2 + run.2);
        }
        runs.push(run);
    }
    let shifts = runs.into_iter().flat_map(|(count, weight, sum)| std::iter::repeat_n(sum / weight, count));
    order.iter().zip(shifts).for_each(|(vertex_index, shift)| vertices[*vertex_index].x += shift);
}

/// Aligns the dummy nodes of each long edge vertically, as far as their neighbors allow.
fn straighten_chains(vertices: &mut [Vertex], layer_edges: &[LayerEdge], layers: &[Vec<usize>]) {
    let mut neighbors = vec![[None; 2]; vertices.len()];
    for pair in layers.iter().flat_map(|layer| layer.windows(2)) {
        (neighbors[pair[0]][1], neighbors[pair[1]][0]) = (Some(pair[1]), Some(pair[0]));
    }
    let (mut next, mut starts_chain) =
        (vec![None; vertices.len()], Vec::from_iter(vertices.iter().map(|vertex| vertex.is_dummy)));
    for edge in layer_edges.iter().filter(|edge| edge.vertices.iter().all(|end| vertices[*end].is_dummy)) {
        (next[edge.vertices[0]], starts_chain[edge.vertices[1]]) = (Some(edge.vertices[1]), false);
    }
    for first in (0..vertices.len()).filter(|vertex_index| starts_chain[*vertex_index]) {
        let mut chain = &Vec::from_iter(std::iter::successors(Some(first), |vertex_index| next[*vertex_index]))[..];
        while !chain.is_empty() {
            let (mut min_x, mut max_x) = (f64::MIN, f64::MAX);
            let try_extend_run = |vertex_index: &&usize| {
                let [left, right] =
                    neighbors[**vertex_index].map(|neighbor| neighbor.map(|neighbor| &vertices[neighbor]));
                let new_min_x = left.map_or(min_x, |left| min_x.max(left.x + left.width + left.gap() + DUMMY_GAP));
                let new_max_x = right.map_or(max_x, |right| max_x.min(right.x - right.gap() - DUMMY_GAP));
                new_min_x <= new_max_x + 0.5 && {
                    (min_x, max_x) = (new_min_x, new_max_x);
                    true
                }
            };
            let run;
            (run, chain) = chain.split_at(chain.iter().take_while(try_extend_run).count().max(1));
            let mean = run.iter().map(|vertex_index| vertices[*vertex_index].x).sum::<f64>() / run.len() as f64;
            run.iter().for_each(|vertex_index| vertices[*vertex_index].x = mean.min(max_x).max(min_x));
        }
    }
}
