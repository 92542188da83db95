//! What makes any saved drawing a sound one: unique ids and names, and references that resolve.

use serde_json::Value as Json;

use super::fields::{Fields, whole_number};
use super::{POSITION_PARTS, ReadError, rounded};
use crate::broker::{Map, Set, Text};
use crate::document::{Document, Id, Kind, Point, code, count, limits};
use crate::order::Order;

/// What was repaired, for the user. Past a screenful, repairs are only counted.
#[derive(Default)]
pub struct Repairs {
    said: Vec<String>,
    unsaid: u64,
}

impl Repairs {
    const MOST: usize = 20;

    pub fn note(&mut self, repair: String) {
        if self.said.len() < Self::MOST {
            self.said.push(repair);
        } else {
            self.unsaid += 1;
        }
    }

    pub fn into_warnings(mut self) -> Vec<String> {
        if self.unsaid > 0 {
            let more = count(self.unsaid, "more repair");
            self.said.push(format!("And {more}."));
        }
        self.said
    }
}

/// A stranger's text, as code and no longer than a line.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => code(&format!("{}…", &text[..end])),
        None => code(text),
    }
}

/// An id for each entry: its own if that is usable, or else the next above all that are.
/// If any is too high, all are renumbered in their order, on which a hash ring depends.
pub struct Ids {
    pub assigned: Vec<Id>,
    /// By the id in the file, the first entry that has it.
    entries: Map<i64, usize>,
}

impl Ids {
    pub fn assign(entries: &mut [Fields], repairs: &mut Repairs) -> Result<Self, ReadError> {
        let mut first = Map::default();
        let mut kept: Vec<(i64, usize)> = Vec::new();
        for (index, fields) in entries.iter_mut().enumerate() {
            let Some(id) = fields.whole("id")? else {
                continue;
            };
            if *first.entry(id).or_insert(index) == index {
                kept.push((id, index));
            } else {
                let place = &fields.place;
                repairs.note(format!(
                    "The id {id} was used twice, so {place} has a new one."
                ));
            }
        }
        let room = i64::from(limits::ID) - (entries.len() - kept.len()) as i64;
        if kept.iter().any(|(id, _)| !(1..=room).contains(id)) {
            repairs.note("Some ids were out of range, so all were renumbered.".into());
            kept.order();
            for (rank, (id, _)) in kept.iter_mut().enumerate() {
                *id = rank as i64 + 1;
            }
        }
        let mut assigned = vec![Id(0); entries.len()];
        let mut last = 0;
        for (id, index) in kept {
            assigned[index] = Id(id as u32);
            last = last.max(id as u32);
        }
        for id in assigned.iter_mut().filter(|id| id.0 == 0) {
            last += 1;
            *id = Id(last);
        }
        Ok(Self {
            assigned,
            entries: first,
        })
    }
}

