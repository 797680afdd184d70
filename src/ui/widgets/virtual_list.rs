//! A list that renders only its visible rows.
//!
//! Browsers limit an element's height, so a long list has a shorter spacer, and each pixel of its scroll bar moves the
//! rows by several pixels. The wheel is then handled here, so that it still moves the rows at the usual rate.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use spvscope::app::workspace::{ScrollRequest, Viewport};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::platform::dom;

/// In pixels, as in the style sheet.
pub const ROW_HEIGHT: f64 = 20.0;
/// Within Chromium's limit at a device scale of 8.
const MAX_SPACER_HEIGHT: f64 = 4_000_000.0;
/// The rows rendered beyond each edge, because the browser scrolls ahead of the next render.
const OVERSCAN_ROWS: usize = 8;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: &'static str,
    pub row_count: usize,
    pub render_row: Callback<usize, Html>,
    /// Renders an overlay, given the index of the top row.
    #[prop_or_default]
    pub render_pinned: Option<Callback<usize, Html>>,
    #[prop_or_default]
    pub scroll_request: ScrollRequest,
    /// Updated as the list scrolls.
    #[prop_or_default]
    pub viewport: Option<Rc<Cell<Viewport>>>,
    /// Called when the user has scrolled, after `viewport` has been updated.
    #[prop_or_default]
    pub on_scroll: Option<Callback<()>>,
    /// A row that stays visible when the list shrinks.
    #[prop_or_default]
    pub cursor_index: Option<usize>,
}

/// Lengths are in pixels.
pub struct VirtualList {
    /// The offset of the rows.
    top: f64,
    /// The last known offset of the scroll bar.
    native_top: i32,
    height: f64,
    request_serial: u32,
    was_scrolled: bool,
    was_resized: bool,
    scroller: NodeRef,
    spacer: NodeRef,
    wheel_listener: Option<EventListener>,
    observer: Option<dom::SizeObserver>,
}

pub enum Message {
    Scroll,
    Wheel(f64),
    Resize,
    Render,
}

impl Component for VirtualList {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let ScrollRequest { serial, top } = context.props().scroll_request;
        Self {
            top: context.props().viewport.as_ref().map_or(top, |viewport| viewport.get().top) * ROW_HEIGHT,
            native_top: 0,
            // The height is unknown until the first layout, and cannot exceed the window's.
            height: dom::get_window_size().1,
            request_serial: serial,
            was_scrolled: false,
            was_resized: true,
            scroller: NodeRef::default(),
            spacer: NodeRef::default(),
            wheel_listener: None,
            observer: None,
        }
    }

    fn changed(&mut self, context: &Context<Self>, _: &Props) -> bool {
        let ScrollRequest { serial, top } = context.props().scroll_request;
        if serial != std::mem::replace(&mut self.request_serial, serial) {
            self.top = top * ROW_HEIGHT;
        }
        self.clamp_top(context.props());
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let scroller = self.scroller.cast::<HtmlElement>();
        match message {
            Message::Scroll => {
                let native_top = scroller.map_or(0, |scroller| scroller.scroll_top());
                if native_top == std::mem::replace(&mut self.native_top, native_top) {
                    return false;
                }
                (self.top, self.was_scrolled) = (f64::from(native_top) * self.get_scale(context.props()), true);
            }
            Message::Wheel(distance) => (self.top, self.was_scrolled) = (self.top + distance, true),
            Message::Resize if scroller.is_some_and(|scroller| self.height == f64::from(scroller.client_height())) => {
                return false;
            }
            Message::Resize => self.was_resized = true,
            Message::Render => {}
        }
        self.clamp_top(context.props());
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let props = context.props();
        let top_index = (self.top / ROW_HEIGHT) as usize;
        let end_index = props.row_count.min(top_index + (self.height / ROW_HEIGHT) as usize + 1 + OVERSCAN_ROWS);
        let onscroll = context.link().callback(|_| Message::Scroll);
        html! {
            <div class="list">
                <div class="scroller" ref={&self.scroller} tabindex="0" role="group" aria-label={props.label} {onscroll}>
                    <div class="spacer" ref={&self.spacer}>
                        <div class="rows">{ for (self.first_rendered_index()..end_index).map(|row_index| props.render_row.emit(row_index)) }</div>
                    </div>
                </div>
                { props.render_pinned.as_ref().map(|render_pinned| render_pinned.emit(top_index)) }
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first_render: bool) {
        let props = context.props();
        let (Some(scroller), Some(spacer)) = (self.scroller.cast::<HtmlElement>(), self.spacer.cast()) else { return };
        if is_first_render {
            self.observer = dom::SizeObserver::new(&scroller, context.link().callback(|()| Message::Resize));
        }
        // The browser waits for a wheel listener before it scrolls, so only a scaled list has one.
        let is_scaled = get_content_height(props) > MAX_SPACER_HEIGHT;
        self.wheel_listener =
            is_scaled.then(|| self.wheel_listener.take().unwrap_or_else(|| add_wheel_listener(context, &scroller)));
        dom::set_pixels(&spacer, "height", get_content_height(props).min(MAX_SPACER_HEIGHT));

        let (rendered_height, rendered_top) = (self.height, self.top);
        // Reading the height forces a layout, so that happens only after the observer has reported a change.
        if std::mem::take(&mut self.was_resized) {
            self.set_height(scroller.client_height().into(), props.cursor_index.filter(|_| !is_first_render));
        }
        self.clamp_top(props);
        // Setting the scroll offset ends a smooth scroll, so it is set only if it is wrong.
        let native_top = (self.top / self.get_scale(props)).round() as i32;
        if native_top != self.native_top {
            scroller.set_scroll_top(native_top);
            self.native_top = scroller.scroll_top();
        }
        if let Some(rows) = spacer.first_element_child() {
            let offset = self.first_rendered_index() as f64 * ROW_HEIGHT - self.top + f64::from(self.native_top);
            dom::set_pixels(rows.unchecked_ref(), "top", offset);
        }
        if let Some(viewport) = &props.viewport {
            viewport.set(Viewport { top: self.top / ROW_HEIGHT, height: self.height / ROW_HEIGHT });
        }
        if let (true, Some(on_scroll)) = (std::mem::take(&mut self.was_scrolled), &props.on_scroll) {
            on_scroll.emit(());
        }
        if self.height > rendered_height || self.top != rendered_top {
            context.link().send_message(Message::Render);
        }
    }
}

