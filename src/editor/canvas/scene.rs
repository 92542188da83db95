//! The drawing as it is laid out on the canvas: stacks closed, lines run, flow turned for a phone.

use super::Filter;
use crate::broker::{Map, Routes, Set, Text};
use crate::document::wiring::{self, Ends, Flow, Wire};
use crate::document::{Document, FRAME_TITLE, Id, Kind, Node, Point, Rect, frame_outline};
use crate::editor::Port;
use crate::order::Order;

/// A larger drawing is no easier to read for being turned.
const MOST_TURNED: usize = 40;
/// Nodes are wider than tall, so a turned drawing needs less room along its flow.
const TURNED_LENGTH: f64 = 0.46;
/// About three nodes abreast. A broader drawing is turned only if that makes it narrower.
const TURNED_BREADTH: f64 = 520.0;
/// Two more lines of a consumer's output, for which it grows if nothing is in the way.
const CONSOLE: Point = Point::new(16.0, 34.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    pub id: Id,
    pub rect: Rect,
    /// How many nodes it stands for: more than one if it is a closed stack.
    pub members: u32,
    /// Its place here is not the one in the drawing, so it cannot be dragged.
    pub pinned: bool,
}

/// From positions in the drawing to positions on the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Projection {
    pub flow: Flow,
    /// How much a turned drawing is spread, across its flow.
    spread: f64,
    /// The house is left out of what is fitted.
    low: bool,
}

impl Projection {
    /// Flowing down, spread just enough to keep nodes apart.
    pub(super) fn turned(document: &Document, filter: &Filter, low: bool) -> Self {
        let all = document.nodes.iter();
        let nodes: Vec<(&Node, Point)> = all
            .filter(|(id, node)| !node.is_aside() && filter.drawn_as(**id, node) == Some(**id))
            .map(|(id, node)| (&**node, filter.focused_position(*id).unwrap_or(node.at)))
            .take(MOST_TURNED + 1)
            .collect();
        if nodes.len() > MOST_TURNED {
            return Self::default();
        }
        let mut spread: f64 = 1.0;
        for (index, (a, here)) in nodes.iter().enumerate() {
            for (b, there) in &nodes[..index] {
                let (apart, needed) = (*here - *there, (a.size() + b.size()) * 0.5);
                if apart.x.abs() * TURNED_LENGTH < needed.y + 8.0 {
                    // A queue and an exchange abreast are likely to have a dead-letter label between them.
                    let labelled = [(a, b), (b, a)]
                        .iter()
                        .any(|(a, b)| a.queue().is_some() && b.exchange().is_some());
                    let gap = if labelled { 116.0 } else { 14.0 };
                    spread = spread.max((needed.x + gap) / apart.y.abs());
                }
            }
        }
        let places = nodes.iter().map(|node| Rect::spanning(node.1, node.1));
        let extent = places
            .reduce(Rect::union)
            .map(Rect::size)
            .unwrap_or_default();
        match extent.y * spread <= TURNED_BREADTH.max(extent.x * 0.85) {
            true => Self {
                flow: Flow::Down,
                spread,
                low,
            },
            false => Self::default(),
        }
    }

    pub fn to_canvas(self, at: Point) -> Point {
        match self.flow {
            Flow::Across => at,
            Flow::Down => Point::new(at.y * self.spread, at.x * TURNED_LENGTH),
        }
    }

