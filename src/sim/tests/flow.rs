//! Messages from producer to consumer, and each way that they can fail to get there.

use super::*;
use crate::document::{Actuator, Device, Reaction};
use crate::sim::{LogEvent, MarkKind};

#[test]
fn a_message_takes_one_leg_to_each_of_exchange_queue_and_consumer() {
    let mut sim = run("x:fanout; y:fanout; x -[]-> y; y -[]-> far; x -[]-> near; near => c");
    sim.send(draft("x", "", "a"));
    sim.wait(LEG - 1);
    assert_eq!(sim.latest_serial(), None);
    sim.wait(LEG);
    assert_eq!(
        (sim.latest_serial(), sim.counts("near").enqueued),
        (Some(1), 0)
    );
    sim.wait(1);
    assert_eq!(
        (sim.counts("near").enqueued, sim.counts("far").ready),
        (1, 1)
    );
    let inner = sim.exchange(sim.id("y"));
    assert_eq!((inner.received, inner.routed), (1, 1));
    sim.wait(LEG - 1);
    assert_eq!(sim.printed("c"), "");
    sim.wait(1);
    assert_eq!(sim.printed("c"), "a");
    assert!(sim.is_idle());
    let record = sim.record(1).unwrap();
    let times: Vec<_> = record.journey.iter().map(|entry| entry.at).collect();
    assert_eq!(times, [0, 700, 1400, 1400, 1400, 2100]);
    assert_eq!((record.routings.len(), record.abridged), (1, false));
}

#[test]
fn a_script_plays_once_or_repeats_at_its_exact_rate() {
    let mut sim = run("x:fanout; x -[]-> q; q => c; app >> x k a; app >> x k b; app >> x k c");
    sim.press(Input::SendNext, "app");
    sim.press(Input::Play, "app");
    sim.wait(60_000);
    assert_eq!(sim.printed("c"), "a b c");
    sim.change_producer("app", |app| (app.rate, app.repeat) = (3_000.0 / 7.0, true));
    sim.press(Input::Play, "app");
    sim.wait(6_998);
    sim.press(Input::Stop, "app");
    sim.wait(3 * LEG);
    assert_eq!(sim.view("c").received, 3 + 3_000);
    assert!(sim.is_idle());
}

#[test]
fn an_unroutable_message_ends_at_the_last_exchange_or_goes_back() {
    let mut sim = run("x:direct; y:direct; x -[k]-> y; app >> x k a");
    sim.send(draft("x", "k", ""));
    sim.send(Draft {
        mandatory: true,
        ..draft("x", "other", "")
    });
    sim.wait(3 * LEG);
    assert_eq!(
        (sim.lost("x"), sim.lost("y")),
        (&[][..], &[(Loss::NoRoute, 1)][..])
    );
    assert_eq!(sim.producer(sim.id("app")).unwrap().returned, 1);
    let marks: Vec<_> = sim.marks().map(|mark| (mark.node, mark.kind)).collect();
    assert_eq!(
        marks,
        [
            (sim.id("y"), MarkKind::Lost),
            (sim.id("app"), MarkKind::Returned)
        ]
    );
    assert!(!sim.is_idle());
    sim.wait(2_000);
    assert!(sim.is_idle());
}

#[test]
fn a_refused_publish_is_an_error_by_hand_and_a_mark_in_a_script() {
    let mut sim = run("app >> nowhere k a");
    let publish = Input::Publish {
        producer: None,
        draft: draft("nowhere", "", ""),
    };
    assert_eq!(
        sim.input(publish).unwrap_err(),
        "There is no exchange named `nowhere`."
    );
    sim.press(Input::Play, "app");
    sim.wait(LEG);
    assert_eq!(sim.lost("app"), [(Loss::Refused, 1)]);
}

#[test]
fn each_loss_in_a_queue_is_counted_marked_and_logged() {
    let check = |arguments: &str, loss: Loss, count: u64| {
        let mut sim = run("x:fanout; x -[]-> q");
        sim.arguments("q", arguments);
        sim.send_to("q", "a b c");
        sim.wait(2 * LEG + 1_600);
        assert_eq!(sim.lost("q"), [(loss, count)], "{arguments}");
        let marks = sim.marks().filter(|mark| mark.label == loss.label());
        let logged = |what: &LogEvent| matches!(what, LogEvent::Lost { loss: l, .. } if *l == loss);
        let logged = sim.log().filter(|entry| logged(&entry.what));
        assert_eq!(
            [marks.count(), logged.count()],
            [count as usize; 2],
            "{arguments}"
        );
    };
    check("x-message-ttl=100", Loss::Expired, 3);
    check("x-max-length=1", Loss::Overflow, 2);
    check(
        "x-max-length=2 x-overflow=reject-publish",
        Loss::QueueFull,
        1,
    );
    check(
        "x-message-ttl=100 x-dead-letter-exchange=none",
        Loss::NoDeadLetterExchange,
        3,
    );
    check("x-message-ttl=100 x-dead-letter-exchange=x", Loss::Cycle, 3);
    check("x-expires=1000", Loss::QueueDeleted, 3);
}

