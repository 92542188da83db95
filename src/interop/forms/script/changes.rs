//! What a script declares and deletes, in its order, and what is left when it ends.

use serde_json::Value as Json;

use super::shell::{Outcome, Reach, Shell};
use crate::broker::Set;
use crate::document::json::ReadError;
use crate::interop::forms::budget::ENTRY;
use crate::interop::forms::entry::{Entry, Kind};
use crate::interop::forms::found::Found;
use crate::interop::forms::source::{Origin, Place};
use crate::interop::forms::{unknown, yaml};

pub enum Change {
    Declare(Entry),
    Delete(Entry),
}

#[derive(Default)]
pub struct Changes {
    declared: Vec<Entry>,
    /// The fingerprint of each of `declared`. Declaring the same again changes nothing.
    fingerprints: Set<String>,
    /// What is declared by commands that do not surely run.
    unsure: Vec<(Entry, Reach)>,
    /// Here-documents that may hold definitions or resources.
    documents: Vec<(String, Origin, Reach)>,
    /// An `exit` or `return` that may have been taken, and how many calls deep it was.
    possible_end: Option<(Place, usize)>,
    has_default_queue_type: bool,
}

fn fingerprint(entry: &Entry) -> String {
    format!("{:?}{}", entry.kind, Json::from(entry.fields.clone()))
}

fn reason(reach: Reach) -> &'static str {
    match reach {
        Reach::Always | Reach::Perhaps => {
            "it hangs on a condition that cannot be worked out from these files"
        }
        Reach::Never => {
            "it hangs on a condition that does not hold with the script's own values, or comes after an `exit`"
        }
        Reach::Uncalled => "it is in a function that the script is not seen to call",
    }
}

/// Whether deleting `deleted` takes `entry` along, as a queue takes its bindings.
fn goes_with(entry: &Entry, deleted: &Entry) -> bool {
    let is = |own: &str, other: &str| entry.fields.get(own) == deleted.fields.get(other);
    match (deleted.kind, entry.kind) {
        (Kind::Vhost, Kind::Vhost) => is("name", "name"),
        (Kind::Vhost, _) => is("vhost", "name"),
        _ if !is("vhost", "vhost") => false,
        (Kind::Binding, Kind::Binding) => entry.fields == deleted.fields,
        (Kind::Queue | Kind::Exchange, Kind::Binding) => {
            deleted.kind == Kind::Exchange && is("source", "name")
                || is("destination", "name")
                    && entry.fields["destination_type"] == deleted.kind.noun()
        }
        (kind, other) => kind == other && is("name", "name"),
    }
}

impl Changes {
    pub fn embed(&mut self, text: String, origin: Origin, reach: Reach) {
        self.documents.push((text, origin, reach));
    }

    pub fn has_embedded(&self) -> bool {
        !self.documents.is_empty()
    }

    pub fn has_default_queue_type(&self) -> bool {
        self.has_default_queue_type
    }

    pub fn may_end_at(&mut self, place: Place, calls: usize) {
        self.possible_end.get_or_insert((place, calls));
    }

    /// A `return` from a call that has ended decides nothing more.
    pub fn returned_to(&mut self, calls: usize) {
        self.possible_end = self.possible_end.filter(|(_, depth)| *depth <= calls);
    }

    pub fn finish(self, found: &mut Found) -> Result<(), ReadError> {
        // `if …; then declare x with; else declare x without; fi` leaves nothing out.
        let name = |it: &Entry| {
            (
                it.kind,
                ["vhost", "name", "source", "destination"].map(|field| it.text(field)),
            )
        };
        let names: Set<_> = self.declared.iter().map(name).collect();
        for (entry, reach) in &self.unsure {
            let is_alternative = *reach == Reach::Never
                && entry.kind != Kind::Binding
                && names.contains(&name(entry));
            if !is_alternative && !self.fingerprints.contains(&fingerprint(entry)) {
                found.left_out(entry.place, &entry.subject(), reason(*reach));
            }
        }
        for (text, origin, reach) in &self.documents {
            if *reach == Reach::Always {
                yaml::read_text(text, *origin, found)?;
            } else if text.contains("rabbitmq.com/") || text.contains("\"vhost\"") {
                found.left_out(origin.place, "This here-document", reason(*reach));
            }
        }
        self.declared
            .into_iter()
            .try_for_each(|entry| found.declare(entry))
    }
}

impl Shell<'_, '_> {
    pub fn leave_out(&mut self, subject: &str, reason: &str) {
        if self.reach <= Reach::Perhaps {
            let place = self.place();
            self.found.left_out(place, subject, reason);
        }
    }

    /// `options` names an unknown word of the command, which could hold any option.
    pub fn change(&mut self, change: Change, options: Option<&str>) -> Outcome<()> {
        let (Change::Declare(entry) | Change::Delete(entry)) = &change;
        let print = fingerprint(entry);
        self.budget.spend(ENTRY + print.len())?;
        match change {
            Change::Declare(mut entry) => {
                entry.place = self.place_of(&entry);
                if self.reach != Reach::Always {
                    self.changes.unsure.push((entry, self.reach));
                } else if self.changes.fingerprints.insert(print) {
                    self.declare(entry, options);
                }
                Ok(())
            }
            Change::Delete(deleted) => self.delete(&deleted),
        }
    }

    fn declare(&mut self, entry: Entry, options: Option<&str>) {
        if let Some((place, _)) = self.changes.possible_end.take() {
            let note = "What follows hangs on a condition here that cannot be worked out. It is drawn as if the script went on.";
            self.found.note(place, note.into());
        }
        if let Some(label) = options {
            let note = format!(
                "{} is drawn without the options of a word that {}.",
                entry.subject(),
                unknown::because(label)
            );
            self.found.note(entry.place, note);
        }
        self.changes.has_default_queue_type |= entry.fields.contains_key("default_queue_type");
        self.changes.declared.push(entry);
    }

    fn delete(&mut self, deleted: &Entry) -> Outcome<()> {
        let changes = &mut self.changes;
        self.budget.spend(changes.declared.len() * 2)?;
        let goes = |entry: &Entry| goes_with(entry, deleted);
        if self.reach == Reach::Always {
            for entry in changes.declared.extract_if(.., |entry| goes(entry)) {
                changes.fingerprints.remove(&fingerprint(&entry));
                self.found.left_out(
                    deleted.place,
                    &entry.subject(),
                    "the script deletes it here",
                );
            }
        } else if self.reach == Reach::Perhaps && changes.declared.iter().any(goes) {
            let note = format!(
                "{} is drawn, though it is deleted here on a condition that cannot be worked out.",
                deleted.subject()
            );
            self.found.note(deleted.place, note);
        }
        Ok(())
    }

    /// Where its name is written: at the call of a helper function, if that is what passes it.
    fn place_of(&self, entry: &Entry) -> Place {
        let name = entry.text(if entry.kind == Kind::Binding {
            "destination"
        } else {
            "name"
        });
        let names_it = |argument: &str| {
            argument.len() > 1 && name.contains(argument)
                || argument.rsplit('=').next() == Some(&name)
        };
        let call = self
            .calls
            .iter()
            .find(|call| call.arguments.iter().take(64).any(|it| names_it(it)));
        call.map_or(entry.place, |call| call.place)
    }
}
