//! A stream in a drawing.

use super::*;
use crate::broker::StreamOffset;
use crate::document::Reaction;

fn written() -> Sim {
    let mut sim = run("s => c");
    sim.arguments("s", "x-queue-type=stream");
    sim.send_to("s", "a b c");
    sim.wait(5 * LEG);
    sim
}

#[test]
fn reading_removes_nothing_and_a_new_offset_reads_again() {
    for (offset, again) in [
        (StreamOffset::First, "a b c"),
        (StreamOffset::Last, "c"),
        (StreamOffset::At(1), "b c"),
    ] {
        let mut sim = written();
        sim.manual("c", |consumer| consumer.offset = offset);
        sim.wait(5 * LEG);
        assert_eq!(sim.printed("c"), format!("a b c {again}"));
        let log = sim.log_view(sim.id("s"), 2).unwrap();
        assert_eq!(
            (log.first, log.end(), log.offset_of(sim.id("c"))),
            (1, 3, Some(3))
        );
    }
}

#[test]
fn nacks_crashes_and_restarts_neither_lose_nor_repeat() {
    let mut sim = written();
    sim.manual("c", |consumer| consumer.reaction = Reaction::Requeue);
    sim.send_to("s", "d");
    sim.wait(9 * LEG);
    sim.send_to("s", "e");
    sim.wait(2 * LEG + 1);
    sim.press(Input::Crash, "c");
    sim.wait(2 * LEG);
    sim.input(Input::RestartBroker).unwrap();
    sim.press(Input::Reconnect, "c");
    sim.wait(9 * LEG);
    assert_eq!(sim.printed("c"), "a b c d");
    assert_eq!((sim.counts("s").ready, sim.state.broker.held()), (5, 5));
    assert!(sim.input(Input::Purge(sim.id("s"))).is_err());
}
