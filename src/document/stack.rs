//! Many like queues, drawn as one.
//!
//! A stack's members are ordinary nodes. Each queue has its own bindings and its own consumers,
//! and those consumers form a stack of their own beside it.

use std::rc::Rc;

use super::{Binding, Document, Id, Node, Point, Rect, grouped, limits};
use crate::broker::{Set, Text};

/// The most queues in one stack.
pub const MOST: usize = 10_000;

/// An opened stack is laid out in columns of this many.
const ROWS: i64 = 25;
const GAP: f64 = 24.0;
/// Room for names that grow by a suffix such as `-10000`.
const SUFFIX_WIDTH: f64 = 48.0;

/// The stack that `lead` heads, lead first. A node that heads none is alone in the list.
pub fn members(document: &Document, lead: Id) -> Vec<Id> {
    let nodes = document.nodes.iter();
    let others = nodes
        .filter(|(id, node)| node.stack == Some(lead) && **id != lead)
        .map(|(id, _)| *id);
    std::iter::once(lead).chain(others).collect()
}

/// Makes the stack that `queue` is in, or starts, hold `count` queues. New ones are copies of the
/// first, and the newest go first. After a refusal the drawing is unchanged.
pub fn resize(document: &mut Document, queue: Id, count: usize) -> Result<(), String> {
    let node = document.node(queue).filter(|node| node.queue().is_some());
    let lead = node.ok_or("Only a queue can be stacked.")?.stack;
    let lead = lead.filter(|lead| document.nodes.contains_key(lead));
    let lead = lead.unwrap_or(queue);
    if !(1..=MOST).contains(&count) {
        let most = grouped(MOST as u64);
        return Err(format!("A stack holds from 1 to {most} queues."));
    }
    let queues = members(document, lead);
    if count > queues.len() {
        grow(document, lead, count - queues.len())
    } else {
        shrink(document, lead, &queues[count..]);
        Ok(())
    }
}

/// The first queue and then its consumers: what each further member is a copy of.
fn originals(document: &Document, lead: Id) -> Vec<Id> {
    let consumers = document
        .consumers()
        .filter(|(_, _, consumer)| consumer.queues.contains(&lead))
        .map(|(id, ..)| id);
    std::iter::once(lead).chain(consumers).collect()
}

fn grow(document: &mut Document, lead: Id, extra: usize) -> Result<(), String> {
    let originals = originals(document, lead);
    let bindings: Vec<Rc<Binding>> = document
        .bindings
        .values()
        .filter(|binding| binding.destination == lead)
        .cloned()
        .collect();
    if document.nodes.len() + extra * originals.len() > limits::NODES
        || document.bindings.len() + extra * bindings.len() > limits::BINDINGS
    {
        return Err(format!(
            "That stack would not fit: a drawing holds at most {} nodes and {} bindings.",
            grouped(limits::NODES as u64),
            grouped(limits::BINDINGS as u64)
        ));
    }
    let offsets = free_offsets(document, &originals, extra);
    let mut queues = Vec::new();
    for id in originals {
        let mut original = Node::clone(&document.nodes[&id]);
        original.stack.get_or_insert(id);
        let names = free_names(document, &original, extra);
        for (index, name) in names.into_iter().enumerate() {
            let mut copy = original.clone();
            copy.name = name;
            copy.at = copy.at + offsets[index];
            if let Some(consumer) = copy.consumer_mut() {
                consumer.queues = vec![queues[index]];
            }
            let added = document.add(copy);
            if id == lead {
                queues.push(added);
            }
        }
        document.nodes.insert(id, Rc::new(original));
    }
    for destination in queues {
        for binding in &bindings {
            document.bind(Binding {
                destination,
                ..Binding::clone(binding)
            });
        }
    }
    Ok(())
}

fn shrink(document: &mut Document, lead: Id, surplus: &[Id]) {
    let mut gone: Set<Id> = surplus.iter().copied().collect();
    for (id, node, consumer) in document.consumers() {
        let is_copy = node.stack.is_some_and(|first| first != id);
        let queues = &consumer.queues;
        if is_copy && !queues.is_empty() && queues.iter().all(|queue| gone.contains(queue)) {
            gone.insert(id);
        }
    }
    document.remove(&gone);
    let nodes = document.nodes.iter();
    let followed: Set<Id> = nodes
        .filter_map(|(id, node)| node.stack.filter(|first| first != id))
        .collect();
    for id in originals(document, lead) {
        if document.nodes[&id].stack == Some(id) && !followed.contains(&id) {
            document.node_mut(id).expect("just listed").stack = None;
        }
    }
}

/// Counts on from the original's name: `room0` gives `room1`, `q-007` gives `q-008`, `jobs` gives `jobs-2`.
fn free_names(document: &Document, original: &Node, count: usize) -> Vec<Text> {
    let nodes = document.nodes.values();
    let taken: Set<&str> = nodes
        .filter(|node| node.kind.noun() == original.kind.noun())
        .map(|node| &*node.name)
        .collect();
    let name = &*original.name;
    let (stem, digits) = name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (mut stem, first, width) = match digits.parse::<u32>() {
        Ok(number) if digits.len() < 10 => (stem.to_string(), number + 1, digits.len()),
        _ => (format!("{name}-"), 2, 1),
    };
    while stem.len() + 10 > limits::NAME_BYTES {
        stem.pop();
    }
    (first..)
        .map(|number| format!("{stem}{number:0width$}"))
        .filter(|name| !taken.contains(name.as_str()))
        .map(Text::from)
        .take(count)
        .collect()
}

