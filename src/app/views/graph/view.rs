//! Chooses the graph to show from the cursor and the selection.

use std::any::Any;
use std::rc::Rc;

use rspirv::spirv::Op;

use super::{DataExpansion, Drawing, ExportSvg, GraphQuery, LayOutGraph};
use crate::analysis::Section;
use crate::app::options::DisplayOption;
use crate::app::tasks::{Request, Unavailable};
use crate::app::text::Row;
use crate::app::views::{Export, View, ViewCategory, ViewContext, ViewKeys, ViewKind};
use crate::graph::has_data_flow;
use crate::module::{Id, InstructionIndex};

pub static VIEW: ViewKind = ViewKind {
    key: "graph",
    title: "Graphs",
    category: ViewCategory::Graph,
    url_keys: &["graph"],
    create: || Rc::new(GraphView::default()),
};

/// The size of a new data-flow graph: steps in each direction, and nodes.
const INITIAL_STEPS: usize = 4;
const INITIAL_NODES: usize = 18;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GraphKind {
    #[default]
    ControlFlow,
    Calls,
    DataFlow,
}

pub enum GraphAction {
    SetKind(GraphKind),
    Expand(DataExpansion),
    /// Makes the selection the root of the data-flow graph.
    ResetRoot,
}

#[derive(Clone, Default)]
pub struct GraphView {
    pub kind: GraphKind,
    /// The last finished graph of this kind, which stays on the screen while the next one loads.
    pub drawing: Option<Rc<Drawing>>,
    drawn_task: Option<LayOutGraph>,
    /// The data-flow graph stays while the selection moves among `data_node_indices`.
    data_query: Option<GraphQuery>,
    data_node_indices: Rc<[InstructionIndex]>,
}

impl GraphKind {
    pub const ALL: [Self; 3] = [Self::ControlFlow, Self::Calls, Self::DataFlow];

    pub fn title(self) -> &'static str {
        ["Control flow", "Calls", "Data flow"][self as usize]
    }

    /// The value of the URL key `graph`, which must not change.
    pub fn key(self) -> &'static str {
        ["control", "calls", "data"][self as usize]
    }
}

/// Returns the function at the cursor, or else the entry point's, or else the first.
pub fn find_current_function<'a>(context: ViewContext<'a>) -> Option<&'a Section> {
    let (analysis, module) = (&context.document.analysis, context.document.module());
    let get_function =
        |index| Some(analysis.logical_layout().get_section(index)).filter(|section| section.function_id().is_some());
    let cursor_index = context.cursor.map(|row| row.instruction_index).filter(|index| *index < module.end_index());
    (cursor_index.and_then(get_function))
        .or_else(|| get_function(module.get_definition(find_entry_function(context)?)?.index))
        .or_else(|| Some(analysis.functions().next()?.1))
}

pub fn find_entry_function(context: ViewContext) -> Option<Id> {
    let globals = context.document.analysis.global_instructions();
    let mut entry_points =
        globals.filter(|instruction| instruction.op() == Op::EntryPoint && instruction.words.len() > 3);
    entry_points.nth(context.entry_point_index)?.get_id(2)
}

/// Returns the selected instruction, if data flows through it.
fn find_data_root(context: ViewContext) -> Option<InstructionIndex> {
    context.selection?.instruction_index.filter(|index| has_data_flow(&context.document.analysis, *index))
}

impl GraphView {
    /// Whether the selection is a node of the data-flow graph other than its root.
    pub fn can_reset_root(&self, context: ViewContext) -> bool {
        let Some(GraphQuery::DataFlow { root_index, .. }) = self.data_query else { return false };
        self.kind == GraphKind::DataFlow && find_data_root(context).is_some_and(|selected| selected != root_index)
    }

    /// Returns the node that contains the selection or the cursor.
    pub fn find_current_node(context: ViewContext, drawing: &Drawing) -> Option<usize> {
        let analysis = &context.document.analysis;
        let cursor_index = context.cursor.and_then(Row::instruction);
        let selected_index = context.selection.and_then(|selection| selection.instruction_index);
        let candidates = match drawing.query {
            GraphQuery::ControlFlow { .. } => [
                selected_index.filter(|index| analysis.module().get_instruction(*index).op() == Op::Label),
                cursor_index,
            ],
            GraphQuery::Calls { .. } => {
                [selected_index, cursor_index.map(|index| analysis.logical_layout().get_section(index).range.start)]
            }
            GraphQuery::DataFlow { root_index, .. } => [selected_index, Some(root_index)],
        };
        candidates.into_iter().flatten().find_map(|index| drawing.graph.find_node(index))
    }

