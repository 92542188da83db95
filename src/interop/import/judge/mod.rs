//! What each broker's import does with a file as it is written: exact field names, no repairs.
//! An import is not a client's declare. It fails over things that a client cannot send, and passes
//! over some that a client is refused.

mod bindings;
mod declarations;
mod habits;
mod policies;
mod shape;
mod whole_file;

use serde_json::Value as Json;

use super::origin::Origin;
use super::secrets::without_logins;
use super::spelling::alike;
use super::vhosts::Place;
use super::{ABRIDGED, Definitions};
use crate::analysis::Outcome::{self, Invalid, Malformed, Misread, Needs, NeedsAsUsual};
use crate::analysis::{Brokers, Flaw, Part, Written, only};
use crate::broker::{Dialect, ExchangeType, Map, QueueType, Table};
use crate::document::json::table_from_json;
use crate::document::{Document, code};
use habits::habits;
use shape::{Form, Shape, misfit};

/// For each outcome and set of brokers, in one virtual host.
const MOST_FLAWS: usize = 1_000;

/// The fields that an import knows, each with the value that it assumes without them.
const FIELDS: [(&str, &str); 7] = [
    ("durable", "true"),
    ("auto_delete", "false"),
    ("internal", "false"),
    ("arguments", "{}"),
    ("apply-to", "\"all\""),
    ("priority", "0"),
    ("name", ""),
];

/// An exchange or a queue that an earlier entry declared.
struct Declared<'a> {
    json: &'a Json,
    /// The brokers that passed over it.
    skipped: Brokers,
    kind: Option<ExchangeType>,
}

pub struct Judge<'a> {
    definitions: &'a Definitions<'a>,
    default_type: QueueType,
    exchanges: Map<&'a str, Declared<'a>>,
    queues: Map<&'a str, Declared<'a>>,
    policies: Map<Part, &'a Json>,
    /// The entry at hand.
    place: Option<Place>,
    part: Part,
    flaws: Vec<(Flaw, Option<Place>)>,
    totals: Map<(Outcome, Brokers), usize>,
}

fn brokers_where(holds: impl Fn(Dialect) -> bool) -> Brokers {
    Dialect::ALL
        .into_iter()
        .filter(|it| holds(*it))
        .map(only)
        .sum()
}

fn rabbits() -> Brokers {
    brokers_where(|dialect| !habits(dialect).is_literal)
}

fn table_of(json: &Json) -> Table {
    table_from_json(json).unwrap_or_default()
}

fn flaw(outcome: Outcome, brokers: Brokers, subject: &str, sentence: String) -> Flaw {
    let (part, subject) = (Part::Other, subject.into());
    let fingerprint = part.fingerprint(&Document::default());
    Flaw {
        outcome,
        brokers,
        part,
        fingerprint,
        subject,
        sentence,
    }
}

pub fn byte_order_mark() -> Flaw {
    let brokers = brokers_where(|dialect| !habits(dialect).takes_byte_order_mark);
    let sentence = "It starts with a byte order mark. Save it as UTF-8 without one.";
    flaw(Malformed, brokers, "the file", sentence.into())
}

/// Adds another host's worst refusal, for the brokers that have none as bad yet.
pub fn tell_of_other(written: &mut Written, vhost: &str, other: Written) {
    let refusing = |flaws: &[Flaw], or_incomplete: bool| {
        let counts = |it: &&Flaw| {
            it.outcome.is_refusal() && (or_incomplete || it.outcome != Outcome::Incomplete)
        };
        flaws
            .iter()
            .filter(counts)
            .fold(0, |all, it| all | it.brokers)
    };
    let mut told = [
        refusing(&written.flaws, false),
        refusing(&written.flaws, true),
    ];
    for found in other.flaws.into_iter().filter(|it| it.outcome.is_refusal()) {
        let is_mild = found.outcome == Outcome::Incomplete;
        let brokers = found.brokers & !told[usize::from(is_mild)];
        if brokers != 0 {
            told[usize::from(is_mild)] |= brokers;
            let sentence = format!(
                "The cause is in the virtual host {}. {}",
                code(vhost),
                found.sentence
            );
            let outcome = if is_mild { found.outcome } else { Malformed };
            written
                .flaws
                .push(flaw(outcome, brokers, &format!("vhost {vhost}"), sentence));
        }
    }
}

impl<'a> Judge<'a> {
    pub fn new(definitions: &'a Definitions<'a>, vhost: &str, listing: Option<&Json>) -> Self {
        let mut judge = Self {
            definitions,
            default_type: QueueType::Classic,
            exchanges: Map::default(),
            queues: Map::default(),
            policies: Map::default(),
            place: None,
            part: Part::Other,
            flaws: Vec::new(),
            totals: Map::default(),
        };
        if vhost == definitions.stands_for_file {
            judge.whole_file();
        }
        judge.vhost(vhost, listing);
        judge
    }

