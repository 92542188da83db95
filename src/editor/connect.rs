//! Adding nodes, and what joining two of them means.

use super::edit::service;
use super::{Editor, Notice};
use crate::broker::{ExchangeType, Value};
use crate::document::wiring::{EdgeKind, Ends};
use crate::document::{
    Binding, Consumer, Document, Draft, Exchange, Id, Kind, Node, Point, Producer, Queue, code,
};

pub(super) const ONE_HOUSE: &str = "This drawing has its house already.";

/// What the palette adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewNode {
    Producer,
    Exchange,
    Queue,
    Consumer,
    Note,
    House,
}

impl NewNode {
    pub const ALL: [Self; 6] = [
        Self::Producer,
        Self::Exchange,
        Self::Queue,
        Self::Consumer,
        Self::Note,
        Self::House,
    ];

    pub fn kind(self) -> Kind {
        match self {
            Self::Producer => Kind::Producer(Producer::default()),
            Self::Exchange => Kind::Exchange(Exchange::new(ExchangeType::Direct)),
            Self::Queue => Kind::Queue(Queue::default()),
            Self::Consumer => Kind::Consumer(Consumer::default()),
            Self::Note => Kind::Note("".into()),
            Self::House => Kind::House,
        }
    }

    /// Where along the flow it goes when no pointer says.
    fn column(self) -> f64 {
        match self {
            Self::Producer => -440.0,
            Self::Exchange => -220.0,
            Self::Queue => 120.0,
            Self::Consumer => 390.0,
            Self::Note => -340.0,
            Self::House => 340.0,
        }
    }

    pub(super) fn node(self, document: &Document, at: Point) -> Node {
        let kind = self.kind();
        let name = match self {
            Self::Note => "Note".into(),
            Self::House => "".into(),
            _ => document.unique_name(&kind, kind.noun()),
        };
        Node::new(&name, Point::new(at.x.round(), at.y.round()), kind)
    }
}

/// Whether messages flow straight from the one kind of node to the other.
pub fn feeds(source: &Node, target: &Node) -> bool {
    match (&source.kind, &target.kind) {
        (Kind::Exchange(_), _) if source.is_default_exchange() => false,
        (Kind::Exchange(_), Kind::Exchange(_)) => !target.is_default_exchange(),
        (Kind::Producer(_) | Kind::Exchange(_), Kind::Exchange(_) | Kind::Queue(_)) => true,
        (Kind::Queue(_), Kind::Consumer(_)) | (Kind::Consumer(_), Kind::Exchange(_)) => true,
        _ => false,
    }
}

/// A handle to drag from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    Out,
    /// For a queue's dead letters, or what an exchange cannot route.
    Spill,
}

impl Port {
    pub fn of(node: &Node) -> &'static [Self] {
        match node.kind {
            _ if node.is_default_exchange() => &[Self::Out],
            Kind::Producer(_) | Kind::Consumer(_) => &[Self::Out],
            Kind::Exchange(_) | Kind::Queue(_) => &[Self::Out, Self::Spill],
            _ => &[],
        }
    }

    /// What a drop on empty space makes.
    pub fn leads_to(self, from: &Node) -> NewNode {
        match (self, &from.kind) {
            (Self::Out, Kind::Exchange(_)) => NewNode::Queue,
            (Self::Out, Kind::Queue(_)) => NewNode::Consumer,
            _ => NewNode::Exchange,
        }
    }
}

impl Editor {
    /// `at` is on the canvas.
    pub(super) fn add(&mut self, new: NewNode, at: Option<Point>) -> Result<(), String> {
        self.canvas.placing = None;
        if new == NewNode::House && self.document().has_house() {
            return Err(ONE_HOUSE.into());
        }
        let mut document = self.copy();
        let projection = self.canvas.scene.projection;
        let middle = projection.to_drawing(self.canvas.view.visible().centre());
        let mut node = new.node(&document, projection.to_drawing(at.unwrap_or_default()));
        if at.is_none() {
            let all = || document.nodes.values();
            let fellow = all().rfind(|other| other.kind.noun() == node.kind.noun());
            let top = all().next().map_or(middle.y - 120.0, |first| first.at.y);
            let column = Point::new((middle.x + new.column()).round(), top.round());
            let near = fellow.map_or(column, |fellow| fellow.at);
            node.at = document.free_spot(near, node.size());
        }
        let id = document.add(node);
        self.move_clear(&mut document, id);
        self.commit_new(document, Some(id), None)
    }

