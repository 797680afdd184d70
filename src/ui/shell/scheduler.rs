//! Runs the requests and the search that the workspace is waiting for, and cancels those that it no longer is.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use spvscope::app::tasks::{Request, Unavailable};
use spvscope::app::workspace::{PaneAction, Workspace, WorkspaceAction};
use spvscope::search::Query;

use crate::message::{Dispatch, Message, Notice};
use crate::platform::spawn::{FutureHandle, spawn_future, yield_now};
use crate::platform::{host, workers};

/// The first view is painted, and a quick first click is handled, before validation starts.
const VALIDATION_DELAY_MS: u32 = 150;

#[derive(Default)]
pub struct Scheduler {
    running: Vec<(Request, FutureHandle)>,
    search: Option<(Rc<Query>, FutureHandle)>,
}

impl Scheduler {
    pub fn synchronize(&mut self, workspace: Option<&Workspace>, dispatch: &Dispatch) {
        let validation = workspace.filter(|_| !host::is_embedded()).and_then(Workspace::get_validation_request);
        let requests =
            [workspace.map_or_default(Workspace::list_requests), Vec::from_iter(validation.clone())].concat();
        self.running.retain(|(request, _)| requests.contains(request));
        for request in requests {
            if !self.running.iter().any(|(running, _)| *running == request) {
                let future = run_request(request.clone(), validation.as_ref() == Some(&request), dispatch.clone());
                self.running.push((request, spawn_future(future)));
            }
        }
        self.synchronize_search(workspace, dispatch);
    }

    /// Call when `request` has finished, so that it runs again if its result is evicted.
    pub fn remove_request(&mut self, request: &Request) {
        self.running.retain(|(running, _)| running != request);
    }

    fn synchronize_search(&mut self, workspace: Option<&Workspace>, dispatch: &Dispatch) {
        let pane =
            workspace.map(|workspace| (workspace.find_pane_id(), workspace.panes[workspace.find_pane_id().0].clone()));
        let query = pane.as_ref().and_then(|(_, pane)| Some(pane.find.as_ref()?.query.clone()));
        self.search.take_if(|(running, _)| !query.as_ref().is_some_and(|query| Rc::ptr_eq(query, running)));
        if self.search.is_none()
            && let Some(((_, pane), query)) = pane.zip(query)
            && let Some(mut search) = pane.create_search()
        {
            let dispatch = dispatch.clone();
            let future = async move {
                loop {
                    yield_now().await;
                    if let Some(matches) = pane.run_search_step(&mut search) {
                        dispatch.emit(Message::ActivePane(PaneAction::SetMatches {
                            matches,
                            is_complete: search.is_complete(),
                        }));
                    }
                    if search.is_complete() {
                        break;
                    }
                }
            };
            self.search = Some((query, spawn_future(future)));
        }
    }
}

async fn run_request(request: Request, is_validation: bool, dispatch: Dispatch) {
    if is_validation {
        TimeoutFuture::new(VALIDATION_DELAY_MS).await;
    }
    let result = workers::run_request(&request, None).await.map(|reply| reply.output);
    // No view waits for validation, so nothing else would show its error.
    if let (Err(message), true) = (&result, is_validation) {
        dispatch.emit(Notice::error(format!("Cannot validate {}", request.documents[0].name), message).into());
    }
    dispatch.emit(Message::Workspace(WorkspaceAction::FinishRequest(request, result.map_err(Unavailable::Failed))));
}
