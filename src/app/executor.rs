//! Runs the page's requests. The worker is a thin shell around this.

use std::rc::Rc;

use hashbrown::HashMap;

use super::project::{Document, DocumentId};
use super::share::CreatePermalink;
use super::tasks::{
    AssembleDraft, ComputeDiff, ComputeSlice, ExportDisassembly, ImportFile, RequestHeader, TaskContext, TaskRunner,
    Validate, decode_document,
};
use super::views::VIEW_TASKS;

const COMMON_TASKS: &[TaskRunner] = &[
    TaskRunner::new::<ImportFile>(),
    TaskRunner::new::<AssembleDraft>(),
    TaskRunner::new::<Validate>(),
    TaskRunner::new::<ComputeDiff>(),
    TaskRunner::new::<ComputeSlice>(),
    TaskRunner::new::<ExportDisassembly>(),
    TaskRunner::new::<CreatePermalink>(),
];

#[derive(Default)]
pub struct Executor {
    /// Copies of the page's documents, by the page's IDs. Their analyses stay cached between requests.
    documents: HashMap<DocumentId, Rc<Document>>,
}

impl Executor {
    /// Runs the task in `message`. The last call of `write_chunk` has the task's serialized output.
    pub fn run_message(&mut self, message: &[u8], write_chunk: &mut dyn FnMut(&[u8])) -> postcard::Result<()> {
        let (header, mut rest) = postcard::take_from_bytes::<RequestHeader>(message)?;
        self.documents.retain(|id, _| !header.closed_document_ids.contains(id));
        for id in header.new_document_ids {
            let document;
            (document, rest) = decode_document(rest)?;
            self.documents.insert(id, document);
        }
        let documents = Vec::from_iter(header.document_ids.iter().map(|id| self.documents[id].clone()));
        let runner = COMMON_TASKS.iter().chain(VIEW_TASKS).find(|runner| runner.name == header.task_name);
        (runner.expect("every task is registered").run)(
            rest,
            TaskContext { documents: &documents, attachment: &[], write_chunk },
        )
    }
}
