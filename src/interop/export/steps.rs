//! What an exported program does, in any language: declare the topology, then send the scripts.

use super::literal::{one_line, quoted};
use crate::broker::{BindingSpec, ExchangeType, Message, predeclared};
use crate::document::{Document, Exchange, Id, Node, Queue};
use crate::topology::declare;

pub enum Step<'a> {
    Exchange(&'a str, &'a Exchange),
    Queue(&'a str, &'a Queue),
    Bind(BindingSpec),
    Publish(Message),
}

/// The program's main part, in paragraphs. A step that would close the channel is commented out.
pub fn body(
    document: &Document,
    indent: &str,
    comment: &str,
    write: fn(&Step) -> String,
) -> String {
    let declared = declare(&with_stand_ins(document));
    let routes = declared.broker.routes();
    let text_only = routes.text_only_headers();
    let remark = |text: &str| format!("{indent}{comment} {}\n", one_line(text));
    let line = |step: Step, refusal: Option<&str>| match refusal {
        Some(reason) => remark(&format!("Left out: {reason}")) + &remark(&write(&step)),
        None => format!("{indent}{}\n", write(&step)),
    };
    let refusal = |id: Id| Some(declared.ghosts.get(&id)?.reason.as_str());

    let policies = document.policies.iter().map(|policy| {
        let name = quoted(&policy.name);
        remark(&format!(
            "AMQP cannot set the policy {name}: import the definitions for that."
        ))
    });
    let exchanges = document
        .exchanges()
        .filter(|(_, node, _)| predeclared(&node.name).is_none())
        .map(|(id, node, exchange)| line(Step::Exchange(&node.name, exchange), refusal(id)));
    let queues = document
        .queues()
        .map(|(id, node, queue)| line(Step::Queue(&node.name, queue), refusal(id)));
    let bindings = document
        .bindings
        .keys()
        .filter_map(|id| Some(line(Step::Bind(document.binding_spec(*id)?), refusal(*id))));
    let mut paragraphs: Vec<String> = vec![
        policies.collect(),
        exchanges.collect(),
        queues.collect(),
        bindings.collect(),
    ];
    let mut serial = 0;
    for (_, node, producer) in document.producers().filter(|it| !it.2.messages.is_empty()) {
        let mut paragraph = remark(&format!("The script of {}", quoted(&node.name)));
        for draft in &producer.messages {
            serial += 1;
            let message = draft.to_message(serial);
            let may_fail_later = message
                .headers
                .iter()
                .any(|(name, value)| value.as_str().is_none() && text_only.contains(&**name));
            let refusal = match may_fail_later {
                true => routes.route(&message).err(),
                false => routes.admit(&message).err(),
            };
            paragraph += &line(
                Step::Publish(message),
                refusal.as_ref().map(|it| &*it.reason),
            );
        }
        paragraphs.push(paragraph);
    }
    let paragraphs = paragraphs.iter().filter(|it| !it.is_empty());
    paragraphs.map(|it| format!("\n{it}")).collect()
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
pub fn local_url(document: &Document) -> String {
    let escaped = document.settings.vhost.bytes().map(|byte| match byte {
        b'-' | b'_' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    });
    format!("amqp://localhost:5672/{}", escaped.collect::<String>())
}
