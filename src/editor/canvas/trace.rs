//! Lights all that one message caused.

use std::rc::Rc;

use super::highlight::{Highlight, Locator};
use crate::broker::Set;
use crate::document::wiring::{EdgeKind, Ends};
use crate::sim::{LogEvent, Trace};

impl Locator<'_> {
    pub(super) fn light_trace(&self, highlight: &mut Highlight, trace: &Trace) {
        let mut taken: Set<(EdgeKind, &str, &str)> = Set::default();
        for entry in &trace.entries {
            match &entry.what {
                LogEvent::Routed(routed)
                    if highlight.dims || Rc::ptr_eq(&routed.routes, self.sim.routes()) =>
                {
                    self.light(highlight, &routed.routes, &routed.routing);
                }
                LogEvent::Published {
                    producer: Some(from),
                    message,
                    ..
                } => {
                    taken.insert((EdgeKind::Publish, from, &message.exchange));
                    if message.exchange.is_empty() {
                        taken.insert((EdgeKind::Publish, from, &message.routing_key));
                    }
                }
                LogEvent::Delivered {
                    queue, consumer, ..
                } => _ = taken.insert((EdgeKind::Consume, queue, consumer)),
                LogEvent::DeadLettered { queue, message } => {
                    taken.insert((EdgeKind::DeadLetter, queue, &message.exchange));
                }
                _ => {}
            }
        }
        let name = |id| self.sim.document().name(id);
        for (index, wire) in self.scene.wires.iter().enumerate() {
            let Ends { kind, from, to } = wire.edge.ends;
            if taken.contains(&(kind, name(from), name(to))) {
                highlight.wires.insert(index);
                highlight.nodes.extend([from, to]);
            }
        }
    }
}
