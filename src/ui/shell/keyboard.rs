//! Keyboard shortcuts. One table defines both what they do and the list that `?` shows.

use gloo::events::EventListener;
use spvscope::app::text::Direction::{Backward, Forward};
use spvscope::app::workspace::{Motion, PaneAction, PaneId, WorkspaceAction};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::find_bar::focus_find_input;
use crate::message::{DialogKind, Dispatch, Message, Panel};
use crate::platform::dom::{self, find_closest, find_element};
use crate::widgets::file_picker::show_file_picker;

enum Command {
    Pane(PaneAction),
    /// With Shift, this selects the rows that the cursor passes.
    Move(Motion),
    Workspace(WorkspaceAction),
    Dialog(DialogKind),
    Toggle(Panel),
    Call(fn()),
    /// The browser or a component handles the key.
    External,
}

use Command::*;

/// Returns each description with its keys, named as in `KeyboardEvent.key`. Ctrl also stands for Command.
fn list_shortcuts() -> Vec<(&'static str, Vec<(&'static str, Command)>)> {
    use PaneAction::*;
    vec![
        (
            "Previous or next row",
            vec![("ArrowUp", Move(Motion::Row(Backward))), ("ArrowDown", Move(Motion::Row(Forward)))],
        ),
        (
            "Previous or next page",
            vec![("PageUp", Move(Motion::Page(Backward))), ("PageDown", Move(Motion::Page(Forward)))],
        ),
        ("First or last row", vec![("Home", Move(Motion::End(Backward))), ("End", Move(Motion::End(Forward)))]),
        (
            "Previous or next ID in the row",
            vec![("ArrowLeft", Pane(StepId(Backward))), ("ArrowRight", Pane(StepId(Forward)))],
        ),
        ("Go to the definition", vec![("Enter", Pane(GoToDefinition))]),
        ("Next or previous use", vec![("n", Pane(StepUse(Forward))), ("N", Pane(StepUse(Backward)))]),
        ("Back or forward through jumps", vec![("Alt+ArrowLeft", External), ("Alt+ArrowRight", External)]),
        ("Clear the selection", vec![("Escape", Pane(ClearSelection))]),
        ("Find", vec![("/", Call(focus_find_input)), ("Ctrl+f", Call(focus_find_input))]),
        ("Next or previous match", vec![("F3", Pane(StepMatch(Forward))), ("Shift+F3", Pane(StepMatch(Backward)))]),
        (
            "Go to an ID, name, instruction or offset",
            vec![("g", Dialog(DialogKind::GoTo)), ("Ctrl+g", Dialog(DialogKind::GoTo))],
        ),
        ("Fold or unfold at the cursor", vec![("z", Pane(ToggleFoldAtCursor))]),
        ("Fold or unfold everything", vec![("-", Pane(FoldAll)), ("+", Pane(UnfoldAll))]),
        ("Next or previous change", vec![("j", Pane(StepChange(Forward))), ("k", Pane(StepChange(Backward)))]),
        ("In a graph, next or previous line", vec![("j", External), ("k", External)]),
        ("In a graph, previous or next ID in the line", vec![("h", External), ("l", External)]),
        ("Split into two panes, or join them", vec![("s", Workspace(WorkspaceAction::ToggleSplit))]),
        (
            "Go to the left or right pane",
            vec![
                ("1", Workspace(WorkspaceAction::Focus(PaneId(0)))),
                ("2", Workspace(WorkspaceAction::Focus(PaneId(1)))),
            ],
        ),
        ("Select rows", vec![("Shift+ArrowUp", External), ("Shift+ArrowDown", External)]),
        ("Select all rows, and copy", vec![("Ctrl+a", Pane(SelectAll)), ("Ctrl+c", External)]),
        ("Show or hide the outline or inspector", vec![("[", Toggle(Panel::Outline)), ("]", Toggle(Panel::Inspector))]),
        ("Open a file", vec![("o", Call(show_file_picker))]),
        ("This list", vec![("?", Dialog(DialogKind::Shortcuts))]),
    ]
}

pub fn add_listener(dispatch: &Dispatch) -> EventListener {
    let dispatch = dispatch.clone();
    dom::add_listener(&gloo::utils::document(), "keydown", move |event: &KeyboardEvent| {
        let is_for_page = !event.default_prevented() && find_closest(event, "dialog").is_none();
        if is_for_page && handle_panel_key(event).or_else(|| handle_shortcut(event, &dispatch)).is_some() {
            event.prevent_default();
        }
    })
}