/// The nodes of a file, as references find them: by name, or by the id they have in the file.
pub struct Directory {
    pub ids: Ids,
    /// The kind and name of each node, in the file's order.
    pub nodes: Vec<(&'static str, Text)>,
    named: Map<(&'static str, Text), usize>,
}

impl Directory {
    /// Renames each exchange or queue that has the name of an earlier one.
    pub fn new(ids: Ids, mut nodes: Vec<(&'static str, Text)>, repairs: &mut Repairs) -> Self {
        let mut named = Map::default();
        for (index, node) in nodes.iter().enumerate() {
            named.entry(node.clone()).or_insert(index);
        }
        let mut suffix = 1;
        for (index, node) in nodes.iter_mut().enumerate() {
            let (kind, name) = node.clone();
            if !matches!(kind, "exchange" | "queue") || named[&*node] == index {
                continue;
            }
            // Leaves room for the suffix, even with four bytes to a letter.
            let stem: String = name.chars().take(60).collect();
            while named.contains_key(&*node) {
                suffix += 1;
                node.1 = format!("{stem}-{suffix}").into();
            }
            let (old, new) = (quoted(&name), code(&node.1));
            repairs.note(format!(
                "Two {kind}s were named {old}, so one is now {new}."
            ));
            named.insert(node.clone(), index);
        }
        Self { ids, nodes, named }
    }

    /// The node of one of these kinds that `reference` means. A name that several kinds
    /// have means the first of them.
    pub fn find(&self, reference: &Json, kinds: &[&'static str]) -> Option<(Id, &Text)> {
        let index = match reference.as_str() {
            Some(name) => kinds
                .iter()
                .find_map(|kind| self.named.get(&(*kind, name.into()))),
            None => self.ids.entries.get(&whole_number(reference)?),
        };
        let (kind, name) = self.nodes.get(*index?)?;
        kinds
            .contains(kind)
            .then_some((self.ids.assigned[*index?], name))
    }

    /// Reads a list of references, without those that dangle or repeat.
    pub fn find_all(
        &self,
        fields: &mut Fields,
        name: &'static str,
        kind: &'static str,
        repairs: &mut Repairs,
    ) -> Result<Vec<(Id, &Text)>, ReadError> {
        let mut seen = Set::default();
        let mut found = Vec::new();
        for reference in fields.list(name, limits::NODES)? {
            let cause = match self.find(reference, &[kind]) {
                Some(node) if seen.insert(node.0) => {
                    found.push(node);
                    continue;
                }
                Some(_) => format!("it repeats {}", shown(reference)),
                None => absent(reference, kind),
            };
            repairs.note(format!(
                "Removed a connection of {}: {cause}.",
                fields.place
            ));
        }
        Ok(found)
    }
}

fn shown(reference: &Json) -> String {
    match reference.as_str() {
        Some(name) => quoted(name),
        None => quoted(&reference.to_string()),
    }
}

pub fn absent(reference: &Json, kind: &str) -> String {
    let by = if reference.is_string() {
        "named"
    } else {
        "with the id"
    };
    format!("there is no {kind} {by} {}", shown(reference))
}

/// Nothing if the node has no usable position, and so needs one.
pub fn position(fields: &mut Fields, repairs: &mut Repairs) -> Option<Point> {
    let json = fields.get("at")?;
    let coordinate = |index: usize| {
        let number = json.get(index)?.as_f64()?;
        (number.abs() <= limits::COORDINATE).then(|| rounded(number, POSITION_PARTS))
    };
    match (coordinate(0), coordinate(1), json.get(2)) {
        (Some(x), Some(y), None) => Some(Point::new(x, y)),
        _ => {
            let place = &fields.place;
            repairs.note(format!(
                "Moved {place}, whose `at` was not a usable `[x, y]`."
            ));
            None
        }
    }
}

/// Puts nodes below all the others, in one column for each kind.
pub fn place(document: &mut Document, unplaced: &Set<Id>) {
    const GAP: f64 = 40.0;
    let nodes = document.nodes.iter();
    let placed = nodes.filter(|(id, _)| !unplaced.contains(id));
    let top = placed.fold(0.0, |top, (_, node)| f64::max(top, node.rect().max.y + GAP));
    let mut bottoms = [top; 5];
    let nodes = document.nodes.iter_mut();
    for (_, node) in nodes.filter(|(id, _)| unplaced.contains(id)) {
        let column = match node.kind {
            Kind::Producer(_) => 0,
            Kind::Exchange(_) => 1,
            Kind::Queue(_) => 2,
            Kind::Consumer(_) => 3,
            Kind::Note(_) | Kind::House => 4,
        };
        let height = node.size().y;
        let y = (bottoms[column] + height / 2.0).min(limits::COORDINATE);
        std::rc::Rc::make_mut(node).at = Point::new(column as f64 * 440.0, y.round());
        bottoms[column] += height + GAP;
    }
}

/// Takes out of its stack each node whose first node does not name itself.
pub fn mend_stacks(document: &mut Document, repairs: &mut Repairs) {
    let leads = |id: Id| document.node(id).is_some_and(|node| node.stack == Some(id));
    let nodes = document.nodes.iter();
    let broken: Vec<Id> = nodes
        .filter(|(_, node)| node.stack.is_some_and(|lead| !leads(lead)))
        .map(|(id, _)| *id)
        .collect();
    for id in broken {
        if let Some(node) = document.node_mut(id) {
            node.stack = None;
            let name = quoted(&node.name);
            repairs.note(format!(
                "Took {name} out of a stack that has no first node."
            ));
        }
    }
}
