//! The browser's file picker.

use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::platform::dom;
use crate::platform::source::ModuleSource;

/// Renders a hidden input.
pub fn render_file_picker(on_choose: Callback<ModuleSource>) -> Html {
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        ModuleSource::from_file_list(input.files()).into_iter().for_each(|source| on_choose.emit(source));
        // Otherwise choosing the same file after a rebuild would fire no event.
        input.set_value("");
    };
    html! { <input type="file" hidden=true multiple=true {onchange} /> }
}

/// Renders a button with a picker of its own.
pub fn render_file_button(class: &'static str, label: &'static str, on_choose: Callback<ModuleSource>) -> Html {
    let onclick = |event: MouseEvent| {
        let input = dom::find_closest(&event, "button").and_then(|button| button.next_element_sibling());
        input.into_iter().for_each(|input| input.unchecked_into::<HtmlInputElement>().click());
    };
    html! { <><button {class} {onclick}>{ label }</button>{ render_file_picker(on_choose) }</> }
}

/// Shows the page's first picker, which opens modules.
pub fn show_file_picker() {
    dom::find_element("input[type=file]").into_iter().for_each(|input| input.click());
}
