//! Summarizes a trace: its inputs and outputs, and everything that stopped or limited it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::diagram::TracedNodes;
use crate::analysis::Analysis;
use crate::app::format::format_integer;
use crate::graph::{Direction, Endpoint};
use crate::limits;
use crate::module::Id;

/// Text that may be followed by a list.
#[derive(Serialize, Deserialize)]
pub struct Sentence {
    pub text: String,
    /// The list's items and separators, each with the ID that it links to.
    pub list: Vec<(String, Option<Id>)>,
}

impl Sentence {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), list: Vec::new() }
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)?;
        self.list.iter().try_for_each(|(text, _)| formatter.write_str(text))
    }
}

/// Each list has at most `max_items`, followed by a count of the rest.
pub fn summarize_trace(analysis: &Analysis, traced: &TracedNodes, max_items: usize) -> Vec<Sentence> {
    let (module, mut sentences) = (analysis.module(), Vec::new());
    // An undefined branch target or callee is only a warning, but it can hide dependences too.
    let is_malformed = module.has_decode_errors()
        || module.diagnostics().iter().any(|diagnostic| diagnostic.instruction_index.is_some());
    let sources = traced.trace.get_slice(Direction::Sources);
    if sources.endpoints.is_empty() && sources.control_endpoints.is_empty() && !is_malformed {
        sentences.push(Sentence::new("It comes from no input variable or parameter."));
    }
    for direction in Direction::ALL {
        let slice = traced.trace.get_slice(direction);
        let variable_count =
            slice.endpoints.partition_point(|endpoint| matches!(endpoint, Endpoint::Input(_) | Endpoint::Output(_)));
        let (variables, stops) = slice.endpoints.split_at(variable_count);
        let (data_text, control_text) = match direction {
            Direction::Sources => ("It comes from ", "Through branch conditions, it depends on "),
            Direction::Uses => ("It flows to ", "Through branch conditions, it affects "),
        };
        let mut lists = vec![(data_text.to_string(), variables), (control_text.into(), &slice.control_endpoints)];
        let groups = stops.chunk_by(|left, right| std::mem::discriminant(left) == std::mem::discriminant(right));
        lists.extend(groups.filter_map(|group| Some((describe_stop(group[0], direction)?, group))));
        for (text, endpoints) in lists.into_iter().filter(|(_, endpoints)| !endpoints.is_empty()) {
            sentences.push(Sentence { text, list: list_endpoints(analysis, endpoints, max_items) });
        }
    }
    if is_malformed {
        sentences.push(Sentence::new("The module is malformed, so the trace may be incomplete."));
    }
    sentences.extend(describe_limits(traced).map(Sentence::new));
    sentences
}

fn describe_limits(traced: &TracedNodes) -> impl Iterator<Item = String> {
    let slices @ [sources, uses] = Direction::ALL.map(|direction| traced.trace.get_slice(direction));
    let limit = format!(
        "the limit of {} steps plus {} per item",
        format_integer(limits::DATA_FLOW_BASE_STEPS),
        limits::DATA_FLOW_STEPS_PER_ITEM
    );
    let other_indices = uses.get_instruction_indices().filter(|index| sources.get_edges(*index).is_none());
    let traced_indices = Vec::from_iter(sources.get_instruction_indices().chain(other_indices));
    let shown_count = traced_indices.iter().filter(|index| traced.shown_indices.contains(*index)).count();
    let is_approximate = slices.iter().any(|slice| slice.endpoints.contains(&Endpoint::Approximation));
    let sentences = [
        is_approximate.then(|| {
            format!(
                "The exact analysis exceeds {limit}, so the trace may include unrelated instructions and variables."
            )
        }),
        (slices.iter().any(|slice| slice.has_omitted_edges))
            .then(|| format!("Finding all edges exceeds {limit}, so some edges between the nodes are omitted.")),
        (shown_count < traced_indices.len()).then(|| {
            format!(
                "The graph shows {} of {} traced instructions.",
                format_integer(shown_count),
                format_integer(traced_indices.len())
            )
        }),
    ];
    sentences.into_iter().flatten()
}

/// Returns the text before a list of endpoints of the same kind as `endpoint`.
fn describe_stop(endpoint: Endpoint, direction: Direction) -> Option<String> {
    let reason = match endpoint {
        Endpoint::Input(_) | Endpoint::Output(_) | Endpoint::Approximation => return None,
        Endpoint::Uninitialized(_) => return Some("It may read the uninitialized value of ".into()),
        Endpoint::ImportedFunction(_) => "imported functions",
        Endpoint::UnknownPointer(_) => "pointers with unknown targets",
        Endpoint::UndefinedId(_) => "undefined IDs",
        Endpoint::OtherShader(_) => "calls of other shaders",
        Endpoint::IndirectCall(_) => "indirect calls",
        Endpoint::UnknownInstruction(_) => "unknown or malformed instructions",
    };
    Some(format!(
        "The trace of its {} stops at {reason}: ",
        if direction == Direction::Sources { "sources" } else { "uses" }
    ))
}

fn list_endpoints(analysis: &Analysis, endpoints: &[Endpoint], max_items: usize) -> Vec<(String, Option<Id>)> {
    use Endpoint::*;
    let items = endpoints.iter().take(max_items).filter_map(|endpoint| match *endpoint {
        Input(id) | Output(id) | Uninitialized(id) | ImportedFunction(id) | UnknownPointer(id) | UndefinedId(id) => {
            Some((analysis.format_label(id), Some(id)))
        }
        OtherShader(index) | IndirectCall(index) | UnknownInstruction(index) => {
            Some((format!("instruction {}", index.number()), None))
        }
        Approximation => None,
    });
    let omitted = (endpoints.len() > max_items)
        .then(|| (format!(" and {} more", format_integer(endpoints.len() - max_items)), None));
    items.flat_map(|item| [(", ".into(), None), item]).skip(1).chain(omitted).collect()
}
