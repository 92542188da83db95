//! Turns entries into nodes, bindings and policies.

use super::entry::Entry;
use crate::broker::{
    Argument, ExchangeType, Map, PolicySpec, QUEUES, Set, Table, Text, Value, predeclared,
};
use crate::document::json::ReadError;
use crate::document::json::table_to_json;
use crate::document::{Binding, Document, Exchange, Id, Kind, Node, Point, Queue, code};

const CONFLICT: &str = "Listed twice with different settings, so the first was kept";
const REPEAT: &str = "Listed twice, so the repeat was left out";

/// The order in which the RabbitMQ Simulator numbers the types in its saved scenes.
const SCENE_TYPES: [&str; 3] = ["direct", "fanout", "topic"];

#[derive(Default)]
pub struct Builder {
    pub document: Document,
    pub default_queue_type: Option<Text>,
    exchanges: Map<Text, Id>,
    queues: Map<Text, Id>,
    policies: Map<Text, usize>,
    bindings: Set<(Id, Id, Text, String)>,
}

impl Builder {
    pub fn exchange(&mut self, entry: &mut Entry) -> Result<(), ReadError> {
        let known = ["type", "durable", "auto_delete", "internal", "arguments"];
        let name = entry.named("exchange", &known)?;
        if predeclared(&name).is_some() {
            return Ok(());
        }
        let exchange = Exchange {
            type_name: exchange_type(entry)?,
            durable: entry.flag("durable", true)?,
            auto_delete: entry.flag("auto_delete", false)?,
            internal: entry.flag("internal", false)?,
            arguments: entry.table("arguments")?,
            undeclared: false,
        };
        self.declare(entry, name, Kind::Exchange(exchange));
        Ok(())
    }

    pub fn queue(&mut self, entry: &mut Entry) -> Result<(), ReadError> {
        let name = entry.named("queue", &["type", "durable", "auto_delete", "arguments"])?;
        let mut queue = Queue {
            durable: entry.flag("durable", true)?,
            auto_delete: entry.flag("auto_delete", false)?,
            arguments: entry.settings("arguments", |name| Argument::named(name, QUEUES))?,
            ..Queue::default()
        };
        // A broker falls back to a classic queue where the host's default type would not fit.
        let default = self.default_queue_type.clone();
        let default = default.filter(|_| queue.durable && !queue.auto_delete);
        let implied = entry.text("type")?.or(default);
        if let Some(kind) = implied.as_deref().and_then(queue_type)
            && queue.arguments.get("x-queue-type").is_none()
        {
            queue.arguments.insert("x-queue-type", Value::Text(kind));
        }
        self.declare(entry, name, Kind::Queue(queue));
        Ok(())
    }

    fn declare(&mut self, entry: &mut Entry, name: Text, kind: Kind) {
        let first = self.names(&kind).get(&name).copied();
        match first.and_then(|id| self.document.node(id)) {
            Some(first) => entry.repaired(if first.kind == kind { REPEAT } else { CONFLICT }),
            None => drop(self.add(&name, kind)),
        }
    }

    fn names(&mut self, kind: &Kind) -> &mut Map<Text, Id> {
        match kind {
            Kind::Exchange(_) => &mut self.exchanges,
            _ => &mut self.queues,
        }
    }

    fn add(&mut self, name: &str, kind: Kind) -> Id {
        let id = self.document.next_id();
        self.names(&kind).insert(name.into(), id);
        self.document.add(Node::new(name, Point::default(), kind))
    }

    /// One that the file does not declare is drawn all the same, as a ghost of type `guess`.
    pub fn exchange_id(&mut self, name: &str, guess: ExchangeType) -> Id {
        self.exchanges.get(name).copied().unwrap_or_else(|| {
            let exchange = Exchange {
                internal: name == "amq.rabbitmq.trace",
                undeclared: predeclared(name).is_none(),
                ..Exchange::new(predeclared(name).unwrap_or(guess))
            };
            self.add(name, Kind::Exchange(exchange))
        })
    }

    pub fn queue_id(&mut self, name: &str) -> Id {
        self.queues.get(name).copied().unwrap_or_else(|| {
            let queue = Queue {
                undeclared: true,
                ..Queue::default()
            };
            self.add(name, Kind::Queue(queue))
        })
    }

