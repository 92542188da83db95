//! The public `convert`: the forms that people keep a topology in, as definitions.

use serde::Serialize;

use super::Error;
use crate::broker::Set;
use crate::document::json::{ReadError, parse_json};
use crate::interop::forms::{self, Entry, Kind};

/// One topology, read from files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Converted {
    /// Every virtual host, for [`Topology::parse`](super::Topology::parse).
    pub definitions: String,
    /// What could not be worked out, each as `file:line: sentence`.
    pub warnings: Vec<String>,
    /// Where each part of the definitions is written.
    pub sources: Vec<SourceLine>,
}

/// Where one queue, exchange, binding or policy is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// `vhost`, `exchange`, `queue`, `binding`, `policy`, `operator policy` or `parameter`.
    pub kind: &'static str,
    /// As `Topology::vhosts` names it.
    pub vhost: String,
    /// Of a binding, its source.
    pub name: String,
    /// Only a binding has this and the next two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destination: Option<String>,
    /// `queue` or `exchange`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destination_type: Option<&'static str>,
    /// The binding's key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub routing_key: Option<String>,
    /// The name that the file was given under.
    pub file: String,
    /// From 1.
    pub line: usize,
}

/// Reads files, each a name and its text, as one topology: definitions, plain or within YAML, the
/// management API's lists, Topology Operator resources, Terraform and `rabbitmqadmin` scripts.
/// Nothing is run, and no other file is opened.
///
/// ```
/// let script = "rabbitmqadmin declare queue name=orders";
/// let converted = amqp_playground::convert(&[("setup.sh", script)])?;
/// assert_eq!((&*converted.sources[0].name, converted.sources[0].line), ("orders", 1));
/// amqp_playground::Topology::parse(&converted.definitions, None)?;
/// # Ok::<(), amqp_playground::Error>(())
/// ```
///
/// # Errors
///
/// No file holds a topology, definitions are damaged, or a limit is passed.
pub fn convert(files: &[(&str, &str)]) -> Result<Converted, Error> {
    let read = read_forms(files).map_err(Error::unreadable)?;
    // The importer gives an entry without a host to the only one that is named.
    let named: Set<String> = read.entries.iter().filter_map(Entry::vhost).collect();
    let only = named.iter().next().filter(|_| named.len() == 1);
    let source = |entry: &Entry| {
        let is_binding = entry.kind == Kind::Binding;
        SourceLine {
            kind: match entry.kind {
                Kind::Vhost => "vhost",
                kind => kind.noun(),
            },
            vhost: entry.vhost().or(only.cloned()).unwrap_or_default(),
            name: entry.text(if is_binding { "source" } else { "name" }),
            destination: is_binding.then(|| entry.text("destination")),
            destination_type: is_binding.then(|| entry.destination_kind().noun()),
            routing_key: is_binding.then(|| entry.text("routing_key")),
            file: files[entry.place.file].0.into(),
            line: entry.place.line,
        }
    };
    Ok(Converted {
        sources: read.entries.iter().map(source).collect(),
        definitions: read.definitions,
        warnings: read.notes,
    })
}

/// Of one text in no known form, or in damaged JSON, the page's own reader has more to say.
pub(crate) fn read_forms(files: &[(&str, &str)]) -> Result<forms::Converted, ReadError> {
    forms::convert(files).map_err(|error| {
        let [(name, text)] = *files else { return error };
        let is_damaged = error.0.contains(" JSON") && parse_json(text).is_err();
        let is_foreign = error.0.starts_with(forms::NOT_FOUND) && !forms::is_yaml(text);
        match super::open::read(text, None) {
            Err(plain) if is_foreign || is_damaged && text.trim_start().starts_with('{') => {
                match name {
                    "" => plain,
                    _ => format!("{name}: {plain}").into(),
                }
            }
            _ => error,
        }
    })
}
