use super::super::seal::seal;
use super::*;
use crate::lesson::answer::carrying;
use crate::lesson::tests::{load, mutants};

#[test]
fn a_sealed_link_has_the_same_code_and_no_solution() {
    let made = make(
        "x:topic; x -[#.light]-> q; q => secret",
        "x:topic; q",
        "messages",
    );
    let offer = ask(json!({"seal": to_link(&made.blank())}));
    let mut carrier = from_link(offer["link"].as_str().unwrap()).unwrap().document;
    let text = saved::to_text(&carrier);
    assert!(
        ["solution", "secret", "#.light"]
            .iter()
            .all(|it| !text.contains(it)),
        "{text}"
    );
    let (sealed, _) = Exercise::carried_by(&carrier).unwrap();
    assert_eq!(sealed.code, made.code);
    assert!(
        !sealed.lesson.has_solutions() && !sealed.lesson.steps[0].task().unwrap().offer_solution
    );
    assert_eq!(sealed.lesson.steps[0].tools, ["consumer"]);
    assert!(
        passes(&sealed, "x:topic; x -[#.light]-> q; q => mine") && !passes(&sealed, "x:topic; q")
    );

    Rc::make_mut(carrier.exercise.as_mut().unwrap())["steps"][0]["goals"] = json!([{"keep": []}]);
    assert_ne!(by_link(&carrier).0.code, made.code);
}

#[test]
fn a_chain_is_still_graded_over_every_key() {
    let chain = |second: &str| format!("x:topic; y:topic; x -[house.#]-> y; y -[{second}]-> q");
    let sealed = seal(&make(&chain("#.light"), "x:topic; q", "keys")).unwrap();
    assert!(passes(&sealed, "x:topic; x -[house.#.light]-> q"));
    for wrong in [
        "x:topic; x -[#.light]-> q",
        &chain("*.*.light"),
        &(chain("#.light") + "; x -[a]-> q"),
    ] {
        assert!(!passes(&sealed, wrong), "{wrong}");
    }
}

#[test]
fn every_lesson_of_the_course_grades_alike_once_sealed() {
    for listing in catalogue() {
        let source = Json::clone(&load(&listing.name).source);
        let (exercise, _) = Exercise::carried_by(&carrying(&Document::default(), source)).unwrap();
        let sealed = seal(&exercise).unwrap();
        assert_eq!(sealed.code, exercise.code);
        for (step, copy) in exercise.lesson.steps.iter().zip(&sealed.lesson.steps) {
            assert_eq!((&step.drawing, &step.tools), (&copy.drawing, &copy.tools));
            // The other goals are the same on both sides.
            let Some(task) = step
                .task()
                .filter(|it| it.goals.iter().any(Goal::needs_solution))
            else {
                continue;
            };
            for (label, drawing) in mutants(&step.drawing, &task.solution) {
                let attempt = Attempt::Drew(drawing);
                assert_eq!(
                    step.mark(&attempt).is_ok(),
                    copy.mark(&attempt).is_ok(),
                    "{label}"
                );
            }
        }
    }
}

#[test]
fn the_offer_says_when_a_later_step_gives_a_solution_away() {
    let (start, solution) = (drawn("x:topic; q"), drawn("x:topic; x -[#.light]-> q"));
    let after = json!({"kind": "watch", "text": "Done.", "drawing": 1});
    let made = reviewed(&review(
        &[&start, &solution],
        json!([task_step("keys"), after]),
    ));
    let readable = ask(json!({"seal": to_link(&made.blank())}))["readable"].to_string();
    assert!(readable.contains("solution of step 1: step 2") && readable.contains("patterns"));
}
