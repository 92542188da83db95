//! The message in the publish bar, and who sends it.

use super::{Editor, NewNode, Notice};
use crate::analysis::survey::busiest;
use crate::broker::predeclared;
use crate::document::{Document, Draft, Id, Node, Point, code};

/// The most drawn exchanges offered in a list.
const MOST_EXCHANGES: usize = 300;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Composer {
    pub draft: Draft,
    /// The producer that the user last picked.
    producer: Option<Id>,
    pub previewing: bool,
    /// What the user last published, which a rewind does not take back.
    pub(super) sent: Option<Draft>,
}

impl Composer {
    pub(super) fn for_drawing(document: &Document) -> Self {
        let first = document.producers().find_map(|(.., p)| p.messages.first());
        let mut composer = Self {
            draft: first.cloned().unwrap_or_default(),
            ..Self::default()
        };
        if first.is_none() {
            composer.draft.exchange = likely_exchange(document).into();
        }
        composer
    }

    /// Keeps to the same exchange through a rename, and takes up the first one drawn.
    pub(super) fn follow(&mut self, before: &Document, after: &Document) {
        let name = &mut self.draft.exchange;
        match before.exchange_named(name).map(|id| after.node(id)) {
            Some(Some(node)) => *name = node.name.clone(),
            None if before.exchanges().next().is_some() && predeclared(name).is_some() => {}
            _ => *name = likely_exchange(after).into(),
        }
    }

    /// Who sends to this exchange: the producer last picked, or else the first that is connected.
    pub fn producer_for(&self, document: &Document, exchange: &str) -> Option<Id> {
        let drawn = document.exchange_named(exchange);
        let senders = document.producers().filter(|(_, _, producer)| {
            drawn.is_none_or(|id| producer.exchanges.contains(&id))
                || producer.messages.iter().any(|m| &*m.exchange == exchange)
        });
        let senders: Vec<Id> = senders.map(|(id, ..)| id).collect();
        let picked = self.producer.filter(|id| senders.contains(id));
        let is_real = |id: &&Id| {
            document.nodes[*id]
                .producer()
                .is_some_and(|it| !it.estimate)
        };
        picked.or(senders.iter().find(is_real).or(senders.first()).copied())
    }

    /// The latest message published, if a link would not carry it.
    pub fn unkept(&self, document: &Document) -> Option<&Draft> {
        let (draft, sent) = (&self.draft, self.sent.as_ref()?);
        let is_kept = document.producers().any(|it| it.2.messages.contains(draft));
        let is_sent = sent.exchange == draft.exchange && sent.routing_key == draft.routing_key;
        (is_sent && !is_kept).then_some(draft)
    }

    /// Selecting a producer or an exchange turns the publish bar to it.
    pub(super) fn aim_at(&mut self, id: Option<Id>, document: &Document) {
        let Some(node) = id.and_then(|id| document.node(id)) else {
            return;
        };
        if node.exchange().is_some_and(|exchange| !exchange.internal) {
            self.draft.exchange = node.name.clone();
        } else if let Some(producer) = node.producer() {
            self.producer = id;
            let names = || producer.exchanges.iter().map(|id| document.name(*id));
            let is_its_own = names().any(|name| name == &*self.draft.exchange);
            if let Some(first) = names().next().filter(|_| !is_its_own) {
                self.draft.exchange = first.into();
            }
        }
    }
}

fn likely_exchange(document: &Document) -> &str {
    let connected = document.producers().find_map(|it| it.2.exchanges.first());
    let is_open = |id: &Id| document.nodes[id].exchange().is_some_and(|it| !it.internal);
    let bound = || busiest(document).into_iter().map(|it| it.0).find(is_open);
    let first = || document.exchanges().next().map(|(id, ..)| id);
    let likely = connected.copied().or_else(bound).or_else(first);
    likely.map_or("", |id| document.name(id))
}

impl Editor {
    /// Where a message can be sent: the exchanges that are drawn, the current one and the default.
    pub fn exchange_choices<'a>(&'a self, current: Option<&'a str>) -> Vec<&'a str> {
        let drawn = self.document().exchanges().take(MOST_EXCHANGES);
        let mut names: Vec<&str> = drawn.map(|(_, node, _)| &*node.name).collect();
        for name in current.into_iter().chain([""]) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The same choices, each with a label that says if the broker lacks it.
    pub fn exchange_options(&self, current: Option<&str>) -> Vec<(String, String)> {
        let label = |name: &str| match self.routes().find_exchange(name) {
            _ if name.is_empty() => "(default)".into(),
            Some(_) => name.into(),
            None => format!("{name} (missing)"),
        };
        let names = self.exchange_choices(current).into_iter();
        names.map(|name| (name.into(), label(name))).collect()
    }

    /// Draws a producer to keep the message, if none but an estimate sends to its exchange.
    pub(super) fn keep(&mut self) -> Result<(), String> {
        let (draft, mut document) = (self.composer.draft.clone(), self.copy());
        let sender = self.composer.producer_for(&document, &draft.exchange);
        let sender =
            sender.filter(|id| document.nodes[id].producer().is_some_and(|it| !it.estimate));
        let id = sender.unwrap_or_else(|| add_producer(&mut document, &draft.exchange));
        let name = code(document.name(id));
        let producer = document.node_mut(id).and_then(Node::producer_mut);
        let producer = producer.expect("it was found or made as one");
        let said = match producer.messages.iter().position(|kept| *kept == draft) {
            Some(place) => format!("That is message {} of {name} already.", place + 1),
            None => {
                producer.messages.push(draft);
                format!("Kept as message {} of {name}.", producer.messages.len())
            }
        };
        let before = self.document().clone();
        self.commit(document)?;
        self.show_added_since(&before);
        self.composer.producer = Some(id);
        self.screen.notice = Some(Notice::info(said));
        Ok(())
    }
}

fn add_producer(document: &mut Document, exchange: &str) -> Id {
    let exchange = document.exchange_named(exchange);
    let beside = exchange.map_or(Point::default(), |id| {
        let node = &document.nodes[&id];
        node.at - Point::new(node.size().x / 2.0 + 130.0, 0.0)
    });
    let mut node = NewNode::Producer.node(document, beside);
    node.at = document.free_spot(node.at, node.size());
    node.links_mut().expect("it is a producer").extend(exchange);
    document.add(node)
}
