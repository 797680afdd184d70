//! The find input.

use spvscope::app::text::Direction;
use spvscope::app::workspace::PaneAction;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::message::Message;
use crate::platform::dom;
use crate::props::WorkspaceProps;
use crate::widgets::icons::{self, render_icon, render_icon_button};

pub fn focus_find_input() {
    if let Some(input) = dom::find_element(".find input") {
        _ = input.focus();
        input.unchecked_into::<HtmlInputElement>().select();
    }
}

#[component]
pub fn FindBar(props: &WorkspaceProps) -> Html {
    let pane = props.get_pane(props.workspace.find_pane_id());
    // The input owns its text. A render can lag behind typing, and would then write older text back.
    let input = use_node_ref();
    let get_text = {
        let input = input.clone();
        move || input.cast().map_or_default(|input: HtmlInputElement| input.value())
    };
    let start_search = {
        let get_text = get_text.clone();
        props.dispatch.reform(move |()| Message::ActivePane(PaneAction::SetQuery(get_text())))
    };
    {
        let start_search = start_search.clone();
        use_effect_with(props.workspace.documents[0].id, move |_| {
            if !get_text().is_empty() {
                start_search.emit(());
            }
        });
    }
    let oninput = start_search.reform(|_| ());
    let onkeydown = {
        let pane = pane.clone();
        move |event: KeyboardEvent| match event.key().as_str() {
            "Enter" if pane.find.is_none() => start_search.emit(()),
            "Enter" => pane.dispatch_action(PaneAction::StepMatch(if event.shift_key() {
                Direction::Backward
            } else {
                Direction::Forward
            })),
            "Escape" => {
                event.target_unchecked_into::<HtmlInputElement>().set_value("");
                pane.dispatch_action(PaneAction::SetQuery(String::new()));
                dom::focus_active_view();
            }
            _ => {}
        }
    };
    html! {
        <div class="find" role="search">
            { render_icon(icons::SEARCH) }
            <input type="text" placeholder="Find" aria-label="Find" spellcheck="false" ref={input} {oninput} {onkeydown} />
            if let Some(find) = &pane.find {
                <output>{ find.format_status() }</output>
                { render_icon_button(icons::UP, "Previous match (Shift+Enter)", pane.create_handler(PaneAction::StepMatch(Direction::Backward))) }
                { render_icon_button(icons::DOWN, "Next match (Enter)", pane.create_handler(PaneAction::StepMatch(Direction::Forward))) }
            } else {
                <kbd>{ "/" }</kbd>
            }
        </div>
    }
}
