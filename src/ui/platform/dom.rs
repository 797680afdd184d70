//! Helpers over web-sys.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{document, window};
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, EventTarget, HtmlElement, ResizeObserver};
use yew::Callback;

/// Adds a listener that may prevent the default action. Dropping the result removes it.
pub fn add_listener<E: JsCast>(
    target: &EventTarget,
    event_name: &'static str,
    mut handle_event: impl FnMut(&E) + 'static,
) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, event_name, options, move |event| handle_event(event.unchecked_ref()))
}

/// Reports changes of an element's size until it is dropped.
pub struct SizeObserver {
    observer: ResizeObserver,
    _handler: Closure<dyn FnMut()>,
}

impl SizeObserver {
    pub fn new(element: &Element, on_resize: Callback<()>) -> Option<Self> {
        let handler = Closure::<dyn FnMut()>::new(move || on_resize.emit(()));
        let observer = ResizeObserver::new(handler.as_ref().unchecked_ref()).ok()?;
        observer.observe(element);
        Some(Self { observer, _handler: handler })
    }
}

impl Drop for SizeObserver {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

pub fn find_element(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Returns whether an element matches `selector`.
pub fn focus_element(selector: &str) -> bool {
    find_element(selector).map(|element| element.focus()).is_some()
}

/// Returns whether the active pane's view has an element to focus, which it lacks while it loads.
pub fn focus_active_view() -> bool {
    focus_element(".pane.active :is(.scroller, .tables, .canvas)")
}

/// Returns the event's target or its nearest ancestor that matches `selector`.
pub fn find_closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Parses `attribute` of the event's target or of its nearest ancestor that has it.
pub fn parse_closest_attribute<T: std::str::FromStr>(event: &Event, attribute: &str) -> Option<T> {
    find_closest(event, &format!("[{attribute}]"))?.get_attribute(attribute)?.parse().ok()
}

pub fn is_in_text_field(event: &Event) -> bool {
    find_closest(event, "input[type=text], input[type=search], textarea").is_some()
}

/// Uses the CSSOM, because a strict content security policy forbids `style` attributes.
pub fn set_pixels(element: &HtmlElement, property: &str, pixels: f64) {
    _ = element.style().set_property(property, &format!("{}px", pixels.round() as i64));
}

/// Returns the window's width and height in pixels.
pub fn get_window_size() -> (f64, f64) {
    let to_number = |value: Result<JsValue, _>| value.ok().and_then(|value| value.as_f64()).unwrap_or_default();
    (to_number(window().inner_width()), to_number(window().inner_height()))
}

/// Whether the side panels are drawers. The style sheets use the same width.
pub fn is_narrow_window() -> bool {
    window().match_media("(max-width: 800px)").ok().flatten().is_some_and(|query| query.matches())
}

pub fn has_text_selection() -> bool {
    window().get_selection().ok().flatten().is_some_and(|selection| !selection.is_collapsed())
}

pub fn clear_text_selection() {
    if let Ok(Some(selection)) = window().get_selection() {
        _ = selection.remove_all_ranges();
    }
}