#[test]
fn a_full_queue_nacks_the_producer() {
    let mut sim = run("x:fanout; x -[]-> q; app >> x k a");
    sim.arguments("q", "x-max-length=1 x-overflow=reject-publish");
    sim.send_to("q", "a b");
    sim.wait(2 * LEG);
    assert_eq!(sim.producer(sim.id("app")).unwrap().nacked, 1);
}

#[test]
fn a_purge_spares_copies_on_their_way() {
    let mut sim = run("q");
    sim.send_to("q", "a");
    sim.wait(LEG);
    sim.send_to("q", "b");
    sim.wait(LEG);
    sim.press(Input::Purge, "q");
    sim.wait(LEG);
    assert_eq!(
        (sim.counts("q").ready, sim.lost("q")),
        (1, &[(Loss::Purged, 1)][..])
    );
}

#[test]
fn a_dead_letter_travels_to_its_exchange_and_on_to_a_queue() {
    let mut sim = run("dlx:fanout; dlx -[]-> parked; q => c");
    sim.arguments("q", "x-dead-letter-exchange=dlx");
    sim.manual("c", |c| c.reaction = Reaction::Reject);
    sim.send_to("q", "a");
    sim.wait(5 * LEG - 1);
    assert_eq!(
        (sim.counts("q").dead_lettered, sim.counts("parked").ready),
        (1, 0)
    );
    sim.wait(1);
    let parked = sim.queue_messages(sim.id("parked"), 9);
    assert_eq!(&*parked[0].message.extra.deaths[0].queue, "q");
    assert_eq!(sim.record(1).unwrap().routings.len(), 2);
}

#[test]
fn a_full_broker_blocks_producers_until_there_is_room() {
    let mut sim = run("x:fanout; x -[]-> a; x -[]-> b; app >> x k m");
    sim.state.held_limit = 100;
    sim.change_producer("app", |app| (app.rate, app.repeat) = (1_000.0, true));
    sim.press(Input::Play, "app");
    sim.wait(60_000);
    let app = sim.id("app");
    assert!(sim.producer(app).unwrap().blocked && sim.is_idle());
    assert_eq!((sim.counts("a").ready, sim.counts("b").ready), (50, 50));
    assert!(
        sim.input(Input::SendNext(app))
            .unwrap_err()
            .contains("100 messages")
    );
    for _ in 0..2 {
        sim.press(Input::Purge, "a");
        sim.press(Input::Purge, "b");
        sim.wait(60_000);
    }
    assert!(sim.producer(app).unwrap().sent > 100);
}

#[test]
fn dead_letters_that_multiply_stay_bounded() {
    let mut sim = run("x:fanout; x -[]-> a; x -[]-> b; a => c; b => c");
    sim.state.held_limit = 40;
    sim.arguments("a", "x-dead-letter-exchange=x");
    sim.arguments("b", "x-dead-letter-exchange=x");
    sim.manual("c", |c| c.reaction = Reaction::Reject);
    sim.send_to("a", "m");
    sim.wait(60_000);
    assert!(sim.flight_count() < 60);
    assert_eq!(sim.lost("a")[0].0, Loss::Overload);
}

#[test]
fn charts_show_each_second_of_the_last_minute() {
    let mut sim = run("q");
    sim.send_to("q", "a b");
    sim.wait(3_000);
    sim.send_to("q", "c");
    sim.wait(3_000);
    let chart = |sim: &Sim| -> Vec<_> {
        sim.samples(sim.id("q"))
            .iter()
            .map(|s| (s.ready, s.enqueued))
            .collect()
    };
    assert_eq!(
        chart(&sim),
        [(0, 0), (2, 2), (2, 0), (2, 0), (3, 1), (3, 0)]
    );
    sim.wait(600_000);
    assert_eq!(chart(&sim), [(3, 0); 60]);
}

#[test]
fn the_house_follows_what_consumers_receive() {
    let check = |messages: &[(&str, &str)], expected: &str| {
        let mut sim = run("x:fanout; x -[]-> q; q => c");
        let own = Actuator {
            room: "Room0".into(),
            device: Device::Light,
        };
        sim.change_node("c", |c| c.consumer_mut().unwrap().actuator = Some(own));
        for (key, body) in messages {
            sim.send(draft("x", key, body));
        }
        sim.wait(3 * LEG);
        let on = sim.house().fixtures().iter().filter(|fixture| fixture.on);
        let on: Vec<_> = on
            .map(|f| format!("{}.{}", f.room, f.device.name()))
            .collect();
        assert_eq!(on.join(" "), expected, "{messages:?}");
    };
    check(&[("all_rooms", "Light bulb On")], "room0.light");
    check(&[("", "Light bulb On"), ("", "light bulb OFF!")], "");
    check(&[("", "on"), ("", "Only a button")], "room0.light");
    check(&[("", "Only a button")], "");
    check(&[("house.garage.door", "Open")], "garage.door");
    check(
        &[
            ("house.garage.door", "Open"),
            ("house.Garage.Door", "close"),
        ],
        "",
    );
    check(&[("house.attic.light", r#"{"state":"on"}"#)], "attic.light");
    check(&[("house.garage.light.desktopLamp", "On")], "room0.light");
    check(&[("house.garage.toaster", "On")], "room0.light");
}
