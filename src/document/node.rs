//! The things in a drawing.

use super::service::{GiveUp, Publish};
use super::wiring::text_width;
use super::{Id, Point, Rect};
use crate::broker::{
    Dialect, ExchangeType, ExtraFields, Message, StreamOffset, Table, Text, Value,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// For a note, its heading. The exchange named `""` is the default exchange.
    pub name: Text,
    /// The centre.
    pub at: Point,
    /// The first node of the stack that this one is in; that node names itself.
    /// A stack is only a way of drawing: its members are ordinary nodes.
    pub stack: Option<Id>,
    /// Nodes that give the same name here have a frame drawn round them. Empty for none.
    pub frame: Text,
    /// The node that a note is attached to.
    pub about: Option<Id>,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Producer(Producer),
    Exchange(Exchange),
    Queue(Queue),
    Consumer(Consumer),
    Note(Text),
    /// Shows what consumers did with the messages they received.
    House,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Producer {
    /// The exchanges that it is drawn connected to.
    pub exchanges: Vec<Id>,
    pub messages: Vec<Draft>,
    /// Messages a second while its script plays.
    pub rate: f64,
    /// Whether the script starts again when it ends.
    pub repeat: bool,
    /// Its messages were made up to stand for a rate, so no exported program sends them.
    pub estimate: bool,
}

impl Default for Producer {
    fn default() -> Self {
        Self {
            exchanges: Vec::new(),
            messages: Vec::new(),
            rate: 0.5,
            repeat: false,
            estimate: false,
        }
    }
}

/// A message that is yet to be published.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    pub exchange: Text,
    pub routing_key: Text,
    pub body: Text,
    pub headers: Table,
    pub mandatory: bool,
    pub persistent: bool,
    pub priority: Option<u8>,
    pub expiration: Option<i64>,
    pub correlation_id: Option<Text>,
    pub reply_to: Option<Text>,
    /// The bytes that the body stands for in capacity arithmetic, when not its own length.
    pub size: Option<u32>,
}

