//! Sorts a file's entries into virtual hosts.

use serde_json::Value as Json;

use super::entry::{field, text_of};
use crate::broker::{Map, Text};
use crate::document::json::ReadError;
use crate::document::limits::VHOSTS;
use crate::document::{code, count, list};
use crate::order::Order;

const TOPOLOGY: [&str; 4] = ["exchanges", "queues", "bindings", "policies"];

/// One of the file's top-level lists. A missing one is empty.
pub fn entries<'a>(file: &'a Json, name: &str) -> Result<&'a [Json], ReadError> {
    let entries = match field(file, name) {
        None => return Ok(&[]),
        Some(Json::Array(entries)) => entries,
        Some(_) => return Err(ReadError(format!("`{name}` must be a list, such as `[]`."))),
    };
    match entries.iter().position(|entry| !entry.is_object()) {
        None => Ok(entries),
        Some(index) => Err(ReadError(format!(
            "`{name}[{index}]` must be an object, with its fields in braces."
        ))),
    }
}

pub fn vhost_of(entry: &Json) -> Option<Text> {
    text_of(field(entry, "vhost")?)
}

pub struct Vhosts {
    /// Sorted.
    pub names: Vec<String>,
    pub chosen: Text,
    /// Where an entry without a `vhost` belongs: the only one named, or else `""`.
    fallback: Text,
}

impl Vhosts {
    /// Chooses the one `wanted`, or else the fullest.
    pub fn read(file: &Json, wanted: Option<&str>) -> Result<Self, ReadError> {
        let mut lists = TOPOLOGY.iter().chain(&["vhosts"]);
        if !lists.any(|name| field(file, name).is_some()) {
            return Err(ReadError(
                "This JSON is neither a drawing nor a broker's definitions: it has no \
                 `exchanges`, `queues` or `bindings`."
                    .into(),
            ));
        }
        let mut sizes: Map<Text, usize> = Map::default();
        for vhost in entries(file, "vhosts")? {
            sizes.extend(field(vhost, "name").and_then(text_of).map(|name| (name, 0)));
        }
        let mut homeless = 0;
        for name in TOPOLOGY {
            for entry in entries(file, name)? {
                match vhost_of(entry) {
                    Some(vhost) => *sizes.entry(vhost).or_default() += 1,
                    None => homeless += 1,
                }
            }
        }
        let only = sizes.keys().next().filter(|_| sizes.len() == 1);
        let fallback = only.cloned().unwrap_or_default();
        if homeless > 0 || sizes.is_empty() {
            *sizes.entry(fallback.clone()).or_default() += homeless;
        }
        if sizes.len() > VHOSTS {
            let most = count(VHOSTS as u64, "virtual host");
            return Err(ReadError(format!(
                "This file is too large: it may hold at most {most}."
            )));
        }
        let mut names: Vec<String> = sizes.keys().map(|name| name.to_string()).collect();
        names.order();
        let chosen = match wanted {
            Some(name) if sizes.contains_key(name) => name,
            Some(name) => {
                let names: Vec<_> = names.iter().map(|name| code(name)).collect();
                let (name, names) = (code(name), list(&names));
                return Err(ReadError(format!(
                    "This file has no virtual host {name}. It has {names}."
                )));
            }
            None => names
                .iter()
                .rev()
                .max_by_key(|name| sizes[name.as_str()])
                .expect("the fallback is added to a file that names none"),
        };
        Ok(Self {
            chosen: chosen.into(),
            names,
            fallback,
        })
    }

    pub fn holds(&self, entry: &Json) -> bool {
        *vhost_of(entry).as_ref().unwrap_or(&self.fallback) == self.chosen
    }

    /// The chosen host's entry in `vhosts`.
    pub fn listing<'a>(&self, file: &'a Json) -> Option<&'a Json> {
        let name = |vhost| field(vhost, "name").and_then(text_of);
        let mut listed = entries(file, "vhosts").ok()?.iter();
        listed.find(|vhost| name(vhost).as_ref() == Some(&self.chosen))
    }

    /// A single host's export has its settings at the top level.
    pub fn default_queue_type(&self, file: &Json) -> Option<Text> {
        let vhost = self.listing(file).unwrap_or(file);
        let read = |object| text_of(field(object, "default_queue_type")?);
        field(vhost, "metadata")
            .and_then(read)
            .or_else(|| read(vhost))
    }
}
