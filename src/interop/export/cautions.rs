//! What to know before an export is given to a broker.

use super::definitions::{is_clients_own, vhost_metadata};
use crate::analysis::policy_verdict;
use crate::broker::PolicyTier;
use crate::document::{Document, code, list};
use crate::interop::import::holds_placeholder;
use crate::topology::declare;

/// A sentence for each way in which these definitions may fail or do harm.
pub fn cautions(document: &Document) -> Vec<String> {
    let ghosts = declare(document).ghosts;
    let [mut refused, mut scrubbed, mut own, mut absent, mut replaced]: [Vec<String>; 5] =
        Default::default();
    for (id, node) in &document.nodes {
        let arguments = node
            .queue()
            .map(|it| &it.arguments)
            .or(node.exchange().map(|it| &it.arguments));
        let names = match arguments {
            _ if is_clients_own(node) => &mut own,
            _ if ghosts.contains_key(id) && !node.has_unknown_type() => &mut refused,
            Some(arguments) if holds_placeholder(&node.name, arguments) => &mut scrubbed,
            _ => continue,
        };
        names.push(code(&node.name));
    }
    for (id, binding) in &document.bindings {
        let ends = [binding.source, binding.destination];
        let names =
            match ghosts.contains_key(id) && !ends.iter().any(|end| ghosts.contains_key(end)) {
                true => &mut refused,
                false if holds_placeholder(&binding.key, &binding.arguments) => &mut scrubbed,
                false => continue,
            };
        let [from, to] = ends.map(|end| code(document.name(end)));
        names.push(format!("the binding from {from} to {to}"));
    }
    let settings = &document.settings;
    for tier in PolicyTier::ALL {
        for policy in document.policies_of(tier) {
            let names = match policy_verdict(policy, tier, settings.dialect) {
                Err(refusal) if !refusal.is_not_implemented() => &mut refused,
                _ if holds_placeholder(&policy.pattern, &policy.definition) => &mut scrubbed,
                _ => continue,
            };
            names.push(format!("the {} {}", tier.noun(), code(&policy.name)));
        }
    }
    let vhost = code(&settings.vhost);
    match vhost_metadata(settings) {
        Some(metadata) if holds_placeholder("", &metadata) => {
            scrubbed.push(format!("the virtual host {vhost}"))
        }
        Some(metadata) if settings.vhost_metadata.is_none() || metadata.is_empty() => {
            replaced.push(vhost)
        }
        None if &*settings.vhost != "/" => absent.push(vhost),
        _ => {}
    }
    let kinds = [
        (
            refused,
            "Ghosts and refused policies go out as they are, and can stop an import halfway",
            "Check says why.",
        ),
        (
            scrubbed,
            "Placeholders go out where secrets were removed, and match no real value",
            "In the page, the import report can put them back.",
        ),
        (
            own,
            "Exclusive and server-named queues are left out, with their bindings",
            "Only their own client can declare them.",
        ),
        (
            absent,
            "The virtual host must exist already",
            "Listing it would wipe its description, tags and default queue type.",
        ),
        (
            replaced,
            "The file lists its virtual host",
            "If that exists, its description, tags and default queue type are replaced.",
        ),
    ];
    let found = kinds.into_iter().filter(|(names, ..)| !names.is_empty());
    found
        .map(|(names, what, then)| format!("{what}: {}. {then}", list(&names)))
        .collect()
}
