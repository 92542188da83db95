//! What a broker refuses whatever its state, and what it compares on a redeclare.

use super::arguments::{ARGUMENTS, Argument, QUEUES, TEN_YEARS_MS, Targets, ValueType};
use super::exchange::hash_weight;
use super::{
    BindingSpec, DestinationKind, Dialect, ExchangeSpec, ExchangeType, Message, QueueSpec,
    QueueType, Refusal, Table, Text, Value, code,
};

const NAME_BYTES: usize = 255;

/// The exchanges that every broker has, the default one first.
pub const PREDECLARED: [(&str, ExchangeType); 7] = [
    ("", ExchangeType::Direct),
    ("amq.direct", ExchangeType::Direct),
    ("amq.fanout", ExchangeType::Fanout),
    ("amq.topic", ExchangeType::Topic),
    ("amq.headers", ExchangeType::Headers),
    ("amq.match", ExchangeType::Headers),
    ("amq.rabbitmq.trace", ExchangeType::Topic),
];

/// The broker's own too, but only in some vhosts, or with a plugin. It has them if they are drawn.
const ON_REQUEST: [(&str, ExchangeType); 2] = [
    ("amq.rabbitmq.log", ExchangeType::Topic),
    ("amq.rabbitmq.event", ExchangeType::Topic),
];

pub fn predeclared(name: &str) -> Option<ExchangeType> {
    let found = PREDECLARED
        .iter()
        .chain(&ON_REQUEST)
        .find(|(known, _)| *known == name);
    found.map(|(_, kind)| *kind)
}

pub fn predeclared_spec(name: &str, kind: ExchangeType) -> ExchangeSpec {
    ExchangeSpec {
        name: name.into(),
        kind,
        durable: true,
        internal: name.starts_with("amq.rabbitmq."),
        ..ExchangeSpec::default()
    }
}

/// A broker removes line breaks from the names in a declare, a bind and a delete.
pub fn without_line_breaks(name: &Text) -> Text {
    match name.bytes().any(|byte| matches!(byte, b'\r' | b'\n')) {
        true => name.replace(['\r', '\n'], "").into(),
        false => name.clone(),
    }
}

#[inline]
fn check_length(what: &str, text: &str) -> Result<(), Refusal> {
    match text.len() {
        0..=NAME_BYTES => Ok(()),
        length => Err(Refusal::precondition(format!(
            "{what} can be {NAME_BYTES} bytes long at most, and this one has {length}."
        ))),
    }
}

pub fn check_unreserved(name: &str) -> Result<(), Refusal> {
    if name.starts_with("amq.") {
        let reason = "Names that start with `amq.` are reserved for the broker.";
        return Err(Refusal::access(reason.into()));
    }
    Ok(())
}

pub fn check_not_default(exchange: &str) -> Result<(), Refusal> {
    if exchange.is_empty() {
        let reason = "The default exchange cannot be declared, deleted or bound. \
            It already routes to every queue by name.";
        return Err(Refusal::access(reason.into()));
    }
    Ok(())
}

pub fn check_ends(spec: &BindingSpec) -> Result<(), Refusal> {
    check_not_default(&spec.source)?;
    match spec.destination_kind {
        DestinationKind::Exchange => check_not_default(&spec.destination),
        DestinationKind::Queue => Ok(()),
    }
}

pub fn validate_exchange(spec: &ExchangeSpec, dialect: Dialect) -> Result<(), Refusal> {
    let (name, arguments) = (without_line_breaks(&spec.name), &spec.arguments);
    check_length("A name", &name)?;
    check_not_default(&name)?;
    if let Some(kind) = predeclared(&name) {
        return check_same_exchange(&predeclared_spec(&name, kind), spec, dialect);
    }
    check_unreserved(&name)?;
    if dialect.lacks_exchange_types & spec.kind.target() != 0 {
        let reason = format!(
            "{} has no exchange type {}.",
            dialect.label(),
            code(spec.kind.name())
        );
        return Err(Refusal::precondition(reason));
    }
    for argument in dialect.alternate_arguments {
        ValueType::Text.require(arguments, argument)?;
    }
    let has = |name| arguments.get(name).is_some();
    match spec.kind {
        ExchangeType::Headers if dialect.exchange_sets_match_mode => {
            ValueType::OneOf(dialect.match_modes).require(arguments, "x-match")?;
        }
        ExchangeType::ConsistentHash
            if dialect.has_hash_property && has("hash-header") && has("hash-property") =>
        {
            let reason = "An exchange can have `hash-header` or `hash-property`, not both.";
            return Err(Refusal::precondition(reason.into()));
        }
        _ => {}
    }
    checked_arguments(spec.kind.target(), dialect)
        .try_for_each(|(row, value)| value.require(arguments, row.name))
}

