//! Context-sensitive reachability in a [`DependenceGraph`].
//!
//! A search that enters a callee leaves it only through the same call. What a callee does with one part of one port is
//! explored once, in a context of its own, and reused for every call.

use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::HashMap;

use super::budget::Budget;
use super::dependence::{CallSite, DependenceGraph, Node, Transfer};
use super::direction::Direction;
use super::selection::{Selection, Selections};
use crate::grammar::Class;
use crate::module::{InstructionIndex, Module};

/// The context in which no call has been entered, so that the search continues in every caller.
const OUTERMOST: u32 = 0;
const NO_TRANSITION: u32 = u32::MAX;
const NODES_PER_SHARD: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum SearchScope {
    /// The search stops at the nearest instructions.
    Neighbors,
    Data,
    DataAndControl,
}

pub struct Query<'a> {
    pub graph: &'a DependenceGraph,
    pub module: &'a Module,
    pub selections: &'a Mutex<Selections>,
    pub root: Node,
    /// More nodes that stand for the root.
    pub seeds: Vec<(Node, Selection)>,
    pub direction: Direction,
    pub scope: SearchScope,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    context: u32,
    node: Node,
    selection: Selection,
}

#[derive(Default)]
struct Context {
    /// The context and site of each call that enters it.
    calls: Vec<(u32, CallSite)>,
    /// The states at ports that lead back to a caller.
    exits: Vec<usize>,
}

/// The states that a search reached. State 0 is the root.
#[derive(Clone, Default)]
pub struct SearchResult {
    states: Vec<State>,
    first_transitions: Vec<u32>,
    /// The target state, and the next transition from the same state.
    transitions: Vec<(u32, u32)>,
    pub is_approximate: bool,
}

impl SearchResult {
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    pub fn get_node(&self, state: usize) -> Node {
        self.states[state].node
    }

    pub fn get_successors(&self, state: usize) -> impl Iterator<Item = usize> {
        let get_transition = |index: u32| self.transitions.get(index as usize);
        std::iter::successors(get_transition(self.first_transitions[state]), move |(_, next)| get_transition(*next))
            .map(|(target, _)| *target as usize)
    }

    /// Whether each of `node_count` nodes was reached.
    pub fn mark_nodes(&self, node_count: usize) -> Vec<bool> {
        let mut is_reached = vec![false; node_count];
        self.states.iter().for_each(|state| is_reached[state.node as usize] = true);
        is_reached
    }
}

struct Search<'a> {
    query: &'a Query<'a>,
    selections: MutexGuard<'a, Selections>,
    scope: SearchScope,
    /// The states that the control edges lead to, while `scope` excludes those edges.
    deferred_states: Vec<State>,
    tracks_members: bool,
    tracks_calls: bool,
    reached: SearchResult,
    /// One table for each [`NODES_PER_SHARD`] nodes. A single table would miss the CPU cache.
    state_indices: Vec<HashMap<State, u32>>,
    /// The indices of the states that are not expanded yet. A stack keeps the search among nearby nodes.
    pending: Vec<u32>,
    contexts: Vec<Context>,
    context_indices: HashMap<(Node, Selection), u32>,
    step_count: usize,
}

