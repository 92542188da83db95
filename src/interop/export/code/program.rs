//! What the program does: declare the topology, start the consumers, then send each script once.

use super::consumer;
use super::part::{Part, code, comment, flag, option, pause, section, table, text};
use super::scope::Scope;
use crate::broker::{
    BindingSpec, DestinationKind, ExchangeType, Map, Message, Routes, Set, Text, predeclared,
};
use crate::document::{Document, Exchange, Id, Node, Producer, Queue};
use crate::interop::export::literal::quoted;
use crate::topology::{Declared, declare};

/// Java compiles no method of more than 64 KB.
const STEPS_IN_A_FUNCTION: usize = 500;
/// A shorter pause is less than the wait for a confirm.
const SHORTEST_PAUSE_MS: u64 = 10;
const WORDS_IN_A_NAME: usize = 5;

/// The program as it is built.
pub struct Program<'a> {
    pub document: &'a Document,
    pub scope: &'a Scope,
    pub exchanges: Map<&'a str, Id>,
    declared: Declared,
    pub functions: Vec<Part>,
    pub main: Vec<Part>,
    /// How many functions want each name, as spelled without case or separators.
    wanted: Map<String, u32>,
    taken: Set<String>,
}

/// What fills the holes of the section `program`.
pub fn program(document: &Document, scope: &Scope) -> Vec<(&'static str, Part)> {
    let mut program = Program {
        document,
        scope,
        exchanges: document.exchange_ids(),
        declared: declare(&with_stand_ins(document)),
        functions: Vec::new(),
        main: Vec::new(),
        wanted: Map::default(),
        taken: Set::default(),
    };
    program.declarations();
    let waits = consumer::add_all(&mut program);
    program.scripts();
    program.main.push(flag("wait", waits).1);
    vec![
        ("url", text(&local_url(document))),
        ("functions", Part::Block(program.functions)),
        ("main", Part::Block(program.main)),
    ]
}

impl Program<'_> {
    pub fn routes(&self) -> &Routes {
        self.declared.routes()
    }

    /// Why a broker would not have this node or binding.
    pub fn refusal(&self, id: Id) -> Option<&str> {
        Some(&self.declared.ghosts.get(&id)?.reason)
    }

    /// A verb, which keeps it clear of keywords, and the plain words of a node's name.
    pub fn function_name(&mut self, verb: &str, name: &str) -> Part {
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
        let words = [verb].into_iter().chain(words.filter(|it| !it.is_empty()));
        let mut words: Vec<String> = words.map(str::to_ascii_lowercase).collect();
        words.truncate(WORDS_IN_A_NAME);
        let (plain, number) = (words.len(), self.wanted.entry(words.concat()).or_insert(1));
        while !self.taken.insert(words.concat()) {
            *number += 1;
            words.truncate(plain);
            words.push(number.to_string());
        }
        Part::Function(words)
    }

    pub fn call(function: &Part, values: Vec<Part>) -> Part {
        let values = ("values", Part::Joined(", ", values));
        section("call", [("function", function.clone()), values])
    }

    /// A function that opens a channel, takes these steps and closes it.
    fn task(&mut self, verb: &str, name: &str, owner: Option<Id>, steps: &[Part]) {
        for steps in steps.chunks(STEPS_IN_A_FUNCTION) {
            let function = self.function_name(verb, name);
            self.main.push(Self::call(&function, Vec::new()).of(owner));
            let steps = ("steps", Part::Block(steps.to_vec()));
            let task = section("task", [("function", function), steps]);
            self.functions.push(task.of(owner));
        }
    }

    fn declarations(&mut self) {
        let (document, scope) = (self.document, self.scope);
        let step = |id: Id, part: Part| part.unless(self.refusal(id)).of([id]);
        let exchanges = (document.exchanges())
            .filter(|(id, node, _)| scope.has(*id) && predeclared(&node.name).is_none())
            .map(|(id, node, it)| step(id, exchange(&node.name, it)));
        let queues = (document.queues())
            .filter(|(id, ..)| scope.has(*id))
            .map(|(id, node, it)| step(id, queue(&node.name, it)));
        let bindings = document.bindings.iter().filter(|(id, _)| scope.has(**id));
        let bindings = bindings.filter_map(|(id, it)| {
            let part = step(*id, binding(&document.binding_spec(*id)?));
            Some(part.of([it.source, it.destination]))
        });
        let policies = document.policies.iter().map(|policy| {
            let name = quoted(&policy.name);
            comment(&format!(
                "AMQP cannot set the policy {name}: import the definitions for that."
            ))
        });
        let mut steps: Vec<Part> = policies.collect();
        let paragraphs: [(_, _, Vec<Part>); 3] = [
            ("Exchanges", "legend.exchanges", exchanges.collect()),
            ("Queues", "legend.queues", queues.collect()),
            ("Bindings", "legend.bindings", bindings.collect()),
        ];
        for (title, legend, parts) in paragraphs.into_iter().filter(|it| !it.2.is_empty()) {
            let title = Part::Joined("", vec![code(title), section(legend, [])]);
            steps.push(section("heading", [("text", title)]));
            steps.extend(parts);
        }
        steps.push(section("blank", []));
        self.task("declare", "", None, &steps);
    }

    fn scripts(&mut self) {
        let (document, scope) = (self.document, self.scope);
        let (numbered, mut serial) = (reads_message_ids(document), 0);
        let text_only: Set<Text> = (self.routes().text_only_headers().into_iter())
            .map(Text::from)
            .collect();
        let producers = document.producers().filter(|it| !it.2.estimate);
        for (id, node, producer) in producers.filter(|it| scope.has(it.0)) {
            let mut steps = Vec::new();
            for draft in &producer.messages {
                serial += 1;
                let mut message = draft.to_message(serial);
                message.message_id.take_if(|_| !numbered);
                steps.extend(interval(producer).filter(|_| !steps.is_empty()));
                steps.push(self.send(&message, &text_only));
            }
            self.task("run", &node.name, Some(id), &steps);
        }
    }

    fn send(&self, message: &Message, text_only: &Set<Text>) -> Part {
        let may_fail_later = (message.headers.iter())
            .any(|(name, value)| value.as_str().is_none() && text_only.contains(name));
        let refusal = match may_fail_later {
            true => self.routes().route(message).err(),
            false => self.routes().admit(message).err(),
        };
        let part = publish(message).unless(refusal.as_ref().map(|it| &*it.reason));
        part.of(self.exchanges.get(&*message.exchange).copied())
    }
}

