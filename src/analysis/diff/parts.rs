//! Which nodes and bindings of two drawings are the same ones. Ids say nothing here: names do.

use crate::broker::Map;
use crate::document::json::table_to_json;
use crate::document::{Document, Id};

pub struct Pairing {
    /// The new id for each old one that has a counterpart.
    pub same: Map<Id, Id>,
    /// Ids in the old drawing, nodes first.
    pub removed: Vec<Id>,
    /// Ids in the new drawing, nodes first.
    pub added: Vec<Id>,
}

/// The kind and name of a node, or of a binding's destination followed by the rest of it.
type Identity<'a> = (&'static str, &'a str, Option<(&'a str, &'a str, String)>);

fn identities(document: &Document) -> impl Iterator<Item = (Id, Identity<'_>)> {
    let nodes = document.nodes.iter();
    let nodes = nodes.map(|(id, node)| (*id, (node.kind.noun(), &*node.name, None)));
    let bindings = document.bindings.iter().map(|(id, binding)| {
        let to = &document.nodes[&binding.destination];
        let arguments = match binding.arguments.is_empty() {
            true => String::new(),
            false => table_to_json(&binding.arguments).to_string(),
        };
        let rest = (document.name(binding.source), &*binding.key, arguments);
        (*id, (to.kind.noun(), &*to.name, Some(rest)))
    });
    nodes.chain(bindings)
}

impl Pairing {
    pub fn new(old: &Document, new: &Document) -> Self {
        let mut waiting: Map<Identity, Vec<Id>> = Map::default();
        for (id, identity) in identities(old) {
            waiting.entry(identity).or_default().push(id);
        }
        waiting.values_mut().for_each(|ids| ids.reverse());
        let (mut same, mut added) = (Map::default(), Vec::new());
        for (id, identity) in identities(new) {
            match waiting.get_mut(&identity).and_then(Vec::pop) {
                Some(earlier) => drop(same.insert(earlier, id)),
                None => added.push(id),
            }
        }
        let all = old.nodes.keys().chain(old.bindings.keys()).copied();
        let removed = all.filter(|id| !same.contains_key(id)).collect();
        Self {
            same,
            removed,
            added,
        }
    }
}
