//! `Topology::diff`, and what it answers with.

use serde::Serialize;
use serde_json::Value as Json;

use super::{Finding, Topology};
use crate::analysis;
use crate::analysis::diff::{self, NewFinding, Side, new_findings};
use crate::broker::{Map, Message, Text, Value, predeclared};
use crate::document::json::{object, table_to_json, value_to_json};
use crate::document::wiring::binding_text;
use crate::document::{Document, Id, Kind};

/// What a change of topology does.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Each queue that gains or loses messages, by exchange and then by queue.
    pub routing: Vec<RoutingChange>,
    /// Changes of the settings in force, and then of where dead letters go.
    pub settings: Vec<SettingChange>,
    /// Whether `routing` is known to be all. If not, `unfinished` says what is left open.
    pub complete: bool,
    /// The parts that were not compared in full.
    pub unfinished: Vec<Unfinished>,
    /// What a broker will not change in place.
    pub recreate: Vec<Recreation>,
    /// The exchanges, queues and bindings that only the newer topology has.
    pub added: Vec<Part>,
    /// Those that only the older one has.
    pub removed: Vec<Part>,
    /// What Check finds only in the newer topology.
    pub new_findings: Vec<Finding>,
    /// What it finds only in the older one.
    pub resolved_findings: Vec<Finding>,
}

/// The side on which a message reaches a queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// Only the newer.
    Gained,
    /// Only the older.
    Lost,
}

/// A queue that gains or loses some of what is published to an exchange.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoutingChange {
    /// The exchange that is published to.
    pub exchange: String,
    /// The queue's name.
    pub queue: String,
    /// Which of the two it is.
    pub change: Change,
    /// A message that proves it, with the fields of a `basic.publish` step.
    pub message: Json,
    /// The exchanges that the message passes on the side where it arrives.
    pub path: Vec<String>,
    /// A sentence, with names and keys in backticks.
    pub summary: String,
}

/// A setting in force that differs.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SettingChange {
    /// `queue` or `exchange`.
    pub kind: String,
    /// Its name.
    pub subject: String,
    /// As a policy spells it, or `dead-letter-queues` for the queues that a dead letter reaches.
    pub setting: String,
    /// `null` if it was not set.
    pub before: Json,
    /// `null` if it is not set.
    pub after: Json,
    /// A sentence, with names and keys in backticks.
    pub summary: String,
}

/// Routing of which it is not known whether it changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unfinished {
    /// The exchange that is sent to.
    pub exchange: String,
    /// The queues in doubt. None, if that is not known either.
    pub queues: Vec<String>,
    /// A sentence, with names in backticks.
    pub reason: String,
}

/// A queue or an exchange that has to be deleted before its new declaration is accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Recreation {
    /// `queue` or `exchange`.
    pub kind: String,
    /// Its name.
    pub subject: String,
    /// A sentence, with names in backticks.
    pub reason: String,
}

/// An exchange, a queue or a binding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Part {
    /// `exchange`, `queue` or `binding`.
    pub kind: String,
    /// For a binding, what its exchange reads of it: a key, a weight or headers.
    pub name: String,
    /// Only a binding has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Only a binding has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destination: Option<String>,
    /// `queue` or `exchange`. Only a binding has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destination_type: Option<String>,
}

impl Topology {
    /// What changes if `newer` replaces this topology, over every routing key and all headers.
    ///
    /// ```
    /// use amqp_playground::{Change, Topology};
    ///
    /// let bound = |key: &str| Topology::parse(&format!(r#"{{
    ///     "queues": [{{"name": "billing"}}],
    ///     "bindings": [{{"source": "amq.topic", "destination": "billing",
    ///                    "destination_type": "queue", "routing_key": "{key}"}}]
    /// }}"#), None);
    /// let diff = bound("order.#")?.diff(&bound("order.*")?);
    /// assert_eq!((diff.routing[0].queue.as_str(), diff.routing[0].change), ("billing", Change::Lost));
    /// # Ok::<(), amqp_playground::Error>(())
    /// ```
    pub fn diff(&self, newer: &Self) -> Diff {
        let [old, new] = self.comparable(newer);
        old.describe(&new, &diff::diff(old.side(), new.side()))
    }

    pub(crate) fn is_laid_out(&self) -> bool {
        self.laid_out
    }

