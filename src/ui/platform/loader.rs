//! Reads a [`ModuleSource`] into a project.

use std::rc::Rc;

use js_sys::Uint8Array;
use spvscope::app::inspector::Outline;
use spvscope::app::project::{Document, ImportedFile, Project};
use spvscope::app::tasks::{AssembleDraft, ImportFile, list_analysis_steps};
use spvscope::app::views::disassembly::get_default_rows;
use spvscope::app::workspace::{PaneId, WorkspaceState};
use spvscope::assemble::AssembledModule;
use spvscope::import::InputBuffer;
use spvscope::lines::decode_text;
use spvscope::module::Module;
use spvscope::permalink::FRAGMENT_KEY;
use web_sys::{Blob, File};

use super::fetch::{fetch_blob, read_blob};
use super::source::{ModuleSource, create_file};
use super::spawn::{run_steps, yield_now};
use super::{module_store, workers};

/// A binary of up to this size is decoded on the main thread, so it opens without waiting for a worker.
const MAX_MAIN_THREAD_BYTES: u32 = 32 << 20;
/// Each phase of opening a larger binary gets a task of its own.
const MAX_SINGLE_TASK_BYTES: u32 = 1 << 20;

/// The analyses that the disassembly and the outline need besides names.
const INITIAL_ANALYSES: &[fn(&Rc<Document>)] = &[
    |document| _ = document.analysis.logical_layout(),
    |document| _ = document.analysis.annotations(),
    |document| _ = Outline::get_cached(document),
    |document| _ = get_default_rows(document),
];

pub struct LoadRequest {
    pub source: Rc<ModuleSource>,
    pub module_index: usize,
    pub target: LoadTarget,
    /// The stored module to compare with.
    pub compared_key: Option<String>,
    pub adds_history_entry: bool,
}

/// What to do with a module once it has loaded.
pub enum LoadTarget {
    /// Show it with these keys on top of any that its permalink has.
    Overrides(WorkspaceState),
    /// Show it in exactly this state.
    Saved(WorkspaceState),
    /// Compare it with the open module, in this pane.
    Compare(PaneId),
    /// Compare the open, edited module with it.
    Original,
}

pub struct LoadResult {
    pub request: LoadRequest,
    pub project: Rc<Project>,
    /// The files that would open the same project again. A URL, a draft or a project that was open has none.
    pub files: Vec<File>,
    pub compared_document: Option<Rc<Document>>,
    /// The name and error message of each file that could not be opened.
    pub errors: Vec<(String, String)>,
}

impl LoadRequest {
    /// A request for the first module of `source`, in a new history entry.
    pub fn new(source: ModuleSource) -> Self {
        let target = LoadTarget::Overrides(WorkspaceState::default());
        Self { source: source.into(), module_index: 0, target, compared_key: None, adds_history_entry: true }
    }

    /// `open_project` is the project of `source`, if that is already open.
    pub async fn run(self, open_project: Option<Rc<Project>>) -> LoadResult {
        let (mut errors, mut files) = (Vec::new(), Vec::new());
        let project = match open_project {
            Some(project) => project,
            None => Rc::new(read_source(&self.source, &mut files, &mut errors).await),
        };
        let mut compared_document = None;
        if let Some(key) = self.compared_key.clone() {
            compared_document = read_source(&ModuleSource::Stored(key), &mut Vec::new(), &mut errors)
                .await
                .documents
                .into_iter()
                .next();
        }
        for document in project.list_initial_documents(self.module_index).into_iter().chain(compared_document.clone()) {
            let is_large = document.module().byte_length() > MAX_SINGLE_TASK_BYTES as usize;
            if is_large {
                yield_now().await;
            }
            run_steps(
                document.analysis.list_naming_steps().chain(list_analysis_steps(document.clone(), INITIAL_ANALYSES)),
            )
            .await;
            if is_large {
                yield_now().await;
            }
        }
        LoadResult { request: self, project, files, compared_document, errors }
    }
}

/// Returns the name and text of each file, unless one is a binary module, too large or unreadable.
pub async fn read_source_texts(source: &ModuleSource) -> Option<Vec<(String, Rc<str>)>> {
    let ModuleSource::Files(files) = source else { return None };
    let mut texts = Vec::new();
    for file in files {
        let bytes = Some(read_blob(file).await.ok()?.to_vec()).filter(|bytes| !Module::has_magic(bytes))?;
        texts.push((file.name(), String::from_utf8_lossy(&decode_text(&bytes)).into()));
    }
    Some(texts)
}

async fn read_source(source: &ModuleSource, files: &mut Vec<File>, errors: &mut Vec<(String, String)>) -> Project {
    let mut project = Project::default();
    let mut blobs = Vec::<(String, Blob)>::new();
    match source {
        ModuleSource::Files(chosen) => files.clone_from(chosen),
        ModuleSource::Permalink(encoded) => {
            files.extend(create_file("shared module", format!("{FRAGMENT_KEY}{encoded}").as_bytes()))
        }
        ModuleSource::Stored(key) => match module_store::get_files(key).await {
            Some(stored) => *files = stored,
            None => errors.push((source.name(), "this browser no longer stores it; open the file again".into())),
        },
        ModuleSource::Url(src) => match fetch_blob(&spvscope::app::workspace::UrlFragment::resolve_src(src)).await {
            Ok(blob) => blobs.push((source.name(), blob)),
            Err(error) => errors.push((source.name(), error.to_string())),
        },
        ModuleSource::Draft(draft) => {
            let task = AssembleDraft { text: draft.text.clone(), id_assignments: draft.id_assignments.clone() };
            match workers::run_task(&task, &[], None).await {
                Ok((module, names)) => project.documents.push(Document::new(
                    source.name(),
                    "edited assembly".into(),
                    AssembledModule { module, names },
                )),
                Err(message) => errors.push((source.name(), message)),
            }
        }
    }
    blobs.extend(files.iter().map(|file| (file.name(), file.clone().into())));
    for (name, blob) in &blobs {
        match import_blob(blob).await {
            Ok(mut file) => {
                errors.extend(
                    file.unreadable_members.drain(..).map(|(path, message)| (format!("{path} in {name}"), message)),
                );
                project.add_file(name, file, blobs.len() == 1);
            }
            Err(message) => errors.push((name.clone(), message)),
        }
    }
    project.is_pair |= files.len() == 2 && project.documents.len() == 2;
    project
}

async fn import_blob(blob: &Blob) -> Result<ImportedFile, String> {
    let bytes = read_blob(blob).await.map_err(|error| error.to_string())?;
    if bytes.length() > MAX_MAIN_THREAD_BYTES || !Module::has_magic(&bytes.subarray(0, 4).to_vec()) {
        return workers::run_task(&ImportFile, &[], Some(bytes)).await?;
    }
    import_binary(&bytes).await.map_err(|error| error.to_string())
}

async fn import_binary(bytes: &Uint8Array) -> Result<ImportedFile, spvscope::import::ImportError> {
    let mut input = InputBuffer::zeroed(bytes.length().into())?;
    bytes.copy_to(input.bytes_mut());
    if bytes.length() > MAX_SINGLE_TASK_BYTES {
        yield_now().await;
    }
    input.import_binary().map(ImportedFile::from)
}
