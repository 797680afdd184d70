//! The page without a browser. The fuzzers include this file too.

use std::rc::Rc;

use spvscope::app::executor::Executor;
use spvscope::app::options::DisplayOptions;
use spvscope::app::project::{Document, DocumentId};
use spvscope::app::tasks::{Output, Request, RequestHeader, Task, Work, encode_document};
use spvscope::app::workspace::{Effects, Pane, PaneAction, PaneId, Workspace, WorkspaceAction, WorkspaceState};

/// More consecutive requests than this mean that the workspace never finishes loading.
const MAX_REQUESTS_PER_ACTION: usize = 50;

/// An executor that receives its requests and documents as messages.
#[derive(Default)]
pub struct TestWorker {
    executor: Executor,
    sent_document_ids: Vec<DocumentId>,
}

impl TestWorker {
    /// Returns the output of `request`, and the bytes that it streamed.
    pub fn run_request(&mut self, request: &Request) -> (Output, Vec<u8>) {
        match request.work {
            Work::Local { list_steps } => {
                list_steps(request.documents[0].clone()).for_each(drop);
                (Rc::new(()), Vec::new())
            }
            Work::Remote { decode_output } => {
                let (message, mut chunks) = (self.encode_message(request), Vec::new());
                self.executor.run_message(&message, &mut |chunk| chunks.push(chunk.to_vec())).unwrap();
                (decode_output(&chunks.pop().unwrap()).unwrap(), chunks.concat())
            }
        }
    }

    pub fn run_task<T: Task>(&mut self, task: &T, document: &Rc<Document>) -> T::Output {
        let (output, _) = self.run_request(&Request::for_document(task, document));
        Rc::into_inner(output.downcast().unwrap()).unwrap()
    }

    fn encode_message(&mut self, request: &Request) -> Vec<u8> {
        let new_documents =
            Vec::from_iter(request.documents.iter().filter(|document| !self.sent_document_ids.contains(&document.id)));
        let header = RequestHeader {
            task_name: request.name.into(),
            document_ids: request.documents.iter().map(|document| document.id).collect(),
            new_document_ids: new_documents.iter().map(|document| document.id).collect(),
            closed_document_ids: Vec::new(),
        };
        self.sent_document_ids.extend(&header.new_document_ids);
        let mut message = postcard::to_allocvec(&header).unwrap();
        for document in new_documents {
            message.extend(encode_document(document, postcard::ser_flavors::AllocVec::new()));
        }
        message.extend_from_slice(&request.parameters);
        message
    }
}

/// A workspace whose requests and search finish after each action. Update `workspace` directly to leave them pending.
pub struct TestPage {
    pub workspace: Workspace,
    pub worker: TestWorker,
}

impl TestPage {
    pub fn new(document: Rc<Document>) -> Self {
        Self::from_workspace(Workspace::new(document, DisplayOptions::default()))
    }

    /// `keys` is a [`WorkspaceState`] as in a URL.
    pub fn from_keys(documents: Vec<Rc<Document>>, keys: &str) -> Self {
        Self::from_workspace(Workspace::from_state(documents, DisplayOptions::default(), &WorkspaceState::parse(keys)))
    }

    pub fn from_workspace(workspace: Workspace) -> Self {
        let mut page = Self { workspace, worker: TestWorker::default() };
        page.run_pending_work();
        page
    }

    /// The active pane.
    pub fn pane(&self) -> &Pane {
        self.workspace.active_pane()
    }

    /// Applies `action` to the active pane.
    pub fn apply_action(&mut self, action: PaneAction) -> Effects {
        self.update_pane(self.workspace.active_id.0, action)
    }

    pub fn update_pane(&mut self, pane_index: usize, action: PaneAction) -> Effects {
        self.update(WorkspaceAction::Pane(PaneId(pane_index), action))
    }

    /// Returns the effects of `action`, with the jump of any search that it starts.
    pub fn update(&mut self, action: WorkspaceAction) -> Effects {
        let effects = self.workspace.update(action);
        let search_effects = self.run_pending_work();
        Effects { jump_origin: effects.jump_origin.or(search_effects.jump_origin), ..effects }
    }

    /// Runs requests and searches until none is pending. Returns the first jump of a search.
    pub fn run_pending_work(&mut self) -> Effects {
        let mut jump_origin = None;
        for _ in 0..MAX_REQUESTS_PER_ACTION {
            if let Some(request) = self.workspace.list_requests().into_iter().next() {
                self.finish_request(request);
            } else if let Some(effects) = self.run_search() {
                jump_origin = jump_origin.or(effects.jump_origin);
            } else {
                return Effects { jump_origin, ..Effects::default() };
            }
        }
        panic!("work is still pending after {MAX_REQUESTS_PER_ACTION} requests and searches");
    }

    pub fn finish_request(&mut self, request: Request) {
        let (output, _) = self.worker.run_request(&request);
        self.workspace.update(WorkspaceAction::FinishRequest(request, Ok(output)));
    }

    /// Validation is not part of the pending work, so that rows have its diagnostics only in tests that call this.
    pub fn validate_documents(&mut self) {
        while let Some(request) = self.workspace.get_validation_request() {
            self.finish_request(request);
        }
    }

    /// Runs the pending search until it completes or is replaced. Returns `None` if there is none.
    pub fn run_search(&mut self) -> Option<Effects> {
        let pane_id = self.workspace.find_pane_id();
        let pane = self.workspace.panes[pane_id.0].clone();
        let (mut search, query) = (pane.create_search()?, &pane.find.as_ref()?.query);
        let mut jump_origin = None;
        while self.workspace.panes[pane_id.0]
            .find
            .as_ref()
            .is_some_and(|find| !find.is_complete && Rc::ptr_eq(&find.query, query))
        {
            if let Some(matches) = pane.run_search_step(&mut search) {
                let action = PaneAction::SetMatches { matches, is_complete: search.is_complete() };
                jump_origin = jump_origin.or(self.workspace.update(WorkspaceAction::Pane(pane_id, action)).jump_origin);
            }
        }
        Some(Effects { jump_origin, ..Effects::default() })
    }
}