    pub fn to_drawing(self, at: Point) -> Point {
        match self.flow {
            Flow::Across => at,
            Flow::Down => Point::new(at.y / TURNED_LENGTH, at.x / self.spread),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hit {
    Handle(Id, Port),
    Node(Id),
    /// The name of the frame that this node is in.
    Frame(Id),
    /// With the binding whose label it is.
    Wire(Ends, Option<Id>),
}

#[derive(Default)]
pub struct Scene {
    pub nodes: Vec<Placed>,
    pub wires: Vec<Wire>,
    pub projection: Projection,
    /// Counts rebuilds, for whatever caches a picture of it.
    pub revision: u64,
    /// Each frame's name, and the places of its nodes.
    frames: Vec<(Text, Vec<usize>)>,
    /// Each attached note, and its node.
    pub notes: Vec<(Id, Id)>,
    /// Members of a closed stack lead to its first node.
    places: Map<Id, usize>,
    by_ends: Map<Ends, usize>,
    /// On a phone, the level below which there are only notes.
    fold: Option<f64>,
}

impl Scene {
    pub(super) fn rebuild(&mut self, document: &Document, routes: &Routes, filter: &Filter) {
        self.revision += 1;
        (self.fold, self.frames, self.notes) = Default::default();
        self.place_nodes(document, filter);
        if self.projection.flow == Flow::Down {
            self.put_asides_below(document);
        } else if self.nodes.len() <= MOST_TURNED {
            self.grow_consoles(document);
        }
        self.find_frames_and_notes(document);
        let drawn_as = |id| self.node(id).map_or(id, |placed| placed.id);
        let mut edges = wiring::edges(document, routes, &drawn_as);
        edges.retain(|edge| {
            self.node(edge.ends.from)
                .and(self.node(edge.ends.to))
                .is_some()
        });
        let rect_of = |id| self.nodes[self.places[&id]].rect;
        self.wires = wiring::wires(
            document,
            edges,
            &rect_of,
            self.projection.flow,
            Some(&self.rects()),
        );
        self.by_ends = self.wires.iter().map(|w| w.edge.ends).zip(0..).collect();
    }

    fn place_nodes(&mut self, document: &Document, filter: &Filter) {
        self.nodes.clear();
        self.places.clear();
        for (id, node) in &document.nodes {
            let Some(lead) = filter.drawn_as(*id, node) else {
                continue;
            };
            let place = *self.places.entry(lead).or_insert(self.nodes.len());
            if place == self.nodes.len() {
                let (node, focused) = (&document.nodes[&lead], filter.focused_position(lead));
                let centre = self.projection.to_canvas(focused.unwrap_or(node.at));
                self.nodes.push(Placed {
                    id: lead,
                    rect: Rect::around(centre, node.size()),
                    members: 0,
                    pinned: focused.is_some(),
                });
            }
            self.nodes[place].members += 1;
            self.places.insert(*id, place);
        }
    }

    /// What wires go round: the nodes in their order, and then the frames' names.
    fn rects(&self) -> Vec<Rect> {
        let titles = self.frames().map(|(name, outline, _)| {
            let corner = outline.min + Point::new(14.0, 10.0);
            Rect::spanning(
                corner,
                corner + Point::new(wiring::text_width(name) * 14.0, 16.0),
            )
        });
        self.nodes
            .iter()
            .map(|placed| placed.rect)
            .chain(titles)
            .collect()
    }

    fn grow_consoles(&mut self, document: &Document) {
        let rects = self.rects();
        for placed in &mut self.nodes {
            let grown = Rect::around(placed.rect.centre(), placed.rect.size() + CONSOLE);
            // A neighbour may grow as well.
            let room = Rect::around(
                grown.centre(),
                grown.size() + CONSOLE + Point::new(8.0, 8.0),
            );
            let is_alone = rects.iter().filter(|it| it.overlaps(room)).count() == 1;
            let node = &document.nodes[&placed.id];
            if is_alone && node.consumer().is_some() && node.frame.is_empty() {
                placed.rect = grown;
            }
        }
    }

    fn find_frames_and_notes(&mut self, document: &Document) {
        let mut numbers: Map<&str, usize> = Map::default();
        for (place, placed) in self.nodes.iter().enumerate() {
            let node = &document.nodes[&placed.id];
            let about = node.about.and_then(|id| self.places.get(&id));
            self.notes
                .extend(about.map(|at| (placed.id, self.nodes[*at].id)));
            if !node.frame.is_empty() {
                let number = *numbers.entry(&node.frame).or_insert(self.frames.len());
                if number == self.frames.len() {
                    self.frames.push((node.frame.clone(), Vec::new()));
                }
                self.frames[number].1.push(place);
            }
        }
    }

    /// Each frame's name, its outline and one of its nodes.
    pub fn frames(&self) -> impl Iterator<Item = (&Text, Rect, Id)> {
        self.frames.iter().map(|(name, places)| {
            let first = self.nodes[places[0]];
            let all = places
                .iter()
                .fold(first.rect, |all, at| all.union(self.nodes[*at].rect));
            (name, frame_outline(all), first.id)
        })
    }

    /// The nodes that are in one frame with this one.
    pub fn framed_with(&self, id: Id) -> Vec<Id> {
        let frames = self.frames.iter().map(|frame| &frame.1);
        let own = frames.filter(|places| self.nodes[places[0]].id == id);
        own.flatten().map(|at| self.nodes[*at].id).collect()
    }

    /// These nodes, and the notes that are attached to them.
    pub fn with_notes(&self, mut ids: Set<Id>) -> Set<Id> {
        for (note, about) in &self.notes {
            if ids.contains(about) {
                ids.insert(*note);
            }
        }
        ids
    }

    /// The house comes first, and is part of what is fitted if there is room. Notes are a swipe below.
    fn put_asides_below(&mut self, document: &Document) {
        let flowing = self
            .nodes
            .iter()
            .filter(|n| !document.nodes[&n.id].is_aside());
        let Some(bounds) = flowing.map(|placed| placed.rect).reduce(Rect::union) else {
            return;
        };
        let mut top = bounds.max.y;
        let mut asides: Vec<&mut Placed> = self.nodes.iter_mut().collect();
        asides.retain(|n| document.nodes[&n.id].is_aside());
        let is_note = |placed: &Placed| document.nodes[&placed.id].kind != Kind::House;
        asides.order_by_key(|placed| is_note(placed));
        for placed in asides {
            let size = placed.rect.size();
            if is_note(placed) || self.projection.low {
                self.fold = self.fold.or(Some(top));
            }
            let centre = Point::new(bounds.centre().x, top + 16.0 + size.y / 2.0);
            (placed.rect, placed.pinned) = (Rect::around(centre, size), true);
            top = placed.rect.max.y;
        }
    }

    /// The node itself, or the stack that it is in.
    pub fn node(&self, id: Id) -> Option<&Placed> {
        self.places.get(&id).map(|place| &self.nodes[*place])
    }

    /// Those of these nodes that exist, and those hidden in their stacks.
    pub fn with_members(&self, document: &Document, ids: &[Id]) -> Vec<Id> {
        let chosen: Set<Id> = ids.iter().copied().collect();
        let is_hidden_in = |id: &Id| self.node(*id).is_some_and(|n| chosen.contains(&n.id));
        let all = document.nodes.keys().copied();
        all.filter(|id| chosen.contains(id) || is_hidden_in(id))
            .collect()
    }

    pub fn wire_index(&self, ends: Ends) -> Option<usize> {
        let (from, to) = (self.node(ends.from)?.id, self.node(ends.to)?.id);
        self.by_ends.get(&Ends { from, to, ..ends }).copied()
    }

    /// What fitting shows.
    pub fn bounds(&self) -> Option<Rect> {
        let nodes = self.nodes.iter().map(|placed| placed.rect);
        let nodes = nodes.filter(|rect| self.fold.is_none_or(|fold| rect.min.y < fold));
        let wires = self.wires.iter().map(Wire::bounds);
        let frames = self.frames().map(|frame| frame.1);
        nodes.chain(wires).chain(frames).reduce(Rect::union)
    }

    /// The wires with an end on one of these nodes.
    pub fn wires_at(&self, ids: &Set<Id>) -> Vec<usize> {
        let touches = |ends: Ends| ids.contains(&ends.from) || ids.contains(&ends.to);
        (0..self.wires.len())
            .filter(|index| touches(self.wires[*index].edge.ends))
            .collect()
    }

    /// Moves nodes and their wires during a drag, without a rebuild.
    pub fn shift(&mut self, ids: &Set<Id>, wires: &[usize], step: Point) {
        for id in ids {
            let rect = &mut self.nodes[self.places[id]].rect;
            (rect.min, rect.max) = (rect.min + step, rect.max + step);
        }
        let rects = self.rects();
        let rect_of = |id| rects[self.places[&id]];
        wiring::run(
            &mut self.wires,
            wires,
            &rect_of,
            self.projection.flow,
            &rects,
        );
    }

    /// Where wires of the flow arrive.
    pub fn inlet(&self, rect: Rect) -> Point {
        rect.centre() * 2.0 - self.handle(rect, Port::Out)
    }

    pub fn handle(&self, rect: Rect, port: Port) -> Point {
        let flow = self.projection.flow;
        let half = flow.turn(rect.size()) * 0.5;
        rect.centre()
            + flow.turn(match port {
                Port::Out => Point::new(half.x, 0.0),
                Port::Spill => Point::new(0.0, half.y),
            })
    }

    pub fn node_at(&self, point: Point, reach: f64) -> Option<Id> {
        let topmost = || self.nodes.iter().rev();
        let within = |reach| topmost().find(|n| n.rect.grown(reach).contains(point));
        within(0.0).or_else(|| within(reach)).map(|n| n.id)
    }

    /// What is at a point, or within `reach` of it.
    pub fn hit(&self, document: &Document, point: Point, reach: f64) -> Option<Hit> {
        if let Some(placed) = self.node_at(point, reach).and_then(|id| self.node(id)) {
            // Zoomed far out, a handle must not swallow its node.
            let near = |port: &&Port| {
                (self.handle(placed.rect, **port) - point).length() <= reach.min(26.0)
            };
            let handle = Port::of(&document.nodes[&placed.id]).iter().find(near);
            if handle.is_some() || placed.rect.contains(point) {
                return Some(handle.map_or(Hit::Node(placed.id), |p| Hit::Handle(placed.id, *p)));
            }
        }
        let on_title =
            |rect: Rect| rect.contains(point) && point.y < rect.min.y + FRAME_TITLE + 4.0;
        let title = self.frames().find(|frame| on_title(frame.1));
        let labelled = self.wires.iter().find_map(|wire| {
            let label = wire.labels.iter().find(|l| l.rect.contains(point))?;
            Some(Hit::Wire(wire.edge.ends, label.bindings.first().copied()))
        });
        labelled
            .or(title.map(|frame| Hit::Frame(frame.2)))
            .or_else(|| {
                let mut wires = self.wires.iter();
                let wire = wires.find(|wire| wire.curve.passes(point, reach / 2.0))?;
                Some(Hit::Wire(
                    wire.edge.ends,
                    wire.edge.bindings.first().copied(),
                ))
            })
    }
}
