//! Keeps a broker's topology equal to a drawing, less the ghosts.

use std::rc::Rc;

use super::Ghost;
use super::commands::{bind, declare_exchange, declare_queue, follow_policies};
use crate::broker::{
    Broker, Cause, Destination, Entity, ExchangeId, ExchangeType, Map, PolicyTier, QueueId, Set,
    Text, predeclared,
};
use crate::document::{Binding, Document, Id, Kind, Node, code};

/// Each exchange, queue and binding of the drawing is either on the broker or a ghost.
#[derive(Clone, Default)]
pub struct Declarations {
    pub entities: Map<Id, Entity>,
    pub ghosts: Map<Id, Ghost>,
    /// Ghosts too.
    exchange_names: Map<Text, Id>,
}

impl Declarations {
    pub fn queue(&self, id: Id) -> Option<QueueId> {
        match self.entities.get(&id)? {
            Entity::Queue(queue) => Some(*queue),
            _ => None,
        }
    }

    fn exchange(&self, id: Id) -> Option<ExchangeId> {
        match self.entities.get(&id)? {
            Entity::Exchange(exchange) => Some(*exchange),
            _ => None,
        }
    }

    pub fn exchange_named(&self, name: &str) -> Option<Id> {
        self.exchange_names.get(name).copied()
    }

    /// Gives the broker, which follows `old`, the commands that make it follow `new`.
    pub fn follow(&mut self, broker: &mut Broker, old: &Document, new: &Document) {
        let nodes = old.nodes.iter();
        let changed = nodes.filter(|(id, node)| !declares_alike(node, new.node(**id)));
        let changed: Vec<Id> = changed.map(|(id, _)| *id).collect();
        // What the broker deleted stays deleted. Whatever it refused is tried again.
        self.ghosts
            .retain(|id, ghost| ghost.redeclarable && old.nodes.contains_key(id));
        let mut unbound = self.outdated_bindings(old, new, &changed);
        unbound.extend(changed);
        for id in unbound {
            self.withdraw(broker, id);
        }
        // This also brings back an auto-delete exchange that lost its last binding just now.
        let auto_deleted = self.forget_missing(broker, old);
        for tier in PolicyTier::ALL {
            if old.policies_of(tier) != new.policies_of(tier) {
                follow_policies(broker, tier, new.policies_of(tier));
            }
        }
        self.declare_missing(broker, new);
        for id in auto_deleted {
            self.auto_delete_if_unused(broker, id);
        }
        for id in self.forget_missing(broker, new) {
            self.mark_deleted(new, id, Cause::AutoDeleted);
        }
        for (&id, binding) in &new.bindings {
            if !self.entities.contains_key(&id) && !self.ghosts.contains_key(&id) {
                self.ghosts
                    .extend(self.loose_end(new, binding).map(|ghost| (id, ghost)));
            }
        }
        let exchanges = new.exchanges().map(|(id, node, _)| (node.name.clone(), id));
        self.exchange_names = exchanges.collect();
    }

    /// An exchange that picks one binding is bound afresh whenever one of them changes. Its buckets
    /// depend on the order of binding, and a drawing must route the same however it came about.
    fn outdated_bindings(&self, old: &Document, new: &Document, changed: &[Id]) -> Vec<Id> {
        let changed: Set<Id> = changed.iter().copied().collect();
        let outdated = |id: &Id, binding: &Rc<Binding>| {
            new.bindings.get(id) != Some(binding)
                || changed.contains(&binding.source)
                || changed.contains(&binding.destination)
        };
        let going = old.bindings.iter().filter(|(id, b)| outdated(id, b));
        let bindings = new.bindings.iter();
        let coming = bindings.filter(|(id, _)| !self.entities.contains_key(id));
        let hashes = |id: &Id| {
            let exchange = old.node(*id).and_then(Node::exchange);
            exchange
                .and_then(|exchange| exchange.routes_as())
                .is_some_and(ExchangeType::picks_one)
        };
        let sources = going.chain(coming).map(|(_, binding)| binding.source);
        let rings: Set<Id> = sources.filter(hashes).collect();
        let all = old.bindings.iter().rev();
        all.filter(|(id, binding)| outdated(id, binding) || rings.contains(&binding.source))
            .map(|(id, _)| *id)
            .collect()
    }

    fn withdraw(&mut self, broker: &mut Broker, id: Id) {
        self.ghosts.remove(&id);
        let entity = self.entities.remove(&id);
        let routes = broker.routes();
        let outcome = match entity.filter(|entity| exists(broker, *entity)) {
            Some(Entity::Binding(binding)) => broker.unbind(&routes.binding(binding).clone()),
            Some(Entity::Queue(queue)) => {
                let name = routes.queue(queue).name.clone();
                broker.delete_queue(&name, false, false).map(drop)
            }
            Some(Entity::Exchange(exchange)) => match routes.exchange(exchange).name.clone() {
                name if predeclared(&name).is_some() => return broker.tag_exchange(exchange, 0),
                name => broker.delete_exchange(&name, false),
            },
            _ => Ok(()),
        };
        outcome.expect("a broker deletes whatever it let us declare");
    }

