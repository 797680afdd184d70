//! The assembly editor, which replaces the workspace while it is open.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use gloo::utils::window;
use spvscope::app::tasks::AssembleDraft;
use spvscope::diagnostic::Diagnostic;
use spvscope::lines::count_line_feeds;
use spvscope::module::Module;
use web_sys::{HtmlElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::export::download_binary;
use crate::message::{Dispatch, Message, Notice};
use crate::panels::{render_diagnostic, summarize_diagnostics};
use crate::platform::drafts::Draft;
use crate::platform::spawn::spawn_future;
use crate::platform::workers;
use crate::widgets::time::render_time;
use crate::widgets::virtual_list::{ROW_HEIGHT, VirtualList};

/// A half-typed token is not reported as an error.
const ASSEMBLY_DELAY_MS: u32 = 200;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub draft: Draft,
    /// Whether storage has rejected a draft.
    pub has_unsaved_edits: bool,
    pub dispatch: Dispatch,
}

#[component]
pub fn Editor(Props { draft, has_unsaved_edits, dispatch }: &Props) -> Html {
    let (text_area, gutter) = (use_node_ref(), use_node_ref());
    let line_count = count_line_feeds(draft.text.as_bytes()) + 1;
    let line_numbers = use_memo(line_count, |count| {
        AttrValue::from(String::from_iter((1..=*count).map(|number| format!("{number}\n"))))
    });
    {
        let (text_area, text) = (text_area.clone(), draft.text.clone());
        use_effect_with((), move |()| {
            // From here on the text area owns its text, which preserves the browser's undo stack.
            if let Some(text_area) = text_area.cast::<HtmlTextAreaElement>() {
                text_area.set_value(&text);
                move_caret(&text_area, 1, 1);
            }
        });
    }
    let assembled = use_state(|| None::<Result<Rc<Module>, String>>);
    {
        let (draft, assembled) = (draft.clone(), assembled.clone());
        use_effect_with(draft.text.clone(), move |_| {
            let handle = spawn_future(async move {
                TimeoutFuture::new(if assembled.is_some() { ASSEMBLY_DELAY_MS } else { 0 }).await;
                assembled.set(Some(assemble_draft(&draft).await.map(Rc::new)));
            });
            move || drop(handle)
        });
    }

    let oninput = {
        let draft = draft.clone();
        dispatch.reform(move |event: InputEvent| {
            Message::SaveDraft(draft.with_text(event.target_unchecked_into::<HtmlTextAreaElement>().value().into()))
        })
    };
    let onscroll = {
        let gutter = gutter.clone();
        move |event: Event| {
            if let Some(gutter) = gutter.cast::<HtmlElement>() {
                gutter.set_scroll_top(event.target_unchecked_into::<HtmlElement>().scroll_top());
            }
        }
    };
    let (status, diagnostics) = match &*assembled {
        None => ("Assembling…".into(), Vec::new()),
        Some(Err(message)) => (message.clone(), Vec::new()),
        Some(Ok(module)) if module.diagnostics().is_empty() => ("No problems".into(), Vec::new()),
        Some(Ok(module)) => (
            summarize_diagnostics(module.diagnostics(), module.omitted_diagnostic_count()),
            Vec::from_iter(module.diagnostics_by_severity().cloned()),
        ),
    };
    let row_count = diagnostics.len();
    let render_row = {
        let text_area = text_area.clone();
        move |row_index: usize| render_editor_diagnostic(row_index, &diagnostics[row_index], text_area.clone())
    };
    let (storage_class, storage_note) = match has_unsaved_edits {
        true => ("diagnostic-error", "The browser could not store these edits, so a reload loses them."),
        false => ("comment", "Edits are stored in this browser until you discard them."),
    };
    html! {
        <main class="editor">
            <div class="bar">
                <h2>{ format!("Editing {}", draft.name) }</h2>
                { draft.time.map_or_default(render_time) }
                <span class={storage_class} data-unsaved={has_unsaved_edits.then_some("")}>{ storage_note }</span>
                <button class="action" onclick={confirm_discard(draft, dispatch)}>{ "Discard" }</button>
                <button class="action" onclick={dispatch.reform(|_| Message::SetEditor(None))}>{ "Close" }</button>
                <button class="action" onclick={create_download_handler(draft, dispatch)}>{ "Download .spv" }</button>
                <button class="action primary" onclick={dispatch.reform(|_| Message::ApplyDraft)}>{ "Apply" }</button>
            </div>
            <div class="text">
                <pre ref={gutter} aria-hidden="true">{ (*line_numbers).clone() }</pre>
                <textarea ref={text_area} aria-label="Assembly" spellcheck="false" autocapitalize="off" wrap="off" {oninput} {onscroll} />
            </div>
            <section class="panel diagnostics few" aria-label="Problems">
                <div class="bar"><h3 role="status">{ status }</h3></div>
                <VirtualList label="Problems" {row_count} {render_row} />
            </section>
        </main>
    }
}

/// Returns a handler that discards `draft` if the user confirms.
pub fn confirm_discard(draft: &Draft, dispatch: &Dispatch) -> Callback<MouseEvent> {
    let (draft, dispatch) = (draft.clone(), dispatch.clone());
    Callback::from(move |_| {
        if window().confirm_with_message(&format!("Discard your edits to {}?", draft.name)).unwrap_or(false) {
            dispatch.emit(Message::DiscardDraft(draft.clone()));
        }
    })
}

async fn assemble_draft(draft: &Draft) -> Result<Module, String> {
    let task = AssembleDraft { text: draft.text.clone(), id_assignments: draft.id_assignments.clone() };
    Ok(workers::run_task(&task, &[], None).await?.0)
}

fn create_download_handler(draft: &Draft, dispatch: &Dispatch) -> Callback<MouseEvent> {
    let (draft, dispatch) = (draft.clone(), dispatch.clone());
    Callback::from(move |_| {
        let (draft, dispatch) = (draft.clone(), dispatch.clone());
        wasm_bindgen_futures::spawn_local(async move {
            match assemble_draft(&draft).await {
                Ok(module) => download_binary(&draft.name, &module, &dispatch),
                Err(message) => dispatch.emit(Notice::error(format!("Cannot download {}", draft.name), message).into()),
            }
        });
    })
}

fn render_editor_diagnostic(row_index: usize, diagnostic: &Diagnostic, text_area: NodeRef) -> Html {
    let location = diagnostic.source_location.as_ref().map(|location| (location.line, location.column));
    let onclick = move |_| {
        if let Some((text_area, (line_number, column_number))) = text_area.cast().zip(location) {
            move_caret(&text_area, line_number, column_number);
        }
    };
    render_diagnostic(row_index, diagnostic, diagnostic.message().into(), onclick.into())
}

fn move_caret(text_area: &HtmlTextAreaElement, line_number: usize, column_number: usize) {
    let text = text_area.value();
    let preceding_lines = text.split_inclusive('\n').take(line_number - 1).flat_map(str::chars);
    let preceding_columns = text.split('\n').nth(line_number - 1).unwrap_or_default().chars().take(column_number - 1);
    let offset = preceding_lines.chain(preceding_columns).map(char::len_utf16).sum::<usize>() as u32;
    _ = text_area.set_selection_range(offset, offset);
    _ = text_area.focus();
    text_area.set_scroll_top((line_number as f64 * ROW_HEIGHT) as i32 - text_area.client_height() / 2);
}
