//! The source text in the module's debug information, linked to the instructions of each line.

mod builder;
mod rows;
mod syntax;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use rows::SourceRows;
use serde::{Deserialize, Serialize};

use super::{View, ViewCategory, ViewContext, ViewKind};
use crate::app::tasks::{Task, TaskContext, Unavailable};
use crate::app::text::Rows;

pub static VIEW: ViewKind = ViewKind {
    key: "source",
    title: "Source",
    category: ViewCategory::Text,
    url_keys: &[],
    create: || Rc::new(SourceView::default()),
};

#[derive(Clone, Default)]
pub struct SourceView {
    pub rows: Option<Rc<SourceRows>>,
    /// The supplied texts that `rows` was built with.
    supplied_texts: BTreeMap<u32, Rc<str>>,
}

impl View for SourceView {
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        let supplied_texts = context.document.source_texts();
        if self.rows.is_none() || self.supplied_texts != supplied_texts {
            let task = ListSourceRows { supplied_texts };
            (self.rows, self.supplied_texts) = (Some(context.get_output(&task)?), task.supplied_texts);
        }
        Ok(())
    }

    fn rows(&self) -> Option<Rc<dyn Rows>> {
        Some(self.rows.clone()?)
    }
}

#[derive(Serialize, Deserialize)]
pub struct ListSourceRows {
    supplied_texts: BTreeMap<u32, Rc<str>>,
}

impl Task for ListSourceRows {
    const NAME: &'static str = "source";
    type Output = SourceRows;

    fn run(self, context: &mut TaskContext) -> SourceRows {
        builder::build_rows(&context.documents[0].analysis, &self.supplied_texts)
    }
}
