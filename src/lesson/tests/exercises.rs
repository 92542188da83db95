use serde_json::json;

use super::task;
use crate::document::link::{from_link, to_link};
use crate::lesson::*;
use crate::testing::draw;

const SENT: &str = "app >> x house.garage.light On; app >> x house.garage.door Open";

fn drawn(topology: &str) -> Rc<Document> {
    Rc::new(draw(&format!("{topology}; {SENT}")))
}

fn make(working: &str, start: &str, every_key: bool) -> Result<Exercise, String> {
    let recipe = Recipe {
        task: "Make it work.".into(),
        hints: " First.\r\n\r\nSecond.".into(),
        every_key,
        ..Recipe::default()
    };
    recipe.make(&drawn(working), &drawn(start))
}

fn passes(exercise: &Exercise, topology: &str) -> bool {
    exercise.lesson.steps[0]
        .mark(&Attempt::Drew(drawn(topology)))
        .is_ok()
}

fn by_link(document: &Document) -> (Exercise, Option<Answer>) {
    Exercise::carried_by(&from_link(&to_link(document)).unwrap().document).unwrap()
}

#[test]
fn an_exercise_checks_its_messages_or_every_key() {
    for every_key in [false, true] {
        let exercise = make("x:topic; x -[#.light]-> q", "x:topic; q", every_key).unwrap();
        let hints = &task(&exercise.lesson.steps[0]).hints;
        assert_eq!(hints, &["First.".into(), "Second.".into()]);
        assert!(passes(
            &exercise,
            "x:topic; x -[#.#.light]-> q; x -[#]-> spare"
        ));
        assert!(!passes(&exercise, "x:topic; x -[#]-> q"));
        assert_eq!(passes(&exercise, "x:topic; x -[*.*.light]-> q"), !every_key);
    }
}

#[test]
fn a_missing_consumer_may_be_supplied_under_any_name() {
    let exercise = make("x:fanout; x -[]-> q; q => c", "x:fanout; x -[]-> q", false).unwrap();
    assert!(passes(&exercise, "x:fanout; x -[]-> q; q => one; q => two"));
}

#[test]
fn the_order_of_binding_to_a_hash_exchange_is_free() {
    let hash = |rest: &str| format!("x:x-consistent-hash; {rest}");
    let exercise = make(&hash("x -[1]-> a; x -[1]-> b"), &hash("a; b"), true).unwrap();
    assert!(passes(&exercise, &hash("x -[1]-> b; x -[1]-> a")));
    assert!(!passes(&exercise, "x:fanout; x -[]-> a; x -[]-> b"));
}

#[test]
fn an_exercise_needs_messages_and_something_to_do() {
    let working = "x:topic; x -[#.light]-> q";
    let refusal = make(working, working, true).unwrap_err();
    assert!(refusal.contains("already passes"), "{refusal}");
    let refusal = expected_deliveries(&Rc::new(draw(working))).unwrap_err();
    assert!(refusal.contains("producers' messages"), "{refusal}");
    let lines = expected_deliveries(&drawn(working)).unwrap();
    assert_eq!(lines[0], "Sent to `x`, `house.garage.light` reaches `q`.");
}

#[test]
fn an_answer_travels_in_a_link_and_is_marked_afresh() {
    let made = make("x:topic; x -[#.light]-> q", "x:topic; q", true).unwrap();
    let (exercise, answer) = by_link(&made.blank());
    assert_eq!((&exercise.code, answer), (&made.code, None));
    for (pattern, right) in [("#.light", true), ("#", false)] {
        let drawing = drawn(&format!("x:topic; x -[{pattern}]-> q"));
        let answer = Answer {
            name: "Pupil 7".into(),
            attempts: vec![Attempt::Drew(drawing.clone())],
        };
        let mut handed_in = exercise.answered(&answer, &drawing);
        let (seen, read) = by_link(&handed_in);
        assert_eq!((&seen.code, read.as_ref()), (&made.code, Some(&answer)));
        assert_eq!(
            seen.lesson.steps[0].mark(&answer.attempts[0]).is_ok(),
            right
        );

        let json = Rc::make_mut(handed_in.exercise.as_mut().unwrap());
        json["steps"][0]["goals"] = json!([{"keep": []}]);
        assert_ne!(by_link(&handed_in).0.code, made.code);
    }
}
