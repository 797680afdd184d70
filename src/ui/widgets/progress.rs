//! Shows that work is running, with a button that cancels it.

use yew::prelude::*;

/// The style sheet delays its appearance, because most work ends within a few frames.
pub fn render_progress(class: &'static str, activity: String, on_cancel: Callback<MouseEvent>) -> Html {
    html! {
        <div class={classes!("progress", class)} role="status">
            <span>{ activity }</span>
            <progress aria-label="Progress" />
            <button class="action" onclick={on_cancel}>{ "Cancel" }</button>
        </div>
    }
}
