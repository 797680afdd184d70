//! The page as a frame in another page.

use gloo::utils::{document_element, window};
use spvscope::app::share::CreatePermalink;
use spvscope::app::views::ViewCategory;
use spvscope::app::workspace::{UrlFragment, Workspace};
use spvscope::limits;
use spvscope::module::InstructionIndex;

use super::session::Session;
use crate::message::{Dispatch, Notice};
use crate::platform::spawn::{FutureHandle, spawn_future};
use crate::platform::{host, workers};
use crate::widgets::virtual_list::ROW_HEIGHT;

/// In pixels: the bars above and below the rows, and the most that an element takes by default.
const BARS_HEIGHT: f64 = 84.0;
const MAX_HEIGHT: f64 = 440.0;

pub fn apply_theme(fragment: &UrlFragment) {
    _ = document_element().set_attribute("data-theme", fragment.theme.map_or("", |theme| theme.key()));
    _ = document_element().toggle_attribute_with_force("data-embedded", host::is_embedded());
}

/// Tells the element the selection, and the height that fits the rows.
pub fn report_to_element(workspace: &Workspace, has_inspector: bool) {
    let pane = workspace.active_pane();
    let shows_only_rows = workspace.panes.len() == 1 && pane.view_kind.category == ViewCategory::Text && !has_inspector;
    let diagnostics_height = if pane.document.diagnostics().is_empty() { 0.0 } else { 1.5 * ROW_HEIGHT };
    let fitted_height = BARS_HEIGHT + diagnostics_height + pane.rows.row_count() as f64 * ROW_HEIGHT;
    let name = pane.selected_id().map(|id| pane.document.analysis.names().format_id(id));
    let instruction_number = pane.cursor.and_then(|row| row.instruction()).map(InstructionIndex::number);
    host::report_state(
        pane.selected_id().map(|id| id.0),
        name,
        instruction_number,
        if shows_only_rows { fitted_height.min(MAX_HEIGHT) } else { MAX_HEIGHT },
    );
}

/// Opens the session in a new tab. A small module goes in a permalink, because that tab may not be allowed to fetch it.
pub fn open_in_full(session: &Session, dispatch: Dispatch) -> FutureHandle {
    let documents = session.workspace.documents.clone();
    let short_fragment =
        session.get_short_fragment().filter(|_| documents[0].module().byte_length() > limits::MAX_CONTEXT_MODEL_BYTES);
    let task =
        CreatePermalink { state: session.workspace.to_state().to_string(), strips_debug: false, is_for_file: false };
    spawn_future(async move {
        let create_fragment = async || {
            let encoded = workers::run_task(&task, &documents, None).await??.encoded;
            let encoded = encoded.ok_or(format!(
                "The module exceeds the limit of {} MiB for a permalink.",
                limits::MAX_PERMALINK_BYTES >> 20
            ))?;
            Ok::<_, String>(UrlFragment { permalink: Some(encoded), ..UrlFragment::default() })
        };
        match if let Some(fragment) = short_fragment { Ok(fragment) } else { create_fragment().await } {
            Ok(fragment) => {
                _ = window().open_with_url_and_target_and_features(
                    &format!("{}{fragment}", host::get_site_url().unwrap_or_default()),
                    "_blank",
                    "noopener",
                )
            }
            Err(message) => dispatch.emit(Notice::error("Cannot open the full page", message).into()),
        }
    })
}
