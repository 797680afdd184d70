//! Work that can outlast a few frames.
//!
//! State never runs such work. It reports the [`Request`]s that it is waiting for, and receives their results. A
//! request that is no longer reported is cancelled.

mod common;
mod protocol;
mod request;
mod results;
mod warm_up;

pub use common::{
    AssembleDraft, ComputeDiff, ComputeSlice, DiffResult, ExportDisassembly, ImportFile, Slice, Validate,
};
pub use protocol::{RequestHeader, decode_document, encode_document};
pub use request::{Output, Request, Steps, Task, TaskContext, TaskRunner, Work};
pub use results::{TaskResults, Unavailable};
pub use warm_up::{WarmUp, list_analysis_steps};
