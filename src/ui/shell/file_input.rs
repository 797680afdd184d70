//! Opens files and text that the user drops or pastes.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::{body, document};
use spvscope::app::workspace::PaneId;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent};
use yew::prelude::*;

use crate::message::{Dispatch, Message};
use crate::platform::dom::{add_listener, find_closest, is_in_text_field, parse_closest_attribute};
use crate::platform::source::{ModuleSource, create_file};

pub fn add_listeners(dispatch: &Dispatch) -> [EventListener; 6] {
    // Text that is dragged within the page, or into a field, is not opened.
    let is_internal_drag = Rc::new(Cell::new(false));
    let create_setter = |value| {
        let is_internal_drag = is_internal_drag.clone();
        move |_: &Event| is_internal_drag.set(value)
    };
    let (on_drag_start, on_drag_end) = (create_setter(true), create_setter(false));
    let accepts_text = move |event: &DragEvent| !is_internal_drag.get() && !is_in_text_field(event);
    let (accepts_dragged_text, drop_dispatch, paste_dispatch) =
        (accepts_text.clone(), dispatch.clone(), dispatch.clone());
    [
        add_listener(&document(), "dragstart", on_drag_start),
        add_listener(&document(), "dragend", on_drag_end),
        add_listener(&document(), "dragover", move |event: &DragEvent| {
            let has_files = event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
            let is_accepted = has_files || accepts_dragged_text(event);
            show_drop_hint(is_accepted.then(|| get_drop_hint(event)));
            if is_accepted {
                event.prevent_default();
            }
        }),
        add_listener(&document(), "dragleave", move |event: &DragEvent| {
            if event.related_target().is_none() {
                show_drop_hint(None);
            }
        }),
        add_listener(&document(), "drop", move |event: &DragEvent| {
            show_drop_hint(None);
            let read_data = |data: DataTransfer| {
                ModuleSource::from_file_list(data.files())
                    .or_else(|| read_text(&data, "dropped text").filter(|_| accepts_text(event)))
            };
            if let Some(source) = event.data_transfer().and_then(read_data) {
                event.prevent_default();
                drop_dispatch.emit(match parse_closest_attribute(event, "data-pane") {
                    Some(pane_index) => Message::DropOnPane(PaneId(pane_index), source),
                    None => Message::Open(source),
                });
            }
        }),
        add_listener(&document(), "paste", move |event: &ClipboardEvent| {
            // Office programs add an image of the text as a file.
            let read_data = |data: DataTransfer| match data.files().and_then(|files| files.get(0)) {
                Some(file) if !file.type_().starts_with("image/") => ModuleSource::from_file_list(data.files()),
                _ => read_text(&data, "pasted text").or_else(|| ModuleSource::from_file_list(data.files())),
            };
            if let Some(source) = event.clipboard_data().filter(|_| !is_in_text_field(event)).and_then(read_data) {
                event.prevent_default();
                paste_dispatch.emit(Message::Open(source));
            }
        }),
    ]
}

fn get_drop_hint(event: &DragEvent) -> &'static str {
    if find_closest(event, ".pane:has(.advice .link)").is_some() {
        "Drop the source file"
    } else if find_closest(event, ".pane").is_some() {
        "Drop to compare\nTo open it alone, drop it on the top bar"
    } else {
        "Drop to open"
    }
}

fn show_drop_hint(hint: Option<&str>) {
    _ = hint.map_or_else(|| body().remove_attribute("data-drop"), |hint| body().set_attribute("data-drop", hint));
}

fn read_text(data: &DataTransfer, file_name: &str) -> Option<ModuleSource> {
    let text = data.get_data("text/plain").ok().filter(|text| !text.is_empty())?;
    Some(ModuleSource::Files(vec![create_file(file_name, text.as_bytes())?]))
}
