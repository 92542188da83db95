//! Showing a part of a large drawing: a group, or what is tied to one node.

use super::{Canvas, Direction, Filter};
use crate::analysis::survey::{self, Group};
use crate::broker::{Destination, Map, Set};
use crate::document::Id;
use crate::document::wiring::{self, EdgeKind, Ends};
use crate::sim::Sim;
use crate::{explain, interop};

/// With more nodes than the first number, a drawing cannot be read below the zoom beside it.
const TOO_FAR: [(usize, f64); 2] = [(30, 0.55), (16, 0.33)];
/// A group is drawn with the exchanges that feed it, if they are no more than these.
const MOST_FEEDERS: usize = 6;

impl Canvas {
    pub fn shows_groups(&self) -> bool {
        self.groups.len() > 1
            && self.view.fitted
            && !self.filter.ungrouped
            && self.placing.is_none()
    }

    pub(super) fn is_too_far(&self) -> bool {
        let (nodes, zoom) = (self.scene.nodes.len(), self.view.zoom);
        self.filter.focus.is_none() && TOO_FAR.iter().any(|it| nodes > it.0 && zoom < it.1)
    }

    pub(super) fn regroup(&mut self, sim: &Sim) {
        let ids = match self.filter.trail.last() {
            Some(open) => open.members.clone(),
            None => self.scene.nodes.iter().map(|placed| placed.id).collect(),
        };
        self.groups = survey::groups(sim.document(), &ids);
    }

    /// Opens one of the groups, or with none goes back up.
    pub(in crate::editor) fn open_group(&mut self, sim: &Sim, place: Option<usize>) {
        match place {
            Some(place) => self.filter.trail.extend(self.groups.get(place).cloned()),
            None => _ = self.filter.trail.pop(),
        }
        self.group(sim, true);
    }

    pub(in crate::editor) fn group(&mut self, sim: &Sim, on: bool) {
        self.filter.ungrouped = !on;
        self.fit(sim);
    }

    /// Shows these nodes apart from the rest, among which they could not be read.
    pub(super) fn single_out(&mut self, sim: &Sim, nodes: &[Id]) {
        if let [only] = nodes {
            return self.focus(sim, Some((*only, Direction::Around)));
        }
        self.show_only(sim, "what was chosen", nodes);
    }

    pub(super) fn show_only(&mut self, sim: &Sim, name: &str, nodes: &[Id]) {
        let mut seen = Set::default();
        let members = nodes
            .iter()
            .copied()
            .filter(|id| seen.insert(*id))
            .collect();
        let (name, lead) = (name.into(), None);
        (self.filter.focus, self.filter.trail) = (
            None,
            vec![Group {
                name,
                lead,
                members,
            }],
        );
        self.fit(sim);
    }
}

impl Filter {
    pub(super) fn lay_out(&mut self, sim: &Sim) {
        let document = sim.document();
        self.focus.take_if(|it| document.node(it.0).is_none());
        self.trail.retain_mut(|group| {
            group.members.retain(|id| document.nodes.contains_key(id));
            !group.members.is_empty()
        });
        let shown = match (self.focus, self.trail.last()) {
            (Some((from, direction)), _) => Some(tied_to(sim, from, direction)),
            (None, open) => open.map(|group| with_feeders(sim, &group.members)),
        };
        self.positions = shown.map(|shown| {
            let mut part = document.extract(&shown);
            part.policies.clone_from(&document.policies);
            interop::tidy(&mut part);
            part.nodes.iter().map(|(id, node)| (*id, node.at)).collect()
        });
    }
}

fn with_feeders(sim: &Sim, members: &[Id]) -> Set<Id> {
    let mut shown: Set<Id> = members.iter().copied().collect();
    let bindings = sim.document().bindings.values();
    let inward =
        bindings.filter(|it| shown.contains(&it.destination) && !shown.contains(&it.source));
    let feeders: Set<Id> = inward.map(|it| it.source).collect();
    if feeders.len() <= MOST_FEEDERS {
        shown.extend(feeders);
    }
    shown
}

fn tied_to(sim: &Sim, from: Id, direction: Direction) -> Set<Id> {
    let (document, routes) = (sim.document(), sim.routes());
    let edges = wiring::edges(document, routes, &|id| id);
    let walk = |upstream: bool| {
        let mut next: Map<Id, Vec<Id>> = Map::default();
        for Ends { kind, from, to } in edges.iter().map(|edge| edge.ends) {
            // Dead letters and services tie nearly everything together.
            let is_wide =
                kind == EdgeKind::DeadLetter || document.nodes[&from].consumer().is_some();
            let (near, far) = if upstream { (to, from) } else { (from, to) };
            if !(is_wide && direction == Direction::Around) {
                next.entry(near).or_default().push(far);
            }
        }
        let (mut reached, mut waiting) = (Set::from_iter([from]), vec![from]);
        while let Some(id) = waiting.pop() {
            let found = next.remove(&id).unwrap_or_default();
            reached.extend(&found);
            waiting.extend(found);
        }
        reached
    };
    let mut reached = walk(direction != Direction::Downstream);
    if direction == Direction::Around {
        reached.extend(walk(false));
        let related = sim
            .queue_id(from)
            .map(|queue| explain::around(routes, queue).related);
        reached.extend(related.into_iter().flatten().filter_map(|it| match it {
            Destination::Queue(queue) => Some(Id(routes.queue(queue).tag)),
            Destination::Exchange(_) => document.exchange_named(routes.name(it)),
        }));
    }
    reached
}
