//! Each way in which the modelled brokers differ.

use super::Dialect;
use crate::ValueType;
use crate::arguments::Targets;

/// What a quorum queue makes of a message's `priority`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuorumPriorities {
    Ignored,
    /// Above 4 is high, and two high ones leave for each older normal one.
    HighAndNormal,
    /// From 0 to 31, highest first. A message without one has 4.
    Strict,
}

/// The order in which a modulus hash counts its bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModulusOrder {
    AsBound,
    ByDestination,
    ByKeyAndDestination,
}

pub struct Rules {
    pub(super) name: &'static str,
    pub(super) label: &'static str,
    /// Whether its rules are recorded or read from its source, as a sentence for users.
    pub evidence: &'static str,
    /// The broker that Check compares it with.
    pub counterpart: Dialect,
    /// Check says what RabbitMQ 4.3 would refuse.
    pub precedes_rabbitmq_4_3: bool,

    /// The empty key, or pattern, is one empty word rather than none.
    pub empty_key_is_a_word: bool,
    /// A dot at the end of a routing key adds no empty word.
    pub ignores_final_dot: bool,
    /// How many words of a topic pattern may be `#`.
    pub most_topic_hashes: Option<usize>,
    /// The values that `x-match` may have.
    pub match_modes: &'static [&'static str],
    /// `x-match` on a headers exchange is the default for its bindings.
    pub exchange_sets_match_mode: bool,
    /// A message without headers matches the bindings that have no arguments at all, and no other.
    pub bare_message_needs_bare_binding: bool,
    /// A void value in a headers binding asks only that the header be present.
    pub void_asks_for_presence: bool,
    /// The alternate exchange is used when no queue has been found so far, rather than when no
    /// binding of that exchange matched.
    pub alternate_when_no_queue: bool,
    /// The default exchange routes even when it is reached as an alternate.
    pub default_routes_as_alternate: bool,
    /// The exchange arguments that name an alternate exchange. The first one present counts.
    pub alternate_arguments: &'static [&'static str],
    /// An entry of `CC` or `BCC` that is not text is refused, rather than skipped.
    pub refuses_odd_cc_entries: bool,
    /// A consistent-hash exchange is a ring of CRC32 points unless `x-algorithm` is `jump`, and
    /// hashes only text.
    pub hashes_with_crc32: bool,
    /// The exchange argument that names the header to hash.
    pub hash_header_argument: &'static str,
    pub has_hash_property: bool,
    /// The least and the greatest weight. The greatest is our own limit: a ring stores a point
    /// for each unit of weight.
    pub hash_weights: (u64, u64),

    /// A delayed exchange holds back only what is published to it, and counts that as routed.
    /// Otherwise it holds whatever reaches it, as if no binding had matched.
    pub delays_on_publish: bool,
    pub modulus_order: ModulusOrder,
    /// A mandatory reply to a direct reply address is returned, even when it is delivered.
    pub returns_direct_replies: bool,
    pub lacks_exchange_types: Targets,

    pub transient_exchanges_survive: bool,
    /// A restart binds what survives afresh, in sorted order. That moves hash buckets, and
    /// auto-deletes no exchange.
    pub restart_rebinds: bool,
    /// A restart empties every recent-history exchange.
    pub restart_forgets_history: bool,
    /// A redeclare compares all arguments, not only those that the broker knows.
    pub compares_all_arguments: bool,
    /// For `if_unused`, a binding into an exchange counts as well as one out of it.
    pub incoming_bindings_are_use: bool,
    /// Queue types differ, and each refuses the others' arguments.
    pub has_queue_types: bool,
    /// An empty `x-queue-type` means the default, as `undefined` does.
    pub takes_empty_queue_type: bool,
    /// A queue must be durable or exclusive.
    pub refuses_transient_queues: bool,
    /// What a declare demands of these arguments, in place of what their rows say.
    pub declared_values: &'static [(&'static str, ValueType)],
    /// The arguments for which a bad value closes the connection (541), and not just the channel.
    pub fatal_arguments: &'static [&'static str],
    /// The arguments, and their policy keys, that a classic queue lacks although their rows say it has them.
    pub classic_lacks: &'static [&'static str],
    /// The queue types on which `reject-publish-dlx` works. On the others it acts as `drop-head`.
    pub rejects_to_dead_letters: Targets,
    /// When a classic queue's single active consumer cancels, the next gets what is waiting.
    /// Otherwise that stays until something else stirs the queue.
    pub cancel_hands_over: bool,

    /// A policy is refused for an unknown key, and passes over a queue that lacks one of its keys.
    pub knows_policy_keys: bool,
    /// What a policy demands of these keys, in place of what their rows say.
    pub policy_values: &'static [(&'static str, ValueType)],
    /// The keys that an operator policy may have, besides `OPERATOR_LIMITS`.
    pub operator_keys: &'static [&'static str],
    /// The arguments that a policy overrides whatever their value, and on which queue types.
    pub policy_overrides: &'static [(&'static str, Targets)],
    /// Classic queues can be mirrored, by the `ha-` keys of a policy.
    pub has_mirroring: bool,
    /// Quorum queues have `delayed-retry-` settings and their own consumer timeouts.
    pub has_delayed_retry: bool,

    /// Of a quorum queue that sets none.
    pub default_delivery_limit: Option<u64>,
    /// A negative delivery limit is no limit. Otherwise the first return exceeds it.
    pub has_unlimited_deliveries: bool,
    /// `basic.nack` with requeue counts towards the delivery limit, as a crash and `basic.reject` do.
    pub nack_counts_as_failure: bool,
    pub quorum_priorities: QuorumPriorities,
    /// A quorum queue picks its single active consumer by priority and prefetch, not by age.
    pub ranks_standby_consumers: bool,
    /// A quorum queue with no delivery limit puts what is nacked behind all that waits.
    pub nacks_go_last: bool,
    /// What a quorum queue drops at one time for its length is dead-lettered newest first, and ahead
    /// of what passed the delivery limit.
    pub trims_backwards: bool,
    /// A message that failed in a quorum queue is marked redelivered in any later one.
    pub remembers_failures: bool,
}
