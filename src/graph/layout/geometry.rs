//! Points, rectangles and edge segments.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::analysis::EdgeKind;

/// A position in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// An axis-aligned rectangle in pixels, whose top left corner is at `x` and `y`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// A segment of an edge: a vertical line from `start`, a cubic Bézier curve, and a vertical line to `end`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EdgeSegment {
    pub start: Point,
    pub end: Point,
    /// The y coordinates of the curve's start, its two control points and its end.
    pub(super) curve_y: [f64; 4],
    pub kind: EdgeKind,
    pub has_arrow: bool,
    /// The index of the edge whose label is drawn at `start`.
    pub labeled_edge: Option<usize>,
}

impl Rect {
    /// Whether the interiors of `self` and `other` overlap.
    pub fn intersects(&self, other: &Self) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && self.y < other.y + other.height
            && other.y < self.y + self.height
    }
}

impl EdgeSegment {
    /// The bounding box of the segment and its control points.
    pub fn bounds(&self) -> Rect {
        let y_coordinates = self.curve_y.into_iter().chain([self.start.y, self.end.y]);
        let (top, bottom) = y_coordinates.fold((f64::MAX, f64::MIN), |(top, bottom), y| (top.min(y), bottom.max(y)));
        Rect {
            x: self.start.x.min(self.end.x) - 1.0,
            y: top,
            width: (self.start.x - self.end.x).abs() + 2.0,
            height: bottom - top,
        }
    }

    pub(super) fn translate(self, x: f64, y: f64) -> Self {
        let translate = |point: Point| Point { x: point.x + x, y: point.y + y };
        Self {
            start: translate(self.start),
            end: translate(self.end),
            curve_y: self.curve_y.map(|curve_y| curve_y + y),
            ..self
        }
    }
}

/// Formats the segment as SVG path data.
impl fmt::Display for EdgeSegment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [x0, y0, x1, y1] =
            [self.start.x, self.start.y, self.end.x, self.end.y].map(|coordinate| coordinate.round() as i64);
        let [from, first, second, to] = self.curve_y.map(|coordinate| coordinate.round() as i64);
        write!(out, "M{x0} {y0}V{from}C{x0} {first} {x1} {second} {x1} {to}V{y1}")?;
        if self.has_arrow { out.write_str("m-4 -7l4 7l4 -7") } else { Ok(()) }
    }
}
