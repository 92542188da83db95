//! The steps in which a client receives messages and settles them.

use std::collections::VecDeque;

use super::connections::DIRECT_REPLY;
use super::held::Held;
use super::{Broker, Effects, Failure};
use crate::broker::{ConsumerId, ConsumerSpec, Refusal, Settle, Text};
use crate::document::saved::Fields;
use crate::document::{code, limits};
use crate::order::Order;

/// What steps call a consumer.
#[derive(Clone)]
pub struct Client {
    /// Without one, it has a channel to itself.
    pub connection: Option<Text>,
    /// Its subscription, and one for each message from `basic.get` that it still holds.
    pub ids: VecDeque<ConsumerId>,
    subscription: Option<ConsumerId>,
    pub held: Held,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Ack,
    Nack,
    Reject,
}

impl Broker {
    pub(super) fn consume(
        &mut self,
        step: &mut Fields,
        connection: Option<&str>,
    ) -> Result<(), Failure> {
        let name = Text::from(step.required_text("consumer")?);
        let spec = ConsumerSpec {
            tag: 0,
            queue: step.required_text("queue")?.into(),
            prefetch: step.whole_up_to("prefetch", limits::PREFETCH)?.unwrap_or(0),
            no_ack: step.flag("no_ack", false)?,
            exclusive: step.flag("exclusive", false)?,
            arguments: step.table("arguments")?,
        };
        self.free_name(&name)?;
        if &*spec.queue == DIRECT_REPLY {
            if !spec.no_ack {
                return Err(Refusal::precondition(
                    "A consumer of direct replies needs `no_ack`.".into(),
                )
                .into());
            }
            if let Some(label) = connection {
                self.listen_for_replies(label, name.clone())?;
            }
            self.client(&name, connection);
            return Ok(());
        }
        self.check_access(&spec.queue, connection)?;
        let id = self.core.consume(spec)?;
        let client = self.client(&name, connection);
        client.subscription = Some(id);
        client.ids.push_back(id);
        self.consumer_names.insert(id, name);
        Ok(())
    }

    /// A consumer that was cancelled, and holds nothing, gives up its name.
    fn free_name(&mut self, name: &Text) -> Result<(), Refusal> {
        let Some(earlier) = self.consumers.get(name) else {
            return Ok(());
        };
        let is_busy = |id: &ConsumerId| {
            self.core.is_subscribed(*id) || self.core.held_by(*id).next().is_some()
        };
        if earlier.ids.iter().any(is_busy) || self.takes_replies(name).is_some() {
            let reason = format!("There is already a consumer named {}.", code(name));
            return Err(Refusal { code: 530, reason });
        }
        if let Some(label) = earlier.connection.clone() {
            self.connection(&label)
                .consumers
                .retain(|other| other != name);
        }
        self.disconnect(std::slice::from_ref(name));
        Ok(())
    }

    /// The label of its connection, if it is that one's consumer of direct replies.
    fn takes_replies(&self, name: &str) -> Option<Text> {
        let label = self.consumers.get(name)?.connection.clone()?;
        let (consumer, _) = self.connections.get(&label)?.replies.as_ref()?;
        (&**consumer == name).then_some(label)
    }

    fn client(&mut self, name: &Text, connection: Option<&str>) -> &mut Client {
        if let Some(label) = connection.filter(|_| !self.consumers.contains_key(name)) {
            self.connection(label).consumers.push(name.clone());
        }
        self.consumers
            .entry(name.clone())
            .or_insert_with(|| Client {
                connection: connection.map(Text::from),
                ids: VecDeque::new(),
                subscription: None,
                held: Held::default(),
            })
    }