impl Query<'_> {
    /// Reaches at least every node that depends on the root, or that it depends on.
    pub fn run(&self) -> SearchResult {
        self.search_with_fallback(self.scope).reached
    }

    /// Returns the result of [`Query::run`], and that of resuming the same search along control dependences.
    pub fn run_with_control(&self) -> (SearchResult, SearchResult) {
        let mut search = self.search_with_fallback(self.scope);
        let data_result = search.reached.clone();
        if search.follow_control(Budget::new(self.graph.edge_count())).is_none() {
            // Release the lock on `selections` before the coarser search takes it.
            drop(search);
            search = self.search_with_fallback(SearchScope::DataAndControl);
        }
        (data_result, search.reached)
    }

    /// If the exact search exceeds its budget, members and then calls are no longer distinguished.
    fn search_with_fallback(&self, scope: SearchScope) -> Search<'_> {
        let create_budget = || Budget::new(self.graph.edge_count());
        self.try_search(scope, true, true, create_budget())
            .or_else(|| self.try_search(scope, false, true, create_budget()))
            .or_else(|| self.try_search(scope, false, false, Budget(usize::MAX)))
            .expect("a search that tracks neither members nor calls visits each edge once")
    }

    /// Returns the sorted indices of the instructions in `reached`, without the root.
    pub fn list_neighbors(&self, reached: &SearchResult) -> Vec<InstructionIndex> {
        let nodes = reached.states.iter().map(|state| state.node).filter(|node| *node != self.root);
        let mut indices = Vec::from_iter(nodes.filter_map(|node| self.graph.get_instruction_index(node)));
        indices.sort_unstable();
        indices.dedup();
        indices
    }

    /// Runs the exact search, or returns `None` if it exceeds `budget`.
    pub fn try_run(&self, budget: Budget) -> Option<SearchResult> {
        Some(self.try_search(self.scope, true, true, budget)?.reached)
    }

    fn try_search(
        &self,
        scope: SearchScope,
        tracks_members: bool,
        tracks_calls: bool,
        mut budget: Budget,
    ) -> Option<Search<'_>> {
        let mut search = Search {
            query: self,
            selections: self.selections.lock().unwrap_or_else(PoisonError::into_inner),
            scope,
            deferred_states: Vec::new(),
            tracks_members,
            tracks_calls,
            reached: SearchResult { is_approximate: !tracks_members, ..SearchResult::default() },
            state_indices: vec![HashMap::new(); self.graph.node_count().div_ceil(NODES_PER_SHARD)],
            pending: Vec::new(),
            contexts: vec![Context::default()],
            context_indices: HashMap::new(),
            step_count: 0,
        };
        for &(node, selection) in [(self.root, Selection::WHOLE)].iter().chain(&self.seeds) {
            search.visit(0, State { context: OUTERMOST, node, selection });
            budget.consume(std::mem::take(&mut search.step_count))?;
        }
        search.expand_pending(budget)?;
        Some(search)
    }
}

