//! Stores the modules that a reload needs.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use spvscope::app::format::format_count;
use spvscope::app::project::Document;
use spvscope::app::share::CreatePermalink;
use spvscope::permalink::{CRC, FRAGMENT_KEY};
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::session::Session;
use crate::platform::source::{ModuleSource, create_file};
use crate::platform::{host, module_store, storage, tabs, workers};

/// Larger modules get a random key, which avoids hashing them but may store one twice.
const MAX_HASHED_BYTES: usize = 1 << 20;

/// Returns the key of `files` at once, and stores them in the background.
pub fn store_files(source: &ModuleSource, documents: &[Rc<Document>], files: Vec<File>) -> Option<String> {
    let (first, others) = documents.split_first().filter(|_| !files.is_empty() && !host::is_embedded())?;
    let key = match source {
        ModuleSource::Stored(key) => key.clone(),
        _ => compute_key(documents, files.iter().map(|file| file.size() as u64).sum()),
    };
    let suffix =
        if others.is_empty() { String::new() } else { format!(" and {}", format_count(others.len(), "other")) };
    spawn_local(module_store::store_files(key.clone(), format!("{}{suffix}", first.name), files));
    Some(key)
}

/// Stores the compared document, unless it is stored already or opens together with the primary one.
pub fn store_compared_document(session: &mut Session) {
    let Some(document) = session.workspace.documents.get(1).cloned() else { return };
    let is_initial =
        session.project.list_initial_documents(session.module_index).iter().any(|initial| initial.id == document.id);
    if is_initial || session.compared_key().is_some() || host::is_embedded() {
        return;
    }
    let key = compute_key(std::slice::from_ref(&document), document.module().byte_length() as u64);
    session.stored_comparison = Some((document.id, key.clone()));
    spawn_local(async move {
        // The copy should not add to the stall of rendering two panes.
        TimeoutFuture::new(0).await;
        let file = match encode_with_names(&document).await {
            Some(permalink) => create_file(&document.name, permalink.as_bytes()),
            None => create_file(&document.name, &document.to_portable_bytes()),
        };
        module_store::store_files(key, document.name.clone(), Vec::from_iter(file)).await;
    });
}

/// Returns a permalink for a document whose IDs have names that its binary lacks.
async fn encode_with_names(document: &Rc<Document>) -> Option<String> {
    if document.analysis.symbol_names().is_empty() {
        return None;
    }
    let task = CreatePermalink { state: String::new(), strips_debug: false, is_for_file: true };
    Some(format!(
        "{FRAGMENT_KEY}{}",
        workers::run_task(&task, std::slice::from_ref(document), None).await.ok()?.ok()?.encoded?
    ))
}

fn compute_key(documents: &[Rc<Document>], file_size: u64) -> String {
    let list_binaries = || documents.iter().map(|document| document.module().little_endian_bytes());
    let mut hasher = CRC.digest();
    documents.iter().for_each(|document| hasher.update(document.name.as_bytes()));
    if list_binaries().map(<[u8]>::len).sum::<usize>() <= MAX_HASHED_BYTES {
        list_binaries().for_each(|bytes| hasher.update(bytes));
    } else {
        hasher.update(&storage::generate_id().to_le_bytes());
    }
    format!("{:08x}-{file_size}", hasher.finalize())
}

/// Tells other tabs that this one is open, and which stored modules it needs.
#[derive(Default)]
pub struct TabRegistration {
    /// `None` until the first update.
    module_keys: Option<Vec<String>>,
}

impl TabRegistration {
    pub fn update_keys(&mut self, session: Option<&Session>) {
        let keys = Vec::from_iter(
            session.iter().flat_map(|session| session.storage_key.iter().chain(session.compared_key())).cloned(),
        );
        if self.module_keys.as_ref() != Some(&keys) {
            tabs::register_tab(&keys);
            self.module_keys = Some(keys);
        }
    }
}
