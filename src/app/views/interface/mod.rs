//! The resources, inputs and outputs of one entry point.

mod content;

use std::rc::Rc;

pub use content::InterfaceContent;

use super::layouts::list_layout_steps;
use super::{View, ViewCategory, ViewContext, ViewKind};
use crate::app::tasks::{Unavailable, WarmUp, list_analysis_steps};

pub static VIEW: ViewKind = ViewKind {
    key: "interface",
    title: "Interface",
    category: ViewCategory::Tables,
    url_keys: &[],
    create: || Rc::new(InterfaceView::default()),
};

const WARM_UP: WarmUp = WarmUp {
    name: "interface",
    list_steps: |document| {
        let usage_steps = list_analysis_steps(document.clone(), &[|document| _ = document.analysis.global_usage()]);
        Box::new(usage_steps.chain(list_layout_steps(document)))
    },
};

#[derive(Clone, Default)]
pub struct InterfaceView {
    pub content: Option<Rc<InterfaceContent>>,
}

impl View for InterfaceView {
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        WARM_UP.require(context.document, context.results)?;
        let (reflection, entry_point_index) = (context.document.reflection(), context.entry_point_index);
        let is_current = |content: &InterfaceContent| {
            content.entry_point_index == entry_point_index && Rc::ptr_eq(&content.reflection, &reflection)
        };
        if !self.content.as_deref().is_some_and(is_current) {
            self.content = Some(Rc::new(InterfaceContent::new(reflection, entry_point_index)));
        }
        Ok(())
    }
}
