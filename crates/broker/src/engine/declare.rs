//! Commands that change the topology, and all that goes with a deletion.

use std::rc::Rc;

use super::ready::Ready;
use super::{Broker, Queue};
use crate::validate::{
    check_ends, check_not_default, check_same_exchange, check_same_queue, check_unreserved,
    predeclared_spec, without_line_breaks,
};
use crate::{
    BindingId, BindingSpec, Cause, Destination, DestinationKind, DropReason, Entity, Event,
    ExchangeId, ExchangeSpec, ExchangeType, QueueId, QueueSpec, QueueType, Refusal, Tag, code,
    validate_binding, validate_exchange, validate_queue,
};

fn clean(name: &str) -> Rc<str> {
    without_line_breaks(&name.into())
}

fn clean_ends(spec: &BindingSpec) -> BindingSpec {
    BindingSpec {
        source: without_line_breaks(&spec.source),
        destination: without_line_breaks(&spec.destination),
        ..spec.clone()
    }
}

impl Broker {
    /// An exchange that has no tag, as a predeclared one, takes the tag of a redeclare.
    pub fn declare_exchange(&mut self, mut spec: ExchangeSpec) -> Result<ExchangeId, Refusal> {
        spec.name = without_line_breaks(&spec.name);
        check_not_default(&spec.name)?;
        let dialect = self.routes.dialect();
        let Some(id) = self.routes.find_exchange(&spec.name) else {
            check_unreserved(&spec.name)?;
            validate_exchange(&spec, dialect)?;
            let remembers = spec.kind == ExchangeType::RecentHistory;
            let id = self.routes_mut().add_exchange(spec);
            self.histories
                .extend(remembers.then(|| (id, Default::default())));
            return Ok(id);
        };
        check_same_exchange(self.routes.exchange(id), &spec, dialect)?;
        if self.routes.exchange(id).tag == 0 {
            self.tag_exchange(id, spec.tag);
        }
        Ok(id)
    }

    /// One of the broker's own exchanges, even one that not every vhost has.
    pub fn built_in_exchange(&mut self, name: &str, kind: ExchangeType) -> ExchangeId {
        let found = self.routes.find_exchange(name);
        found.unwrap_or_else(|| self.routes_mut().add_exchange(predeclared_spec(name, kind)))
    }

    pub fn tag_exchange(&mut self, id: ExchangeId, tag: Tag) {
        if self.routes.exchange(id).tag != tag {
            self.routes_mut().tag_exchange(id, tag);
        }
    }

    pub fn declare_exchange_passively(&self, name: &str) -> Result<ExchangeId, Refusal> {
        let name = clean(name);
        check_not_default(&name)?;
        self.existing_exchange(&name)
    }

    pub fn delete_exchange(&mut self, name: &str, if_unused: bool) -> Result<(), Refusal> {
        let name = clean(name);
        check_not_default(&name)?;
        check_unreserved(&name)?;
        let Some(id) = self.routes.find_exchange(&name) else {
            return Ok(());
        };
        let exchange = Destination::Exchange(id);
        let bound_to = self.routes.dialect().incoming_bindings_are_use
            && self.routes.bindings_to(exchange).next().is_some();
        if if_unused && (bound_to || self.routes.has_bindings(id)) {
            let reason = format!("The exchange {} still has bindings.", code(&name));
            return Err(Refusal::precondition(reason));
        }
        self.remove_with_bindings(exchange, Cause::Asked);
        Ok(())
    }

