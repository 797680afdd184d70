//! Exports a view's text or a module's binary.

use js_sys::{Array, Uint8Array};
use spvscope::app::format::format_count;
use spvscope::app::views::Export;
use spvscope::diagnostic::DiagnosticKind;
use spvscope::module::Module;

use crate::message::{Dispatch, ExportDestination, Notice};
use crate::platform::output::{copy_chunks, download_file};
use crate::platform::workers;

/// Returns the notice to show afterwards.
pub async fn run_export(export: &Export, destination: ExportDestination) -> Option<Notice> {
    let document = &export.request.documents[0];
    let chunks = match workers::run_request(&export.request, None).await {
        Ok(reply) => reply.chunks,
        Err(message) => return Some(Notice::error(format!("Cannot export the {}", export.description), message)),
    };
    match destination {
        ExportDestination::File => {
            let result = download_file(&document.name, export.file_extension, &chunks);
            result.err().map(|_| {
                Notice::error(
                    format!("Cannot download the {}", export.description),
                    "The browser could not create the file.",
                )
            })
        }
        ExportDestination::Clipboard if copy_chunks(&chunks).await => {
            Some(Notice::Info(format!("Copied {}", format_count(document.module().len(), "instruction"))))
        }
        ExportDestination::Clipboard => Some(Notice::copy_error()),
    }
}

pub fn download_binary(name: &str, module: &Module, dispatch: &Dispatch) {
    let error_count =
        module.diagnostics().iter().filter(|diagnostic| diagnostic.kind == DiagnosticKind::SyntaxError).count();
    if error_count > 0 {
        let detail = format!("Fix the {} first.", format_count(error_count, "syntax error"));
        return dispatch.emit(Notice::error(format!("Cannot download {name}"), detail).into());
    }
    _ = download_file(name, "spv", &Array::of1(&Uint8Array::from(&*module.bytes())));
}
