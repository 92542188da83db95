//! The wording of the log, from real runs.

use std::rc::Rc;

use insta::assert_snapshot;

use super::table;
use crate::document::{Document, Draft, Id, Node, Reaction};
use crate::explain::{describe, is_found, remedy, tone};
use crate::sim::{Input, LogEvent, Sim};
use crate::testing::draw;

/// A queue `q` with these arguments, read by a consumer if there is a reaction.
fn drawing(arguments: &str, reaction: Option<Reaction>) -> (Document, Id) {
    let consumer = reaction.map_or("", |_| "q => worker");
    let mut document = draw(&format!(
        "x:direct; x -[k]-> q; dlx:fanout; dlx -[]-> parked; {consumer}"
    ));
    let queue = document.queue_named("q").unwrap();
    document
        .node_mut(queue)
        .and_then(Node::queue_mut)
        .unwrap()
        .arguments = table(arguments);
    let worker = document.consumers().next().map(|(id, ..)| id);
    if let Some((worker, reaction)) = worker.zip(reaction) {
        let worker = document
            .node_mut(worker)
            .and_then(Node::consumer_mut)
            .unwrap();
        (worker.auto_ack, worker.reaction) = (false, reaction);
    }
    (document, queue)
}

fn publish(key: &str, mandatory: bool) -> Input {
    let draft = Draft {
        exchange: "x".into(),
        routing_key: key.into(),
        mandatory,
        ..Draft::default()
    };
    Input::Publish {
        producer: None,
        draft,
    }
}

fn run(document: Document, inputs: &[Input]) -> Sim {
    let mut sim = Sim::new(Rc::new(document));
    for input in inputs {
        sim.input(input.clone()).unwrap();
        assert!(sim.advance(sim.now() + 60_000, 10_000));
    }
    sim
}

fn told(arguments: &str, reaction: Option<Reaction>, inputs: &[Input]) -> String {
    let mut lines = vec![format!("q{arguments}")];
    for entry in run(drawing(arguments, reaction).0, inputs).log() {
        lines.push(format!("{:?}: {}", tone(entry), describe(entry)));
        if let LogEvent::Lost { loss, .. } = entry.what {
            lines.push(format!("  {}", remedy(loss)));
        }
    }
    lines.join("\n") + "\n"
}

#[test]
fn journeys() {
    let sent = [publish("k", false)];
    let logs = [
        told("{}", Some(Reaction::Ack), &sent),
        told(
            r#"{"x-dead-letter-exchange": "dlx"}"#,
            Some(Reaction::Reject),
            &sent,
        ),
        told("{}", None, &[publish("other", true)]),
    ];
    assert_snapshot!(logs.join("\n"));
}

#[test]
fn losses() {
    let sent = [publish("k", false)];
    let logs = [
        told("{}", None, &[publish("other", false)]),
        told("{}", Some(Reaction::Reject), &sent),
        told(r#"{"x-message-ttl": 10}"#, None, &sent),
        told(
            r#"{"x-message-ttl": 10, "x-dead-letter-exchange": "missing"}"#,
            None,
            &sent,
        ),
        told(
            r#"{"x-message-ttl": 10, "x-dead-letter-exchange": "x"}"#,
            None,
            &sent,
        ),
        told(r#"{"x-max-length": 0}"#, None, &sent),
        told(
            r#"{"x-max-length": 0, "x-overflow": "reject-publish"}"#,
            None,
            &sent,
        ),
        told(
            r#"{"x-queue-type": "quorum", "x-delivery-limit": 1}"#,
            Some(Reaction::Requeue),
            &sent,
        ),
        told(r#"{"x-expires": 5000}"#, None, &sent),
        told(
            "{}",
            None,
            &[publish("k", false), Input::Purge(drawing("{}", None).1)],
        ),
        told("{}", None, &[publish("k", false), Input::RestartBroker]),
    ];
    assert_snapshot!(logs.join("\n"));
}

#[test]
fn the_log_is_searched_by_words_or_by_message() {
    let sim = run(
        drawing("{}", None).0,
        &[publish("k", false), publish("other", false)],
    );
    let found = |search: &str| -> Vec<_> {
        let entries = sim.log().filter(|entry| is_found(entry, search));
        entries.map(|entry| entry.serial.unwrap()).collect()
    };
    assert_eq!(found(" OTHER published"), [2]);
    assert_eq!(found("#1"), [1, 1, 1]);
    assert_eq!(found("").len(), sim.log().len());
}
