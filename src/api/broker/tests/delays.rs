//! Waits that no recording has: the delayed-message plugin's, and a dead letter's three minutes.

use super::*;

fn wait(broker: &mut Broker, ms: u64) -> Vec<Json> {
    let outcome = run(broker, &[json!({"op": "time.advance", "ms": ms})]);
    outcome["deliveries"].as_array().unwrap().clone()
}

fn consume(queue: &str) -> Json {
    json!({"op": "basic.consume", "consumer": "c", "queue": queue, "no_ack": true})
}

fn delayed(delay: impl Into<Json>) -> Json {
    with(
        publish("later", "k"),
        "headers",
        json!({"x-delay": delay.into()}),
    )
}

fn delaying() -> Broker {
    let mut broker = Broker::new();
    let later = exchange(
        "later",
        "x-delayed-message",
        json!({"x-delayed-type": "direct"}),
    );
    run(&mut broker, &[later, queue("q", json!({})), consume("q")]);
    broker
}

#[test]
fn a_message_waits_and_then_meets_the_bindings_of_that_time() {
    let broker = &mut delaying();
    let sent = run(
        broker,
        &[
            delayed(900),
            delayed("300"),
            with(delayed(300.5), "mandatory", true),
        ],
    );
    assert_eq!(
        (&sent["routed"], &sent["returned"]),
        (&json!([]), &json!(true))
    );
    run(
        broker,
        &[
            bind("later", "k", "q"),
            json!({"op": "broker.restart"}),
            consume("q"),
        ],
    );
    assert!(wait(broker, 299).is_empty());
    let seen = wait(broker, 601)
        .into_iter()
        .map(|it| json!([it["id"], it["headers"]["x-delay"]]));
    assert_eq!(
        seen.collect::<Json>(),
        json!([["2", -300], ["3", -300], ["1", -900]])
    );
}

#[test]
fn a_delay_that_is_out_of_range_is_none() {
    let broker = &mut delaying();
    run(broker, &[bind("later", "k", "q")]);
    for delay in [json!(0), json!(-5), json!(1u64 << 32), json!(true)] {
        assert_eq!(run(broker, &[delayed(delay)])["routed"], json!(["q"]));
    }
}

#[test]
fn the_type_that_it_routes_as_must_be_given() {
    for arguments in [json!({}), json!({"x-delayed-type": "x-delayed-message"})] {
        let refused = Broker::new().apply(&exchange("x", "x-delayed-message", arguments));
        assert_eq!(refused.unwrap()["error"], 406);
    }
}

#[test]
fn a_dead_letter_that_is_kept_gets_through_at_a_later_try() {
    let broker = &mut Broker::new();
    let arguments = json!({
        "x-queue-type": "quorum", "x-message-ttl": 1, "x-overflow": "reject-publish",
        "x-dead-letter-exchange": "dlx", "x-dead-letter-strategy": "at-least-once",
    });
    run(
        broker,
        &[
            queue("q", arguments),
            publish("", "q"),
            queue("dead", json!({})),
            consume("dead"),
        ],
    );
    assert!(wait(broker, 200_000).is_empty());
    run(
        broker,
        &[
            exchange("dlx", "fanout", json!({})),
            bind("dlx", "", "dead"),
        ],
    );
    assert_eq!(wait(broker, 200_000).len(), 1);
    assert!(wait(broker, 900_000).is_empty());
}

#[test]
fn a_random_exchange_spreads_messages_over_its_bindings() {
    let broker = &mut Broker::new();
    run(
        broker,
        &[
            exchange("x", "x-random", json!({})),
            queue("a", json!({})),
            queue("b", json!({})),
        ],
    );
    run(broker, &[bind("x", "", "a"), bind("x", "", "b")]);
    let routed: Vec<Json> = (0..400)
        .map(|_| run(broker, &[publish("x", "k")])["routed"].clone())
        .collect();
    let share = |name| {
        routed
            .iter()
            .filter(|queues| **queues == json!([name]))
            .count()
    };
    assert_eq!(share("a") + share("b"), 400);
    assert!((160..240).contains(&share("a")));
}
