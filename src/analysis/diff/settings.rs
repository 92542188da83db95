//! The settings in force on each queue and exchange, whether an argument or a policy gives them,
//! and what a broker would not change in place.

use std::collections::BTreeMap;

use super::Side;
use crate::broker::{
    Argument, Destination, EXCHANGES, Map, Overflow, PolicyTier, QUEUES, QueueId, Table, Targets,
    Text, Value, check_same_exchange, check_same_queue,
};
use crate::document::{Node, code};
use crate::order::Order;

pub struct SettingChange {
    /// `queue` or `exchange`.
    pub kind: &'static str,
    pub subject: Text,
    /// As a policy spells it.
    pub setting: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// Something that has to be deleted before its new declaration is accepted.
pub struct Recreation {
    pub kind: &'static str,
    pub subject: Text,
    pub reason: String,
}

type InForce = BTreeMap<String, Option<Value>>;

struct Reader<'a> {
    side: Side<'a>,
    /// Whole, with the keys that our broker sets aside.
    policies: Map<(usize, &'a str), &'a Table>,
}

pub fn changes(old: Side, new: Side) -> (Vec<SettingChange>, Vec<Recreation>) {
    let (mut changes, mut recreations) = (Vec::new(), Vec::new());
    let mut add =
        |kind, subject: &Text, before: InForce, after: InForce, refusal: Option<String>| {
            let mut names = Vec::from_iter(before.keys().chain(after.keys()));
            names.order();
            names.dedup();
            for setting in names {
                let [before, after] =
                    [&before, &after].map(|it| it.get(setting).cloned().flatten());
                if before != after {
                    let (subject, setting) = (subject.clone(), setting.clone());
                    changes.push(SettingChange {
                        kind,
                        subject,
                        setting,
                        before,
                        after,
                    });
                }
            }
            let subject = subject.clone();
            recreations.extend(refusal.map(|reason| Recreation {
                kind,
                subject,
                reason,
            }));
        };
    let (before, after) = (Reader::new(old), Reader::new(new));
    let dialect = new.routes.dialect();

    let old_exchanges = old.document.exchange_ids();
    for (_, node, exchange) in new.document.exchanges() {
        let earlier = old_exchanges
            .get(&*node.name)
            .map(|id| &*old.document.nodes[id]);
        let Some((was, is)) = earlier
            .and_then(|it| before.exchange(it))
            .zip(after.exchange(node))
        else {
            continue;
        };
        let [old_spec, new_spec] = [old, new].map(|it| {
            it.routes
                .find_exchange(&node.name)
                .map(|id| it.routes.exchange(id))
        });
        let refusal = match old_spec.zip(new_spec) {
            _ if was["type"] != Some(Value::Text(exchange.type_name.clone())) => Some(format!(
                "The exchange {} already exists, with a different `type`.",
                code(&node.name)
            )),
            Some((was, is)) => check_same_exchange(was, is, dialect)
                .err()
                .map(|it| it.reason),
            None => None,
        };
        add("exchange", &node.name, was, is, refusal);
    }
    for id in new.routes.queues() {
        let spec = new.routes.queue(id);
        let Some(old_id) = old.routes.find_queue(&spec.name) else {
            continue;
        };
        let was = old.routes.queue(old_id);
        let is_same = (was.durable, was.auto_delete) == (spec.durable, spec.auto_delete)
            && was.arguments == spec.arguments
            && old.routes.settings(old_id) == new.routes.settings(id)
            && before.policies(Destination::Queue(old_id))
                == after.policies(Destination::Queue(id));
        if !is_same {
            let refusal =
                check_same_queue(was, spec, dialect, new.routes.default_queue_type()).err();
            let refusal = refusal.map(|it| it.reason);
            add(
                "queue",
                &spec.name,
                before.queue(old_id),
                after.queue(id),
                refusal,
            );
        }
    }
    changes.order_by(|a, b| (a.kind, &a.subject).cmp(&(b.kind, &b.subject)));
    recreations.order_by(|a, b| (a.kind, &a.subject).cmp(&(b.kind, &b.subject)));
    (changes, recreations)
}

impl<'a> Reader<'a> {
    fn new(side: Side<'a>) -> Self {
        let of_tier = |tier| {
            let policies = side.document.policies_of(tier).iter();
            policies.map(move |it| ((tier as usize, &*it.name), &it.definition))
        };
        let policies = PolicyTier::ALL.into_iter().flat_map(of_tier).collect();
        Self { side, policies }
    }

