//! Consumers that publish, count attempts and give up.

use super::*;
use crate::document::service::{GiveUp, Publish, When};
use crate::document::{Reaction, limits};
use crate::explain::sequence;

const MINUTE: Millis = 60_000;

fn on(when: When, exchange: &str, key: &str) -> Publish {
    Publish {
        when,
        ..Publish::to(exchange, key)
    }
}

fn reply(body: &str) -> Publish {
    Publish {
        reply: true,
        body: body.into(),
        ..Publish::to("", "")
    }
}

fn fail_first(attempts: u32, requeue: bool) -> Reaction {
    Reaction::FailFirst { attempts, requeue }
}

fn park(after: u32) -> Option<GiveUp> {
    let queue = "parked".into();
    Some(GiveUp { after, queue })
}

/// `jobs` dead-letters to `wait`, and that back again after a second.
fn retrying() -> Sim {
    let mut sim = run("jobs => worker; wait; parked; done; failed");
    let to = "x-dead-letter-exchange= x-dead-letter-routing-key";
    sim.arguments("jobs", &format!("{to}=wait"));
    sim.arguments("wait", &format!("{to}=jobs x-message-ttl=1000"));
    sim.manual("worker", |it| {
        it.publishes = vec![
            on(When::Success, "", "done"),
            on(When::Failure, "", "failed"),
        ];
    });
    sim
}

#[test]
fn a_reply_from_the_end_of_a_chain_finds_the_caller() {
    let mut sim =
        run("x:topic; x -[new.*]-> a; x -[paid.eu]-> b; a => pay; b => ship; r => caller");
    sim.manual("pay", |it| {
        it.publishes = vec![Publish::to("x", "paid.{2}")]
    });
    sim.manual("ship", |it| it.publishes = vec![reply("{body} is {1}")]);
    sim.send(Draft {
        reply_to: Some("r".into()),
        correlation_id: Some("42".into()),
        ..draft("x", "new.eu", "tea")
    });
    sim.wait(MINUTE);
    assert_eq!(sim.printed("caller"), "tea is paid");
    let answer = &sim.view("caller").output[0].message;
    assert_eq!(answer.extra.correlation_id.as_deref(), Some("42"));
    assert_eq!(
        (&answer.extra.reply_to, sim.latest_serial()),
        (&None, Some(1))
    );
}

#[test]
fn a_request_without_reply_to_is_seen_to_go_unanswered() {
    let mut sim = run("q => server");
    sim.manual("server", |it| it.publishes = vec![reply("")]);
    sim.send_to("q", "a");
    sim.wait(MINUTE);
    assert_eq!(sim.lost("server"), [(Loss::NoReplyTo, 1)]);
}

#[test]
fn attempts_are_counted_for_each_message_by_rejection_or_requeue() {
    for requeue in [false, true] {
        for (failing, limit, expected) in [
            (2, None, [6, 2, 4, 0]),
            (2, park(3), [6, 2, 4, 0]),
            (3, park(3), [6, 0, 6, 2]),
            (9, park(1), [2, 0, 2, 2]),
        ] {
            let mut sim = retrying();
            sim.manual("worker", |it| {
                (it.reaction, it.give_up) = (fail_first(failing, requeue), limit);
            });
            sim.send_to("jobs", "a b");
            sim.wait(MINUTE);
            let held = |queue| sim.counts(queue).ready;
            let tries = sim.view("worker").handled;
            assert_eq!(
                [tries, held("done"), held("failed"), held("parked")],
                expected
            );
            assert_eq!((sim.counts("jobs").acked, sim.is_idle()), (2, true));
        }
    }
}

#[test]
fn a_chain_that_feeds_itself_ends_even_with_no_travel_time() {
    for (copies, most) in [
        (1, limits::CHAIN_DEPTH + 1),
        (3, limits::CHAIN_MESSAGES + 4),
    ] {
        let mut sim = run("q => echo");
        sim.change(|document| document.settings.travel_ms = 0);
        sim.manual("echo", |it| {
            it.publishes = vec![Publish::to("", "q"); copies]
        });
        sim.send_to("q", "a");
        sim.wait(MINUTE);
        assert_eq!(sim.view("echo").handled, u64::from(most));
        assert_eq!(
            (sim.lost("echo")[0].0, sim.is_idle()),
            (Loss::ChainCut, true)
        );
    }
}

#[test]
fn a_rewind_repeats_a_chain() {
    let mut sim = retrying();
    sim.manual("worker", |it| it.reaction = fail_first(2, true));
    sim.send_to("jobs", "a b c");
    sim.wait(20_000);
    let before = sim.picture();
    sim.seek(3_000);
    sim.seek(20_000);
    assert_eq!(sim.picture(), before);
}

#[test]
fn a_trace_has_all_that_one_message_caused_and_nothing_else() {
    let mut sim = run("a => first; b => second; c; d");
    sim.manual("first", |it| {
        it.publishes = vec![Publish::to("", "b"), Publish::to("", "c")]
    });
    sim.manual("second", |it| it.publishes = vec![Publish::to("", "d")]);
    sim.send_to("a", "one two");
    sim.wait(MINUTE);
    for member in [2, 5, 8] {
        let trace = sim.trace(member);
        let messages = trace.messages();
        let listed = messages
            .iter()
            .map(|(it, _)| format!("{} {}", it.routing_key, it.body));
        assert_eq!(Vec::from_iter(listed), ["a two", "b two", "d two", "c two"]);
        assert!(!trace.abridged);
    }
}

#[test]
fn a_trace_is_drawn_as_a_sequence() {
    let mut sim = run("x:direct; x -[<b>]-> q; q => worker; parked");
    sim.manual("worker", |it| {
        (it.reaction, it.give_up) = (Reaction::Requeue, park(2));
    });
    sim.send(draft("x", "<b>", ""));
    sim.wait(MINUTE);
    let diagram = sequence(&sim.trace(1));
    let name = |party: usize| &diagram.parties[party].1;
    let arrows = diagram.arrows.iter();
    let arrows = arrows.map(|it| format!("{}>{} {}", name(it.from), name(it.to), it.text));
    let expected = "You>x #1 <b>, x>q #1, q>worker #1, worker>q requeue #1, q>worker #1 again, \
        worker>worker gives up after 2 attempts, worker> #2 parked, worker>q ack #1, >parked #2";
    assert_eq!(Vec::from_iter(arrows).join(", "), expected);
    let (mermaid, svg) = (diagram.to_mermaid(), diagram.to_svg());
    assert!(
        mermaid.contains("    p0->>p1: #35;1 #60;b#62;\n"),
        "{mermaid}"
    );
    assert!(svg.contains(">#1 &lt;b&gt;</text>") && !svg.contains("<b>"));
}
