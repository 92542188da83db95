//! Bindings, and the ends that they name.

use serde_json::Value as Json;

use super::Shape::{Arguments, Text};
use super::{Judge, brokers_where, habits, invalid, rabbits, table_of};
use crate::analysis::Outcome::{Incomplete, Invalid, Malformed, Misread, Skipped};
use crate::analysis::{Part, only};
use crate::broker::{BindingSpec, ExchangeType, PREDECLARED, predeclared, validate_binding};
use crate::document::{Document, Id};
use crate::interop::import::origin::is_server_named;

impl Judge<'_> {
    pub(super) fn binding(&mut self, json: &Json, document: &Document) {
        let usual = &[
            ("source", Text),
            ("destination", Text),
            ("destination_type", Text),
            ("arguments?", Arguments),
        ];
        let literal = &[
            ("source", Text),
            ("destination", Text),
            ("destination_type", Text),
            ("routing_key", Text),
        ];
        let mut refusing = self.expect(json, usual, literal);
        let literal = brokers_where(|dialect| habits(dialect).is_literal);
        if json.get("arguments").is_none() {
            self.add(
                Malformed,
                literal & !refusing,
                "`arguments` is missing.".into(),
            );
        }
        let (Some(from), Some(to), Part::Drawn(id)) = (
            json["source"].as_str(),
            json["destination"].as_str(),
            self.part.clone(),
        ) else {
            return;
        };
        let to_exchange = json["destination_type"] == "exchange";
        if !to_exchange && json["destination_type"] != "queue" {
            let sentence = "`destination_type` must be `queue` or `exchange`, in small letters.";
            self.add(Malformed, rabbits() & !refusing, sentence.into());
            self.add(
                Skipped,
                literal & !refusing,
                format!("an import skips the entry without a word. {sentence}"),
            );
            return;
        }
        if from.is_empty() || to_exchange && to.is_empty() {
            let sentence = "the import passes, and the binding routes nothing: the default exchange takes no bindings. Send with the queue's name as the key.";
            self.add(
                Skipped,
                rabbits() | if from.is_empty() { 0 } else { literal },
                sentence.into(),
            );
            self.add(
                Invalid,
                if from.is_empty() { literal } else { 0 },
                "the default exchange takes no bindings.".into(),
            );
        } else if let Some(kind) = predeclared(from).or_else(|| self.exchanges.get(from)?.kind) {
            refusing |= self.binding_key(json, kind, refusing);
            let spec = BindingSpec {
                source: "source".into(),
                routing_key: json["routing_key"].as_str().unwrap_or("undefined").into(),
                arguments: table_of(&json["arguments"]),
                ..BindingSpec::default()
            };
            self.ask(&|dialect| {
                validate_binding(kind, &spec, dialect)
                    .err()
                    .filter(|_| refusing & only(dialect) == 0)
                    .map(invalid)
            });
        }
        let binding = &document.bindings[&id];
        self.end(from, true, binding.source);
        self.end(to, to_exchange, binding.destination);
        self.part = Part::Drawn(id);
    }

    /// Returns the brokers that refuse the key's form.
    fn binding_key(&mut self, json: &Json, kind: ExchangeType, refusing: u8) -> u8 {
        let key = json.get("routing_key");
        if key.is_some_and(Json::is_string) {
            return 0;
        }
        let is_word = key.is_none_or(|key| key.is_null() || key.is_boolean());
        let minding = brokers_where(|dialect| match habits(dialect).only_topics_read_keys {
            true => kind == ExchangeType::Topic || key.is_some_and(Json::is_array),
            false => !is_word,
        });
        let problem = if key.is_none() {
            "`routing_key` is missing"
        } else {
            "`routing_key` is not text in quotes"
        };
        self.add(Malformed, minding & !refusing, format!("{problem}."));
        let (outcome, effect) = match kind {
            ExchangeType::Direct | ExchangeType::Topic => {
                (Skipped, "so no message's key matches it")
            }
            _ => (Misread, "though this type of exchange does not read it"),
        };
        let bound = if key.is_none() {
            "the key `undefined`"
        } else {
            "that value"
        };
        let taking = rabbits() & !minding & !refusing;
        if !matches!(kind, ExchangeType::ConsistentHash) {
            self.add(
                outcome,
                taking,
                format!("{problem}. An import binds with {bound}, {effect}."),
            );
        }
        minding
    }

    fn end(&mut self, name: &str, is_exchange: bool, drawn: Id) {
        if is_exchange && PREDECLARED.iter().any(|(own, _)| *own == name) {
            return;
        }
        let declared = if is_exchange {
            self.exchanges.get(name)
        } else {
            self.queues.get(name)
        };
        let (is_listed, lacking) = (
            declared.is_some(),
            declared.map_or(brokers_where(|_| true), |it| it.skipped),
        );
        if lacking == 0 {
            return;
        }
        self.part = Part::Drawn(drawn);
        let origin = self.definitions.origin;
        if is_exchange && predeclared(name).is_some() {
            let source = if name.ends_with("log") {
                "the setting `log.exchange`"
            } else {
                "the plugin `rabbitmq_event_exchange`"
            };
            self.needs(
                rabbits(),
                format!("the broker needs {source}, or its bindings are refused."),
            );
        } else if is_listed && origin.is_export() && !is_exchange && is_server_named(name) {
            let sentence = "the broker chose the name, so an import skips the queue and then refuses its bindings.";
            self.add(Incomplete, lacking, sentence.into());
        } else if !is_listed && origin.omits_ends() {
            let left_out = if is_exchange {
                "internal exchanges"
            } else {
                "exclusive queues"
            };
            self.add(
                Incomplete,
                rabbits(),
                format!("there are only bindings: this kind of export leaves out {left_out}."),
            );
        } else {
            self.add(
                Invalid,
                lacking & rabbits(),
                "there is a binding, but the import does not declare it.".into(),
            );
            self.add(
                Skipped,
                lacking & !rabbits(),
                "nothing declares it, so an import skips its bindings without a word.".into(),
            );
        }
    }
}
