use super::*;

const WORKING: &str = "x:topic; x -[#.light]-> q";

#[test]
fn a_task_checks_its_messages_or_every_key() {
    for derive in ["messages", "keys"] {
        let exercise = make(WORKING, "x:topic; q", derive);
        assert!(passes(
            &exercise,
            "x:topic; x -[#.#.light]-> q; x -[#]-> spare"
        ));
        assert!(!passes(&exercise, "x:topic; x -[#]-> q"));
        assert_eq!(
            passes(&exercise, "x:topic; x -[*.*.light]-> q"),
            derive == "messages"
        );
        assert_eq!(exercise.lesson.source["amqp_lesson"], 1);
    }
}

#[test]
fn a_missing_consumer_may_be_supplied_under_any_name() {
    let exercise = make(
        "x:fanout; x -[]-> q; q => c",
        "x:fanout; x -[]-> q",
        "messages",
    );
    assert!(passes(&exercise, "x:fanout; x -[]-> q; q => one; q => two"));
    assert_eq!(exercise.lesson.steps[0].tools, ["consumer"]);
}

#[test]
fn a_hash_must_share_among_all_its_queues_by_their_weights_in_any_order() {
    let hash = |rest: &str| format!("x:x-consistent-hash; {rest}");
    let exercise = make(&hash("x -[1]-> a; x -[1]-> b"), &hash("a; b"), "keys");
    // An exercise from the first release has only the goals for single messages.
    let mut released = exercise.clone();
    let Activity::Build(task) = &mut released.lesson.steps[0].activity else {
        panic!("it is a task");
    };
    task.goals.retain(|goal| matches!(goal, Goal::Delivery(_)));
    let sealed = super::super::seal::seal(&exercise).unwrap();
    for exercise in [&exercise, &released, &sealed] {
        assert!(passes(exercise, &hash("x -[1]-> b; x -[1]-> a")));
        assert!(passes(exercise, &hash("x -[5]-> b; x -[5]-> a")));
        assert!(!passes(exercise, &hash("x -[1]-> a; b")));
        assert!(!passes(exercise, "x:fanout; x -[]-> a; b"));
        assert!(!passes(exercise, "x:fanout; x -[]-> a; x -[]-> b"));
    }
    assert!(!passes(&exercise, &hash("x -[2]-> a; x -[1]-> b")));
}

#[test]
fn the_review_names_what_is_wrong_with_each_step() {
    let (broken, working, silent) = (drawn("x:topic; q"), drawn(WORKING), draw(WORKING));
    let door = json!({"message": {"exchange": "x", "routing_key": "door"}, "reaches": ["q"]});
    for (change, expected) in [
        (json!({"drawing": 1}), "already solved at the start"),
        (
            json!({"goals": [door]}),
            "Its solution fails. The queue `q` should get",
        ),
        (json!({"solution": 2}), "producers' messages"),
        (json!({"derive": "none"}), "Nothing is checked"),
        (json!({"text": " "}), "Write its text"),
        (
            json!({"points_at": ["gone"]}),
            "`gone`, which is not in its drawing",
        ),
        (json!({"kind": "predict"}), "Add the message"),
        (
            json!({"kind": "watch", "script": [{"crash": "c"}]}),
            "no consumer named `c`",
        ),
        (
            json!({"kind": "watch", "script": [{"wait": -1}]}),
            "cue 1 of this step",
        ),
    ] {
        let mut step = task_step("messages");
        step.as_object_mut()
            .unwrap()
            .extend(change.as_object().unwrap().clone());
        let review = review(
            &[&broken, &working, &silent],
            json!([task_step("keys"), step]),
        );
        let problem = &review["problems"][0];
        assert!(
            problem[0] == 1 && problem[1].as_str().unwrap().contains(expected),
            "{problem}"
        );
    }
}

