//! Reading what is particular to each kind of node, and messages.

use serde_json::Value as Json;

use super::fields::Fields;
use super::repair::{Directory, Repairs};
use super::{DEVICES, RATE_PARTS, REACTIONS, ReadError, default, rounded, services};
use crate::broker::{StreamOffset, Text};
use crate::document::{
    Actuator, Consumer, Device, Draft, Exchange, Kind, Producer, Queue, Reaction, code, limits,
};

pub fn kind(
    kind: &str,
    fields: &mut Fields,
    directory: &Directory,
    repairs: &mut Repairs,
) -> Result<Kind, ReadError> {
    Ok(match kind {
        "producer" => Kind::Producer(producer(fields, directory, repairs)?),
        "exchange" => Kind::Exchange(Exchange {
            type_name: fields.text("type", default::EXCHANGE_TYPE)?,
            durable: fields.flag("durable", true)?,
            auto_delete: fields.flag("auto_delete", false)?,
            internal: fields.flag("internal", false)?,
            arguments: fields.table("arguments")?,
            undeclared: fields.flag("undeclared", false)?,
        }),
        "queue" => Kind::Queue(Queue {
            durable: fields.flag("durable", true)?,
            auto_delete: fields.flag("auto_delete", false)?,
            exclusive: fields.flag("exclusive", false)?,
            server_named: fields.flag("server_named", false)?,
            arguments: fields.table("arguments")?,
            undeclared: fields.flag("undeclared", false)?,
        }),
        "consumer" => Kind::Consumer(consumer(fields, directory, repairs)?),
        "note" => Kind::Note(fields.text("text", "")?),
        _ => Kind::House,
    })
}

fn producer(
    fields: &mut Fields,
    directory: &Directory,
    repairs: &mut Repairs,
) -> Result<Producer, ReadError> {
    let exchanges = directory.find_all(fields, "exchanges", "exchange", repairs)?;
    let usual = exchanges.first().map_or("", |(_, name)| name);
    let mut messages = Vec::new();
    for json in fields.list("messages", limits::SCRIPT_MESSAGES)? {
        let place = format!("message {} of {}", messages.len() + 1, fields.place);
        let mut fields = Fields::new(json, place)?;
        messages.push(draft(&mut fields, usual)?);
        fields.finish(repairs);
    }
    let rates = (limits::LEAST_RATE, limits::RATE);
    let rate = fields.amount("rate", default::RATE, rates, repairs)?;
    Ok(Producer {
        exchanges: exchanges.iter().map(|(id, _)| *id).collect(),
        messages,
        rate: rounded(rate, RATE_PARTS),
        repeat: fields.flag("repeat", false)?,
        estimate: fields.flag("estimate", false)?,
    })
}

/// A message on its own, whose exchange is the default one unless it names another.
/// Fields that mean nothing here are passed over, so that a `basic.publish` step is a message too.
pub fn draft_from_json(json: &Json) -> Result<Draft, ReadError> {
    let mut fields = Fields::new(json, "the message".into())?;
    let draft = draft(&mut fields, "")?;
    let means_key = |name: &&String| name.to_ascii_lowercase().ends_with("key");
    match fields.unknown().find(means_key) {
        Some(name) => Err(format!("A message has `routing_key`, not {}.", code(name)).into()),
        None => Ok(draft),
    }
}

fn draft(fields: &mut Fields, usual_exchange: &str) -> Result<Draft, ReadError> {
    let exchange = fields.short_text("exchange", usual_exchange)?;
    let mut draft = fields.draft(exchange)?;
    fields.check_length("routing_key", &draft.routing_key)?;
    draft.size = fields.whole_up_to("size", u32::MAX)?;
    Ok(draft)
}

fn consumer(
    fields: &mut Fields,
    directory: &Directory,
    repairs: &mut Repairs,
) -> Result<Consumer, ReadError> {
    let queues = directory.find_all(fields, "queues", "queue", repairs)?;
    Ok(Consumer {
        queues: queues.iter().map(|(id, _)| *id).collect(),
        work_ms: fields.count("work_ms", 0, limits::WORK_MS, repairs)?,
        auto_ack: fields.flag("auto_ack", true)?,
        prefetch: fields.count("prefetch", 0, limits::PREFETCH, repairs)?,
        priority: fields.whole("priority")?.unwrap_or(0),
        offset: offset(fields)?,
        reaction: reaction(fields, repairs)?,
        publishes: services::read_publishes(fields, repairs)?,
        give_up: services::read_give_up(fields, repairs)?,
        actuator: actuator(fields, repairs)?,
        wants: wants(fields)?,
    })
}

fn offset(fields: &mut Fields) -> Result<StreamOffset, ReadError> {
    if fields.get("offset").is_some_and(Json::is_number) {
        let number = fields.whole_within("offset", 0, i64::MAX)?;
        return Ok(StreamOffset::At(number.unwrap_or(0) as u64));
    }
    let word = fields.word("offset", &StreamOffset::WORDS)?;
    Ok(word.and_then(StreamOffset::from_word).unwrap_or_default())
}

fn reaction(fields: &mut Fields, repairs: &mut Repairs) -> Result<Reaction, ReadError> {
    Ok(match fields.word("reaction", &REACTIONS)? {
        Some("reject") => Reaction::Reject,
        Some("requeue") => Reaction::Requeue,
        Some("ask") => Reaction::Ask,
        Some("fail") => Reaction::Fail {
            percent: fields.count("fail_percent", default::FAIL_PERCENT.into(), 100, repairs)?
                as u8,
            requeue: fields.flag("fail_requeue", false)?,
        },
        Some("fail_first") => Reaction::FailFirst {
            attempts: fields.count(
                "fail_attempts",
                default::FAIL_ATTEMPTS,
                limits::ATTEMPTS,
                repairs,
            )?,
            requeue: fields.flag("fail_requeue", false)?,
        },
        _ => Reaction::Ack,
    })
}

fn actuator(consumer: &mut Fields, repairs: &mut Repairs) -> Result<Option<Actuator>, ReadError> {
    let Some(json) = consumer.get("actuator") else {
        return Ok(None);
    };
    let mut fields = Fields::new(json, format!("the actuator of {}", consumer.place))?;
    let actuator = Actuator {
        room: fields.text("room", "")?,
        device: match fields.word("device", &DEVICES)? {
            Some("door") => Device::Door,
            Some("irrigation") => Device::Irrigation,
            _ => Device::Light,
        },
    };
    fields.finish(repairs);
    Ok(Some(actuator))
}

fn wants(fields: &mut Fields) -> Result<Vec<Text>, ReadError> {
    let mut patterns = Vec::new();
    for json in fields.list("wants", limits::WANTED_KEYS)? {
        let pattern = json.as_str();
        let pattern = pattern.ok_or_else(|| fields.must_be("wants", "a list of texts"))?;
        fields.check_length("wants", pattern)?;
        patterns.push(pattern.into());
    }
    Ok(patterns)
}
