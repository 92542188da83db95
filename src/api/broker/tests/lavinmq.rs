//! One test for each difference, with RabbitMQ's answer beside LavinMQ's.

use super::*;

#[track_caller]
fn check(steps: &[Json], field: &str, rabbitmq: impl Into<Json>, lavinmq: impl Into<Json>) {
    assert_eq!(
        answer("rabbitmq", steps, field),
        rabbitmq.into(),
        "RabbitMQ"
    );
    assert_eq!(answer("lavinmq", steps, field), lavinmq.into(), "LavinMQ");
}

#[track_caller]
fn check_routed(steps: &[Json], rabbitmq: &[&str], lavinmq: &[&str]) {
    check(steps, "routed", rabbitmq, lavinmq);
}

fn bind_headers(source: &str, queue: &str, arguments: Json) -> Json {
    with(bind(source, "", queue), "arguments", arguments)
}

fn publish_headers(exchange: &str, headers: Json) -> Json {
    with(publish(exchange, ""), "headers", headers)
}

fn bind_exchange(source: &str, destination: &str) -> Json {
    with(bind(source, "", destination), "op", "exchange.bind")
}

#[test]
fn the_empty_key_is_one_word() {
    let steps = [
        bind("amq.topic", "*", "a"),
        bind("amq.topic", "", "b"),
        publish("amq.topic", ""),
    ];
    check_routed(&steps, &["b"], &["a", "b"]);
}

#[test]
fn a_trailing_dot_adds_no_word_to_a_key() {
    let steps = [
        bind("amq.topic", "k", "a"),
        bind("amq.topic", "k.", "b"),
        publish("amq.topic", "k."),
    ];
    check_routed(&steps, &["b"], &["a"]);
}

#[test]
fn there_are_no_with_x_modes() {
    check(
        &[bind_headers(
            "amq.match",
            "a",
            json!({"x-match": "all-with-x"}),
        )],
        "ok",
        true,
        406,
    );
}

#[test]
fn a_message_without_headers_matches_only_a_binding_without_arguments() {
    let steps = [
        bind_headers("amq.match", "a", json!({})),
        bind_headers("amq.match", "b", json!({"x-match": "all"})),
        publish("amq.match", ""),
    ];
    check_routed(&steps, &["a", "b"], &["a"]);
}

#[test]
fn a_void_value_must_be_equal() {
    let steps = [
        bind_headers("amq.match", "a", json!({"k": null})),
        publish_headers("amq.match", json!({"k": 1})),
    ];
    check_routed(&steps, &["a"], &[]);
}

#[test]
fn the_exchange_sets_the_default_match_mode() {
    let steps = [
        exchange("x", "headers", json!({"x-match": "any"})),
        bind_headers("x", "a", json!({"k": 1, "n": 1})),
        bind_headers("x", "b", json!({"k": 1, "n": 1, "x-match": "all"})),
        publish_headers("x", json!({"k": 1})),
    ];
    check_routed(&steps, &[], &["a"]);
    check(
        &[exchange("x", "headers", json!({"x-match": "some"}))],
        "ok",
        true,
        406,
    );
}

#[test]
fn the_alternate_is_used_when_no_queue_has_been_found() {
    let x = exchange("x", "fanout", json!({"alternate-exchange": "amq.fanout"}));
    let rescue = bind("amq.fanout", "", "a");
    let dead_end = [
        x.clone(),
        rescue.clone(),
        bind_exchange("x", "amq.topic"),
        publish("x", ""),
    ];
    check_routed(&dead_end, &[], &["a"]);

    let direct = bind("amq.direct", "", "b");
    let onward = bind_exchange("amq.direct", "x");
    let send = publish("amq.direct", "");
    let found_before = [
        x.clone(),
        rescue.clone(),
        direct.clone(),
        onward.clone(),
        send.clone(),
    ];
    check_routed(&found_before, &["a", "b"], &["b"]);
    check_routed(&[x, rescue, onward, direct, send], &["a", "b"], &["a", "b"]);
}

