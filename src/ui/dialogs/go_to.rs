//! The go-to input, which lists each interpretation of its text.

use spvscope::app::format::format_integer;
use spvscope::app::text::{Direction, Row};
use spvscope::app::workspace::PaneAction;
use spvscope::search::{Destination, find_destinations};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::message::Message;
use crate::props::PaneProps;
use crate::widgets::spans::render_spans;

const MAX_OPTIONS: usize = 12;

#[component]
pub fn GoTo(pane: &PaneProps) -> Html {
    let (text, selected_index) = (use_state(String::new), use_state(|| 0));
    let options = use_memo((*text).clone(), |text| find_destinations(&pane.document.analysis, text, MAX_OPTIONS));
    let on_choose = {
        let pane = pane.clone();
        Callback::from(move |destination| {
            pane.dispatch.emit(Message::SetDialog(None));
            pane.dispatch_action(match destination {
                Destination::Id(id) => PaneAction::GoToId(id),
                Destination::Instruction(index) | Destination::Byte { instruction_index: index, .. } => {
                    PaneAction::GoToRow(Row::first_line(index))
                }
            });
        })
    };
    let oninput = {
        let (text, selected_index) = (text.setter(), selected_index.setter());
        move |event: InputEvent| {
            text.set(event.target_unchecked_into::<HtmlInputElement>().value());
            selected_index.set(0);
        }
    };
    let onkeydown = {
        let (options, selected_index, on_choose) = (options.clone(), selected_index.clone(), on_choose.clone());
        move |event: KeyboardEvent| {
            let step_selection = |direction: Direction| {
                selected_index.set(direction.step_index(Some(*selected_index), options.len()).unwrap_or(0))
            };
            match event.key().as_str() {
                "ArrowUp" => step_selection(Direction::Backward),
                "ArrowDown" => step_selection(Direction::Forward),
                "Enter" => {
                    options.get(*selected_index).into_iter().for_each(|destination| on_choose.emit(*destination))
                }
                _ => return,
            }
            event.prevent_default();
        }
    };
    let render_option = |(option_index, &destination): (usize, &Destination)| {
        let (label, instruction_index) = match destination {
            Destination::Id(id) => {
                (format!("ID {id}"), pane.document.module().get_definition(id).map(|definition| definition.index))
            }
            Destination::Instruction(index) => (format!("Instruction {}", format_integer(index.number())), Some(index)),
            Destination::Byte { byte_offset: offset, instruction_index: index } => {
                (format!("Byte {offset:#x}"), Some(index))
            }
        };
        let preview = instruction_index
            .map_or("undefined".into(), |index| render_spans(pane.formatter().format_instruction(index), None));
        html! {
            <li role="option" aria-selected={(option_index == *selected_index).to_string()} onclick={on_choose.reform(move |_| destination)}>
                <span class="label">{ label }</span>
                <code inert=true>{ preview }</code>
            </li>
        }
    };
    html! {
        <div class="go-to">
            <input type="text" aria-label="Go to" spellcheck="false" autofocus=true {oninput} {onkeydown}
                placeholder="%42, a name, an instruction number or a byte offset" />
            if !options.is_empty() {
                <ul role="listbox" aria-label="Destinations">{ for options.iter().enumerate().map(render_option) }</ul>
            } else if text.trim().is_empty() {
                <p><code>{ "%42" }</code>{ " is an ID, " }<code>{ "#42" }</code>{ " an instruction, and " }
                    <code>{ "0x2a" }</code>{ " or " }<code>{ "@42" }</code>{ " a byte offset." }</p>
                <p>{ "Or paste a message from spirv-val or the Vulkan validation layers." }</p>
            } else {
                <p role="status">{ "The module has no such ID, name, instruction or offset." }</p>
            }
        </div>
    }
}
