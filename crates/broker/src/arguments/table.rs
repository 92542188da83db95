//! A row for each argument and policy key, in the order in which forms show them.

use super::ArgumentGroup::{self, Alternate, DeadLetters, Delivery, Hashing, Limits};
use super::ValueType::{self, Age, Any, Exchange, Flag, OneOf, RoutingKey, Text, Whole};
use super::{Argument, CLASSIC, EXCHANGES, QUEUES, QUORUM, STREAM, TEN_YEARS_MS, Targets};
use crate::{Dialect, ExchangeType};

const COUNT: ValueType = ValueType::COUNT;
const POSITIVE: ValueType = ValueType::POSITIVE;
const HASH: Targets = ExchangeType::ConsistentHash.target();

#[rustfmt::skip]
pub static ARGUMENTS: &[Argument] = &[
    row("x-message-ttl", COUNT, CLASSIC | QUORUM).declared_as(Whole(0, TEN_YEARS_MS)).policy()
        .shown(Limits, "Message TTL, ms", "A message that waits this long expires."),
    row("x-max-length", COUNT, CLASSIC | QUORUM).policy()
        .shown(Limits, "Most messages", "Only ready messages count, not unacked ones."),
    row("x-max-length-bytes", COUNT, QUEUES).policy()
        .shown(Limits, "Most bytes", "Counts the bodies of the ready messages."),
    row("x-overflow", OneOf(&["drop-head", "reject-publish", "reject-publish-dlx"]), CLASSIC | QUORUM).policy()
        .shown(Limits, "When full", "A refusal reaches the producer as a nack.").choices(&[
            ("", "Not set: drop the oldest"),
            ("drop-head", "drop-head: drop the oldest"),
            ("reject-publish", "reject-publish: refuse the new one"),
            ("reject-publish-dlx", "reject-publish-dlx: and dead-letter it"),
        ]),
    row("x-expires", POSITIVE, CLASSIC | QUORUM).declared_as(Whole(1, TEN_YEARS_MS)).policy()
        .shown(Limits, "Queue expiry, ms", "The queue itself is deleted after this long without a consumer."),

    row("x-dead-letter-exchange", Exchange, CLASSIC | QUORUM).policy()
        .shown(DeadLetters, "Dead-letter exchange", "Rejected, expired and dropped messages go here. Without one, they are lost."),
    row("x-dead-letter-routing-key", RoutingKey, CLASSIC | QUORUM).needs("x-dead-letter-exchange").policy()
        .shown(DeadLetters, "Dead-letter key", "Replaces the message's own key."),
    row("x-delivery-limit", ValueType::INTEGER, QUORUM).declared_as(Any).policy()
        .shown(DeadLetters, "Delivery limit", "A message dies once it has come back more often than this. RabbitMQ has it on quorum queues only. Since 4.0 it starts at 20."),
    row("x-dead-letter-strategy", OneOf(&["at-most-once", "at-least-once"]), QUORUM).policy().only(|dialect| dialect.has_queue_types)
        .shown(DeadLetters, "Dead-letter strategy", "With `at-least-once` a quorum queue keeps a dead letter until a queue takes it. It needs `reject-publish`.")
        .choices(&[("", "Not set: at most once"), ("at-most-once", "at-most-once"), ("at-least-once", "at-least-once")]),

    // `QueueType::of` reads and checks it.
    row("x-queue-type", Text, QUEUES).unchecked()
        .shown(Delivery, "Queue type", "A quorum queue keeps every message through a restart, and limits redeliveries. A stream keeps messages after they are read.")
        .choices(&[("", "Not set: the vhost's default"), ("classic", "classic"), ("quorum", "quorum"), ("stream", "stream")]),
    row("x-max-priority", Whole(0, 255), CLASSIC)
        .shown(Delivery, "Highest priority", "Messages with a higher priority, up to this, leave first."),
    row("x-single-active-consumer", Flag, CLASSIC | QUORUM)
        .shown(Delivery, "Single active consumer", "One consumer gets everything. The others wait for it to leave."),

    // A dialect's `alternate_arguments` has its other spellings.
    row("alternate-exchange", Exchange, EXCHANGES).policy_on(QUEUES)
        .shown(Alternate, "Alternate exchange", "Takes the messages that match no binding, and routes them by its own rules."),
    row("hash-header", Text, HASH).unchecked().only(|dialect| !dialect.hashes_with_crc32)
        .shown(Hashing, "Hash a header", "The header of this name is hashed in place of the key."),
    row("hash-property", OneOf(&["message_id", "correlation_id", "timestamp"]), HASH).only(|dialect| dialect.has_hash_property)
        .shown(Hashing, "Hash a property", "Every message has its own `message_id`, so that one spreads them evenly.")
        .choices(&[("", "None"), ("message_id", "message_id"), ("correlation_id", "correlation_id"), ("timestamp", "timestamp")]),
    row("x-hash-on", Text, HASH).unchecked().only(|dialect| dialect.hashes_with_crc32)
        .shown(Hashing, "Hash a header", "The header of this name is hashed in place of the key."),
    row("x-algorithm", Text, HASH).unchecked().only(|dialect| dialect.hashes_with_crc32)
        .shown(Hashing, "Algorithm", "How a hash picks a queue.").choices(&[("", "Not set: ring"), ("ring", "ring"), ("jump", "jump")]),
    // Its values are a dialect's `match_modes`.
    row("x-match", Text, ExchangeType::Headers.target()).unchecked().only(|dialect| dialect.exchange_sets_match_mode).simulated(),
    row("x-recent-history-length", POSITIVE, ExchangeType::RecentHistory.target()).simulated(),
    row("x-delayed-type", Text, EXCHANGES).unchecked().simulated(),

    row("x-consumer-timeout", COUNT, QUEUES).unchecked().policy(),
    row("x-consumer-timeout", COUNT, QUORUM).only(delays_retries),
    row("x-consumer-disconnected-timeout", COUNT, QUORUM).policy_on(QUEUES).only(delays_retries),
    row("x-delayed-retry-type", OneOf(&["disabled", "all", "failed", "returned"]), QUORUM).declared_as(Any).policy_on(QUEUES).only(delays_retries),
    row("x-delayed-retry-min", POSITIVE, QUORUM).declared_as(Any).policy_on(QUEUES).only(delays_retries),
    row("x-delayed-retry-max", POSITIVE, QUORUM).declared_as(Any).policy_on(QUEUES).only(delays_retries),
    row("x-max-in-memory-length", COUNT, QUORUM).policy(),
    row("x-max-in-memory-bytes", COUNT, QUORUM).policy(),
    row("x-queue-mode", OneOf(&["default", "lazy"]), CLASSIC).policy(),
    row("x-queue-version", Whole(1, 2), CLASSIC).policy_on(QUEUES),
    row("x-quorum-initial-group-size", POSITIVE, QUORUM),
    row("x-max-age", Age, STREAM).policy(),
    row("x-stream-max-segment-size-bytes", Whole(0, 3_000_000_000), STREAM).policy(),
    row("x-initial-cluster-size", COUNT, STREAM).declared_as(POSITIVE).policy(),
    row("x-queue-leader-locator", OneOf(&["client-local", "balanced", "random", "least-leaders"]), QUEUES).policy()
        .declared_as(OneOf(&["client-local", "balanced", "random", "least-leaders", "min-masters"])),
    row("x-queue-master-locator", Any, CLASSIC).policy(),
    policy_key("stream-filter-size-bytes", Whole(16, 255), QUEUES),
    policy_key("target-group-size", POSITIVE, QUORUM),

    mirroring_key("ha-mode", OneOf(&["all", "exactly", "nodes"])),
    mirroring_key("ha-params", Any),
    mirroring_key("ha-sync-mode", OneOf(&["manual", "automatic"])),
    mirroring_key("ha-sync-batch-size", POSITIVE).policy_on(QUEUES),
    mirroring_key("ha-promote-on-shutdown", OneOf(&["always", "when-synced"])),
    mirroring_key("ha-promote-on-failure", OneOf(&["always", "when-synced"])),
];

