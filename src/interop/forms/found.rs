//! What the readers have found so far, and the one definitions file that it becomes.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::budget::{Budget, ENTRY, Excess};
use super::entry::{Entry, Fields, Kind};
use super::source::{Place, Source};
use super::{Converted, management, write};
use crate::broker::{Map, Set};
use crate::document::json::ReadError;
use crate::document::{count, list};
use crate::interop::import::{ABRIDGED, DECLARED_ELSEWHERE};

/// How many notes are listed before the rest are only counted.
const MOST_NOTES: usize = 1_000;

pub const NOT_FOUND: &str = "No topology was found";
const EXPORT_INSTEAD: &str = "export definitions from a broker that has this topology, with `rabbitmqctl export_definitions definitions.json` or on its management page, and open those instead";

pub struct Found<'a> {
    pub sources: &'a [Source<'a>],
    pub budget: &'a Budget,
    /// What stands beside the lists in a definitions file, such as the broker's version.
    pub header: Fields,
    /// Whether any file holds a topology, even one of which nothing could be worked out.
    pub has_topology: bool,
    pub management: management::Remainder,
    entries: Vec<Entry>,
    /// The virtual hosts that a tool's declarations imply.
    implied_vhosts: BTreeMap<String, Place>,
    notes: Vec<(Place, String)>,
    said: Set<(Place, String)>,
    unlisted_notes: u64,
    unread: BTreeMap<&'static str, Vec<Place>>,
}

