//! Runs requests in a pool of workers. Dropping a request's future terminates its worker.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use js_sys::{Array, Promise, Uint8Array};
use postcard::ser_flavors::Flavor;
use spvscope::app::project::{Document, DocumentId};
use spvscope::app::tasks::{Output, Request, RequestHeader, Task, Work, encode_document};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::host;
use super::spawn::{run_steps, yield_now};

/// One for validation, and one for what the user asks for meanwhile.
const MAX_IDLE_WORKERS: usize = 2;

#[wasm_bindgen(js_namespace = spvscope)]
extern "C" {
    /// See `www/task-client.js`.
    type TaskWorker;

    #[wasm_bindgen(constructor)]
    fn new() -> TaskWorker;

    #[wasm_bindgen(method)]
    fn run(this: &TaskWorker, message_parts: &Array) -> Promise;

    #[wasm_bindgen(method)]
    fn terminate(this: &TaskWorker);
}

struct Worker {
    handle: TaskWorker,
    /// The documents that the worker has copies of.
    documents: Vec<(DocumentId, Weak<Document>)>,
}

thread_local! {
    static IDLE_WORKERS: RefCell<Vec<Worker>> = RefCell::default();
}

pub struct Reply {
    pub output: Output,
    /// The `Uint8Array`s that the task has streamed.
    pub chunks: Array,
}

/// Starts a worker ahead of the first request.
pub fn prestart_worker() {
    Worker::acquire(&[]).release();
}

/// Runs `task`, and returns its output or an error message.
pub async fn run_task<T: Task>(
    task: &T,
    documents: &[Rc<Document>],
    attachment: Option<Uint8Array>,
) -> Result<T::Output, String> {
    let Reply { output, .. } = run_request(&Request::new(task, documents), attachment).await?;
    Ok(output.downcast().ok().and_then(Rc::into_inner).expect("a new output of the task's type"))
}

/// The buffer of `attachment` is transferred to the worker.
pub async fn run_request(request: &Request, attachment: Option<Uint8Array>) -> Result<Reply, String> {
    let decode_output = match request.work {
        Work::Remote { decode_output } => decode_output,
        Work::Local { list_steps } => {
            yield_now().await;
            run_steps(list_steps(request.documents[0].clone())).await;
            return Ok(Reply { output: Rc::new(()), chunks: Array::new() });
        }
    };
    if !request.documents.is_empty() {
        // Copying a large document should not extend the task that has just rendered.
        yield_now().await;
    }
    let mut worker = Worker::acquire(&request.documents);
    let message_parts = worker.encode_message(request);
    attachment.map(|attachment| message_parts.push(&attachment));
    let chunks: Array =
        JsFuture::from(worker.handle.run(&message_parts)).await.map_err(host::get_error_message)?.unchecked_into();
    worker.release();
    let output = decode_output(&chunks.pop().unchecked_into::<Uint8Array>().to_vec())
        .map_err(|error| format!("Internal error: {error}"))?;
    Ok(Reply { output, chunks })
}

impl Worker {
    /// Prefers the idle worker that has the most of `documents`.
    fn acquire(documents: &[Rc<Document>]) -> Self {
        let idle_worker = IDLE_WORKERS.with_borrow_mut(|workers| {
            let count_copies =
                |index: &usize| documents.iter().filter(|document| workers[*index].has_document(document.id)).count();
            Some(workers.remove((0..workers.len()).max_by_key(count_copies)?))
        });
        idle_worker.unwrap_or_else(|| Self { handle: TaskWorker::new(), documents: Vec::new() })
    }

    fn release(self) {
        IDLE_WORKERS.with_borrow_mut(|workers| {
            workers.push(self);
            workers.drain(..workers.len().saturating_sub(MAX_IDLE_WORKERS));
        });
    }

    fn has_document(&self, document_id: DocumentId) -> bool {
        self.documents.iter().any(|(id, _)| *id == document_id)
    }

    fn encode_message(&mut self, request: &Request) -> Array {
        let new_documents = Vec::from_iter(request.documents.iter().filter(|document| !self.has_document(document.id)));
        // The worker keeps only the request's documents and one more pair, however many the project has.
        let is_needed = |id: &DocumentId| request.documents.iter().any(|document| document.id == *id);
        let mut surplus_count = self.documents.len().saturating_sub(spvscope::limits::MAX_PANES);
        let released = self.documents.extract_if(.., |(id, document)| {
            let is_released = !is_needed(id) && (document.strong_count() == 0 || surplus_count > 0);
            surplus_count = surplus_count.saturating_sub(usize::from(is_released));
            is_released
        });
        let header = RequestHeader {
            task_name: request.name.into(),
            document_ids: request.documents.iter().map(|document| document.id).collect(),
            new_document_ids: new_documents.iter().map(|document| document.id).collect(),
            closed_document_ids: released.map(|(id, _)| id).collect(),
        };
        let parts = Array::of1(&Uint8Array::from(&*postcard::to_allocvec(&header).expect("a header is plain data")));
        for document in new_documents {
            encode_document(document, PartWriter { parts: &parts, pending: Vec::new() });
            self.documents.push((document.id, Rc::downgrade(document)));
        }
        parts.push(&Uint8Array::from(&*request.parameters));
        parts
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.handle.terminate();
    }
}

/// Serializes into JavaScript arrays, so that WebAssembly memory never holds a second copy of a module.
struct PartWriter<'a> {
    parts: &'a Array,
    pending: Vec<u8>,
}

impl PartWriter<'_> {
    fn flush(&mut self) {
        self.parts.push(&Uint8Array::from(&*std::mem::take(&mut self.pending)));
    }
}

impl Flavor for PartWriter<'_> {
    type Output = ();

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        const MIN_PART_BYTES: usize = 64 << 10;
        if bytes.len() < MIN_PART_BYTES {
            self.pending.extend_from_slice(bytes);
        } else {
            self.flush();
            self.parts.push(&Uint8Array::from(bytes));
        }
        Ok(())
    }

    fn finalize(mut self) -> postcard::Result<()> {
        self.flush();
        Ok(())
    }
}
