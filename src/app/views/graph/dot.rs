//! Writes a graph in Graphviz's DOT language, with every line of its nodes.

use std::io::{self, Write};

use super::{Diagram, GraphQuery, NodeFormatter, summarize_trace};
use crate::analysis::EdgeKind;
use crate::app::text::{Formatter, TextSpan};

pub fn write_dot(formatter: Formatter, query: &GraphQuery, name: &str, output: &mut dyn Write) -> io::Result<()> {
    let Diagram { graph, traced } = Diagram::new(formatter.document, query);
    writeln!(output, "digraph \"{}\" {{\n  node [shape=box, fontname=monospace];", escape_text(name))?;
    let sentences = traced.map_or_default(|traced| summarize_trace(formatter.analysis(), &traced, usize::MAX));
    if !sentences.is_empty() {
        let summary = String::from_iter(sentences.iter().map(|sentence| escape_text(&sentence.to_string()) + "\\l"));
        writeln!(output, "  labelloc=t; labeljust=l; label=\"{summary}\";")?;
    }
    let mut open_groups = vec![0];
    for (node_index, node) in graph.nodes.iter().enumerate() {
        // A group whose nodes are not consecutive is opened again, which Graphviz allows.
        let mut entered_groups = Vec::new();
        for group_index in
            std::iter::successors(Some(node.group), |group_index| Some(graph.groups[*group_index].parent))
        {
            if let Ok(depth) = open_groups.binary_search(&group_index) {
                open_groups.drain(depth + 1..).try_for_each(|_| writeln!(output, "  }}"))?;
                break;
            }
            entered_groups.push(group_index);
        }
        for group_index in entered_groups.into_iter().rev() {
            let label = graph.groups[group_index].kind.name();
            writeln!(output, "  subgraph cluster_{group_index} {{ label=\"{label}\"; labeljust=l; color=gray;")?;
            open_groups.push(group_index);
        }
        let mut statement = format!("  n{node_index} [label=\"");
        for line in NodeFormatter::new(formatter, query, &graph).format_lines(node_index, usize::MAX) {
            line.spans.iter().for_each(|span| append_escaped(&mut statement, span));
            statement += "\\l";
        }
        writeln!(output, "{statement}\"];")?;
    }
    open_groups[1..].iter().try_for_each(|_| writeln!(output, "  }}"))?;
    for edge in &graph.edges {
        let attributes = match edge.kind {
            EdgeKind::Merge => " [style=dashed, color=gray, label=merge]".into(),
            EdgeKind::Continue => " [style=dotted, color=gray, label=continue]".into(),
            _ if edge.label.is_empty() => String::new(),
            _ => format!(" [label=\"{}\"]", escape_text(&edge.label)),
        };
        writeln!(output, "  n{} -> n{}{attributes};", edge.from, edge.to)?;
    }
    writeln!(output, "}}")
}

fn escape_text(text: &str) -> String {
    let mut escaped = String::new();
    append_escaped(&mut escaped, &TextSpan::plain(text));
    escaped
}

/// A span's only control character is the tab. Graphviz reads HTML entities even in quoted strings.
fn append_escaped(output: &mut String, span: &TextSpan) {
    for character in span.text.chars() {
        match character {
            '\\' | '"' => output.extend(['\\', character]),
            '&' => *output += "&amp;",
            '\t' => output.push('␉'),
            _ => output.push(character),
        }
    }
}
