//! What the program does: declare the topology, start the consumers, then send each script once.

use super::part::{Part, code, flag, option, pause, section, table, text};
use super::scope::{Scope, owners};
use super::{consumer, declarations};
use crate::broker::{ExchangeType, Map, Message, Routes, Set, Text};
use crate::document::{Document, Id, Node, Producer, service};
use crate::topology::{Declared, declare};

/// Java compiles no method of more than 64 KB.
const STEPS_IN_A_FUNCTION: usize = 500;
/// A shorter pause is less than the wait for a confirm.
const SHORTEST_PAUSE_MS: u64 = 10;
const WORDS_IN_A_NAME: usize = 5;
const NO_DIRECT_REPLY: &str =
    "direct reply-to needs a consumer on this very channel. Draw a reply queue.";

/// The program as it is built.
pub struct Program<'a> {
    pub document: &'a Document,
    pub scope: &'a Scope,
    pub exchanges: Map<&'a str, Id>,
    declared: Declared,
    /// The consumer that declares each exclusive queue.
    pub owners: Map<Id, Id>,
    /// By consumer, the steps that declare and bind its exclusive queues.
    pub own_queues: Map<Id, Vec<Part>>,
    /// The labels of the queues whose names the broker makes up.
    server_named: Set<&'a str>,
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
        owners: owners(document),
        own_queues: Map::default(),
        server_named: Set::default(),
        functions: Vec::new(),
        main: Vec::new(),
        wanted: Map::default(),
        taken: Set::default(),
    };
    program.owners.retain(|_, owner| scope.has(*owner));
    for (id, node, queue) in document.queues().filter(|it| scope.has(it.0)) {
        if program.refusal(id).is_some() {
            program.owners.remove(&id);
        } else if queue.server_named {
            program.server_named.insert(&node.name);
        }
    }
    declarations::add_all(&mut program);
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

    /// A literal, or for a server-named queue the name that it was given.
    pub fn queue_name(&self, name: &str) -> Part {
        match self.server_named.contains(name) {
            true => section("server_name", [("label", text(name))]),
            false => text(name),
        }
    }

    /// The default exchange takes a key as a queue's name.
    pub fn names_queue(&self, exchange: &str, key: &str) -> Option<Part> {
        (exchange.is_empty() && self.server_named.contains(key)).then(|| self.queue_name(key))
    }

    pub fn is_stream(&self, queue: Id) -> bool {
        let found = self.routes().find_queue(self.document.name(queue));
        found.is_some_and(|it| self.routes().settings(it).is_stream())
    }

    /// A verb, which keeps it clear of keywords, and the plain words of a node's name.
    pub fn function_name(&mut self, verb: &str, name: &str) -> Part {
        let name = name.replace('\'', "");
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
    pub fn task(&mut self, verb: &str, name: &str, owner: Option<Id>, steps: &[Part]) {
        for steps in steps.chunks(STEPS_IN_A_FUNCTION) {
            let function = self.function_name(verb, name);
            self.main.push(Self::call(&function, Vec::new()).of(owner));
            let steps = ("steps", Part::Block(steps.to_vec()));
            let task = section("task", [("function", function), steps]);
            self.functions.push(task.of(owner));
        }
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
                message.message_id = numbered.then(|| message.id());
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
        let is_direct = message.extra.reply_to.as_deref() == Some(service::DIRECT_REPLY_TO);
        let refusal = refusal.as_ref().map(|it| &*it.reason);
        let part = publish(self, message).unless(refusal.or(is_direct.then_some(NO_DIRECT_REPLY)));
        part.of(self.exchanges.get(&*message.exchange).copied())
    }
}

fn interval(producer: &Producer) -> Option<Part> {
    let ms = (1000.0 / producer.rate).round() as u64;
    (ms >= SHORTEST_PAUSE_MS).then(|| pause(ms))
}

fn publish(program: &Program, message: &Message) -> Part {
    let reply_to = message
        .extra
        .reply_to
        .as_ref()
        .map(|it| program.queue_name(it));
    let key = program.names_queue(&message.exchange, &message.routing_key);
    let expiration = message.extra.expiration.map(|ms| text(&ms.to_string()));
    let properties = [
        option("headers", table(&message.headers)),
        flag("persistent", message.persistent),
        option("priority", message.priority.map(code)),
        option("expiration", expiration),
        option("reply_to", reply_to),
        option(
            "correlation_id",
            message.extra.correlation_id.as_deref().map(text),
        ),
        option("message_id", message.message_id.as_deref().map(text)),
    ];
    let properties = properties.map(|(_, part)| part).to_vec();
    // Some clients take `mandatory` among the properties.
    let mandatory = flag("mandatory", message.mandatory);
    let options = [vec![mandatory.1.clone()], properties.clone()].concat();
    let holes = [
        ("exchange", text(&message.exchange)),
        ("key", key.unwrap_or_else(|| text(&message.routing_key))),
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
