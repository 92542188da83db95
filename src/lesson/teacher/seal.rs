//! An exercise without its solutions, under the same code and graded alike.

use serde_json::{Value as Json, json};

use super::draft::leave_out_inherited;
use super::rules;
use crate::document::Document;
use crate::document::json::items;
use crate::document::link::{from_link, to_link};
use crate::lesson::answer::{bare, carrying, checksum};
use crate::lesson::goal::Wanted;
use crate::lesson::grade::DeclaredDrawing;
use crate::lesson::read::{MARKER, SEALED};
use crate::lesson::{Exercise, Goal, Step, Task};

/// Gives the sealed `link`, and in sentences what stays `readable` in it.
pub fn offer(link: &str) -> Result<Json, String> {
    let carrier = from_link(link).map_err(|error| error.0)?.document;
    let (exercise, _) = Exercise::carried_by(&carrier).map_err(|error| error.0)?;
    let link = to_link(&seal(&exercise)?.blank());
    Ok(json!({"link": link, "readable": readable(&exercise)}))
}

pub fn seal(exercise: &Exercise) -> Result<Exercise, String> {
    let lesson = &exercise.lesson;
    let mut steps = items(&lesson.source["steps"]).to_vec();
    for (json, step) in steps.iter_mut().zip(&lesson.steps) {
        json["drawing"] = bare(&step.drawing);
        if let Some(task) = step.task() {
            seal_task(json, step, task);
        }
    }
    let first = bare(&lesson.steps[0].drawing);
    leave_out_inherited(&first, &mut steps);
    let mut source = json!({MARKER: 2, "title": &*lesson.title, "drawing": first, "steps": steps});
    source[SEALED] = (checksum(&source) ^ checksum(&lesson.source)).into();

    let cannot = |why: &str| format!("This exercise cannot be graded without its solution. {why}");
    let read = Exercise::carried_by(&carrying(&Document::default(), source));
    let (sealed, _) = read.map_err(|error| cannot(&error.0))?;
    // The rules are compared with the solution over every message, so they ask exactly what it does.
    for (at, (step, original)) in sealed.lesson.steps.iter().zip(&lesson.steps).enumerate() {
        if let Some(task) = step.task() {
            let graded = task.grade(&step.drawing, original.leaves());
            graded.map_err(|it| cannot(&format!("In step {}: {}", at + 1, it.message)))?;
        }
    }
    Ok(sealed)
}

/// Writes out all that the step took from its solution.
fn seal_task(json: &mut Json, step: &Step, task: &Task) {
    let solution = DeclaredDrawing::new(&task.solution);
    for (at, goal) in task.goals.iter().enumerate() {
        let json = &mut json["goals"][at];
        match goal {
            Goal::Delivery(goal)
                if !goal.one_of.is_empty() && solution.left_out(goal).is_none() =>
            {
                json["shared"] = true.into();
            }
            Goal::EveryKey(goal) => {
                let mut rules = rules::from_exchange(solution.routes(), &goal.exchange);
                for (name, _) in goal.queues.iter().filter(|it| it.1 == Wanted::AsInSolution) {
                    json["queues"][&**name] = rules.remove(name).unwrap_or_default().into();
                }
            }
            _ => {}
        }
    }
    if !step.tools.is_empty() {
        json["tools"] = step.tools.clone().into();
    }
    if let Some(fields) = json.as_object_mut() {
        fields.retain(|name, _| name != "solution" && name != "offer_solution");
    }
}

fn readable(exercise: &Exercise) -> Vec<String> {
    let steps = &exercise.lesson.steps;
    let mut said = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        let solves = |other: &Step| {
            let task = step.task();
            task.is_some_and(|task| task.grade(&step.drawing, &other.drawing).is_ok())
        };
        if let Some(other) = steps.iter().position(solves) {
            said.push(format!(
                "A solution of step {}: step {} starts from one, for all to see.",
                at + 1,
                other + 1
            ));
        }
    }
    said.push("Every hint, and the text that follows each step.".into());
    said.push("What is checked: the messages, and which queues must get them.".into());
    let mut goals = steps
        .iter()
        .filter_map(Step::task)
        .flat_map(|task| &task.goals);
    if goals.any(|goal| matches!(goal, Goal::EveryKey(_))) {
        said.push("Where every key is checked, the patterns or headers that each queue must get. In a simple task, that is the answer.".into());
    }
    if steps
        .iter()
        .any(|step| step.is_graded() && step.task().is_none())
    {
        said.push(
            "The answer to a prediction, by playing it once and opening the link again.".into(),
        );
    }
    said
}
