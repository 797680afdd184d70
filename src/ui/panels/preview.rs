//! The tooltip that shows an ID's definition while the pointer rests on it.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use spvscope::app::inspector::list_id_properties;
use spvscope::module::Id;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::platform::dom;
use crate::props::WorkspaceProps;
use crate::widgets::spans::{render_properties, render_spans};

/// Long enough that a pointer that only passes over IDs shows nothing.
const DELAY_MS: u32 = 220;
const GAP_PIXELS: f64 = 6.0;
const MAX_PROPERTIES: usize = 8;

#[component]
pub fn Preview(props: &WorkspaceProps) -> Html {
    let (hovered, tooltip) = (use_state_eq(|| None::<(Id, Element)>), use_node_ref());
    let setter = hovered.setter();
    use_effect_with((), move |()| {
        let pending_timer = Rc::new(RefCell::new(None));
        let listeners = ["mouseover", "mouseleave", "mousedown", "keydown", "scroll"].map(|event_name| {
            let (setter, pending_timer) = (setter.clone(), pending_timer.clone());
            EventListener::new_with_options(
                &document(),
                event_name,
                EventListenerOptions::run_in_capture_phase(),
                move |event| {
                    // Leaving any element except the page itself is followed by entering another.
                    if event_name == "mouseleave" && dom::find_closest(event, "body").is_some() {
                        return;
                    }
                    let target = dom::parse_closest_attribute(event, "data-id")
                        .map(Id)
                        .zip(dom::find_closest(event, "[data-id]"));
                    let delayed_setter = setter.clone();
                    pending_timer.replace(
                        target
                            .filter(|_| event_name == "mouseover")
                            .map(|target| Timeout::new(DELAY_MS, move || delayed_setter.set(Some(target)))),
                    );
                    setter.set(None);
                },
            )
        });
        move || drop(listeners)
    });
    {
        let tooltip = tooltip.clone();
        use_effect_with((*hovered).clone(), move |hovered| {
            if let (Some((_, token)), Some(tooltip)) = (hovered, tooltip.cast()) {
                position_tooltip(&tooltip, token);
            }
        });
    }
    let Some((id, token)) = hovered.as_ref().filter(|(_, token)| token.is_connected()) else { return Html::default() };
    let pane = props.get_pane_around(token);
    let definition = pane
        .document
        .module()
        .get_definition(*id)
        .map(|definition| pane.formatter().format_instruction(definition.index));
    let mut properties = list_id_properties(pane.formatter(), *id);
    properties.truncate(MAX_PROPERTIES);
    html! {
        <div ref={tooltip} class="preview" role="tooltip">
            if let Some(definition) = definition { <code>{ render_spans(definition, None) }</code> }
            { render_properties(properties, None) }
        </div>
    }
}

/// Puts `tooltip` inside the window, and below `token` if it fits there.
fn position_tooltip(tooltip: &HtmlElement, token: &Element) {
    let (bounds, (window_width, window_height)) = (token.get_bounding_client_rect(), dom::get_window_size());
    let (width, height) = (f64::from(tooltip.offset_width()), f64::from(tooltip.offset_height()));
    let top_if_below = bounds.bottom() + GAP_PIXELS;
    dom::set_pixels(tooltip, "left", bounds.left().min(window_width - width - GAP_PIXELS).max(GAP_PIXELS));
    dom::set_pixels(
        tooltip,
        "top",
        if top_if_below + height < window_height { top_if_below } else { bounds.top() - GAP_PIXELS - height },
    );
}
