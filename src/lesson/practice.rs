//! Endless prediction questions. The same seed deals the same questions everywhere.

use std::rc::Rc;

use super::grade::DeclaredDrawing;
use super::{Activity, Ask, Question, Script, Step};
use crate::broker::{ExchangeType, Table, Value};
use crate::document::{
    Binding, Document, Draft, Exchange, Kind, Node, Point, Producer, Queue, code,
};
use crate::random::splitmix64;

pub const PREFIX: &str = "practice-";
const EXCHANGE: &str = "home";
const QUEUES: [&str; 4] = ["red", "green", "blue", "grey"];
/// The words are short, so that no label has to leave out what the question is about.
const ROOMS: [&str; 4] = ["hall", "attic", "shed", "yard"];
const DEVICES: [&str; 3] = ["lamp", "door", "pump"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Practice {
    pub kind: ExchangeType,
    pub seed: u32,
}

impl Practice {
    /// The type as a route spells it.
    pub fn word(kind: ExchangeType) -> &'static str {
        match kind {
            ExchangeType::ConsistentHash => "hash",
            _ => kind.name(),
        }
    }

    pub fn route_name(kind: ExchangeType) -> String {
        format!("{PREFIX}{}", Self::word(kind))
    }

    /// `practice-topic-7`, or `practice-topic`, which takes the seed given.
    pub fn named(name: &str, seed: u32) -> Option<Self> {
        let rest = name.strip_prefix(PREFIX)?;
        let (word, seed) = match rest.split_once('-') {
            Some((word, seed)) => (word, seed.parse().ok()?),
            None => (rest, seed),
        };
        let mut kinds = ExchangeType::ALL.into_iter();
        let kind = kinds.find(|kind| Self::word(*kind) == word)?;
        Some(Self { kind, seed })
    }

    pub fn question(self, number: u32) -> Step {
        let dice = &mut Dice {
            seed: u64::from(self.seed) << 32 | u64::from(number),
            rolls: 0,
        };
        let (room, device) = (dice.pick(&ROOMS), dice.pick(&DEVICES));
        let mut draft = Draft {
            exchange: EXCHANGE.into(),
            routing_key: key(self.kind, room, device, dice).into(),
            body: "On".into(),
            ..Draft::default()
        };
        if self.kind == ExchangeType::Headers {
            draft.headers = headers(room, device, dice);
        }
        let drawing = Rc::new(drawing(self.kind, &draft, dice));
        let text = match self.kind {
            ExchangeType::ConsistentHash => earlier_picks(&drawing, &draft, device),
            _ => String::new(),
        };
        Step {
            title: format!("Question {}", u64::from(number) + 1).into(),
            text: text.into(),
            after: "".into(),
            drawing,
            points_at: Vec::new(),
            tools: Vec::new(),
            activity: Activity::Predict(Question {
                ask: Ask::Reached,
                script: Script::publishing(vec![draft]),
                reasons: Vec::new(),
            }),
        }
    }
}

struct Dice {
    seed: u64,
    rolls: u64,
}

impl Dice {
    fn roll(&mut self, sides: usize) -> usize {
        self.rolls += 1;
        (splitmix64(self.seed, self.rolls) % sides as u64) as usize
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.roll(choices.len())]
    }
}

fn key(kind: ExchangeType, room: &str, device: &str, dice: &mut Dice) -> String {
    match (kind, dice.roll(8)) {
        (ExchangeType::Topic, 0) => format!("house.{room}"),
        (ExchangeType::Topic, 1 | 2) => format!("house.{room}.{device}.left"),
        (ExchangeType::Topic, 3) => format!("house.*.{device}"),
        (ExchangeType::Topic, _) => format!("house.{room}.{device}"),
        (ExchangeType::Headers, _) => dice.pick(&QUEUES).into(),
        _ => format!("{room}.{device}"),
    }
}

fn headers(room: &str, device: &str, dice: &mut Dice) -> Table {
    let mut headers = Table::default();
    headers.insert("room", room.into());
    headers.set("device", (dice.roll(4) > 0).then(|| device.into()));
    headers.set("floor", (dice.roll(2) > 0).then_some(Value::Int(1)));
    headers
}

