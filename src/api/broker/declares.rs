//! The steps that declare and bind.

use super::connections::DIRECT_REPLY;
use super::{Broker, Failure};
use crate::api::outcome::Pairs;
use crate::broker::{
    BindingSpec, DestinationKind, ExchangeSpec, ExchangeType, QueueSpec, Refusal, Text, Value,
};
use crate::document::code;
use crate::document::saved::Fields;

impl Broker {
    pub(super) fn declare_exchange(&mut self, step: &mut Fields) -> Result<(), Failure> {
        let (name, kind) = (step.required_text("name")?, step.text("type", "direct")?);
        let mut spec = ExchangeSpec {
            name: name.into(),
            durable: step.flag("durable", true)?,
            auto_delete: step.flag("auto_delete", false)?,
            internal: step.flag("internal", false)?,
            delayed: &*kind == ExchangeSpec::DELAYED_TYPE,
            arguments: step.table("arguments")?,
            ..ExchangeSpec::default()
        };
        if step.flag("passive", false)? {
            self.core.declare_exchange_passively(name)?;
            return Ok(());
        }
        let found = match spec.delayed {
            true => spec
                .arguments
                .text("x-delayed-type")
                .and_then(ExchangeType::from_name),
            false => ExchangeType::from_name(&kind),
        };
        spec.kind = found.ok_or_else(|| {
            Refusal::precondition(match spec.delayed {
                true => "`x-delayed-type` must name another exchange type.".into(),
                false => format!("There is no exchange type {}.", code(&kind)),
            })
        })?;
        spec.delayed |= self.core.routes().dialect().delays_on_publish
            && spec.arguments.get("x-delayed-exchange") == Some(&Value::Bool(true));
        self.core.declare_exchange(spec)?;
        Ok(())
    }

    pub(super) fn declare_queue(
        &mut self,
        step: &mut Fields,
        connection: Option<&str>,
    ) -> Result<Pairs, Failure> {
        let (name, is_passive) = (step.required_text("name")?, step.flag("passive", false)?);
        let server_named = name.is_empty() && !is_passive;
        let spec = QueueSpec {
            tag: 0,
            name: if server_named {
                self.made_up_name(step)?
            } else {
                name.into()
            },
            durable: step.flag("durable", true)?,
            auto_delete: step.flag("auto_delete", false)?,
            exclusive: step.flag("exclusive", false)?,
            server_named,
            arguments: step.table("arguments")?,
        };
        let counts = |ready: u64, consumers: u64| -> Pairs {
            vec![
                ("message_count", ready.into()),
                ("consumer_count", consumers.into()),
            ]
        };
        if name.starts_with(DIRECT_REPLY) {
            // That is how a server asks whether its client still waits.
            return match self.addresses.get(name) {
                Some(None) => Err(Refusal::not_found("queue", name).into()),
                None if name != DIRECT_REPLY => Err(Refusal::not_found("queue", name).into()),
                _ => Ok(counts(0, 1)),
            };
        }
        self.check_access(&spec.name, connection)?;
        let id = match is_passive {
            true => self.core.declare_queue_passively(&spec.name)?,
            false => self.core.declare_queue(spec)?,
        };
        if self.core.routes().queue(id).exclusive {
            self.own(id, connection);
        }
        let mut pairs = counts(self.core.counts(id).ready, self.core.reported_consumers(id));
        pairs.extend(server_named.then(|| ("queue", (**self.core.queue_name(id)).into())));
        Ok(pairs)
    }

    /// A server-named queue goes by its label, if the step gives one.
    fn made_up_name(&self, step: &mut Fields) -> Result<Text, Failure> {
        match step.optional_text("as")? {
            Some(label) if label.is_empty() || self.core.routes().find_queue(label).is_some() => {
                Err(step.must_be("as", "a label that no queue has").into())
            }
            Some(label) => Ok(label.into()),
            None => Ok(format!("amq.gen-{}", self.core.queues_declared() + 1).into()),
        }
    }

    pub(super) fn bind(
        &mut self,
        spec: BindingSpec,
        connection: Option<&str>,
    ) -> Result<(), Refusal> {
        if spec.destination_kind == DestinationKind::Queue
            && !spec.source.is_empty()
            && self.core.routes().find_exchange(&spec.source).is_some()
        {
            self.check_access(&spec.destination, connection)?;
        }
        match self.core.bind_and_replay(spec)? {
            (_, true) => Ok(()),
            _ => Err(Refusal::internal(
                "The binding was made, but a message from the exchange's history reached no queue."
                    .into(),
            )),
        }
    }
}