#[test]
fn a_tour_holds_its_drawing_once_and_says_what_a_prediction_comes_to() {
    let message = json!([{"publish": {"exchange": "x", "routing_key": "a.light"}}]);
    let steps = json!([
        {"kind": "watch", "text": "Here.", "points_at": ["x"], "hints": ["Left from a task."]},
        {"kind": "predict", "script": message},
    ]);
    let review = review(&[&drawn(WORKING)], steps);
    let lesson = reviewed(&review).lesson;
    assert_eq!(review["notes"][1], json!(["The right answer is `q`."]));
    assert_eq!(lesson.source["amqp_lesson"], 2);
    assert!(lesson.steps[0].is_reading() && !lesson.has_solutions());
    assert_eq!(
        lesson.steps[0].pointed_in(&lesson.steps[0].drawing).len(),
        1
    );
    assert!(Rc::ptr_eq(
        &lesson.steps[0].drawing,
        &lesson.steps[1].drawing
    ));
}

#[test]
fn an_answer_travels_in_a_link_with_its_tries_and_without_a_mark() {
    let made = make(WORKING, "x:topic; q", "keys");
    let drawing = drawn(WORKING);
    let mut answer = Answer {
        name: "Pupil 7".into(),
        attempts: vec![Attempt::Drew(drawing.clone())],
        efforts: vec![Effort {
            tries: 3,
            shown: true,
            right: true,
        }],
    };
    let mut handed_in = made.answered(&answer, &drawing);
    let (seen, read) = by_link(&handed_in);
    answer.efforts[0].right = false;
    assert_eq!((&seen.code, read), (&made.code, Some(answer)));
    assert!(to_link(&handed_in).starts_with("#v2.") && to_link(&made.blank()).starts_with("#v1."));

    let json = Rc::make_mut(handed_in.exercise.as_mut().unwrap());
    json["steps"][0]["goals"] = json!([{"keep": []}]);
    assert_ne!(by_link(&handed_in).0.code, made.code);
}

/// Whether the editor's form has a control for each field of `value`, all the way down.
fn assert_editable(layout: &Json, form: &str, value: &Json) {
    fn controls<'a>(layout: &'a Json, form: &str) -> Vec<&'a Json> {
        let entries = layout[form]
            .as_array()
            .unwrap_or_else(|| panic!("no form {form}"));
        let expand = |entry: &'a Json| match entry.get("key") {
            Some(_) => vec![entry],
            None => controls(layout, entry["form"].as_str().unwrap()),
        };
        entries.iter().flat_map(expand).collect()
    }
    for (name, inner) in value.as_object().unwrap() {
        if ["drawing", "solution", "restart"].contains(&name.as_str()) {
            continue;
        }
        let control = controls(layout, form)
            .into_iter()
            .find(|it| it["key"] == *name);
        let control = control.unwrap_or_else(|| panic!("{form} cannot edit {name}"));
        if let Some(form) = control["form"].as_str() {
            assert_editable(layout, form, inner);
        }
        let kinds = control["kinds"]
            .as_str()
            .map(|name| layout[name].as_array().unwrap());
        for item in kinds.iter().flat_map(|_| inner.as_array().unwrap()) {
            let kind = kinds
                .unwrap()
                .iter()
                .find(|it| item.get(it["has"].as_str().unwrap()).is_some());
            assert_editable(
                layout,
                kind.unwrap()["form"].as_str().unwrap_or_default(),
                item,
            );
        }
    }
}

#[test]
fn the_editor_has_a_control_for_all_that_a_lesson_holds() {
    let layout = serde_json::from_str(include_str!("../../../../www/lessons/editor.json")).unwrap();
    let sample = Lesson::from_text(include_str!("../../tests/every-field.json")).unwrap();
    let course = catalogue()
        .into_iter()
        .map(|it| crate::lesson::tests::load(&it.name));
    for lesson in course.chain([sample]) {
        for step in lesson.source["steps"].as_array().unwrap() {
            assert_editable(&layout, step["kind"].as_str().unwrap(), step);
        }
    }
}
