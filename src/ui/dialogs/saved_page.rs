//! "Save as HTML": the page's own files as data URLs, and a permalink. No text of a module appears in the markup.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use js_sys::Array;
use spvscope::app::project::Document;
use spvscope::app::share::CreatePermalink;
use spvscope::permalink::FRAGMENT_KEY;

use crate::platform::output::download_file;
use crate::platform::{host, workers};

/// Returns an error message on failure.
pub async fn save_page(task: CreatePermalink, documents: &[Rc<Document>]) -> Result<(), String> {
    let encoded = workers::run_task(&CreatePermalink { is_for_file: true, ..task }, documents, None)
        .await??
        .encoded
        .unwrap_or_default();
    let load_data_url = async |name: &str, media_type: &str| {
        Ok::<_, String>(format!("data:{media_type};base64,{}", STANDARD.encode(host::load_asset(name).await?)))
    };
    let icon = load_data_url("icon.svg", "image/svg+xml").await?;
    let styles = load_data_url("page.css", "text/css").await?;
    let script = load_data_url("page.js", "text/javascript").await?;
    let page_module = load_data_url("page.wasm", "application/wasm").await?;
    let worker_module = load_data_url("worker.wasm", "application/wasm").await?;
    let html = format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spvscope</title>
<link rel="icon" href="{icon}">
<link rel="stylesheet" href="{styles}">
<script defer data-fragment="{FRAGMENT_KEY}{encoded}" data-page.wasm="{page_module}" data-worker.wasm="{worker_module}" src="{script}"></script>
<body><noscript>This file holds a SPIR-V module, and needs JavaScript and WebAssembly to show it.</noscript></body>
</html>
"#
    );
    download_file(&documents[0].name, "html", &Array::of1(&html.into())).map_err(host::get_error_message)
}