impl Search<'_> {
    /// Extends a finished search along control dependences. Returns `None` if that exceeds `budget`.
    fn follow_control(&mut self, budget: Budget) -> Option<()> {
        self.scope = SearchScope::DataAndControl;
        std::mem::take(&mut self.deferred_states).into_iter().for_each(|state| self.visit(0, state));
        self.expand_pending(budget)
    }

    fn expand_pending(&mut self, mut budget: Budget) -> Option<()> {
        let (Query { graph, direction, .. }, scope) = (self.query, self.scope);
        let direction = *direction;
        let mut selections = Vec::new();
        while let Some(state_index) = self.pending.pop().map(|state_index| state_index as usize) {
            let state = self.reached.states[state_index];
            if scope == SearchScope::Neighbors && state_index > 0 && graph.get_instruction_index(state.node).is_some() {
                continue;
            }
            for (node, transfer) in graph.get_neighbors(state.node, direction) {
                let mut is_exit = false;
                match (transfer, direction) {
                    (Transfer::Return(site), Direction::Sources) | (Transfer::Call(site), Direction::Uses)
                        if self.tracks_calls =>
                    {
                        self.enter_callee(state_index, node, site);
                    }
                    (Transfer::Call(_) | Transfer::Return(_), _) if state.context != OUTERMOST => {
                        self.leave_callee(state_index);
                        is_exit = true;
                    }
                    (Transfer::Control, _) if scope != SearchScope::DataAndControl => {
                        self.deferred_states.push(State { node, selection: Selection::WHOLE, ..state });
                    }
                    _ => {
                        self.apply_transfer(transfer, state.selection, &mut selections);
                        selections
                            .drain(..)
                            .for_each(|selection| self.visit(state_index, State { node, selection, ..state }));
                    }
                }
                let step_count = std::mem::take(&mut self.step_count).max(1);
                budget.consume(step_count)?;
                if is_exit {
                    break;
                }
            }
        }
        Some(())
    }

    /// Appends to `results` the parts of an edge's other end that `selection` corresponds to.
    fn apply_transfer(&mut self, transfer: Transfer, selection: Selection, results: &mut Vec<Selection>) {
        let selections = &mut *self.selections;
        match transfer {
            Transfer::Control => results.push(Selection::WHOLE),
            _ if !self.tracks_members => results.push(Selection::WHOLE),
            Transfer::Call(_) | Transfer::Return(_) => results.push(selection),
            Transfer::Except(removed) => selections.subtract(selection, removed, results),
            Transfer::Copy { from, to } | Transfer::Combine { from, to } => {
                let (near, far) = if self.query.direction == Direction::Sources { (to, from) } else { (from, to) };
                if selections.overlaps(selection, near) {
                    let is_copy = matches!(transfer, Transfer::Copy { .. });
                    results.push(if is_copy { selections.rebase(selection, near, far) } else { far });
                }
            }
        }
    }

    fn enter_callee(&mut self, from: usize, port: Node, site: CallSite) {
        let State { context: caller, selection, .. } = self.reached.states[from];
        let context = *self.context_indices.entry((port, selection)).or_insert_with(|| {
            self.contexts.push(Context::default());
            self.contexts.len() as u32 - 1
        });
        self.visit(from, State { context, node: port, selection });
        self.contexts[context as usize].calls.push((caller, site));
        for entry_index in 0..self.contexts[context as usize].exits.len() {
            self.resume_caller(self.contexts[context as usize].exits[entry_index], (caller, site));
        }
    }

    fn leave_callee(&mut self, exit: usize) {
        let context = self.reached.states[exit].context as usize;
        self.contexts[context].exits.push(exit);
        for entry_index in 0..self.contexts[context].calls.len() {
            self.resume_caller(exit, self.contexts[context].calls[entry_index]);
        }
    }

    fn resume_caller(&mut self, exit: usize, (context, site): (u32, CallSite)) {
        let State { node: port, selection, .. } = self.reached.states[exit];
        match self.query.graph.get_caller_node(port, site) {
            Some(node) => self.visit(exit, State { context, node, selection }),
            None => self.step_count += 1,
        }
    }

    /// Adds a transition from the state at index `from`.
    fn visit(&mut self, from: usize, mut state: State) {
        let Query { graph, module, direction, .. } = *self.query;
        self.step_count += 1;
        if graph.is_module_scope(state.node) {
            state.context = OUTERMOST;
            let instruction = graph.get_instruction_index(state.node).map(|index| module.get_instruction(index));
            let opcode = instruction.and_then(|instruction| instruction.opcode);
            let is_literal =
                opcode.is_some_and(|opcode| opcode.class == Class::Constant && !opcode.name.starts_with("OpSpec"));
            if is_literal && direction == Direction::Sources && !self.reached.states.is_empty() {
                return;
            }
        }
        if !self.tracks_members {
            state.selection = Selection::WHOLE;
        }
        let reached = &mut self.reached;
        let target = *self.state_indices[state.node as usize / NODES_PER_SHARD].entry(state).or_insert_with(|| {
            self.pending.push(reached.states.len() as u32);
            reached.states.push(state);
            reached.first_transitions.push(NO_TRANSITION);
            reached.states.len() as u32 - 1
        });
        // Only data dependence is drawn; the other searches need just the states.
        if self.scope == SearchScope::Data {
            let next = std::mem::replace(&mut reached.first_transitions[from], reached.transitions.len() as u32);
            reached.transitions.push((target, next));
        }
    }
}