    pub fn binding(&mut self, entry: &mut Entry) -> Result<(), ReadError> {
        let (from, to) = (entry.required("source")?, entry.required("destination")?);
        let known = [
            "source",
            "destination",
            "destination_type",
            "routing_key",
            "arguments",
            "properties_key",
        ];
        entry.introduce(format!("binding {} to {}", code(&from), code(&to)), &known);
        let key = entry.text("routing_key")?.unwrap_or_default();
        let arguments = entry.table("arguments")?;
        let source = self.exchange_id(&from, likely_type(&key, &arguments));
        let kind = entry.text("destination_type")?.unwrap_or("queue".into());
        let destination = match kind.trim().to_ascii_lowercase().as_str() {
            "queue" => self.queue_id(&to),
            "exchange" => self.exchange_id(&to, ExchangeType::Direct),
            _ => return Err(entry.error("destination_type", "must be `queue` or `exchange`")),
        };
        let written = table_to_json(&arguments).to_string();
        let bindings = &mut self.bindings;
        if bindings.insert((source, destination, key.clone(), written)) {
            self.document.bind(Binding {
                source,
                destination,
                key,
                arguments,
            });
        } else {
            entry.repaired(REPEAT);
        }
        Ok(())
    }

    pub fn policy(&mut self, entry: &mut Entry) -> Result<(), ReadError> {
        let policy = PolicySpec {
            name: entry.named("policy", &["pattern", "apply-to", "priority", "definition"])?,
            pattern: entry.required("pattern")?,
            apply_to: entry
                .text("apply-to")?
                .map_or("all".into(), |it| it.trim().to_ascii_lowercase().into()),
            priority: entry.integer("priority")?,
            definition: entry.settings("definition", Argument::for_policy_key)?,
        };
        // Unlike a queue, a policy that is set again is replaced.
        let policies = &mut self.document.policies;
        let position = self.policies.entry(policy.name.clone());
        let position = *position.or_insert(policies.len());
        match policies.get_mut(position) {
            Some(earlier) => {
                *earlier = policy;
                entry.repaired("Listed twice, so the last was kept");
            }
            None => policies.push(policy),
        }
        Ok(())
    }

    /// Draws the broker's own exchanges that dead letters or unrouted messages are sent to.
    pub fn add_built_in_targets(&mut self) {
        let document = &self.document;
        let queues = document.queues().map(|(_, node, _)| node);
        let nodes = queues.chain(document.exchanges().map(|(_, node, _)| node));
        let by_argument = nodes.filter_map(|node| node.fallback_exchange());
        let by_policy = document.policies.iter().flat_map(|policy| {
            ["dead-letter-exchange", "alternate-exchange"].map(|key| policy.definition.text(key))
        });
        let names = by_argument.chain(by_policy.flatten());
        let names = names.filter(|name| predeclared(name).is_some());
        for name in names.map(Text::from).collect::<Vec<_>>() {
            self.exchange_id(&name, ExchangeType::Direct);
        }
    }
}

fn exchange_type(entry: &mut Entry) -> Result<Text, ReadError> {
    let written = entry.text("type")?.unwrap_or_default();
    let plain = written.trim().to_ascii_lowercase();
    let numbered = plain.parse().ok().and_then(|it: usize| SCENE_TYPES.get(it));
    let name = match numbered {
        Some(name) => name,
        None if plain.is_empty() => "direct",
        None if ExchangeType::from_name(&plain).is_some() => &plain,
        None => &written,
    };
    if name != &*written {
        entry.repaired(&format!("The type {} was read as `{name}`", code(&written)));
    }
    Ok(name.into())
}

/// Nothing for a classic queue, which needs no argument. Some brokers write their module's name.
fn queue_type(written: &str) -> Option<Text> {
    let plain = written.trim().to_ascii_lowercase();
    let name = plain.trim_start_matches("rabbit_");
    let name = name.trim_end_matches("_queue");
    let is_type = !["", "classic", "undefined"].contains(&name) && !name.contains("://");
    is_type.then(|| name.into())
}

fn likely_type(key: &str, arguments: &Table) -> ExchangeType {
    if arguments.get("x-match").is_some() {
        ExchangeType::Headers
    } else if key.contains(['*', '#']) {
        ExchangeType::Topic
    } else {
        ExchangeType::Direct
    }
}
