//! Where lines arrive at a node, and where their labels sit. `route` finds the way there.

use super::label::{ROW_HEIGHT, labels};
use super::route::{Field, Trip, runs_forward};
use super::{Curve, Edge, EdgeKind, Ends, Label};
use crate::broker::{Map, Set};
use crate::document::{Document, Id, Point, Rect};
use crate::order::Order;

/// The rows of labels that the wires into one node share. Each has at least one.
const ROWS: usize = 4;
/// With more wires into one node than this, their labels sit along the way.
const MOST_LANES: usize = 16;
/// From a label to the node that it is in front of.
pub const APPROACH: f64 = 20.0;
/// Room for the words "dead letters".
pub const SPILL_LABEL: f64 = 108.0;
/// The room that a wire from behind needs, to turn into its lane.
const TURN: f64 = 28.0;
/// While nodes are dragged, all wires give way only among this many.
const MOST_AVOIDED_LIVE: usize = 30;
/// In a drawing with more nodes or wires than these, a wire minds only its own two ends.
const MOST_AVOIDED: (usize, usize) = (80, 200);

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
    /// Its last straight stretch, from its destination's inlet: where that ends, and its length.
    lane: Option<(Point, f64)>,
}

/// `nodes` is all that the wires must go round. Without it, they have labels but no way.
pub fn wires(
    document: &Document,
    edges: Vec<Edge>,
    rect_of: &dyn Fn(Id) -> Rect,
    flow: Flow,
    nodes: Option<&[Rect]>,
) -> Vec<Wire> {
    let mut arriving: Map<Id, Vec<usize>> = Map::default();
    let mut named = Set::default();
    let mut wires = Vec::with_capacity(edges.len());
    let framed = |id| flow.turn_rect(rect_of(id));
    let near = nodes
        .filter(|it| it.len() <= MOST_AVOIDED.0)
        .unwrap_or_default();
    let has_room_to_turn = |to: Rect, labels: &[Label]| {
        labels.iter().all(|label| {
            let (end, size) = (
                Point::new(to.min.x - 1.0, to.centre().y),
                flow.turn(label.rect.size()),
            );
            let lane = Rect::spanning(end, end - Point::new(APPROACH + size.x + TURN, 0.0));
            !near.iter().any(|it| flow.turn_rect(*it).overlaps(lane))
        }) && !labels.is_empty()
    };
    for edge in edges {
        let (ends, mut labels) = (edge.ends, labels(document, &edge, ROWS));
        let (from, to) = (framed(ends.from), framed(ends.to));
        let in_front = match ends.kind.spills() {
            true => to.min.x - from.max.x > flow.turn(Point::new(SPILL_LABEL, 40.0)).x + 40.0,
            false => runs_forward(from, to) || has_room_to_turn(to, &labels),
        };
        // All that spill into one node share one label.
        if ends.kind.spills()
            && !named.insert(Ends {
                from: Id(in_front.into()),
                ..ends
            })
        {
            labels.clear();
        }
        if in_front {
            arriving.entry(ends.to).or_default().push(wires.len());
        }
        wires.push(Wire {
            edge,
            labels,
            curve: Curve::default(),
            lane: None,
        });
    }
    for group in arriving.values_mut() {
        group.order_by_score(|index| framed(wires[*index].edge.ends.from).centre().y);
        share_lanes(document, &mut wires, group, flow);
    }
    if let Some(nodes) = nodes {
        let all: Vec<usize> = (0..wires.len()).collect();
        run(&mut wires, &all, rect_of, flow, nodes);
    }
    wires
}

/// Sets side by side the wires that arrive at one node. Those with no key join others of their kind.
fn share_lanes(document: &Document, wires: &mut [Wire], group: &[usize], flow: Flow) {
    let keyed = group.iter().filter(|it| wires[**it].is_keyed()).count();
    let (mut used, mut length) = (0.0, 0.0);
    let mut shared: [Option<f64>; EdgeKind::Alternate as usize + 1] = Default::default();
    let mut levels = Vec::with_capacity(group.len());
    for index in group {
        let wire = &mut wires[*index];
        if keyed > 1 && wire.is_keyed() {
            wire.labels = labels(document, &wire.edge, (ROWS / keyed).max(1));
        }
        let (kind, block) = (wire.edge.ends.kind, flow.turn(wire.label_block()));
        let breadth = match kind.spills() {
            true => flow.turn(Point::new(SPILL_LABEL, ROW_HEIGHT)).y,
            false => block.y.max(12.0),
        };
        let mut next = || {
            used += breadth;
            used - breadth / 2.0
        };
        levels.push(match wire.is_keyed() {
            true => next(),
            false => *shared[kind as usize].get_or_insert_with(next),
        });
        length = block.x.max(length);
    }
    let approach = APPROACH + (used - ROW_HEIGHT * ROWS as f64).max(0.0) * 0.06;
    for (index, level) in group.iter().zip(levels).filter(|_| keyed <= MOST_LANES) {
        wires[*index].lane = Some((Point::new(-approach, level - used / 2.0), length));
    }
}

