//! The drawing as the user sees it. Fitting, opening stacks and focusing leave the drawing as it is.

mod focus;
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
use crate::analysis::survey::Group;
use crate::broker::{Map, Message, Set};
use crate::document::{Document, Id, Node, Point, Rect, wiring};
use crate::interop::LEGIBLE_ZOOM;
use crate::sim::Sim;
use scene::Projection;

/// A canvas lower than this has no room for a drawing that flows down.
const SQUEEZED: f64 = 170.0;
/// One lower than this has none for the house as well.
const LOW: f64 = 340.0;
/// Publishing in an unreadable overview shows all that the exchange leads to, if it has no more
/// bindings than this. With more, it shows only the queues that are reached.
const FOLLOWED: usize = 20;
/// A drawing this small is fitted again when a new node lands out of view.
const FEW_NODES: usize = 16;

#[derive(Default)]
pub struct Canvas {
    pub scene: Scene,
    pub view: Viewport,
    pub filter: Filter,
    /// What stands for the scene when, fitted, it cannot be read.
    pub groups: Vec<Group>,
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
    /// What leads to it, what it leads to, and where a queue's failures go.
    Around,
}

/// Which nodes are shown.
#[derive(Default)]
pub struct Filter {
    open_stacks: Set<Id>,
    focus: Option<(Id, Direction)>,
    /// The groups that are open, each within the one before.
    pub trail: Vec<Group>,
    /// The user would rather see every node, however small.
    pub ungrouped: bool,
    /// What the focus or the open group leaves, laid out afresh.
    positions: Option<Map<Id, Point>>,
}

impl Filter {
    pub fn focused(&self) -> Option<(Id, Direction)> {
        self.focus
    }

    pub fn hides_some(&self) -> bool {
        self.positions.is_some()
    }

    pub fn is_open(&self, stack: Id) -> bool {
        self.open_stacks.contains(&stack)
    }

    /// The node that shows this one, or nothing if it is out of focus.
    fn drawn_as(&self, id: Id, node: &Node) -> Option<Id> {
        let lead = node.stack.filter(|lead| !self.is_open(*lead)).unwrap_or(id);
        (self.positions.is_none() || self.focused_position(id).is_some()).then_some(lead)
    }

    fn focused_position(&self, id: Id) -> Option<Point> {
        self.positions.as_ref()?.get(&id).copied()
    }
}

impl Canvas {
    /// What a focus or an open group shows, as a drawing of its own.
    pub fn focused_part(&self, document: &Document) -> Option<Document> {
        let positions = self.filter.positions.as_ref()?;
        let mut part = document.extract(&positions.keys().copied().collect());
        (part.policies, part.settings) = (document.policies.clone(), document.settings.clone());
        for (id, at) in positions {
            part.node_mut(*id)?.at = *at;
        }
        Some(part)
    }

    pub(super) fn rebuild(&mut self, sim: &Sim) {
        self.filter.lay_out(sim);
        self.view.headed = self.filter.positions.is_some();
        self.scene
            .rebuild(sim.document(), sim.routes(), &self.filter);
        if !self.groups.is_empty() {
            self.regroup(sim);
        }
    }

    pub(super) fn fit(&mut self, sim: &Sim) {
        self.groups.clear();
        if self.view.is_narrow() {
            self.filter.lay_out(sim);
        }
        self.scene.projection = match self.view.is_narrow() && self.view.size.y > SQUEEZED {
            true => Projection::turned(sim.document(), &self.filter, self.view.size.y < LOW),
            false => Projection::default(),
        };
        self.gesture = None;
        self.rebuild(sim);
        let nothing = Rect::around(Point::default(), self.view.size * 0.9);
        self.view.fit(self.scene.bounds().unwrap_or(nothing));
        if self.scene.nodes.is_empty() {
            self.view.zoom = if self.view.is_narrow() { 0.75 } else { 1.0 };
        }
        if self.is_too_far() {
            self.regroup(sim);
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
        self.filter.ungrouped = true;
        self.fit(sim);
    }

    pub(super) fn focus(&mut self, sim: &Sim, focus: Option<(Id, Direction)>) {
        self.filter.focus = focus;
        self.filter.trail.clear();
        self.fit(sim);
        // A focus is for reading, even if it then does not fit.
        let subject = focus.and_then(|(from, _)| Some(self.scene.node(from)?.rect));
        if let Some(subject) = subject.filter(|_| self.view.zoom < LEGIBLE_ZOOM) {
            self.view.zoom_by(LEGIBLE_ZOOM / self.view.zoom, None);
            self.view.include(subject);
        }
    }

    /// Makes sure that what an exchange does with a message can be seen.
    pub(super) fn look_at_message(&mut self, sim: &Sim, message: &Message) {
        let Some(id) = sim.document().exchange_named(&message.exchange) else {
            return;
        };
        let is_far = self.shows_groups() || (self.view.zoom < 0.3 && self.groups.len() > 1);
        if !is_far && self.filter.positions.is_none() {
            return;
        }
        let routes = sim.routes();
        let queues = routes
            .route(message)
            .map(|it| it.queues)
            .unwrap_or_default();
        let mut path: Vec<Id> = queues.iter().map(|it| Id(routes.queue(*it).tag)).collect();
        path.push(id);
        let is_hidden = path.iter().any(|id| self.scene.node(*id).is_none());
        let bindings = sim.document().bindings.values();
        let outgoing = bindings.filter(|it| it.source == id).count();
        if (is_far || is_hidden) && outgoing > FOLLOWED && (2..=FOLLOWED).contains(&path.len()) {
            self.show_only(sim, "the message's way", &path);
        } else if is_hidden || (is_far && outgoing <= 3 * FOLLOWED) {
            self.focus(sim, Some((id, Direction::Downstream)));
        }
    }

    /// Brings nodes that were just added into view.
    pub(super) fn show_new(&mut self, sim: &Sim, ids: &[Id]) {
        if ids.iter().any(|id| self.scene.node(*id).is_none()) {
            self.focus(sim, None);
        }
        let placed = ids.iter().filter_map(|id| self.scene.node(*id));
        let Some(bounds) = placed.map(|placed| placed.rect).reduce(Rect::union) else {
            return;
        };
        let (visible, few) = (self.view.visible(), self.scene.nodes.len() <= FEW_NODES);
        // A turned drawing is spread just enough for the nodes that it had.
        let is_covered = |other: &Placed| !ids.contains(&other.id) && other.rect.overlaps(bounds);
        let turned = self.scene.projection.flow == wiring::Flow::Down;
        let cramped = turned && self.scene.nodes.iter().any(is_covered);
        if cramped || (few && visible.union(bounds) != visible) {
            self.fit(sim);
        } else if bounds.size().x > visible.size().x || bounds.size().y > visible.size().y {
            self.reveal(sim, ids);
        } else {
            self.view.include(bounds);
        }
    }

    /// Brings these nodes into view, at a size that can be read if they fit.
    pub(super) fn reveal(&mut self, sim: &Sim, nodes: &[Id]) {
        if nodes.iter().any(|id| self.scene.node(*id).is_none()) {
            self.focus(sim, None);
        }
        if self.shows_groups() && !nodes.is_empty() {
            return self.single_out(sim, nodes);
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