    /// The policy, and then the operator policy.
    fn policies(&self, of: Destination) -> [Option<&'a Table>; 2] {
        PolicyTier::ALL.map(|tier| {
            let name = &*self.side.routes.policy_of(tier, of)?.name;
            self.policies.get(&(tier as usize, name)).copied()
        })
    }

    /// Nothing if no broker would have it.
    fn exchange(&self, node: &Node) -> Option<InForce> {
        let routes = self.side.routes;
        let (exchange, id) = (node.exchange()?, routes.find_exchange(&node.name));
        if id.is_none() && !node.has_unknown_type() {
            return None;
        }
        let policy = id.map(|id| self.policies(Destination::Exchange(id)));
        let mut settings = merged(&exchange.arguments, policy.unwrap_or_default(), EXCHANGES);
        let mut put = |name: &str, value| settings.insert(name.into(), value);
        put("type", Some(Value::Text(exchange.type_name.clone())));
        put("durable", Some(Value::Bool(exchange.durable)));
        put("auto_delete", Some(Value::Bool(exchange.auto_delete)));
        put("internal", Some(Value::Bool(exchange.internal)));
        if let Some(id) = id {
            put("x-alternate-exchange", None);
            put(
                "alternate-exchange",
                routes.alternate(id).cloned().map(Value::Text),
            );
        }
        Some(settings)
    }

    /// What the model runs is read from it, so that a default counts as if it were written out.
    fn queue(&self, id: QueueId) -> InForce {
        let (spec, own) = (self.side.routes.queue(id), self.side.routes.settings(id));
        let mut settings = merged(
            &spec.arguments,
            self.policies(Destination::Queue(id)),
            QUEUES,
        );
        let number = |number: Option<u64>| number.map(|it| Value::Int(it as i64));
        let overflow = match own.overflow {
            Overflow::DropHead => "drop-head",
            Overflow::RejectPublish => "reject-publish",
            Overflow::RejectPublishDlx => "reject-publish-dlx",
        };
        let modelled = [
            ("durable", Some(Value::Bool(spec.durable))),
            ("auto_delete", Some(Value::Bool(spec.auto_delete))),
            ("queue-type", Some(own.kind.name().into())),
            ("message-ttl", number(own.ttl)),
            ("expires", number(own.expires)),
            ("max-length", number(own.max_length)),
            ("max-length-bytes", number(own.max_length_bytes)),
            ("overflow", Some(overflow.into())),
            (
                "dead-letter-exchange",
                own.dead_letter_exchange.clone().map(Value::Text),
            ),
            (
                "dead-letter-routing-key",
                own.dead_letter_key.clone().map(Value::Text),
            ),
            ("max-priority", number(own.max_priority.map(u64::from))),
            ("delivery-limit", number(own.delivery_limit)),
            (
                "single-active-consumer",
                Some(Value::Bool(own.single_active)),
            ),
        ];
        settings.extend(modelled.map(|(name, value)| (name.into(), value)));
        for (name, usual) in [
            ("dead-letter-strategy", "at-most-once"),
            ("queue-mode", "default"),
        ] {
            if settings.get(name) == Some(&Some(usual.into())) {
                settings.remove(name);
            }
        }
        settings
    }
}

/// Arguments over a policy. What the table of arguments does not know may be a plugin's, and stays.
fn merged(arguments: &Table, policies: [Option<&Table>; 2], targets: Targets) -> InForce {
    let mut settings = InForce::new();
    for (key, value) in policies.iter().flatten().flat_map(|policy| policy.iter()) {
        let applies = |row: &Argument| match row.on {
            0 => targets == QUEUES,
            on => on & targets != 0,
        };
        if Argument::for_policy_key(key).is_none_or(applies) {
            settings.insert(key.to_string(), Some(value.clone()));
        }
    }
    for (name, value) in arguments.iter() {
        let key = Argument::named(name, targets).map_or(&**name, |row| row.key());
        settings.insert(key.into(), Some(value.clone()));
    }
    settings
}
