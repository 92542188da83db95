//! Reads a broker's definitions into a drawing.

mod entry;
mod report;
mod review;
mod scene;
mod secrets;
#[cfg(test)]
mod tests;
mod topology;
mod vhosts;

use serde_json::Value as Json;

use entry::{Entry, field, text_of};
use report::{Counts, Notes};
pub use report::{Report, Section};
use secrets::Scrubber;
use topology::Builder;
use vhosts::{Vhosts, entries};

use crate::broker::Dialect;
use crate::document::json::ReadError;
use crate::document::limits::{BINDINGS, NODES, POLICIES};
use crate::document::{Document, code, count};

pub struct Imported {
    /// Not laid out yet.
    pub document: Document,
    /// Every virtual host in the file, sorted.
    pub vhosts: Vec<String>,
    pub report: Report,
}

type ReadEntry = fn(&mut Builder, &mut Entry) -> Result<(), ReadError>;

/// Declarations come before whatever refers to them, whatever their order in the file.
const LISTS: [(&str, ReadEntry); 6] = [
    ("exchanges", Builder::exchange),
    ("queues", Builder::queue),
    ("bindings", Builder::binding),
    ("policies", Builder::policy),
    ("producers", scene::producer),
    ("consumers", scene::consumer),
];

/// Reads one virtual host: the one named, or else the fullest.
pub fn import(file: &Json, vhost: Option<&str>) -> Result<Imported, ReadError> {
    let vhosts = Vhosts::read(file, vhost)?;
    let mut builder = Builder::default();
    builder.default_queue_type = vhosts.default_queue_type(file);
    let (mut notes, mut scrubber) = (Notes::default(), Scrubber::default());
    for (list, read) in LISTS {
        let entries = entries(file, list)?.iter().enumerate();
        for (index, json) in entries.filter(|(_, json)| vhosts.holds(json)) {
            let mut entry = Entry {
                json,
                place: (list, index),
                subject: String::new(),
                notes: &mut notes,
                scrubber: &mut scrubber,
            };
            entry.text("vhost")?;
            read(&mut builder, &mut entry)?;
            within_limits(&builder.document)?;
        }
    }
    builder.add_built_in_targets();
    let mut document = builder.document;
    within_limits(&document)?;

    if field(file, "lavinmq_version").is_some() {
        document.settings.dialect = Dialect::LavinMq;
    }
    let named = Some(vhosts.chosen.clone()).filter(|name| !name.is_empty());
    if let Some(name) = named.or_else(|| text_of(field(file, "original_vhost_name")?)) {
        document.settings.vhost = name;
    }
    let lists_vhosts = entries(file, "vhosts").is_ok_and(|listed| !listed.is_empty());
    if lists_vhosts && vhosts.listing(file).is_none() && !matches!(&*vhosts.chosen, "" | "/") {
        let sentence = "A virtual host that is missing from `vhosts` was added";
        notes.add(Section::Repaired, sentence, code(&vhosts.chosen));
    }
    let ghosts = review::drawing(&document, &mut notes);
    review::parameters(file, &vhosts, &mut notes);

    let mut report = notes.into_report();
    report.vhost = vhosts.chosen.to_string();
    report.counts = Counts::of(&document);
    report.ghosts = ghosts;
    report.has_users = field(file, "users").is_some() || field(file, "permissions").is_some();
    Ok(Imported {
        document,
        vhosts: vhosts.names,
        report,
    })
}

fn within_limits(document: &Document) -> Result<(), ReadError> {
    let most = if document.nodes.len() > NODES {
        count(NODES as u64, "node")
    } else if document.bindings.len() > BINDINGS {
        count(BINDINGS as u64, "binding")
    } else if document.policies.len() > POLICIES {
        count(POLICIES as u64, "policy")
    } else {
        return Ok(());
    };
    Err(ReadError(format!(
        "This virtual host is too large: a drawing holds at most {most}."
    )))
}
