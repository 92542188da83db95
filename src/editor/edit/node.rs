//! Edits of a node's settings, and of a message.

use super::{ANY, Number, ServiceEdit, TableEdit, out_of_range, up_to, whole};
use crate::broker::{ExchangeSpec, StreamOffset, Table, Text};
use crate::document::{
    Actuator, Consumer, Device, Document, Draft, Exchange, Id, Kind, Node, Point, Producer,
    Reaction, grouped, limits,
};

/// The rooms that the house has.
pub const ROOMS: [&str; 4] = ["room0", "room1", "garage", "backyard"];

/// A node that has no such setting is left as it is.
#[derive(Clone)]
pub enum NodeEdit {
    /// Declares what only a binding had named.
    Declare,
    Durable(bool),
    AutoDelete(bool),
    Arguments(TableEdit),
    Internal(bool),
    Exclusive(bool),
    ServerNamed(bool),
    /// Makes an exchange an `x-delayed-message` one that routes as before, or undoes that.
    Delayed(bool),
    ExchangeType(Text),
    NoteHeading(Text),
    NoteText(Text),
    /// The id of the node that a note is attached to, or nothing.
    NoteAbout(Option<Id>),
    Frame(Text),
    Producer(ProducerEdit),
    Consumer(ConsumerEdit),
}

#[derive(Clone)]
pub enum ProducerEdit {
    Rate(Number),
    Repeat(bool),
    Estimate(bool),
    /// The bytes that each of its messages stands for.
    Size(u32),
    AddMessage(Draft),
    Message(usize, MessageEdit),
    SwapMessages(usize, usize),
    RemoveMessage(usize),
}

#[derive(Clone)]
pub enum MessageEdit {
    Exchange(Text),
    Key(Text),
    Body(Text),
    Headers(Table),
    Mandatory(bool),
    Persistent(bool),
    Expiration(Number),
    Priority(Number),
    CorrelationId(Text),
    ReplyTo(Text),
    Size(Number),
}

#[derive(Clone)]
pub enum ConsumerEdit {
    WorkMs(Number),
    AutoAck(bool),
    Reaction(Reaction),
    FailPercent(Number),
    FailAttempts(Number),
    Service(ServiceEdit),
    FailRequeue(bool),
    Prefetch(Number),
    Priority(Number),
    Offset(StreamOffset),
    OffsetNumber(Number),
    Device(Option<Device>),
    Room(Text),
    /// One pattern on each line.
    Wants(Text),
}

impl NodeEdit {
    pub(super) fn apply(self, node: &mut Node) -> Result<(), String> {
        match (self, &mut node.kind) {
            (Self::Declare, Kind::Exchange(exchange)) => exchange.undeclared = false,
            (Self::Declare, Kind::Queue(queue)) => queue.undeclared = false,
            (Self::Durable(on), Kind::Exchange(exchange)) => exchange.durable = on,
            (Self::Durable(on), Kind::Queue(queue)) => queue.durable = on,
            (Self::AutoDelete(on), Kind::Exchange(exchange)) => exchange.auto_delete = on,
            (Self::AutoDelete(on), Kind::Queue(queue)) => queue.auto_delete = on,
            (Self::Arguments(edit), Kind::Exchange(it)) => edit.apply(&mut it.arguments)?,
            (Self::Arguments(edit), Kind::Queue(it)) => edit.apply(&mut it.arguments)?,
            (Self::Internal(on), Kind::Exchange(exchange)) => exchange.internal = on,
            (Self::Exclusive(on), Kind::Queue(queue)) => queue.exclusive = on,
            (Self::ServerNamed(on), Kind::Queue(queue)) => queue.server_named = on,
            (Self::Delayed(on), Kind::Exchange(exchange)) => set_delayed(exchange, on),
            (Self::ExchangeType(name), Kind::Exchange(exchange)) => exchange.type_name = name,
            (Self::NoteHeading(heading), Kind::Note(_)) => node.name = heading,
            (Self::NoteAbout(about), Kind::Note(_)) => node.about = about,
            (Self::Frame(name), _) if name.len() > limits::NAME_BYTES => {
                return Err("That is too long for the name of a frame.".into());
            }
            (Self::Frame(name), _) => node.frame = name.trim().into(),
            (Self::NoteText(text), Kind::Note(note)) => *note = text,
            (Self::Producer(edit), Kind::Producer(producer)) => edit.apply(producer)?,
            (Self::Consumer(edit), Kind::Consumer(consumer)) => edit.apply(consumer)?,
            _ => {}
        }
        Ok(())
    }
}

fn set_delayed(exchange: &mut Exchange, on: bool) {
    let kind = exchange.routes_as().unwrap_or_default().name();
    exchange.type_name = if on { ExchangeSpec::DELAYED_TYPE } else { kind }.into();
    exchange
        .arguments
        .set("x-delayed-type", on.then(|| kind.into()));
    exchange.arguments.remove("x-delayed-exchange");
}