fn interval(producer: &Producer) -> Option<Part> {
    let ms = (1000.0 / producer.rate).round() as u64;
    (ms >= SHORTEST_PAUSE_MS).then(|| pause(ms))
}

fn exchange(name: &str, exchange: &Exchange) -> Part {
    let holes = [
        ("name", text(name)),
        ("type", text(&exchange.type_name)),
        flag("durable", exchange.durable),
        flag("auto_delete", exchange.auto_delete),
        flag("internal", exchange.internal),
        option("arguments", table(&exchange.arguments)),
    ];
    section("exchange", holes)
}

fn queue(name: &str, queue: &Queue) -> Part {
    let holes = [
        ("name", text(name)),
        flag("durable", queue.durable),
        flag("auto_delete", queue.auto_delete),
        option("arguments", table(&queue.arguments)),
    ];
    section("queue", holes)
}

fn binding(binding: &BindingSpec) -> Part {
    let holes = [
        ("destination", text(&binding.destination)),
        ("source", text(&binding.source)),
        ("key", text(&binding.routing_key)),
        option("arguments", table(&binding.arguments)),
        option("last_argument", table(&binding.arguments)),
    ];
    match binding.destination_kind {
        DestinationKind::Queue => section("bind.queue", holes),
        DestinationKind::Exchange => section("bind.exchange", holes),
    }
}

fn publish(message: &Message) -> Part {
    let expiration = message.expiration.map(|ms| text(&ms.to_string()));
    let properties = [
        option("headers", table(&message.headers)),
        flag("persistent", message.persistent),
        option("priority", message.priority.map(code)),
        option("expiration", expiration),
        option("reply_to", message.reply_to.as_deref().map(text)),
        option(
            "correlation_id",
            message.correlation_id.as_deref().map(text),
        ),
        option("message_id", message.message_id.as_deref().map(text)),
    ];
    let properties = properties.map(|(_, part)| part).to_vec();
    // Some clients take `mandatory` among the properties.
    let mandatory = flag("mandatory", message.mandatory);
    let options = [vec![mandatory.1.clone()], properties.clone()].concat();
    let holes = [
        ("exchange", text(&message.exchange)),
        ("key", text(&message.routing_key)),
        ("body", text(&message.body)),
        mandatory,
        ("properties", Part::Properties(properties)),
        ("options", Part::Properties(options)),
    ];
    section("publish", holes)
}

/// Messages are numbered, as in the playground, only where that decides their way.
pub fn reads_message_ids(document: &Document) -> bool {
    let mut exchanges = document.exchanges();
    exchanges.any(|(.., it)| it.arguments.text("hash-property") == Some("message_id"))
}

/// A type that is not simulated may be a plugin's, so it is judged as one that takes any binding.
fn with_stand_ins(document: &Document) -> Document {
    let mut judged = document.clone();
    for (id, _, exchange) in document.exchanges() {
        if exchange.routes_as().is_none()
            && let Some(stand_in) = judged.node_mut(id).and_then(Node::exchange_mut)
        {
            stand_in.type_name = ExchangeType::Fanout.name().into();
        }
    }
    judged
}

/// A local broker's address, for when `AMQP_URL` is not set.
fn local_url(document: &Document) -> String {
    let escaped = document.settings.vhost.bytes().map(|byte| match byte {
        b'-' | b'_' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    });
    format!("amqp://localhost:5672/{}", escaped.collect::<String>())
}
