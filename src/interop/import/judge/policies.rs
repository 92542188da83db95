//! Policies, operator policies and the other runtime parameters. No value of one is ever quoted.

use serde_json::Value as Json;

use super::Shape::{Number, Object, Text};
use super::{Judge, brokers_where, habits, invalid, misfit, rabbits, table_of};
use crate::analysis::Outcome::{Incomplete, Malformed, Misread};
use crate::analysis::{Brokers, only, plugin_of_policy_key, policy_verdict};
use crate::broker::{PolicySpec, PolicyTier};
use crate::document::code;

const EVERY_FIELD: super::Form = &[
    ("pattern", Text),
    ("apply-to", Text),
    ("priority", Number),
    ("definition", Object),
];
const ACK_MODES: [&str; 3] = ["on-confirm", "on-publish", "no-ack"];

fn stranger<'a>(value: &'a Json, known: &[&str]) -> Option<&'a String> {
    value
        .as_object()?
        .keys()
        .find(|key| !known.contains(&key.as_str()))
}

fn bad_address(value: &Json, name: &str) -> Option<String> {
    let is_address = |it: &Json| {
        it.as_str()
            .is_some_and(|it| it.starts_with("amqp://") || it.starts_with("amqps://"))
    };
    let is_fine = is_address(&value[name])
        || value[name]
            .as_array()
            .is_some_and(|all| all.iter().all(is_address));
    (!is_fine).then(|| format!("`{name}` must be an `amqp://` or `amqps://` address."))
}

fn bad_ack_mode(value: &Json) -> Option<String> {
    let is_known = ACK_MODES
        .iter()
        .any(|it| value.get("ack-mode").is_none_or(|mode| mode == it));
    (!is_known).then(|| "`ack-mode` must be `on-confirm`, `on-publish` or `no-ack`.".into())
}

fn bad_shovel(value: &Json) -> Option<String> {
    let given = |names: &[&str]| {
        names
            .iter()
            .filter(|name| value.get(name).is_some())
            .count()
    };
    let has_ends = given(&["src-queue", "src-exchange", "src-address"]) == 1
        && given(&["dest-queue", "dest-exchange"]) < 2;
    let ends = (!has_ends).then(|| "a shovel needs either a queue or an exchange as its source, and cannot have both at either end.".into());
    let numbers = misfit(
        value,
        &[
            ("reconnect-delay?", Number),
            ("src-prefetch-count?", Number),
        ],
    );
    bad_address(value, "src-uri")
        .or(bad_address(value, "dest-uri"))
        .or(ends)
        .or(numbers)
        .or(bad_ack_mode(value))
}

fn bad_upstream(value: &Json) -> Option<String> {
    let numbers = &[
        ("expires?", Number),
        ("message-ttl?", Number),
        ("max-hops?", Number),
        ("prefetch-count?", Number),
        ("reconnect-delay?", Number),
    ];
    bad_address(value, "uri")
        .or(misfit(value, numbers))
        .or(bad_ack_mode(value))
}

fn bad_limits(value: &Json) -> Option<String> {
    let unknown = stranger(value, &["max-queues", "max-connections"])
        .map(|key| format!("{} is not a limit.", code(key)));
    unknown.or(misfit(
        value,
        &[("max-queues?", Number), ("max-connections?", Number)],
    ))
}

impl<'a> Judge<'a> {
    pub(super) fn policy(&mut self, json: &'a Json) {
        let usual = &[
            ("name", Text),
            ("pattern", Text),
            ("apply-to?", Text),
            ("priority?", Number),
            ("definition", Object),
        ];
        let refusing = self.expect(json, usual, EVERY_FIELD);
        self.policy_rules(json, PolicyTier::User, refusing);
    }

    fn policy_rules(&mut self, json: &'a Json, tier: PolicyTier, refusing: Brokers) {
        let spec = PolicySpec {
            pattern: json["pattern"].as_str().unwrap_or_default().into(),
            apply_to: json["apply-to"].as_str().unwrap_or("all").into(),
            definition: table_of(&json["definition"]),
            ..PolicySpec::default()
        };
        if json["priority"]
            .as_i64()
            .is_none_or(|it| i8::try_from(it).is_err())
        {
            let literal = brokers_where(|dialect| habits(dialect).is_literal);
            self.add(
                Malformed,
                literal & !refusing,
                "`priority` must be a whole number from -128 to 127.".into(),
            );
        }
        self.ask(&|dialect| {
            let refusal = policy_verdict(&spec, tier, dialect).err()?;
            (refusing & only(dialect) == 0 && !refusal.is_not_implemented())
                .then(|| invalid(refusal))
        });
        let mut keys = spec.definition.iter();
        if let Some((key, plugin)) =
            keys.find_map(|(key, _)| Some((key, plugin_of_policy_key(key)?)))
        {
            self.needs_plugin(key, plugin);
        }
        if self
            .policies
            .insert(self.part.clone(), json)
            .is_some_and(|earlier| earlier != json)
        {
            let sentence = "there are two entries that differ. The last replaces the first.";
            self.add(Misread, brokers_where(|_| true), sentence.into());
        }
    }

    fn operator_policy(&mut self, value: &'a Json) {
        if self.definitions.origin.is_export() && value["definition"].is_array() {
            let sentence =
                "the definition is exported as a list of pairs, and an import needs an object.";
            return self.add(Incomplete, brokers_where(|_| true), sentence.into());
        }
        let usual = &[
            ("pattern", Text),
            ("apply-to?", Text),
            ("priority", Number),
            ("definition", Object),
        ];
        let refusing = self.expect(value, usual, EVERY_FIELD);
        if let Some(key) = stranger(value, &["pattern", "apply-to", "priority", "definition"]) {
            self.add(
                Malformed,
                rabbits(),
                format!("{} is not a field of its value.", code(key)),
            );
        }
        self.policy_rules(value, PolicyTier::Operator, refusing);
    }

    pub(super) fn parameter(&mut self, json: &'a Json) {
        let value = &json["value"];
        self.expect(
            json,
            &[("component", Text), ("name", Text)],
            &[("component", Text), ("name", Text), ("value", Object)],
        );
        let (problem, plugin) = match json["component"].as_str() {
            None => return,
            Some("operator_policy") => return self.operator_policy(value),
            Some("shovel") => (bad_shovel(value), Some(("shovel", "rabbitmq_shovel"))),
            Some("federation-upstream") => (
                bad_upstream(value),
                Some(("federation-upstream", "rabbitmq_federation")),
            ),
            Some("federation-upstream-set") => (
                None,
                Some(("federation-upstream-set", "rabbitmq_federation")),
            ),
            Some("vhost-limits") => (bad_limits(value), None),
            Some("policy") => (Some("a policy belongs in `policies`.".into()), None),
            Some(_) if self.definitions.origin.is_export() => return,
            Some(other) => (
                Some(format!("there is no component {}.", code(other))),
                None,
            ),
        };
        match (problem, plugin) {
            (Some(sentence), _) => self.add(Malformed, rabbits(), sentence),
            (None, Some((component, plugin))) => self.needs_plugin(component, plugin),
            (None, None) => {}
        }
    }
}
