//! What an import found, in a few grouped sentences.

mod saved;

use std::rc::Rc;

use super::Removed;
use crate::analysis::Written;
use crate::broker::{Map, Set, Text, predeclared};
use crate::document::{Document, count, grouped};

/// How many sentences a section gets before the rest are only counted.
const MOST_LINES: usize = 12;
const MOST_SUBJECTS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    /// What a reader of another form could not work out.
    Unresolved,
    Refused,
    Repaired,
    NotSimulated,
}

impl Section {
    pub const ALL: [Self; 4] = [
        Self::Unresolved,
        Self::Refused,
        Self::Repaired,
        Self::NotSimulated,
    ];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Unresolved => "Not worked out",
            Self::Refused => "A broker would refuse",
            Self::Repaired => "Repaired",
            Self::NotSimulated => "Not simulated",
        }
    }
}

/// What the file declares: not the exchanges that every broker has, nor what is only referred to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub exchanges: usize,
    pub queues: usize,
    pub bindings: usize,
    pub policies: usize,
}

impl Counts {
    pub(super) fn of(document: &Document) -> Self {
        let exchanges = document.exchanges();
        Self {
            exchanges: exchanges
                .filter(|(_, node, it)| !it.undeclared && predeclared(&node.name).is_none())
                .count(),
            queues: document.queues().filter(|(.., it)| !it.undeclared).count(),
            bindings: document.bindings.len(),
            policies: document.policies.len(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The exchanges whose type is a guess. It is not stored.
    pub guessed: Vec<Text>,
    /// The virtual host that was read. Empty when the file names none.
    pub vhost: String,
    pub counts: Counts,
    /// Nodes and bindings that are drawn, but that the simulated broker does not have.
    pub ghosts: usize,
    /// Whether the file has users or permissions, which are never read.
    pub has_users: bool,
    /// What each broker does with the file as it is written.
    pub written: Option<Rc<Written>>,
    /// The values behind the placeholders. They are never stored.
    pub removed: Vec<Removed>,
    notes: Vec<(Section, String)>,
}

impl Report {
    pub fn notes(&self, section: Section) -> impl Iterator<Item = &str> {
        let notes = self.notes.iter().filter(move |(it, _)| *it == section);
        notes.map(|(_, sentence)| sentence.as_str())
    }

    pub(super) fn replace_refusals(&mut self, fresh: Self) {
        self.notes
            .retain(|(section, _)| *section != Section::Refused);
        self.notes.splice(..0, fresh.notes);
    }

    /// Every note under its heading. A clean file has none.
    pub fn lines(&self) -> Vec<String> {
        let line =
            |(section, sentence): &(Section, String)| format!("{}: {sentence}", section.heading());
        self.notes.iter().map(line).collect()
    }
}

struct Group {
    section: Section,
    sentence: Text,
    subjects: Vec<String>,
    total: u64,
}

/// Gathers remarks, so that one that holds for 1,000 queues is said once.
#[derive(Default)]
pub(super) struct Notes {
    groups: Vec<Group>,
    positions: Map<Text, usize>,
    said: Set<(usize, String)>,
}

impl Notes {
    /// `sentence` has no full stop: its subjects follow it in brackets.
    pub fn add(&mut self, section: Section, sentence: &str, subject: String) {
        let position = self.positions.get(sentence).copied().unwrap_or_else(|| {
            let sentence = Text::from(sentence);
            self.positions.insert(sentence.clone(), self.groups.len());
            self.groups.push(Group {
                section,
                sentence,
                subjects: Vec::new(),
                total: 0,
            });
            self.groups.len() - 1
        });
        if self.said.insert((position, subject.clone())) {
            let group = &mut self.groups[position];
            group.total += 1;
            if group.subjects.len() < MOST_SUBJECTS {
                group.subjects.push(subject);
            }
        }
    }

    pub fn into_report(self) -> Report {
        let mut report = Report::default();
        for section in Section::ALL {
            let mut groups = self.groups.iter().filter(|group| group.section == section);
            let shown = groups.by_ref().take(MOST_LINES);
            report.notes.extend(shown.map(|it| (section, it.line())));
            let rest: u64 = groups.map(|group| group.total).sum();
            if rest > 0 {
                let line = format!("And {}.", count(rest, "more remark"));
                report.notes.push((section, line));
            }
        }
        report
    }
}

impl Group {
    fn line(&self) -> String {
        let more = match self.total - self.subjects.len() as u64 {
            0 => String::new(),
            more => format!(" and {} more", grouped(more)),
        };
        format!("{} ({}{more}).", self.sentence, self.subjects.join(", "))
    }
}
