//! Pans and zooms a graph by pointer, wheel and keys.

use gloo::events::EventListener;
use spvscope::app::text::{Direction, Row};
use spvscope::app::views::graph::{DataExpansion, Drawing, GraphQuery, GraphView, NodeFormatter};
use spvscope::app::workspace::PaneAction;
use spvscope::graph::{Point, Rect};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::camera::Camera;
use super::shapes::render_shapes;
use crate::platform::dom;
use crate::props::{ByAddress, PaneProps};
use crate::widgets::icons::{self, render_icon_button};

const KEY_STEP_PIXELS: f64 = 80.0;
const ZOOM_FACTOR: f64 = 1.4;
/// A press that moves less than this is a click.
const MIN_DRAG_PIXELS: f64 = 4.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pane: PaneProps,
    pub drawing: ByAddress<Drawing>,
}

pub struct Canvas {
    camera: Camera,
    element: NodeRef,
    /// The ID and last position of each pointer that is down.
    pointers: Vec<(i32, Point)>,
    is_dragging: bool,
    listeners: Option<(EventListener, Option<dom::SizeObserver>)>,
}

pub enum Message {
    Resize,
    Pan(f64, f64),
    Zoom(f64, Point),
    Fit,
    StepLine(Direction),
    StepId(Direction),
    PointerDown(PointerEvent),
    PointerMove(PointerEvent),
    PointerUp(PointerEvent),
}

impl Props {
    fn current_node(&self) -> Option<usize> {
        GraphView::find_current_node(self.pane.context(), &self.drawing)
    }

    fn graph_rect(&self) -> Rect {
        self.drawing.layout.groups[0]
    }

    fn current_rect(&self) -> Rect {
        self.drawing.layout.nodes[self.current_node().unwrap_or(0)]
    }
}

impl Component for Canvas {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        let camera = Camera { center: Point::default(), scale: 1.0, pixel_width: 0.0, pixel_height: 0.0 };
        Self { camera, element: NodeRef::default(), pointers: Vec::new(), is_dragging: false, listeners: None }
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let new = context.props();
        match (&old.drawing.query, &new.drawing.query) {
            _ if old.drawing == new.drawing => {
                if new.current_node().is_some() && old.current_node() != new.current_node() {
                    self.camera.reveal_node(new.current_rect());
                }
            }
            // The node that was expanded keeps its position on the screen.
            (
                GraphQuery::DataFlow { root_index: old_root, .. },
                GraphQuery::DataFlow { root_index, expansions, .. },
            ) if old_root == root_index => {
                let fixed_index = match expansions.last() {
                    Some(DataExpansion::Neighbors { instruction_index, .. }) => *instruction_index,
                    _ => *root_index,
                };
                let get_rect = |drawing: &Drawing| Some(drawing.layout.nodes[drawing.graph.find_node(fixed_index)?]);
                if let Some((old_rect, new_rect)) = get_rect(&old.drawing).zip(get_rect(&new.drawing)) {
                    self.camera.center = Point {
                        x: self.camera.center.x + new_rect.x - old_rect.x,
                        y: self.camera.center.y + new_rect.y - old_rect.y,
                    };
                }
            }
            _ => self.camera.reset_view(new.graph_rect(), new.current_rect()),
        }
        true
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let (props, previous) = (context.props(), self.camera);
        match message {
            Message::Resize => {
                let Some(element) = self.element.cast::<HtmlElement>() else { return false };
                (self.camera.pixel_width, self.camera.pixel_height) =
                    (element.client_width().max(1).into(), element.client_height().max(1).into());
                if previous.pixel_width <= 1.0 {
                    self.camera.reset_view(props.graph_rect(), props.current_rect());
                }
            }
            Message::Pan(x, y) => self.camera.pan_by(props.graph_rect(), x, y),
            Message::Zoom(factor, pivot) => self.camera.zoom_by(props.graph_rect(), factor, pivot),
            Message::Fit => self.camera.fit_graph(props.graph_rect()),
            Message::StepLine(direction) => {
                let nodes = NodeFormatter::new(props.pane.formatter(), &props.drawing.query, &props.drawing.graph);
                if let Some(instruction_index) =
                    nodes.find_next_line(props.current_node(), props.pane.cursor.and_then(Row::instruction), direction)
                {
                    props.pane.dispatch_action(PaneAction::SelectInstruction { instruction_index, id: None });
                }
            }
            Message::StepId(direction) => props.pane.dispatch_action(PaneAction::StepId(direction)),
            Message::PointerDown(event) if event.button() == 0 => {
                self.pointers.push((event.pointer_id(), get_position(&event)))
            }
            Message::PointerDown(_) => {}
            Message::PointerMove(event) => _ = self.drag_camera(props.graph_rect(), &event),
            Message::PointerUp(event) => {
                self.pointers.retain(|(pointer_id, _)| *pointer_id != event.pointer_id());
                self.is_dragging &= !self.pointers.is_empty();
            }
        }
        self.camera != previous
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (link, props) = (context.link(), context.props());
        let create_zoom_handler = |factor| link.callback(move |_| Message::Zoom(factor, Point::default()));
        let Rect { x, y, width, height } = self.camera.visible_rect();
        html! {
            <div class="canvas-frame">
                <div ref={&self.element} class="canvas" tabindex="0" role="group"
                    aria-label="Graph: arrow keys pan, + and - zoom, j and k select a line, h and l an ID"
                    onkeydown={link.batch_callback(translate_key)}
                    onpointerdown={link.callback(Message::PointerDown)} onpointermove={link.callback(Message::PointerMove)}
                    onpointerup={link.callback(Message::PointerUp)} onpointercancel={link.callback(Message::PointerUp)}
                    onpointerleave={link.callback(Message::PointerUp)}>
                    if self.camera.pixel_width > 0.0 {
                        <svg viewBox={format!("{x:.1} {y:.1} {width:.1} {height:.1}")}>
                            { render_shapes(&self.camera, &props.pane, &props.drawing, props.current_node()) }
                        </svg>
                    }
                </div>
                if matches!(props.drawing.query, GraphQuery::ControlFlow { .. }) {
                    <p class="legend"><span class="merge">{ "merge" }</span><span class="continue">{ "continue" }</span></p>
                }
                <div class="zoom">
                    { render_icon_button(icons::PLUS, "Zoom in (+)", create_zoom_handler(ZOOM_FACTOR)) }
                    { render_icon_button(icons::MINUS, "Zoom out (-)", create_zoom_handler(1.0 / ZOOM_FACTOR)) }
                    { render_icon_button(icons::FIT, "Fit the whole graph (0)", link.callback(|_| Message::Fit)) }
                </div>
            </div>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, is_first_render: bool) {
        let Some(element) = self.element.cast::<HtmlElement>().filter(|_| is_first_render) else { return };
        let (link, canvas) = (context.link().clone(), element.clone());
        let wheel_listener = dom::add_listener(&element, "wheel", move |event: &WheelEvent| {
            event.prevent_default();
            link.send_message(translate_wheel(&canvas, event));
        });
        self.listeners =
            Some((wheel_listener, dom::SizeObserver::new(&element, context.link().callback(|()| Message::Resize))));
        context.link().send_message(Message::Resize);
    }
}

