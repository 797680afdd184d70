//! A modal dialog.

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::icons::{self, render_icon_button};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub title: AttrValue,
    /// Called on Escape, on the close button, and on a click outside the dialog.
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Dialog(Props { title, on_close, children }: &Props) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| _ = node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    let onmousedown = {
        let (node, on_close) = (node.clone(), on_close.clone());
        move |event: MouseEvent| {
            if event.target() == node.get().map(Into::into) {
                on_close.emit(());
            }
        }
    };
    html! {
        <dialog ref={node} aria-label={title} onclose={on_close.reform(|_| ())} {onmousedown}>
            <header><h2>{ title }</h2>{ render_icon_button(icons::CLOSE, "Close", on_close.reform(|_| ())) }</header>
            { children.clone() }
        </dialog>
    }
}
