//! The dependence graph of a module, in which a trace is a search.
//!
//! Node `i` is instruction `i`. Virtual nodes follow: states of memory, and the ports through which a call passes
//! memory and results.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::direction::Direction;
use super::selection::Selection;
use crate::module::{Id, InstructionIndex};

pub type Node = u32;

/// The instruction index of a call, or [`EXTERNAL_CALL`].
pub type CallSite = InstructionIndex;

/// The call of an entry point or exported function from outside the module.
pub const EXTERNAL_CALL: CallSite = CallSite::MAX;

const NO_EDGE: u32 = u32::MAX;

/// The inverse of [`DependenceGraph::get_instruction_index`].
#[inline(always)]
pub fn get_instruction_node(instruction_index: InstructionIndex) -> Node {
    instruction_index.get() as Node
}

/// How the value of an edge's source contributes to that of its target.
#[derive(Clone, Copy)]
pub enum Transfer {
    /// The source's part `from` becomes the target's part `to`, member by member.
    Copy { from: Selection, to: Selection },
    /// Any of the source's part `from` may affect all of the target's part `to`.
    Combine { from: Selection, to: Selection },
    /// A copy of everything but this part, which is overwritten.
    Except(Selection),
    /// From a caller to a callee's input port, which has no other incoming edges.
    Call(CallSite),
    /// From a callee's output port, which has no other outgoing edges, to a caller.
    Return(CallSite),
    /// The source decides whether the target executes.
    Control,
}

impl Transfer {
    pub const COPY: Self = Self::Copy { from: Selection::WHOLE, to: Selection::WHOLE };
    pub const COMBINE: Self = Self::Combine { from: Selection::WHOLE, to: Selection::WHOLE };
}

/// What a trace reports when it reaches a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Endpoint {
    /// A variable, parameter or specialization constant whose value is supplied from outside.
    Input(Id),
    /// A variable or pointer parameter that is visible outside, or a function whose result is.
    Output(Id),
    /// A variable that has neither an initializer nor a value from outside.
    Uninitialized(Id),
    /// A function without a body.
    ImportedFunction(Id),
    /// A pointer that is loaded, returned or converted, so that its target is not known.
    UnknownPointer(Id),
    UndefinedId(Id),
    /// The index of an instruction that runs another shader.
    OtherShader(InstructionIndex),
    /// The index of an instruction that calls a function other than by `OpFunctionCall`.
    IndirectCall(InstructionIndex),
    /// The index of an instruction that is malformed or not in the grammar.
    UnknownInstruction(InstructionIndex),
    /// The work limit was exceeded, and a coarser analysis was used.
    Approximation,
}

struct Edge {
    /// The source and the target, indexed by direction.
    ends: [Node; 2],
    transfer: Transfer,
    /// The next edge with the same target, and the next with the same source, indexed by direction.
    next: [u32; 2],
}

#[derive(Clone)]
struct NodeData {
    /// The first incoming and the first outgoing edge, indexed by direction.
    first_edges: [u32; 2],
    is_module_scope: bool,
}

pub struct DependenceGraph {
    instruction_count: usize,
    nodes: Vec<NodeData>,
    edges: Vec<Edge>,
    /// The caller's node for a callee's port.
    caller_nodes: HashMap<(Node, CallSite), Node>,
    /// Each endpoint applies only to traces in its direction.
    pub endpoints: Vec<(Node, Direction, Endpoint)>,
    /// The index of a call, and a virtual node for what it passes (`Sources`) or receives (`Uses`).
    pub call_nodes: Vec<(InstructionIndex, Direction, Node)>,
}

impl DependenceGraph {
    pub fn new(instruction_count: usize) -> Self {
        Self {
            instruction_count,
            nodes: vec![NodeData { first_edges: [NO_EDGE; 2], is_module_scope: false }; instruction_count],
            edges: Vec::new(),
            caller_nodes: HashMap::new(),
            endpoints: Vec::new(),
            call_nodes: Vec::new(),
        }
    }

    pub fn add_node(&mut self) -> Node {
        self.nodes.push(NodeData { first_edges: [NO_EDGE; 2], is_module_scope: false });
        self.nodes.len() as Node - 1
    }

    pub fn add_edge(&mut self, source: Node, target: Node, transfer: Transfer) {
        match transfer {
            Transfer::Call(site) => _ = self.caller_nodes.insert((target, site), source),
            Transfer::Return(site) => _ = self.caller_nodes.insert((source, site), target),
            _ => {}
        }
        let edge = self.edges.len() as u32;
        let next = [(target, Direction::Sources), (source, Direction::Uses)].map(|(node, direction)| {
            std::mem::replace(&mut self.nodes[node as usize].first_edges[direction as usize], edge)
        });
        self.edges.push(Edge { ends: [source, target], transfer, next });
    }

    /// Reports `endpoint` to traces in both directions.
    pub fn add_boundary(&mut self, node: Node, endpoint: Endpoint) {
        self.endpoints.extend(Direction::ALL.map(|direction| (node, direction, endpoint)));
    }

    /// Marks `node` as shared by all calls.
    pub fn set_module_scope(&mut self, node: Node) {
        self.nodes[node as usize].is_module_scope = true;
    }

    pub fn is_module_scope(&self, node: Node) -> bool {
        self.nodes[node as usize].is_module_scope
    }

    /// Returns `None` for a virtual node.
    pub fn get_instruction_index(&self, node: Node) -> Option<InstructionIndex> {
        Some(InstructionIndex::new(node as usize)).filter(|index| index.get() < self.instruction_count)
    }

    pub fn get_caller_node(&self, port: Node, site: CallSite) -> Option<Node> {
        self.caller_nodes.get(&(port, site)).copied()
    }

    pub fn get_neighbors(&self, node: Node, direction: Direction) -> impl Iterator<Item = (Node, Transfer)> {
        let get_edge = |index: u32| self.edges.get(index as usize);
        let first = get_edge(self.nodes[node as usize].first_edges[direction as usize]);
        std::iter::successors(first, move |edge| get_edge(edge.next[direction as usize]))
            .map(move |edge| (edge.ends[direction as usize], edge.transfer))
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }
}