impl<'a> Found<'a> {
    pub fn new(sources: &'a [Source<'a>], budget: &'a Budget) -> Self {
        Self {
            sources,
            budget,
            header: Fields::new(),
            has_topology: false,
            management: management::Remainder::default(),
            entries: Vec::new(),
            implied_vhosts: BTreeMap::new(),
            notes: Vec::new(),
            said: Set::default(),
            unlisted_notes: 0,
            unread: BTreeMap::new(),
        }
    }

    /// Adds what a tool declares. The tool has the virtual host, or it would fail.
    pub fn declare(&mut self, mut entry: Entry) -> Result<(), ReadError> {
        if let Some(remark) = write::restore(&mut entry, self.sources) {
            self.note(entry.place, remark);
        }
        let place = entry.place;
        if let Some(vhost) = self
            .add(entry)?
            .filter(|it| it.get("vhost").is_some())
            .map(|it| it.text("vhost"))
        {
            self.imply_vhost(vhost, place);
        }
        Ok(())
    }

    pub fn imply_vhost(&mut self, name: String, place: Place) {
        self.implied_vhosts.entry(name).or_insert(place);
    }

    /// Adds as much of an entry as is known, and notes the rest.
    pub fn add(&mut self, mut entry: Entry) -> Result<Option<&Entry>, ReadError> {
        self.has_topology = true;
        let bytes = serde_json::to_string(&entry.fields).map_or(0, |text| text.len());
        self.spend(ENTRY + bytes, entry.place)?;
        let subject = entry.subject();
        match entry.resolve() {
            Ok(remarks) => {
                for remark in remarks {
                    self.note(entry.place, format!("{subject} {remark}."));
                }
                self.entries.push(entry);
                Ok(self.entries.last())
            }
            Err(reason) => {
                self.note(entry.place, format!("{subject} was left out: {reason}."));
                Ok(None)
            }
        }
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// Adds an entry of a definitions file just as it is written.
    pub fn keep(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    /// Notes something that declares a topology, and cannot be read.
    pub fn left_out(&mut self, place: Place, subject: &str, reason: &str) {
        self.has_topology = true;
        self.note(place, format!("{subject} was left out: {reason}."));
    }

    pub fn note(&mut self, place: Place, sentence: String) {
        let note = (place, sentence);
        if self.said.contains(&note) {
            return;
        }
        if self.notes.len() < MOST_NOTES {
            self.said.insert(note.clone());
            self.notes.push(note);
        } else {
            self.unlisted_notes += 1;
        }
    }

    /// Notes a form that is recognised and not read.
    pub fn unread(&mut self, form: &'static str, place: Place) {
        let places = self.unread.entry(form).or_default();
        if places.last() != Some(&place) {
            places.push(place);
        }
    }

    pub fn spend(&self, work: usize, place: Place) -> Result<(), ReadError> {
        self.budget
            .spend(work)
            .map_err(|excess| self.refusal(excess, place))
    }

    pub fn refusal(&self, excess: Excess, place: Place) -> ReadError {
        format!("{}: {}", self.name(place), excess.sentence()).into()
    }

    fn name(&self, place: Place) -> String {
        match self.sources[place.file].name {
            "" => format!("Line {}", place.line),
            name => format!("{name}:{}", place.line),
        }
    }

    pub fn finish(mut self) -> Result<Converted, ReadError> {
        let mut entries = std::mem::take(&mut self.entries);
        management::finish(&mut entries, &mut self);
        for source in self.sources {
            if let Some(header) = write::header_of(&source.text) {
                self.has_topology = true;
                self.header.extend(header);
            }
        }
        let notes = self.sentences();
        if !self.has_topology {
            return Err(self.nothing_found(notes));
        }
        let implied = std::mem::take(&mut self.implied_vhosts).into_iter();
        let declared: Set<_> = (entries.iter().filter(|it| it.kind == Kind::Vhost))
            .map(|it| it.text("name"))
            .collect();
        for (name, place) in implied.filter(|(name, _)| !declared.contains(name)) {
            let fields = json!({"name": name, DECLARED_ELSEWHERE: true});
            entries.push(Entry::new(Kind::Vhost, fields, place));
        }
        merge_vhosts(&mut entries);
        Ok(Converted {
            definitions: definitions(&self.header, &entries),
            notes,
            entries,
        })
    }

    /// In the order of the files and their lines.
    fn sentences(&mut self) -> Vec<String> {
        let mut notes = std::mem::take(&mut self.notes);
        for (form, places) in &self.unread {
            let others: Vec<_> = places[1..].iter().map(|it| self.name(*it)).collect();
            let also = match others.len() {
                0 => String::new(),
                _ => format!(" (nor at {})", list(&others)),
            };
            notes.push((
                places[0],
                format!("{form} is not read{also}: {EXPORT_INSTEAD}."),
            ));
        }
        notes.sort_by_key(|(place, _)| *place);
        let sentence = |(place, note): &(Place, String)| format!("{}: {note}", self.name(*place));
        let mut sentences: Vec<_> = notes.iter().map(sentence).collect();
        if self.unlisted_notes > 0 {
            sentences.push(format!(
                "And {}.",
                count(self.unlisted_notes, "more remark")
            ));
        }
        sentences
    }

    fn nothing_found(&self, mut notes: Vec<String>) -> ReadError {
        notes.truncate(3);
        if !notes.is_empty() {
            return notes.join(" ").into();
        }
        let what = match self.sources {
            [] => return "There is nothing to read: no file was given.".into(),
            [only] if only.text.trim().is_empty() => {
                return "There is nothing to read: the text is empty.".into();
            }
            [only] if only.name.is_empty() => "this text",
            [only] => only.name,
            _ => "these files",
        };
        format!(
            "{NOT_FOUND} in {what}. It can be definitions, plain or in YAML, the management \
             API's lists, Topology Operator resources, Terraform or a `rabbitmqadmin` script."
        )
        .into()
    }
}

/// A virtual host is listed once, with whatever any file says of it.
fn merge_vhosts(entries: &mut Vec<Entry>) {
    let mut firsts: Map<String, usize> = Map::default();
    for entry in std::mem::take(entries) {
        let first = (entry.kind == Kind::Vhost)
            .then(|| *firsts.entry(entry.text("name")).or_insert(entries.len()));
        match first.and_then(|first| entries.get_mut(first)) {
            Some(first) => {
                for (key, value) in entry.fields {
                    first.fields.entry(key).or_insert(value);
                }
            }
            None => entries.push(entry),
        }
    }
}

/// One entry a line, which suits a diff.
fn definitions(header: &Fields, entries: &[Entry]) -> String {
    let field = |(key, value): (&String, &Json)| format!("  {}: {value}", json!(key));
    let mut sections: Vec<_> = header.iter().map(field).collect();
    for list in [
        "vhosts",
        "parameters",
        "policies",
        "exchanges",
        "queues",
        "bindings",
    ] {
        let listed = entries.iter().filter(|entry| entry.kind.list() == list);
        let lines: Vec<_> = listed
            .map(|it| format!("\n    {}", as_listed(it)))
            .collect();
        let end = if lines.is_empty() { "" } else { "\n  " };
        sections.push(format!("  \"{list}\": [{}{end}]", lines.join(",")));
    }
    format!("{{\n{}\n}}\n", sections.join(",\n"))
}

fn as_listed(entry: &Entry) -> Json {
    let mut fields = entry.fields.clone();
    if entry.kind == Kind::OperatorPolicy {
        let outer = ["name", "vhost"]
            .iter()
            .filter_map(|it| fields.remove_entry(*it));
        let mut outer: Fields = outer.collect();
        outer.insert("component".into(), "operator_policy".into());
        outer.insert("value".into(), fields.into());
        return outer.into();
    }
    if entry.kind == Kind::Parameter {
        fields.insert(ABRIDGED.into(), true.into());
    }
    fields.into()
}
