//! The page while no module is open.

use yew::prelude::*;

use super::editor::confirm_discard;
use super::recent::RecentModules;
use crate::message::{DialogKind, Dispatch, Message};
use crate::platform::drafts::Draft;
use crate::platform::examples::{EXAMPLES, Example};
use crate::platform::host;
use crate::widgets::file_picker::show_file_picker;
use crate::widgets::icons::{self, render_icon};
use crate::widgets::time::render_time;

pub fn render_start_page(drafts: &[Draft], dispatch: &Dispatch) -> Html {
    html! {
        <main class="start-page">
            <h1>{ "Read SPIR-V by following its IDs" }</h1>
            <p>{ "Exact disassembly with every definition and use one click away, even when the module is malformed." }</p>
            <button class="drop-target" onclick={|_| show_file_picker()}>
                { render_icon(icons::OPEN) }
                <strong>{ "Drop a .spv file anywhere, or click to choose one" }</strong>
                <span>{ "or paste assembly, glslang disassembly, a C array, hex or base64" }</span>
            </button>
            <p class="privacy">{ "Files stay in your browser. Nothing is uploaded." }</p>
            if !drafts.is_empty() {
                <h2>{ "Your edits" }</h2>
                <ul class="drafts" aria-label="Your edits">{ for drafts.iter().map(|draft| render_draft(draft, dispatch)) }</ul>
            }
            <RecentModules on_open={dispatch.reform(Message::OpenRecent)} />
            if host::get_site_url().is_some() {
                <h2>{ "Or open an example" }</h2>
                <ul class="examples">{ for EXAMPLES.iter().map(|example| render_example(example, dispatch)) }</ul>
            }
        </main>
    }
}

fn render_draft(draft: &Draft, dispatch: &Dispatch) -> Html {
    let continued = draft.clone();
    html! {
        <li>
            <strong>{ draft.name.as_str() }</strong>
            { draft.time.map_or_default(render_time) }
            <button class="action" onclick={confirm_discard(draft, dispatch)}>{ "Discard" }</button>
            <button class="action primary" onclick={dispatch.reform(move |_| Message::SetEditor(Some(continued.clone())))}>{ "Continue" }</button>
        </li>
    }
}

fn render_example(example: &'static Example, dispatch: &Dispatch) -> Html {
    let onclick = dispatch.reform(move |_| Message::SetDialog(Some(DialogKind::ExampleSource(example))));
    html! {
        <li>
            <a href={format!("#src={}", example.module_url())}>
                <strong>{ example.title }</strong>
                <span>{ example.summary }</span>
            </a>
            <button {onclick} title="Show the source">{ render_icon(icons::CODE) }{ example.file_name }</button>
        </li>
    }
}
