//! Renders the graph view: its toolbar, the trace's summary and the canvas.

mod camera;
mod canvas;
mod node;
mod shapes;

use std::rc::Rc;

use spvscope::app::options::DisplayOption;
use spvscope::app::text::TextSpan;
use spvscope::app::views::graph::{
    DataExpansion, Drawing, GraphAction, GraphKind, GraphView, find_current_function, find_entry_function,
};
use spvscope::app::workspace::PaneAction;
use yew::prelude::*;

use self::canvas::Canvas;
use super::status::render_unavailable;
use crate::message::{ExportDestination, Message};
use crate::props::{ByAddress, PaneProps};
use crate::widgets::option_checkbox::render_option_checkbox;
use crate::widgets::select::render_select;
use crate::widgets::spans::render_focusable_spans;

pub fn render_graph_view(pane: &PaneProps, view: &GraphView) -> Html {
    let create_handler = |action: GraphAction| pane.create_handler(PaneAction::View(Rc::new(action)));
    html! {
        <div class="graph" aria-busy={pane.list_requests().next().is_some().to_string()}>
            <div class="graph-bar">
                <div class="kinds" role="group" aria-label="Graphs">
                    for kind in GraphKind::ALL {
                        <button aria-pressed={(kind == view.kind).to_string()} onclick={create_handler(GraphAction::SetKind(kind))}>{ kind.title() }</button>
                    }
                </div>
                { render_graph_options(pane, view.kind) }
                if view.can_reset_root(pane.context()) {
                    <button class="action" onclick={create_handler(GraphAction::ResetRoot)}>{ "Start from the selection" }</button>
                }
                if let Some(export) = view.create_svg_export(pane.context()).map(Rc::new) {
                    <button class="action save" onclick={pane.dispatch.reform(move |_| Message::Export(export.clone(), ExportDestination::File))}>{ "Save as SVG" }</button>
                }
            </div>
            if let Some(drawing) = view.drawing.as_ref().filter(|_| view.kind == GraphKind::DataFlow) {
                <div class="graph-bar">
                    { render_summary(pane, drawing) }
                    if drawing.has_hidden_sources {
                        <button class="action" onclick={create_handler(GraphAction::Expand(DataExpansion::Sources))}>{ "Trace to its inputs" }</button>
                    }
                </div>
            }
            if let Some(drawing) = &view.drawing { <Canvas pane={pane.clone()} drawing={ByAddress(drawing.clone())} /> }
            if let Err(reason) = &pane.status { { render_unavailable(pane, reason) } }
        </div>
    }
}

fn render_graph_options(pane: &PaneProps, kind: GraphKind) -> Html {
    match kind {
        GraphKind::DataFlow => {
            render_option_checkbox(pane, DisplayOption::DimOutsideSlice, "Dim the rest of the disassembly")
        }
        GraphKind::Calls if find_entry_function(pane.context()).is_some() => {
            let entry_points = pane.document.reflection().entry_points();
            let (get_name, on_select) =
                (|index: usize| entry_points[index].name.clone(), pane.create_callback(PaneAction::SelectEntryPoint));
            html! { if entry_points.len() > 1 { { render_select("Entry point", entry_points.len(), pane.entry_point_index, get_name, on_select) } } }
        }
        GraphKind::ControlFlow | GraphKind::Calls => {
            let analysis = &pane.document.analysis;
            let (functions, starts): (Vec<_>, Vec<_>) =
                analysis.functions().map(|(id, section)| (id, section.range.start)).unzip();
            let current_function = find_current_function(pane.context()).and_then(|section| section.function_id());
            let selected_index = functions.iter().position(|id| Some(*id) == current_function).unwrap_or(0);
            let on_select = pane.create_callback(move |index: usize| PaneAction::SelectInstruction {
                instruction_index: starts[index],
                id: None,
            });
            html! { if functions.len() > 1 { { render_select("Function", functions.len(), selected_index, |index| analysis.format_label(functions[index]), on_select) } } }
        }
    }
}

fn render_summary(pane: &PaneProps, drawing: &Drawing) -> Html {
    let format_item = |(text, id): &(String, Option<_>)| {
        id.map_or_else(|| TextSpan::plain(text), |id| pane.formatter().create_link(id, text))
    };
    html! {
        <div class="trace-summary" role="status">
            for sentence in &drawing.summary {
                <p>{ &sentence.text }<code>{ render_focusable_spans(sentence.list.iter().map(format_item).collect(), pane.selected_id()) }</code></p>
            }
        </div>
    }
}
