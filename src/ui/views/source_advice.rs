//! What the source view says when the module lacks source text or line numbers.

use spvscope::app::views::source::SourceRows;
use yew::prelude::*;

use crate::message::Message;
use crate::props::PaneProps;
use crate::widgets::file_picker::render_file_button;

const DEBUG_FLAGS: [(&str, &str); 6] = [
    ("glslang", "-g, or -gVS for the debug set"),
    ("glslc", "-g"),
    ("DXC", "-Zi, or -fspv-debug=vulkan-with-source"),
    ("Slang", "-g"),
    ("Clang", "-g -gembed-source"),
    ("rust-gpu", "spirv_metadata(SpirvMetadata::Full)"),
];

pub fn render_source_advice(pane: &PaneProps, rows: &SourceRows) -> Html {
    if rows.has_locations() {
        let pane_id = pane.pane_id;
        return html! {
            if rows.list_files_without_text().next().is_some() {
                <div class="advice">
                    { "The module has line numbers, but not the text. Drop the source file here, or " }
                    { render_file_button("link", "choose it", pane.dispatch.reform(move |source| Message::DropOnPane(pane_id, source))) }{ "." }
                </div>
            }
        };
    }
    let missing = if rows.is_empty() {
        "has neither source text nor line numbers"
    } else {
        "has no line numbers that refer to this text"
    };
    html! {
        <div class="advice">
            <p>{ format!("This module {missing}. To add them, compile it with:") }</p>
            <dl class="properties">for (compiler, flags) in DEBUG_FLAGS { <dt>{ compiler }</dt><dd>{ flags }</dd> }</dl>
        </div>
    }
}
