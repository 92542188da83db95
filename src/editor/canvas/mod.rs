//! The drawing as the user sees it. Fitting, opening stacks and focusing leave the drawing as it is.

mod highlight;
mod scene;
mod trace;
mod traffic;
mod viewport;

pub use highlight::{Emphasis, Highlight};
pub use scene::{Hit, Placed, Scene};
pub use traffic::{SLOTS, Token, TokenStyle, Traffic};
pub use viewport::Viewport;

use super::{Gesture, NewNode};
use crate::broker::{Map, Set};
use crate::document::{Id, Node, Point, Rect, wiring};
use crate::interop::{self, LEGIBLE_ZOOM};
use crate::sim::Sim;
use scene::Projection;

/// A canvas lower than this has no room for a drawing that flows down.
const SQUEEZED: f64 = 220.0;
/// Publishing in an unreadable overview focuses on the exchange, if it has no more wires than this.
const FOLLOWED_WIRES: usize = 60;
/// A drawing this small is fitted again when a new node lands out of view.
const FEW_NODES: usize = 16;

#[derive(Default)]
pub struct Canvas {
    pub scene: Scene,
    pub view: Viewport,
    pub filter: Filter,
    /// Wires are as thick as their traffic.
    pub weighted: bool,
    pub gesture: Option<Gesture>,
    /// What the next click adds.
    pub placing: Option<NewNode>,
    pub guess: Option<Guess>,
}

/// While the user is asked where a message will go, a click on a choice marks it.
pub struct Guess {
    pub choices: Vec<Id>,
    pub marked: Vec<Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Upstream,
    Downstream,
}

/// Which nodes are shown.
#[derive(Default)]
pub struct Filter {
    open_stacks: Set<Id>,
    focus: Option<Focus>,
}

/// Only what is upstream or downstream of one node, laid out afresh.
struct Focus {
    from: Id,
    direction: Direction,
    positions: Map<Id, Point>,
}

impl Filter {
    pub fn focused(&self) -> Option<(Id, Direction)> {
        self.focus.as_ref().map(|it| (it.from, it.direction))
    }

    pub fn is_open(&self, stack: Id) -> bool {
        self.open_stacks.contains(&stack)
    }

    /// The node that shows this one, or nothing if it is out of focus.
    fn drawn_as(&self, id: Id, node: &Node) -> Option<Id> {
        let lead = node.stack.filter(|lead| !self.is_open(*lead)).unwrap_or(id);
        (self.focus.is_none() || self.focused_position(id).is_some()).then_some(lead)
    }

    fn focused_position(&self, id: Id) -> Option<Point> {
        self.focus.as_ref()?.positions.get(&id).copied()
    }
}

impl Canvas {
    pub(super) fn rebuild(&mut self, sim: &Sim) {
        let focused = self.filter.focused();
        let focused = focused.filter(|(id, _)| sim.document().node(*id).is_some());
        self.filter.focus = focused.map(|(from, direction)| Focus::new(sim, from, direction));
        self.scene
            .rebuild(sim.document(), sim.routes(), &self.filter);
    }

    pub(super) fn fit(&mut self, sim: &Sim) {
        self.scene.projection = match self.view.is_narrow() && self.view.size.y > SQUEEZED {
            true => Projection::turned(sim.document(), &self.filter),
            false => Projection::default(),
        };
        self.gesture = None;
        self.rebuild(sim);
        let nothing = Rect::around(Point::default(), self.view.size * 0.9);
        self.view.fit(self.scene.bounds().unwrap_or(nothing));
        if self.scene.nodes.is_empty() {
            self.view.zoom = if self.view.is_narrow() { 0.75 } else { 1.0 };
        }
    }

    pub(super) fn resize(&mut self, sim: &Sim, size: Point) {
        if size.x < 1.0 || size.y < 1.0 {
            return;
        }
        // A phone's keyboard and panel take height for a moment, which is no reason to shrink.
        let squeezed = self.view.is_narrow() && size.x == self.view.size.x && size.y < SQUEEZED;
        self.view.size = size;
        if self.view.fitted && !squeezed && self.gesture.is_none() {
            self.fit(sim);
        }
    }

