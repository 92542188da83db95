//! Which broker a file is for, and whether a broker wrote it.

use serde_json::Value as Json;

use super::entry::text_of;
use super::spelling::field;
use crate::broker::Dialect;

/// The version field by which an export says that it is for this broker. The default needs none.
pub fn version_field(dialect: Dialect) -> Option<(&'static str, &'static str)> {
    match dialect {
        Dialect::RabbitMq313 => Some(("rabbitmq_version", "3.13.7")),
        Dialect::RabbitMq => None,
        Dialect::RabbitMq43 => Some(("rabbitmq_version", "4.3.5")),
        Dialect::LavinMq => Some(("lavinmq_version", "2.9.0")),
    }
}

pub fn dialect_of(file: &Json) -> Option<Dialect> {
    if field(file, "lavinmq_version").is_some() {
        return Some(Dialect::LavinMq);
    }
    let version =
        text_of(field(file, "rabbitmq_version").or_else(|| field(file, "rabbit_version"))?)?;
    let digits = version.split(|letter: char| !letter.is_ascii_digit());
    let mut numbers = digits.filter_map(|number| number.parse::<u32>().ok());
    match (numbers.next()?, numbers.next().unwrap_or(0)) {
        // A build from source calls itself 0.0.0.
        (0, _) => None,
        (..=3, _) => Some(Dialect::RabbitMq313),
        (4, ..=2) => Some(Dialect::RabbitMq),
        _ => Some(Dialect::RabbitMq43),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    Person,
    /// RabbitMQ's management API, or a file that began as its export.
    Management,
    Rabbitmqctl,
    LavinMq,
    /// The management API's lists.
    Running,
}

impl Origin {
    pub fn of(file: &Json) -> Self {
        let list = |name: &str| file[name].as_array().map_or(&[][..], Vec::as_slice);
        let has = |name: &str| file.get(name).is_some();
        let all_have = |name: &str, key: &str| {
            !list(name).is_empty() && list(name).iter().all(|it| it.get(key).is_some())
        };
        if has(super::RUNNING) {
            Self::Running
        } else if has("lavinmq_version")
            && (all_have("bindings", "properties_key")
                || list("bindings").is_empty() && has("parameters"))
        {
            Self::LavinMq
        } else if !has("rabbit_version") {
            Self::Person
        } else if has("rabbitmq_version")
            && !has("product_name")
            && all_have("vhosts", "limits")
            && list("exchanges")
                .iter()
                .all(|it| it.get("internal").is_none())
        {
            Self::Rabbitmqctl
        } else {
            Self::Management
        }
    }

    pub fn is_export(self) -> bool {
        self != Self::Person
    }

    /// It leaves out internal exchanges and exclusive queues, and keeps their bindings.
    pub fn omits_ends(self) -> bool {
        matches!(self, Self::Rabbitmqctl | Self::LavinMq)
    }
}

/// A name that a broker gave a client's temporary queue.
pub fn is_server_named(queue: &str) -> bool {
    queue.starts_with("amq.gen-")
}