/// The arguments of `targets` that this broker looks at in a declare, and what each must be.
fn checked_arguments(
    targets: Targets,
    dialect: Dialect,
) -> impl Iterator<Item = (&'static Argument, ValueType)> {
    let rows = ARGUMENTS
        .iter()
        .filter(move |row| row.targets(dialect) & targets != 0);
    rows.filter_map(move |row| Some((row, row.declared_value(dialect)?)))
}

/// In a vhost whose default queue type is `default_type`.
pub fn validate_queue(
    spec: &QueueSpec,
    dialect: Dialect,
    default_type: QueueType,
) -> Result<(), Refusal> {
    let name = without_line_breaks(&spec.name);
    let refuse = |reason: String| Err(Refusal::precondition(reason));
    check_length("A name", &name)?;
    if !spec.server_named {
        check_unreserved(&name)?;
    }
    if name.is_empty() {
        return refuse("A queue needs a name.".into());
    }
    let Some(kind) = QueueType::of(spec, dialect, default_type) else {
        if spec.server_named {
            return Err(Refusal::internal(
                "`x-queue-type` names no queue type.".into(),
            ));
        }
        return refuse("`x-queue-type` must be one of `classic`, `quorum`, `stream`.".into());
    };
    check_queue_arguments(&spec.arguments, kind, dialect)?;
    let noun = kind.name();
    match kind {
        _ if !spec.durable && !spec.exclusive && dialect.refuses_transient_queues => {
            Err(Refusal::internal(format!(
                "In {} a queue must be durable or exclusive.",
                dialect.label()
            )))
        }
        QueueType::Classic => Ok(()),
        _ if spec.exclusive => refuse(format!("A {noun} queue cannot be exclusive.")),
        // For this check the broker reads `undefined` as classic, whatever the vhost's default.
        _ if spec.server_named && spec.arguments.text("x-queue-type") != Some("undefined") => {
            refuse(format!("A {noun} queue cannot be named by the broker."))
        }
        _ if !spec.durable => refuse(format!("A {noun} queue must be durable.")),
        _ if spec.auto_delete => refuse(format!("A {noun} queue cannot be auto-delete.")),
        _ => Ok(()),
    }
}

fn check_queue_arguments(
    arguments: &Table,
    kind: QueueType,
    dialect: Dialect,
) -> Result<(), Refusal> {
    let refuse = |reason: String| Err(Refusal::precondition(reason));
    let has = |name| arguments.get(name).is_some();
    for (row, value) in checked_arguments(QUEUES, dialect).filter(|(row, _)| has(row.name)) {
        let name = row.name;
        if dialect.has_queue_types && row.targets(dialect) & kind.target() == 0 {
            return refuse(format!("A {} queue cannot have `{name}`.", kind.name()));
        }
        value.require(arguments, name).map_err(|refusal| {
            match dialect.fatal_arguments.contains(&name) {
                true => Refusal::internal(refusal.reason),
                false => refusal,
            }
        })?;
        if let Some(needed) = row.needs.filter(|needed| !has(needed)) {
            return refuse(format!("`{name}` needs `{needed}` too."));
        }
    }
    // Every type checks this one, and none compares it.
    let filter_size = match kind {
        QueueType::Stream => ValueType::Whole(16, 255),
        _ => ValueType::COUNT,
    };
    filter_size.require(arguments, "x-stream-filter-size-bytes")
}