fn drawing(kind: ExchangeType, draft: &Draft, dice: &mut Dice) -> Document {
    let mut drawing = Document::default();
    let exchange = Kind::Exchange(Exchange::new(kind));
    let exchange = drawing.add(Node::new(EXCHANGE, Point::new(270.0, 220.0), exchange));
    let producer = Kind::Producer(Producer {
        exchanges: vec![exchange],
        messages: vec![draft.clone()],
        ..Producer::default()
    });
    drawing.add(Node::new("app", Point::new(62.0, 220.0), producer));
    for (row, name) in QUEUES.into_iter().enumerate() {
        let at = Point::new(760.0, 40.0 + 120.0 * row as f64);
        let queue = drawing.add(Node::new(name, at, Kind::Queue(Queue::default())));
        let mut binding = Binding::new(exchange, queue, "");
        match kind {
            ExchangeType::Fanout if dice.roll(3) == 0 => continue,
            ExchangeType::Direct | ExchangeType::Fanout => {
                binding.key = near_key(&draft.routing_key, dice).into();
            }
            ExchangeType::Topic => binding.key = near_pattern(&draft.routing_key, dice).into(),
            ExchangeType::Headers => binding.arguments = near_headers(&draft.headers, dice),
            _ => binding.key = dice.pick(&["1", "1", "2"]).into(),
        }
        drawing.bind(binding);
    }
    drawing
}

fn near_key(key: &str, dice: &mut Dice) -> String {
    let (room, device) = key.split_once('.').expect("these keys have two words");
    match dice.roll(10) {
        0 => format!("{}{}", key[..1].to_ascii_uppercase(), &key[1..]),
        1 => format!("{room}.*"),
        2 => "#".into(),
        3 => format!("{key}s"),
        4 => room.into(),
        5 => format!("{}.{device}", dice.pick(&ROOMS)),
        _ => key.into(),
    }
}

fn near_pattern(key: &str, dice: &mut Dice) -> String {
    let mut words: Vec<&str> = key.split('.').collect();
    if words[1] == "*" {
        words[1] = dice.pick(&ROOMS);
    }
    for _ in 0..2 + dice.roll(2) {
        let (at, last) = (dice.roll(words.len()), words.len() - 1);
        match dice.roll(8) {
            0..=2 => words[at] = "*",
            3 => drop(words.splice(at..=last.min(at + 1), ["#"])),
            4 => words.insert(at + dice.roll(2), "#"),
            5 if last > 0 => drop(words.remove(at)),
            6 => words[last] = dice.pick(&DEVICES),
            _ => words.insert(at, "*"),
        }
    }
    words.dedup_by(|a, b| *a == "#" && *b == "#");
    words.join(".")
}

fn near_headers(sent: &Table, dice: &mut Dice) -> Table {
    let mut table = Table::default();
    let mut near = |name: &str, others: &[&str]| match sent.get(name) {
        Some(value) if dice.roll(3) > 0 => value.clone(),
        _ => dice.pick(others).into(),
    };
    let (room, device) = (near("room", &ROOMS), near("device", &DEVICES));
    table.insert("room", room);
    match dice.roll(6) {
        0 => table.insert("floor", Value::Int(1)),
        1 => table.insert("floor", "1".into()),
        2 => table.insert("x-floor", Value::Int(2)),
        _ => table.insert("device", device),
    }
    let mode = dice.pick(&["all", "any", ""]);
    table.set("x-match", (!mode.is_empty()).then(|| mode.into()));
    table
}

/// Nobody can work out a hash in their head, so the question shows where some keys went before.
fn earlier_picks(drawing: &Rc<Document>, draft: &Draft, device: &str) -> String {
    let declared = DeclaredDrawing::new(drawing);
    let mut text = String::from("Earlier, with the same bindings:");
    for room in ROOMS {
        let routing_key = format!("{room}.{device}").into();
        let draft = Draft {
            routing_key,
            ..draft.clone()
        };
        for queue in declared.route(&draft).unwrap_or_default() {
            let name = &declared.routes().queue(queue).name;
            text += &format!("\n{} went to {}.", code(&draft.routing_key), code(name));
        }
    }
    text
}