impl Canvas {
    /// One pointer pans, and two zoom.
    fn drag_camera(&mut self, graph: Rect, event: &PointerEvent) -> Option<()> {
        let pointer_index = self.pointers.iter().position(|(pointer_id, _)| *pointer_id == event.pointer_id())?;
        let (previous, current) = (self.pointers[pointer_index].1, get_position(event));
        let get_distance = |from: Point, to: Point| (from.x - to.x).hypot(from.y - to.y);
        if !self.is_dragging && get_distance(previous, current) < MIN_DRAG_PIXELS {
            return None;
        }
        // With the capture, the click that ends a drag targets the canvas and not an ID.
        _ = self.element.cast::<HtmlElement>()?.set_pointer_capture(event.pointer_id());
        (self.is_dragging, self.pointers[pointer_index].1) = (true, current);
        if self.pointers.len() == 2 {
            let other = self.pointers[1 - pointer_index].1;
            self.camera.zoom_by(
                graph,
                get_distance(current, other).max(1.0) / get_distance(previous, other).max(1.0),
                Point::default(),
            );
        } else {
            self.camera.pan_by(graph, previous.x - current.x, previous.y - current.y);
        }
        Some(())
    }
}

fn get_position(event: &MouseEvent) -> Point {
    Point { x: event.client_x().into(), y: event.client_y().into() }
}

/// A pinch on a touchpad arrives as a wheel event with Ctrl.
fn translate_wheel(canvas: &HtmlElement, event: &WheelEvent) -> Message {
    let (bounds, position) = (canvas.get_bounding_client_rect(), get_position(event));
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 20.0 };
    let (x, y) = (event.delta_x() * unit, event.delta_y() * unit);
    let pivot =
        Point { x: position.x - bounds.x() - bounds.width() / 2.0, y: position.y - bounds.y() - bounds.height() / 2.0 };
    match (event.ctrl_key() || event.meta_key(), event.shift_key() && x == 0.0) {
        (true, _) => Message::Zoom(1.0 - y.clamp(-25.0, 25.0) / 100.0, pivot),
        (false, true) => Message::Pan(y, 0.0),
        (false, false) => Message::Pan(x, y),
    }
}

fn translate_key(event: KeyboardEvent) -> Option<Message> {
    let message = match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return None,
        "ArrowLeft" => Message::Pan(-KEY_STEP_PIXELS, 0.0),
        "ArrowRight" => Message::Pan(KEY_STEP_PIXELS, 0.0),
        "ArrowUp" => Message::Pan(0.0, -KEY_STEP_PIXELS),
        "ArrowDown" => Message::Pan(0.0, KEY_STEP_PIXELS),
        "PageUp" => Message::Pan(0.0, -6.0 * KEY_STEP_PIXELS),
        "PageDown" => Message::Pan(0.0, 6.0 * KEY_STEP_PIXELS),
        "Home" => Message::Pan(0.0, f64::MIN),
        "End" => Message::Pan(0.0, f64::MAX),
        "+" | "=" => Message::Zoom(ZOOM_FACTOR, Point::default()),
        "-" => Message::Zoom(1.0 / ZOOM_FACTOR, Point::default()),
        "0" => Message::Fit,
        "j" => Message::StepLine(Direction::Forward),
        "k" => Message::StepLine(Direction::Backward),
        "l" => Message::StepId(Direction::Forward),
        "h" => Message::StepId(Direction::Backward),
        _ => return None,
    };
    event.prevent_default();
    Some(message)
}