pub fn validate_binding(
    source_type: ExchangeType,
    spec: &BindingSpec,
    dialect: Dialect,
) -> Result<(), Refusal> {
    check_ends(spec)?;
    check_length("A binding key", &spec.routing_key)?;
    let (least, most) = dialect.hash_weights;
    match source_type {
        ExchangeType::Headers => {
            ValueType::OneOf(dialect.match_modes).require(&spec.arguments, "x-match")
        }
        ExchangeType::Topic => {
            let hashes = dialect
                .pattern_words(&spec.routing_key)
                .filter(|word| *word == "#");
            match dialect.most_topic_hashes {
                Some(most) if hashes.count() > most => Err(Refusal::precondition(format!(
                    "In {} a pattern can have `#` {most} times at most.",
                    dialect.label()
                ))),
                _ => Ok(()),
            }
        }
        ExchangeType::LocalRandom if !spec.routing_key.is_empty() => Err(Refusal::precondition(
            "On an `x-local-random` exchange the binding key must be empty.".into(),
        )),
        ExchangeType::ConsistentHash if hash_weight(&spec.routing_key, dialect).is_none() => {
            Err(Refusal::precondition(format!(
                "On a consistent-hash exchange the binding key is a weight: \
                 a whole number from {least} to {most}."
            )))
        }
        _ => Ok(()),
    }
}

/// What a publish is refused for, whichever exchange it goes to.
#[inline]
pub fn validate_message(message: &Message, dialect: Dialect) -> Result<(), Refusal> {
    check_length("A routing key", &message.routing_key)?;
    if let Some(expiration) = message.extra.expiration {
        ValueType::Whole(0, TEN_YEARS_MS)
            .check("expiration", &Value::Int(expiration))
            .map_err(Refusal::precondition)?;
    }
    if message.headers.is_empty() {
        return Ok(());
    }
    let allowed = |key: &Value| key.as_str().is_some() || !dialect.refuses_odd_cc_entries;
    for header in ["CC", "BCC"] {
        match message.headers.get(header) {
            None => {}
            Some(Value::List(keys)) if keys.iter().all(allowed) => {}
            Some(_) => {
                return Err(Refusal::precondition(format!(
                    "The `{header}` header must be a list of routing keys, such as `[\"a\", \"b\"]`."
                )));
            }
        }
    }
    Ok(())
}

fn check_same(noun: &str, name: &str, differs: Option<&str>) -> Result<(), Refusal> {
    differs.map_or(Ok(()), |property| {
        let (name, property) = (code(name), code(property));
        let reason = format!("The {noun} {name} already exists, with a different {property}.");
        Err(Refusal::precondition(reason))
    })
}

pub fn check_same_exchange(
    old: &ExchangeSpec,
    new: &ExchangeSpec,
    dialect: Dialect,
) -> Result<(), Refusal> {
    let alternate = "alternate-exchange";
    let all = dialect.compares_all_arguments;
    let properties = [
        ("type", old.kind != new.kind || old.delayed != new.delayed),
        ("durable", old.durable != new.durable),
        ("auto_delete", old.auto_delete != new.auto_delete),
        ("internal", old.internal != new.internal),
        (
            alternate,
            old.arguments.get(alternate) != new.arguments.get(alternate),
        ),
        ("arguments", all && old.arguments != new.arguments),
    ];
    let differs = properties.iter().find(|(_, differs)| *differs);
    check_same("exchange", &old.name, differs.map(|(name, _)| *name))
}

pub fn check_same_queue(
    old: &QueueSpec,
    new: &QueueSpec,
    dialect: Dialect,
    default_type: QueueType,
) -> Result<(), Refusal> {
    let kind = |spec| QueueType::of(spec, dialect, default_type).unwrap_or_default();
    // The word is compared, so `undefined` differs from the type that it stands for.
    let type_word = |spec| {
        let spec: &QueueSpec = spec;
        let asked = spec.arguments.get("x-queue-type").cloned();
        asked.unwrap_or_else(|| kind(spec).name().into())
    };
    let compared = match dialect.has_queue_types {
        true => kind(old).target(),
        false => QUEUES,
    };
    let properties = [
        ("durable", old.durable != new.durable),
        ("auto_delete", old.auto_delete != new.auto_delete),
        (
            "x-queue-type",
            dialect.has_queue_types && type_word(old) != type_word(new),
        ),
        (
            "arguments",
            dialect.compares_all_arguments && old.arguments != new.arguments,
        ),
    ];
    let arguments = checked_arguments(compared, dialect).map(|(row, _)| {
        (
            row.name,
            old.arguments.get(row.name) != new.arguments.get(row.name),
        )
    });
    let mut all = properties.into_iter().chain(arguments);
    let differs = all.find(|(_, differs)| *differs);
    check_same("queue", &old.name, differs.map(|(name, _)| name))
}
