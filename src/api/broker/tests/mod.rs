//! What no recording covers: steps that no client could send, limits, and what cannot be run here.

mod delays;
mod lavinmq;
mod rabbitmq_4_3;

use serde_json::{Value as Json, json};

use super::Broker;

/// Applies steps that must be accepted, and returns the last outcome.
fn run(broker: &mut Broker, steps: &[Json]) -> Json {
    let mut outcome = Json::Null;
    for step in steps {
        outcome = broker.apply(step).unwrap();
        assert_eq!(outcome["ok"], true, "{step} gave {outcome}");
    }
    outcome
}

/// `field` of the last step's outcome, or its reply code if it is refused. Queues `a`, `b` and `c` exist.
fn answer(dialect: &str, steps: &[Json], field: &str) -> Json {
    let mut broker = Broker::with_dialect(dialect).unwrap();
    let (last, steps) = steps.split_last().unwrap();
    run(
        &mut broker,
        &["a", "b", "c"].map(|name| queue(name, json!({}))),
    );
    run(&mut broker, steps);
    let outcome = broker.apply(last).unwrap();
    outcome.get("error").unwrap_or(&outcome[field]).clone()
}

fn exchange(name: &str, kind: &str, arguments: Json) -> Json {
    json!({"op": "exchange.declare", "name": name, "type": kind, "arguments": arguments})
}

fn queue(name: &str, arguments: Json) -> Json {
    json!({"op": "queue.declare", "name": name, "arguments": arguments})
}

fn bind(source: &str, key: &str, queue: &str) -> Json {
    json!({"op": "queue.bind", "source": source, "destination": queue, "routing_key": key})
}

fn publish(exchange: &str, key: &str) -> Json {
    json!({"op": "basic.publish", "exchange": exchange, "routing_key": key})
}

fn with(mut step: Json, field: &str, value: impl Into<Json>) -> Json {
    step[field] = value.into();
    step
}

#[test]
fn a_malformed_step_names_its_fault_and_changes_nothing() {
    let cases = [
        (json!([]), "A step must be an object."),
        (json!({}), "The field `op` is missing."),
        (
            json!({"op": "tx.select"}),
            "There is no `op` named `tx.select`.",
        ),
        (
            json!({"op": "queue.declare", "name": 1}),
            "The field `name` must be a string.",
        ),
        (
            with(queue("r", json!({})), "durable", "yes"),
            "The field `durable` must be true or false.",
        ),
        (
            queue("r", json!([])),
            "In the field `arguments`, a table must be an object of names and values.",
        ),
        (
            with(publish("", "q"), "priority", 256),
            "The field `priority` must be a whole number from 0 to 255.",
        ),
        (json!({"op": "time.advance"}), "The field `ms` is missing."),
        (
            json!({"op": "time.advance", "ms": -1}),
            "The field `ms` must be a whole number, 0 or more.",
        ),
    ];
    let (mut broker, inspect) = (Broker::new(), [json!({"op": "inspect"})]);
    run(&mut broker, &[queue("q", json!({}))]);
    let before = run(&mut broker, &inspect);
    for (step, message) in cases {
        assert_eq!(broker.apply(&step).unwrap_err().to_string(), message);
        assert_eq!(run(&mut broker, &inspect), before);
    }
    assert!(
        Broker::with_dialect("qpid")
            .unwrap_err()
            .to_string()
            .contains("`qpid`")
    );
}

#[test]
fn what_no_client_could_send_is_refused() {
    let long = "é".repeat(128);
    let consume = json!({"op": "basic.consume", "consumer": "c", "queue": "q"});
    let policy = |pattern: &str| json!({"op": "policy.set", "name": "p", "pattern": pattern, "definition": {"expires": 1}});
    let cases = [
        (queue(&long, json!({})), 406),
        (exchange(&long, "direct", json!({})), 406),
        (bind("amq.direct", &long, "q"), 406),
        (publish("", &long), 406),
        (consume.clone(), 530),
        (
            json!({"op": "basic.ack", "consumer": "nobody", "id": "1"}),
            404,
        ),
        (policy(&"a".repeat(4_001)), 540),
    ];
    let mut broker = Broker::new();
    run(&mut broker, &[queue("q", json!({})), consume]);
    for (step, code) in cases {
        assert_eq!(broker.apply(&step).unwrap()["error"], code, "{step}");
    }
}

#[test]
fn a_timed_loop_ends_however_long_the_wait() {
    let to = |key| json!({"x-message-ttl": 1, "x-dead-letter-exchange": "", "x-dead-letter-routing-key": key});
    let wait = json!({"op": "time.advance", "ms": 1e300});
    let steps = [
        queue("a", to("b")),
        queue("b", to("a")),
        publish("", "a"),
        wait,
    ];
    let mut broker = Broker::new();
    for _ in 0..2 {
        run(&mut broker, &steps);
        assert_eq!(broker.core.held(), 0);
    }
}

#[test]
fn dead_letters_that_multiply_without_end_are_abandoned() {
    let mut broker = Broker::new();
    for name in (0..300).map(|number| number.to_string()) {
        let arguments = json!({"x-message-ttl": 0, "x-dead-letter-exchange": "amq.fanout"});
        run(
            &mut broker,
            &[queue(&name, arguments), bind("amq.fanout", "", &name)],
        );
    }
    let outcome = run(&mut broker, &[publish("amq.fanout", "")]);
    assert!(outcome["abandoned"].as_u64().unwrap() > 0);
    assert_eq!(
        run(&mut broker, &[json!({"op": "inspect"})]).get("abandoned"),
        None
    );
}

#[test]
fn a_full_broker_refuses_publishes_until_there_is_room() {
    let mut broker = Broker::new();
    for name in (0..1000).map(|number| number.to_string()) {
        run(
            &mut broker,
            &[queue(&name, json!({})), bind("amq.fanout", "", &name)],
        );
    }
    let message = std::rc::Rc::new(crate::broker::Message {
        exchange: "amq.fanout".into(),
        ..Default::default()
    });
    let routing = broker.core.route(&message).unwrap();
    for _ in 0..999 {
        broker.core.enqueue(&message, &routing);
        broker.core.take_events();
    }
    run(&mut broker, &[publish("amq.fanout", "")]);
    assert_eq!(broker.apply(&publish("", "0")).unwrap()["error"], 506);
    run(
        &mut broker,
        &[json!({"op": "queue.purge", "name": "1"}), publish("", "0")],
    );
}
