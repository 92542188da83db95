//! What several rules need to know about a drawing, worked out once.

use std::cell::RefCell;
use std::rc::Rc;

use super::dead_letter::{self, DeadLetter};
use super::{Flaw, Part, Written, slips};
use crate::analysis::sample::HeaderTest;
use crate::broker::{
    Budget, Dialect, ExchangeId, ExchangeType, Map, QueueId, Refusal, Routes, Routing, Set,
    predeclared,
};
use crate::document::{Binding, Consumer, Document, Draft, Id, Node, code, grouped, list};
use crate::topology::{self, Ghost};

/// For each kind of work that is not linear in the drawing's size. About a tenth of a second.
const WORK: usize = 1_000_000;

pub struct Facts<'a> {
    pub document: &'a Document,
    pub written: Option<&'a Written>,
    /// Those of the file's flaws that count on this broker.
    pub flaws: Vec<&'a Flaw>,
    pub flaws_by_part: Map<Part, Vec<&'a Flaw>>,
    /// The parts whose refusal has been reported as one of the drawing.
    pub refused_parts: RefCell<Set<Part>>,
    pub routes: Rc<Routes>,
    pub ghosts: Map<Id, Ghost>,
    pub exchange_ids: Map<&'a str, Id>,
    /// The bindings that a broker accepts.
    pub links: Vec<Link<'a>>,
    /// By queue.
    pub consumers: Map<Id, Vec<(Id, &'a Consumer)>>,
    /// The drawn exchanges from which some message could reach a queue.
    leading_somewhere: Set<Id>,
    /// The exchanges that are not simulated, and those that hand messages to one.
    opaque: Set<Id>,
    /// Every producer's messages, routed, in order.
    pub sent: Vec<Sent<'a>>,
    pub dead_letters: Vec<DeadLetter>,
    pub routing_work: Budget,
    pub dead_letter_work: Budget,
    pub pattern_work: Budget,
    pub policy_work: Budget,
    /// For suggestions, which are simply left out once it is spent.
    pub name_work: Budget,
}

pub struct Link<'a> {
    pub id: Id,
    pub binding: &'a Binding,
    /// The type of its source.
    pub kind: ExchangeType,
}

pub struct Sent<'a> {
    pub producer: Id,
    pub draft: &'a Draft,
    pub routing: Result<Routing, Refusal>,
}

impl Sent<'_> {
    pub fn queues(&self) -> &[QueueId] {
        self.routing.as_ref().map_or(&[], |routing| &routing.queues)
    }
}

impl<'a> Facts<'a> {
    pub fn new(document: &'a Document, written: Option<&'a Written>) -> Self {
        let declared = topology::declare(document);
        let routes = declared.routes().clone();
        let mut facts = Self {
            document,
            written,
            flaws: written.map(|it| it.flaws_of(document)).unwrap_or_default(),
            flaws_by_part: Map::default(),
            refused_parts: RefCell::default(),
            name_work: Budget::new(WORK),
            ghosts: declared.ghosts,
            exchange_ids: document.exchange_ids(),
            links: Vec::new(),
            consumers: document.consumers_by_queue(),
            leading_somewhere: Set::default(),
            opaque: Set::default(),
            sent: Vec::new(),
            dead_letters: Vec::new(),
            routing_work: Budget::new(WORK),
            dead_letter_work: Budget::new(WORK),
            pattern_work: Budget::new(WORK),
            policy_work: Budget::new(WORK),
            routes,
        };
        for (id, binding) in &document.bindings {
            if let Some(kind) = facts.kind(binding.source).filter(|_| facts.is_live(*id)) {
                let id = *id;
                facts.links.push(Link { id, binding, kind });
            }
        }
        for flaw in &facts.flaws {
            facts
                .flaws_by_part
                .entry(flaw.part.clone())
                .or_default()
                .push(flaw);
        }
        facts.follow_exchanges();
        facts.route_scripts();
        facts.dead_letters = dead_letter::trace(&facts);
        facts
    }

    /// Walks back from the queues. A ghost counts as an end, since it has a finding of its own.
    fn follow_exchanges(&mut self) {
        let bindings = self.document.bindings.values();
        let mut edges: Vec<(Id, Id)> = bindings.map(|b| (b.source, b.destination)).collect();
        for (id, _) in self.exchanges() {
            edges.extend(self.alternate(id).map(|alternate| (id, alternate)));
        }
        let mut sources: Map<Id, Vec<Id>> = Map::default();
        let mut pending = Vec::new();
        for (id, _, exchange) in self.document.exchanges() {
            if exchange.routes_as().is_none() {
                self.opaque.insert(id);
            }
        }
        for name in self.written.iter().flat_map(|it| &it.unseen) {
            pending.extend(self.exchange_id(name));
            self.opaque.extend(self.exchange_id(name));
        }
        for (source, destination) in edges {
            let is_exchange = self.node(destination).exchange().is_some();
            if is_exchange && self.kind(destination).is_none() {
                self.opaque.insert(source);
            }
            if is_exchange && self.is_live(destination) {
                sources.entry(destination).or_default().push(source);
            } else {
                pending.push(source);
            }
        }
        while let Some(id) = pending.pop() {
            if self.leading_somewhere.insert(id) {
                pending.extend(sources.get(&id).into_iter().flatten());
            }
        }
    }

