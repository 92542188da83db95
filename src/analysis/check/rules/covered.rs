//! A binding that adds nothing, because another between the same two nodes matches all that it does.

use super::{Cases, Facts, Hint};
use crate::analysis::check::facts::Link;
use crate::broker::{ExchangeType, Map, Set};
use crate::document::{Id, code};
use crate::pattern::{self, Relation};

/// Comparing two patterns over all keys, against trying one key.
const COMPARISON_COST: usize = 200;
/// A comparison that is given up has done all the work that one may do.
const ABANDONED_COST: usize = 250_000;

pub fn covered_binding(facts: &Facts, cases: &mut Cases) {
    let mut pairs: Map<(Id, Id), Vec<&Link>> = Map::default();
    let ends = |link: &Link| (link.binding.source, link.binding.destination);
    for link in &facts.links {
        pairs.entry(ends(link)).or_default().push(link);
    }
    for link in &facts.links {
        if let Some(links) = pairs.remove(&ends(link)).filter(|links| links.len() > 1) {
            among(facts, &links, cases);
        }
    }
}

/// Goes from the newest, so that of two equal bindings the older stays.
fn among(facts: &Facts, links: &[&Link], cases: &mut Cases) {
    let kind = links[0].kind;
    if kind.picks_one() && kind != ExchangeType::ConsistentHash {
        // Each binding is a further share.
        return;
    }
    let mut first_with_key: Map<&str, &Link> = Map::default();
    for link in links.iter().rev() {
        first_with_key.insert(&link.binding.key, link);
    }
    let is_wide = |link: &&Link| match kind {
        ExchangeType::Direct => false,
        ExchangeType::Topic => pattern::has_wildcard(&link.binding.key),
        _ => true,
    };
    let wide: Vec<&Link> = links.iter().copied().filter(is_wide).collect();
    let mut covered = Set::default();
    for link in links.iter().rev() {
        let twin =
            Some(first_with_key[&*link.binding.key]).filter(|_| kind != ExchangeType::Headers);
        let cover = twin.filter(|twin| twin.id != link.id).or_else(|| {
            let example = (kind == ExchangeType::Topic && !facts.pattern_work.is_spent())
                .then(|| pattern::example(&link.binding.key));
            wide.iter()
                .copied()
                .take_while(|_| facts.pattern_work.spend(1))
                .filter(|other| other.id != link.id && !covered.contains(&other.id))
                .find(|other| covers(facts, other, link, example.as_deref().unwrap_or_default()))
        });
        if let Some(cover) = cover {
            covered.insert(link.id);
            report(facts, link, cover, cases);
        }
    }
}

/// `example` is a key that `narrow` matches: most patterns are ruled out by that alone.
fn covers(facts: &Facts, wide: &Link, narrow: &Link, example: &str) -> bool {
    let (work, dialect) = (&facts.pattern_work, facts.dialect());
    let (wide_key, narrow_key) = (&*wide.binding.key, &*narrow.binding.key);
    match wide.kind {
        ExchangeType::Topic => {
            work.spend(wide_key.len() * example.len() / 64);
            let matches_example = pattern::matches(wide_key, example, dialect);
            if !matches_example || !pattern::has_wildcard(narrow_key) {
                return matches_example;
            }
            work.spend(COMPARISON_COST + wide_key.len() * narrow_key.len());
            let keys = pattern::Keys { dialect, like: &[] };
            match keys.compare(&[wide_key], &[narrow_key]) {
                Ok(found) => matches!(found.relation, Relation::Equal | Relation::Covers),
                Err(_) => {
                    work.spend(ABANDONED_COST);
                    false
                }
            }
        }
        ExchangeType::Headers => {
            let [wide, narrow] = [wide, narrow].map(|link| facts.header_test(link.binding));
            let cost = (wide.pairs.len() + wide.skipped.len() + 1)
                * (narrow.pairs.len() + narrow.skipped.len() + 1);
            // One that matches nothing has a finding of its own.
            let matches_something = !(narrow.any && narrow.pairs.is_empty());
            work.spend(cost) && !work.is_spent() && matches_something && wide.covers(&narrow)
        }
        _ => true,
    }
}

fn report(facts: &Facts, link: &Link, cover: &Link, cases: &mut Cases) {
    let (id, binding) = (link.id, link.binding);
    let (source, destination) = (facts.name(binding.source), facts.name(binding.destination));
    let message = match link.kind {
        ExchangeType::ConsistentHash => format!(
            "{destination} is bound to {source} more than once. RabbitMQ counts only the first \
             weight, and removing either binding takes away its whole share."
        ),
        ExchangeType::Topic if binding.key != cover.binding.key => format!(
            "Every key that {} matches, {} already brings from {source} to {destination}. A \
             message arrives once, however many bindings match.",
            code(&binding.key),
            code(&cover.binding.key)
        ),
        _ => format!(
            "Another binding from {source} to {destination} already matches all that this one \
             does. A message arrives once, however many bindings match."
        ),
    };
    let case = cases.add(Hint, id, message);
    if link.kind != ExchangeType::ConsistentHash {
        case.fix("Remove the binding", move |r| r.remove(id));
    }
}
