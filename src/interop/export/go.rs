//! A Go program for amqp091-go.

use super::literal::{GO, quoted};
use super::steps::{Step, body, local_url};
use crate::broker::{DestinationKind, Message, Table};
use crate::document::Document;

pub fn to_go(document: &Document) -> String {
    let url = local_url(document);
    let body = body(document, "\t", "//", call);
    format!(
        r#"// Declares a topology drawn in AMQP Playground, and sends each producer's messages once.
//
// Set AMQP_URL to use another broker, login or virtual host.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	amqp "github.com/rabbitmq/amqp091-go"
)

const durable, autoDelete, internal, exclusive, mandatory, immediate, noWait = true, true, true, true, true, true, true

func main() {{
	url := os.Getenv("AMQP_URL")
	if url == "" {{
		url = "{url}"
	}}
	connection, err := amqp.Dial(url)
	check(err)
	defer connection.Close()
	channel, err := connection.Channel()
	check(err)
	check(channel.Confirm(!noWait))
	confirms = channel.NotifyPublish(make(chan amqp.Confirmation, 1))
	returns = channel.NotifyReturn(make(chan amqp.Return, 1))
{body}}}

var confirms chan amqp.Confirmation
var returns chan amqp.Return

func publish(channel *amqp.Channel, exchange, key string, mandatory bool, message amqp.Publishing) {{
	check(channel.PublishWithContext(context.Background(), exchange, key, mandatory, !immediate, message))
	confirm, open := <-confirms
	if !open {{
		log.Fatalf("the broker closed the channel at %q", key)
	}}
	select {{
	case <-returns:
		fmt.Printf("returned %q\n", key)
	default:
		if confirm.Ack {{
			fmt.Printf("sent %q\n", key)
		}} else {{
			fmt.Printf("nacked %q\n", key)
		}}
	}}
}}

func declared(_ amqp.Queue, err error) error {{
	return err
}}

func check(err error) {{
	if err != nil {{
		log.Fatal(err)
	}}
}}
"#
    )
}

/// The client takes rows of booleans, so each is written as a constant's name or its negation.
fn flag(name: &str, set: bool) -> String {
    format!("{}{name}", if set { "" } else { "!" })
}

fn table(table: &Table) -> String {
    match table.is_empty() {
        true => "nil".into(),
        false => GO.table(table),
    }
}

fn call(step: &Step) -> String {
    match step {
        Step::Exchange(name, exchange) => format!(
            "check(channel.ExchangeDeclare({}, {}, {}, {}, {}, !noWait, {}))",
            quoted(name),
            quoted(&exchange.type_name),
            flag("durable", exchange.durable),
            flag("autoDelete", exchange.auto_delete),
            flag("internal", exchange.internal),
            table(&exchange.arguments),
        ),
        Step::Queue(name, queue) => format!(
            "check(declared(channel.QueueDeclare({}, {}, {}, !exclusive, !noWait, {})))",
            quoted(name),
            flag("durable", queue.durable),
            flag("autoDelete", queue.auto_delete),
            table(&queue.arguments),
        ),
        Step::Bind(binding) => format!(
            "check(channel.{}Bind({}, {}, {}, !noWait, {}))",
            match binding.destination_kind {
                DestinationKind::Queue => "Queue",
                DestinationKind::Exchange => "Exchange",
            },
            quoted(&binding.destination),
            quoted(&binding.routing_key),
            quoted(&binding.source),
            table(&binding.arguments),
        ),
        Step::Publish(message) => format!(
            "publish(channel, {}, {}, {}, amqp.Publishing{{Body: []byte({}){}}})",
            quoted(&message.exchange),
            quoted(&message.routing_key),
            flag("mandatory", message.mandatory),
            quoted(&message.body),
            properties(message),
        ),
    }
}

fn properties(message: &Message) -> String {
    let headers = &message.headers;
    let properties = [
        (!headers.is_empty()).then(|| format!(", Headers: {}", GO.table(headers))),
        message
            .persistent
            .then(|| ", DeliveryMode: amqp.Persistent".into()),
        message.priority.map(|it| format!(", Priority: {it}")),
        message
            .expiration
            .map(|it| format!(", Expiration: \"{it}\"")),
        message
            .correlation_id
            .as_ref()
            .map(|it| format!(", CorrelationId: {}", quoted(it))),
        message
            .message_id
            .as_ref()
            .map(|it| format!(", MessageId: {}", quoted(it))),
    ];
    properties.into_iter().flatten().collect()
}
