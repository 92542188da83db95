//! Exchanges and queues.

use serde_json::Value as Json;

use super::Shape::{Arguments, Flag, Object, Text};
use super::{Declared, Judge, brokers_where, habits, invalid, misfit, rabbits, table_of};
use crate::analysis::Outcome::{Invalid, Malformed, Misread, NeedsAsUsual, Skipped};
use crate::analysis::{Brokers, only};
use crate::broker::{
    Dialect, ExchangeSpec, ExchangeType, QueueSpec, QueueType, Value, predeclared,
    validate_exchange, validate_queue,
};
use crate::document::code;
use crate::interop::import::origin::is_server_named;
use crate::interop::import::spelling;

const RESERVED: &str =
    "an import skips the entry without a word: names that start with `amq.` are the broker's own.";
const PLUGINS: [(&str, &str); 6] = [
    ("x-random", "rabbitmq_random_exchange"),
    ("x-recent-history", "rabbitmq_recent_history_exchange"),
    ("x-modulus-hash", "rabbitmq_sharding"),
    ("x-delayed-message", "rabbitmq_delayed_message_exchange"),
    ("x-federation-upstream", "rabbitmq_federation"),
    ("x-jms-topic", "rabbitmq_jms_topic_exchange"),
];

/// A valid name, so that only the rest of a declaration is judged.
const STAND_IN: &str = "name";

fn flag(json: &Json, name: &str, default: bool) -> bool {
    json[name].as_bool().unwrap_or(default)
}

impl<'a> Judge<'a> {
    pub(super) fn exchange(&mut self, json: &'a Json) {
        let (name, type_name) = (
            json["name"].as_str(),
            json["type"].as_str().unwrap_or_default(),
        );
        if let Some(own) = name.and_then(predeclared) {
            if own.name() != type_name {
                let sentence = format!(
                    "an import skips it: the broker's own exchange stays a {} exchange.",
                    own.name()
                );
                self.add(Misread, brokers_where(|_| true), sentence);
            }
            return;
        }
        let skipped = if name.is_some_and(|name| name.starts_with("amq.")) {
            rabbits()
        } else {
            0
        };
        let kind = match type_name {
            "x-delayed-message" | "x-delayed-exchange" => {
                json["arguments"]["x-delayed-type"].as_str()
            }
            _ => Some(type_name),
        };
        let kind = kind.and_then(ExchangeType::from_name);
        let literal = &[
            ("name", Text),
            ("type", Text),
            ("durable", Flag),
            ("auto_delete", Flag),
            ("internal", Flag),
            ("arguments", Object),
        ];
        if skipped != 0 {
            self.add(Skipped, skipped, RESERVED.into());
            self.expect(json, &[], literal);
        } else {
            let usual: super::Form = match json["name"].is_null() {
                true => &[("type", Text), ("arguments?", Arguments)],
                false => &[("name", Text), ("type", Text), ("arguments?", Arguments)],
            };
            let refusing = self.expect(json, usual, literal);
            self.exchange_fields(json, refusing);
            self.exchange_rules(json, type_name, kind, refusing);
        }
        match name.map(|name| (name, self.exchanges.get(name))) {
            Some((name, None)) => drop(self.exchanges.insert(
                name,
                Declared {
                    json,
                    skipped,
                    kind,
                },
            )),
            Some((_, Some(first))) => self.repeated(first.json, json),
            None => {}
        }
    }

    /// What RabbitMQ stores without looking at it.
    fn exchange_fields(&mut self, json: &Json, refusing: Brokers) {
        let unfit = misfit(json, &[("durable", Flag)]);
        let refusing = refusing
            | self.ask(&|dialect| {
                Some((
                    Malformed,
                    unfit
                        .clone()
                        .filter(|_| habits(dialect).needs_exchange_durable)?,
                ))
            });
        let form = &[
            ("name", Text),
            ("durable?", Flag),
            ("auto_delete?", Flag),
            ("internal?", Flag),
        ];
        if let Some(sentence) = misfit(json, form) {
            let sentence = format!(
                "{sentence} An import takes it, and makes an exchange that does not act as written."
            );
            self.add(Misread, rabbits() & !refusing, sentence);
        }
    }

    fn exchange_rules(
        &mut self,
        json: &Json,
        type_name: &str,
        kind: Option<ExchangeType>,
        refusing: Brokers,
    ) {
        let mut spec = ExchangeSpec {
            name: STAND_IN.into(),
            kind: kind.unwrap_or_default(),
            arguments: table_of(&json["arguments"]),
            ..ExchangeSpec::default()
        };
        if spec
            .arguments
            .get("alternate-exchange")
            .is_some_and(|it| it.as_str().is_none())
        {
            spec.arguments.remove("alternate-exchange");
            let sentence =
                "`alternate-exchange` is not text. An import takes it, and it names no exchange.";
            self.add(
                Misread,
                !refusing & brokers_where(|_| true),
                sentence.into(),
            );
        }
        // Another plugin's type can only be taken on trust.
        let could_be_plugin =
            type_name.starts_with("x-") && spelling::exchange_type(type_name).is_none();
        let is_known = |dialect: Dialect| match (type_name, habits(dialect).is_literal) {
            ("x-delayed-exchange", false) => false,
            ("x-federation-upstream", _) => true,
            (_, literal) => kind.is_some() || could_be_plugin && !literal,
        };
        let lacks_delayed_type = type_name.starts_with("x-delayed-")
            && json["arguments"].get("x-delayed-type").is_none();
        let refusing = refusing
            | self.ask(&|dialect| match refusing & only(dialect) {
                0 if lacks_delayed_type => Some((
                    Malformed,
                    "`x-delayed-type` is missing from the arguments.".into(),
                )),
                0 if !is_known(dialect) => Some((
                    Invalid,
                    format!("there is no exchange type {}.", code(type_name)),
                )),
                0 => validate_exchange(&spec, dialect).err().map(invalid),
                _ => None,
            });
        if type_name == "x-consistent-hash" {
            let sentence =
                "`x-consistent-hash` needs the plugin `rabbitmq_consistent_hash_exchange`.";
            self.add(NeedsAsUsual, rabbits(), sentence.into());
        } else if let Some((_, plugin)) = PLUGINS.iter().find(|it| it.0 == type_name) {
            self.needs_plugin(type_name, plugin);
        } else if could_be_plugin {
            let sentence = format!(
                "the type {} needs a plugin, or the import is refused.",
                code(type_name)
            );
            self.needs(rabbits() & !refusing, sentence);
        }
    }

