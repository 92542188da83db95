//! A document as JSON, without the fields that have their default.
//!
//! Each struct is taken apart in full, so that a new field cannot go unsaved unnoticed.

use serde_json::Value as Json;

use super::services::{write_give_up, write_publish};
use super::{MARKER, POSITION_PARTS, RATE_PARTS, default, rounded, version};
use crate::broker::{Map, PolicySpec, StreamOffset, Table};
use crate::document::json::{number_to_json, table_to_json, value_to_json};
use crate::document::{
    Actuator, Binding, Consumer, Device, Document, Draft, Exchange, Id, Kind, Node, Producer,
    Queue, Reaction, Settings,
};

#[derive(Default)]
pub(super) struct Object(serde_json::Map<String, Json>);

impl Object {
    fn put(&mut self, name: &str, json: Json) {
        self.0.insert(name.into(), json);
    }

    fn optional(&mut self, name: &str, json: Option<Json>) {
        if let Some(json) = json {
            self.put(name, json);
        }
    }

    pub(super) fn text(&mut self, name: &str, text: &str, default: &str) {
        self.optional(name, (text != default).then(|| text.into()));
    }

    pub(super) fn flag(&mut self, name: &str, flag: bool, default: bool) {
        self.optional(name, (flag != default).then_some(flag.into()));
    }

    fn whole(&mut self, name: &str, number: i64, default: i64) {
        self.optional(name, (number != default).then_some(number.into()));
    }

    pub(super) fn table(&mut self, name: &str, table: &Table) {
        self.optional(name, (!table.is_empty()).then(|| table_to_json(table)));
    }

    fn list(&mut self, name: &str, items: Vec<Json>) {
        self.optional(name, (!items.is_empty()).then_some(Json::Array(items)));
    }

    pub(super) fn done(self) -> Json {
        Json::Object(self.0)
    }
}

struct Writer<'a> {
    document: &'a Document,
    /// By kind and name, the node that a reader would find.
    named: Map<(&'static str, &'a str), Id>,
}

pub fn to_json(document: &Document) -> Json {
    let Document {
        settings,
        nodes,
        bindings,
        policies,
        operator_policies,
        exercise,
        expectations,
    } = document;
    let Settings {
        title,
        dialect,
        vhost,
        vhost_metadata,
        default_queue_type,
        travel_ms,
        seed,
    } = settings;
    let mut named = Map::default();
    for (id, node) in nodes {
        named.entry((node.kind.noun(), &*node.name)).or_insert(*id);
    }
    let writer = Writer { document, named };

    let mut out = Object::default();
    out.text("title", title, "");
    out.text("broker", dialect.name(), default::BROKER);
    out.text("vhost", vhost, default::VHOST);
    out.optional("vhost_metadata", vhost_metadata.as_ref().map(table_to_json));
    out.text("default_queue_type", default_queue_type.name(), "classic");
    out.whole("travel_ms", (*travel_ms).into(), default::TRAVEL_MS.into());
    out.whole("seed", (*seed).into(), default::SEED.into());
    let nodes = nodes.iter().map(|(id, node)| writer.node(*id, node));
    out.list("nodes", nodes.collect());
    let bindings = bindings
        .iter()
        .map(|(id, binding)| writer.binding(*id, binding));
    out.list("bindings", bindings.collect());
    out.list("policies", policies.iter().map(policy).collect());
    out.list(
        "operator_policies",
        operator_policies.iter().map(policy).collect(),
    );
    out.optional("exercise", exercise.as_deref().cloned());
    let expectations = expectations.iter().map(super::expectations::to_json);
    out.list("expectations", expectations.collect());
    let mut json = out.done();
    json[MARKER] = version::needed(&json).into();
    json
}

