//! Turns entries into nodes, bindings and policies.

use serde_json::Value as Json;

use super::DECLARED_ELSEWHERE;
use super::entry::{Entry, text_of};
use super::origin::{Origin, is_server_named};
use super::report::{Notes, Section};
use super::secrets::Scrubber;
use super::spelling;
use super::spelling::field;
use crate::analysis::Part;
use crate::broker::{
    APPLY_TO, Argument, EXCHANGES, ExchangeType, Map, PolicySpec, PolicyTier, QUEUES, QueueType,
    Table, Text, Value, predeclared,
};
use crate::document::json::{ReadError, table_to_json, value_from_json};
use crate::document::{Binding, Document, Exchange, Id, Kind, Node, Point, Queue, code};

const CONFLICT: &str = "Listed twice with different settings, so the first was kept";
const REPEAT: &str = "Listed twice, so the repeat was left out";

/// The order in which the RabbitMQ Simulator numbers the types in its saved scenes.
const SCENE_TYPES: [&str; 3] = ["direct", "fanout", "topic"];

#[derive(Default)]
pub struct Builder {
    pub document: Document,
    /// As in `Written`.
    pub unseen: Vec<Text>,
    /// The exchanges whose type is a guess.
    pub guessed: Vec<Text>,
    origin: Origin,
    exchanges: Map<Text, Id>,
    queues: Map<Text, Id>,
    bindings: Map<(Id, Id, Text, String), Id>,
}

impl Builder {
    pub fn new(origin: Origin) -> Self {
        Self {
            origin,
            ..Self::default()
        }
    }

    /// Keeps what an export has to repeat, because importing a host overwrites its metadata.
    pub fn vhost(&mut self, json: &Json, is_listed: bool, scrubber: &mut Scrubber) {
        let is_listed = is_listed && json[DECLARED_ELSEWHERE] != true;
        let metadata = field(json, "metadata");
        let read = |name| {
            metadata
                .and_then(|it| field(it, name))
                .or_else(|| field(json, name))
        };
        let default = read("default_queue_type").and_then(text_of);
        let default = default.and_then(|name| QueueType::from_name(spelling::queue_type(&name)?));
        let settings = &mut self.document.settings;
        settings.default_queue_type = default.unwrap_or_default();
        let mut kept = Table::default();
        for name in ["description", "tags", "protected_from_deletion"] {
            let says_something = |it: &&Json| {
                **it != "" && **it != false && it.as_array().is_none_or(|it| !it.is_empty())
            };
            kept.set(
                name,
                read(name)
                    .filter(says_something)
                    .and_then(|it| value_from_json(it).ok()),
            );
        }
        if let Some(tags) = kept.text("tags") {
            let tags = tags.split(',').map(|tag| tag.trim().into());
            kept.insert("tags", Value::List(tags.collect()));
        }
        // Every broker has `/`, so an export that leaves it out loses nothing.
        let is_as_born = kept
            .iter()
            .all(|(_, it)| it.as_str() == Some("Default virtual host"));
        let is_needless = &*settings.vhost == "/"
            && is_as_born
            && settings.default_queue_type == QueueType::Classic;
        if !is_needless && (is_listed || metadata.is_some() || default.is_some()) {
            kept.set("default_queue_type", default.map(|kind| kind.name().into()));
            settings.vhost_metadata = Some(scrubber.table(&kept, true, "the virtual host"));
        }
    }

    pub fn exchange(&mut self, entry: &mut Entry) -> Result<Part, ReadError> {
        let known = ["type", "durable", "auto_delete", "internal", "arguments"];
        let name = entry.named("exchange", &known)?;
        let Some(name) = name.filter(|name| predeclared(name).is_none()) else {
            return Ok(Part::Other);
        };
        let exchange = Exchange {
            type_name: exchange_type(entry)?,
            durable: entry.flag("durable", true),
            auto_delete: entry.flag("auto_delete", false),
            internal: entry.flag("internal", false),
            arguments: entry.settings("arguments", |name| Argument::named(name, EXCHANGES))?,
            undeclared: false,
        };
        Ok(self.declare(entry, name, Kind::Exchange(exchange)))
    }

    pub fn queue(&mut self, entry: &mut Entry) -> Result<Part, ReadError> {
        let Some(name) = entry.named("queue", &["type", "durable", "auto_delete", "arguments"])?
        else {
            return Ok(Part::Other);
        };
        if self.origin == Origin::LavinMq && name.starts_with("amq.delayed") {
            let sentence = "The queue in which a delayed exchange keeps its messages was left out";
            entry
                .notes
                .add(Section::NotSimulated, sentence, code(&name));
            return Ok(Part::Other);
        }
        let mut queue = Queue {
            durable: entry.flag("durable", true),
            auto_delete: entry.flag("auto_delete", false),
            arguments: entry.settings("arguments", |name| Argument::named(name, QUEUES))?,
            ..Queue::default()
        };
        queue.server_named = self.origin.is_export() && is_server_named(&name);
        // A broker falls back to a classic queue where the host's default type would not fit.
        let settings = &self.document.settings;
        let fits = queue.durable && !queue.auto_delete && !queue.server_named;
        let default = if fits {
            settings.default_queue_type
        } else {
            QueueType::Classic
        };
        let meant = entry
            .text("type")?
            .and_then(|it| spelling::queue_type(&it))
            .unwrap_or(default.name());
        if (meant != "classic" || default != QueueType::Classic)
            && queue.arguments.get("x-queue-type").is_none()
        {
            queue.arguments.insert("x-queue-type", meant.into());
        }
        if !fits
            && settings.dialect.has_queue_types
            && matches!(
                queue.arguments.text("x-queue-type"),
                Some("quorum" | "stream")
            )
        {
            (queue.durable, queue.auto_delete) = (true, false);
            entry.repaired(
                "A quorum queue or a stream was made durable and not auto-delete, as it must be",
            );
        }
        Ok(self.declare(entry, name, Kind::Queue(queue)))
    }