impl Draft {
    /// The serial number is also the `message_id` property.
    pub fn to_message(&self, serial: u64) -> Message {
        Message {
            serial,
            exchange: self.exchange.clone(),
            routing_key: self.routing_key.clone(),
            headers: self.headers.clone(),
            body: self.body.clone(),
            mandatory: self.mandatory,
            persistent: self.persistent,
            priority: self.priority,
            message_id: None,
            extra: ExtraFields {
                expiration: self.expiration,
                correlation_id: self.correlation_id.clone(),
                reply_to: self.reply_to.clone(),
                ..ExtraFields::default()
            }
            .into(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exchange {
    /// As declared, even if it is not simulated.
    pub type_name: Text,
    pub durable: bool,
    pub auto_delete: bool,
    pub internal: bool,
    pub arguments: Table,
    /// A binding names it but nothing declares it, so it is a ghost and is not exported.
    pub undeclared: bool,
}

impl Exchange {
    pub fn new(kind: ExchangeType) -> Self {
        Self {
            type_name: kind.name().into(),
            durable: true,
            auto_delete: false,
            internal: false,
            arguments: Table::default(),
            undeclared: false,
        }
    }

    /// By its type or, as LavinMQ also allows, by an argument.
    pub fn is_delayed(&self, dialect: Dialect) -> bool {
        let by_argument = self.arguments.get("x-delayed-exchange") == Some(&Value::Bool(true));
        self.type_name.starts_with("x-delayed-") || by_argument && dialect.delays_on_publish
    }

    /// The type whose rules it follows. A delayed exchange routes as its `x-delayed-type`.
    pub fn routes_as(&self) -> Option<ExchangeType> {
        ExchangeType::from_name(match &*self.type_name {
            "x-delayed-message" | "x-delayed-exchange" => self.arguments.text("x-delayed-type")?,
            name => name,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    pub durable: bool,
    pub auto_delete: bool,
    /// It belongs to its consumers' connection, and goes when that does.
    pub exclusive: bool,
    /// The broker makes up its name, for which the node's name stands.
    pub server_named: bool,
    /// Type, TTL, limits and dead-lettering all live here, under their AMQP names.
    pub arguments: Table,
    /// A binding names it but nothing declares it, so it is a ghost and is not exported.
    pub undeclared: bool,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            durable: true,
            auto_delete: false,
            exclusive: false,
            server_named: false,
            arguments: Table::default(),
            undeclared: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Consumer {
    pub queues: Vec<Id>,
    /// How long it takes over each message. It works on one at a time.
    pub work_ms: u32,
    pub auto_ack: bool,
    /// For each of its queues. 0 is no limit.
    pub prefetch: u32,
    pub priority: i64,
    /// Where it begins in each of its queues that is a stream.
    pub offset: StreamOffset,
    /// What it does when the work is done. Unused with `auto_ack`.
    pub reaction: Reaction,
    pub publishes: Vec<Publish>,
    pub give_up: Option<GiveUp>,
    pub actuator: Option<Actuator>,
    /// Topic patterns for the keys that it really needs. None means all.
    pub wants: Vec<Text>,
}

impl Consumer {
    /// A stream takes no consumer without a prefetch, so one that sets none is given this.
    pub fn stream_prefetch(&self) -> u32 {
        match self.prefetch {
            0 => 100,
            own => own,
        }
    }

    /// The share of its deliveries that it nacks by itself, with requeue or without.
    pub fn nacked_percent(&self, with_requeue: bool) -> u8 {
        match self.reaction {
            _ if self.auto_ack => 0,
            Reaction::Requeue if with_requeue => 100,
            Reaction::Reject if !with_requeue => 100,
            Reaction::Fail { percent, requeue } if requeue == with_requeue => percent,
            Reaction::FailFirst { attempts, requeue } if requeue == with_requeue => {
                (attempts * 100 / (attempts + 1)) as u8
            }
            _ => 0,
        }
    }
}

impl Default for Consumer {
    fn default() -> Self {
        Self {
            queues: Vec::new(),
            work_ms: 0,
            auto_ack: true,
            prefetch: 0,
            priority: 0,
            offset: StreamOffset::Next,
            reaction: Reaction::Ack,
            publishes: Vec::new(),
            give_up: None,
            actuator: None,
            wants: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaction {
    Ack,
    /// Nack without requeue.
    Reject,
    Requeue,
    /// Nacks a seeded share of its deliveries, and acks the rest.
    Fail {
        percent: u8,
        requeue: bool,
    },
    /// Nacks each message this many times, and then acks it.
    FailFirst {
        attempts: u32,
        requeue: bool,
    },
    /// Waits for the user to press Ack or Nack.
    Ask,
}

/// What a consumer switches when the key does not say `building.room.target`.
#[derive(Clone, Debug, PartialEq)]
pub struct Actuator {
    pub room: Text,
    pub device: Device,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Device {
    Light,
    Door,
    Irrigation,
}

impl Device {
    pub const ALL: [Self; 3] = [Self::Light, Self::Door, Self::Irrigation];

    pub fn name(self) -> &'static str {
        match self {
            Self::Light => "light",
            Self::Door => "door",
            Self::Irrigation => "irrigation",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// An exchange.
    pub source: Id,
    /// An exchange or a queue.
    pub destination: Id,
    pub key: Text,
    pub arguments: Table,
}

impl Binding {
    pub fn new(source: Id, destination: Id, key: &str) -> Self {
        Self {
            source,
            destination,
            key: key.into(),
            arguments: Table::default(),
        }
    }
}

macro_rules! accessors {
    ($($variant:ident: $get:ident, $get_mut:ident;)*) => {$(
        pub fn $get(&self) -> Option<&$variant> {
            match &self.kind {
                Kind::$variant(part) => Some(part),
                _ => None,
            }
        }

        #[allow(dead_code, reason = "some are used only by tests")]
        pub fn $get_mut(&mut self) -> Option<&mut $variant> {
            match &mut self.kind {
                Kind::$variant(part) => Some(part),
                _ => None,
            }
        }
    )*};
}

impl Node {
    pub fn new(name: &str, at: Point, kind: Kind) -> Self {
        Self {
            name: name.into(),
            at,
            stack: None,
            frame: Text::default(),
            about: None,
            kind,
        }
    }

    accessors! {
        Producer: producer, producer_mut;
        Exchange: exchange, exchange_mut;
        Queue: queue, queue_mut;
        Consumer: consumer, consumer_mut;
    }

    /// Of an exchange or a queue.
    pub fn argument(&self, name: &str) -> Option<&Value> {
        match &self.kind {
            Kind::Exchange(exchange) => exchange.arguments.get(name),
            _ => self.queue()?.arguments.get(name),
        }
    }

    pub fn is_default_exchange(&self) -> bool {
        self.name.is_empty() && self.exchange().is_some()
    }

    /// A note or the house: no message passes through it.
    pub fn is_aside(&self) -> bool {
        matches!(self.kind, Kind::Note(_) | Kind::House)
    }

    pub fn is_undeclared(&self) -> bool {
        self.exchange().is_some_and(|it| it.undeclared)
            || self.queue().is_some_and(|it| it.undeclared)
    }

    /// An exchange of a type that is not simulated.
    pub fn has_unknown_type(&self) -> bool {
        self.exchange().is_some_and(|it| it.routes_as().is_none())
    }

    /// The name to show, which the default exchange lacks.
    pub fn label(&self) -> &str {
        if self.is_default_exchange() {
            "(default)"
        } else {
            &self.name
        }
    }

    pub fn rect(&self) -> Rect {
        Rect::around(self.at, self.size())
    }

    /// What the name has to leave free of the node's width.
    pub fn name_margin(&self) -> f64 {
        match self.kind {
            Kind::Queue(_) => 22.0,
            Kind::Consumer(_) => 48.0,
            _ => 36.0,
        }
    }

    /// Width and height. A long name widens a node, then takes a second line, and then is shortened.
    pub fn size(&self) -> Point {
        let fitted = |least: f64, height: f64| {
            let (width, height) = match text_width(self.label()) * 14.0 {
                width if width <= 224.0 => (width, height),
                width => ((width / 2.0 + 36.0).clamp(200.0, 290.0), height + 16.0),
            };
            // Even, so that sides and centres are both on whole pixels.
            Point::new(
                ((width + self.name_margin()).max(least) / 2.0).ceil() * 2.0,
                height,
            )
        };
        match &self.kind {
            Kind::Producer(_) => fitted(104.0, 46.0),
            Kind::Exchange(_) => fitted(136.0, 50.0),
            Kind::Queue(_) => fitted(140.0, 46.0),
            Kind::Consumer(_) => fitted(208.0, 50.0),
            Kind::Note(text) => {
                let rows = |line: &str| line.chars().count().div_ceil(42).max(1);
                let rows: usize = text.lines().map(rows).sum();
                Point::new(320.0, 48.0 + 20.0 * rows.clamp(1, 40) as f64)
            }
            Kind::House => Point::new(340.0, 190.0),
        }
    }
}

impl Kind {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Producer(_) => "producer",
            Self::Exchange(_) => "exchange",
            Self::Queue(_) => "queue",
            Self::Consumer(_) => "consumer",
            Self::Note(_) => "note",
            Self::House => "house",
        }
    }
}