    /// Drops what went with a deletion, and returns the exchanges among that.
    fn forget_missing(&mut self, broker: &Broker, document: &Document) -> Vec<Id> {
        let exchanges = document.exchanges().map(|(id, ..)| id);
        let is_gone = |entity: &Entity| !exists(broker, *entity);
        let gone = |id: &Id| self.entities.get(id).is_some_and(is_gone);
        let gone = exchanges.filter(gone).collect();
        self.entities.retain(|_, entity| exists(broker, *entity));
        gone
    }

    fn auto_delete_if_unused(&self, broker: &mut Broker, id: Id) {
        let routes = broker.routes();
        if let Some(exchange) = self.exchange(id)
            && routes.contains(Destination::Exchange(exchange))
            && routes.bindings_from(exchange).next().is_none()
        {
            let name = routes.exchange(exchange).name.clone();
            broker
                .delete_exchange(&name, false)
                .expect("it was deleted once already");
        }
    }

    fn declare_missing(&mut self, broker: &mut Broker, document: &Document) {
        for (&id, node) in &document.nodes {
            if !self.entities.contains_key(&id) && !self.ghosts.contains_key(&id) {
                match &node.kind {
                    Kind::Exchange(_) => self.record(id, declare_exchange(broker, document, id)),
                    Kind::Queue(_) => self.record(id, declare_queue(broker, document, id)),
                    _ => {}
                }
            }
        }
        for (&id, binding) in &document.bindings {
            if !self.entities.contains_key(&id) && self.loose_end(document, binding).is_none() {
                self.record(id, bind(broker, document, id).map(Entity::Binding));
            }
        }
    }

    fn record(&mut self, id: Id, outcome: Result<Entity, String>) {
        match outcome {
            Ok(entity) => drop(self.entities.insert(id, entity)),
            Err(reason) => {
                let ghost = Ghost {
                    reason,
                    redeclarable: false,
                };
                self.ghosts.insert(id, ghost);
            }
        }
    }

    /// Makes a ghost of something that the broker deleted.
    pub fn mark_deleted(&mut self, document: &Document, id: Id, cause: Cause) {
        self.entities.remove(&id);
        let ghost = match document.bindings.get(&id) {
            Some(binding) => self.loose_end(document, binding),
            None => document.node(id).map(|node| Ghost {
                reason: why_deleted(node, cause).into(),
                redeclarable: true,
            }),
        };
        self.ghosts.extend(ghost.map(|ghost| (id, ghost)));
    }

    fn loose_end(&self, document: &Document, binding: &Binding) -> Option<Ghost> {
        let ends = [binding.source, binding.destination].map(|id| (id, self.ghosts.get(&id)));
        let (end, _) = ends.iter().find(|(_, ghost)| ghost.is_some())?;
        let node = document.node(*end)?;
        Some(Ghost {
            reason: format!(
                "The {} {} is not on the broker, so neither is this binding.",
                node.kind.noun(),
                code(&node.name)
            ),
            redeclarable: ends
                .iter()
                .all(|(_, end)| end.is_none_or(|end| end.redeclarable)),
        })
    }
}

pub fn why_deleted(node: &Node, cause: Cause) -> &'static str {
    match cause {
        Cause::OwnerLeft => "It is exclusive, so it went with its consumer's connection.",
        Cause::Restart if node.queue().is_some_and(|queue| queue.exclusive) => {
            "It is exclusive, and the restart closed its connection."
        }
        Cause::Restart => "It is not durable, so it did not survive the restart.",
        Cause::Expired => "It had no consumer for as long as its `x-expires`, so it expired.",
        _ if node.queue().is_some() => "It is `auto_delete`, and its last consumer left.",
        _ => "It is `auto_delete`, and its last binding was removed.",
    }
}

/// Whether an exchange or a queue needs no new declaration. True of any other node.
pub fn declares_alike(old: &Node, new: Option<&Node>) -> bool {
    !matches!(old.kind, Kind::Exchange(_) | Kind::Queue(_))
        || new.is_some_and(|new| {
            std::ptr::eq(old, new) || old.name == new.name && old.kind == new.kind
        })
}

fn exists(broker: &Broker, entity: Entity) -> bool {
    match entity {
        Entity::Exchange(id) => broker.routes().contains(Destination::Exchange(id)),
        Entity::Queue(id) => broker.routes().contains(Destination::Queue(id)),
        Entity::Binding(id) => broker.routes().contains_binding(id),
        Entity::Consumer(id) => broker.is_subscribed(id),
    }
}