    /// `part` is what the entry was drawn as.
    pub fn entry(&mut self, json: &'a Json, place: Place, part: Part, document: &Document) {
        // A list under another spelling is never looked at.
        let is_unread = self.definitions.file.get(place.0).is_none();
        if is_unread || json[ABRIDGED] == true || self.definitions.origin == Origin::Running {
            return;
        }
        (self.place, self.part) = (Some(place), part);
        match place.0 {
            "exchanges" => self.exchange(json),
            "queues" => self.queue(json),
            "bindings" => self.binding(json, document),
            "policies" => self.policy(json),
            "parameters" => return self.parameter(json),
            _ => return,
        }
        if !self.definitions.vhosts.are_implied {
            self.expect(json, &[("vhost", Shape::Text)], &[]);
        }
        for (key, value) in json.as_object().into_iter().flatten() {
            let meant = |(name, _): &&(&str, &str)| {
                name != key && alike(name, key) && json.get(name).is_none()
            };
            if let Some((name, assumed)) = FIELDS.iter().find(meant)
                && serde_json::from_str::<Json>(assumed).ok().as_ref() != Some(value)
            {
                self.add(
                    Misread,
                    rabbits(),
                    format!(
                        "an import ignores {}. The field is spelled `{name}`.",
                        code(key)
                    ),
                );
            }
        }
    }

    /// Within an entry, the sentence is to follow "For the queue `jobs`, ".
    fn add(&mut self, outcome: Outcome, brokers: Brokers, sentence: String) {
        let total = self.totals.entry((outcome, brokers)).or_default();
        *total += 1;
        if brokers != 0 && *total <= MOST_FLAWS {
            let mut flaw = flaw(
                outcome,
                brokers,
                "the file",
                without_logins(&sentence).to_string(),
            );
            flaw.part = self.part.clone();
            self.flaws.push((flaw, self.place));
        }
    }

    /// Asks about each broker, and returns those that had an answer.
    fn ask(&mut self, verdict: &dyn Fn(Dialect) -> Option<(Outcome, String)>) -> Brokers {
        let mut answers: Vec<((Outcome, String), Brokers)> = Vec::new();
        for dialect in Dialect::ALL {
            let Some(answer) = verdict(dialect) else {
                continue;
            };
            match answers.iter_mut().find(|(earlier, _)| *earlier == answer) {
                Some((_, brokers)) => *brokers |= only(dialect),
                None => answers.push((answer, only(dialect))),
            }
        }
        let answered = answers.iter().map(|(_, brokers)| brokers).sum();
        for ((outcome, sentence), brokers) in answers {
            self.add(outcome, brokers, sentence);
        }
        answered
    }

    /// One form for RabbitMQ and one for a literal import. Returns the brokers that refuse the entry.
    fn expect(&mut self, json: &Json, usual: Form, literal: Form) -> Brokers {
        let misfits = [misfit(json, usual), misfit(json, literal)];
        self.ask(&|dialect| {
            Some((
                Malformed,
                misfits[usize::from(habits(dialect).is_literal)].clone()?,
            ))
        })
    }

    /// A broker that made the export has what it needs.
    fn needs(&mut self, brokers: Brokers, sentence: String) {
        let is_usual = self.definitions.origin.is_export();
        self.add(
            if is_usual { NeedsAsUsual } else { Needs },
            brokers,
            sentence,
        );
    }

    fn needs_plugin(&mut self, what: &str, plugin: &str) {
        self.needs(
            rabbits(),
            format!(
                "{} needs the plugin `{plugin}`, or the import is refused.",
                code(what)
            ),
        );
    }

    /// Words each flaw with the name that its part has in the drawing, which holds no secret.
    pub fn finish(self, document: &Document) -> Vec<Flaw> {
        let worded = |(mut flaw, place): (Flaw, Option<Place>)| {
            let Some((list, index)) = place else {
                return flaw;
            };
            let label = |id| document.node(id).map_or("", |node| node.label());
            let (noun, subject) = match &flaw.part {
                Part::Drawn(id) => match document.bindings.get(id) {
                    Some(it) => (
                        "binding",
                        format!("{} → {}", label(it.source), label(it.destination)),
                    ),
                    None => (document.nodes[id].kind.noun(), label(*id).into()),
                },
                Part::Policy(name) => ("policy", name.to_string()),
                Part::OperatorPolicy(name) => ("operator policy", name.to_string()),
                Part::Other => ("entry", format!("{list}[{index}]")),
            };
            let (first, rest) = flaw.sentence.split_at(1);
            flaw.sentence = format!(
                "For the {noun} {}, {}{rest}",
                code(&subject),
                first.to_ascii_lowercase()
            );
            (flaw.subject, flaw.fingerprint) = (subject, flaw.part.fingerprint(document));
            flaw
        };
        self.flaws.into_iter().map(worded).collect()
    }
}

fn invalid(refusal: crate::broker::Refusal) -> (Outcome, String) {
    (Invalid, refusal.reason)
}
