//! The overview of a large drawing: what has no element, painted once for each view.

use super::brush::{Brush, Ink};
use super::split::Split;

use crate::broker::{ExchangeType, Map};
use crate::document::wiring::{EdgeKind, Wire, name_lines, shortened};
use crate::document::{Id, Kind, Point, Rect};
use crate::editor::{Editor, Gesture, Highlight, Placed};
use crate::order::Order;

/// More wires than this only make a smudge, so an even sample of them is painted.
const MOST_WIRES: usize = 2_500;
/// Fewer of those that are lit, since they are painted anew for each message.
const MOST_LIT_WIRES: usize = 400;
const MOST_NAMES: usize = 600;
const MOST_LANDMARKS: usize = 20;
/// The smallest text worth painting, in screen pixels.
const LEAST_TEXT: f64 = 8.5;

pub fn paint(brush: &Brush, editor: &Editor, split: &Split, window: Rect) {
    let scene = &editor.canvas.scene;
    let (lifted_nodes, lifted_wires) = match &editor.canvas.gesture {
        Some(Gesture::Move { nodes, wires, .. }) => (Some(nodes), &wires[..]),
        _ => (None, &[][..]),
    };
    let wires = (0..scene.wires.len()).filter(|place| {
        let bounds = || scene.wires[*place].curve.bounds().grown(1.0);
        !split.has_wire(*place)
            && lifted_wires.binary_search(place).is_err()
            && bounds().overlaps(window)
    });
    let wires: Vec<usize> = wires.collect();
    brush.ink(Ink::Wire, if wires.len() > 400 { 0.4 } else { 0.8 });
    paint_wires(brush, editor, &wires);
    let nodes = scene.nodes.iter().enumerate().filter(|(place, placed)| {
        placed.rect.overlaps(window)
            && !split.has_node(*place)
            && lifted_nodes.is_none_or(|l| !l.contains(&placed.id))
    });
    let nodes: Vec<&Placed> = nodes.map(|(_, placed)| placed).collect();
    if !paint_nodes(brush, editor, &nodes) {
        paint_landmarks(brush, editor, window);
    }
}

fn even_sample(places: &[usize], most: usize) -> impl Iterator<Item = &usize> {
    places.iter().step_by(places.len() / most + 1)
}

pub fn paint_wires(brush: &Brush, editor: &Editor, places: &[usize]) {
    for place in even_sample(places, MOST_WIRES) {
        let wire = &editor.canvas.scene.wires[*place];
        // Up to a pixel wide, a browser strokes a line by a much faster way.
        brush.curve(
            &wire.curve,
            wire_width(editor, wire).map_or(0.5, |width| width / 2.0) * brush.pixel,
        );
    }
}

/// A wire's thickness, when wires are weighted by their traffic.
pub fn wire_width(editor: &Editor, wire: &Wire) -> Option<f64> {
    let rates = &editor.canvas.weighted.then(|| editor.capacity())?.rates;
    let rate = |id: &Id| rates.get(id).copied().unwrap_or(0.0);
    let ends = wire.edge.ends;
    let target = editor.canvas.scene.node(ends.to);
    let members = target.map_or(1, |placed| placed.members);
    let rate = match ends.kind {
        EdgeKind::Binding => wire.edge.bindings.iter().map(rate).sum(),
        EdgeKind::Publish | EdgeKind::Consume | EdgeKind::Implicit => {
            rate(&ends.from).min(rate(&ends.to)) * f64::from(members)
        }
        EdgeKind::DeadLetter | EdgeKind::Alternate => return None,
    };
    Some(1.0 + (1.0 + rate).log10() * 2.4)
}

fn ink_of(kind: &Kind) -> Ink {
    match kind {
        Kind::Exchange(exchange) => match exchange.routes_as() {
            Some(ExchangeType::Direct) => Ink::Direct,
            Some(ExchangeType::Fanout | ExchangeType::RecentHistory) => Ink::Fanout,
            Some(ExchangeType::Topic) => Ink::Topic,
            Some(ExchangeType::Headers) => Ink::Headers,
            Some(_) => Ink::Hash,
            None => Ink::Wire,
        },
        Kind::Queue(_) => Ink::Queue,
        Kind::Note(_) => Ink::Note,
        _ => Ink::Wire,
    }
}

/// Names the busiest exchanges at a size that can be read, as a map names its cities.
fn paint_landmarks(brush: &Brush, editor: &Editor, window: Rect) {
    let mut fanning: Map<Id, usize> = Map::default();
    let scene = &editor.canvas.scene;
    for wire in scene.wires.iter().filter(|it| !it.edge.bindings.is_empty()) {
        *fanning.entry(wire.edge.ends.from).or_default() += 1;
    }
    let mut ranked: Vec<(usize, Id)> = fanning.into_iter().map(|(id, wires)| (wires, id)).collect();
    ranked.order();
    let places = ranked.iter().rev().filter_map(|(_, id)| scene.node(*id));
    let mut taken: Vec<Rect> = Vec::new();
    brush.font(11.0 * brush.pixel, false);
    for placed in places
        .filter(|placed| placed.rect.overlaps(window))
        .take(MOST_NAMES)
    {
        let node = &editor.document().nodes[&placed.id];
        let name = shortened(node.label(), 30);
        let size = Point::new(name.chars().count() as f64 * 6.2 + 12.0, 18.0) * brush.pixel;
        let at = Point::new(placed.rect.centre().x, placed.rect.min.y - size.y * 0.6);
        let room = Rect::around(at, size);
        if taken.len() < MOST_LANDMARKS && !taken.iter().any(|other| other.overlaps(room)) {
            brush.caption(&name, at, ink_of(&node.kind), 1.0);
            taken.push(room);
        }
    }
}

