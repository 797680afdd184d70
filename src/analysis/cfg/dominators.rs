//! The dominator tree, by Lengauer and Tarjan's algorithm with path compression, in O(E log V) time.
//!
//! Cooper, Harvey and Kennedy's iteration, which petgraph has, is quadratic on irreducible graphs, and Semi-NCA on
//! deep trees.

use std::ops::{Index, IndexMut};

use crate::module::BlockIndex;

const NONE: u32 = u32::MAX;

/// The type that indexes a graph's nodes: [`BlockIndex`] for a function's blocks, and `usize` for any other graph.
pub trait NodeIndex: Copy {
    fn from_usize(index: usize) -> Self;
    fn to_usize(self) -> usize;
}

impl NodeIndex for usize {
    fn from_usize(index: usize) -> Self {
        index
    }

    fn to_usize(self) -> usize {
        self
    }
}

impl NodeIndex for BlockIndex {
    fn from_usize(index: usize) -> Self {
        Self::new(index)
    }

    fn to_usize(self) -> usize {
        self.get()
    }
}

/// The dominator tree of a graph whose entry is node 0.
#[derive(Debug)]
pub struct Dominators<N = BlockIndex> {
    /// The reachable nodes in reverse post-order.
    pub reverse_postorder: Vec<N>,
    /// Each node's immediate dominator, or `NONE` if the node is unreachable.
    immediate: Vec<u32>,
    /// The half-open range of the preorder numbers in each node's subtree. It starts with the node's own.
    preorder_ranges: Vec<(u32, u32)>,
    /// The sorted predecessors of each node, including unreachable ones.
    predecessors: Vec<N>,
    predecessor_starts: Vec<u32>,
}

impl<N: NodeIndex> Dominators<N> {
    /// `get_successors` maps a node to its successors, whose indices must be below `node_count`.
    pub fn new<I: Iterator<Item = N>>(node_count: usize, get_successors: impl Fn(N) -> I) -> Self {
        let get_successors = |node| get_successors(N::from_usize(node)).map(N::to_usize);
        let mut edges = Vec::from_iter(
            (0..node_count)
                .flat_map(|source| get_successors(source).map(move |target| (target as u64) << 32 | source as u64)),
        );
        edges.sort_unstable();
        edges.dedup();
        let mut predecessor_starts = vec![0; node_count + 1];
        edges.iter().for_each(|edge| predecessor_starts[(edge >> 32) as usize + 1] += 1);
        (0..node_count).for_each(|node| predecessor_starts[node + 1] += predecessor_starts[node]);

        let (mut order, mut forest) = (Vec::with_capacity(node_count), Forest::new(node_count));
        let mut path = Vec::from_iter((node_count > 0).then(|| (forest.add_vertex(0, 0), get_successors(0))));
        while let Some((vertex, remaining_successors)) = path.last_mut() {
            let vertex = *vertex;
            match remaining_successors.find(|successor| forest.vertex_of_node[*successor] == NONE) {
                Some(successor) => path.push((forest.add_vertex(successor, vertex), get_successors(successor))),
                None => order.extend(path.pop().map(|_| N::from_usize(forest[vertex].node as usize))),
            }
        }
        order.reverse();
        let predecessors = edges.into_iter().map(|edge| N::from_usize(edge as u32 as usize)).collect();
        let mut dominators = Self {
            reverse_postorder: order,
            immediate: vec![NONE; node_count],
            preorder_ranges: vec![(NONE, 0); node_count],
            predecessors,
            predecessor_starts,
        };
        dominators.find_immediate_dominators(forest);
        dominators.number_tree();
        dominators
    }

    fn find_immediate_dominators(&mut self, mut forest: Forest) {
        for vertex in (0..forest.vertices.len() as u32).rev() {
            // The vertices in the bucket have `vertex` as their semidominator, and all vertices between the two are now linked.
            let mut pending = forest[vertex].bucket_head;
            while pending != NONE {
                let minimum = forest.find_path_minimum(pending, vertex);
                let is_semidominator = forest[minimum].semidominator == vertex;
                forest[pending].dominator = if is_semidominator { vertex } else { minimum };
                pending = forest[pending].bucket_next;
            }
            for &predecessor in self.get_predecessors(N::from_usize(forest[vertex].node as usize)) {
                let source = forest.vertex_of_node[predecessor.to_usize()];
                if source != NONE {
                    let minimum = forest.find_path_minimum(source, vertex);
                    forest[vertex].semidominator = forest[vertex].semidominator.min(forest[minimum].semidominator);
                }
            }
            let semidominator = forest[vertex].semidominator;
            forest[vertex].bucket_next = std::mem::replace(&mut forest[semidominator].bucket_head, vertex);
        }
        for vertex in 0..forest.vertices.len() as u32 {
            let Vertex { node, semidominator, mut dominator, .. } = forest[vertex];
            if dominator != semidominator {
                dominator = forest[dominator].dominator;
                forest[vertex].dominator = dominator;
            }
            self.immediate[node as usize] = forest[dominator].node;
        }
    }

