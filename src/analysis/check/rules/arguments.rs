//! Arguments that a broker takes without a word, and does nothing with.

use super::{Cases, Facts, Warning};
use crate::analysis::check::slips::is_slip;
use crate::broker::{
    ARGUMENTS, Argument, Destination, EXCHANGES, Overflow, QUEUES, QueueId, Table, Text,
    validate_exchange, validate_queue,
};
use crate::document::{Id, code};

/// What is left of a name without its `x-`, its punctuation and its capitals.
fn stem(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace(['_', ' ', '.'], "-");
    name.trim_start_matches("x-").replace('-', "")
}

/// The argument that a name resembles, or that people shorten to it.
fn resembled(name: &str) -> Option<&'static Argument> {
    let written = stem(name);
    let written = match &*written {
        "ttl" | "messagetimetolive" => "messagettl",
        "dlx" => "deadletterexchange",
        "deadletterkey" => "deadletterroutingkey",
        "maxdeliverycount" => "deliverylimit",
        "alternativeexchange" | "ae" => "alternateexchange",
        other => other,
    };
    ARGUMENTS.iter().filter(|row| row.on != 0).find(|row| {
        let known = stem(row.name);
        known == written || is_slip(&known, written)
    })
}

/// Whether a broker would take the node with this one argument more.
fn takes(facts: &Facts, id: Id, name: &str, arguments: &Table, written: &str) -> bool {
    let (document, mut arguments) = (facts.document, arguments.clone());
    let value = arguments
        .remove(written)
        .filter(|_| arguments.get(name).is_none());
    let is_new = value.is_some();
    arguments.set(name, value);
    let verdict = match (document.queue_spec(id), document.exchange_spec(id)) {
        (Some(mut spec), _) => {
            spec.arguments = arguments;
            validate_queue(&spec, facts.dialect(), document.settings.default_queue_type)
        }
        (_, Some(mut spec)) => {
            spec.arguments = arguments;
            validate_exchange(&spec, facts.dialect())
        }
        _ => Ok(()),
    };
    is_new && verdict.is_ok()
}

pub fn unread(facts: &Facts, cases: &mut Cases) {
    let document = facts.document;
    let queues = document
        .queues()
        .map(|(id, _, it)| (id, &it.arguments, QUEUES));
    let exchanges = document
        .exchanges()
        .map(|(id, _, it)| (id, &it.arguments, EXCHANGES));
    for (id, arguments, targets) in queues.chain(exchanges).filter(|it| facts.is_live(it.0)) {
        for (name, value) in arguments.iter() {
            let is_read = Argument::named(name, targets).is_some()
                || targets == EXCHANGES && facts.dialect().alternate_arguments.contains(&&**name);
            // A misplaced `x-match` has a rule of its own.
            if is_read || &**name == "x-match" || !facts.name_work.spend(100) {
                continue;
            }
            let Some(meant) = resembled(name) else {
                continue;
            };
            let fits = meant.on & targets != 0;
            let advice = match (fits, targets) {
                (true, _) => "Here it is spelled",
                (false, QUEUES) => "Only an exchange takes",
                (false, _) => "Only a queue takes",
            };
            let (broker, node) = (facts.dialect().label(), facts.name(id));
            let message = format!(
                "{broker} ignores the argument {} of {node}, with no error. {advice} `{}`.",
                code(name),
                meant.name
            );
            let case = cases.add(Warning, id, message);
            if fits && takes(facts, id, meant.name, arguments, name) {
                let (name, value) = (name.clone(), value.clone());
                case.fix("Rename it", move |r| {
                    r.set_argument(id, &name, None);
                    r.set_argument(id, meant.name, Some(value.clone()));
                });
            }
        }
    }
}

/// What the queue's argument or else its policy says, whether or not it has an effect.
fn asked(facts: &Facts, queue: QueueId, argument: &str) -> Option<Text> {
    let by_policy = || {
        facts
            .routes
            .policy(Destination::Queue(queue))?
            .definition
            .text(&argument[2..])
    };
    facts
        .routes
        .queue(queue)
        .arguments
        .text(argument)
        .or_else(by_policy)
        .map(Text::from)
}

pub fn idle(facts: &Facts, cases: &mut Cases) {
    for (id, queue) in facts.queues() {
        let settings = facts.routes.settings(queue);
        let asks = |argument, value| asked(facts, queue, argument).as_deref() == Some(value);
        let drops_head = settings.overflow == Overflow::DropHead;
        let problem = if asks("x-overflow", "reject-publish-dlx") && drops_head {
            "`reject-publish-dlx`, which this queue lacks here. When it is full it drops its oldest message instead"
        } else if asks("x-dead-letter-strategy", "at-least-once")
            && settings.is_quorum()
            && drops_head
        {
            "`at-least-once` dead-lettering, which needs the overflow `reject-publish` too. Without it, a dead letter can be lost"
        } else if settings.dead_letter_key.is_some() && settings.dead_letter_exchange.is_none() {
            "a dead-letter routing key, but has no dead-letter exchange. Its dead letters are dropped"
        } else {
            continue;
        };
        cases.add(
            Warning,
            id,
            format!("{} asks for {problem}.", facts.name(id)),
        );
    }
}