impl VirtualList {
    fn first_rendered_index(&self) -> usize {
        ((self.top / ROW_HEIGHT) as usize).saturating_sub(OVERSCAN_ROWS)
    }

    /// Scrolls if the row at `cursor_index` was visible and would no longer be.
    fn set_height(&mut self, height: f64, cursor_index: Option<usize>) {
        let cursor_top = cursor_index
            .map(|index| index as f64 * ROW_HEIGHT)
            .filter(|cursor_top| (self.top..self.top + self.height).contains(cursor_top));
        if let Some(cursor_top) =
            cursor_top.filter(|cursor_top| cursor_top + ROW_HEIGHT > self.top + height && height < self.height)
        {
            self.top = (cursor_top + 2.0 * ROW_HEIGHT - height).min(cursor_top);
        }
        self.height = height;
    }

    fn clamp_top(&mut self, props: &Props) {
        self.top = self.top.min(get_content_height(props) - self.height).max(0.0);
    }

    /// Returns the pixels that the rows move for each pixel of the scroll bar.
    fn get_scale(&self, props: &Props) -> f64 {
        ((get_content_height(props) - self.height) / (MAX_SPACER_HEIGHT - self.height)).max(1.0)
    }
}

fn add_wheel_listener(context: &Context<VirtualList>, scroller: &HtmlElement) -> EventListener {
    let (link, list) = (context.link().clone(), scroller.clone());
    dom::add_listener(scroller, "wheel", move |event: &WheelEvent| {
        if !event.ctrl_key() && !event.shift_key() && event.delta_y().abs() > event.delta_x().abs() {
            let unit = match event.delta_mode() {
                WheelEvent::DOM_DELTA_LINE => ROW_HEIGHT,
                WheelEvent::DOM_DELTA_PAGE => list.client_height().into(),
                _ => 1.0,
            };
            event.prevent_default();
            link.send_message(Message::Wheel(event.delta_y() * unit));
        }
    })
}

fn get_content_height(props: &Props) -> f64 {
    props.row_count as f64 * ROW_HEIGHT
}