    /// A consumer that exists already gets the message over the channel that it has.
    pub(super) fn get(
        &mut self,
        step: &mut Fields,
        connection: Option<&str>,
        effects: &mut Effects,
    ) -> Result<(), Failure> {
        let name = Text::from(step.required_text("consumer")?);
        let spec = ConsumerSpec {
            queue: step.required_text("queue")?.into(),
            no_ack: step.flag("no_ack", false)?,
            ..ConsumerSpec::default()
        };
        let (label, no_ack) = (
            self.client(&name, connection).connection.clone(),
            spec.no_ack,
        );
        let got = self
            .check_access(&spec.queue, label.as_deref())
            .and_then(|()| self.core.get(spec));
        if let Some(id) = got.inspect_err(|_| self.close_channel_of(&name))? {
            self.consumer_names.insert(id, name.clone());
            effects.collect(self);
            match no_ack {
                true => self.forget_get(id),
                false => self.client(&name, None).ids.push_back(id),
            }
        }
        Ok(())
    }

    fn forget_get(&mut self, id: ConsumerId) {
        self.core.disconnect(id);
        self.consumer_names.remove(&id);
    }

    pub(super) fn cancel(&mut self, step: &mut Fields) -> Result<(), Failure> {
        let name = self.known_consumer(step)?;
        if let Some(label) = self.takes_replies(name) {
            self.stop_replies(&label);
        }
        if let Some(id) = self.consumers[name].subscription {
            self.core.cancel(id);
        }
        Ok(())
    }

    pub(super) fn settle(&mut self, step: &mut Fields, answer: Answer) -> Result<(), Failure> {
        let message_id = step.required_text("id")?;
        let multiple = answer != Answer::Reject && step.flag("multiple", false)?;
        let how = match answer {
            Answer::Ack => Settle::Ack,
            _ if step.flag("requeue", true)? => Settle::Requeue,
            _ => Settle::Reject,
        };
        let name = self.known_consumer(step)?;
        let client = self.consumers.get_mut(name);
        let Some((id, tag)) = client.and_then(|it| it.held.find(message_id, &self.core)) else {
            self.close_channel_of(name);
            let reason =
                "The consumer does not hold that message, so the broker closed its channel.";
            return Err(Refusal::precondition(reason.into()).into());
        };
        if !multiple {
            return Ok(self.settle_up_to(id, tag, false, answer, how)?);
        }
        for (id, tag) in self.delivered_up_to(name, tag) {
            self.settle_up_to(id, tag, true, answer, how)?;
        }
        Ok(())
    }

    /// Of each consumer on this one's channel, the last delivery that is no later than `tag`. They
    /// are in the order in which RabbitMQ settles them: gets first, and then by name.
    fn delivered_up_to(&self, name: &str, tag: u64) -> Vec<(ConsumerId, u64)> {
        let own = [Text::from(name)];
        let label = self.consumers[name].connection.as_ref();
        let names = label.map_or(&own[..], |label| &self.connections[label].consumers);
        let ids = names.iter().flat_map(|name| &self.consumers[name].ids);
        let last = |id: &ConsumerId| {
            Some((
                *id,
                self.core
                    .held_by(*id)
                    .take_while(|held| held.0 <= tag)
                    .last()?
                    .0,
            ))
        };
        let mut found: Vec<_> = ids.filter_map(last).collect();
        found.order_by_key(|(id, tag)| {
            let name = &self.consumer_names[id];
            (
                (self.consumers[name].subscription == Some(*id)).then(|| name.clone()),
                *tag,
            )
        });
        found
    }

    fn settle_up_to(
        &mut self,
        id: ConsumerId,
        tag: u64,
        multiple: bool,
        answer: Answer,
        how: Settle,
    ) -> Result<(), Refusal> {
        match (answer, how) {
            (Answer::Reject, Settle::Requeue) => self.core.give_back(id, tag)?,
            _ => self.core.settle(id, tag, multiple, how)?,
        }
        let client = self
            .consumers
            .get_mut(&self.consumer_names[&id])
            .expect("it has a name");
        if client.subscription != Some(id) {
            let place = client.ids.iter().position(|other| *other == id);
            client.ids.remove(place.expect("it was found there"));
            self.forget_get(id);
        }
        Ok(())
    }

    pub(super) fn known_consumer<'a>(&self, step: &mut Fields<'a>) -> Result<&'a str, Failure> {
        let name = step.required_text("consumer")?;
        match self.consumers.contains_key(name) {
            true => Ok(name),
            false => Err(Refusal::not_found("consumer", name).into()),
        }
    }
}
