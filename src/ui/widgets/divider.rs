//! The draggable edge of a panel or pane.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::platform::dom;

const KEY_STEP_PIXELS: f64 = 24.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Left,
    Right,
    Top,
}

/// The divider goes inside its panel, and sets `--size` on it. The style sheet clamps that.
pub fn render_divider(edge: Edge, label: &'static str) -> Html {
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        _ = event.target_unchecked_into::<HtmlElement>().set_pointer_capture(event.pointer_id());
    };
    let onpointermove = move |event: PointerEvent| {
        if event.target_unchecked_into::<HtmlElement>().has_pointer_capture(event.pointer_id()) {
            move_edge(&event, edge, |_| if edge == Edge::Top { event.client_y() } else { event.client_x() }.into());
        }
    };
    let onkeydown = move |event: KeyboardEvent| {
        let distance = match event.key().as_str() {
            "ArrowLeft" | "ArrowUp" => -KEY_STEP_PIXELS,
            "ArrowRight" | "ArrowDown" => KEY_STEP_PIXELS,
            _ => return,
        };
        event.prevent_default();
        move_edge(&event, edge, |coordinate| coordinate + distance);
    };
    let class = ["divider left", "divider right", "divider top"][edge as usize];
    html! { <button {class} aria-label={label} {onpointerdown} {onpointermove} {onkeydown} /> }
}

/// `map_coordinate` takes the edge's coordinate in the window, and returns its new one.
fn move_edge(event: &Event, edge: Edge, map_coordinate: impl FnOnce(f64) -> f64) {
    let Some(panel) = dom::find_closest(event, ".panel, .pane") else { return };
    let bounds = panel.get_bounding_client_rect();
    let size = match edge {
        Edge::Left => bounds.right() - map_coordinate(bounds.left()),
        Edge::Right => map_coordinate(bounds.right()) - bounds.left(),
        Edge::Top => bounds.bottom() - map_coordinate(bounds.top()),
    };
    dom::set_pixels(panel.unchecked_ref(), "--size", size);
}