impl ProducerEdit {
    fn apply(self, producer: &mut Producer) -> Result<(), String> {
        let (script, rates) = (&mut producer.messages, limits::LEAST_RATE..=limits::RATE);
        match self {
            Self::Rate(Some(rate)) if rates.contains(&rate) => producer.rate = rate,
            Self::Rate(_) => return Err(out_of_range(limits::LEAST_RATE, limits::RATE as u64)),
            Self::Repeat(on) => producer.repeat = on,
            Self::Estimate(on) => producer.estimate = on,
            Self::Size(size) => script.iter_mut().for_each(|draft| draft.size = Some(size)),
            Self::AddMessage(draft) => script.push(draft),
            Self::Message(at, edit) if at < script.len() => edit.apply(&mut script[at])?,
            Self::SwapMessages(a, b) if a.max(b) < script.len() => script.swap(a, b),
            Self::RemoveMessage(at) if at < script.len() => _ = script.remove(at),
            Self::Message(..) | Self::SwapMessages(..) | Self::RemoveMessage(_) => {}
        }
        Ok(())
    }
}

impl MessageEdit {
    pub(in crate::editor) fn apply(self, draft: &mut Draft) -> Result<(), String> {
        match self {
            Self::Exchange(name) => draft.exchange = name,
            Self::Key(key) => draft.routing_key = key,
            Self::Body(body) => draft.body = body,
            Self::Headers(headers) => draft.headers = headers,
            Self::Mandatory(on) => draft.mandatory = on,
            Self::Persistent(on) => draft.persistent = on,
            Self::Expiration(ms) => draft.expiration = up_to(ms, u32::MAX)?.map(i64::from),
            Self::Priority(rank) => draft.priority = up_to(rank, 255)?.map(|rank| rank as u8),
            Self::CorrelationId(id) => draft.correlation_id = Some(id).filter(|id| !id.is_empty()),
            Self::ReplyTo(queue) if queue.len() > limits::NAME_BYTES => {
                return Err(format!(
                    "A queue's name has at most {} bytes.",
                    limits::NAME_BYTES
                ));
            }
            Self::ReplyTo(queue) => draft.reply_to = Some(queue).filter(|it| !it.is_empty()),
            Self::Size(size) => draft.size = up_to(size, u32::MAX)?,
        }
        Ok(())
    }
}

impl ConsumerEdit {
    fn apply(self, consumer: &mut Consumer) -> Result<(), String> {
        match (self, &mut consumer.reaction) {
            (Self::WorkMs(ms), _) => consumer.work_ms = up_to(ms, limits::WORK_MS)?.unwrap_or(0),
            (Self::AutoAck(on), _) => consumer.auto_ack = on,
            (Self::Reaction(chosen), reaction) => {
                *reaction = chosen;
                consumer.auto_ack &= chosen == Reaction::Ack;
            }
            (Self::FailPercent(share), Reaction::Fail { percent, .. }) => {
                *percent = up_to(share, 100)?.unwrap_or(0) as u8;
            }
            (Self::FailAttempts(number), Reaction::FailFirst { attempts, .. }) => {
                *attempts = up_to(number, limits::ATTEMPTS)?.unwrap_or(0);
            }
            (
                Self::FailRequeue(on),
                Reaction::Fail { requeue, .. } | Reaction::FailFirst { requeue, .. },
            ) => *requeue = on,
            (Self::FailPercent(_) | Self::FailAttempts(_) | Self::FailRequeue(_), _) => {}
            (Self::Service(edit), _) => edit.apply(consumer)?,
            (Self::Prefetch(limit), _) => {
                consumer.prefetch = up_to(limit, limits::PREFETCH)?.unwrap_or(0);
            }
            (Self::Priority(rank), _) => consumer.priority = whole(rank, ANY)?.unwrap_or(0),
            (Self::Offset(offset), _) => consumer.offset = offset,
            (Self::OffsetNumber(number), _) => {
                consumer.offset = StreamOffset::At(up_to(number, u32::MAX)?.unwrap_or(0).into())
            }
            (Self::Device(device), _) => {
                let room = consumer.actuator.take().map(|own| own.room);
                consumer.actuator = device.map(|device| actuator(device, room));
            }
            (Self::Room(room), _) => {
                consumer.actuator = consumer.actuator.take().map(|own| Actuator { room, ..own });
            }
            (Self::Wants(lines), _) => consumer.wants = patterns(&lines)?,
        }
        Ok(())
    }
}

/// A door or a sprinkler goes where the house has one.
fn actuator(device: Device, room: Option<Text>) -> Actuator {
    let room = match device {
        Device::Light => room.unwrap_or_else(|| ROOMS[0].into()),
        Device::Door => "garage".into(),
        Device::Irrigation => "backyard".into(),
    };
    Actuator { room, device }
}

fn patterns(lines: &str) -> Result<Vec<Text>, String> {
    let lines = lines.lines().filter(|line| !line.is_empty());
    let patterns: Vec<Text> = lines.map(Text::from).collect();
    let (most, longest) = (limits::WANTED_KEYS, limits::NAME_BYTES);
    if patterns.len() > most {
        return Err(format!("The limit is {} patterns.", grouped(most as u64)));
    }
    if patterns.iter().any(|pattern| pattern.len() > longest) {
        return Err(format!("A pattern can be {longest} bytes long at most."));
    }
    Ok(patterns)
}

/// An actuator shows nothing without a house, so the first one brings it, at the bottom right.
/// True if it did.
pub(super) fn add_house(document: &mut Document) -> bool {
    if document.has_house() {
        return false;
    }
    let mut house = Node::new("", Point::default(), Kind::House);
    let (corner, size) = (document.bounds().unwrap_or_default().max, house.size());
    house.at = corner + Point::new(-size.x / 2.0, size.y / 2.0 + 40.0);
    document.add(house);
    true
}
