//! Which parts of the drawing a message takes: the one being typed, picked, or last routed.

use std::rc::Rc;

use super::Scene;
use crate::broker::{self, Destination, Hop, Message, Routes, Set, Via};
use crate::document::Id;
use crate::document::wiring::{EdgeKind, Ends};
use crate::editor::story::Story;
use crate::editor::{Editor, Panel};
use crate::explain;
use crate::sim::{LogEvent, Record, Sim};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emphasis {
    #[default]
    Plain,
    Hit,
    /// The message came to its exchange, and it did not match.
    Miss,
    /// Off the picked message's path.
    Dim,
}

#[derive(Debug, Default, PartialEq)]
pub struct Highlight {
    /// Places in the scene's wires.
    pub wires: Set<usize>,
    pub nodes: Set<Id>,
    bindings: Set<Id>,
    pub dims: bool,
}

impl Highlight {
    fn off_path(&self) -> Emphasis {
        if self.dims {
            Emphasis::Dim
        } else {
            Emphasis::Plain
        }
    }

    pub fn node(&self, id: Id) -> Emphasis {
        if self.nodes.contains(&id) {
            Emphasis::Hit
        } else {
            self.off_path()
        }
    }

    pub fn wire(&self, index: usize, ends: Ends) -> Emphasis {
        let chosen_among = matches!(ends.kind, EdgeKind::Binding | EdgeKind::Implicit);
        if self.wires.contains(&index) {
            Emphasis::Hit
        } else if chosen_among && self.nodes.contains(&ends.from) {
            Emphasis::Miss
        } else {
            self.off_path()
        }
    }

    /// For one label of `labels` on a wire that is shown so.
    pub fn label(&self, wire: Emphasis, bindings: &[Id], labels: usize) -> Emphasis {
        // Of a service's several publishes along one wire, a message does not say which it was.
        if wire == Emphasis::Hit && bindings.is_empty() && labels > 1 {
            return Emphasis::Plain;
        }
        let missed = !bindings.is_empty() && !bindings.iter().any(|id| self.bindings.contains(id));
        if wire == Emphasis::Hit && missed {
            Emphasis::Miss
        } else {
            wire
        }
    }
}

impl Editor {
    /// What would become of the message in the publish bar: whether it reaches a queue, in words.
    pub fn forecast(&self) -> Option<(bool, String)> {
        if self.hides_preview() || self.document().nodes.is_empty() {
            return None;
        }
        let routes = self.sim.routes();
        Some(match routes.route(&self.typed_message()) {
            Ok(routing) => (
                !routing.queues.is_empty(),
                explain::preview(routes, &routing),
            ),
            Err(_) => (false, "would be refused".into()),
        })
    }

    fn typed_message(&self) -> Message {
        let serial = self.sim.latest_serial().unwrap_or(0) + 1;
        self.composer.draft.to_message(serial)
    }

    pub fn highlight(&self) -> Highlight {
        let mut highlight = Highlight::default();
        let (routes, locator) = (self.sim.routes(), Locator::of(self));
        // A message is often pasted in the publish bar, which previews only once it is changed.
        let is_told =
            |story: &&Story| !self.composer.previewing || story.is_of(&self.composer.draft);
        if let Some(story) = self.screen.story.as_ref().filter(is_told) {
            locator.light_story(&mut highlight, story);
            return highlight;
        }
        if self.composer.previewing && !self.hides_preview() {
            if let Ok(routing) = routes.route(&self.typed_message()) {
                locator.light(&mut highlight, routes, &routing);
            }
            return highlight;
        }
        let shown = self.shown_message();
        let Some(record) = shown.and_then(|serial| self.sim.record(serial)) else {
            return highlight;
        };
        highlight.dims = self.screen.message.is_some();
        // Once it has arrived, its ticks would be read as those of the next, which is on its way.
        let [publishes, routed, ..] = self.sim.lanes();
        let outdated = routed.is_empty()
            && publishes
                .iter()
                .any(|it| it.message.extra.lineage.is_none());
        let watching = !outdated && (self.screen.panel == Panel::Why || !self.sim.is_idle());
        if self.document().has_services() && (highlight.dims || watching) {
            locator.light_trace(&mut highlight, &self.sim.trace(record.message.serial));
        }
        for routed in &record.routings {
            if highlight.dims || (watching && Rc::ptr_eq(&routed.routes, routes)) {
                locator.light(&mut highlight, &routed.routes, &routed.routing);
            }
        }
        if highlight.dims {
            locator.light_ends(&mut highlight, &record);
        }
        highlight
    }
}

