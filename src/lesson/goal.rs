//! What a task asks of a drawing. Goals speak of behaviour, never of shape.

use serde_json::Value as Json;

use super::read::{finish, prose, text, texts};
use super::script::{describe, message};
use super::{Script, limits};
use crate::broker::{ExchangeType, Millis, Table, Text};
use crate::document::json::table_from_json;
use crate::document::saved::{Fields, ReadError};
use crate::document::{Draft, code, count, list};

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Delivery(Delivery),
    EveryKey(EveryKey),
    Run(Run),
    /// These consumers still take as long over a message, and answer as they did.
    Keep(Vec<Text>),
}

/// Where one message is routed. Queues that it does not name are free.
#[derive(Clone, Debug, PartialEq)]
pub struct Delivery {
    pub draft: Draft,
    pub reaches: Vec<Text>,
    pub misses: Vec<Text>,
    pub one_of: Vec<Text>,
    /// A hash must share messages among all of `one_of`. So it must if the solution's does.
    pub shared: bool,
}

/// Where every possible message to one exchange is routed.
#[derive(Clone, Debug, PartialEq)]
pub struct EveryKey {
    pub exchange: Text,
    pub queues: Vec<(Text, Wanted)>,
    /// Topic patterns for the keys that count. None means all.
    pub within: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    /// What any of these topic patterns or headers bindings would match, and what meets all the
    /// conditions of any of these lists.
    Matching(Vec<Text>, Vec<Table>, Vec<Vec<Condition>>),
    AsInSolution,
}

/// That a binding on an exchange of this type would match, or else that it would not.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub kind: ExchangeType,
    pub key: Text,
    pub arguments: Table,
    pub negated: bool,
}

/// Counts after a script has played.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub script: Script,
    pub until: Option<Millis>,
    pub expect: Vec<Expect>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expect {
    /// One of `COUNTS`.
    pub count: &'static str,
    /// Without one, the sum over all nodes of its kind.
    pub at: Option<Text>,
    pub least: u64,
    pub most: u64,
    pub otherwise: Text,
}

const COUNTS: [&str; 6] = ["enqueued", "held", "acked", "used", "received", "returned"];

impl Goal {
    pub(super) fn read(mut fields: Fields) -> Result<Self, ReadError> {
        let goal = if let Some(json) = fields.get("message") {
            Self::Delivery(Delivery {
                draft: message(&fields, json)?,
                reaches: texts(&mut fields, "reaches", limits::NODES)?,
                misses: texts(&mut fields, "misses", limits::NODES)?,
                one_of: texts(&mut fields, "one_of", limits::NODES)?,
                shared: fields.flag("shared", false)?,
            })
        } else if fields.get("exchange").is_some() {
            Self::EveryKey(every_key(&mut fields)?)
        } else if fields.get("script").is_some() {
            Self::Run(run(&mut fields)?)
        } else if fields.get("keep").is_some() {
            Self::Keep(texts(&mut fields, "keep", limits::GOALS)?)
        } else {
            let kinds = "`message`, `exchange`, `script` or `keep`";
            return Err(format!("Expected {kinds} in {}.", fields.place).into());
        };
        finish(&fields)?;
        Ok(goal)
    }

    pub(super) fn is_costly(&self) -> bool {
        matches!(self, Self::EveryKey(_) | Self::Run(_))
    }

    pub(super) fn needs_solution(&self) -> bool {
        let by_solution = |(_, wanted): &(Text, Wanted)| matches!(wanted, Wanted::AsInSolution);
        matches!(self, Self::EveryKey(goal) if goal.queues.iter().any(by_solution))
    }

    /// A sentence that tells the learner what is checked.
    pub fn describe(&self) -> String {
        match self {
            Self::Delivery(goal) => {
                let mut ends: Vec<String> = goal.reaches.iter().map(|name| code(name)).collect();
                if !goal.one_of.is_empty() {
                    ends.push(format!("one among {}", names(&goal.one_of)));
                }
                let ends = match list(&ends) {
                    none if none.is_empty() => "none of the queues".into(),
                    some => some,
                };
                let (exchange, message) = (code(&goal.draft.exchange), describe(&goal.draft));
                format!("Sent to {exchange}, {message} reaches {ends}.")
            }
            Self::EveryKey(goal) => {
                let queues: Vec<Text> = goal.queues.iter().map(|(name, _)| name.clone()).collect();
                let (exchange, queues) = (code(&goal.exchange), names(&queues));
                let within = match names(&goal.within) {
                    all if all.is_empty() => all,
                    patterns => format!(" Only keys within {patterns} count."),
                };
                format!(
                    "Every possible message to {exchange} is routed rightly for {queues}.{within}"
                )
            }
            Self::Run(goal) => {
                let counts: Vec<String> = goal.expect.iter().map(Expect::describe).collect();
                format!("Playing the messages ends with {}.", list(&counts))
            }
            Self::Keep(kept) => format!("The way of working of {} stays as it is.", names(kept)),
        }
    }
}

