//! Read-only text with a button that copies it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::platform::output::copy_text;

/// A browser is slow to lay out longer text in an input, so the input then shows only a prefix.
const MAX_FIELD_BYTES: usize = 40_000;
const PREFIX_CHARACTERS: usize = 200;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub text: AttrValue,
}

#[component]
pub fn CopyField(Props { label, text }: &Props) -> Html {
    // The text of the last attempt to copy, and whether that succeeded.
    let (last_attempt, input) = (use_state(|| None), use_node_ref());
    let select_text = {
        let input = input.clone();
        Callback::from(move |()| input.cast::<HtmlInputElement>().into_iter().for_each(|input| input.select()))
    };
    let onclick = {
        let (text, last_attempt, select_text) = (text.clone(), last_attempt.setter(), select_text.clone());
        move |_| {
            let (text, last_attempt, select_text) = (text.clone(), last_attempt.clone(), select_text.clone());
            wasm_bindgen_futures::spawn_local(async move {
                let is_copied = copy_text(&text.as_str().into()).await;
                if !is_copied {
                    select_text.emit(());
                }
                last_attempt.set(Some((text, is_copied)));
            });
        }
    };
    let is_truncated = text.len() > MAX_FIELD_BYTES;
    let button_label = match last_attempt.as_ref().filter(|(attempted, _)| attempted == text) {
        Some((_, true)) => "Copied",
        Some((_, false)) if is_truncated => "Failed",
        Some((_, false)) => "Press Ctrl+C",
        None => "Copy",
    };
    let value = if is_truncated {
        format!("{}…", String::from_iter(text.chars().take(PREFIX_CHARACTERS))).into()
    } else {
        text.clone()
    };
    html! {
        <div class="copyable">
            <input ref={input} type="text" readonly=true aria-label={*label} disabled={is_truncated} {value} onfocus={select_text.reform(|_| ())} />
            <button class="action" aria-live="polite" title={format!("Copy the {}", label.to_lowercase())} {onclick}>{ button_label }</button>
        </div>
    }
}