/// Runs the wires that have `moved`. In a small drawing, any other may have to give way too.
pub fn run(
    wires: &mut [Wire],
    moved: &[usize],
    rect_of: &dyn Fn(Id) -> Rect,
    flow: Flow,
    nodes: &[Rect],
) {
    let most = if moved.len() < wires.len() {
        MOST_AVOIDED_LIVE
    } else {
        MOST_AVOIDED.0
    };
    let careful = nodes.len() <= most && wires.len() <= MOST_AVOIDED.1;
    let nodes = nodes.iter().map(|rect| flow.turn_rect(*rect));
    let (mut field, chosen) = match careful {
        true => (Field::among(nodes.collect()), (0..wires.len()).collect()),
        false => (Field::default(), moved.to_vec()),
    };
    let framed = |id| flow.turn_rect(rect_of(id));
    let (mut trips, mut floating) = (Vec::new(), Vec::new());
    for index in chosen {
        let ends = wires[index].edge.ends;
        let mut trip = Trip::new(ends, framed(ends.from), framed(ends.to));
        let joins = |it: &&Wire| (it.edge.ends.kind, it.edge.ends.to) == (ends.kind, ends.to);
        trip.crowded = careful && wires.iter().filter(joins).count() > 2;
        let wire = &mut wires[index];
        let block = flow.turn(wire.label_block());
        let lane = wire.lane.filter(|(end, _)| {
            let rect = Rect::around(trip.end() + *end - Point::new(block.x / 2.0, 0.0), block);
            let cramped = runs_forward(trip.from, trip.to) && rect.min.x < trip.from.max.x + 8.0;
            !cramped && (wire.labels.is_empty() || wire.place_labels(rect, flow, &mut field))
        });
        match lane {
            Some((end, length)) => trip.arrive(end, length, !wire.labels.is_empty()),
            None => floating.push(index),
        }
        trips.push((index, trip));
    }
    // The plain ways come first, so that detours can keep off them.
    trips.retain(|(index, trip)| {
        let plain = field.plain_way(trip);
        plain
            .map(|curve| wires[*index].follow(curve, flow))
            .is_none()
    });
    // The longest come first, so that shorter ones can join them.
    trips.order_by_score(|(_, trip)| -(trip.to.centre().y - trip.from.centre().y).abs());
    for (index, trip) in &trips {
        wires[*index].follow(field.detour(trip), flow);
    }
    for index in floating {
        wires[index].float_labels(flow, &mut field);
    }
}

impl Wire {
    fn is_keyed(&self) -> bool {
        !self.labels.is_empty() && !self.edge.ends.kind.spills()
    }

    fn label_block(&self) -> Point {
        let widths = self.labels.iter().map(|label| label.rect.size().x);
        Point::new(
            widths.fold(0.0, f64::max),
            ROW_HEIGHT * self.labels.len() as f64,
        )
    }

    fn follow(&mut self, mut curve: Curve, flow: Flow) {
        for point in &mut curve.0 {
            *point = flow.turn(*point);
        }
        self.curve = curve;
    }

    /// False if something else is there.
    fn place_labels(&mut self, block: Rect, flow: Flow, field: &mut Field) -> bool {
        let shown = flow.turn_rect(block);
        for (row, label) in self.labels.iter_mut().enumerate() {
            let size = label.rect.size();
            let x = match flow {
                Flow::Across => shown.max.x - size.x / 2.0,
                Flow::Down => shown.centre().x,
            };
            let y = shown.min.y + ROW_HEIGHT * (row as f64 + 0.5);
            label.rect = Rect::around(Point::new(x, y), size);
        }
        field.claim(self.edge.ends, block.grown(-1.0))
    }

    /// At the first clear place along the way. A key is never left out, but dashes speak for a spill.
    fn float_labels(&mut self, flow: Flow, field: &mut Field) {
        let block = flow.turn(self.label_block());
        let shares = [0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9, 0.5];
        let placed = self.labels.is_empty()
            || shares.into_iter().any(|share| {
                let centre = flow.turn(self.curve.at(share));
                self.place_labels(Rect::around(centre, block), flow, field)
            });
        if !placed && !self.is_keyed() {
            self.labels.clear();
        }
    }

    pub fn bounds(&self) -> Rect {
        let labels = self.labels.iter();
        labels.fold(self.curve.bounds(), |all, label| all.union(label.rect))
    }
}
