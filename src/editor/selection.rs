//! What is selected, and what can be done to it.

use super::connect::ONE_HOUSE;
use super::edit::unlink;
use super::{Editor, Notice, Panel};
use crate::analysis::survey::Sheet;
use crate::broker::{Set, set_argument};
use crate::document::wiring::{EdgeKind, Ends};
use crate::document::{Binding, Document, Id, Kind, Node, Point, code, count, limits, saved};

/// Nodes, or one binding, or one wire of another kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub nodes: Vec<Id>,
    pub binding: Option<Id>,
    pub wire: Option<Ends>,
}

impl Selection {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn only_node(&self) -> Option<Id> {
        (self.nodes.len() == 1).then(|| self.nodes[0])
    }

    pub(super) fn keep_within(&mut self, document: &Document) {
        self.nodes.retain(|id| document.nodes.contains_key(id));
        self.binding
            .take_if(|id| !document.bindings.contains_key(id));
    }
}

impl Editor {
    pub(super) fn select(&mut self, nodes: Vec<Id>) {
        self.choose(Selection {
            nodes,
            ..Selection::default()
        });
        self.selection.keep_within(self.sim.document());
        self.composer
            .aim_at(self.selection.only_node(), self.sim.document());
    }

    pub(super) fn select_binding(&mut self, id: Id) {
        self.choose(Selection {
            binding: self.document().bindings.contains_key(&id).then_some(id),
            ..Selection::default()
        });
    }

    pub(super) fn select_wire(&mut self, ends: Ends) {
        self.choose(Selection {
            wire: self.canvas.scene.wire_index(ends).map(|_| ends),
            ..Selection::default()
        });
    }

    fn choose(&mut self, selection: Selection) {
        self.screen.message = None;
        let chosen = selection.binding.or(selection.only_node());
        let sheet = chosen.and_then(|id| Sheet::of(self.document(), id));
        self.screen.panel = match (self.screen.panel, sheet) {
            (Panel::Table(_), Some(sheet)) => Panel::Table(sheet),
            (panel @ (Panel::Outline | Panel::Code), _) => panel,
            (panel, _) if selection.is_empty() => panel,
            _ => Panel::Inspect,
        };
        self.selection = selection;
    }

    pub(super) fn select_message(&mut self, serial: Option<u64>) {
        (self.screen.message, self.screen.story) = (serial, None);
        self.composer.previewing = false;
        if serial.is_some() {
            self.screen.show(Panel::Why);
        }
    }

    pub(super) fn activate(&mut self, id: Id) {
        match &mut self.canvas.guess {
            Some(guess) if guess.choices.contains(&id) => toggle(&mut guess.marked, id),
            _ => self.select(vec![id]),
        }
    }

    /// As `Action::Reveal`, but selects nothing.
    pub fn bring_into_view(&mut self, nodes: &[Id]) {
        self.canvas.reveal(&self.sim, nodes);
    }

    pub(super) fn reveal(&mut self, ids: &[Id]) {
        let document = self.document().clone();
        let mut nodes = ids.to_vec();
        nodes.retain(|id| document.nodes.contains_key(id));
        let mut shown = nodes.clone();
        for binding in ids.iter().filter_map(|id| document.bindings.get(id)) {
            shown.extend([binding.source, binding.destination]);
        }
        self.canvas.reveal(&self.sim, &shown);
        let panel = self.screen.panel;
        match ids.iter().find(|id| document.bindings.contains_key(id)) {
            Some(id) if nodes.is_empty() => self.select_binding(*id),
            _ => self.select(nodes),
        }
        self.screen.panel = panel;
    }

    /// The selected nodes, and those hidden in their stacks.
    fn selected_with_members(&self) -> Set<Id> {
        let (scene, chosen) = (&self.canvas.scene, &self.selection.nodes);
        Set::from_iter(scene.with_members(self.document(), chosen))
    }

    /// The selection in the saved form, for the clipboard.
    pub fn copied(&self) -> Option<String> {
        let part = self.document().extract(&self.selected_with_members());
        (!part.nodes.is_empty()).then(|| saved::to_text(&part))
    }

    pub(super) fn delete(&mut self) -> Result<(), String> {
        let mut document = self.copy();
        if let Some(ends) = self.selection.wire {
            self.disconnect(&mut document, ends)?;
        }
        let mut ids = self.selected_with_members();
        ids.extend(self.selection.binding);
        document.stop_sending_to(&ids);
        document.remove(&ids);
        self.commit(document)
    }