#[test]
fn the_alternate_may_have_an_x_or_be_the_default_exchange() {
    let x = exchange("x", "direct", json!({"x-alternate-exchange": "amq.fanout"}));
    check_routed(
        &[x, bind("amq.fanout", "", "a"), publish("x", "")],
        &[],
        &["a"],
    );
    let x = exchange("x", "direct", json!({"alternate-exchange": ""}));
    check_routed(&[x, publish("x", "a")], &[], &["a"]);
}

#[test]
fn a_cc_entry_must_be_text() {
    check(
        &[publish_headers("", json!({"CC": ["a", 1]}))],
        "routed",
        json!(["a"]),
        406,
    );
}

#[test]
fn a_transient_exchange_goes_at_a_restart_with_its_bindings() {
    let x = with(exchange("x", "fanout", json!({})), "durable", false);
    let mut steps = vec![
        x.clone(),
        bind("x", "", "a"),
        bind_exchange("amq.direct", "x"),
    ];
    steps.extend([bind("amq.direct", "", "b"), json!({"op": "broker.restart"})]);
    check(
        &[&steps[..], &[publish("x", "")]].concat(),
        "routed",
        json!(["a"]),
        404,
    );
    steps.extend([x, publish("amq.direct", "")]);
    check_routed(&steps, &["a", "b"], &["b"]);
}

#[test]
fn a_redeclare_compares_every_exchange_argument() {
    let steps = [
        exchange("x", "topic", json!({"k": 1})),
        exchange("x", "topic", json!({})),
    ];
    check(&steps, "ok", true, 406);
}

#[test]
fn a_binding_into_an_exchange_is_use() {
    let delete = json!({"op": "exchange.delete", "name": "x", "if_unused": true});
    check(
        &[
            exchange("x", "topic", json!({})),
            bind_exchange("amq.topic", "x"),
            delete,
        ],
        "ok",
        true,
        406,
    );
}

#[test]
fn any_queue_takes_a_delivery_limit() {
    let steps = [
        queue("q", json!({"x-delivery-limit": 0})),
        json!({"op": "basic.consume", "consumer": "c", "queue": "q"}),
        publish("", "q"),
        json!({"op": "basic.nack", "consumer": "c", "id": "1"}),
    ];
    check(&steps[..1], "ok", 406, true);
    assert_eq!(answer("lavinmq", &steps, "deliveries"), json!([]));
    check(
        &[with(
            queue("q", json!({"x-queue-type": "quorum"})),
            "durable",
            false,
        )],
        "ok",
        406,
        true,
    );
}

/// The queue that each message reaches, with queues `1`, `2`, … each bound with weight 3.
fn hashed(arguments: Json, queues: u32, messages: &[Json]) -> Vec<Json> {
    let mut broker = Broker::with_dialect("lavinmq").unwrap();
    run(
        &mut broker,
        &[exchange("x", "x-consistent-hash", arguments)],
    );
    for name in (1..=queues).map(|number| number.to_string()) {
        run(
            &mut broker,
            &[queue(&name, json!({})), bind("x", "3", &name)],
        );
    }
    let outcomes = messages.iter().map(|step| broker.apply(step).unwrap());
    outcomes
        .map(|outcome| {
            outcome
                .get("error")
                .unwrap_or(&outcome["routed"][0])
                .clone()
        })
        .collect()
}

/// LavinMQ's own test suite expects these queues for these keys.
#[test]
fn the_hash_is_a_ring_of_crc32_points() {
    let keys = ["r1", "r2", "r3"].map(|key| publish("x", key));
    assert_eq!(hashed(json!({}), 3, &keys), ["1", "3", "3"]);
}

#[test]
fn x_hash_on_names_a_header_that_must_be_text() {
    let messages = [
        json!({"k": "r2"}),
        json!({"k": ""}),
        json!({}),
        json!({"k": 1}),
    ];
    let messages = messages.map(|headers| publish_headers("x", headers));
    let reached = hashed(json!({"x-hash-on": "k"}), 3, &messages);
    assert_eq!(
        (&reached[0], &reached[1], &reached[3]),
        (&json!("3"), &reached[2], &json!(406))
    );
    let ignored = hashed(json!({"hash-header": "k"}), 3, &messages);
    assert!(ignored.iter().all(|queue| *queue == reached[2]));
}

