//! An exchange's type, alternate and flags.

use yew::prelude::*;

use super::arguments::Arguments;
use super::{fields, more};
use crate::broker::{ArgumentGroup, ExchangeType};
use crate::document::{Exchange, Id, Node};
use crate::editor::edit::NodeEdit;
use crate::ui::widgets::{Field, Form, disclosure, section};
use crate::ui::{Cx, why};

pub fn kind(form: &Form<NodeEdit>, exchange: &Exchange) -> Html {
    let help = match exchange.routes_as() {
        Some(ExchangeType::Direct) => "A message follows each binding whose key equals its own.",
        Some(ExchangeType::Fanout) => "A message follows every binding. Keys are ignored.",
        Some(ExchangeType::Topic) => {
            "A message follows each binding whose pattern matches its key."
        }
        Some(ExchangeType::Headers) => "A message follows each binding that its headers match.",
        Some(ExchangeType::ConsistentHash) => {
            "A message follows one binding, picked by a hash of its key."
        }
        Some(ExchangeType::ModulusHash) => {
            "A message follows one binding, picked by a hash of its key. There are no weights."
        }
        Some(ExchangeType::Random | ExchangeType::LocalRandom) => {
            "A message follows one binding, picked at random."
        }
        Some(ExchangeType::RecentHistory) => {
            "A message follows every binding. A new binding first gets the latest 20."
        }
        None => "This type is kept and exported, but not simulated.",
    };
    let field = Field::new("Type").help(help);
    let known = ExchangeType::EVERY.map(ExchangeType::name);
    form.select(field, &known, &exchange.type_name, NodeEdit::ExchangeType)
}

/// After a change of type, where a producer's messages went before and where they go now.
pub fn comparison(cx: &Cx, id: Id) -> Html {
    if cx.editor.baseline().is_none() {
        return Html::default();
    }
    let mut producers = cx.editor.document().producers();
    let producer = producers.find(|(_, _, producer)| producer.exchanges.contains(&id));
    producer
        .map(|(id, ..)| section("What the new type changes", why::table(cx, id)))
        .unwrap_or_default()
}

pub fn settings(form: &Form<NodeEdit>, id: Id, node: &Node, exchange: &Exchange) -> Html {
    if node.is_default_exchange() {
        return Html::default();
    }
    let table = form.part(NodeEdit::Arguments);
    let arguments = Arguments::new(table, &exchange.arguments, Some(id));
    let overlaps = disclosure("Patterns that overlap", why::overlaps(form.cx, id));
    fields(&[
        arguments.sources(),
        more(&[
            html! { <div class="inspect-overlaps">{ overlaps }</div> },
            hashing(&arguments, exchange),
            arguments.group(ArgumentGroup::Alternate),
            disclosure("Delay", delay(form, exchange)),
            disclosure("Lifetime and access", flags(form, exchange)),
            arguments.raw(),
        ]),
    ])
}

fn hashing(arguments: &Arguments, exchange: &Exchange) -> Html {
    if exchange.routes_as() != Some(ExchangeType::ConsistentHash) {
        return Html::default();
    }
    arguments.group(ArgumentGroup::Hashing)
}

fn delay(form: &Form<NodeEdit>, exchange: &Exchange) -> Html {
    let dialect = form.cx.editor.document().settings.dialect;
    let field = Field::new("Delays messages").amqp("x-delayed-message");
    let field = field.help("A message with the header `x-delay` waits here for that many milliseconds. This follows the plugin's source code, and is not recorded from a running broker.");
    form.toggle(field, exchange.is_delayed(dialect), NodeEdit::Delayed)
}

fn flags(form: &Form<NodeEdit>, exchange: &Exchange) -> Html {
    let dialect = form.cx.editor.document().settings.dialect;
    let durable =
        Field::new("Durable")
            .amqp("durable")
            .help(match dialect.transient_exchanges_survive {
                true => "It survives a restart. In RabbitMQ 4, so does one that is not durable.",
                false => "It survives a restart.",
            });
    let auto_delete = Field::new("Auto-delete").amqp("auto_delete");
    let auto_delete = auto_delete.help("It is deleted when the last binding out of it is removed.");
    let internal = Field::new("Internal").amqp("internal");
    let internal = internal.help("Producers cannot send to it. Other exchanges can.");
    fields(&[
        form.toggle(durable, exchange.durable, NodeEdit::Durable),
        form.toggle(auto_delete, exchange.auto_delete, NodeEdit::AutoDelete),
        form.toggle(internal, exchange.internal, NodeEdit::Internal),
    ])
}