    fn disconnect(&mut self, document: &mut Document, ends: Ends) -> Result<(), String> {
        let (owner, other) = match ends.kind {
            EdgeKind::Implicit => {
                return Err(format!(
                    "The broker binds every queue to the default exchange by its name. That binding goes only with {} itself.",
                    code(document.name(ends.to))
                ));
            }
            EdgeKind::Consume => (ends.to, ends.from),
            _ => (ends.from, ends.to),
        };
        let scene = &self.canvas.scene;
        let others = Set::from_iter(scene.with_members(document, &[other]));
        let mut dropped = 0;
        for id in scene.with_members(document, &[owner]) {
            if ends.kind == EdgeKind::Publish
                && let Some(consumer) = document.node_mut(id).and_then(Node::consumer_mut)
            {
                consumer.stop_sending_to(&self.document().nodes[&other]);
                continue;
            }
            let mut links = document.nodes[&id].links().to_vec();
            links.retain(|link| others.contains(link));
            for link in links.into_iter().chain([other]) {
                dropped += unlink(document, id, link).unwrap_or(0);
            }
            let node = document.node_mut(id).expect("it was just listed");
            if let Some((arguments, key)) = node.spill_argument() {
                arguments.get(key).ok_or(
                    "A policy sets this. Click the empty canvas to find the policies and change it there.",
                )?;
                set_argument(arguments, key, None);
            }
        }
        if dropped > 0 {
            let messages = count(dropped as u64, "message");
            self.screen.notice = Some(Notice::info(format!(
                "Its {messages} for that exchange went too."
            )));
        }
        Ok(())
    }

    /// A copy keeps the bindings and queues that feed the original, so it is of use at once.
    pub(super) fn duplicate(&mut self) -> Result<(), String> {
        let ids = self.selected_with_members();
        let original = self.document().clone();
        let mut document = self.copy();
        let copies = self.put(&mut document, &original.extract(&ids))?;
        for (old, new) in copies.iter().filter(|(old, new)| old != new) {
            let outside = original.nodes[old].links().iter();
            let outside = outside.filter(|id| !ids.contains(id));
            if let Some(links) = document.node_mut(*new).and_then(Node::links_mut) {
                links.extend(outside);
            }
        }
        for binding in original.bindings.values() {
            let fed = copies.binary_search_by_key(&binding.destination, |pair| pair.0);
            let destination = fed.map_or(binding.destination, |at| copies[at].1);
            if destination != binding.destination && !ids.contains(&binding.source) {
                let binding = Binding::clone(binding);
                document.bind(Binding {
                    destination,
                    ..binding
                });
            }
        }
        self.commit_copies(document, &copies)
    }

    pub(super) fn paste(&mut self, part: &Document) -> Result<(), String> {
        let mut document = self.copy();
        let copies = self.put(&mut document, part)?;
        self.commit_copies(document, &copies)
    }

    /// Inserts a part in a clear place: below where it was, if that is in view.
    fn put(&self, document: &mut Document, part: &Document) -> Result<Vec<(Id, Id)>, String> {
        let mut part = part.clone();
        if document.has_house() && part.has_house() {
            part.nodes.retain(|_, node| node.kind != Kind::House);
            if part.nodes.is_empty() {
                return Err(ONE_HOUSE.into());
            }
        }
        let bounds = part.bounds().unwrap_or_default();
        let (projection, visible) = (self.canvas.scene.projection, self.canvas.view.visible());
        let near = match visible.contains(projection.to_canvas(bounds.centre())) {
            true => bounds.centre(),
            false => projection.to_drawing(visible.centre()),
        };
        let offset = document.free_spot(near, bounds.size()) - bounds.centre();
        let ids = document.insert(&part, offset);
        Ok(part.nodes.keys().map(|old| (*old, ids[old])).collect())
    }

    fn commit_copies(&mut self, document: Document, copies: &[(Id, Id)]) -> Result<(), String> {
        self.commit(document)?;
        self.reveal(&copies.iter().map(|pair| pair.1).collect::<Vec<_>>());
        Ok(())
    }

    /// The drawing with the selection moved by a step on the canvas.
    pub(super) fn moved(&self, step: Point) -> Document {
        let step = self.canvas.scene.projection.to_drawing(step);
        let within = |along: f64| along.round().clamp(-limits::COORDINATE, limits::COORDINATE);
        let mut document = self.copy();
        for id in self.canvas.scene.with_notes(self.selected_with_members()) {
            let free = self
                .canvas
                .scene
                .node(id)
                .is_some_and(|placed| !placed.pinned);
            if let Some(node) = document.node_mut(id).filter(|_| free) {
                node.at = Point::new(within(node.at.x + step.x), within(node.at.y + step.y));
            }
        }
        document
    }
}

/// What a wire means, in a sentence.
pub fn describe_wire(document: &Document, ends: Ends) -> String {
    let label = |id| document.node(id).map_or("", Node::label);
    let (from, to) = (code(label(ends.from)), code(label(ends.to)));
    match ends.kind {
        EdgeKind::Publish => format!("{from} publishes to {to}."),
        EdgeKind::Binding => format!("{from} is bound to {to}."),
        EdgeKind::Consume => format!("{to} reads from {from}."),
        EdgeKind::Implicit => format!("The default exchange reaches {to} by its name."),
        EdgeKind::DeadLetter => format!("What dies in {from} is published again to {to}."),
        EdgeKind::Alternate => format!("What matches no binding of {from} falls to {to}."),
    }
}

pub(super) fn toggle(ids: &mut Vec<Id>, id: Id) {
    match ids.iter().position(|other| *other == id) {
        Some(place) => _ = ids.remove(place),
        None => ids.push(id),
    }
}
