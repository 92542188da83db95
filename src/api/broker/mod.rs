//! The public `Broker`: one step in, its whole outcome out.

mod connections;
mod consumers;
mod declares;
mod held;
mod publish;
#[cfg(test)]
mod tests;

use std::fmt;

use serde_json::Value as Json;

use super::Error;
use super::outcome::{self, Pairs};
use super::step::{binding, fields, policy};
use crate::broker::{
    self, Budget, COPY_COST, ConsumerId, DestinationKind, Dialect, Event, Fate, Map, PolicyTier,
    QueueId, Reading, Refusal, Text,
};
use crate::document::json::object;
use crate::document::saved::{Fields, ReadError};
use crate::document::{code, limits};
use connections::Connection;
use consumers::{Answer, Client};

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
    consumers: Map<Text, Client>,
    consumer_names: Map<ConsumerId, Text>,
    connections: Map<Text, Connection>,
    /// The connection of each exclusive queue. Steps that name none share one.
    owners: Map<QueueId, Option<Text>>,
    /// Each direct reply address there has been, and the connection that still listens on it.
    addresses: Map<Text, Option<Text>>,
    published: u64,
    /// The exchange and key of the last publish.
    last_address: (Text, Text),
}

/// What a step caused beside its own result.
struct Effects {
    /// By the name of the consumer.
    deliveries: Vec<(Vec<Text>, Json)>,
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

    fn collect(&mut self, broker: &mut Broker) {
        let Broker {
            core,
            consumers,
            consumer_names,
            ..
        } = broker;
        let mut keep_delivery = |event| {
            if let Event::Copy {
                fate: Fate::Delivered(delivery),
                message,
                ..
            } = event
            {
                let name = &consumer_names[&delivery.consumer];
                if let Some(client) = consumers.get_mut(name).filter(|_| !delivery.no_ack) {
                    client.held.add(message.id(), &delivery);
                }
                let json = outcome::delivery(name, &message, delivery.redelivered, delivery.place);
                self.deliveries.push((vec![name.clone()], json));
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

    /// An empty broker of the given dialect: `"rabbitmq"` (4.2), `"rabbitmq-3.13"`, `"rabbitmq-4.3"`
    /// or `"lavinmq"`.
    ///
    /// # Errors
    ///
    /// The dialect is none of those.
    pub fn with_dialect(dialect: &str) -> Result<Self, Error> {
        Ok(Self::from_core(broker::Broker::new(read_dialect(dialect)?)))
    }

    /// `core` must have no consumers, since they would have no names.
    pub(crate) fn from_core(mut core: broker::Broker) -> Self {
        core.take_events();
        Self {
            core,
            consumers: Map::default(),
            consumer_names: Map::default(),
            connections: Map::default(),
            owners: Map::default(),
            addresses: Map::default(),
            published: 0,
            last_address: Default::default(),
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
        effects.collect(self);
        pairs.push(("deliveries", outcome::sorted(effects.deliveries)));
        if effects.abandoned > 0 {
            pairs.push(("abandoned", effects.abandoned.into()));
        }
        Ok(object(pairs))
    }

    fn run(&mut self, step: &mut Fields, effects: &mut Effects) -> Result<Pairs, Failure> {
        use PolicyTier::{Operator, User};
        let (op, connection) = (step.required_text("op")?, step.optional_text("connection")?);
        let core = &mut self.core;
        match op {
            "policy.set" => core.set_policy(User, policy(step)?, Reading::AsWritten)?,
            "policy.clear" => core.clear_policy(User, step.required_text("name")?)?,
            "operator_policy.set" => {
                core.set_policy(Operator, policy(step)?, Reading::AsWritten)?
            }
            "operator_policy.clear" => core.clear_policy(Operator, step.required_text("name")?)?,
            "basic.cancel" => self.cancel(step)?,
            "basic.ack" => self.settle(step, Answer::Ack)?,
            "basic.nack" => self.settle(step, Answer::Nack)?,
            "basic.reject" => self.settle(step, Answer::Reject)?,
            "consumer.disconnect" => {
                let name = self.known_consumer(step)?;
                self.close_channel_of(name);
            }
            "connection.close" => self.close_connection(step.required_text("connection")?),
            "time.advance" => {
                let wait = step
                    .whole_within("ms", 0, i64::MAX)?
                    .ok_or_else(|| step.missing("ms"))?;
                let until = core.now().saturating_add(wait.min(LONGEST_WAIT_MS) as u64);
                while self.core.fire_next_timer(until) {
                    effects.collect(self);
                }
                self.core.advance_to(until);
            }
            "broker.restart" => {
                core.disconnect_all();
                effects.collect(self);
                self.core.restart();
                self.forget_clients();
            }
            "inspect" => {
                return Ok(outcome::inspect(&self.core, &|id| {
                    self.consumer_names[&id].clone()
                }));
            }
            _ => {
                let result = self.send(op, step, connection, effects);
                if let (Err(Failure::Refused(refusal)), Some(label)) = (&result, connection) {
                    self.after_refusal(label, refusal);
                }
                return result;
            }
        }
        Ok(Vec::new())
    }

    /// The steps that go over the channel of the connection that they name.
    fn send(
        &mut self,
        op: &str,
        step: &mut Fields,
        connection: Option<&str>,
        effects: &mut Effects,
    ) -> Result<Pairs, Failure> {
        use DestinationKind::{Exchange, Queue};
        let count = |count: u64| Ok(vec![("message_count", count.into())]);
        match op {
            "basic.publish" => return self.publish(step, connection, effects),
            "exchange.declare" => self.declare_exchange(step)?,
            "exchange.delete" => self
                .core
                .delete_exchange(step.required_text("name")?, step.flag("if_unused", false)?)?,
            "queue.declare" => return self.declare_queue(step, connection),
            "queue.delete" => {
                let (if_unused, if_empty) = (
                    step.flag("if_unused", false)?,
                    step.flag("if_empty", false)?,
                );
                let name = step.required_text("name")?;
                self.check_access(name, connection)?;
                return count(self.core.delete_queue(name, if_unused, if_empty)?);
            }
            "queue.purge" => {
                let name = step.required_text("name")?;
                self.check_access(name, connection)?;
                return count(self.core.purge(name)?);
            }
            "queue.bind" => self.bind(binding(step, Queue)?, connection)?,
            "exchange.bind" => self.bind(binding(step, Exchange)?, connection)?,
            "queue.unbind" => self.core.unbind(&binding(step, Queue)?)?,
            "exchange.unbind" => self.core.unbind(&binding(step, Exchange)?)?,
            "basic.consume" => self.consume(step, connection)?,
            "basic.get" => self.get(step, connection, effects)?,
            _ => return Err(ReadError(format!("There is no `op` named {}.", code(op))).into()),
        }
        Ok(Vec::new())
    }
}

pub(super) fn read_dialect(name: &str) -> Result<Dialect, Error> {
    let plain = name.trim().to_ascii_lowercase();
    Dialect::from_name(&plain.replace("rabbitmq-4.2", "rabbitmq")).ok_or_else(|| {
        let known = Dialect::ALL.map(|known| code(known.name())).join(", ");
        Error::new(format!(
            "The dialect must be one of {known}, not {}.",
            code(name)
        ))
    })
}
