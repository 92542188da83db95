//! The public `Broker`: one step in, its whole outcome out.

#[cfg(test)]
mod tests;

use std::fmt;
use std::rc::Rc;

use serde_json::Value as Json;

use super::Error;
use super::outcome::{self, Pairs};
use super::step::{binding, fields, message};
use crate::broker::{
    self, Budget, COPY_COST, ConsumerId, ConsumerSpec, Delivery, DestinationKind, Dialect, Event,
    ExchangeSpec, ExchangeType, Fate, Map, Message, PolicySpec, PublishResult, QueueSpec, Refusal,
    Settle, Text,
};
use crate::document::json::object;
use crate::document::saved::{Fields, ReadError};
use crate::document::{code, limits};

/// The longest `time.advance`, so that the clock cannot run out: about 285,000 years.
const LONGEST_WAIT_MS: i64 = 1 << 53;

/// The deaths and copies that one step's dead letters may cost.
const COPIES_PER_STEP: usize = 400_000;
/// Lets a full broker's messages all die, and go on to die again.
const COPIES_PER_HELD: usize = 6;

/// A model of one virtual host of a broker, with a clock that moves only when told to.
///
/// ```
/// use amqp_playground::Broker;
/// use serde_json::json;
///
/// let mut broker = Broker::new();
/// broker.apply(&json!({"op": "queue.declare", "name": "lights"}))?;
/// broker.apply(&json!({
///     "op": "queue.bind", "source": "amq.topic", "destination": "lights", "routing_key": "#.light"
/// }))?;
/// let outcome = broker.apply(&json!({
///     "op": "basic.publish", "exchange": "amq.topic", "routing_key": "house.garage.light"
/// }))?;
/// assert_eq!(outcome["routed"], json!(["lights"]));
/// # Ok::<(), amqp_playground::Error>(())
/// ```
#[derive(Clone)]
pub struct Broker {
    core: broker::Broker,
    consumers: Map<Text, ConsumerId>,
    consumer_names: Map<ConsumerId, Text>,
    published: u64,
}

/// What a step caused beside its own result.
struct Effects {
    deliveries: Vec<(Delivery, Rc<Message>)>,
    /// Dead letters that were given up, for want of budget or of room.
    abandoned: u64,
    budget: Budget,
}

impl Effects {
    fn new(core: &broker::Broker) -> Self {
        let copies = COPIES_PER_STEP + COPIES_PER_HELD * core.held() as usize;
        Self {
            deliveries: Vec::new(),
            abandoned: 0,
            budget: Budget::new(COPY_COST * copies),
        }
    }

    fn collect(&mut self, core: &mut broker::Broker) {
        let mut keep_delivery = |event| {
            if let Event::Copy {
                fate: Fate::Delivered(delivery),
                message,
                ..
            } = event
            {
                self.deliveries.push((delivery, message));
            }
        };
        self.abandoned +=
            core.run_dead_letters(&self.budget, limits::HELD_MESSAGES, &mut keep_delivery);
    }
}

enum Failure {
    /// No client could have sent it.
    Malformed(ReadError),
    Refused(Refusal),
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        Self::Malformed(error)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl Default for Broker {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Broker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Broker").finish_non_exhaustive()
    }
}

impl Broker {
    /// An empty broker that behaves as RabbitMQ 4.2 does.
    pub fn new() -> Self {
        Self::from_core(broker::Broker::new(Dialect::RabbitMq))
    }

    /// An empty broker of the given dialect: `"rabbitmq"` or `"lavinmq"`.
    ///
    /// # Errors
    ///
    /// The dialect is neither of those.
    pub fn with_dialect(dialect: &str) -> Result<Self, Error> {
        let Some(found) = Dialect::from_name(&dialect.trim().to_ascii_lowercase()) else {
            let known = Dialect::ALL.map(|known| code(known.name())).join(" or ");
            let given = code(dialect);
            return Err(Error::new(format!(
                "The dialect must be {known}, not {given}."
            )));
        };
        Ok(Self::from_core(broker::Broker::new(found)))
    }

    /// `core` must have no consumers, since they would have no names.
    pub(crate) fn from_core(mut core: broker::Broker) -> Self {
        core.take_events();
        Self {
            core,
            consumers: Map::default(),
            consumer_names: Map::default(),
            published: 0,
        }
    }

