//! What only the file behind a drawing can tell. The drawing shows what its author meant, and this
//! is what each broker does with the file as it is written.

use serde_json::Value as Json;

use crate::broker::{Dialect, PolicyTier, Text, crc32};
use crate::document::json::table_to_json;
use crate::document::{Document, Id, Kind};

/// What a finding is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Drawn(Id),
    Policy(Text),
    OperatorPolicy(Text),
    /// Something that is not in the drawing.
    Other,
}

impl Part {
    pub fn policy(tier: PolicyTier, name: &Text) -> Self {
        match tier {
            PolicyTier::User => Self::Policy(name.clone()),
            PolicyTier::Operator => Self::OperatorPolicy(name.clone()),
        }
    }

    /// Changes when the part is edited or deleted, and is the same after saving and reopening.
    pub fn fingerprint(&self, document: &Document) -> u32 {
        self.spelled(document)
            .map_or(0, |spelled| crc32(&spelled) | 1)
    }

    fn spelled(&self, document: &Document) -> Option<String> {
        let policy = |tier, name: &Text| {
            let it = document
                .policies_of(tier)
                .iter()
                .find(|it| it.name == *name)?;
            Some((
                format!("{}{}{}", it.pattern, it.apply_to, it.priority),
                &it.definition,
            ))
        };
        let (fields, table) = match self {
            Self::Other => return None,
            Self::Policy(name) => policy(PolicyTier::User, name)?,
            Self::OperatorPolicy(name) => policy(PolicyTier::Operator, name)?,
            Self::Drawn(id) => match document.bindings.get(id) {
                Some(binding) => (
                    format!("{}{}", binding.source.0, binding.key),
                    &binding.arguments,
                ),
                None => {
                    let node = document.node(*id)?;
                    let (kind, durable, auto_delete, arguments) = match &node.kind {
                        Kind::Exchange(it) => {
                            (&*it.type_name, it.durable, it.auto_delete, &it.arguments)
                        }
                        Kind::Queue(it) => ("", it.durable, it.auto_delete, &it.arguments),
                        _ => return None,
                    };
                    (
                        format!(
                            "{}{kind}{durable}{auto_delete}{}",
                            node.name,
                            node.is_undeclared()
                        ),
                        arguments,
                    )
                }
            },
        };
        Some(format!("{fields}{}", table_to_json(table)))
    }
}

/// What an import does about a flaw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It fails, over a rule that the drawing may break too.
    Invalid,
    /// It fails over how something is written.
    Malformed,
    /// It fails, and the file is a broker's own export, which cannot say all that the broker has.
    Incomplete,
    /// It passes, and what the entry describes does not exist or gets no messages.
    Skipped,
    /// It passes, and declares something else.
    Misread,
    /// It passes only on a broker that has something.
    Needs,
    /// As `Needs`, where that is to be expected.
    NeedsAsUsual,
}

impl Outcome {
    const ALL: [Self; 7] = [
        Self::Invalid,
        Self::Malformed,
        Self::Incomplete,
        Self::Skipped,
        Self::Misread,
        Self::Needs,
        Self::NeedsAsUsual,
    ];

    pub fn is_refusal(self) -> bool {
        matches!(self, Self::Invalid | Self::Malformed | Self::Incomplete)
    }
}

/// A set of dialects.
pub type Brokers = u8;

pub fn only(dialect: Dialect) -> Brokers {
    1 << dialect as u8
}

#[derive(Clone, Debug, PartialEq)]
pub struct Flaw {
    pub outcome: Outcome,
    pub brokers: Brokers,
    pub part: Part,
    /// Of the part as it was imported. An edit of the part ends the flaw.
    pub fingerprint: u32,
    pub subject: String,
    pub sentence: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Written {
    /// The broker that the file's version names.
    pub made_for: Option<Dialect>,
    pub flaws: Vec<Flaw>,
    /// Exchanges that route in ways the file does not show: a shovel drains them, or their type is a guess.
    pub unseen: Vec<Text>,
}

impl Written {
    /// Those that this drawing's broker would mind, in parts that are still as they were imported.
    pub fn flaws_of(&self, document: &Document) -> Vec<&Flaw> {
        let broker = only(document.settings.dialect);
        let stands = |flaw: &&Flaw| {
            flaw.brokers & broker != 0
                && (flaw.part == Part::Other
                    || flaw.part.fingerprint(document) == flaw.fingerprint.max(1))
        };
        self.flaws.iter().filter(stands).collect()
    }

    /// For the browser's storage and for saved imports.
    pub fn to_json(&self) -> Json {
        let flaws = self.flaws.iter().map(|flaw| {
            let part = match &flaw.part {
                Part::Drawn(id) => id.0.into(),
                Part::Policy(name) => (&**name).into(),
                Part::OperatorPolicy(name) => Json::Array(vec![(&**name).into()]),
                Part::Other => Json::Null,
            };
            let (subject, sentence) = (flaw.subject.as_str().into(), flaw.sentence.as_str().into());
            Json::Array(vec![
                (flaw.outcome as u8).into(),
                flaw.brokers.into(),
                part,
                flaw.fingerprint.into(),
                subject,
                sentence,
            ])
        });
        let unseen = self.unseen.iter().map(|name| (&**name).into());
        let made_for = self.made_for.map_or("", Dialect::name).into();
        Json::Array(vec![
            made_for,
            Json::Array(flaws.collect()),
            Json::Array(unseen.collect()),
        ])
    }

    /// What cannot be read is left out.
    pub fn from_json(json: &Json) -> Self {
        let items = |index: usize| json[index].as_array().into_iter().flatten();
        let flaw = |json: &Json| {
            let number = |index: usize| u32::try_from(json[index].as_u64()?).ok();
            Some(Flaw {
                outcome: *Outcome::ALL.get(number(0)? as usize)?,
                brokers: number(1)? as Brokers,
                part: match &json[2] {
                    Json::Null => Part::Other,
                    Json::String(name) => Part::Policy(name.as_str().into()),
                    Json::Array(name) => Part::OperatorPolicy(name.first()?.as_str()?.into()),
                    _ => Part::Drawn(Id(number(2)?)),
                },
                fingerprint: number(3)?,
                subject: json[4].as_str()?.into(),
                sentence: json[5].as_str()?.into(),
            })
        };
        Self {
            made_for: json[0].as_str().and_then(Dialect::from_name),
            flaws: items(1).filter_map(flaw).collect(),
            unseen: items(2).filter_map(Json::as_str).map(Text::from).collect(),
        }
    }
}