    fn number_tree(&mut self) {
        let mut subtree_sizes = vec![1; self.immediate.len()];
        for node in self.reverse_postorder.iter().skip(1).rev().map(|node| node.to_usize()) {
            subtree_sizes[self.immediate[node] as usize] += subtree_sizes[node];
        }
        for &node in &self.reverse_postorder {
            let subtree_size = subtree_sizes[node.to_usize()];
            // Until its children are numbered, a range ends where the next child will start.
            let start = self.get_immediate_dominator(node).map_or(0, |parent| {
                let (_, parent_end) = &mut self.preorder_ranges[parent.to_usize()];
                *parent_end += subtree_size;
                *parent_end - subtree_size
            });
            self.preorder_ranges[node.to_usize()] = (start, start + 1);
        }
    }

    /// Whether a path leads from the entry to `node`.
    pub fn is_reachable(&self, node: N) -> bool {
        self.immediate[node.to_usize()] != NONE
    }

    /// Returns `None` for the entry and for an unreachable node.
    pub fn get_immediate_dominator(&self, node: N) -> Option<N> {
        let index = node.to_usize();
        (index != 0 && self.is_reachable(node)).then(|| N::from_usize(self.immediate[index] as usize))
    }

    /// Whether `dominator` dominates `node`. A reachable node dominates itself.
    #[inline]
    pub fn dominates(&self, dominator: N, node: N) -> bool {
        let (start, end) = self.preorder_ranges[dominator.to_usize()];
        (start..end).contains(&self.preorder_ranges[node.to_usize()].0)
    }

    /// Returns the sorted, distinct predecessors of `node`, including unreachable ones.
    pub fn get_predecessors(&self, node: N) -> &[N] {
        let index = node.to_usize();
        &self.predecessors[self.predecessor_starts[index] as usize..self.predecessor_starts[index + 1] as usize]
    }
}

/// The depth-first spanning tree. Vertices are the reachable nodes, numbered in preorder.
struct Forest {
    vertices: Vec<Vertex>,
    vertex_of_node: Vec<u32>,
    /// The stack of `find_path_minimum`, kept to reuse its allocation.
    path: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Vertex {
    node: u32,
    /// The parent, until path compression moves it towards the root.
    ancestor: u32,
    /// The vertex with the least semidominator on the tree path from this one up to, but excluding, `ancestor`.
    path_minimum: u32,
    semidominator: u32,
    /// The immediate dominator, or until the last pass a vertex that has the same one.
    dominator: u32,
    /// A linked list of the vertices whose semidominator this is.
    bucket_head: u32,
    bucket_next: u32,
}

impl Forest {
    fn new(node_count: usize) -> Self {
        Self { vertices: Vec::with_capacity(node_count), vertex_of_node: vec![NONE; node_count], path: Vec::new() }
    }

    fn add_vertex(&mut self, node: usize, parent: u32) -> u32 {
        let vertex = self.vertices.len() as u32;
        self.vertex_of_node[node] = vertex;
        self.vertices.push(Vertex {
            node: node as u32,
            ancestor: parent,
            path_minimum: vertex,
            semidominator: vertex,
            dominator: parent,
            bucket_head: NONE,
            bucket_next: NONE,
        });
        vertex
    }

    /// The algorithm's EVAL. Only the vertices after `last_unlinked` are linked to their parents.
    fn find_path_minimum(&mut self, vertex: u32, last_unlinked: u32) -> u32 {
        let mut upper = vertex;
        while self[upper].ancestor > last_unlinked {
            self.path.push(upper);
            upper = self[upper].ancestor;
        }
        while let Some(lower) = self.path.pop() {
            let Vertex { ancestor, path_minimum, .. } = self[upper];
            if self[path_minimum].semidominator < self[self[lower].path_minimum].semidominator {
                self[lower].path_minimum = path_minimum;
            }
            self[lower].ancestor = ancestor;
            upper = lower;
        }
        self[vertex].path_minimum
    }
}

impl Index<u32> for Forest {
    type Output = Vertex;

    fn index(&self, vertex: u32) -> &Vertex {
        &self.vertices[vertex as usize]
    }
}

impl IndexMut<u32> for Forest {
    fn index_mut(&mut self, vertex: u32) -> &mut Vertex {
        &mut self.vertices[vertex as usize]
    }
}