    /// Runs one step until nothing more can happen, and returns its outcome. What a broker would
    /// refuse is an outcome too, with `"ok": false` and the reply code as `"error"`.
    /// `tests/conformance/README.md` lists the steps and their outcomes.
    ///
    /// # Errors
    ///
    /// The step is malformed: its `op` is unknown, or a field is missing or of the wrong type.
    /// The broker is then unchanged.
    pub fn apply(&mut self, step: &Json) -> Result<Json, Error> {
        let mut effects = Effects::new(&self.core);
        let mut step = fields(step, "A step").map_err(Error::unreadable)?;
        let mut pairs = match self.run(&mut step, &mut effects) {
            Err(Failure::Malformed(error)) => return Err(Error::unreadable(error)),
            Err(Failure::Refused(Refusal { code, reason })) => {
                vec![
                    ("ok", false.into()),
                    ("error", code.into()),
                    ("note", reason.into()),
                ]
            }
            Ok(mut pairs) => {
                pairs.push(("ok", true.into()));
                pairs
            }
        };
        effects.collect(&mut self.core);
        let deliveries = effects.deliveries.iter().map(|(delivery, message)| {
            let name = &self.consumer_names[&delivery.consumer];
            (
                vec![name.clone()],
                outcome::delivery(name, message, delivery.redelivered),
            )
        });
        pairs.push(("deliveries", outcome::sorted(deliveries.collect())));
        if effects.abandoned > 0 {
            pairs.push(("abandoned", effects.abandoned.into()));
        }
        Ok(object(pairs))
    }

    fn run(&mut self, step: &mut Fields, effects: &mut Effects) -> Result<Pairs, Failure> {
        use DestinationKind::{Exchange, Queue};
        let core = &mut self.core;
        let count = |count: u64| Ok(vec![("message_count", count.into())]);
        match step.required_text("op")? {
            "exchange.declare" => self.declare_exchange(step)?,
            "exchange.delete" => {
                core.delete_exchange(step.required_text("name")?, step.flag("if_unused", false)?)?
            }
            "queue.declare" => return self.declare_queue(step),
            "queue.delete" => {
                let if_unused = step.flag("if_unused", false)?;
                let if_empty = step.flag("if_empty", false)?;
                return count(core.delete_queue(
                    step.required_text("name")?,
                    if_unused,
                    if_empty,
                )?);
            }
            "queue.purge" => return count(core.purge(step.required_text("name")?)?),
            "queue.bind" => _ = core.bind(binding(step, Queue)?)?,
            "queue.unbind" => core.unbind(&binding(step, Queue)?)?,
            "exchange.bind" => _ = core.bind(binding(step, Exchange)?)?,
            "exchange.unbind" => core.unbind(&binding(step, Exchange)?)?,
            "policy.set" => core.set_policy(PolicySpec {
                name: step.required_text("name")?.into(),
                pattern: step.required_text("pattern")?.into(),
                apply_to: step.text("apply-to", "all")?,
                priority: step.whole("priority")?.unwrap_or(0),
                definition: step.table("definition")?,
            })?,
            "policy.clear" => core.clear_policy(step.required_text("name")?)?,
            "basic.publish" => return self.publish(step),
            "basic.consume" => self.consume(step)?,
            "basic.cancel" => {
                let consumer = self.consumer(step)?;
                self.core.cancel(consumer);
            }
            "basic.ack" => self.settle(step, Settle::Ack)?,
            "basic.nack" => match step.flag("requeue", true)? {
                true => self.settle(step, Settle::Requeue)?,
                false => self.settle(step, Settle::Reject)?,
            },
            "consumer.disconnect" => {
                let consumer = self.consumer(step)?;
                self.core.disconnect(consumer);
                self.forget(consumer);
            }
            "time.advance" => {
                let wait = step
                    .whole_within("ms", 0, i64::MAX)?
                    .ok_or_else(|| step.missing("ms"))?;
                let until = core.now().saturating_add(wait.min(LONGEST_WAIT_MS) as u64);
                while core.fire_next_timer(until) {
                    effects.collect(core);
                }
                core.advance_to(until);
            }
            "broker.restart" => {
                core.disconnect_all();
                effects.collect(core);
                core.restart();
                self.consumers.clear();
                self.consumer_names.clear();
            }
            "inspect" => {
                return Ok(outcome::inspect(&self.core, &|id| {
                    self.consumer_names[&id].clone()
                }));
            }
            op => return Err(ReadError(format!("There is no `op` named {}.", code(op))).into()),
        }
        Ok(Vec::new())
    }

