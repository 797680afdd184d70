//! The results of finished requests.

use std::rc::Rc;

use super::{Output, Request, Task};
use crate::app::project::Document;
use crate::limits;

/// The reason that a result, and so a view, cannot be shown.
#[derive(Clone, PartialEq)]
pub enum Unavailable {
    Loading(Request),
    Cancelled,
    Failed(String),
    /// The module has nothing for the view to show, as this message explains.
    Empty(String),
}

#[derive(Clone, Default)]
pub struct TaskResults {
    /// The newest first.
    entries: Vec<(Request, Result<Output, Unavailable>)>,
}

impl TaskResults {
    /// Returns the output of `task` on `documents`, or the request that computes it.
    pub fn get<T: Task>(&self, task: &T, documents: &[Rc<Document>]) -> Result<Rc<T::Output>, Unavailable> {
        Ok(self
            .get_output(Request::new(task, documents))?
            .downcast()
            .expect("a task's name determines its output type"))
    }

    pub fn get_output(&self, request: Request) -> Result<Output, Unavailable> {
        let entry = self.entries.iter().find(|(finished, _)| *finished == request);
        entry.map_or(Err(Unavailable::Loading(request)), |(_, result)| result.clone())
    }

    /// Keeps as many results of one task on the same documents as there can be panes to show them.
    /// A request that has already succeeded keeps its first output.
    pub fn insert(&mut self, request: Request, result: Result<Output, Unavailable>) {
        if self.get_output(request.clone()).is_ok() {
            return;
        }
        let mut kept_count = 1;
        self.entries.retain(|(finished, _)| {
            kept_count += usize::from(finished.has_same_subject(&request));
            !finished.has_same_subject(&request) || kept_count <= limits::MAX_PANES
        });
        self.entries.insert(0, (request, result));
    }

    /// Forgets cancelled and failed requests, so that they are made again.
    pub fn remove_errors(&mut self) {
        self.entries.retain(|(_, result)| result.is_ok());
    }

    /// Forgets the results that involve a document other than `documents`.
    pub fn retain_documents(&mut self, documents: &[Rc<Document>]) {
        let is_open = |document: &Rc<Document>| documents.iter().any(|open| open.id == document.id);
        self.entries.retain(|(request, _)| request.documents.iter().all(is_open));
    }
}

impl Unavailable {
    /// The request that is being waited for.
    pub fn request(&self) -> Option<&Request> {
        match self {
            Self::Loading(request) => Some(request),
            Self::Cancelled | Self::Failed(_) | Self::Empty(_) => None,
        }
    }
}