pub fn names(names: &[Text]) -> String {
    list(&names.iter().map(|name| code(name)).collect::<Vec<_>>())
}

impl Expect {
    pub fn noun(&self) -> &'static str {
        match self.count {
            "received" => "consumer",
            "returned" => "producer",
            _ => "queue",
        }
    }

    pub fn describe(&self) -> String {
        let (unit, state, preposition) = match self.count {
            "enqueued" => ("message", "queued", "in"),
            "held" => ("message", "left waiting", "in"),
            "acked" => ("message", "handled", "from"),
            "used" => ("queue", "in use", "at"),
            "received" => ("message", "received", "by"),
            _ => ("message", "returned", "to"),
        };
        let amount = match (self.least, self.most) {
            (least, most) if least == most => count(most, unit),
            (least, u64::MAX) => format!("at least {}", count(least, unit)),
            (least, most) => format!("{least} to {}", count(most, unit)),
        };
        match &self.at {
            Some(name) => format!("{amount} {state} {preposition} {}", code(name)),
            None => format!("{amount} {state} in all"),
        }
    }
}

fn every_key(fields: &mut Fields) -> Result<EveryKey, ReadError> {
    let expected = "an object that gives each queue a list of patterns, or `\"solution\"`";
    let listed = fields.required("queues")?.as_object();
    let listed = listed.filter(|queues| (1..=limits::NODES).contains(&queues.len()));
    let mut queues = Vec::new();
    for (name, json) in listed.ok_or_else(|| fields.must_be("queues", expected))? {
        let wanted = match json {
            Json::String(word) if word == "solution" => Wanted::AsInSolution,
            Json::Array(rules) if rules.len() <= limits::GOALS => {
                let (mut patterns, mut tables, mut lists) = (Vec::new(), Vec::new(), Vec::new());
                for rule in rules {
                    if rule.is_object() {
                        tables.push(table_from_json(rule)?);
                    } else if let Some(list) = rule.as_array() {
                        lists.push(conditions(fields, list)?);
                    } else {
                        let pattern = text(fields, "queues", rule)?;
                        fields.check_length("queues", &pattern)?;
                        patterns.push(pattern);
                    }
                }
                Wanted::Matching(patterns, tables, lists)
            }
            _ => return Err(fields.must_be("queues", expected)),
        };
        queues.push((name.as_str().into(), wanted));
    }
    let within = texts(fields, "within", limits::WITHIN)?;
    for pattern in &within {
        fields.check_length("within", pattern)?;
    }
    Ok(EveryKey {
        exchange: fields.short_text("exchange", "")?,
        queues,
        within,
    })
}

fn conditions(goal: &Fields, list: &[Json]) -> Result<Vec<Condition>, ReadError> {
    if list.len() > limits::GOALS {
        return Err(goal.must_be("queues", "made of rules with at most 100 conditions"));
    }
    let mut conditions = Vec::new();
    for json in list {
        let mut fields = Fields::new(json, format!("a condition of {}", goal.place))?;
        let kind = fields.word("type", &["topic", "direct", "headers"])?;
        conditions.push(Condition {
            kind: kind
                .and_then(ExchangeType::from_name)
                .unwrap_or(ExchangeType::Topic),
            key: fields.short_text("routing_key", "")?,
            arguments: fields.table("arguments")?,
            negated: fields.flag("not", false)?,
        });
        finish(&fields)?;
    }
    Ok(conditions)
}

fn run(goal: &mut Fields) -> Result<Run, ReadError> {
    let mut expect = Vec::new();
    for json in goal.list("expect", 2 * limits::NODES)? {
        let place = format!("count {} of {}", expect.len() + 1, goal.place);
        let mut fields = Fields::new(json, place)?;
        let mut bound = |name| fields.whole_up_to(name, u32::MAX);
        let (exactly, least, most) = (bound("is")?, bound("least")?, bound("most")?);
        if exactly.or(least).or(most).is_none() {
            return Err(format!("Expected `is`, `least` or `most` in {}.", fields.place).into());
        }
        let count = fields.word("count", &COUNTS)?;
        expect.push(Expect {
            count: count.ok_or_else(|| fields.missing("count"))?,
            at: fields.optional_text("at")?.map(Text::from),
            least: exactly.or(least).map_or(0, u64::from),
            most: exactly.or(most).map_or(u64::MAX, u64::from),
            otherwise: prose(&mut fields, "otherwise")?,
        });
        finish(&fields)?;
    }
    if expect.is_empty() {
        return Err(goal.must_be("expect", "a list of at least one count"));
    }
    Ok(Run {
        script: Script::read(goal)?,
        until: goal.whole_up_to("until", limits::MILLIS)?.map(Millis::from),
        expect,
    })
}
