//! A running broker's figures, and a message pasted from one.

use std::rc::Rc;

use serde_json::json;

use crate::api::{Whole, read_whole};
use crate::document::{Document, Id};
use crate::editor::{Action, Editor, Emphasis, Live};

const BROKER: &str = "http://localhost:15672";

fn opened() -> Editor {
    let binding =
        |source, key, queue| json!({"source": source, "routing_key": key, "destination": queue});
    let definitions = json!({
        "exchanges": [{"name": "orders", "vhost": "shop", "type": "topic"}, {"name": "retry", "type": "fanout"}],
        "queues": [{"name": "work", "arguments": {"x-dead-letter-exchange": "retry"}}, {"name": "wait"}, {"name": "audit"}],
        "bindings": [binding("orders", "order.#", "work"), binding("orders", "#", "audit")],
    });
    let Ok(Whole::Definitions(mut import)) = read_whole(&definitions.to_string()) else {
        panic!("these are definitions");
    };
    import.file = BROKER.into();
    import.tidy();
    let mut editor = Editor::new(Document::clone(import.drawing()));
    editor.apply(Action::Imported(Some(import))).unwrap();
    let figures = json!({
        "queues": {"work": {"ready": 5, "unacked": 2, "consumers": 1}, "wait": {}, "audit": {"ready": 9, "consumers": 1}, "new": {}},
        "exchanges": {"orders": {"incoming": 40}, "": {"incoming": 2}, "retry": {}},
    });
    let (broker, vhost, figures) = (BROKER.into(), "shop".into(), Rc::new(figures));
    editor
        .apply(Action::Live(Live {
            broker,
            vhost,
            figures,
            problem: None,
        }))
        .unwrap();
    editor
}

fn queue(editor: &Editor, name: &str) -> Id {
    editor.document().queue_named(name).unwrap()
}

#[test]
fn figures_belong_to_the_brokers_own_drawing_alone() {
    let mut editor = opened();
    let (live, document) = (editor.live().unwrap(), editor.document().clone());
    assert_eq!(
        live.backlogs(&document),
        [(9, queue(&editor, "audit")), (7, queue(&editor, "work"))]
    );
    assert_eq!(
        live.of(&document.nodes[&queue(&editor, "wait")])
            .unwrap()
            .ready,
        None
    );
    assert_eq!(live.undrawn(&document), 1);
    editor
        .apply(Action::Open(Document::clone(&document)))
        .unwrap();
    assert!(editor.connection.is_some() && editor.live().is_none());
    assert_eq!(editor.depth(queue(&editor, "work")), 0);
}

#[test]
fn rates_and_consumers_are_taken_once_however_often_they_are_asked_for() {
    let mut editor = opened();
    for _ in 0..2 {
        editor.apply(Action::TakeRates).unwrap();
        let rates: Vec<f64> = editor.document().producers().map(|it| it.2.rate).collect();
        assert_eq!(rates, [40.0, 2.0]);
    }
    let listed = json!([{"queue": "work", "auto_ack": false, "prefetch": 20}, {"queue": "gone"}]);
    editor.apply(Action::TakeConsumers(listed.clone())).unwrap();
    let said = &editor.screen.notice.as_ref().unwrap().text;
    assert!(
        said.contains("Drew 1 consumer") && said.contains("Those of 1 queue could not"),
        "{said}"
    );
    assert!(editor.apply(Action::TakeConsumers(listed)).is_err());
    let drawn: Vec<_> = editor
        .document()
        .consumers()
        .map(|it| (it.2.auto_ack, it.2.prefetch))
        .collect();
    assert_eq!(drawn, [(false, 20)]);
}

#[cfg(feature = "tools")]
#[test]
fn a_pasted_message_lights_its_own_way_and_says_where_the_drawing_differs() {
    let mut editor = opened();
    let read =
        crate::interop::message::read(include_str!("../../interop/message/samples/api.json"));
    editor.apply(Action::Tell(read.unwrap().unwrap())).unwrap();
    assert_eq!(&*editor.composer.draft.routing_key, "work");
    let lit = ["work", "wait", "audit"].map(|name| editor.highlight().node(queue(&editor, name)));
    assert_eq!(lit, [Emphasis::Hit, Emphasis::Hit, Emphasis::Dim]);
    let story = editor.screen.story.as_ref().unwrap();
    let mismatches: Vec<_> = story
        .steps
        .iter()
        .map(|it| it.mismatch(editor.routes()))
        .collect();
    assert_eq!(
        mismatches,
        [
            None,
            Some("The drawing does not route it to `wait`.".into()),
            None
        ]
    );
    editor
        .apply(Action::Publish(story.original.clone().unwrap()))
        .unwrap();
    assert!(editor.screen.story.is_none());
}