    fn repeated(&mut self, first: &Json, again: &Json) {
        if ["type", "durable", "auto_delete", "internal", "arguments"]
            .iter()
            .any(|name| first[name] != again[name])
        {
            let sentence = "there are two entries that differ. An import declares one of them, usually the first, and skips the other.";
            self.add(Misread, brokers_where(|_| true), sentence.into());
        }
    }

    pub(super) fn queue(&mut self, json: &'a Json) {
        let name = json["name"].as_str();
        let literal = &[
            ("name", Text),
            ("durable", Flag),
            ("auto_delete", Flag),
            ("arguments", Object),
        ];
        let skipped = match name {
            Some(name) if name.starts_with("amq.") => {
                // An export lists the queues that the broker named or made for itself.
                if !self.definitions.origin.is_export()
                    || !is_server_named(name) && !name.starts_with("amq.delayed")
                {
                    self.add(Skipped, rabbits(), RESERVED.into());
                }
                self.expect(json, &[], literal);
                rabbits()
            }
            _ => {
                let usual: super::Form = match json["arguments"].get(0) {
                    None => &[
                        ("name", Text),
                        ("durable?", Flag),
                        ("auto_delete?", Flag),
                        ("arguments?", Arguments),
                    ],
                    Some(_) => &[("arguments", Object)],
                };
                let refusing = self.expect(json, usual, literal);
                self.queue_rules(json, refusing)
            }
        };
        match name.map(|name| (name, self.queues.get(name))) {
            Some((name, None)) => drop(self.queues.insert(
                name,
                Declared {
                    json,
                    skipped,
                    kind: None,
                },
            )),
            Some((_, Some(first))) => self.repeated(first.json, json),
            None => {}
        }
    }

    /// Returns the brokers that pass over the queue.
    fn queue_rules(&mut self, json: &Json, refusing: Brokers) -> Brokers {
        let mut spec = QueueSpec {
            name: STAND_IN.into(),
            durable: flag(json, "durable", true),
            auto_delete: flag(json, "auto_delete", false),
            arguments: table_of(&json["arguments"]),
            ..QueueSpec::default()
        };
        let default = if json["exclusive"] == true {
            QueueType::Classic
        } else {
            self.default_type
        };
        if json["exclusive"] == true {
            let sentence =
                "an import ignores `exclusive`, and declares a queue that anyone can use.";
            self.add(
                Misread,
                brokers_where(|_| true) & !refusing,
                sentence.into(),
            );
        }
        let Some(kind) = QueueType::of(&spec, Dialect::default(), default) else {
            self.ask(&|dialect| {
                validate_queue(&spec, dialect, default)
                    .err()
                    .filter(|_| refusing & only(dialect) == 0)
                    .map(invalid)
            });
            return 0;
        };
        if let Some(field) = json.get("type").and_then(Json::as_str) {
            self.ask(&|dialect| {
                let made = QueueType::of(&spec, dialect, default)?.name();
                let sentence = || format!("an import ignores the `type` field, and declares a {made} queue. The type belongs in the argument `x-queue-type`.");
                (dialect.has_queue_types && spelling::queue_type(field) != Some(made)).then(|| (Misread, sentence()))
            });
        }
        // RabbitMQ raises an error over the arguments that every declare checks. What only the
        // queue's type objects to comes back as a value, which its import never looks at.
        if spec.arguments.get("x-queue-type").is_none() {
            spec.arguments.insert("x-queue-type", kind.name().into());
        }
        let mut plain = QueueSpec {
            durable: true,
            auto_delete: false,
            ..spec.clone()
        };
        if kind == QueueType::Stream {
            plain.arguments.remove("x-stream-filter-size-bytes");
            if let Some(Value::Int(0..)) = plain.arguments.get("x-stream-max-segment-size-bytes") {
                plain.arguments.remove("x-stream-max-segment-size-bytes");
            }
        }
        let skips = std::cell::Cell::new(0);
        self.ask(&|dialect| {
            let refusal = validate_queue(&spec, dialect, default)
                .err()
                .filter(|_| refusing & only(dialect) == 0)?;
            match validate_queue(&plain, dialect, default) {
                _ if habits(dialect).is_literal => {
                    (kind != QueueType::Stream || !spec.auto_delete).then(|| invalid(refusal))
                }
                Err(raised) if raised.code != 541 || habits(dialect).stops_at_fatal_argument => {
                    Some(invalid(raised))
                }
                _ => {
                    skips.set(skips.get() | only(dialect));
                    Some((
                        Skipped,
                        format!(
                            "an import skips the entry without a word. {}",
                            refusal.reason
                        ),
                    ))
                }
            }
        });
        skips.get()
    }
}
