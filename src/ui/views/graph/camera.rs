//! The visible part of a graph. Lengths are in graph units unless they are called pixels.

use spvscope::graph::{Point, Rect};

const MAX_SCALE: f64 = 3.0;
/// Text is not drawn below this scale.
pub const MIN_LEGIBLE_SCALE: f64 = 0.25;
const MIN_INITIAL_SCALE: f64 = 0.75;
const MARGIN_PIXELS: f64 = 24.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    pub center: Point,
    pub scale: f64,
    pub pixel_width: f64,
    pub pixel_height: f64,
}

impl Camera {
    pub fn visible_rect(&self) -> Rect {
        let (width, height) = (self.pixel_width / self.scale, self.pixel_height / self.scale);
        Rect { x: self.center.x - width / 2.0, y: self.center.y - height / 2.0, width, height }
    }

    fn get_fitting_scale(&self, graph: Rect) -> f64 {
        (self.pixel_width / (graph.width + MARGIN_PIXELS))
            .min(self.pixel_height / (graph.height + MARGIN_PIXELS))
            .min(1.0)
    }

    pub fn fit_graph(&mut self, graph: Rect) {
        (self.scale, self.center) =
            (self.get_fitting_scale(graph), Point { x: graph.width / 2.0, y: graph.height / 2.0 });
    }

    /// Shows the whole graph if that is legible, and otherwise as much around `node` as is.
    pub fn reset_view(&mut self, graph: Rect, node: Rect) {
        self.scale = self.get_fitting_scale(graph).max(MIN_INITIAL_SCALE);
        let Rect { width, height, .. } = self.visible_rect();
        let clamp_center = |center: f64, visible: f64, total: f64| {
            if visible >= total { total / 2.0 } else { center.clamp(visible / 2.0, total - visible / 2.0) }
        };
        self.center = Point {
            x: clamp_center(node.x + node.width / 2.0, width, graph.width),
            y: clamp_center(node.y + node.height / 2.0, height, graph.height),
        };
    }

    /// Moves only if the center of `node` is not visible.
    pub fn reveal_node(&mut self, node: Rect) {
        let (visible, margin) = (self.visible_rect(), MARGIN_PIXELS / self.scale);
        let center = Point { x: node.x + node.width / 2.0, y: node.y + node.height / 2.0 };
        let inner = Rect {
            x: visible.x + margin,
            y: visible.y + margin,
            width: visible.width - 2.0 * margin,
            height: visible.height - 2.0 * margin,
        };
        if !inner.intersects(&Rect { x: center.x, y: center.y, width: 1.0, height: 1.0 }) {
            self.center = center;
        }
    }

    /// The center stays within `graph`.
    pub fn pan_by(&mut self, graph: Rect, x_pixels: f64, y_pixels: f64) {
        self.center = Point {
            x: (self.center.x + x_pixels / self.scale).clamp(0.0, graph.width),
            y: (self.center.y + y_pixels / self.scale).clamp(0.0, graph.height),
        };
    }

    /// `pivot` is in pixels from the center of the canvas.
    pub fn zoom_by(&mut self, graph: Rect, factor: f64, pivot: Point) {
        let scale = (self.scale * factor).min(MAX_SCALE).max(self.get_fitting_scale(graph).min(MIN_LEGIBLE_SCALE));
        let growth = scale / std::mem::replace(&mut self.scale, scale) - 1.0;
        self.pan_by(graph, pivot.x * growth, pivot.y * growth);
    }
}
