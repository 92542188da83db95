//! What happens, and when, while a step plays. The screen and the grader run the same inputs.

use std::rc::Rc;

use serde_json::Value as Json;

use super::limits;
use super::read::{finish, text, within};
use crate::broker::{Millis, Table, Text, Value};
use crate::document::json::show_value;
use crate::document::saved::{Fields, ReadError, draft_from_json};
use crate::document::{Document, Draft, Id, code, grouped, list};
use crate::sim::{Input, Sim};

const USUAL_GAP: Millis = 1_000;
/// How long after a script's last cue its results are read, unless a goal says when.
const QUIET_MS: Millis = 60_000;
/// The most work that one run may take, in the simulation's units.
const BUDGET: usize = 200_000;
/// A repeated message is copied each time, so it has to be small.
const REPEATED_BYTES: usize = 2_000;

const VERBS: [&str; 8] = [
    "publish",
    "play",
    "wait",
    "restart",
    "crash",
    "reconnect",
    "pause",
    "resume",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script(Vec<Cue>);

#[derive(Clone, Debug, PartialEq)]
enum Cue {
    Publish {
        drafts: Vec<Draft>,
        gap: Millis,
    },
    /// The producer's own messages, which the learner may have edited.
    Play {
        producer: Text,
        gap: Millis,
    },
    Wait(Millis),
    Restart,
    Consumer {
        verb: &'static str,
        name: Text,
    },
}

impl Script {
    pub fn publishing(drafts: Vec<Draft>) -> Self {
        let gap = USUAL_GAP;
        Self(vec![Cue::Publish { drafts, gap }])
    }

    pub(super) fn read(owner: &mut Fields) -> Result<Self, ReadError> {
        let mut script = Self::default();
        for json in owner.list("script", limits::CUES)? {
            let place = format!("cue {} of {}", script.0.len() + 1, owner.place);
            script.0.push(cue(Fields::new(json, place)?)?);
            if script.drafts().count() > limits::MESSAGES as usize {
                return Err(too_many_messages().into());
            }
        }
        Ok(script)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The messages that the script itself spells out.
    pub fn drafts(&self) -> impl Iterator<Item = &Draft> {
        self.0.iter().flat_map(|cue| match cue {
            Cue::Publish { drafts, .. } => drafts.as_slice(),
            _ => &[],
        })
    }

    /// The first producer whose own messages it plays.
    pub fn producer(&self) -> Option<&str> {
        self.0.iter().find_map(|cue| match cue {
            Cue::Play { producer, .. } => Some(&**producer),
            _ => None,
        })
    }

    /// The message, if publishing it is all that happens.
    pub fn only_message(&self) -> Option<&Draft> {
        match self.0.as_slice() {
            [Cue::Publish { drafts, .. }] if drafts.len() == 1 => drafts.first(),
            _ => None,
        }
    }

    /// Empties the simulation and schedules the script in it. Returns when its last cue ends.
    pub fn start(&self, sim: &mut Sim) -> Result<Millis, String> {
        let document = sim.document().clone();
        let (mut inputs, mut now) = (Vec::new(), 0);
        for cue in &self.0 {
            let (sender, drafts, gap) = match cue {
                Cue::Publish { drafts, gap } => (None, drafts, gap),
                Cue::Play { producer, gap } => {
                    let id = named(&document, "producer", producer)?;
                    let producer = document.nodes[&id].producer().expect("found by its kind");
                    (Some(id), &producer.messages, gap)
                }
                Cue::Wait(millis) => {
                    now += millis;
                    continue;
                }
                Cue::Restart => {
                    inputs.push((now, Input::RestartBroker));
                    continue;
                }
                Cue::Consumer { verb, name } => {
                    let input = match *verb {
                        "crash" => Input::Crash,
                        "reconnect" => Input::Reconnect,
                        "pause" => Input::Pause,
                        _ => Input::Resume,
                    };
                    inputs.push((now, input(named(&document, "consumer", name)?)));
                    continue;
                }
            };
            if inputs.len() + drafts.len() > limits::MESSAGES as usize + limits::CUES {
                return Err(too_many_messages());
            }
            for draft in drafts {
                let producer = sender.or_else(|| usual_sender(&document, draft));
                let draft = draft.clone();
                inputs.push((now, Input::Publish { producer, draft }));
                now += gap;
            }
        }
        sim.restart();
        for (at, input) in inputs {
            sim.schedule(at, input);
        }
        Ok(now)
    }

    /// Plays it out of sight, and returns the simulation as it then stands.
    pub(super) fn run(&self, drawing: &Rc<Document>, until: Option<Millis>) -> Result<Sim, String> {
        let mut sim = Sim::new(drawing.clone());
        let end = self.start(&mut sim)?;
        if !sim.advance(until.unwrap_or(end + QUIET_MS), BUDGET) {
            let cause = "This makes too much work to check. Is a message going round and round?";
            return Err(cause.into());
        }
        Ok(sim)
    }
}

fn too_many_messages() -> String {
    let most = grouped(limits::MESSAGES.into());
    format!("A lesson's script publishes at most {most} messages.")
}

pub fn named(document: &Document, noun: &str, name: &str) -> Result<Id, String> {
    let found = document.named(noun, name);
    found.ok_or_else(|| format!("There is no {noun} named {}.", code(name)))
}

/// A producer that is connected to the message's exchange, or else any.
fn usual_sender(document: &Document, draft: &Draft) -> Option<Id> {
    let exchange = document.exchange_named(&draft.exchange);
    let mut producers = document.producers();
    let connected = producers
        .find(|(_, _, producer)| exchange.is_some_and(|id| producer.exchanges.contains(&id)));
    connected.or(document.producers().next()).map(|(id, ..)| id)
}

fn cue(mut fields: Fields) -> Result<Cue, ReadError> {
    let mut verbs = VERBS.into_iter();
    let Some((verb, json)) = verbs.find_map(|verb| Some((verb, fields.get(verb)?))) else {
        let verbs = VERBS.join("`, `");
        return Err(format!("Expected one of `{verbs}` in {}.", fields.place).into());
    };
    let gap = |fields: &mut Fields| -> Result<Millis, ReadError> {
        let every = fields.whole_up_to("every", limits::MILLIS)?;
        Ok(every.map_or(USUAL_GAP, Millis::from))
    };
    let cue = match verb {
        "publish" => Cue::Publish {
            drafts: repeated(&mut fields, json)?,
            gap: gap(&mut fields)?,
        },
        "play" => Cue::Play {
            producer: text(&fields, verb, json)?,
            gap: gap(&mut fields)?,
        },
        "wait" => {
            let millis = fields.whole_up_to(verb, limits::MILLIS)?;
            Cue::Wait(millis.unwrap_or(0).into())
        }
        "restart" if json == true => Cue::Restart,
        "restart" => return Err(fields.must_be(verb, "`true`")),
        _ => Cue::Consumer {
            verb,
            name: text(&fields, verb, json)?,
        },
    };
    finish(&fields)?;
    Ok(cue)
}

pub fn message(fields: &Fields, json: &Json) -> Result<Draft, ReadError> {
    draft_from_json(json).map_err(|error| within(&fields.place, error))
}

fn repeated(fields: &mut Fields, json: &Json) -> Result<Vec<Draft>, ReadError> {
    let draft = message(fields, json)?;
    let Some(times) = fields.whole_up_to("times", limits::MESSAGES)? else {
        return Ok(vec![draft]);
    };
    if json.to_string().len() > REPEATED_BYTES {
        return Err(fields.must_be("publish", "at most 2,000 bytes long when it has `times`"));
    }
    Ok((1..=times).map(|n| numbered(&draft, n)).collect())
}

fn numbered(draft: &Draft, number: u32) -> Draft {
    let fill = |text: &str| Text::from(text.replace("{n}", &number.to_string()));
    let mut headers = draft.headers.clone();
    for (name, value) in draft.headers.iter() {
        if let Value::Text(text) = value {
            headers.insert(name, Value::Text(fill(text)));
        }
    }
    Draft {
        routing_key: fill(&draft.routing_key),
        body: fill(&draft.body),
        headers,
        ..draft.clone()
    }
}

/// A message as routing sees it, to stand in a sentence.
pub fn describe(draft: &Draft) -> String {
    match (&*draft.routing_key, draft.headers.is_empty()) {
        ("", true) => "a message with no key".into(),
        ("", false) => format!("a message with {}", pairs(&draft.headers)),
        // One word could as well be a queue's name.
        (key, true) if !key.contains('.') => format!("the key {}", code(key)),
        (key, true) => code(key),
        (key, false) => format!("{} with {}", code(key), pairs(&draft.headers)),
    }
}

pub fn pairs(table: &Table) -> String {
    let pair = |(name, value): (&Text, &Value)| code(&format!("{name} = {}", show_value(value)));
    list(&table.iter().map(pair).collect::<Vec<_>>())
}
