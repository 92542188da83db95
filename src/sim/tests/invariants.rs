//! What must hold at every moment.

use crate::broker::{Destination, Entity, predeclared};
use crate::document::{Id, Kind};
use crate::sim::{Leg, Sim};
use crate::topology::declare;

impl Sim {
    /// The broker has exactly what is drawn, less the ghosts.
    pub fn assert_agrees_with_document(&self) {
        let (document, routes) = (self.document(), self.routes());
        assert_eq!(routes.dialect(), document.settings.dialect);
        let clean = |name: &str| name.replace(['\r', '\n'], "");
        let mut live = Vec::new();
        for id in routes.exchanges() {
            let spec = routes.exchange(id);
            let Some(mut drawn) = document.exchange_spec(Id(spec.tag)) else {
                assert!(
                    spec.tag == 0 && predeclared(&spec.name).is_some(),
                    "{spec:?} is not drawn"
                );
                continue;
            };
            drawn.name = clean(&drawn.name).into();
            match predeclared(&spec.name) {
                Some(kind) => assert_eq!((&spec.name, kind), (&drawn.name, drawn.kind)),
                None => assert_eq!(*spec, drawn),
            }
            live.push((Id(spec.tag), Entity::Exchange(id)));
        }
        for id in routes.queues() {
            let spec = routes.queue(id);
            let mut drawn = document.queue_spec(Id(spec.tag)).expect("it is drawn");
            drawn.name = clean(&drawn.name).into();
            drawn.durable &= !drawn.exclusive;
            assert_eq!(*spec, drawn);
            live.push((Id(spec.tag), Entity::Queue(id)));
        }
        for id in routes.bindings() {
            let spec = routes.binding(id);
            let drawn = &document.bindings[&Id(spec.tag)];
            let (from, to) = routes.binding_ends(id);
            let to = match to {
                Destination::Exchange(id) => routes.exchange(id).tag,
                Destination::Queue(id) => routes.queue(id).tag,
            };
            assert_eq!(
                (routes.exchange(from).tag, to),
                (drawn.source.0, drawn.destination.0)
            );
            assert_eq!(
                (&spec.routing_key, &spec.arguments),
                (&drawn.key, &drawn.arguments)
            );
            live.push((Id(spec.tag), Entity::Binding(id)));
        }
        assert_eq!(
            self.state.declarations.entities,
            live.iter().copied().collect()
        );

        let nodes = document.nodes.iter();
        let nodes =
            nodes.filter(|(_, node)| matches!(node.kind, Kind::Exchange(_) | Kind::Queue(_)));
        let mut drawn: Vec<Id> = nodes
            .map(|(id, _)| *id)
            .chain(document.bindings.keys().copied())
            .collect();
        let mut known: Vec<Id> = live.iter().map(|(id, _)| *id).collect();
        known.extend(self.ghosts().keys());
        drawn.sort();
        known.sort();
        assert_eq!(known, drawn, "each is either live or a ghost");

        // Where no two nodes compete for a name, only a deletion makes ghosts of a sound drawing.
        if declare(document).ghosts.is_empty() {
            assert!(
                self.ghosts().values().all(|ghost| ghost.redeclarable),
                "{:?}",
                self.ghosts()
            );
        }
        for (id, ..) in document.queues() {
            let readers = document
                .consumers()
                .filter(|(_, _, consumer)| consumer.queues.contains(&id));
            let readers = readers
                .filter(|(id, ..)| !self.state.consumers[id].crashed)
                .count();
            if let Some(queue) = self.queue_id(id) {
                let subscribed = self.state.broker.counts(queue).consumers as usize;
                // A crash takes a moment to be noticed.
                assert!(subscribed == readers || subscribed > readers && !self.is_idle());
            }
        }
    }

    /// Every copy is somewhere, and the counters say the same as the things they count.
    pub fn assert_accounts_for_every_copy(&self) {
        let state = &self.state;
        for (id, node, _) in self.document().queues() {
            let view = self.queue(id).expect("it is drawn");
            // What a stream delivers stays in it.
            let is_stream = self.log_view(id, 0).is_some();
            let delivered = if is_stream {
                0
            } else {
                view.unacked + view.acked
            };
            assert_eq!(
                view.enqueued + view.turned_away,
                view.ready + delivered + view.dead_lettered + view.lost,
                "{}: {view:?}",
                node.name
            );
            assert_eq!(
                self.queue_messages(id, usize::MAX).len() as u64,
                view.ready + view.unacked
            );
        }
        let mut auto_acked = 0;
        for (id, running) in &state.consumers {
            let its = |leg: &Leg| matches!(leg, Leg::Deliver { consumer, .. } if consumer == id);
            let incoming: Vec<_> = self.flights().filter(|flight| its(&flight.leg)).collect();
            assert_eq!(running.view.incoming, incoming.len() as u64);
            assert_eq!(running.view.waiting, running.inbox.len() as u64);
            let busy = running.paused || running.view.asking || running.view.working.is_some();
            assert!(busy || running.inbox.is_empty(), "a consumer is idling");
            let deliveries = incoming.into_iter().chain(&running.inbox);
            auto_acked += deliveries.filter(|flight| flight.ticket.is_none()).count() as u64;
        }
        assert_eq!(state.auto_acked, auto_acked);
        if self.flight_count() == 0 && state.schedule.len() == 0 {
            assert_eq!(state.routed_copies, 0);
            let unacked = state.tallies.keys().filter_map(|id| self.queue(*id));
            let in_hand = state.consumers.values().map(|running| running.view.waiting);
            assert!(unacked.map(|view| view.unacked).sum::<u64>() <= in_hand.sum());
        }
    }
}
