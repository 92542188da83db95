use serde_json::{Value as Json, json};

use crate::broker::Value;
use crate::document::saved::Fields;
use crate::document::{Node, Reaction};
use crate::lesson::*;
use crate::testing::draw;

fn grade(goal: Json, drawing: Document) -> Result<(), Failure> {
    let task = Task {
        is_fix: false,
        goals: vec![Goal::read(Fields::new(&goal, String::new()).unwrap()).unwrap()],
        hints: Vec::new(),
        solution: Rc::new(draw("x:topic; app >> x house.garage.door")),
        offer_solution: true,
    };
    task.grade(&drawing.clone(), &Rc::new(drawing))
}

#[test]
fn a_topic_goal_holds_over_every_key_whatever_the_shape() {
    for (drawing, expected) in [
        ("x:topic; x -[#.light]-> q", ""),
        ("x:topic; x -[light]-> q; x -[*.#.light]-> q", ""),
        ("x:fanout; y:topic; x -[]-> y; y -[#.light]-> q", ""),
        (
            "x:topic; y:topic; x -[*.#]-> y; y -[#.light]-> q; y -[#]-> x",
            "",
        ),
        (
            "x:topic; x -[#]-> q",
            "also lets `house.garage.door` through to the queue `q`",
        ),
        (
            "x:topic; x -[*.#.light]-> q",
            "`q` should get the key `light`, but",
        ),
        (
            "x:topic; x -[#.light]-> q; x -[a.b.c.d]-> q",
            "lets `a.b.c.d`",
        ),
        (
            "x:topic; y:topic; x -[#.light]-> y; y -[*]-> q",
            ".light`, but does not",
        ),
        (
            "x:direct; x -[light]-> q; x -[#.light]-> q",
            ".light`, but does not",
        ),
        ("x:topic; x -[#.light]-> p", "no queue named `q`"),
        ("y:topic; y -[#.light]-> q", "`x`"),
    ] {
        let goal = json!({"exchange": "x", "queues": {"q": ["#.light"]}});
        let message = grade(goal, draw(drawing)).err().map(|it| it.message);
        assert_eq!(message.is_none(), expected.is_empty(), "{drawing}");
        let message = message.unwrap_or_default();
        assert!(message.contains(expected), "{drawing}: {message}");
    }
}

#[test]
fn a_failure_comes_with_the_message_that_shows_it() {
    let goal = json!({"exchange": "x", "queues": {"q": ["#.light"]}});
    let failure = grade(goal, draw("x:topic; x -[#]-> q")).unwrap_err();
    let draft = failure.script.only_message().unwrap();
    assert_eq!(&*draft.routing_key, "house.garage.door");
}

#[test]
fn a_header_that_is_merely_present_is_told_from_one_that_is_equal() {
    let mut drawing = draw("x:headers; x -[]-> q");
    let id = *drawing.bindings.keys().next().unwrap();
    drawing
        .binding_mut(id)
        .unwrap()
        .arguments
        .insert("room", Value::Void);
    let goal = json!({"exchange": "x", "queues": {"q": [{"room": "other"}]}});
    let message = grade(goal, drawing).unwrap_err().message;
    assert!(message.contains("also lets"), "{message}");
}

#[test]
fn too_many_combinations_are_refused_rather_than_passed() {
    let mut drawing = draw("x:headers; x -[]-> q");
    let id = *drawing.bindings.keys().next().unwrap();
    for n in 0..40 {
        drawing
            .binding_mut(id)
            .unwrap()
            .arguments
            .insert(&format!("h{n}"), Value::Int(1));
    }
    let goal = json!({"exchange": "x", "queues": {"q": []}});
    let message = grade(goal, drawing).unwrap_err().message;
    assert!(message.contains("too many ways"), "{message}");
}

#[test]
fn an_endless_requeue_ends_in_a_message() {
    let mut drawing = draw("q => c");
    drawing.settings.travel_ms = 0;
    let (id, ..) = drawing.consumers().next().unwrap();
    let consumer = drawing.node_mut(id).and_then(Node::consumer_mut).unwrap();
    (consumer.auto_ack, consumer.reaction) = (false, Reaction::Requeue);
    let script = json!([{"publish": {"routing_key": "q"}}, {"wait": 600_000}]);
    let goal = json!({"script": script, "expect": [{"count": "held", "is": 1}]});
    let message = grade(goal, drawing).unwrap_err().message;
    assert!(message.contains("too much work"), "{message}");
}

#[test]
fn each_count_has_its_own_total() {
    let goal = json!({
        "script": [{"publish": {"exchange": "x"}, "times": 3}],
        "expect": [{"count": "enqueued", "is": 6}, {"count": "used", "is": 2},
            {"count": "enqueued", "at": "p", "is": 3}, {"count": "enqueued", "is": 7}],
    });
    let failure = grade(goal, draw("x:fanout; x -[]-> p; x -[]-> q")).unwrap_err();
    assert!(failure.message.contains("Wanted: 7") && failure.message.ends_with("Got: 6."));
}
