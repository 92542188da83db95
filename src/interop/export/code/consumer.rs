//! A consumer as a function: how it subscribes, works, fails, publishes and acks.

use super::part::{Part, boolean, code, comment, flag, option, pause, section, table, text};
use super::program::Program;
use crate::broker::{Message, Table, Value};
use crate::document::service::{Piece, Publish, When, dice, pieces};
use crate::document::{Consumer, Id, Node, Reaction};
use crate::interop::export::literal::quoted;

type Member<'a> = (Id, &'a Node, &'a Consumer);

/// True if any consumer runs.
pub fn add_all(program: &mut Program) -> bool {
    let (document, scope) = (program.document, program.scope);
    let mut running = Vec::new();
    for member in document.consumers().filter(|it| scope.has(it.0)) {
        if member
            .2
            .queues
            .iter()
            .any(|id| program.refusal(*id).is_none())
        {
            running.push(member);
        } else {
            let name = quoted(&member.1.name);
            let remark = comment(&format!("Left out: {name} reads from no queue."));
            program.main.push(remark.of([member.0]));
        }
    }
    for group in Vec::from_iter(running.chunk_by(|a, b| are_alike(program, a.2, b.2))) {
        add(program, group);
    }
    !running.is_empty()
}

/// Whether one function serves both, given a name and a queue. Each has its own dice.
fn are_alike(program: &Program, a: &Consumer, b: &Consumer) -> bool {
    let own = |it: &Consumer| Consumer {
        queues: Vec::new(),
        actuator: None,
        wants: Vec::new(),
        ..it.clone()
    };
    let has_dice = matches!(a.reaction, Reaction::Fail { .. });
    let ([first], [second]) = (&a.queues[..], &b.queues[..]) else {
        return false;
    };
    let is_owned = |queue: &Id| program.owners.contains_key(queue);
    !(has_dice || is_owned(first) || is_owned(second))
        && program.is_stream(*first) == program.is_stream(*second)
        && own(a) == own(b)
}

/// A stream takes only a consumer that acks and has a prefetch.
fn fit_for_streams(consumer: &Consumer) -> Consumer {
    Consumer {
        auto_ack: false,
        prefetch: consumer.stream_prefetch(),
        reaction: match consumer.auto_ack {
            true => Reaction::Ack,
            false => consumer.reaction,
        },
        ..consumer.clone()
    }
}

fn add(program: &mut Program, group: &[Member]) {
    let (document, (id, node, consumer)) = (program.document, group[0]);
    let reads_stream = consumer.queues.iter().any(|it| program.is_stream(*it));
    let fitted = reads_stream.then(|| fit_for_streams(consumer));
    let consumer = fitted.as_ref().unwrap_or(consumer);
    let is_shared = group.len() > 1;
    let (name, tag) = match is_shared {
        true => (
            shared_name(group),
            Part::Joined(" + ", vec![text("["), code("name"), text("] ")]),
        ),
        false => (node.name.to_string(), text(&format!("[{}] ", node.name))),
    };
    let function = program.function_name("start", &name);
    for (id, node, consumer) in group {
        let values = match is_shared {
            true => {
                let queue = program.queue_name(document.name(consumer.queues[0]));
                vec![text(&node.name), queue]
            }
            false => Vec::new(),
        };
        program
            .main
            .push(Program::call(&function, values).of([*id]));
    }
    let subscribe = |queue: &Id| {
        let name = match is_shared {
            true => code("queue"),
            false => program.queue_name(document.name(*queue)),
        };
        let is_stream = program.is_stream(*queue);
        let arguments = table(&arguments(consumer, is_stream));
        let holes = [
            ("queue", name),
            flag("auto_ack", consumer.auto_ack),
            option("arguments", arguments.clone()),
            option("last_argument", arguments),
        ];
        let mut part = section("subscribe", holes);
        if is_stream {
            let remark = "A stream keeps what is read. An ack only asks for more.";
            part = Part::Block(vec![comment(remark), part]);
        }
        part.unless(program.refusal(*queue)).of([*queue])
    };
    let subscriptions = Part::Block(consumer.queues.iter().map(subscribe).collect());
    let handler = Handler {
        program,
        id,
        consumer,
    };
    let holes = [
        ("function", function),
        flag("parameters", is_shared),
        ("tag", tag),
        ("setup", handler.setup()),
        ("steps", handler.steps()),
        ("subscriptions", subscriptions),
    ];
    let part = section("consumer", holes).of(group.iter().map(|member| member.0));
    program.functions.push(part);
}

fn arguments(consumer: &Consumer, of_stream: bool) -> Table {
    let mut arguments = Table::default();
    let priority = Some(consumer.priority).filter(|it| *it != 0);
    match of_stream {
        true => arguments.set("x-stream-offset", Some(consumer.offset.value())),
        false => arguments.set("x-priority", priority.map(Value::Int)),
    }
    arguments
}

/// The words that the members' names share: `worker`, of `worker 1` and `worker 2`.
fn shared_name(group: &[Member]) -> String {
    let words = |member: &Member| -> Vec<String> {
        let words = member.1.name.split(|it: char| !it.is_ascii_alphabetic());
        words
            .filter(|it| !it.is_empty())
            .map(String::from)
            .collect()
    };
    let mut shared = words(&group[0]);
    for others in group.iter().map(words) {
        shared.retain(|word| others.contains(word));
    }
    match shared.is_empty() {
        true => "consumer".into(),
        false => shared.join(" "),
    }
}

struct Handler<'a> {
    program: &'a Program<'a>,
    id: Id,
    consumer: &'a Consumer,
}