fn delays_retries(dialect: Dialect) -> bool {
    dialect.has_delayed_retry
}

const fn mirroring_key(key: &'static str, value: ValueType) -> Argument {
    policy_key(key, value, CLASSIC).only(|dialect| dialect.has_mirroring)
}

/// An argument that every broker checks, no policy sets and the model only keeps.
const fn row(name: &'static str, value: ValueType, on: Targets) -> Argument {
    Argument {
        name,
        value,
        declared: Some(value),
        on,
        policy_on: 0,
        taken_by: |_| true,
        needs: None,
        simulated: false,
        group: None,
        label: "",
        help: "",
        choices: &[],
    }
}

const fn policy_key(key: &'static str, value: ValueType, on: Targets) -> Argument {
    row(key, value, 0).policy_on(on)
}

impl Argument {
    const fn declared_as(mut self, value: ValueType) -> Self {
        self.declared = Some(value);
        self
    }

    const fn unchecked(mut self) -> Self {
        self.declared = None;
        self
    }

    /// A policy can set it too, on the same queue types.
    const fn policy(self) -> Self {
        let on = self.on;
        self.policy_on(on)
    }

    const fn policy_on(mut self, on: Targets) -> Self {
        self.policy_on = on;
        self
    }

    const fn only(mut self, taken_by: fn(Dialect) -> bool) -> Self {
        self.taken_by = taken_by;
        self
    }

    const fn needs(mut self, other: &'static str) -> Self {
        self.needs = Some(other);
        self
    }

    const fn simulated(mut self) -> Self {
        self.simulated = true;
        self
    }

    /// It is simulated, and has a place in the forms.
    const fn shown(
        mut self,
        group: ArgumentGroup,
        label: &'static str,
        help: &'static str,
    ) -> Self {
        (self.group, self.label, self.help) = (Some(group), label, help);
        self.simulated()
    }

    const fn choices(mut self, choices: &'static [(&'static str, &'static str)]) -> Self {
        self.choices = choices;
        self
    }
}
