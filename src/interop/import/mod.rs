//! Reads a broker's definitions into a drawing of what their author meant, and judges what each
//! broker would do with them as they are written.

mod entry;
mod judge;
mod origin;
mod parameters;
mod report;
mod review;
mod scene;
mod secrets;
pub mod spelling;
#[cfg(test)]
mod tests;
mod topology;
mod vhosts;

use std::rc::Rc;

use serde_json::Value as Json;

use entry::{Entry, text_of};
use judge::Judge;
use origin::Origin;
pub use origin::version_field;
use report::{Counts, Notes};
pub use report::{Report, Section};
use secrets::Scrubber;
#[cfg(feature = "tools")]
pub use secrets::number_alike;
pub use secrets::{Removed, hide_in, holds_placeholder};
use spelling::field;
use topology::Builder;
use vhosts::Vhosts;

use crate::analysis::{Part, Written};
use crate::broker::Text;
use crate::document::json::{ReadError, items};
use crate::document::limits::{BINDINGS, NODES, POLICIES};
use crate::document::{Document, code, count};

/// Marks an entry of `vhosts` that only says that the host exists, so that no export repeats it.
pub const DECLARED_ELSEWHERE: &str = "declared_elsewhere";

/// Marks a parameter whose value has lost its addresses, and so cannot be judged.
pub const ABRIDGED: &str = "abridged";
/// Marks definitions that were read from a running broker's lists, which nobody is to import. It has,
/// by virtual host, the exchanges that exclusive queues are bound to.
pub const RUNNING: &str = "running_broker";

pub struct Imported {
    /// Not laid out yet.
    pub document: Document,
    /// Every virtual host in the file, sorted.
    pub vhosts: Rc<[String]>,
    pub report: Report,
}

/// Reads one virtual host: the one named, or else the fullest. The fullest then stands for the
/// file, so it also tells of a refusal in any other.
pub fn import(file: &Json, vhost: Option<&str>) -> Result<Imported, ReadError> {
    let mut definitions = Definitions::read(file)?;
    if let Some(vhost) = vhost {
        definitions.stands_for_file = vhost.into();
    }
    let Vhosts { names, fullest, .. } = &definitions.vhosts;
    let mut drawn = definitions.draw(vhost.unwrap_or(fullest))?;
    for other in names
        .iter()
        .filter(|name| vhost.is_none() && *name != fullest)
    {
        if let Ok(elsewhere) = definitions.draw(other) {
            judge::tell_of_other(&mut drawn.written, other, elsewhere.written);
        }
    }
    Ok(definitions.review(drawn))
}

/// Every virtual host of a file, read in a time in proportion to the file.
pub struct AllImported {
    /// Sorted.
    pub names: Rc<[String]>,
    /// One that cannot be read does not keep the others from it.
    pub hosts: Vec<Result<Imported, ReadError>>,
    /// The place of the one that tells of the file as a whole.
    pub fullest: usize,
}

pub fn import_all(file: &Json) -> Result<AllImported, ReadError> {
    let definitions = Definitions::read(file)?;
    let names = definitions.names.clone();
    let import = |name: &String| Ok(definitions.review(definitions.draw(name)?));
    Ok(AllImported {
        hosts: names.iter().map(import).collect(),
        fullest: names
            .iter()
            .position(|it| *it == definitions.vhosts.fullest)
            .unwrap_or(0),
        names,
    })
}

struct Definitions<'a> {
    file: &'a Json,
    origin: Origin,
    vhosts: Vhosts<'a>,
    names: Rc<[String]>,
    /// The virtual host that tells of the faults that belong to none.
    stands_for_file: String,
}

struct Drawn {
    vhost: String,
    document: Document,
    counts: Counts,
    notes: Notes,
    scrubber: Scrubber,
    written: Written,
    guessed: Vec<Text>,
}

impl<'a> Definitions<'a> {
    fn read(file: &'a Json) -> Result<Self, ReadError> {
        let vhosts = Vhosts::read(file)?;
        Ok(Self {
            file,
            origin: Origin::of(file),
            names: vhosts.names.clone().into(),
            stands_for_file: vhosts.fullest.clone(),
            vhosts,
        })
    }