    /// Makes the next node where a connection was dropped.
    pub(super) fn extend(&mut self, from: Id, port: Port, at: Point) -> Result<(), String> {
        let mut document = self.copy();
        let new = port.leads_to(&document.nodes[&from]);
        let mut node = new.node(&document, self.canvas.scene.projection.to_drawing(at));
        if let Some(exchange) = node.exchange_mut().filter(|_| port == Port::Spill) {
            *exchange = Exchange::new(ExchangeType::Fanout);
        }
        let to = document.add(node);
        self.move_clear(&mut document, to);
        let joined = join(&mut document, from, to, port)?;
        self.commit_new(document, Some(to), joined.binding)?;
        if joined.publishes {
            self.ask_for_key(from);
        }
        if let Some(prompt) = &mut self.screen.prompt {
            prompt.dragged = true;
        }
        Ok(())
    }

    /// Moves a new node down until it covers no other. It may come close, since the user put it there.
    pub(super) fn move_clear(&self, document: &mut Document, id: Id) {
        let is_open = |lead| self.canvas.filter.is_open(lead);
        let counts = |other, node: &Node| {
            other != id && node.stack.is_none_or(|lead| lead == other || is_open(lead))
        };
        let node = &document.nodes[&id];
        let at = document.free_spot_among(node.at, node.size() - Point::new(32.0, 32.0), &counts);
        document.node_mut(id).expect("it was just read").at = at;
    }

    /// Brings into view the nodes that an earlier drawing did not have.
    pub(super) fn show_added_since(&mut self, before: &Document) {
        let all = self.document().nodes.keys().copied();
        let added: Vec<Id> = all.filter(|id| before.node(*id).is_none()).collect();
        self.canvas.show_new(&self.sim, &added);
    }

    pub(super) fn connect(&mut self, from: Id, to: Id, port: Port) -> Result<(), String> {
        let mut document = self.copy();
        let members = |lead: Id| {
            let all = self.canvas.scene.with_members(self.document(), &[lead]);
            all.into_iter().filter(move |id| *id != lead)
        };
        let mut joined = join(&mut document, from, to, port)?;
        // What joins a closed stack joins each of its members.
        let inward = members(to).map(|member| (from, member));
        let pairs = inward.chain(members(from).map(|member| (member, to)));
        let model = joined.binding.map(|id| document.bindings[&id].clone());
        for (source, destination) in pairs.filter(|_| joined.draft.is_none()) {
            match &model {
                Some(model) => {
                    _ = document.bind(Binding {
                        source,
                        destination,
                        ..Binding::clone(model)
                    })
                }
                None => _ = join(&mut document, source, destination, port),
            }
        }
        self.commit_new(document, None, joined.binding)?;
        if joined.publishes {
            let kind = EdgeKind::Publish;
            self.select_wire(Ends { kind, from, to });
            self.ask_for_key(from);
        }
        if let Some(draft) = joined.draft.take() {
            self.composer.draft = draft;
        }
        self.screen.notice = joined
            .remark
            .map(Notice::info)
            .or(self.screen.notice.take());
        Ok(())
    }

    fn commit_new(
        &mut self,
        document: Document,
        node: Option<Id>,
        binding: Option<Id>,
    ) -> Result<(), String> {
        self.screen.notice = None;
        self.commit(document)?;
        if let Some(id) = node {
            let aim = self.composer.clone();
            self.select(vec![id]);
            // A new exchange leads nowhere yet, so the publish bar stays as it was.
            self.composer = aim;
            self.canvas.show_new(&self.sim, &[id]);
        } else if let Some(id) = binding {
            self.select_binding(id);
        }
        self.open_prompt(node, binding, true);
        Ok(())
    }
}

#[derive(Default)]
struct Joined {
    binding: Option<Id>,
    /// A message that uses the new connection.
    draft: Option<Draft>,
    remark: Option<String>,
    /// A consumer now publishes, and the key is still to be chosen.
    publishes: bool,
}

fn join(document: &mut Document, from: Id, to: Id, port: Port) -> Result<Joined, String> {
    let (Some(source), Some(target)) = (document.nodes.get(&from), document.nodes.get(&to)) else {
        return Err("One of those is no longer in the drawing.".into());
    };
    let (source, target) = (source.clone(), target.clone());
    let name = code(target.label());
    let mut joined = Joined::default();
    match (&source.kind, &target.kind, port) {
        (Kind::Producer(_), Kind::Exchange(exchange), _) if exchange.internal => {
            return Err(format!(
                "{name} is internal: only other exchanges may send to it."
            ));
        }
        (Kind::Producer(_), Kind::Exchange(_), _) | (Kind::Consumer(_), Kind::Queue(_), _) => {
            link(document, from, to)?;
        }
        (Kind::Queue(_), Kind::Consumer(_), Port::Out) => link(document, to, from)?,
        (Kind::Consumer(_), Kind::Exchange(_), _) => {
            service::connect(document, from, &target)?;
            joined.publishes = true;
        }
        (Kind::Producer(_), Kind::Queue(_), _) => {
            joined.draft = Some(address(document, from, to));
            joined.remark = Some(format!(
                "Producers publish only to exchanges. The default exchange reaches {name} when the key is its name."
            ));
        }
        (Kind::Exchange(_), Kind::Queue(_) | Kind::Exchange(_), Port::Out) => {
            joined.binding = Some(bind(document, from, to));
        }
        (Kind::Exchange(_) | Kind::Queue(_), Kind::Exchange(_), _) => {
            spill(document, from, &target.name, None);
        }
        (Kind::Queue(_), Kind::Queue(_), _) => {
            default_exchange(
                document,
                source.at.towards(target.at, 0.5) + Point::new(0.0, 130.0),
            );
            spill(document, from, "", Some(&target.name));
            joined.remark = Some(format!(
                "Only dead letters leave a queue for another. These go through the default exchange, with the key {name}."
            ));
        }
        (from, to, _) => return Err(impossible(from, to).into()),
    }
    Ok(joined)
}

