mod drafts;
mod sealing;
mod sheets;

use std::rc::Rc;

use serde_json::{Value as Json, json};

use crate::document::link::{from_link, to_link};
use crate::document::{Document, saved};
use crate::lesson::*;
use crate::testing::draw;

const SENT: &str = "app >> x house.garage.light On; app >> x house.garage.door Open";

fn drawn(topology: &str) -> Rc<Document> {
    Rc::new(draw(&format!("{topology}; {SENT}")))
}

fn ask(request: Json) -> Json {
    serde_json::from_str(&super::run(&request.to_string()).unwrap()).unwrap()
}

fn review(drawings: &[&Document], steps: Json) -> Json {
    let drawings: Vec<Json> = drawings.iter().map(|it| saved::to_json(it)).collect();
    ask(json!({"review": {"title": "Lights", "drawings": drawings, "steps": steps}}))
}

fn reviewed(review: &Json) -> Exercise {
    assert_eq!(review["problems"], json!([]));
    let carrier = saved::restore(&review["exercise"]).unwrap().document;
    Exercise::carried_by(&carrier).unwrap().0
}

fn task_step(derive: &str) -> Json {
    json!({"kind": "build", "text": "Make it work.", "drawing": 0, "solution": 1, "derive": derive})
}

fn make(solution: &str, start: &str, derive: &str) -> Exercise {
    reviewed(&review(
        &[&drawn(start), &drawn(solution)],
        json!([task_step(derive)]),
    ))
}

fn passes(exercise: &Exercise, topology: &str) -> bool {
    let attempt = Attempt::Drew(drawn(topology));
    exercise.lesson.steps[0].mark(&attempt).is_ok()
}

fn by_link(document: &Document) -> (Exercise, Option<Answer>) {
    Exercise::carried_by(&from_link(&to_link(document)).unwrap().document).unwrap()
}
