use serde_json::{Value as Json, json};

use super::{json, task, truth};
use crate::broker::Dialect;
use crate::lesson::answer::carrying;
use crate::lesson::*;

/// Frozen: links that teachers have shared depend on it. Add samples; never edit this one.
const SAMPLE: &str = include_str!("every-field.json");

#[test]
fn the_frozen_sample_means_what_it_always_meant() {
    let carrier = carrying(&Document::default(), json(SAMPLE));
    let (exercise, answer) = Exercise::carried_by(&carrier).unwrap();
    let (steps, answer) = (&exercise.lesson.steps, answer.unwrap());
    assert_eq!(exercise.code, "1E1F-0656");

    let Activity::Watch(script) = &steps[0].activity else {
        panic!("the first step is watched");
    };
    let third = script.drafts().nth(2).unwrap();
    let filled = (&*third.routing_key, &*third.body, third.headers.text("n"));
    assert_eq!(filled, ("3.lights", "3", Some("3")));
    let mut sim = crate::sim::Sim::new(steps[0].drawing.clone());
    assert_eq!(script.start(&mut sim), Ok(3_530));
    assert_eq!(truth(&steps[1]), ["lamp"]);
    assert_eq!(truth(&steps[2]), ["old"]);

    let (start, fix) = (&steps[3].drawing, task(&steps[3]));
    let queues: Vec<&str> = start.queues().map(|(_, node, _)| &*node.name).collect();
    assert_eq!(queues, ["lights", "q1", "none", "q2", "q3"]);
    assert_eq!(start.settings.dialect, Dialect::LavinMq);
    assert_eq!(start.policies.len(), 1);
    assert!(fix.is_fix && !fix.offer_solution);
    assert!(fix.grade(start, start).is_err());
    assert_eq!(fix.grade(start, &fix.solution), Ok(()));

    let marks = steps
        .iter()
        .zip(&answer.attempts)
        .map(|(step, it)| step.mark(it).is_ok());
    assert_eq!(marks.collect::<Vec<_>>(), [true, true, false, true]);
    assert_eq!(&*answer.name, "A learner");
}

#[test]
fn the_frozen_sample_of_version_2_means_what_it_always_meant() {
    let carrier = carrying(
        &Document::default(),
        json(include_str!("every-new-field.json")),
    );
    let (exercise, answer) = Exercise::carried_by(&carrier).unwrap();
    let (steps, answer) = (&exercise.lesson.steps, answer.unwrap());
    assert_eq!(exercise.code, "4287-A3E9");
    assert_eq!(
        (&*steps[0].points_at[0], &*steps[0].tools),
        ("home", &["publish", "log"][..])
    );
    let unshared = steps[1].mark(&Attempt::Drew(steps[1].drawing.clone()));
    assert!(
        unshared
            .unwrap_err()
            .message
            .contains("`b` should get a share")
    );
    assert_eq!(steps[1].mark(&answer.attempts[1]), Ok(()));
    assert!(answer.efforts[1].tries == 2 && answer.efforts[1].shown);
    let too_wide = steps[2].mark(&answer.attempts[2]).unwrap_err().message;
    assert!(too_wide.contains("also lets the key `#`"), "{too_wide}");
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let many = |count: usize, item: Json| Json::Array(vec![item; count]);
    let flood = json!({"publish": {}, "times": 1000});
    let run = json!({"script": [], "expect": [{"count": "held", "is": 0}]});
    for (path, value, expected) in [
        ("/amqp_lesson", json!(3), "newer AMQP Playground"),
        ("/amqp_lesson", json!(null), "`amqp_lesson` of the lesson"),
        ("/steps", json!([]), "at least one step"),
        ("/steps", many(31, json!({})), "the limit is 30"),
        ("/title", json!("x".repeat(4_001)), "at most 4,000 bytes"),
        ("/title", json!("x".repeat(2_000_001)), "2 MB"),
        ("/steps/0/kind", json!("quiz"), "`kind` of step 1"),
        ("/steps/0/script/0", json!({"dance": 1}), "cue 1 of step 1"),
        ("/steps/0/script/1/times", json!(1001), "from 0 to 1,000"),
        ("/steps/0/script", many(2, flood), "at most 1,000 messages"),
        ("/steps/0/script/2/wait", json!(-1), "from 0 to 600,000"),
        ("/steps/1/reasons", json!([]), "`reasons` of step 2"),
        ("/steps/3/goals", json!([]), "at least one goal"),
        ("/steps/3/goals", many(21, run), "at most 20"),
        ("/steps/3/goals/2", json!({"keep": [], "kep": 1}), "`kep`"),
        (
            "/steps/3/goals/1/queues",
            json!({"q": 1}),
            "goal 2 of step 4",
        ),
        ("/steps/3/solution", json!(null), "`solution` of step 4"),
        (
            "/steps/3/drawing/remove/0/name",
            json!("x"),
            "`remove` needs",
        ),
        ("/steps/3/drawing/stack/count", json!(1999), "2,000 nodes"),
        (
            "/steps/3/solution/unbind/0/source",
            json!("x"),
            "no binding",
        ),
        (
            "/drawing/bindings/0/source",
            json!("x"),
            "drawing of the lesson",
        ),
        (
            "/drawing/nodes",
            many(2_001, json!({"kind": "house"})),
            "In the drawing",
        ),
    ] {
        let mut lesson = json(SAMPLE);
        *lesson.pointer_mut(path).unwrap() = value;
        let message = Lesson::read(&lesson).unwrap_err().0;
        assert!(message.contains(expected), "{path}: {message}");
    }
}

fn paths(json: &Json, path: String, found: &mut Vec<String>) {
    for (name, inner) in json.as_object().into_iter().flatten() {
        paths(inner, format!("{path}/{name}"), found);
    }
    for (index, inner) in json.as_array().into_iter().flatten().enumerate() {
        paths(inner, format!("{path}/{index}"), found);
    }
    found.push(path);
}

#[test]
fn any_value_in_any_place_is_refused_or_graded() {
    let mut found = Vec::new();
    paths(&json(SAMPLE), String::new(), &mut found);
    let (mut opened, mut refused) = (0, 0);
    for path in found {
        for value in [json!(null), json!(0), json!("x"), json!([]), json!({})] {
            let mut lesson = json(SAMPLE);
            *lesson.pointer_mut(&path).unwrap() = value;
            match Exercise::carried_by(&carrying(&Document::default(), lesson)) {
                Ok((exercise, answer)) => {
                    let attempts = answer.unwrap_or_default().attempts;
                    let steps = exercise.lesson.steps.iter().zip(&attempts);
                    steps.for_each(|(step, attempt)| drop(step.mark(attempt)));
                    opened += 1;
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(opened > 100 && refused > 100);
}

#[test]
fn the_manual_opens_with_an_exercise_that_works() {
    let manual = include_str!("../../../docs/lesson-format.md");
    let example = manual.split("```").nth(1).unwrap().strip_prefix("json");
    let carrier = crate::document::saved::from_text(example.unwrap()).unwrap();
    let (exercise, _) = Exercise::carried_by(&carrier.document).unwrap();
    let step = &exercise.lesson.steps[0];
    assert!(task(step).grade(&step.drawing, &step.drawing).is_err());
    assert_eq!(
        task(step).grade(&step.drawing, &task(step).solution),
        Ok(())
    );
}