fn impossible(from: &Kind, to: &Kind) -> &'static str {
    match (from, to) {
        (_, Kind::Note(_) | Kind::House) | (Kind::Note(_) | Kind::House, _) => {
            "Notes and the house take no connections. The house follows what consumers receive."
        }
        (_, Kind::Producer(_)) => "Nothing flows into a producer: it is where messages start.",
        (Kind::Exchange(_), Kind::Queue(_)) => {
            "An alternate must be an exchange. To bind the queue, drag from the round handle."
        }
        (Kind::Queue(_), _) => {
            "Dead letters go to an exchange. To add a consumer, drag from the round handle."
        }
        (Kind::Consumer(_), _) => {
            "A consumer reads from queues and publishes to exchanges. To reach another consumer, put both in between."
        }
        _ => "Consumers read only from queues. Put a queue in between.",
    }
}

fn link(document: &mut Document, owner: Id, other: Id) -> Result<(), String> {
    let links = document.node_mut(owner).and_then(Node::links_mut);
    let links = links.expect("only producers and consumers are linked");
    if links.contains(&other) {
        return Err("Those two are connected already.".into());
    }
    links.push(other);
    Ok(())
}

/// Has a producer reach a queue through the default exchange.
fn address(document: &mut Document, producer: Id, queue: Id) -> Draft {
    let between = document.nodes[&producer]
        .at
        .towards(document.nodes[&queue].at, 0.42);
    let default = default_exchange(document, between);
    _ = link(document, producer, default);
    let draft = Draft {
        routing_key: document.nodes[&queue].name.clone(),
        body: "Hello".into(),
        ..Draft::default()
    };
    let script = document.node_mut(producer).and_then(Node::producer_mut);
    let script = &mut script.expect("it is a producer").messages;
    if !script.contains(&draft) {
        script.push(draft.clone());
    }
    draft
}

fn default_exchange(document: &mut Document, near: Point) -> Id {
    document.exchange_named("").unwrap_or_else(|| {
        let mut node = Node::new("", near, NewNode::Exchange.kind());
        node.at = document.free_spot(Point::new(near.x.round(), near.y.round()), node.size());
        document.add(node)
    })
}

/// Binds with a key that the exchange accepts and this pair does not have yet.
fn bind(document: &mut Document, from: Id, to: Id) -> Id {
    let kind = document.exchange_spec(from).map(|spec| spec.kind);
    let key = |number: u32| match (kind, number) {
        (Some(kind), _) if kind.ignores_key() || kind == ExchangeType::Headers => String::new(),
        (Some(ExchangeType::ConsistentHash), _) => number.to_string(),
        (Some(ExchangeType::Topic), 1) => "#".into(),
        (_, 1) => "key".into(),
        _ => format!("key{number}"),
    };
    let mut binding = Binding::new(from, to, "");
    let all = document.bindings.values().map(|b| &**b);
    let alike: Vec<&Binding> = all
        .filter(|other| (other.source, other.destination) == (from, to))
        .collect();
    for number in 1..=alike.len() as u32 + 1 {
        binding.key = key(number).into();
        if kind == Some(ExchangeType::Headers) && number > 1 {
            binding.arguments.insert("name", Value::Int(number.into()));
        }
        if !alike.contains(&&binding) {
            break;
        }
    }
    document.bind(binding)
}

fn spill(document: &mut Document, from: Id, exchange: &str, key: Option<&str>) {
    if let Some((arguments, name)) = document.node_mut(from).and_then(Node::spill_argument) {
        let addressed = arguments.text(name) == Some("");
        if key.is_some() || addressed {
            arguments.set("x-dead-letter-routing-key", key.map(Value::from));
        }
        arguments.insert(name, exchange.into());
    }
}