/// Finds on the canvas what the simulation speaks of.
pub(super) struct Locator<'a> {
    pub scene: &'a Scene,
    pub sim: &'a Sim,
}

impl<'a> Locator<'a> {
    pub fn of(editor: &'a Editor) -> Self {
        let (scene, sim) = (&editor.canvas.scene, &editor.sim);
        Self { scene, sim }
    }

    pub(super) fn light(
        &self,
        highlight: &mut Highlight,
        routes: &Routes,
        routing: &broker::Routing,
    ) {
        let shown = |id: Option<Id>| id.and_then(|id| self.scene.node(id)).map(|n| n.id);
        let start = self.drawn(routes, Destination::Exchange(routing.start));
        highlight.nodes.extend(shown(start));
        for hop in &routing.hops {
            highlight.nodes.extend(shown(self.drawn(routes, hop.to)));
            highlight.wires.extend(self.wire_of(routes, hop));
            if let Via::Binding(binding) = hop.via {
                highlight.bindings.insert(Id(routes.binding(binding).tag));
            }
        }
    }

    fn light_story(&self, highlight: &mut Highlight, story: &Story) {
        let (routes, document) = (self.sim.routes(), self.sim.document());
        highlight.dims = true;
        let mut died_in = None;
        for step in &story.steps {
            if let Some(routing) = step.routing(routes) {
                self.light(highlight, routes, &routing);
            }
            let (kind, exchange) = (
                EdgeKind::DeadLetter,
                document.exchange_named(&step.message.exchange),
            );
            let wire = died_in
                .zip(exchange)
                .map(|(from, to)| Ends { kind, from, to });
            highlight
                .wires
                .extend(wire.and_then(|ends| self.scene.wire_index(ends)));
            died_in = step
                .queue
                .as_ref()
                .and_then(|name| document.queue_named(name));
            highlight.nodes.extend(died_in);
        }
    }

    /// Adds the legs before and after routing.
    fn light_ends(&self, highlight: &mut Highlight, record: &Record) {
        let names = |id: Id| self.sim.document().name(id);
        let received = |consumer: Id| {
            record.journey.iter().any(|entry| {
                matches!(&entry.what, LogEvent::Delivered { consumer: name, .. } if &**name == names(consumer))
            })
        };
        let died_in = |queue: Id| {
            let routings = record.routings.iter();
            let mut deaths = routings.filter_map(|r| r.message.extra.deaths.first());
            deaths.any(|death| &*death.queue == names(queue))
        };
        highlight.nodes.extend(record.producer);
        for (index, wire) in self.scene.wires.iter().enumerate() {
            let Ends { kind, from, to } = wire.edge.ends;
            let taken = highlight.nodes.contains(&from)
                && match kind {
                    EdgeKind::Publish => names(to) == &*record.message.exchange,
                    EdgeKind::Consume => received(to),
                    EdgeKind::DeadLetter => died_in(from),
                    _ => false,
                };
            if taken {
                highlight.wires.insert(index);
                highlight.nodes.insert(to);
            }
        }
    }

    /// The node for an exchange or queue of some moment's routes.
    pub fn drawn(&self, routes: &Routes, destination: Destination) -> Option<Id> {
        match destination {
            Destination::Queue(queue) => Some(Id(routes.queue(queue).tag)),
            Destination::Exchange(exchange) => match routes.exchange(exchange).tag {
                0 => self.sim.exchange_node(exchange),
                tag => Some(Id(tag)),
            },
        }
    }

    pub fn wire_of(&self, routes: &Routes, hop: &Hop) -> Option<usize> {
        self.scene.wire_index(Ends {
            kind: match hop.via {
                Via::Binding(_) => EdgeKind::Binding,
                Via::Alternate => EdgeKind::Alternate,
                Via::Default => EdgeKind::Implicit,
            },
            from: self.drawn(routes, Destination::Exchange(hop.from))?,
            to: self.drawn(routes, hop.to)?,
        })
    }
}
