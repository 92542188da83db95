//! Sorts a file's entries into virtual hosts, in one pass.

use serde_json::Value as Json;

use super::entry::text_of;
use super::spelling::field;
use crate::broker::{Map, Set, Text};
use crate::document::json::ReadError;
use crate::document::limits::VHOSTS;
use crate::document::{code, count, list};
use crate::order::Order;

/// The lists whose entries make a virtual host worth drawing.
const TOPOLOGY: [&str; 4] = ["exchanges", "queues", "bindings", "policies"];
/// The lists that are read after those.
const OTHERS: [&str; 4] = ["operator_policies", "parameters", "producers", "consumers"];

/// One of the file's top-level lists. A missing one is empty.
fn entries<'a>(file: &'a Json, name: &str) -> Result<&'a [Json], ReadError> {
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

fn vhost_of(entry: &Json) -> Option<Text> {
    text_of(field(entry, "vhost")?)
}

/// Where an entry is in the file, such as `queues` and 3.
pub type Place = (&'static str, usize);

#[derive(Default)]
pub struct Vhost<'a> {
    /// Its entry in `vhosts`.
    pub listing: Option<&'a Json>,
    /// Declarations come before whatever refers to them, whatever their order in the file.
    pub entries: Vec<(Place, &'a Json)>,
}

impl Vhost<'_> {
    /// No more than the exchanges and queues that drawing it would give, and far quicker to count.
    pub fn declared(&self) -> usize {
        let nodes = self.entries.iter().filter_map(|((list, _), json)| {
            let name = json["name"].as_str()?;
            let is_drawn = !name.is_empty() && !name.starts_with("amq.");
            (is_drawn && matches!(*list, "exchanges" | "queues")).then_some((*list, name))
        });
        nodes.collect::<Set<_>>().len()
    }
}

pub struct Vhosts<'a> {
    /// Sorted.
    pub names: Vec<String>,
    pub fullest: String,
    /// Whether the file has a list of them.
    pub are_listed: bool,
    /// No entry names one, so the file is for an import into a host of the user's choice.
    pub are_implied: bool,
    hosts: Map<Text, Vhost<'a>>,
}

impl<'a> Vhosts<'a> {
    pub fn read(file: &'a Json) -> Result<Self, ReadError> {
        let mut lists = TOPOLOGY.iter().chain(&["vhosts", "parameters"]);
        if !lists.any(|name| {
            field(file, name)
                .is_some_and(|it| *name != "parameters" || it[0].get("component").is_some())
        }) {
            return Err(ReadError(
                "This JSON is neither a drawing nor a broker's definitions: it has no \
                 `exchanges`, `queues` or `bindings`."
                    .into(),
            ));
        }
        let mut hosts: Map<Text, Vhost> = Map::default();
        for listing in entries(file, "vhosts")? {
            if let Some(name) = field(listing, "name").and_then(text_of) {
                hosts.entry(name).or_default().listing = Some(listing);
            }
        }
        let (are_listed, mut are_implied, mut has_homeless) = (!hosts.is_empty(), true, false);
        for name in TOPOLOGY {
            for entry in entries(file, name)? {
                match vhost_of(entry) {
                    Some(vhost) => {
                        hosts.entry(vhost).or_default();
                        are_implied = false;
                    }
                    None => has_homeless = true,
                }
            }
        }
        if hosts.is_empty() && !has_homeless {
            let parameters = entries(file, "parameters").unwrap_or_default();
            hosts.extend(
                parameters
                    .iter()
                    .filter_map(vhost_of)
                    .map(|name| (name, Vhost::default())),
            );
        }
        // An entry without a `vhost` belongs to the only one named, or else to `""`.
        let only = hosts.keys().next().filter(|_| hosts.len() == 1);
        let fallback = only.cloned().unwrap_or_default();
        if has_homeless || hosts.is_empty() {
            hosts.entry(fallback.clone()).or_default();
        }
        if hosts.len() > VHOSTS {
            let most = count(VHOSTS as u64, "virtual host");
            return Err(ReadError(format!(
                "This file is too large: it may hold at most {most}."
            )));
        }
        let mut sort = |name: &'static str, entries: &'a [Json]| {
            for (index, entry) in entries.iter().enumerate() {
                if let Some(host) = hosts.get_mut(vhost_of(entry).as_ref().unwrap_or(&fallback)) {
                    host.entries.push(((name, index), entry));
                }
            }
        };
        for name in TOPOLOGY {
            sort(name, entries(file, name)?);
        }
        for name in OTHERS {
            sort(name, entries(file, name).unwrap_or_default());
        }
        let mut names: Vec<String> = hosts.keys().map(|name| name.to_string()).collect();
        names.order();
        let size = |name: &&String| {
            let entries = hosts[name.as_str()].entries.iter();
            entries
                .take_while(|(place, _)| TOPOLOGY.contains(&place.0))
                .count()
        };
        let fullest = names.iter().rev().max_by_key(size).cloned();
        Ok(Self {
            fullest: fullest.expect("the fallback is added to a file that names none"),
            names,
            are_listed,
            are_implied: are_implied && has_homeless,
            hosts,
        })
    }

    pub fn get(&self, name: &str) -> Result<&Vhost<'a>, ReadError> {
        self.hosts.get(name).ok_or_else(|| {
            let names: Vec<_> = self.names.iter().map(|name| code(name)).collect();
            let (name, names) = (code(name), list(&names));
            ReadError(format!(
                "This file has no virtual host {name}. It has {names}."
            ))
        })
    }

    pub fn lists(&self, name: &str) -> bool {
        self.hosts
            .get(name)
            .is_some_and(|host| host.listing.is_some())
    }
}
