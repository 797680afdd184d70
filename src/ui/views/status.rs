//! What a pane shows while its view is unavailable.

use spvscope::app::tasks::Unavailable;
use spvscope::app::workspace::WorkspaceAction;
use yew::prelude::*;

use crate::message::Message;
use crate::props::PaneProps;
use crate::widgets::progress::render_progress;

pub fn render_unavailable(pane: &PaneProps, reason: &Unavailable) -> Html {
    let create_handler = |action: WorkspaceAction| pane.dispatch.reform(move |_| Message::Workspace(action.clone()));
    let render_stopped = |message: &str| {
        html! {
            <p class="placeholder" role="alert">
                { message }{ " " }<button class="action" onclick={create_handler(WorkspaceAction::Retry)}>{ "Retry" }</button>
            </p>
        }
    };
    match reason {
        Unavailable::Loading(request) => {
            let on_cancel =
                create_handler(WorkspaceAction::FinishRequest(request.clone(), Err(Unavailable::Cancelled)));
            render_progress("view-progress", "Analyzing the module…".into(), on_cancel)
        }
        Unavailable::Cancelled => render_stopped("The analysis was cancelled."),
        Unavailable::Failed(message) => render_stopped(message),
        Unavailable::Empty(message) => html! { <p class="placeholder">{ message }</p> },
    }
}