/// The rows of the panels' lists are not tab stops, so arrows move the focus among them. Enter clicks what has it.
fn handle_panel_key(event: &KeyboardEvent) -> Option<()> {
    let (key, target) = (event.key(), event.target()?.dyn_into::<HtmlElement>().ok()?);
    if key == "Enter" && target.matches("[role=link], .item").ok()? {
        target.click();
        return Some(());
    }
    let list = find_closest(event, ".panel .scroller")?;
    let get_sibling = match key.as_str() {
        "ArrowUp" => Element::previous_element_sibling,
        "ArrowDown" => Element::next_element_sibling,
        _ => return None,
    };
    let next_item = match find_closest(event, ".item") {
        Some(item) => {
            std::iter::successors(get_sibling(&item), get_sibling).find(|row| row.class_list().contains("item"))
        }
        None => list.query_selector(".item").ok()?,
    };
    _ = next_item.map(|item| item.unchecked_into::<HtmlElement>().focus());
    Some(())
}

fn get_shortcut_name(event: &KeyboardEvent) -> String {
    let key = event.key();
    // Some keyboard layouts need AltGr or Option for brackets.
    let is_alt_symbol = key.len() == 1 && !key.starts_with(char::is_alphanumeric) && event.alt_key();
    let modifier = match key.as_str() {
        "Home" | "End" => "",
        _ if is_alt_symbol => "",
        _ if event.alt_key() => "Alt+",
        _ if event.ctrl_key() || event.meta_key() => "Ctrl+",
        "F3" if event.shift_key() => "Shift+",
        _ => "",
    };
    format!("{modifier}{key}")
}

fn handle_shortcut(event: &KeyboardEvent, dispatch: &Dispatch) -> Option<()> {
    let name = get_shortcut_name(event);
    let (_, command) = list_shortcuts().into_iter().flat_map(|(_, keys)| keys).find(|(key, _)| *key == name)?;
    let is_typing = (dom::is_in_text_field(event) || find_closest(event, "select").is_some())
        && !matches!(name.as_str(), "Ctrl+f" | "Ctrl+g" | "F3" | "Shift+F3");
    let is_for_control = event.key() == "Enter" && find_closest(event, "button:not(.fold), a, input, select").is_some();
    let is_for_menu = name == "Escape" && find_element(":popover-open").is_some();
    let lacks_module = !matches!(name.as_str(), "o" | "?") && find_element(".workspace").is_none();
    // Tables and panels scroll and select as any web page does.
    let is_native = matches!(command, Move(_) | Pane(PaneAction::SelectAll | PaneAction::StepId(_)))
        && (find_element(".active .text-view").is_none()
            || find_closest(event, ".tables, .panel, .overview, select, input").is_some());
    if is_typing || is_for_control || is_for_menu || is_native || lacks_module {
        return None;
    }
    match command {
        Pane(action) => {
            if matches!(action, PaneAction::SelectAll) {
                dom::clear_text_selection();
            }
            dispatch.emit(Message::ActivePane(action));
        }
        Move(motion) => {
            dispatch.emit(Message::ActivePane(PaneAction::MoveCursor { motion, extends_range: event.shift_key() }))
        }
        Workspace(action) => {
            dispatch.emit(Message::Workspace(action));
            dom::focus_active_view();
        }
        Dialog(kind) => dispatch.emit(Message::SetDialog(Some(kind))),
        Toggle(panel) => dispatch.emit(Message::TogglePanel(panel)),
        Call(function) => function(),
        External => return None,
    }
    Some(())
}

pub fn render_shortcuts() -> Html {
    const ARROWS: [(&str, &str); 4] = [("ArrowUp", "↑"), ("ArrowDown", "↓"), ("ArrowLeft", "←"), ("ArrowRight", "→")];
    let render_key = |(key, _): &(&str, Command)| html! { <kbd>{ ARROWS.iter().fold(key.to_string(), |key, (name, symbol)| key.replace(name, symbol)) }</kbd> };
    html! {
        <dl class="shortcuts" tabindex="0">
            for (description, keys) in list_shortcuts() {
                <dt>{ description }</dt>
                <dd>{ for keys.iter().map(render_key) }</dd>
            }
        </dl>
    }
}
