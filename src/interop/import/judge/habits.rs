//! How each broker's import reads a file. `tests/imports` has what RabbitMQ 3.13 and 4.2 did; the
//! other rows follow the brokers' source.

use crate::broker::Dialect;

pub struct Habits {
    /// It needs every field with its exact type, and passes over an entry whose virtual host or
    /// end is missing. Otherwise it is RabbitMQ's import, which is the other way round.
    pub is_literal: bool,
    pub takes_byte_order_mark: bool,
    /// An exchange's `durable` must be there, as true or false.
    pub needs_exchange_durable: bool,
    /// Only a topic exchange minds a binding key that is not text, and it minds a missing one too.
    pub only_topics_read_keys: bool,
    /// An argument that closes a client's connection (541) stops the import. Otherwise its queue is skipped.
    pub stops_at_fatal_argument: bool,
}

const RABBITMQ: Habits = Habits {
    is_literal: false,
    takes_byte_order_mark: true,
    needs_exchange_durable: false,
    only_topics_read_keys: false,
    stops_at_fatal_argument: false,
};

pub fn habits(dialect: Dialect) -> Habits {
    match dialect {
        Dialect::RabbitMq313 => Habits {
            takes_byte_order_mark: false,
            needs_exchange_durable: true,
            only_topics_read_keys: true,
            stops_at_fatal_argument: true,
            ..RABBITMQ
        },
        Dialect::RabbitMq | Dialect::RabbitMq43 => RABBITMQ,
        Dialect::LavinMq => Habits {
            is_literal: true,
            takes_byte_order_mark: false,
            ..RABBITMQ
        },
    }
}
