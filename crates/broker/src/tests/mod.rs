//! Properties of the engine. The recorded cases run through the public API, in `tests/conformance.rs`.

mod accounting;
mod matching;
mod scale;
mod tables;

use super::*;

fn table(pairs: &[(&str, Value)]) -> Table {
    let pairs = pairs
        .iter()
        .map(|(name, value)| (Text::from(*name), value.clone()));
    pairs.collect::<Vec<_>>().into()
}

fn exchange(name: &str, kind: ExchangeType) -> ExchangeSpec {
    ExchangeSpec {
        name: name.into(),
        kind,
        durable: true,
        ..ExchangeSpec::default()
    }
}

fn queue(name: &str) -> QueueSpec {
    QueueSpec {
        name: name.into(),
        durable: true,
        ..QueueSpec::default()
    }
}

fn binding(source: &str, key: &str, queue: &str) -> BindingSpec {
    BindingSpec {
        source: source.into(),
        destination: queue.into(),
        routing_key: key.into(),
        ..BindingSpec::default()
    }
}

fn message(exchange: &str, key: &str) -> Message {
    Message {
        exchange: exchange.into(),
        routing_key: key.into(),
        ..Message::default()
    }
}