    pub fn declare_queue(&mut self, mut spec: QueueSpec) -> Result<QueueId, Refusal> {
        spec.name = without_line_breaks(&spec.name);
        spec.durable &= !spec.exclusive;
        let (dialect, default_type) = (self.routes.dialect(), self.routes.default_queue_type());
        let id = if let Some(id) = self.routes.find_queue(&spec.name) {
            if spec.exclusive != self.routes.queue(id).exclusive {
                let reason = format!(
                    "The queue {} already exists, with a different `exclusive`.",
                    code(&spec.name)
                );
                return Err(Refusal::locked(reason));
            }
            check_same_queue(self.routes.queue(id), &spec, dialect, default_type)?;
            id
        } else {
            validate_queue(&spec, dialect, default_type)?;
            self.queue_labels.push((spec.tag, spec.name.clone()));
            let id = self.routes_mut().add_queue(spec);
            let ready = Ready::new(
                self.routes
                    .settings(id)
                    .is_quorum()
                    .then_some(dialect.quorum_priorities),
            );
            self.queues.push(Rc::new(Queue {
                ready,
                ..Queue::default()
            }));
            id
        };
        self.renew_lease(id);
        Ok(id)
    }

    pub fn declare_queue_passively(&mut self, name: &str) -> Result<QueueId, Refusal> {
        let id = self.existing_queue(&clean(name))?;
        self.renew_lease(id);
        Ok(id)
    }

    /// Returns how many ready messages went with it.
    pub fn delete_queue(
        &mut self,
        name: &str,
        if_unused: bool,
        if_empty: bool,
    ) -> Result<u64, Refusal> {
        let Some(id) = self.routes.find_queue(&clean(name)) else {
            return Ok(0);
        };
        if self.routes.settings(id).is_quorum() && (if_unused || if_empty) {
            let reason = "A quorum queue cannot be deleted with `if_unused` or `if_empty`.".into();
            return Err(Refusal::not_implemented(reason));
        }
        let counts = self.counts(id);
        let refuse =
            |what| Refusal::precondition(format!("The queue {} still has {what}.", code(name)));
        if self.routes.settings(id).is_stream() {
            // It heeds neither condition, and does not say what it held.
            self.remove_queue(id, Cause::Asked);
            return Ok(0);
        }
        if if_empty && counts.ready > 0 {
            return Err(refuse("messages"));
        }
        if if_unused && counts.consumers > 0 {
            return Err(refuse("consumers"));
        }
        self.remove_queue(id, Cause::Asked);
        Ok(counts.ready)
    }

    /// For an exclusive queue whose connection has closed. It may be gone already.
    pub fn disown(&mut self, id: QueueId) {
        if self.queues.get(id.0).is_some() {
            self.remove_queue(id, Cause::OwnerLeft);
        }
    }

    /// Drops the ready messages, and returns how many there were.
    pub fn purge(&mut self, name: &str) -> Result<u64, Refusal> {
        let id = self.existing_queue(&clean(name))?;
        if self.routes.settings(id).is_stream() {
            return Err(Refusal::not_implemented(
                "A stream cannot be purged.".into(),
            ));
        }
        let count = self.discard_ready(id, DropReason::Purged);
        self.review(id, self.routes.clone().settings(id));
        Ok(count)
    }

    /// Binding again returns the first binding, with its tag.
    pub fn bind(&mut self, spec: BindingSpec) -> Result<BindingId, Refusal> {
        Ok(self.bind_and_replay(spec)?.0)
    }

    /// Also says whether a recent history found a queue for all its messages.
    pub fn bind_and_replay(&mut self, spec: BindingSpec) -> Result<(BindingId, bool), Refusal> {
        let spec = clean_ends(&spec);
        check_ends(&spec)?;
        let from = self.existing_exchange(&spec.source)?;
        let to = match spec.destination_kind {
            DestinationKind::Exchange => {
                Destination::Exchange(self.existing_exchange(&spec.destination)?)
            }
            DestinationKind::Queue => Destination::Queue(self.existing_queue(&spec.destination)?),
        };
        validate_binding(
            self.routes.exchange(from).kind,
            &spec,
            self.routes.dialect(),
        )?;
        let is_classic = matches!(to, Destination::Queue(id) if self.routes.settings(id).kind == QueueType::Classic);
        if self.routes.exchange(from).kind == ExchangeType::LocalRandom && !is_classic {
            let reason = "Only a classic queue can be bound to an `x-local-random` exchange.";
            return Err(Refusal::precondition(reason.into()));
        }
        let replays =
            self.histories.contains_key(&from) && self.routes.find_binding(&spec).is_none();
        let id = self.routes_mut().add_binding(from, to, spec)?;
        Ok((id, !replays || self.replay(from, to)))
    }

