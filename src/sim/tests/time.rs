//! Stepping, rewinding, and loops that never end.

use super::*;
use crate::document::Reaction;

#[test]
fn steps_go_from_event_to_event_in_both_directions() {
    let mut sim = run("q => c");
    sim.wait(100);
    sim.send_to("q", "a");
    let mut pictures = vec![sim.picture()];
    for expected in [800, 1_500, 2_200] {
        sim.step_forward();
        assert_eq!(sim.now(), expected);
        pictures.push(sim.picture());
    }
    sim.wait(50);
    for picture in pictures.iter().rev() {
        sim.seek(sim.previous_moment());
        assert_eq!(sim.picture(), *picture);
    }
    sim.seek(sim.previous_moment());
    assert_eq!((sim.now(), sim.flight_count()), (0, 0));
}

#[test]
fn the_past_plays_again_until_an_input_branches_it() {
    let mut sim = run("q => c");
    sim.send_to("q", "a");
    sim.wait(5_000);
    sim.send_to("q", "b");
    sim.wait(5_000);
    sim.seek(3_000);
    assert!(sim.printed("c") == "a" && !sim.is_idle());
    sim.wait(7_000);
    assert_eq!(sim.printed("c"), "a b");
    sim.seek(3_000);
    sim.send_to("q", "other");
    assert_eq!(sim.span(), (0, 3_000));
    sim.wait(9_000);
    assert_eq!(sim.printed("c"), "a other");
    assert_eq!(&*sim.record(2).unwrap().message.body, "other");
    sim.restart();
    assert_eq!(
        (sim.span(), &*sim.printed("c"), sim.log().len()),
        ((0, 0), "", 0)
    );
}

#[test]
fn a_scheduled_input_survives_a_rewind_and_a_broker_restart() {
    let mut sim = run("q => c");
    sim.schedule(
        2_000,
        Input::Publish {
            producer: None,
            draft: draft("", "q", "a"),
        },
    );
    sim.schedule(1_000, Input::RestartBroker);
    assert!(!sim.is_idle());
    sim.wait(9_000);
    sim.seek(500);
    sim.wait(9_000);
    assert_eq!(sim.printed("c"), "a");
}

#[test]
fn a_loop_without_delay_lets_the_clock_move_and_keeps_to_its_budget() {
    for reaction in [Reaction::Requeue, Reaction::Reject] {
        let mut sim = run("x:fanout; x -[]-> q; q => c");
        sim.change(|document| document.settings.travel_ms = 0);
        sim.arguments("q", "x-dead-letter-exchange=x");
        sim.manual("c", |c| c.reaction = reaction);
        sim.send_to("q", "m");
        sim.wait(999);
        assert_eq!(sim.view("c").handled, 1_000);
        assert!(!sim.advance(Millis::MAX / 2, 1_000));
        assert!((1_000..2_000).contains(&sim.now()));
        assert!(sim.record(1).unwrap().abridged);
    }
}

#[test]
fn heavy_traffic_has_exact_counters_and_a_bounded_past() {
    let queues = (0..50).map(|n| format!("x -[]-> q{n}; q{n} => c{n};"));
    let mut sim = run(&format!(
        "x:fanout; app >> x k m; {}",
        queues.collect::<String>()
    ));
    sim.change_producer("app", |app| (app.rate, app.repeat) = (100.0, true));
    sim.press(Input::Play, "app");
    sim.wait(19_995);
    let picture = sim.picture();
    sim.wait(20_000);
    assert_eq!(
        (sim.counts("q49").enqueued, sim.view("c0").handled),
        (3_860, 3_790)
    );
    assert_eq!(sim.view("c0").output.len(), 1_000);
    assert!(sim.record(3_800).unwrap().abridged);
    sim.seek(19_995);
    assert_eq!(sim.picture(), picture);
}

#[test]
fn old_checkpoints_make_way_for_new_ones() {
    let mut sim = run("q");
    sim.send_to("q", "a");
    for _ in 0..400 {
        sim.wait(10);
        sim.state.work += 10_000;
        sim.send_to("q", "b");
    }
    let (earliest, latest) = sim.span();
    assert!(0 < earliest && earliest < latest);
    sim.seek(0);
    assert_eq!(sim.now(), earliest);
}

#[test]
fn costly_misses_slow_the_clock() {
    let pattern = "#.a.".repeat(60) + "b";
    let mut sim = run(&format!("x:topic; x -[{pattern}]-> q"));
    let routing_key = ["a"; 120].join(".");
    for at in 0..100 {
        let draft = crate::document::Draft {
            exchange: "x".into(),
            routing_key: routing_key.as_str().into(),
            ..Default::default()
        };
        let producer = None;
        sim.schedule(at, crate::sim::Input::Publish { producer, draft });
    }
    assert!(!sim.advance(60_000, 10_000));
    assert!(sim.advance(60_000, 1_000_000));
}
