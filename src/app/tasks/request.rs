//! Tasks, and the type-erased requests to run them.

use std::any::Any;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::app::project::Document;

/// A function that runs in the worker. `self` holds its parameters.
pub trait Task: Serialize + DeserializeOwned {
    /// Unique among tasks.
    const NAME: &'static str;

    type Output: Serialize + DeserializeOwned + 'static;

    fn run(self, context: &mut TaskContext) -> Self::Output;
}

pub struct TaskContext<'a> {
    /// The worker's copies of the request's documents.
    pub documents: &'a [Rc<Document>],
    /// Bytes that are passed beside the task, such as a file's content.
    pub attachment: &'a [u8],
    /// Streams bytes to the page, so that an export is never whole in WebAssembly memory.
    pub write_chunk: &'a mut dyn FnMut(&[u8]),
}

/// A [`Task::Output`].
pub type Output = Rc<dyn Any>;

/// Each call of `next` does a bounded amount of work.
pub type Steps = Box<dyn Iterator<Item = ()>>;

#[derive(Clone)]
pub struct Request {
    pub name: &'static str,
    pub documents: Vec<Rc<Document>>,
    /// The serialized task.
    pub parameters: Rc<[u8]>,
    pub work: Work,
}

#[derive(Clone, Copy)]
pub enum Work {
    /// Runs in the worker.
    Remote { decode_output: fn(&[u8]) -> postcard::Result<Output> },
    /// Fills a document's caches on the main thread, which may handle events between the steps.
    Local { list_steps: fn(Rc<Document>) -> Steps },
}

impl Request {
    pub fn new<T: Task>(task: &T, documents: &[Rc<Document>]) -> Self {
        Self {
            name: T::NAME,
            documents: documents.into(),
            parameters: postcard::to_allocvec(task).expect("a task is plain data").into(),
            work: Work::Remote { decode_output: |bytes| Ok(Rc::new(postcard::from_bytes::<T::Output>(bytes)?)) },
        }
    }

    pub fn for_document<T: Task>(task: &T, document: &Rc<Document>) -> Self {
        Self::new(task, std::slice::from_ref(document))
    }

    /// Whether `other` is the same task on the same documents, with any parameters.
    pub fn has_same_subject(&self, other: &Self) -> bool {
        self.name == other.name
            && self.documents.iter().map(|document| document.id).eq(other.documents.iter().map(|document| document.id))
    }
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        self.has_same_subject(other) && self.parameters == other.parameters
    }
}

/// The worker's entry for one type of task.
pub struct TaskRunner {
    pub name: &'static str,
    /// Takes the serialized task followed by its attachment.
    pub run: fn(&[u8], TaskContext) -> postcard::Result<()>,
}

impl TaskRunner {
    pub const fn new<T: Task>() -> Self {
        Self { name: T::NAME, run: run_task::<T> }
    }
}

fn run_task<T: Task>(bytes: &[u8], TaskContext { documents, write_chunk, .. }: TaskContext) -> postcard::Result<()> {
    let (task, attachment) = postcard::take_from_bytes::<T>(bytes)?;
    let output = task.run(&mut TaskContext { documents, attachment, write_chunk });
    write_chunk(&postcard::to_allocvec(&output)?);
    Ok(())
}