    fn route_scripts(&mut self) {
        for (producer, _, script) in self.document.producers() {
            for draft in &script.messages {
                let message = draft.to_message(self.sent.len() as u64 + 1);
                let Some(routing) = self.routing_work.route(&self.routes, &message) else {
                    return;
                };
                self.sent.push(Sent {
                    producer,
                    draft,
                    routing,
                });
            }
        }
    }

    /// Each producer's messages.
    pub fn scripts(&self) -> impl Iterator<Item = &[Sent<'a>]> {
        self.sent.chunk_by(|a, b| a.producer == b.producer)
    }

    pub fn links_of(&self, kind: ExchangeType) -> impl Iterator<Item = &Link<'a>> {
        self.links.iter().filter(move |link| link.kind == kind)
    }

    pub fn dialect(&self) -> Dialect {
        self.document.settings.dialect
    }

    pub fn node(&self, id: Id) -> &'a Node {
        self.document
            .node(id)
            .expect("nothing in a drawing dangles")
    }

    /// A node's name, marked as code.
    pub fn name(&self, id: Id) -> String {
        code(self.node(id).label())
    }

    pub fn is_live(&self, id: Id) -> bool {
        !self.ghosts.contains_key(&id)
    }

    pub fn kind(&self, exchange: Id) -> Option<ExchangeType> {
        self.document.node(exchange)?.exchange()?.routes_as()
    }

    /// Whether its type and arguments are the user's to change.
    pub fn is_own(&self, exchange: Id) -> bool {
        predeclared(&self.node(exchange).name).is_none()
    }

    /// The drawn exchanges that a broker accepts.
    pub fn exchanges(&self) -> Vec<(Id, ExchangeId)> {
        let exchanges = self.document.exchanges();
        exchanges
            .filter(|(id, ..)| self.is_live(*id))
            .filter_map(|(id, node, _)| Some((id, self.routes.find_exchange(&node.name)?)))
            .collect()
    }

    /// The drawn queues that a broker accepts.
    pub fn queues(&self) -> Vec<(Id, QueueId)> {
        let queues = self.document.queues();
        queues
            .filter(|(id, ..)| self.is_live(*id))
            .filter_map(|(id, node, _)| Some((id, self.routes.find_queue(&node.name)?)))
            .collect()
    }

    pub fn queue_id(&self, queue: QueueId) -> Id {
        Id(self.routes.queue(queue).tag)
    }

    pub fn exchange_id(&self, name: &str) -> Option<Id> {
        self.exchange_ids.get(name).copied()
    }

    /// The first few names, without the cost of spelling them all.
    pub fn queue_names(&self, queues: &[QueueId]) -> String {
        let name = |queue: &QueueId| code(&self.routes.queue(*queue).name);
        match queues {
            [] => "no queue".into(),
            [first, second, rest @ ..] if rest.len() > 2 => {
                let more = format!("{} more", grouped(rest.len() as u64));
                list(&[name(first), name(second), more])
            }
            _ => list(&queues.iter().map(name).collect::<Vec<_>>()),
        }
    }

    /// Definitions hold no clients, and then nothing follows from a queue's lack of consumers.
    pub fn shows_clients(&self) -> bool {
        !self.consumers.is_empty() || self.document.producers().next().is_some()
    }

    /// A sentence that offers the declared exchange or queue whose name is a slip away, if one is.
    pub fn did_you_mean(&self, name: &str, is_exchange: bool) -> String {
        let mut nodes = self
            .document
            .nodes
            .values()
            .take_while(|_| self.name_work.spend(1));
        let meant = nodes.find(|node| {
            let is_of_kind = if is_exchange {
                node.exchange().is_some()
            } else {
                node.queue().is_some()
            };
            is_of_kind && !node.is_undeclared() && slips::is_slip(name, &node.name)
        });
        meant.map_or_else(String::new, |node| {
            format!(" Is {} meant?", code(&node.name))
        })
    }

    pub fn consumers_of(&self, queue: Id) -> &[(Id, &'a Consumer)] {
        self.consumers.get(&queue).map_or(&[], Vec::as_slice)
    }

    /// The drawn exchange that takes what this one cannot route.
    pub fn alternate(&self, exchange: Id) -> Option<Id> {
        let exchange = self.routes.find_exchange(&self.node(exchange).name)?;
        let name = self.routes.alternate(exchange)?;
        self.exchange_id(name).filter(|_| !name.is_empty())
    }

    /// Whether the exchange of this name exists and no message could get from it to a queue.
    pub fn is_dead_end(&self, name: &str) -> bool {
        let leads_somewhere = |id| self.leading_somewhere.contains(&id);
        !name.is_empty()
            && self.routes.find_exchange(name).is_some()
            && !self.exchange_id(name).is_some_and(leads_somewhere)
    }

    /// Whether a real broker might route from here in ways that the model does not know.
    pub fn is_opaque(&self, exchange: &str) -> bool {
        self.exchange_id(exchange)
            .is_some_and(|id| self.opaque.contains(&id))
    }

    pub fn passes_opaque(&self, routing: &Routing) -> bool {
        let is_opaque = |id: ExchangeId| self.is_opaque(&self.routes.exchange(id).name);
        !self.opaque.is_empty() && routing.exchanges().any(is_opaque)
    }

    pub fn header_test(&self, binding: &'a Binding) -> HeaderTest<'a> {
        let exchange = self.node(binding.source).exchange();
        let exchange = exchange.expect("a binding's source is an exchange");
        HeaderTest::new(&binding.arguments, &exchange.arguments, self.dialect())
    }
}
