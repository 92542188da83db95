//! Header matching that is not what it seems.

use super::{Cases, Facts, Hint, Warning, graded};
use crate::broker::{ExchangeType, Set};
use crate::document::{Id, Kind, code, list};

pub fn ignored_arguments(facts: &Facts, cases: &mut Cases) {
    // As a headers exchange, these would send everything down their bindings without arguments.
    let links = facts.links.iter();
    let has_plain_binding: Set<Id> = links
        .filter(|link| link.binding.arguments.is_empty())
        .map(|link| link.binding.source)
        .collect();
    for link in &facts.links {
        let (source, arguments) = (link.binding.source, &link.binding.arguments);
        // Super streams and federation keep notes of their own on a binding.
        let is_brokers = |name: &str| matches!(name, "x-stream-partition-order" | "x-bound-from");
        if link.kind == ExchangeType::Headers || arguments.iter().all(|(name, _)| is_brokers(name))
        {
            continue;
        }
        let names: Vec<String> = arguments.iter().map(|(name, _)| code(name)).collect();
        let message = format!(
            "{} is a {} exchange, and only a headers exchange reads binding arguments. So {} gets \
             {}, whatever the binding says about {}.",
            facts.name(source),
            link.kind.name(),
            facts.name(link.binding.destination),
            match link.kind {
                kind if kind.picks_one() => "its share".into(),
                kind if kind.ignores_key() => "everything".into(),
                _ => format!("everything whose key matches {}", code(&link.binding.key)),
            },
            list(&names)
        );
        // Without `x-match` they may be notes that a program keeps on the binding.
        let is_filter = arguments.get("x-match").is_some();
        let case = cases.add(graded(is_filter, Warning, Hint), link.id, message);
        if is_filter && facts.is_own(source) && !has_plain_binding.contains(&source) {
            case.fix("Make it a headers exchange", move |r| {
                r.set_type(source, ExchangeType::Headers)
            });
        }
    }
}

pub fn ignored_header(facts: &Facts, cases: &mut Cases) {
    for link in facts.links_of(ExchangeType::Headers) {
        let (id, test) = (link.id, facts.header_test(link.binding));
        if test.skipped.is_empty() {
            continue;
        }
        let names: Vec<String> = test.skipped.iter().map(|name| code(name)).collect();
        let message = format!(
            "The binding to {} skips {}, as it does every name that starts with `x-`{}.",
            facts.name(link.binding.destination),
            list(&names),
            match (test.pairs.is_empty(), test.any) {
                (false, _) => "",
                (true, true) => ", so it matches no message",
                (true, false) => ", so it matches every message",
            }
        );
        let case = cases.add(Warning, id, message);
        let mode = if test.any { "any-with-x" } else { "all-with-x" };
        if facts.dialect().match_modes.contains(&mode) {
            case.fix(&format!("Use {mode}"), move |r| {
                r.set_argument(id, "x-match", Some(mode.into()))
            });
        }
    }
}

pub fn no_pairs(facts: &Facts, cases: &mut Cases) {
    for link in facts.links_of(ExchangeType::Headers) {
        let (id, test) = (link.id, facts.header_test(link.binding));
        if !test.pairs.is_empty() || !test.skipped.is_empty() {
            continue;
        }
        let start = format!(
            "The binding to {} lists no headers",
            facts.name(link.binding.destination)
        );
        if test.any {
            let message = format!("{start}. `any` needs one to match, so it matches no message.");
            let case = cases.add(Warning, id, message);
            case.fix("Match every message", move |r| {
                r.set_argument(id, "x-match", Some("all".into()));
            });
        } else {
            cases.add(Hint, id, format!("{start}, so it matches every message."));
        }
    }
}

pub fn misplaced_x_match(facts: &Facts, cases: &mut Cases) {
    let has_binding_without: Set<Id> = facts
        .links_of(ExchangeType::Headers)
        .filter(|link| link.binding.arguments.get("x-match").is_none())
        .map(|link| link.binding.source)
        .collect();
    for (id, node) in &facts.document.nodes {
        let id = *id;
        let is_read = facts.dialect().exchange_sets_match_mode
            && facts.kind(id) == Some(ExchangeType::Headers);
        let mut drafts = node.producer().into_iter().flat_map(|it| &it.messages);
        let is_misplaced = (!is_read && node.argument("x-match").is_some())
            || drafts.any(|draft| draft.headers.get("x-match").is_some());
        if !is_misplaced {
            continue;
        }
        let message = format!(
            "`x-match` has no effect on {}{}. It is read from the bindings of a headers exchange, \
             and one that lacks it uses `all`.",
            if node.producer().is_some() {
                "the messages from "
            } else {
                ""
            },
            facts.name(id)
        );
        if has_binding_without.contains(&id) {
            cases.add(Warning, id, message);
            continue;
        }
        cases.add(Hint, id, message).fix("Remove it", move |r| {
            r.set_argument(id, "x-match", None);
            r.edit(id, &|kind| {
                if let Kind::Producer(producer) = kind {
                    for draft in &mut producer.messages {
                        draft.headers.remove("x-match");
                    }
                }
            });
        });
    }
}
