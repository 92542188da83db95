//! Sorts nodes into a screenful of named groups: by frame, by exchange, by the start of their
//! names and, where all of those fail, in alphabetical ranges.

use crate::broker::{Map, Set};
use crate::document::{Document, Id, name_order};
use crate::order::Order;

const MOST_GROUPS: usize = 24;
/// Fewer nodes than this are not worth a group, when there are too many groups.
const LEAST_MEMBERS: usize = 4;
/// What a range of names holds, if there is room for that many ranges.
const RANGE: usize = 18;
const JOINTS: [char; 5] = ['.', '-', '_', ':', '/'];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub name: String,
    /// The node that it is named after.
    pub lead: Option<Id>,
    pub members: Vec<Id>,
}

/// Each of `ids` is in one group. Those of one exchange come first, the largest before the rest.
pub fn groups(document: &Document, ids: &[Id]) -> Vec<Group> {
    let mut units = gathered(document, ids, true);
    if let [only] = &units[..] {
        // The exchange that feeds them all says nothing of how they differ.
        let (lead, rest): (Vec<Id>, Vec<Id>) = ids.iter().partition(|id| Some(**id) == only.lead);
        let mut groups = by_name(gathered(document, &rest, false));
        match groups.first_mut() {
            Some(first) => first.members.extend(lead),
            None => return units,
        }
        return groups;
    }
    if units.len() <= MOST_GROUPS && units.iter().all(|it| it.members.len() > 1) {
        units.order_by_score(|it| -(it.members.len() as f64));
        return units;
    }
    by_name(units)
}

/// The largest stay as they are, and the rest are merged.
fn by_name(mut units: Vec<Group>) -> Vec<Group> {
    let mut groups = take_largest(&mut units, MOST_GROUPS * 2 / 3);
    let keyed = units.into_iter().map(|it| (name_order(&it.name), it));
    let mut keyed: Vec<_> = keyed.collect();
    keyed.order_by(|a, b| a.0.cmp(&b.0));
    let mut rest: Vec<Group> = keyed.into_iter().map(|it| it.1).collect();
    let shared = common_words(&rest).len();
    let runs = rest.chunk_by(|a, b| next_word(a, shared) == next_word(b, shared));
    let mut runs: Vec<Group> = runs
        .map(|run| merged(run, &format!("{}*", common_words(run))))
        .collect();
    if runs.len() > 1 || !groups.is_empty() {
        groups.extend(take_largest(
            &mut runs,
            (MOST_GROUPS - groups.len()) * 3 / 4,
        ));
        rest = runs;
    }

    let members: usize = rest.iter().map(|it| it.members.len()).sum();
    let least = if groups.is_empty() { 2 } else { 1 };
    let ranges = members
        .div_ceil(RANGE)
        .clamp(least, MOST_GROUPS - groups.len());
    for range in rest.chunks(rest.len().div_ceil(ranges).max(1)) {
        let [first, last] = [0, range.len() - 1].map(|at| {
            range[at]
                .name
                .trim_end_matches('*')
                .trim_end_matches(JOINTS)
        });
        let last = last.strip_prefix(common_words(range)).unwrap_or(last);
        groups.push(match ranges {
            1 => merged(range, "Others"),
            _ => merged(range, &format!("{first} … {last}")),
        });
    }
    groups
}

/// Each node with the one that it serves. `widely` also joins a queue to its exchange, and frames.
fn gathered(document: &Document, ids: &[Id], widely: bool) -> Vec<Group> {
    let within: Set<Id> = ids.iter().copied().collect();
    let mut sources: Map<Id, Id> = Map::default();
    for binding in document.bindings.values().filter(|_| widely) {
        if document.nodes[&binding.destination].queue().is_some()
            && within.contains(&binding.source)
        {
            sources.entry(binding.destination).or_insert(binding.source);
        }
    }
    let frame = |id: Id| Some(&*document.nodes[&id].frame).filter(|it| widely && !it.is_empty());
    let served = |id: Id| {
        let node = &document.nodes[&id];
        let next = node
            .about
            .as_ref()
            .or(node.links().first())
            .or(sources.get(&id));
        next.copied()
            .filter(|next| within.contains(next) && frame(id).is_none())
    };
    let (mut places, mut frames) = (Map::<Id, usize>::default(), Map::<&str, usize>::default());
    let mut groups: Vec<Group> = Vec::new();
    for id in ids {
        // At most a note, its consumer, that one's queue and the queue's exchange.
        let home = (0..3).fold(*id, |id, _| served(id).unwrap_or(id));
        let (place, name, lead) = match frame(home) {
            Some(name) => (*frames.entry(name).or_insert(groups.len()), name, None),
            None => {
                let place = *places.entry(home).or_insert(groups.len());
                (place, document.nodes[&home].label(), Some(home))
            }
        };
        if place == groups.len() {
            let (name, members) = (name.into(), Vec::new());
            groups.push(Group {
                name,
                lead,
                members,
            });
        }
        groups[place].members.push(*id);
    }
    groups
}

/// Takes out those that are worth a group of their own, if they are not too many to choose among.
fn take_largest(groups: &mut Vec<Group>, most: usize) -> Vec<Group> {
    let mut sizes: Vec<usize> = groups.iter().map(|it| it.members.len()).collect();
    sizes.order_by_score(|size| -(*size as f64));
    let least = sizes
        .get(most)
        .map_or(0, |size| size + 1)
        .max(LEAST_MEMBERS);
    let mut largest: Vec<Group> = groups
        .extract_if(.., |it| it.members.len() >= least)
        .collect();
    largest.order_by_score(|it| -(it.members.len() as f64));
    largest
}

/// The whole words with which all their names begin.
fn common_words(groups: &[Group]) -> &str {
    let mut words = groups.first().map_or("", |first| &first.name);
    for group in groups {
        let is_shared = |words: &str| words.ends_with(JOINTS) && group.name.starts_with(words);
        while !words.is_empty() && !is_shared(words) {
            words = &words[..words.char_indices().next_back().map_or(0, |last| last.0)];
        }
    }
    words
}

fn next_word(group: &Group, after: usize) -> Option<&str> {
    group.name[after..].split_inclusive(JOINTS).next()
}

fn merged(groups: &[Group], name: &str) -> Group {
    match groups {
        [only] => only.clone(),
        _ => Group {
            name: if name == "*" { &groups[0].name } else { name }.into(),
            lead: None,
            members: groups.iter().flat_map(|it| it.members.clone()).collect(),
        },
    }
}
