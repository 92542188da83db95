//! RabbitMQ 4.3 as its source has it, with 4.2's answer beside each difference.

use super::*;

#[track_caller]
fn check(steps: &[Json], field: &str, before: impl Into<Json>, after: impl Into<Json>) {
    assert_eq!(answer("rabbitmq", steps, field), before.into(), "4.2");
    assert_eq!(answer("rabbitmq-4.3", steps, field), after.into(), "4.3");
}

#[test]
fn a_queue_must_be_durable_or_exclusive() {
    let transient = with(queue("q", json!({})), "durable", false);
    check(std::slice::from_ref(&transient), "ok", true, 541);
    check(&[with(transient, "exclusive", true)], "ok", true, true);
}

#[test]
fn withdrawn_arguments_and_long_patterns_are_refused() {
    check(
        &[queue("q", json!({"x-queue-version": 1}))],
        "ok",
        true,
        406,
    );
    check(
        &[queue("q", json!({"x-queue-master-locator": "random"}))],
        "ok",
        true,
        541,
    );
    check(&[bind("amq.topic", "#.a.#.b.#", "a")], "ok", true, 406);
}

#[test]
fn a_reject_counts_towards_the_delivery_limit_and_a_nack_does_not() {
    for (op, left) in [("basic.nack", 1), ("basic.reject", 0)] {
        let steps = [
            queue(
                "q",
                json!({"x-queue-type": "quorum", "x-delivery-limit": 0}),
            ),
            with(publish("", "q"), "id", "m"),
            json!({"op": "basic.get", "consumer": "g", "queue": "q"}),
            json!({"op": op, "consumer": "g", "id": "m"}),
            with(queue("q", json!({})), "passive", true),
        ];
        check(&steps, "message_count", 0, left);
    }
}

#[test]
fn a_quorum_queues_priorities_are_strict() {
    let send = |priority: u8| {
        with(
            with(publish("", "q"), "priority", priority),
            "id",
            priority.to_string(),
        )
    };
    let steps = [
        queue("q", json!({"x-queue-type": "quorum"})),
        send(5),
        send(9),
        json!({"op": "inspect"}),
    ];
    let order = |dialect| answer(dialect, &steps, "queues")[3]["ready"].clone();
    assert_eq!(order("rabbitmq"), json!(["5", "9"]));
    assert_eq!(order("rabbitmq-4.3"), json!(["9", "5"]));
}

#[test]
fn delayed_retry_is_a_policy_key_only_here() {
    let definition = json!({"delayed-retry-type": "all", "delayed-retry-min": 5});
    check(
        &[json!({"op": "policy.set", "name": "p", "pattern": "", "definition": definition})],
        "ok",
        400,
        true,
    );
}
