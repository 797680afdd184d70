//! Exports a graph as an SVG file that follows the viewer's color scheme.

use serde::{Deserialize, Serialize};

use super::nodes::{HORIZONTAL_PADDING, LINE_HEIGHT, VERTICAL_PADDING};
use super::{Drawing, LayOutGraph, NodeFormatter};
use crate::analysis::EdgeKind;
use crate::app::format::escape_markup;
use crate::app::tasks::{Task, TaskContext};
use crate::app::text::Formatter;
use crate::graph::Rect;

const STYLES: &str = "\
svg{color-scheme:light dark;--page:#fff;--text:#1d1f27;--muted:#646876;--value:#1d56c0;--constant:#a04a00;--flow:#b01f6e}\
@media(prefers-color-scheme:dark){svg{--page:#16171d;--text:#dfe1ea;--muted:#989db0;--value:#86b5ff;--constant:#f2ad6f;--flow:#f78fc0}}\
text{font:11px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;white-space:pre;fill:#1d1f27;fill:var(--text)}\
rect{fill:#fff;fill:var(--page);stroke:#888}.page{stroke:none}.group{fill:#888;fill-opacity:.06;stroke-opacity:.4}\
path{fill:none;stroke:#888;stroke-width:1.4}.taken{stroke:#1f9d45}.not-taken{stroke:#e5383b}\
.merge{stroke-dasharray:6 4;opacity:.6}.continue{stroke:#8b5cf6;stroke-dasharray:2 3}\
.value,.variable,.function{fill:var(--value)}.constant{fill:var(--constant)}.flow,.block{fill:var(--flow)}\
.comment,.note,.label{fill:var(--muted)}";

/// Streams the SVG of a graph that could be laid out.
#[derive(Serialize, Deserialize)]
pub struct ExportSvg(pub LayOutGraph);

impl Task for ExportSvg {
    const NAME: &'static str = "export-svg";
    type Output = ();

    fn run(self, context: &mut TaskContext) {
        let formatter = self.0.get_formatter(&context.documents[0]);
        if let Ok(drawing) = self.0.run(context) {
            (context.write_chunk)(format_svg(formatter, &drawing).as_bytes());
        }
    }
}

pub fn get_edge_class(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::True => "taken",
        EdgeKind::False => "not-taken",
        EdgeKind::Merge => "merge",
        EdgeKind::Continue => "continue",
        EdgeKind::Unconditional | EdgeKind::Default | EdgeKind::Case => "unconditional",
    }
}

fn format_svg(formatter: Formatter, Drawing { query, graph, layout, .. }: &Drawing) -> String {
    let Rect { width, height, .. } = layout.groups[0];
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\">\n<style>{STYLES}</style>\n"
    );
    svg += &format_rect("page", &layout.groups[0]);
    for (group, bounds) in graph.groups.iter().zip(&layout.groups).skip(1) {
        svg +=
            &(format_rect("group", bounds) + &format_text("label", bounds.x + 6.0, bounds.y + 14.0, group.kind.name()));
    }
    for segment in &layout.segments {
        svg += &format!("<path class=\"{}\" d=\"{segment}\"/>\n", get_edge_class(segment.kind));
        if let Some(edge_index) = segment.labeled_edge {
            svg += &format_text(
                "label",
                segment.start.x + 4.0,
                segment.start.y + 12.0,
                &escape_markup(&graph.edges[edge_index].label),
            );
        }
    }
    let nodes = NodeFormatter::new(formatter, query, graph);
    for (node_index, bounds) in layout.nodes.iter().enumerate() {
        svg += &format_rect("node", bounds);
        for (line_index, line) in nodes.format_fitted_lines(node_index, bounds.width).into_iter().enumerate() {
            let spans = line.spans.iter().map(|span| {
                format!("<tspan class=\"{}\">{}</tspan>", span.style.css_class(), escape_markup(&span.text))
            });
            let baseline = bounds.y + VERTICAL_PADDING + (line_index as f64 + 0.75) * LINE_HEIGHT;
            svg += &format_text("line", bounds.x + HORIZONTAL_PADDING, baseline, &String::from_iter(spans));
        }
    }
    svg + "</svg>\n"
}

fn format_rect(class: &str, Rect { x, y, width, height }: &Rect) -> String {
    format!(
        "<rect class=\"{class}\" x=\"{x:.0}\" y=\"{y:.0}\" width=\"{width:.0}\" height=\"{height:.0}\" rx=\"5\"/>\n"
    )
}

fn format_text(class: &str, x: f64, y: f64, markup: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.0}\" y=\"{y:.0}\">{markup}</text>\n")
}
