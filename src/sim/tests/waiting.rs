//! Delays, kept dead letters and exclusive queues in a drawing.

use super::*;

#[test]
fn a_delayed_exchange_holds_a_message_for_its_delay() {
    let mut sim = run("x:fanout; x -[]-> q; q => c");
    sim.change_node("x", |node| {
        let exchange = node.exchange_mut().unwrap();
        exchange.type_name = "x-delayed-message".into();
        exchange.arguments.insert("x-delayed-type", "fanout".into());
    });
    let mut late = draft("x", "", "late");
    late.headers.insert("x-delay", Value::Int(10_000));
    sim.send(late);
    sim.send(draft("x", "", "soon"));
    sim.wait(10_000);
    assert_eq!(sim.printed("c"), "soon");
    sim.wait(5 * LEG);
    assert_eq!(sim.printed("c"), "soon late");
    assert_eq!(sim.state.lost, 0);
}

#[test]
fn an_at_least_once_queue_loses_no_dead_letter() {
    let mut sim = run("q; dead");
    sim.arguments("dead", "x-max-length=0 x-overflow=reject-publish");
    sim.arguments("q", "x-queue-type=quorum x-message-ttl=5 x-overflow=reject-publish x-dead-letter-strategy=at-least-once x-dead-letter-exchange= x-dead-letter-routing-key=dead");
    sim.send_to("q", "a");
    sim.wait(200_000);
    assert_eq!(
        (
            sim.state.lost,
            sim.state.broker.held(),
            sim.counts("dead").ready
        ),
        (0, 1, 0)
    );
}

#[test]
fn an_exclusive_queue_goes_with_its_consumer_and_comes_back_empty() {
    let mut sim = run("x:fanout; x -[]-> q; q => c");
    sim.change_queue("q", |queue| queue.exclusive = true);
    sim.press(Input::Crash, "c");
    assert!(sim.ghost(sim.id("q")).unwrap().reason.contains("exclusive"));
    sim.send(draft("x", "", "missed"));
    sim.wait(5 * LEG);
    sim.press(Input::Reconnect, "c");
    sim.send(draft("x", "", "seen"));
    sim.wait(5 * LEG);
    assert_eq!(sim.printed("c"), "seen");
}