    pub fn create_svg_export(&self, context: ViewContext) -> Option<Export> {
        let request = Request::for_document(&ExportSvg(self.drawn_task.clone()?), context.document);
        let file_extension = ["control.svg", "calls.svg", "data.svg"][self.kind as usize];
        Some(Export { request, description: "graph", file_extension })
    }

    fn choose_query(&mut self, context: ViewContext) -> Result<GraphQuery, &'static str> {
        match self.kind {
            GraphKind::ControlFlow => {
                let function = find_current_function(context).ok_or("The module has no functions.")?;
                Ok(GraphQuery::ControlFlow { function_start: function.range.start })
            }
            GraphKind::Calls => Ok(GraphQuery::Calls {
                root: find_entry_function(context).or_else(|| find_current_function(context)?.function_id()),
            }),
            GraphKind::DataFlow => {
                if let Some(root_index) =
                    find_data_root(context).filter(|index| !self.data_node_indices.contains(index))
                {
                    let query = GraphQuery::DataFlow {
                        root_index,
                        step_count: INITIAL_STEPS,
                        max_nodes: INITIAL_NODES,
                        expansions: Vec::new(),
                    };
                    (self.data_query, self.data_node_indices) = (Some(query), [root_index].into());
                }
                self.data_query
                    .clone()
                    .ok_or("Select a value or a variable to see what it is computed from and what it feeds.")
            }
        }
    }

    fn load_drawing(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        let query = self.choose_query(context).map_err(|message| Unavailable::Empty(message.into()))?;
        let task = LayOutGraph { query, has_names: context.options.has(DisplayOption::Names) };
        if self.drawn_task.as_ref() != Some(&task) {
            let drawing = (*context.get_output(&task)?).clone().map_err(Unavailable::Empty)?;
            if self.kind == GraphKind::DataFlow {
                self.data_node_indices = drawing.graph.nodes.iter().map(|node| node.instructions.start).collect();
            }
            (self.drawing, self.drawn_task) = (Some(drawing), Some(task));
        }
        Ok(())
    }

    fn clear_drawing(&mut self) {
        (self.drawing, self.drawn_task) = (None, None);
    }

    fn set_kind(&mut self, kind: GraphKind) {
        if kind != std::mem::replace(&mut self.kind, kind) {
            self.clear_drawing();
        }
    }
}

impl View for GraphView {
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        let status = self.load_drawing(context);
        if status.as_ref().is_err_and(|reason| reason.request().is_none()) {
            self.clear_drawing();
        }
        status
    }

    fn activate(&mut self, _: ViewContext) {
        self.clear_drawing();
    }

    fn apply_action(&mut self, action: &dyn Any) {
        match (action.downcast_ref(), &mut self.data_query) {
            (Some(GraphAction::SetKind(kind)), _) => self.set_kind(*kind),
            (Some(GraphAction::Expand(expansion)), Some(GraphQuery::DataFlow { expansions, .. })) => {
                expansions.push(*expansion)
            }
            (Some(GraphAction::ResetRoot), _) => self.data_node_indices = Rc::default(),
            _ => {}
        }
    }

    fn can_show(&self, context: ViewContext, instruction_index: InstructionIndex) -> bool {
        let analysis = &context.document.analysis;
        instruction_index < analysis.module().end_index()
            && match self.kind {
                GraphKind::ControlFlow => {
                    analysis.logical_layout().get_section(instruction_index).function_id().is_some()
                }
                GraphKind::Calls => false,
                GraphKind::DataFlow => has_data_flow(analysis, instruction_index),
            }
    }

    fn is_searchable(&self, context: ViewContext, instruction_index: InstructionIndex) -> bool {
        let module = context.document.module();
        match self.kind {
            GraphKind::Calls => module.get_instruction(instruction_index).op() == Op::Function,
            _ => {
                self.can_show(context, instruction_index) && !module.is_debug(module.get_instruction(instruction_index))
            }
        }
    }

    fn read_url_key(&mut self, _: ViewContext, _: &str, value: &str) {
        self.set_kind(GraphKind::ALL.into_iter().find(|kind| kind.key() == value).unwrap_or(self.kind));
    }

    fn write_url_keys(&self) -> ViewKeys {
        vec![("graph", self.kind.key().into())]
    }
}
