//! Where lines and their labels run.

use super::label::{ROW_HEIGHT, labels};
use super::{Curve, Edge, Label};
use crate::broker::Map;
use crate::document::{Document, Id, Point, Rect};
use crate::order::Order;

/// The rows of labels that fit in front of one node.
const ROWS: usize = 4;
/// From a label to the node that it is in front of.
const APPROACH: f64 = 22.0;
/// Room for the words "dead letters".
const SPILL_LABEL: f64 = 108.0;
/// How far a line that runs backwards keeps from the nodes.
const DETOUR: f64 = 36.0;

/// Drawings flow across, but a phone shows them flowing down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Flow {
    #[default]
    Across,
    Down,
}

impl Flow {
    /// To or from the frame in which the flow is along x.
    pub fn turn(self, point: Point) -> Point {
        match self {
            Self::Across => point,
            Self::Down => Point::new(point.y, point.x),
        }
    }

    pub fn turn_rect(self, rect: Rect) -> Rect {
        Rect::spanning(self.turn(rect.min), self.turn(rect.max))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wire {
    pub edge: Edge,
    pub labels: Vec<Label>,
    pub curve: Curve,
    /// How far off its destination's axis the labels sit, beside those of other wires.
    /// Nothing when too many arrive there, and the labels sit halfway.
    lane: Option<f64>,
}

pub fn wires(
    document: &Document,
    edges: Vec<Edge>,
    rect_of: &dyn Fn(Id) -> Rect,
    flow: Flow,
) -> Vec<Wire> {
    let mut arriving: Map<Id, Vec<usize>> = Map::default();
    let mut wires = Vec::with_capacity(edges.len());
    let framed = |id| flow.turn_rect(rect_of(id));
    for edge in edges {
        let ends = edge.ends;
        let labels = labels(document, &edge, ROWS);
        let ahead = runs_forward(framed(ends.from), framed(ends.to));
        if ahead && !labels.is_empty() && !ends.kind.spills() {
            arriving.entry(ends.to).or_default().push(wires.len());
        }
        wires.push(Wire {
            edge,
            labels,
            curve: Curve::default(),
            lane: Some(0.0),
        });
    }
    for group in arriving.values_mut().filter(|group| group.len() > 1) {
        let level = |index: &usize| framed(wires[*index].edge.ends.from).centre().y;
        group.order_by(|a, b| level(a).total_cmp(&level(b)).then(a.cmp(b)));
        share_lanes(document, &mut wires, group, flow);
    }
    for wire in &mut wires {
        let ends = wire.edge.ends;
        wire.lay(rect_of(ends.from), rect_of(ends.to), flow);
    }
    wires
}

/// Sets side by side the labels of the wires that arrive at one node.
fn share_lanes(document: &Document, wires: &mut [Wire], group: &[usize], flow: Flow) {
    let mut used = 0.0;
    for index in group {
        let wire = &mut wires[*index];
        wire.labels = labels(document, &wire.edge, (ROWS / group.len()).max(1));
        let breadth = flow.turn(wire.label_block()).y;
        wire.lane = Some(used + breadth / 2.0);
        used += breadth;
    }
    for index in group {
        let lane = &mut wires[*index].lane;
        *lane = lane
            .map(|lane| lane - used / 2.0)
            .filter(|_| group.len() <= ROWS);
    }
}

fn runs_forward(from: Rect, to: Rect) -> bool {
    to.min.x > from.max.x + 8.0
}

impl Wire {
    fn label_block(&self) -> Point {
        let widths = self.labels.iter().map(|label| label.rect.size().x);
        Point::new(
            widths.fold(0.0, f64::max),
            ROW_HEIGHT * self.labels.len() as f64,
        )
    }

    /// Runs it between nodes at these places.
    pub fn lay(&mut self, from: Rect, to: Rect, flow: Flow) {
        let (from, to) = (flow.turn_rect(from), flow.turn_rect(to));
        let block = self.label_block();
        let spills = self.edge.ends.kind.spills();
        let (mut curve, centre) = if spills && to.min.x - from.max.x > SPILL_LABEL + 96.0 {
            spill_ahead(from, to, flow.turn(block).x)
        } else if spills && flow == Flow::Down && is_behind_and_aside(from, to) {
            spill_back(from, to)
        } else if spills {
            spill(from, to)
        } else if runs_forward(from, to) {
            forward(from, to, flow.turn(block).x, self.lane)
        } else {
            backward(from, to)
        };
        for point in &mut curve.0 {
            *point = flow.turn(*point);
        }
        self.curve = curve;
        let top = flow.turn(centre) - Point::new(0.0, (block.y - ROW_HEIGHT) / 2.0);
        for (row, label) in self.labels.iter_mut().enumerate() {
            let centre = top + Point::new(0.0, ROW_HEIGHT * row as f64);
            label.rect = Rect::around(centre, label.rect.size());
        }
    }

    pub fn bounds(&self) -> Rect {
        let labels = self.labels.iter();
        labels.fold(self.curve.bounds(), |all, label| all.union(label.rect))
    }
}

fn ports(from: Rect, to: Rect) -> (Point, Point) {
    (
        Point::new(from.max.x, from.centre().y),
        Point::new(to.min.x, to.centre().y),
    )
}

fn halfway(curve: Curve) -> (Curve, Point) {
    let middle = curve.at(0.5);
    (curve, middle)
}

/// The room that a line takes to change level. `tidy` leaves as much between layers.
fn bend_width(from: Point, to: Point) -> f64 {
    (96.0 + 0.2 * (to.y - from.y).abs()).min(to.x - from.x)
}

/// Reaches its level soon, so that it passes between the nodes that stand in its way.
fn bend_early(from: Point, to: Point) -> Curve {
    let level = Point::new(from.x + bend_width(from, to), to.y);
    Curve::from(from).sweep(level).line(to)
}

/// Keeps its level to the last, where it joins the others that spill into the same node.
fn spill_ahead(from: Rect, to: Rect, label_length: f64) -> (Curve, Point) {
    let (start, end) = ports(from, to);
    let start = start + Point::new(0.0, 6.0);
    let label_end = end - Point::new(APPROACH, 0.0);
    let label_start = label_end - Point::new(label_length.max(SPILL_LABEL), 0.0);
    let turn = Point::new(label_start.x - bend_width(start, label_start), start.y);
    let curve = Curve::from(start).line(turn).sweep(label_start).line(end);
    (curve, label_end - Point::new(label_length / 2.0, 0.0))
}

fn forward(from: Rect, to: Rect, label_length: f64, lane: Option<f64>) -> (Curve, Point) {
    let (start, end) = ports(from, to);
    let roomy = label_length > 0.0 && end.x - start.x > label_length + APPROACH + 12.0;
    let Some(lane) = lane.filter(|_| roomy) else {
        let neck = end - Point::new(8.0, 0.0);
        return halfway(bend_early(start, neck).line(end));
    };
    let label_end = end + Point::new(-APPROACH, lane);
    let label_start = label_end - Point::new(label_length, 0.0);
    let curve = bend_early(start, label_start).line(label_end);
    let curve = curve.sweep(end - Point::new(8.0, 0.0)).line(end);
    (curve, label_start.towards(label_end, 0.5))
}

/// Between the two nodes if there is room, or else around them.
fn backward(from: Rect, to: Rect) -> (Curve, Point) {
    let (start, end) = ports(from, to);
    let level = if to.min.y - from.max.y > DETOUR {
        (to.min.y + from.max.y) / 2.0
    } else if from.min.y - to.max.y > DETOUR {
        // Off centre, clear of a wire that runs the other way between the same two.
        (from.min.y + to.max.y) / 2.0 - ROW_HEIGHT
    } else {
        from.min.y.min(to.min.y) - DETOUR
    };
    let out = Point::new(DETOUR * 1.3, 0.0);
    let (first, second) = (Point::new(start.x, level), Point::new(end.x, level));
    let curve = Curve::from(start).bend(start + out, first + out, first);
    let curve = curve.line(second).bend(second - out, end - out, end);
    (curve, first.towards(second, 0.5))
}

fn is_behind_and_aside(from: Rect, to: Rect) -> bool {
    let aside = (to.centre().y - from.centre().y).abs();
    from.min.x - to.max.x > DETOUR && aside > from.size().y / 2.0
}

/// Through the gap between two rows. On a phone, a line from the side would pass behind a neighbour.
fn spill_back(from: Rect, to: Rect) -> (Curve, Point) {
    let sign = (to.centre().y - from.centre().y).signum();
    let start = Point::new(from.min.x, from.centre().y + sign * from.size().y * 0.35);
    let end = Point::new(to.max.x, to.centre().y - sign * to.size().y * 0.2);
    // Two that cross then share one label, where they would garble each other's.
    let label = Point::new(
        (start.x + end.x) / 2.0,
        (from.centre().y + to.centre().y) / 2.0,
    );
    (Curve::from(start).sweep(end), label)
}

/// From the side of one node to the side of the other that faces it.
fn spill(from: Rect, to: Rect) -> (Curve, Point) {
    let side = |rect: Rect, sign: f64| rect.centre() + Point::new(0.0, sign * rect.size().y / 2.0);
    // Far apart and nearly level, a direct line would graze the nodes between them.
    let clearance = 8.0 + 0.1 * (to.centre().x - from.centre().x).abs();
    let (leaves, enters) = if to.min.y > from.max.y + clearance {
        (1.0, -1.0)
    } else if to.max.y < from.min.y - clearance {
        (-1.0, 1.0)
    } else {
        (1.0, 1.0)
    };
    let (start, end) = (side(from, leaves), side(to, enters));
    let facing = leaves != enters;
    let (first, second) = if facing {
        let level = (start.y + end.y) / 2.0;
        let reach = (end.y - start.y).abs().max(DETOUR * 2.0) / 2.0;
        let level_from = |y: f64, sign: f64| match (level - y).abs() < reach {
            true => y + sign * reach,
            false => level,
        };
        (level_from(start.y, leaves), level_from(end.y, enters))
    } else {
        let level = start.y.max(end.y) + DETOUR * 1.8;
        (level, level)
    };
    // A node that spills into itself still needs a visible loop.
    let apart = if from == to { DETOUR } else { 0.0 };
    let first = Point::new(start.x + apart, first);
    let second = Point::new(end.x - apart, second);
    halfway(Curve::from(start).bend(first, second, end))
}