/// Steps from the originals to empty cells of a grid that starts at them and runs down, then across.
fn free_offsets(document: &Document, originals: &[Id], count: usize) -> Vec<Point> {
    let rects = originals.iter().map(|id| document.nodes[id].rect());
    let first = rects.reduce(Rect::union).expect("the lead is one");
    let margin = Point::new(GAP + SUFFIX_WIDTH, GAP);
    let (corner, step) = (first.min - margin * 0.5, first.size() + margin);
    let cell = |point: Point| {
        let from_corner = point - corner;
        let column = (from_corner.x / step.x).floor() as i64;
        (column, (from_corner.y / step.y).floor() as i64)
    };
    let mut taken = Set::default();
    for node in document.nodes.values() {
        let rect = node.rect();
        let ((left, top), (right, bottom)) = (cell(rect.min), cell(rect.max));
        for column in left.max(0)..=right {
            taken.extend((top.max(0)..=bottom.min(ROWS - 1)).map(|row| (column, row)));
        }
    }
    // At the edge of the canvas, members crowd together rather than leave it.
    let reach = Point::new(
        ((count + taken.len()) as i64 / ROWS + 1) as f64 * step.x,
        ROWS as f64 * step.y,
    );
    let squeeze = |from: f64, reach: f64| ((limits::COORDINATE - from) / reach).clamp(0.0, 1.0);
    let step = Point::new(
        step.x * squeeze(first.max.x, reach.x),
        step.y * squeeze(first.max.y, reach.y),
    );
    (0..)
        .map(|index| (index / ROWS, index % ROWS))
        .filter(|cell| !taken.contains(cell))
        .map(|(column, row)| Point::new(column as f64 * step.x, row as f64 * step.y))
        .take(count)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::draw;

    fn stacked(script: &str, queue: &str, count: usize) -> (Document, Id) {
        let mut document = draw(script);
        let lead = document.queue_named(queue).unwrap();
        resize(&mut document, lead, count).unwrap();
        (document, lead)
    }

    fn names(document: &Document, lead: Id) -> Vec<&str> {
        let members = members(document, lead).into_iter();
        members.map(|id| document.name(id)).collect()
    }

    #[test]
    fn each_member_has_its_own_bindings_and_consumer() {
        let (document, lead) = stacked("x:direct; x -[a]-> q; x -[b]-> q; q => c", "q", 3);
        let (first_consumer, ..) = document.consumers().next().unwrap();
        assert_eq!(names(&document, lead), ["q", "q-2", "q-3"]);
        assert_eq!(names(&document, first_consumer), ["c", "c-2", "c-3"]);
        for (queue, (_, _, consumer)) in members(&document, lead).iter().zip(document.consumers()) {
            assert_eq!(consumer.queues, [*queue]);
            let bindings = document.bindings.values();
            let bound = bindings.filter(|b| b.destination == *queue);
            assert_eq!(bound.map(|b| &*b.key).collect::<Vec<_>>(), ["a", "b"]);
        }
    }

    #[test]
    fn names_count_on_and_skip_those_in_use() {
        let (document, lead) = stacked("q-008; q-010", "q-008", 3);
        assert_eq!(names(&document, lead), ["q-008", "q-009", "q-011"]);
        let long = "é".repeat(127);
        let (document, lead) = stacked(&long, &long, 12);
        let names: Set<&str> = names(&document, lead).into_iter().collect();
        assert_eq!(names.len(), 12);
        assert!(names.iter().all(|name| name.len() <= limits::NAME_BYTES));
    }

    #[test]
    fn no_two_nodes_overlap() {
        let (mut document, lead) = stacked("x:fanout; x -[]-> q; q => c; a; b => d", "q", 30);
        resize(&mut document, lead, 70).unwrap();
        let rects: Vec<Rect> = document.nodes.values().map(|node| node.rect()).collect();
        for (index, rect) in rects.iter().enumerate() {
            assert!(!rects[..index].iter().any(|other| other.overlaps(*rect)));
        }
    }

    #[test]
    fn shrinking_to_one_restores_the_drawing() {
        let script = "x:fanout; x -[]-> q; q => c; other => c";
        let (mut document, lead) = stacked(script, "q", 5);
        let last = members(&document, lead)[4];
        resize(&mut document, last, 2).unwrap();
        assert_eq!(names(&document, lead), ["q", "q-2"]);
        resize(&mut document, lead, 1).unwrap();
        assert_eq!(document, draw(script));
    }

    #[test]
    fn a_refusal_changes_nothing() {
        let consumers: String = (0..12).map(|n| format!("q => c{n};")).collect();
        let mut document = draw(&format!("x:fanout; {consumers}"));
        let before = document.clone();
        for (id, count) in [(1, 2), (2, 0), (2, MOST + 1), (2, MOST)] {
            assert!(resize(&mut document, Id(id), count).is_err());
            assert_eq!(document, before);
        }
    }
}