/// True if there was room for their names.
pub fn paint_nodes(brush: &Brush, editor: &Editor, nodes: &[&Placed]) -> bool {
    let node = |placed: &Placed| &editor.document().nodes[&placed.id];
    let size = (LEAST_TEXT * brush.pixel).max(22.0);
    let named = size < 44.0 && nodes.len() <= MOST_NAMES;
    let mut last = None;
    for placed in nodes {
        let ink = ink_of(&node(placed).kind);
        let ghost = editor.ghosts().contains_key(&placed.id);
        if named {
            brush.ink(Ink::Surface, 1.0);
            brush.block(placed.rect);
            brush.ink(ink, if ghost { 0.35 } else { 1.0 });
            brush.outline(placed.rect, brush.pixel);
            brush.ink(ink, if ghost { 0.04 } else { 0.14 });
        } else if last.replace((ink, ghost)) != Some((ink, ghost)) {
            brush.ink(ink, if ghost { 0.25 } else { 0.8 });
        }
        brush.block(placed.rect);
    }
    if named {
        brush.ink(Ink::Text, 1.0);
        brush.font(size, false);
        for placed in nodes {
            let line = name_lines(node(placed).label(), placed.rect.size().x / size, 1);
            brush.text(&line.concat(), placed.rect.centre());
        }
    }
    named
}

/// What changes over the backdrop while it stays as it is.
#[derive(Default, PartialEq)]
pub struct Glow {
    wires: Vec<usize>,
    outlines: Vec<(Rect, Ink)>,
    /// A bar in each queue that holds messages, if it is a pixel high.
    depths: Vec<Rect>,
}

impl Glow {
    pub fn new(editor: &Editor, split: &Split, window: Rect, highlight: &Highlight) -> Self {
        let scene = &editor.canvas.scene;
        let mut glow = Self::default();
        if matches!(editor.canvas.gesture, Some(Gesture::Move { .. })) {
            return glow;
        }
        let lit = highlight.wires.iter();
        glow.wires.extend(lit.filter(|at| !split.has_wire(**at)));
        glow.wires.order();
        glow.wires = even_sample(&glow.wires, MOST_LIT_WIRES).copied().collect();
        if split.wires.is_empty() {
            let selected = editor.selection.nodes.iter();
            let outline = |id: &Id| Some((scene.node(*id)?.rect, Ink::Accent));
            glow.outlines.extend(selected.filter_map(outline));
        }
        let busy = editor.running().latest_serial().is_some() || editor.live().is_some();
        if !busy && highlight.nodes.is_empty() {
            return glow;
        }
        for (place, placed) in scene.nodes.iter().enumerate() {
            if !placed.rect.overlaps(window) || split.has_node(place) {
                continue;
            }
            if highlight.nodes.contains(&placed.id) {
                let reached = editor.document().nodes[&placed.id].queue().is_some();
                glow.outlines
                    .push((placed.rect, if reached { Ink::Good } else { Ink::Text }));
            }
            let height = placed.rect.size().y * 0.25;
            if height * editor.canvas.view.zoom < 1.0 {
                continue;
            }
            let held = editor.depth(placed.id);
            if held > 0 {
                // One step for each doubling, so that a growing backlog seldom needs a repaint.
                let share = (f64::from(held.ilog2() + 1) / 12.0).min(1.0);
                let extent = Point::new(placed.rect.size().x * share, height);
                glow.depths
                    .push(Rect::spanning(placed.rect.max - extent, placed.rect.max));
            }
        }
        glow
    }

    pub fn is_empty(&self) -> bool {
        self.wires.is_empty() && self.outlines.is_empty() && self.depths.is_empty()
    }

    pub fn paint(&self, brush: &Brush, editor: &Editor) {
        brush.ink(Ink::Good, 1.0);
        if self.wires.len() > 60 {
            paint_wires(brush, editor, &self.wires);
        } else {
            self.wires.iter().for_each(|place| {
                brush.curve(&editor.canvas.scene.wires[*place].curve, 2.0 * brush.pixel)
            });
        }
        brush.ink(Ink::Accent, 1.0);
        self.depths.iter().for_each(|bar| brush.block(*bar));
        let width = if self.outlines.len() > 60 { 1.0 } else { 2.0 } * brush.pixel;
        for group in self.outlines.chunk_by(|a, b| a.1 == b.1) {
            brush.ink(group[0].1, 1.0);
            for (rect, _) in group {
                // An outline would fill so thin a node anyway, and is slower.
                match rect.size().y < 4.0 * brush.pixel {
                    true => brush.block(*rect),
                    false => brush.outline(*rect, width),
                }
            }
        }
    }
}
