//! Chooses the struct whose layout is shown.

use std::rc::Rc;

use rspirv::spirv::{Decoration, Op};

use super::{LayoutContent, find_struct};
use crate::app::project::Document;
use crate::app::tasks::{Steps, Unavailable, WarmUp};
use crate::app::views::{View, ViewCategory, ViewContext, ViewKeys, ViewKind};
use crate::module::{Id, IndexRange, InstructionIndex};

/// The URL key for the ID of the struct.
pub const LAYOUT_KEY: &str = "layout";

pub static VIEW: ViewKind = ViewKind {
    key: "layouts",
    title: "Layouts",
    category: ViewCategory::Tables,
    url_keys: &[LAYOUT_KEY],
    create: || Rc::new(LayoutsView::default()),
};

const WARM_UP: WarmUp = WarmUp { name: "layouts", list_steps: list_layout_steps };

#[derive(Clone, Default)]
pub struct LayoutsView {
    /// Without this, the first block is shown.
    struct_id: Option<Id>,
    /// The selection's struct, which becomes `struct_id` if it is a block.
    candidate_id: Option<Id>,
    /// `None` if there is no struct to show.
    pub content: Option<Rc<LayoutContent>>,
}

/// Measures the blocks one by one, because that is most of the work of finding a module's resources.
pub fn list_layout_steps(document: Rc<Document>) -> Steps {
    const STEP_INSTRUCTIONS: usize = 256;
    let (reflection, resources) = (document.reflection(), document.reflection());
    let globals_end = document.analysis.global_instructions().last().map_or_default(|last| last.index + 1);
    let measure_blocks = (InstructionIndex::ZERO..globals_end).iter().step_by(STEP_INSTRUCTIONS).map(move |start| {
        let instructions = document.module().iter_range(start..globals_end.min(start + STEP_INSTRUCTIONS));
        let structs = instructions
            .filter(|instruction| instruction.op() == Op::TypeStruct)
            .filter_map(|instruction| instruction.result_id());
        for id in structs.filter(|id| document.analysis.annotations().has_decoration(*id, None, Decoration::Block)) {
            reflection.layouts().get_struct(id);
        }
    });
    Box::new(measure_blocks.chain(std::iter::once_with(move || _ = resources.resources())))
}

impl View for LayoutsView {
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        WARM_UP.require(context.document, context.results)?;
        let reflection = context.document.reflection();
        let blocks = &reflection.resources().blocks;
        self.struct_id = self.candidate_id.take().filter(|id| blocks.contains(id)).or(self.struct_id);
        let struct_id = self.struct_id.or(blocks.first().copied());
        let is_current = |content: &LayoutContent| {
            Some(content.layout.id) == struct_id && Rc::ptr_eq(&content.reflection, &reflection)
        };
        if !self.content.as_deref().is_some_and(is_current) {
            self.content = struct_id.and_then(|id| LayoutContent::new(reflection.clone(), id)).map(Rc::new);
        }
        Ok(())
    }

    fn activate(&mut self, context: ViewContext) {
        self.candidate_id =
            context.selection.and_then(|selection| find_struct(context.document.module(), selection.id?));
    }

    fn read_url_key(&mut self, context: ViewContext, _: &str, value: &str) {
        if let Some(id) =
            value.parse().ok().map(Id).filter(|id| !context.document.module().get_member_types(*id).is_empty())
        {
            (self.struct_id, self.candidate_id) = (Some(id), None);
        }
    }

    fn write_url_keys(&self) -> ViewKeys {
        Vec::from_iter(self.struct_id.map(|id| (LAYOUT_KEY, id.to_string())))
    }
}
