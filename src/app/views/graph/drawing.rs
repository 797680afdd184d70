//! The task that builds and lays out a graph.

use serde::{Deserialize, Serialize};

use super::{DataExpansion, Diagram, GraphQuery, NodeFormatter, Sentence, summarize_trace};
use crate::app::format::format_integer;
use crate::app::options::{DisplayOption, DisplayOptions};
use crate::app::project::Document;
use crate::app::tasks::{Task, TaskContext};
use crate::app::text::Formatter;
use crate::graph::{Direction, Graph, Layout};
use crate::limits;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct LayOutGraph {
    pub query: GraphQuery,
    /// Whether IDs are shown by name, which determines the widths of nodes.
    pub has_names: bool,
}

/// Everything that the page needs to render a graph.
#[derive(Serialize, Deserialize)]
pub struct Drawing {
    pub query: GraphQuery,
    pub graph: Graph,
    pub layout: Layout,
    /// The remaining fields are empty except for data flow.
    pub summary: Vec<Sentence>,
    /// For each node and direction, the neighbors that are not shown, if they could be counted quickly.
    pub hidden_neighbor_counts: Vec<[Option<usize>; 2]>,
    pub has_hidden_sources: bool,
}

impl LayOutGraph {
    pub fn get_formatter<'a>(&self, document: &'a Document) -> Formatter<'a> {
        Formatter { document, options: DisplayOptions::default().with(DisplayOption::Names, self.has_names) }
    }
}

impl Task for LayOutGraph {
    const NAME: &'static str = "graph";
    /// The error says why there is nothing to draw.
    type Output = Result<std::rc::Rc<Drawing>, String>;

    fn run(self, context: &mut TaskContext) -> Self::Output {
        let formatter = self.get_formatter(&context.documents[0]);
        let Diagram { graph, traced } = Diagram::new(formatter.document, &self.query);
        match graph.nodes.len() {
            0 if matches!(self.query, GraphQuery::Calls { .. }) => {
                return Err("The module has no function to start from.".into());
            }
            0 => return Err("This function has no blocks.".into()),
            count if count > limits::MAX_GRAPH_NODES => {
                return Err(format!(
                    "This graph has {} nodes, which exceeds the limit of {}.",
                    format_integer(count),
                    format_integer(limits::MAX_GRAPH_NODES)
                ));
            }
            _ => {}
        }
        let nodes = NodeFormatter::new(formatter, &self.query, &graph);
        let sizes = Vec::from_iter((0..graph.nodes.len()).map(|node_index| nodes.measure_node(node_index)));
        let hidden_neighbor_counts = traced.iter().flat_map(|traced| {
            graph.nodes.iter().map(|node| {
                Direction::ALL.map(|direction| traced.count_hidden_neighbors(node.instructions.start, direction))
            })
        });
        let drawing = Drawing {
            layout: Layout::new(&graph, &sizes),
            summary: traced.as_ref().map_or_default(|traced| {
                summarize_trace(formatter.analysis(), traced, limits::MAX_TRACE_SUMMARY_ITEMS)
            }),
            hidden_neighbor_counts: hidden_neighbor_counts.collect(),
            has_hidden_sources: traced
                .as_ref()
                .is_some_and(|traced| !traced.list_added_edges(DataExpansion::Sources).is_empty()),
            query: self.query,
            graph,
        };
        Ok(drawing.into())
    }
}