impl Writer<'_> {
    /// Longer names, repeated in every binding, could take a file past its limit.
    const LONGEST_REFERENCE: usize = 32;

    /// The node's name, which reads well, unless a reader would take it for another's.
    fn reference(&self, id: Id) -> Json {
        let name = self.document.name(id);
        let kind = self.document.node(id).map_or("", |node| node.kind.noun());
        if name.len() <= Self::LONGEST_REFERENCE && self.named.get(&(kind, name)) == Some(&id) {
            name.into()
        } else {
            id.0.into()
        }
    }

    fn references(&self, ids: &[Id]) -> Vec<Json> {
        ids.iter().map(|id| self.reference(*id)).collect()
    }

    fn node(&self, id: Id, node: &Node) -> Json {
        let Node {
            name,
            at,
            stack,
            frame,
            about,
            kind,
        } = node;
        let mut out = Object::default();
        out.put("id", id.0.into());
        out.put("kind", kind.noun().into());
        if !name.is_empty() || matches!(kind, Kind::Exchange(_) | Kind::Queue(_)) {
            out.put("name", (&**name).into());
        }
        let coordinate = |number| number_to_json(rounded(number, POSITION_PARTS));
        out.list("at", vec![coordinate(at.x), coordinate(at.y)]);
        out.optional("stack", stack.map(|lead| self.reference(lead)));
        out.text("frame", frame, "");
        out.optional("about", about.map(|id| id.0.into()));
        match kind {
            Kind::Producer(producer) => self.producer(&mut out, producer),
            Kind::Exchange(Exchange {
                type_name,
                durable,
                auto_delete,
                internal,
                arguments,
                undeclared,
            }) => {
                out.text("type", type_name, default::EXCHANGE_TYPE);
                out.flag("durable", *durable, true);
                out.flag("auto_delete", *auto_delete, false);
                out.flag("internal", *internal, false);
                out.table("arguments", arguments);
                out.flag("undeclared", *undeclared, false);
            }
            Kind::Queue(Queue {
                durable,
                auto_delete,
                exclusive,
                server_named,
                arguments,
                undeclared,
            }) => {
                out.flag("durable", *durable, true);
                out.flag("auto_delete", *auto_delete, false);
                out.flag("exclusive", *exclusive, false);
                out.flag("server_named", *server_named, false);
                out.table("arguments", arguments);
                out.flag("undeclared", *undeclared, false);
            }
            Kind::Consumer(consumer) => self.consumer(&mut out, consumer),
            Kind::Note(text) => out.text("text", text, ""),
            Kind::House => {}
        }
        out.done()
    }

    fn producer(&self, out: &mut Object, producer: &Producer) {
        let Producer {
            exchanges,
            messages,
            rate,
            repeat,
            estimate,
        } = producer;
        out.list("exchanges", self.references(exchanges));
        let usual = exchanges.first().map_or("", |id| self.document.name(*id));
        let messages = messages.iter().map(|message| draft(message, usual));
        out.list("messages", messages.collect());
        let rate = rounded(*rate, RATE_PARTS);
        out.optional(
            "rate",
            (rate != default::RATE).then(|| number_to_json(rate)),
        );
        out.flag("repeat", *repeat, false);
        out.flag("estimate", *estimate, false);
    }

    fn consumer(&self, out: &mut Object, consumer: &Consumer) {
        let Consumer {
            queues,
            work_ms,
            auto_ack,
            prefetch,
            priority,
            offset,
            reaction,
            publishes,
            give_up,
            actuator,
            wants,
        } = consumer;
        out.list("queues", self.references(queues));
        out.whole("work_ms", (*work_ms).into(), 0);
        out.flag("auto_ack", *auto_ack, true);
        out.whole("prefetch", (*prefetch).into(), 0);
        out.whole("priority", *priority, 0);
        out.optional(
            "offset",
            (*offset != StreamOffset::Next).then(|| value_to_json(&offset.value())),
        );
        let reaction = match *reaction {
            Reaction::Ack => "ack",
            Reaction::Reject => "reject",
            Reaction::Requeue => "requeue",
            Reaction::Ask => "ask",
            Reaction::Fail { percent, requeue } => {
                out.whole("fail_percent", percent.into(), default::FAIL_PERCENT.into());
                out.flag("fail_requeue", requeue, false);
                "fail"
            }
            Reaction::FailFirst { attempts, requeue } => {
                out.whole(
                    "fail_attempts",
                    attempts.into(),
                    default::FAIL_ATTEMPTS.into(),
                );
                out.flag("fail_requeue", requeue, false);
                "fail_first"
            }
        };
        out.text("reaction", reaction, "ack");
        out.list("publishes", publishes.iter().map(write_publish).collect());
        out.optional("give_up", give_up.as_ref().map(write_give_up));
        if let Some(Actuator { room, device }) = actuator {
            let mut actuator = Object::default();
            actuator.text("room", room, "");
            let device = match device {
                Device::Light => "light",
                Device::Door => "door",
                Device::Irrigation => "irrigation",
            };
            actuator.text("device", device, "light");
            out.put("actuator", actuator.done());
        }
        out.list("wants", wants.iter().map(|key| (&**key).into()).collect());
    }

    fn binding(&self, id: Id, binding: &Binding) -> Json {
        let Binding {
            source,
            destination,
            key,
            arguments,
        } = binding;
        let mut out = Object::default();
        out.put("id", id.0.into());
        out.put("source", self.reference(*source));
        // A name that a queue and an exchange share means the queue.
        let destination = match self.named.get(&("queue", self.document.name(*destination))) {
            Some(queue) if queue != destination => destination.0.into(),
            _ => self.reference(*destination),
        };
        out.put("destination", destination);
        out.text("routing_key", key, "");
        out.table("arguments", arguments);
        out.done()
    }
}

pub fn draft_to_json(message: &Draft) -> Json {
    draft(message, "")
}

fn draft(message: &Draft, usual_exchange: &str) -> Json {
    let Draft {
        exchange,
        routing_key,
        body,
        headers,
        mandatory,
        persistent,
        priority,
        expiration,
        correlation_id,
        reply_to,
        size,
    } = message;
    let mut out = Object::default();
    out.text("exchange", exchange, usual_exchange);
    out.text("routing_key", routing_key, "");
    out.text("body", body, "");
    out.table("headers", headers);
    out.flag("mandatory", *mandatory, false);
    out.flag("persistent", *persistent, false);
    out.optional("priority", priority.map(Json::from));
    out.optional("expiration", expiration.map(Json::from));
    out.optional("correlation_id", correlation_id.as_deref().map(Json::from));
    out.optional("reply_to", reply_to.as_deref().map(Json::from));
    out.optional("size", size.map(Json::from));
    out.done()
}

fn policy(policy: &PolicySpec) -> Json {
    let PolicySpec {
        name,
        pattern,
        apply_to,
        priority,
        definition,
    } = policy;
    let mut out = Object::default();
    out.put("name", (&**name).into());
    out.text("pattern", pattern, "");
    out.text("apply-to", apply_to, default::APPLY_TO);
    out.whole("priority", *priority, 0);
    out.table("definition", definition);
    out.done()
}