    pub fn unbind(&mut self, spec: &BindingSpec) -> Result<(), Refusal> {
        let spec = clean_ends(spec);
        check_ends(&spec)?;
        if let Some(id) = self.routes.find_binding(&spec)
            && let Some(unused) = self.remove_binding(id, Cause::Asked)
        {
            self.remove_with_bindings(unused, Cause::AutoDeleted);
        }
        Ok(())
    }

    fn existing_exchange(&self, name: &str) -> Result<ExchangeId, Refusal> {
        self.routes
            .find_exchange(name)
            .ok_or_else(|| Refusal::not_found("exchange", name))
    }

    pub(super) fn existing_queue(&self, name: &str) -> Result<QueueId, Refusal> {
        self.routes
            .find_queue(name)
            .ok_or_else(|| Refusal::not_found("queue", name))
    }

    pub(super) fn remove_queue(&mut self, id: QueueId, cause: Cause) {
        let reason = match cause {
            Cause::Restart => DropReason::Restart,
            _ => DropReason::QueueDeleted,
        };
        for consumer in std::mem::take(&mut self.queues.at_mut(id.0).channels) {
            self.unsubscribe(consumer, Cause::EndDeleted);
            for (_, copy) in self.consumers.at(consumer.0).unacked.clone() {
                match self.routes.settings(id).is_stream() {
                    true => self.held -= 1,
                    false => self.discard(id, copy, reason),
                }
            }
        }
        self.discard_ready(id, reason);
        self.queues.at_mut(id.0).lease = None;
        self.set_timer(id);
        self.queues.take(id.0);
        self.remove_with_bindings(Destination::Queue(id), cause);
    }

    /// Also removes each auto-delete exchange that this leaves with nothing to route to.
    pub(super) fn remove_with_bindings(&mut self, first: Destination, cause: Cause) {
        let auto_deletes = cause != Cause::Restart || !self.routes.dialect().restart_rebinds;
        let mut doomed = vec![(first, cause)];
        while let Some((target, cause)) = doomed.pop() {
            if !self.routes.contains(target) {
                continue;
            }
            let mut bindings: Vec<_> = self.routes.bindings_to(target).collect();
            let (entity, tag) = match target {
                Destination::Queue(id) => (Entity::Queue(id), self.routes.queue(id).tag),
                Destination::Exchange(id) => {
                    self.histories.remove(&id);
                    bindings.extend(self.routes.bindings_from(id));
                    (Entity::Exchange(id), self.routes.exchange(id).tag)
                }
            };
            self.events.push(Event::Removed { entity, tag, cause });
            for id in bindings {
                // A binding from an exchange to itself is listed twice.
                if self.routes.contains_binding(id) {
                    let unused = self
                        .remove_binding(id, Cause::EndDeleted)
                        .filter(|_| auto_deletes);
                    doomed.extend(unused.map(|exchange| (exchange, Cause::AutoDeleted)));
                }
            }
            self.routes_mut().remove(target);
        }
    }

    /// Returns its source, if that must now be auto-deleted.
    fn remove_binding(&mut self, id: BindingId, cause: Cause) -> Option<Destination> {
        let source = self.routes.source(id);
        let tag = self.routes.binding(id).tag;
        self.events.push(Event::Removed {
            entity: Entity::Binding(id),
            tag,
            cause,
        });
        self.routes_mut().remove_binding(id);
        let unused = self.routes.exchange(source).auto_delete && !self.routes.has_bindings(source);
        unused.then_some(Destination::Exchange(source))
    }
}