    pub(crate) fn side(&self) -> Side<'_> {
        Side {
            document: &self.document,
            routes: self.declared().routes(),
        }
    }

    pub(crate) fn describe(&self, newer: &Self, found: &diff::Diff) -> Diff {
        let (old, new) = (&*self.document, &*newer.document);
        // A link has no file to find fault with, so against one only the drawings count.
        let (before, after) = &match self.report.is_some() && newer.report.is_some() {
            true => (self.findings(), newer.findings()),
            false => (analysis::check(old), analysis::check(new)),
        };
        let same = &found.parts.same;
        let earlier: Map<Id, Id> = same.iter().map(|(old, new)| (*new, *old)).collect();
        let added = new_findings(new, after, before, &|id| earlier.get(&id).copied());
        let resolved = new_findings(old, before, after, &|id| same.get(&id).copied());
        let settings = found.settings.iter().map(setting);
        let unfinished = found.unfinished.iter().map(|it| Unfinished {
            exchange: it.exchange.to_string(),
            queues: names(&it.queues),
            reason: it.reason.clone(),
        });
        let recreate = found.recreations.iter().map(|it| Recreation {
            kind: it.kind.into(),
            subject: it.subject.to_string(),
            reason: it.sentence(),
        });
        Diff {
            routing: found.routing.iter().map(routing).collect(),
            settings: settings
                .chain(found.dead_letters.iter().map(dead_letters))
                .collect(),
            complete: found.unfinished.is_empty(),
            unfinished: unfinished.collect(),
            recreate: recreate.collect(),
            added: found
                .parts
                .added
                .iter()
                .filter_map(|id| part(new, *id))
                .collect(),
            removed: found
                .parts
                .removed
                .iter()
                .filter_map(|id| part(old, *id))
                .collect(),
            new_findings: added.into_iter().map(finding).collect(),
            resolved_findings: resolved.into_iter().map(finding).collect(),
        }
    }
}

fn names(names: &[Text]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

fn routing(change: &diff::RoutingChange) -> RoutingChange {
    RoutingChange {
        exchange: change.witness.exchange.to_string(),
        queue: change.queue.to_string(),
        change: if change.gained {
            Change::Gained
        } else {
            Change::Lost
        },
        message: message(&change.witness),
        path: names(&change.path),
        summary: change.sentence(),
    }
}

fn message(message: &Message) -> Json {
    let text = |text: &Text| Json::from(&**text);
    let headers = Some(&message.headers).filter(|it| !it.is_empty());
    let fields = [
        ("exchange", Some(text(&message.exchange))),
        ("routing_key", Some(text(&message.routing_key))),
        ("headers", headers.map(table_to_json)),
        ("id", message.message_id.as_ref().map(text)),
        (
            "correlation_id",
            message.extra.correlation_id.as_ref().map(text),
        ),
        ("timestamp", message.extra.timestamp.map(Json::from)),
    ];
    let given = fields
        .into_iter()
        .filter_map(|(name, json)| Some((name, json?)));
    object(given.collect())
}

fn setting(change: &diff::SettingChange) -> SettingChange {
    let json = |value: &Option<Value>| value.as_ref().map_or(Json::Null, value_to_json);
    SettingChange {
        kind: change.kind.into(),
        subject: change.subject.to_string(),
        setting: change.setting.clone(),
        before: json(&change.before),
        after: json(&change.after),
        summary: change.sentence(),
    }
}

fn dead_letters(change: &diff::DeadLetterChange) -> SettingChange {
    SettingChange {
        kind: "queue".into(),
        subject: change.queue.to_string(),
        setting: "dead-letter-queues".into(),
        before: names(&change.before).into(),
        after: names(&change.after).into(),
        summary: change.sentence(),
    }
}

/// Nothing for what a broker does not keep, has anyway, or is only told of by a binding.
fn part(document: &Document, id: Id) -> Option<Part> {
    if let Some(binding) = document.bindings.get(&id) {
        let destination = document.node(binding.destination)?;
        return Some(Part {
            kind: "binding".into(),
            name: binding_text(document.source_type(binding), binding),
            source: Some(document.name(binding.source).into()),
            destination: Some(destination.name.to_string()),
            destination_type: Some(destination.kind.noun().into()),
        });
    }
    let node = document.node(id).filter(|node| match node.kind {
        Kind::Exchange(_) => predeclared(&node.name).is_none(),
        _ => node.queue().is_some(),
    })?;
    (!node.is_undeclared()).then(|| Part {
        kind: node.kind.noun().into(),
        name: node.name.to_string(),
        source: None,
        destination: None,
        destination_type: None,
    })
}

fn finding(new: NewFinding) -> Finding {
    Finding {
        subject: new.subject,
        message: new.message,
        ..Finding::new(new.finding.clone())
    }
}