    fn declare(&mut self, entry: &mut Entry, name: Text, kind: Kind) -> Part {
        let Some(first) = self.names(&kind).get(&name).copied() else {
            return Part::Drawn(self.add(&name, kind));
        };
        let is_same = self.document.nodes[&first].kind == kind;
        entry.repaired(if is_same { REPEAT } else { CONFLICT });
        Part::Drawn(first)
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
                internal: name.starts_with("amq.rabbitmq."),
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

    pub fn binding(&mut self, entry: &mut Entry) -> Result<Part, ReadError> {
        let (Some(from), Some(to)) = (entry.required("source")?, entry.required("destination")?)
        else {
            return Ok(Part::Other);
        };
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
        let arguments = entry.binding_arguments()?;
        let source = self.exchange_id(&from, likely_type(&key, &arguments));
        let is_exchange = match entry
            .word("destination_type", &["queue", "exchange"])?
            .as_deref()
        {
            Some("queue") => false,
            Some("exchange") => true,
            _ => from != to && !self.queues.contains_key(&to) && self.exchanges.contains_key(&to),
        };
        let destination = match is_exchange {
            true => self.exchange_id(&to, ExchangeType::Direct),
            false => self.queue_id(&to),
        };
        let identity = (
            source,
            destination,
            key.clone(),
            table_to_json(&arguments).to_string(),
        );
        if let Some(first) = self.bindings.get(&identity) {
            entry.repaired(REPEAT);
            return Ok(Part::Drawn(*first));
        }
        let id = self.document.bind(Binding {
            source,
            destination,
            key,
            arguments,
        });
        self.bindings.insert(identity, id);
        Ok(Part::Drawn(id))
    }

    pub fn policy(&mut self, entry: &mut Entry) -> Result<Part, ReadError> {
        let tier = if entry.place.0 == "policies" {
            PolicyTier::User
        } else {
            PolicyTier::Operator
        };
        match entry.named(
            tier.noun(),
            &["pattern", "apply-to", "priority", "definition"],
        )? {
            Some(name) => self.set_policy(tier, name, entry),
            None => Ok(Part::Other),
        }
    }

    pub fn set_policy(
        &mut self,
        tier: PolicyTier,
        name: Text,
        entry: &mut Entry,
    ) -> Result<Part, ReadError> {
        let Some(pattern) = entry.required("pattern")? else {
            return Ok(Part::Other);
        };
        let part = Part::policy(tier, &name);
        let policy = PolicySpec {
            name,
            pattern,
            apply_to: entry.word("apply-to", &APPLY_TO)?.unwrap_or("all".into()),
            priority: entry.integer("priority"),
            definition: entry.settings("definition", Argument::for_policy_key)?,
        };
        let policies = self.document.policies_of_mut(tier);
        // Unlike a queue, a policy that is set again is replaced.
        match policies
            .iter_mut()
            .find(|earlier| earlier.name == policy.name)
        {
            Some(earlier) => {
                *earlier = policy;
                entry.repaired("Listed twice, so the last was kept");
            }
            None => policies.push(policy),
        }
        Ok(part)
    }

    /// In an export that omits them, a binding's missing end is an internal exchange or an
    /// exclusive queue.
    pub fn assume_omitted_ends(&mut self, notes: &mut Notes) {
        let nodes = self.document.nodes.iter();
        let missing = nodes.filter(|(_, node)| self.origin.omits_ends() && node.is_undeclared());
        let missing: Vec<Id> = missing.map(|(id, _)| *id).collect();
        if missing.is_empty() {
            return;
        }
        let mut guesses: Map<Id, ExchangeType> = Map::default();
        for binding in self.document.bindings.values() {
            let guess = guesses
                .entry(binding.source)
                .or_insert(ExchangeType::Fanout);
            match likely_type(&binding.key, &binding.arguments) {
                ExchangeType::Direct
                    if binding.key.is_empty() || *guess != ExchangeType::Fanout => {}
                kind => *guess = kind,
            }
        }
        for id in missing {
            let node = self.document.node_mut(id).expect("it was just listed");
            let sentence = if node.queue().is_some() {
                let (durable, auto_delete, exclusive) = (false, true, true);
                let server_named = is_server_named(&node.name);
                node.kind = Kind::Queue(Queue {
                    durable,
                    auto_delete,
                    exclusive,
                    server_named,
                    ..Queue::default()
                });
                "An exclusive queue, which this export leaves out, was drawn from its bindings"
            } else {
                let guess = guesses.get(&id).copied().unwrap_or(ExchangeType::Fanout);
                node.kind = Kind::Exchange(Exchange {
                    internal: true,
                    ..Exchange::new(guess)
                });
                self.unseen.push(node.name.clone());
                self.guessed.push(node.name.clone());
                "An internal exchange, which this export leaves out, was drawn with a type guessed from its bindings"
            };
            notes.add(Section::Repaired, sentence, code(&node.name));
        }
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
    let numbered = written
        .parse()
        .ok()
        .and_then(|it: usize| SCENE_TYPES.get(it));
    let name = match numbered {
        Some(name) => name,
        None if written.trim().is_empty() => "direct",
        None => spelling::exchange_type(&written).unwrap_or(&written),
    };
    if name != &*written {
        entry.repaired(&format!("The type {} was read as `{name}`", code(&written)));
    }
    Ok(name.into())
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
