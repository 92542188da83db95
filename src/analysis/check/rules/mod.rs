//! Every rule. To add one: write a function in the file of its theme, list it here, give it a row
//! in `tests/rules.rs` and one in `docs/check.md`. Tests fail until it has both.

mod arguments;
mod bindings;
mod consumers;
mod covered;
mod dead_letters;
mod dialects;
mod exchanges;
mod file;
mod headers;
mod policies;
mod producers;
mod refusals;
mod restart;
mod retries;
mod services;
mod spelling;

use super::Severity::{self, Error, Hint, Warning};
use super::case::Cases;
use super::facts::Facts;

pub struct Rule {
    /// Stable: scripts that call `check` filter by it.
    pub name: &'static str,
    pub title: &'static str,
    pub find: fn(&Facts, &mut Cases),
}

const fn rule(name: &'static str, find: fn(&Facts, &mut Cases), title: &'static str) -> Rule {
    Rule { name, title, find }
}

/// The first severity if the condition holds, and otherwise the second.
fn graded(condition: bool, then: Severity, otherwise: Severity) -> Severity {
    if condition { then } else { otherwise }
}

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    rule("default-exchange-binding", refusals::default_exchange_binding, "The default exchange takes no bindings"),
    rule("hash-weight", refusals::bad_weight, "A binding key that is not a weight"),
    rule("undeclared", refusals::undeclared, "Bound but never declared"),
    rule("refused", refusals::refused, "A broker would refuse this"),
    rule("refused-policy", refusals::refused_policy, "A policy that cannot be applied"),
    // After the drawing's own refusals, which these do not repeat.
    rule("refused-file", file::refused, "A broker would refuse the file as it is written"),
    rule("incomplete-export", file::incomplete, "An export that an empty broker would not take back"),
    rule("misread-file", file::misread, "An import would declare something else"),
    rule("import-needs", file::needs, "The import depends on the broker"),
    rule("refused-publish", refusals::refused_publish, "A broker would refuse this message"),
    rule("not-simulated", refusals::not_simulated, "An exchange type that is not simulated"),

    rule("dead-end-exchange", exchanges::dead_end, "An exchange that leads to no queue"),
    rule("missing-alternate", exchanges::missing_alternate, "The alternate exchange does not exist"),
    rule("selective-alternate", exchanges::selective_alternate, "The alternate exchange does not catch everything"),

    rule("unroutable-message", producers::unroutable, "A message that reaches no queue"),
    rule("wildcard-in-message", producers::wildcard_in_message, "A wildcard in a message's key"),
    rule("one-hash-key", producers::one_hash_key, "One key always goes to one queue"),
    rule("expiry-behind-head", producers::expiry_behind_head, "A short expiration waits behind a long one"),
    rule("coupled-to-queue", producers::coupled_to_queue, "A producer that knows a queue's name"),

    rule("wildcard-in-direct", bindings::wildcard_in_direct, "A wildcard on a direct exchange"),
    rule("partial-wildcard", bindings::partial_wildcard, "A wildcard must be a whole word"),
    rule("narrow-pattern", bindings::narrow_pattern, "A pattern that matches less than it seems"),
    rule("stray-space", bindings::stray_space, "A key with a stray space"),
    rule("mqtt-spelling", spelling::mqtt, "A pattern in MQTT's spelling"),
    rule("near-miss", spelling::near_miss, "One letter off its siblings"),
    rule("ignored-key", bindings::ignored_key, "A binding key with no effect"),
    rule("covered-binding", covered::covered_binding, "A binding that another already covers"),

    rule("ignored-arguments", headers::ignored_arguments, "Binding arguments with no effect"),
    rule("ignored-header", headers::ignored_header, "A header that is never compared"),
    rule("no-header-pairs", headers::no_pairs, "A headers binding with nothing to compare"),
    rule("misplaced-x-match", headers::misplaced_x_match, "x-match belongs on the binding"),

    rule("unread-argument", arguments::unread, "An argument that is silently ignored"),
    rule("idle-setting", arguments::idle, "A setting that does not do what it says"),

    rule("missing-dead-letter-exchange", dead_letters::missing_exchange, "The dead-letter exchange does not exist"),
    rule("unroutable-dead-letter", dead_letters::unroutable, "Dead letters reach no queue"),
    rule("expiry-loop", dead_letters::expiry_loop, "A TTL loop does not retry for ever"),
    rule("dead-letter-to-itself", dead_letters::to_itself, "A queue that gets its own dead letters"),
    rule("copied-dead-letter", dead_letters::copied, "A dead letter goes to several queues"),
    rule("delivery-limit", retries::delivery_limit, "A message that keeps failing is given up"),
    rule("misdirected-retry", retries::misdirected, "A retry returns to another queue"),
    rule("lossy-wait", retries::lossy_wait, "Waiting messages can be lost"),

    rule("endless-requeue", consumers::endless_requeue, "A requeued message comes straight back"),
    rule("discarded-rejection", consumers::discarded_rejection, "Rejected messages are thrown away"),
    rule("unlimited-prefetch", consumers::unlimited_prefetch, "Work is not shared fairly"),
    rule("ignored-prefetch", consumers::ignored_prefetch, "Prefetch needs manual acks"),
    rule("shared-queue", consumers::shared_queue, "Consumers of one queue take turns"),

    rule("self-feeding-chain", services::self_feeding, "A chain that feeds itself"),
    rule("lost-follow-up", services::lost_follow_up, "What a consumer publishes reaches no queue"),
    rule("missing-reply-to", services::missing_reply_to, "A request with no reply_to"),

    rule("policy-tie", policies::tie, "Two policies with the same priority"),
    rule("shadowed-policy", policies::shadowed, "Policies do not add up"),
    rule("skipped-policy", policies::skipped, "A policy passes over a type of queue"),
    rule("fixed-arguments", policies::fixed_arguments, "Queue arguments cannot be changed later"),

    rule("persistent-in-transient", restart::persistent_in_transient, "Persistent messages that a restart loses"),
    rule("lost-on-restart", restart::lost_bindings, "Bindings that a restart loses"),

    rule("other-broker-routing", dialects::routing, "The other broker routes this differently"),
    rule("other-broker-binding", dialects::binding, "The other broker reads this binding differently"),
    rule("other-broker-exchange", dialects::exchange, "The other broker treats this exchange differently"),
    rule("later-rabbitmq", dialects::later_rabbitmq, "A later RabbitMQ refuses this"),

    // Last, when the others have done their work.
    rule("partly-checked", partly_checked, "Too large to check in full"),
];

fn partly_checked(facts: &Facts, cases: &mut Cases) {
    for (budget, part) in [
        (&facts.routing_work, "producers' messages"),
        (&facts.dead_letter_work, "dead letters"),
        (&facts.pattern_work, "overlapping bindings"),
        (&facts.policy_work, "policies"),
    ] {
        if budget.is_spent() {
            let message = format!("To stay quick, Check looked at only some of the {part}.");
            cases.add_named(Hint, part.into(), message);
        }
    }
}
