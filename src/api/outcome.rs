//! The parts of an outcome, as JSON.

use std::num::NonZeroU32;

use serde_json::Value as Json;

use crate::broker::{
    Broker, ConsumerId, Destination, DestinationKind, Message, PolicySpec, PolicyTier, QueueId,
    QueuedCopy, Routes, Table, Text, predeclared,
};
use crate::document::json::{object, table_to_json};
use crate::order::Order;

pub type Pairs = Vec<(&'static str, Json)>;

fn text(text: &str) -> Json {
    text.into()
}

/// Sorts by the bytes of each key. Equal keys keep their order.
pub fn sorted(mut entries: Vec<(Vec<Text>, Json)>) -> Json {
    entries.order_by(|a, b| a.0.cmp(&b.0));
    Json::Array(entries.into_iter().map(|(_, json)| json).collect())
}

pub fn queue_names(routes: &Routes, queues: &[QueueId]) -> Json {
    let mut names: Vec<&str> = queues.iter().map(|id| &*routes.queue(*id).name).collect();
    names.order();
    Json::Array(names.into_iter().map(text).collect())
}

fn id(message: &Message) -> Json {
    text(&message.id())
}

pub fn delivery(
    consumer: &str,
    message: &Message,
    redelivered: bool,
    place: Option<NonZeroU32>,
) -> Json {
    let own = message
        .own_headers()
        .map(|(name, value)| (name.clone(), value.clone()));
    let deaths = message.extra.deaths.iter().map(|death| {
        object(vec![
            ("queue", text(&death.queue)),
            ("reason", text(death.reason.name())),
            ("count", death.count.into()),
        ])
    });
    let mut pairs = vec![
        ("consumer", text(consumer)),
        ("id", id(message)),
        ("exchange", text(&message.exchange)),
        ("routing_key", text(&message.routing_key)),
        ("body", text(&message.body)),
        ("redelivered", redelivered.into()),
        (
            "headers",
            table_to_json(&Table::from(own.collect::<Vec<_>>())),
        ),
        ("deaths", Json::Array(deaths.collect())),
    ];
    for (name, value) in [
        ("reply_to", &message.extra.reply_to),
        ("correlation_id", &message.extra.correlation_id),
    ] {
        pairs.extend(value.as_deref().map(|value| (name, text(value))));
    }
    pairs.extend(place.map(|place| ("offset", (place.get() - 1).into())));
    object(pairs)
}

pub fn inspect(broker: &Broker, name_of: &dyn Fn(ConsumerId) -> Text) -> Pairs {
    let routes = broker.routes();
    let exchanges = routes.exchanges().map(|id| routes.exchange(id));
    let exchanges = exchanges
        .filter(|spec| predeclared(&spec.name).is_none())
        .map(|spec| {
            let exchange = object(vec![
                ("name", text(&spec.name)),
                ("type", text(spec.type_name())),
                ("durable", spec.durable.into()),
                ("auto_delete", spec.auto_delete.into()),
                ("internal", spec.internal.into()),
                ("arguments", table_to_json(&spec.arguments)),
            ]);
            (vec![spec.name.clone()], exchange)
        });
    let queues = routes.queues().map(|queue| {
        let (spec, counts) = (routes.queue(queue), broker.counts(queue));
        let name_or_null =
            |policy: Option<&PolicySpec>| policy.map_or(Json::Null, |it| text(&it.name));
        let target = Destination::Queue(queue);
        let id = |copy: &QueuedCopy| id(&copy.message);
        let unacked = broker
            .unacked(queue)
            .map(|(by, copy)| (vec![name_of(by)], id(copy)));
        let queue = object(vec![
            ("name", text(&spec.name)),
            ("durable", spec.durable.into()),
            ("auto_delete", spec.auto_delete.into()),
            ("exclusive", spec.exclusive.into()),
            ("type", text(routes.settings(queue).kind.name())),
            ("policy", name_or_null(routes.policy(target))),
            (
                "operator_policy",
                name_or_null(routes.policy_of(PolicyTier::Operator, target)),
            ),
            ("message_count", counts.ready.into()),
            ("consumer_count", broker.reported_consumers(queue).into()),
            ("ready", Json::Array(broker.ready(queue).map(id).collect())),
            ("unacked", sorted(unacked.collect())),
        ]);
        (vec![spec.name.clone()], queue)
    });
    let bindings = routes.bindings().map(|id| routes.binding(id)).map(|spec| {
        let kind = match spec.destination_kind {
            DestinationKind::Exchange => "exchange",
            DestinationKind::Queue => "queue",
        };
        let arguments = table_to_json(&spec.arguments);
        let key = vec![
            spec.source.clone(),
            kind.into(),
            spec.destination.clone(),
            spec.routing_key.clone(),
            arguments.to_string().into(),
        ];
        let binding = object(vec![
            ("source", text(&spec.source)),
            ("destination_type", text(kind)),
            ("destination", text(&spec.destination)),
            ("routing_key", text(&spec.routing_key)),
            ("arguments", arguments),
        ]);
        (key, binding)
    });
    vec![
        ("exchanges", sorted(exchanges.collect())),
        ("queues", sorted(queues.collect())),
        ("bindings", sorted(bindings.collect())),
    ]
}