    /// A stack of queues and the stack of their consumers open and close together.
    pub(super) fn toggle_stack(&mut self, sim: &Sim, id: Id) {
        let document = sim.document();
        let lead_of = |id: Id| document.node(id).and_then(|node| node.stack);
        let Some(lead) = lead_of(id) else { return };
        let mut leads = vec![lead];
        for (_, node, consumer) in document.consumers() {
            let pair = [
                node.stack,
                consumer.queues.first().and_then(|q| lead_of(*q)),
            ];
            if pair.contains(&Some(lead)) {
                leads.extend(pair.into_iter().flatten());
            }
        }
        if self.filter.is_open(lead) {
            self.filter.open_stacks.retain(|open| !leads.contains(open));
        } else {
            self.filter.open_stacks.extend(leads);
        }

        self.fit(sim);
    }

    pub(super) fn focus(&mut self, sim: &Sim, focus: Option<(Id, Direction)>) {
        self.filter.focus = focus.map(|(from, direction)| Focus {
            from,
            direction,
            positions: Map::default(),
        });
        self.fit(sim);
        // A focus is for reading, even if it then does not fit.
        let subject = focus.and_then(|(from, _)| Some(self.scene.node(from)?.rect));
        if let Some(subject) = subject.filter(|_| self.view.zoom < LEGIBLE_ZOOM) {
            self.view.zoom_by(LEGIBLE_ZOOM / self.view.zoom, None);
            self.view.include(subject);
        }
    }

    /// Makes sure that what an exchange does with a message can be seen.
    pub(super) fn look_at_exchange(&mut self, sim: &Sim, name: &str) {
        let Some(id) = sim.document().exchange_named(name) else {
            return;
        };
        let wires = self.scene.wires.iter();
        let outgoing = wires.filter(|wire| wire.edge.ends.from == id).count();
        let far = self.view.zoom < 0.3 && self.scene.nodes.len() > 2 * FOLLOWED_WIRES;
        if self.scene.node(id).is_none()
            || (far && outgoing <= FOLLOWED_WIRES && self.filter.focused().is_none())
        {
            self.focus(sim, Some((id, Direction::Downstream)));
        }
    }

    /// Brings a node that was just added into view.
    pub(super) fn show_new(&mut self, sim: &Sim, id: Id) {
        if self.scene.node(id).is_none() {
            self.focus(sim, None);
        }
        let (visible, few) = (self.view.visible(), self.scene.nodes.len() <= FEW_NODES);
        match self.scene.node(id).map(|placed| placed.rect) {
            Some(rect) if few && visible.union(rect) != visible => self.fit(sim),
            Some(rect) => self.view.include(rect),
            None => {}
        }
    }

    /// Brings these nodes into view, at a size that can be read if they fit.
    pub(super) fn reveal(&mut self, sim: &Sim, nodes: &[Id]) {
        if nodes.iter().any(|id| self.scene.node(*id).is_none()) {
            self.focus(sim, None);
        }
        let placed = nodes.iter().filter_map(|id| self.scene.node(*id));
        let Some(bounds) = placed.map(|placed| placed.rect).reduce(Rect::union) else {
            return;
        };
        let (size, room) = (bounds.size(), self.view.visible().size());
        if self.view.zoom < 0.6 || size.x > room.x || size.y > room.y {
            self.view.fit(bounds.grown(120.0));
        }
        self.view.include(bounds);
    }
}

impl Focus {
    fn new(sim: &Sim, from: Id, direction: Direction) -> Self {
        let edges = wiring::edges(sim.document(), sim.routes(), &|id| id);
        let mut reached = Set::from_iter([from]);
        let mut next: Map<Id, Vec<Id>> = Map::default();
        for ends in edges.iter().map(|edge| edge.ends) {
            match direction {
                Direction::Upstream => next.entry(ends.to).or_default().push(ends.from),
                Direction::Downstream => next.entry(ends.from).or_default().push(ends.to),
            }
        }
        let mut waiting = vec![from];
        while let Some(id) = waiting.pop() {
            let found = next.remove(&id).unwrap_or_default();
            reached.extend(&found);
            waiting.extend(found);
        }
        let mut part = sim.document().extract(&reached);
        part.policies.clone_from(&sim.document().policies);
        interop::tidy(&mut part);
        Self {
            from,
            direction,
            positions: part.nodes.iter().map(|(id, node)| (*id, node.at)).collect(),
        }
    }
}
