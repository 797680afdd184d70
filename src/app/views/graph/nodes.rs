//! The text and size of a graph's nodes.

use rspirv::spirv::Op;

use super::GraphQuery;
use crate::app::format::{format_count, format_integer};
use crate::app::text::{Direction, Formatter, SpanStyle, TextSpan};
use crate::graph::Graph;
use crate::module::{IndexRange, InstructionIndex};

/// In pixels, as in the style sheets.
pub const LINE_HEIGHT: f64 = 16.0;
const CHARACTER_WIDTH: f64 = 6.7;
pub const HORIZONTAL_PADDING: f64 = 8.0;
pub const VERTICAL_PADDING: f64 = 4.0;

/// A longer block shows its first lines and its last `TRAILING_LINES`.
const MAX_LINES: usize = 16;
const TRAILING_LINES: usize = 5;
const MIN_COLUMNS: usize = 14;
const MAX_COLUMNS: usize = 60;
/// In a larger graph all nodes have `DEFAULT_COLUMNS`, which avoids printing those that are off screen.
const MAX_MEASURED_NODES: usize = 200;
const DEFAULT_COLUMNS: usize = 44;

#[derive(Clone, Copy)]
pub struct NodeFormatter<'a> {
    formatter: Formatter<'a>,
    graph: &'a Graph,
    is_call_graph: bool,
}

pub struct NodeLine {
    pub instruction_index: Option<InstructionIndex>,
    pub spans: Vec<TextSpan>,
}

enum LineContent {
    Instruction(InstructionIndex),
    /// A run of omitted instructions, with the noun that follows their count.
    Ellipsis(usize, &'static str),
}

impl<'a> NodeFormatter<'a> {
    pub fn new(formatter: Formatter<'a>, query: &GraphQuery, graph: &'a Graph) -> Self {
        Self { formatter, graph, is_call_graph: matches!(query, GraphQuery::Calls { .. }) }
    }

    /// Returns a node's width and height in pixels.
    pub fn measure_node(self, node_index: usize) -> (f64, f64) {
        let column_count = if self.graph.nodes.len() <= MAX_MEASURED_NODES {
            let widths = self.format_lines(node_index, MAX_LINES).into_iter().map(|line| count_columns(&line.spans));
            widths.max().unwrap_or(0).clamp(MIN_COLUMNS, MAX_COLUMNS)
        } else {
            DEFAULT_COLUMNS
        };
        let line_count = if self.is_call_graph { 2 } else { self.list_contents(node_index, MAX_LINES).len() };
        (
            column_count as f64 * CHARACTER_WIDTH + 2.0 * HORIZONTAL_PADDING,
            line_count as f64 * LINE_HEIGHT + 2.0 * VERTICAL_PADDING,
        )
    }

    /// Formats the lines of a node that is `width` pixels wide.
    pub fn format_fitted_lines(self, node_index: usize, width: f64) -> Vec<NodeLine> {
        let column_count = ((width - 2.0 * HORIZONTAL_PADDING) / CHARACTER_WIDTH).round() as usize;
        let lines = self.format_lines(node_index, MAX_LINES).into_iter();
        lines.map(|line| NodeLine { spans: truncate_spans(line.spans, column_count), ..line }).collect()
    }

    pub fn format_lines(self, node_index: usize, max_lines: usize) -> Vec<NodeLine> {
        let formatter = self.formatter;
        let create_comment =
            |text: String| NodeLine { instruction_index: None, spans: vec![TextSpan::new(SpanStyle::Comment, text)] };
        if self.is_call_graph {
            let start = self.graph.nodes[node_index].instructions.start;
            let function = formatter.analysis().logical_layout().get_section(start);
            let name = NodeLine {
                instruction_index: Some(start),
                spans: Vec::from_iter(function.function_id().map(|id| formatter.format_name(id))),
            };
            return vec![name, create_comment(format_count(function.range.length(), "instruction"))];
        }
        let format_line = |content| match content {
            LineContent::Instruction(index) => {
                let instruction = formatter.module().get_instruction(index);
                let spans = match instruction.result_id().filter(|_| instruction.op() == Op::Label) {
                    Some(id) => vec![formatter.format_id(id), TextSpan::plain(":")],
                    None => formatter.format_brief_instruction(index, None),
                };
                NodeLine { instruction_index: Some(index), spans }
            }
            LineContent::Ellipsis(count, noun) => create_comment(format!("… {} {noun}", format_integer(count))),
        };
        self.list_contents(node_index, max_lines).into_iter().map(format_line).collect()
    }

    /// Returns the instruction of the line after or before `cursor_index`, continuing through the nodes in order.
    pub fn find_next_line(
        self,
        node_index: Option<usize>,
        cursor_index: Option<InstructionIndex>,
        direction: Direction,
    ) -> Option<InstructionIndex> {
        let list_instructions = |node_index| {
            Vec::from_iter(self.format_lines(node_index, MAX_LINES).iter().filter_map(|line| line.instruction_index))
        };
        let instructions = node_index.map_or_default(list_instructions);
        let Some(line_index) = instructions.iter().position(|index| Some(*index) == cursor_index) else {
            return list_instructions(node_index.unwrap_or(0)).first().copied();
        };
        let neighbor = list_instructions(direction.step_index(node_index, self.graph.nodes.len())?);
        match direction {
            Direction::Forward => instructions.get(line_index + 1).or(neighbor.first()).copied(),
            Direction::Backward => instructions[..line_index].last().or(neighbor.last()).copied(),
        }
    }

    /// Debug instructions are never shown.
    fn list_contents(self, node_index: usize, max_lines: usize) -> Vec<LineContent> {
        let module = self.formatter.module();
        let list_instructions = || module.iter_range(self.graph.nodes[node_index].instructions.clone());
        let shown = list_instructions().filter(|instruction| !module.is_debug(*instruction));
        let mut contents = Vec::from_iter(shown.map(|instruction| LineContent::Instruction(instruction.index)));
        let variable_count = list_instructions().filter(|instruction| instruction.op() == Op::Variable).count();
        if contents.len() > max_lines && (2..contents.len()).contains(&variable_count) {
            contents.splice(1..=variable_count, [LineContent::Ellipsis(variable_count, "variables")]);
        }
        if contents.len() > max_lines {
            let omitted = max_lines - TRAILING_LINES - 1..contents.len() - TRAILING_LINES;
            contents.splice(omitted.clone(), [LineContent::Ellipsis(omitted.len(), "more")]);
        }
        contents
    }
}

fn count_columns(spans: &[TextSpan]) -> usize {
    spans.iter().map(|span| span.text.chars().count()).sum()
}

fn truncate_spans(mut spans: Vec<TextSpan>, column_count: usize) -> Vec<TextSpan> {
    if count_columns(&spans) <= column_count {
        return spans;
    }
    let mut remaining_columns = column_count.saturating_sub(1);
    for span in &mut spans {
        span.text = span.text.chars().take(remaining_columns).collect();
        remaining_columns -= span.text.chars().count();
    }
    spans.retain(|span| !span.text.is_empty());
    spans.push(TextSpan::new(SpanStyle::Comment, "…"));
    spans
}