    fn draw(&self, vhost: &str) -> Result<Drawn, ReadError> {
        let (file, host) = (self.file, self.vhosts.get(vhost)?);
        if host.entries.len() > NODES && host.declared() > NODES {
            return Err(too_large(NODES, "node"));
        }
        let (mut notes, mut scrubber) = (Notes::default(), Scrubber::default());
        let mut builder = Builder::new(self.origin);
        let made_for = origin::dialect_of(file);
        let settings = &mut builder.document.settings;
        settings.dialect = made_for.unwrap_or_default();
        let original = || text_of(field(file, "original_vhost_name")?);
        if let Some(name) = Some(vhost.into())
            .filter(|_| !vhost.is_empty())
            .or_else(original)
        {
            settings.vhost = name;
        }
        // A single host's export has its settings at the top level.
        builder.vhost(
            host.listing.unwrap_or(file),
            host.listing.is_some(),
            &mut scrubber,
        );
        if self.vhosts.are_listed && host.listing.is_none() && !matches!(vhost, "" | "/") {
            builder
                .document
                .settings
                .vhost_metadata
                .get_or_insert_default();
            let sentence = "A virtual host that is missing from `vhosts` was added";
            notes.add(Section::Repaired, sentence, code(vhost));
        }

        let mut judge = Judge::new(self, vhost, host.listing);
        for &(place, json) in &host.entries {
            let mut entry = Entry::new(json, place, &mut notes, &mut scrubber);
            entry.text("vhost")?;
            let part = match place.0 {
                "exchanges" => builder.exchange(&mut entry)?,
                "queues" => builder.queue(&mut entry)?,
                "bindings" => builder.binding(&mut entry)?,
                "policies" | "operator_policies" => builder.policy(&mut entry)?,
                "parameters" => parameters::read(&mut builder, &mut entry)?,
                "producers" => scene::producer(&mut builder, &mut entry).map(|()| Part::Other)?,
                _ => scene::consumer(&mut builder, &mut entry).map(|()| Part::Other)?,
            };
            within_limits(&builder.document)?;
            judge.entry(json, place, part, &builder.document);
        }
        let counts = Counts::of(&builder.document);
        builder.assume_omitted_ends(&mut notes);
        builder.add_built_in_targets();
        let read_by_clients = items(&file[RUNNING][vhost]).iter().filter_map(text_of);
        builder
            .unseen
            .extend(read_by_clients.map(|name| scrubber.name(&name)));
        within_limits(&builder.document)?;
        let written = Written {
            made_for,
            flaws: judge.finish(&builder.document),
            unseen: builder.unseen,
        };
        let (vhost, document) = (vhost.into(), builder.document);
        Ok(Drawn {
            vhost,
            document,
            counts,
            notes,
            scrubber,
            written,
            guessed: builder.guessed,
        })
    }

    fn review(&self, mut drawn: Drawn) -> Imported {
        let file = self.file;
        let ghosts = review::refusals(&drawn.document, &mut drawn.notes);
        review::unsimulated(&drawn.document, &mut drawn.notes);
        let mut report = drawn.notes.into_report();
        report.vhost = drawn.vhost;
        report.counts = drawn.counts;
        report.ghosts = ghosts;
        report.guessed = drawn.guessed;
        report.has_users = field(file, "users").is_some() || field(file, "permissions").is_some();
        report.removed = drawn.scrubber.into_removed();
        // No broker is meant to read a scene of the RabbitMQ Simulator.
        let is_scene = ["producers", "consumers"]
            .iter()
            .any(|name| file[name][0].get("x").is_some());
        report.written = (!is_scene).then(|| Rc::new(drawn.written));
        Imported {
            document: drawn.document,
            vhosts: self.names.clone(),
            report,
        }
    }
}

impl Report {
    /// The file's JSON no longer shows whether its text began with one.
    pub fn note_byte_order_mark(&mut self, text: &str) {
        if let Some(written) = self
            .written
            .as_mut()
            .filter(|_| text.starts_with('\u{feff}'))
        {
            Rc::make_mut(written).flaws.push(judge::byte_order_mark());
        }
    }

    /// For the same drawing on another broker.
    pub fn review_again(&mut self, document: &Document) {
        let mut notes = Notes::default();
        self.ghosts = review::refusals(document, &mut notes);
        self.replace_refusals(notes.into_report());
    }
}

fn within_limits(document: &Document) -> Result<(), ReadError> {
    let policies = (document.policies.len()).max(document.operator_policies.len());
    let sizes = [
        (document.nodes.len(), NODES, "node"),
        (document.bindings.len(), BINDINGS, "binding"),
        (policies, POLICIES, "policy"),
    ];
    match sizes.into_iter().find(|(size, most, _)| size > most) {
        Some((_, most, noun)) => Err(too_large(most, noun)),
        None => Ok(()),
    }
}

fn too_large(most: usize, noun: &str) -> ReadError {
    ReadError(format!(
        "This virtual host is too large: a drawing holds at most {}.",
        count(most as u64, noun)
    ))
}
