//! Analyses that the main thread needs itself, computed in steps ahead of their first use.

use std::rc::Rc;

use super::{Request, Steps, TaskResults, Unavailable, Work};
use crate::app::project::Document;

/// Up to this many instructions, computing an analysis on first use takes less than a frame.
const MAX_IMMEDIATE_INSTRUCTIONS: usize = 20_000;

pub struct WarmUp {
    /// Unique among tasks.
    pub name: &'static str,
    pub list_steps: fn(Rc<Document>) -> Steps,
}

impl WarmUp {
    /// Returns `Ok` once the steps have run on `document`, or if it is small enough not to need them.
    pub fn require(&self, document: &Rc<Document>, results: &TaskResults) -> Result<(), Unavailable> {
        if document.module().len() <= MAX_IMMEDIATE_INSTRUCTIONS {
            return Ok(());
        }
        let work = Work::Local { list_steps: self.list_steps };
        results
            .get_output(Request { name: self.name, documents: vec![document.clone()], parameters: Rc::default(), work })
            .map(drop)
    }
}

/// Returns steps that each call one of `analyses` on `document`.
pub fn list_analysis_steps(document: Rc<Document>, analyses: &'static [fn(&Rc<Document>)]) -> Steps {
    Box::new(analyses.iter().map(move |analyze| analyze(&document)))
}