impl Handler<'_> {
    fn reaction(&self) -> Reaction {
        match self.consumer.auto_ack {
            true => Reaction::Ack,
            false => self.consumer.reaction,
        }
    }

    fn counts_attempts(&self) -> bool {
        self.consumer.counts_attempts() && self.reaction() != Reaction::Ask
    }

    /// A requeued message carries no count, so the consumer keeps one.
    fn counts_by_itself(&self) -> bool {
        self.counts_attempts() && self.consumer.requeues()
    }

    fn setup(&self) -> Part {
        let own_queues = self.program.own_queues.get(&self.id);
        let mut steps = own_queues.cloned().unwrap_or_default();
        if self.consumer.prefetch > 0 {
            steps.push(section(
                "prefetch",
                [("value", code(self.consumer.prefetch))],
            ));
        }
        if let Reaction::Fail { percent, .. } = self.reaction() {
            let seed = self.program.document.settings.seed;
            let turns = if (10..=90).contains(&percent) {
                50
            } else {
                100
            };
            let fails = (1..=turns).map(|turn| dice(seed, self.id, turn) < percent);
            let pattern: String = fails.map(|fails| if fails { 'x' } else { '.' }).collect();
            steps.push(comment(&format!(
                "In place of real failures: each x is a turn that fails in the playground ({percent}%)."
            )));
            steps.push(section("dice.setup", [("pattern", text(&pattern))]));
        }
        if self.counts_by_itself() {
            steps.push(comment(
                "A requeue leaves no count on a message, so it is kept here.",
            ));
            steps.push(section("count.setup", []));
        }
        Part::Block(steps)
    }

    fn steps(&self) -> Part {
        let mut steps = Vec::new();
        if self.consumer.work_ms > 0 {
            steps.push(comment("The work goes here."));
            steps.push(pause(self.consumer.work_ms.into()));
        }
        if self.counts_by_itself() {
            steps.push(section("count.own", []));
        } else if self.counts_attempts() {
            steps.push(section("count.deaths", []));
        }
        let fails_if = |test| branch(test, self.failure(), self.success());
        match self.reaction() {
            Reaction::Ack => steps.push(self.success()),
            Reaction::Reject | Reaction::Requeue => steps.push(self.failure()),
            Reaction::Fail { .. } => steps.extend([section("dice", []), fails_if(code("failed"))]),
            Reaction::FailFirst { attempts, .. } => steps.extend([
                comment("In place of real failures, the first attempts fail."),
                fails_if(section("is_early", [("attempts", code(attempts))])),
            ]),
            Reaction::Ask => steps.extend([
                comment(
                    "In the playground it waits for you, so the message stays unacked. To finish:",
                ),
                Part::Commented(Box::new(self.success())),
            ]),
        }
        Part::Block(steps)
    }

    fn success(&self) -> Part {
        Part::Block(vec![self.publishes(When::Success), self.ack()])
    }

    fn ack(&self) -> Part {
        let forget = self.counts_by_itself().then(|| section("count.forget", []));
        let ack = (!self.consumer.auto_ack).then(|| section("ack", []));
        Part::Block(forget.into_iter().chain(ack).collect())
    }

    fn failure(&self) -> Part {
        let mut end = section("nack", [("requeue", boolean(self.consumer.requeues()))]);
        if let Some(give_up) = &self.consumer.give_up {
            let mut steps = vec![comment("Give up: ack it, so that it is not tried again.")];
            if !give_up.queue.is_empty() {
                let holes = [
                    ("exchange", text("")),
                    ("key", self.program.queue_name(&give_up.queue)),
                    ("body", code("body")),
                    option("headers", Some(section("own_headers", []))),
                ];
                let queue = self.program.routes().find_queue(&give_up.queue);
                let queue = queue.map(|it| Id(self.program.routes().queue(it).tag));
                steps = vec![
                    comment("Give up: park a copy, and ack it so that it is not tried again."),
                    section("follow", holes).of(queue),
                ];
            }
            steps.extend([self.publishes(When::GivingUp), self.ack()]);
            let is_last = section("is_last", [("attempts", code(give_up.after))]);
            end = branch(is_last, Part::Block(steps), end);
        }
        Part::Block(vec![self.publishes(When::Failure), end])
    }

    fn publishes(&self, when: When) -> Part {
        let publishes = self.consumer.publishes.iter().filter(|it| it.when == when);
        Part::Block(publishes.map(|it| self.publish(it)).collect())
    }

    fn publish(&self, publish: &Publish) -> Part {
        let key = self.program.names_queue(&publish.exchange, &publish.key);
        let holes = [
            ("exchange", text(&publish.exchange)),
            ("key", key.unwrap_or_else(|| built(&publish.key))),
            ("body", built(&publish.body)),
            option("headers", table(&publish.headers)),
        ];
        if publish.reply {
            return section("reply", holes);
        }
        let probe = Message {
            exchange: publish.exchange.clone(),
            headers: publish.headers.clone(),
            ..Message::default()
        };
        let refusal = self.program.routes().admit(&probe).err();
        let part = section("follow", holes).unless(refusal.as_ref().map(|it| &*it.reason));
        part.of(self.program.exchanges.get(&*publish.exchange).copied())
    }
}

fn branch(test: Part, then: Part, otherwise: Part) -> Part {
    section(
        "if",
        [("test", test), ("then", then), ("otherwise", otherwise)],
    )
}

/// A key or body that is made of the incoming message's.
fn built(template: &str) -> Part {
    let piece = |piece| match piece {
        Piece::Text(words) => text(words),
        Piece::Key => code("key"),
        Piece::Body => code("body"),
        Piece::Word(number) => section("word", [("number", code(number))]),
    };
    match template {
        "" => text(""),
        _ => Part::Joined(" + ", pieces(template).into_iter().map(piece).collect()),
    }
}