/// The expected queues come from a separate rendering of the paper's algorithm.
#[test]
fn x_algorithm_chooses_jump_hashing() {
    let keys = ["r1", "r2", "r3", "r4", "r5", "r6"].map(|key| publish("x", key));
    assert_eq!(
        hashed(json!({"x-algorithm": "jump"}), 5, &keys),
        ["5", "5", "4", "2", "1", "5"]
    );
}

#[test]
fn a_weight_may_be_zero_but_not_huge() {
    let x = exchange("x", "x-consistent-hash", json!({}));
    let steps = [x.clone(), bind("x", "0", "a"), publish("x", "k")];
    check(&steps[..2], "ok", 406, true);
    assert_eq!(answer("lavinmq", &steps, "routed"), json!([]));
    check(&[x, bind("x", "1000000000", "a")], "ok", true, 406);
}

fn policy(definition: Json) -> Json {
    json!({"op": "policy.set", "name": "p", "pattern": "^q$", "definition": definition})
}

/// Whether a message in `q` is still there after it has come back once.
fn after_one_return(setup: &[Json]) -> Vec<Json> {
    let mut steps = setup.to_vec();
    steps.extend([
        with(publish("", "q"), "id", "m"),
        json!({"op": "basic.get", "consumer": "g", "queue": "q"}),
        json!({"op": "basic.reject", "consumer": "g", "id": "m"}),
        with(queue("q", json!({})), "passive", true),
    ]);
    steps
}

#[test]
fn a_policy_for_quorum_queues_or_with_their_keys_applies_to_any() {
    let limit = policy(json!({"delivery-limit": 0}));
    for policy in [limit.clone(), with(limit, "apply-to", "quorum_queues")] {
        check(
            &after_one_return(&[queue("q", json!({})), policy]),
            "message_count",
            1,
            0,
        );
    }
}

#[test]
fn a_policy_may_have_any_key_but_an_operator_policy_only_four() {
    check(&[policy(json!({"ha-mode": "all"}))], "ok", 400, true);
    let limit = with(
        policy(json!({"delivery-limit": 1})),
        "op",
        "operator_policy.set",
    );
    check(&[limit], "ok", true, 400);
}

#[test]
fn overflow_comes_from_the_policy_and_never_dead_letters() {
    let full = |overflow| queue("q", json!({"x-max-length": 0, "x-overflow": overflow}));
    let by_policy = policy(json!({"overflow": "drop-head"}));
    check(
        &[full("reject-publish"), by_policy, publish("", "q")],
        "nacked",
        true,
        false,
    );
    check(
        &[full("reject-publish-dlx"), publish("", "q")],
        "nacked",
        true,
        false,
    );
}

#[test]
fn queue_arguments_are_checked_differently_and_all_compared() {
    check(
        &[queue("q", json!({"x-overflow": "drop"}))],
        "ok",
        406,
        true,
    );
    check(
        &[queue(
            "q",
            json!({"x-queue-type": "quorum", "x-delivery-limit": -1}),
        )],
        "ok",
        true,
        406,
    );
    check(&[queue("a", json!({"note": 1}))], "ok", true, 406);
}

#[test]
fn the_exchange_types_of_rabbitmqs_other_plugins_are_missing() {
    check(&[exchange("x", "x-random", json!({}))], "ok", true, 406);
}

#[test]
fn a_delayed_message_counts_as_routed() {
    let later = exchange(
        "x",
        "x-delayed-message",
        json!({"x-delayed-type": "fanout"}),
    );
    let message = with(
        publish_headers("x", json!({"x-delay": 5})),
        "mandatory",
        true,
    );
    check(
        &[later, bind("x", "", "a"), message],
        "returned",
        true,
        false,
    );
}
