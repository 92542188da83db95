//! Queues, exchanges and bindings as rows, with the settings that are in force.

use crate::broker::{Destination, Routes};
use crate::document::wiring::binding_text;
use crate::document::{Binding, Document, Id, Node, duration, grouped, name_order, name_search};
use crate::order::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    Queues,
    Exchanges,
    Bindings,
}

/// Its text, and the amount that it sorts by first.
type Cell = (String, u64);

pub struct Row {
    pub id: Id,
    /// One for each heading, or fewer for what is not on the broker.
    pub cells: Vec<Cell>,
}

impl Sheet {
    pub const ALL: [Self; 3] = [Self::Queues, Self::Exchanges, Self::Bindings];

    pub fn name(self) -> &'static str {
        ["Queues", "Exchanges", "Bindings"][self as usize]
    }

    /// The one that lists this node or binding.
    pub fn of(document: &Document, id: Id) -> Option<Self> {
        match document.node(id) {
            Some(node) if node.queue().is_some() => Some(Self::Queues),
            Some(node) => node.exchange().map(|_| Self::Exchanges),
            None => Some(Self::Bindings),
        }
    }

    pub fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Queues => &[
                "Name",
                "Type",
                "Bindings",
                "TTL",
                "Max length",
                "Delivery limit",
                "Dead letters",
                "Policy",
            ],
            Self::Exchanges => &["Name", "Type", "Bindings", "Fed by", "Alternate", "Policy"],
            Self::Bindings => &["From", "Key", "To"],
        }
    }

    /// Those with the searched text in any cell, in the order of one column.
    pub fn rows(
        self,
        document: &Document,
        routes: &Routes,
        search: &str,
        (column, descending): (usize, bool),
    ) -> Vec<Row> {
        let (is_wanted, mut keyed) = (name_search(search), Vec::new());
        let mut add = |id: Id, cells: Vec<Cell>| {
            if cells.iter().any(|cell| is_wanted(&cell.0)) {
                let key = cells
                    .get(column)
                    .map(|it| format!("{:020}{}", it.1, name_order(&it.0)));
                keyed.push((
                    key.unwrap_or_default() + &name_order(&cells[0].0),
                    Row { id, cells },
                ));
            }
        };
        match self {
            Self::Queues => document
                .queues()
                .for_each(|it| add(it.0, queue(routes, it.1))),
            Self::Exchanges => document
                .exchanges()
                .for_each(|it| add(it.0, exchange(routes, it.1))),
            Self::Bindings => document
                .bindings
                .iter()
                .for_each(|it| add(*it.0, binding(document, it.1))),
        }
        keyed.order_by(|a, b| {
            if descending {
                b.0.cmp(&a.0)
            } else {
                a.0.cmp(&b.0)
            }
        });
        keyed.into_iter().map(|it| it.1).collect()
    }
}

fn text(text: &str) -> Cell {
    (text.into(), 0)
}

fn amount(number: Option<u64>, spelled: fn(u64) -> String) -> Cell {
    number
        .map(|it| (spelled(it), it.saturating_add(1)))
        .unwrap_or_default()
}

fn tally(number: usize) -> Cell {
    amount(Some(number as u64), grouped)
}

fn policy(routes: &Routes, of: Destination) -> Cell {
    text(routes.policy(of).map_or("", |policy| &policy.name))
}

fn absent(node: &Node) -> Vec<Cell> {
    vec![text(node.label()), text("not on the broker")]
}

fn queue(routes: &Routes, node: &Node) -> Vec<Cell> {
    let Some(id) = routes.find_queue(&node.name) else {
        return absent(node);
    };
    let (own, settings) = (Destination::Queue(id), routes.settings(id));
    let mut dead_letters = match settings.dead_letter_exchange.as_deref() {
        Some("") => "(default)".to_string(),
        name => name.unwrap_or_default().into(),
    };
    if let Some(key) = &settings.dead_letter_key {
        dead_letters += &format!(" as {key}");
    }
    vec![
        text(&node.name),
        text(settings.kind.name()),
        tally(routes.bindings_to(own).count()),
        amount(settings.ttl, duration),
        match settings.max_length {
            None => amount(settings.max_length_bytes, |bytes| grouped(bytes) + " B"),
            length => amount(length, grouped),
        },
        amount(settings.delivery_limit, grouped),
        (dead_letters, 0),
        policy(routes, own),
    ]
}

fn exchange(routes: &Routes, node: &Node) -> Vec<Cell> {
    let Some((id, drawn)) = routes.find_exchange(&node.name).zip(node.exchange()) else {
        return absent(node);
    };
    let own = Destination::Exchange(id);
    let feeders = routes.bindings_to(own).count() as u64;
    vec![
        text(node.label()),
        text(&drawn.type_name),
        tally(routes.bindings_from(id).count()),
        amount(Some(feeders).filter(|it| *it > 0), grouped),
        text(routes.alternate(id).map_or("", |name| name)),
        policy(routes, own),
    ]
}

fn binding(document: &Document, binding: &Binding) -> Vec<Cell> {
    let end = |id: Id| text(document.nodes[&id].label());
    let key = binding_text(document.source_type(binding), binding);
    vec![end(binding.source), (key, 0), end(binding.destination)]
}