    fn declare_exchange(&mut self, step: &mut Fields) -> Result<(), Failure> {
        let (name, kind) = (step.required_text("name")?, step.text("type", "direct")?);
        let spec = ExchangeSpec {
            name: name.into(),
            durable: step.flag("durable", true)?,
            auto_delete: step.flag("auto_delete", false)?,
            internal: step.flag("internal", false)?,
            arguments: step.table("arguments")?,
            ..ExchangeSpec::default()
        };
        if step.flag("passive", false)? {
            self.core.declare_exchange_passively(name)?;
            return Ok(());
        }
        let unknown =
            || Refusal::precondition(format!("There is no exchange type {}.", code(&kind)));
        let kind = ExchangeType::from_name(&kind).ok_or_else(unknown)?;
        self.core.declare_exchange(ExchangeSpec { kind, ..spec })?;
        Ok(())
    }

    fn declare_queue(&mut self, step: &mut Fields) -> Result<Pairs, Failure> {
        let spec = QueueSpec {
            tag: 0,
            name: step.required_text("name")?.into(),
            durable: step.flag("durable", true)?,
            auto_delete: step.flag("auto_delete", false)?,
            arguments: step.table("arguments")?,
        };
        let id = match step.flag("passive", false)? {
            true => self.core.declare_queue_passively(&spec.name)?,
            false => self.core.declare_queue(spec)?,
        };
        Ok(vec![
            ("message_count", self.core.counts(id).ready.into()),
            ("consumer_count", self.core.reported_consumers(id).into()),
        ])
    }

    fn publish(&mut self, step: &mut Fields) -> Result<Pairs, Failure> {
        let message = Rc::new(message(step, self.published + 1)?);
        self.published += 1;
        let routing = self.core.route(&message)?;
        if self.core.held() + routing.queues.len() as u64 > limits::HELD_MESSAGES {
            let limit = crate::document::grouped(limits::HELD_MESSAGES);
            let reason = format!("The broker is full: it holds {limit} messages at most.");
            return Err(Refusal { code: 506, reason }.into());
        }
        let routed = outcome::queue_names(self.core.routes(), &routing.queues);
        let ended = self.core.enqueue(&message, &routing);
        Ok(vec![
            ("routed", routed),
            ("returned", (ended == PublishResult::Returned).into()),
            ("nacked", (ended == PublishResult::Nacked).into()),
        ])
    }

    fn consume(&mut self, step: &mut Fields) -> Result<(), Failure> {
        let name = Text::from(step.required_text("consumer")?);
        let spec = ConsumerSpec {
            tag: 0,
            queue: step.required_text("queue")?.into(),
            prefetch: step.whole_up_to("prefetch", limits::PREFETCH)?.unwrap_or(0),
            no_ack: step.flag("no_ack", false)?,
            exclusive: step.flag("exclusive", false)?,
            arguments: step.table("arguments")?,
        };
        if let Some(&earlier) = self.consumers.get(&name) {
            if self.core.is_subscribed(earlier) || self.core.held_by(earlier).next().is_some() {
                let reason = format!("There is already a consumer named {}.", code(&name));
                return Err(Refusal { code: 530, reason }.into());
            }
            self.core.disconnect(earlier);
            self.forget(earlier);
        }
        let id = self.core.consume(spec)?;
        self.consumers.insert(name.clone(), id);
        self.consumer_names.insert(id, name);
        Ok(())
    }

    fn settle(&mut self, step: &mut Fields, how: Settle) -> Result<(), Failure> {
        let (id, multiple) = (step.required_text("id")?, step.flag("multiple", false)?);
        let consumer = self.consumer(step)?;
        let held = self
            .core
            .held_by(consumer)
            .find(|(_, copy)| copy.message.message_id.as_deref() == Some(id));
        // No delivery has the tag 0.
        let tag = held.map_or(0, |(tag, _)| tag);
        let result = self.core.settle(consumer, tag, multiple, how);
        if result.is_err() {
            self.forget(consumer);
        }
        Ok(result?)
    }

    fn consumer(&self, step: &mut Fields) -> Result<ConsumerId, Failure> {
        let name = step.required_text("consumer")?;
        let id = self.consumers.get(name);
        Ok(*id.ok_or_else(|| Refusal::not_found("consumer", name))?)
    }

    fn forget(&mut self, consumer: ConsumerId) {
        if let Some(name) = self.consumer_names.remove(&consumer) {
            self.consumers.remove(&name);
        }
    }
}
