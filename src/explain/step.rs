//! One link out of one exchange: whether the message could take it, and why.

use super::hash::Share;
use super::headers::Pair;
use super::{Why, direct, exchange_name, headers, topic};
use crate::broker::{BindingId, Destination, ExchangeId, ExchangeType, Text, Via};
use crate::document::code;
use crate::pattern::{Piece, align, matches};

/// What was compared, for the panel to draw.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence<'a> {
    Words(Vec<Piece<'a>>),
    /// Two texts that have to be equal. `label` names the second.
    Equality {
        key: &'a str,
        wanted: &'a str,
        label: &'static str,
    },
    Pairs(Vec<Pair>),
    Buckets {
        shares: Vec<Share>,
        position: Option<f64>,
    },
    None,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step<'a> {
    pub from: Text,
    pub kind: ExchangeType,
    pub via: Via,
    pub to: Text,
    /// For a binding, worked out afresh and not read from the routing.
    pub matched: bool,
    pub evidence: Evidence<'a>,
    pub text: String,
}

type Finding<'a> = (bool, Evidence<'a>, String);

impl<'a> Why<'a> {
    /// `from` is an exchange that the message reached.
    pub(super) fn step(&self, from: ExchangeId, via: Via, to: Destination) -> Step<'a> {
        let (matched, evidence, text) = match via {
            Via::Binding(_) if self.routing.delayed.contains(&from) => {
                let text = "The message has `x-delay`, so the exchange holds it, and tries its bindings only when that time is up.";
                (false, Evidence::None, text.into())
            }
            Via::Binding(binding) => self.by_binding(binding),
            Via::Alternate => self.by_alternate(from, to),
            Via::Default => self.by_name(self.routes.name(to)),
        };
        let exchange = self.routes.exchange(from);
        Step {
            from: exchange.name.clone(),
            kind: exchange.kind,
            via,
            to: self.routes.name(to).clone(),
            matched,
            evidence,
            text,
        }
    }

    /// The first of the message's keys that passes, or else its routing key; and a word on `CC`.
    fn best_key(&self, wanted: &str, passes: &dyn Fn(&str) -> bool) -> (bool, &'a str, String) {
        let mut candidates = self.key_index.candidates(wanted).iter().copied();
        let found = candidates.find(|place| passes(self.keys[*place]));
        let key = self.keys[found.unwrap_or(0)];
        let aside = match found {
            Some(1..) => format!(
                " The key {} comes from the `CC` or `BCC` header, which adds routing keys.",
                code(key)
            ),
            None if self.keys.len() > 1 => " No key in `CC` or `BCC` matches either.".into(),
            _ => String::new(),
        };
        (found.is_some(), key, aside)
    }

    fn by_binding(&self, id: BindingId) -> Finding<'a> {
        let (binding, (from, to)) = (self.routes.binding(id), self.routes.binding_ends(id));
        let (exchange, dialect) = (self.routes.exchange(from), self.routes.dialect());
        let wanted = &*binding.routing_key;
        let (matched, evidence, mut text) = match exchange.kind {
            ExchangeType::Direct => {
                let (matched, key, aside) = self.best_key(wanted, &|key| key == wanted);
                let evidence = Evidence::Equality {
                    key,
                    wanted,
                    label: "binding",
                };
                let text = direct::sentence(wanted, key, dialect) + &aside;
                (matched, evidence, text)
            }
            ExchangeType::Topic => {
                let (matched, key, aside) =
                    self.best_key(wanted, &|key| matches(wanted, key, dialect));
                let pieces = align(wanted, key, dialect);
                let mqtt =
                    topic::mqtt_tip(&exchange.name, wanted, key, dialect).filter(|_| !matched);
                let text = topic::sentence(wanted, key, &pieces, dialect)
                    + &mqtt.unwrap_or_default()
                    + &aside;
                (matched, Evidence::Words(pieces), text)
            }
            ExchangeType::Fanout => {
                let text =
                    "A fanout exchange never reads the key: everything bound to it gets a copy.";
                (true, Evidence::None, text.into())
            }
            ExchangeType::Headers => {
                let (pairs, matched, text) = headers::compare(
                    &binding.arguments,
                    &exchange.arguments,
                    self.message,
                    dialect,
                );
                (matched, Evidence::Pairs(pairs), text)
            }
            ExchangeType::RecentHistory => {
                let text = "A recent-history exchange never reads the key: everything bound to it gets a copy. It also keeps the latest messages for whatever is bound later.";
                (true, Evidence::None, text.into())
            }
            ExchangeType::Random | ExchangeType::LocalRandom => {
                let buckets = &self.buckets[&from];
                (buckets.chose(to), Evidence::None, buckets.draw(self.routes))
            }
            ExchangeType::ConsistentHash | ExchangeType::ModulusHash => {
                let buckets = &self.buckets[&from];
                let evidence = Evidence::Buckets {
                    shares: buckets.shares(self.routes, to),
                    position: buckets.position(),
                };
                let text = buckets.sentence(
                    self.routes,
                    to,
                    exchange.kind == ExchangeType::ConsistentHash,
                );
                (buckets.chose(to), evidence, text)
            }
        };
        if (exchange.kind.ignores_key() || exchange.kind == ExchangeType::Headers)
            && !wanted.is_empty()
        {
            text += &format!(" The binding key {} has no effect here.", code(wanted));
        }
        if exchange.kind != ExchangeType::Headers && !binding.arguments.is_empty() {
            text += " The binding's arguments have no effect: only a headers exchange reads them.";
        }
        (matched, evidence, text)
    }

    fn by_name(&self, queue: &'a str) -> Finding<'a> {
        let (matched, key, aside) = self.best_key(queue, &|key| key == queue);
        let outcome = match matched {
            true => format!("and the key is {}.", code(key)),
            false => format!(
                "but the key is {}.{}",
                code(key),
                direct::slip(queue, key).unwrap_or_default()
            ),
        };
        let text = format!(
            "Every queue is bound to the default exchange under its own name, {outcome}{aside}"
        );
        let (wanted, label) = (queue, "name");
        (matched, Evidence::Equality { key, wanted, label }, text)
    }

    fn by_alternate(&self, from: ExchangeId, to: Destination) -> Finding<'a> {
        let name = code(&self.routes.exchange(from).name);
        let alternate = exchange_name(self.routes.name(to));
        let exits = self.exits.get(&from).copied().unwrap_or_default();
        let dialect = self.routes.dialect();
        let text = match (exits.fell_back, dialect.alternate_when_no_queue) {
            (true, false) => format!(
                "No binding of {name} matched, so the message went to its alternate exchange, {alternate}, with the same key."
            ),
            (true, true) => format!(
                "{name} had found no queue, so the message went to its alternate exchange, {alternate}, with the same key."
            ),
            (false, false) => format!(
                "{name} uses its alternate exchange, {alternate}, only when none of its bindings match, and the one to {} did.",
                code(exits.matched.map_or("", |to| self.routes.name(to)))
            ),
            (false, true) => format!(
                "In {}, {name} uses its alternate exchange, {alternate}, only when no queue has been found yet, and one had.",
                dialect.label()
            ),
        };
        (exits.fell_back, Evidence::None, text)
    }
}
