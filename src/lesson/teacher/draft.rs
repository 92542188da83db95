//! A lesson in the making: written out in the lesson format, and looked over before it is shared.
//!
//! A draft is `{title, drawings, steps}`. Its steps are those of the format, but name their
//! `drawing` and `solution` by place in `drawings`, and keep the fields of kinds that they once had.

use std::rc::Rc;

use serde_json::{Value as Json, json};

use super::derive;
use crate::document::json::{items, words};
use crate::document::{Document, code, list, saved};
use crate::lesson::answer::carrying;
use crate::lesson::read::MARKER;
use crate::lesson::{Activity, Exercise, Goal, Lesson, Step};

const COMMON: [&str; 6] = ["kind", "title", "text", "after", "points_at", "tools"];

/// Gives `exercise`, the drawing that carries the lesson, if it can be read at all; `problems`,
/// each as its step's place and a sentence; and for each step `notes` on what counts as right.
pub fn review(draft: &Json) -> Json {
    let (mut steps, mut problems, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (at, fields) in items(&draft["steps"]).iter().enumerate() {
        let (mut faults, mut said) = (Vec::new(), Vec::new());
        match written(fields, &draft["drawings"]) {
            Ok((json, step)) => {
                look_over(&step, &mut faults, &mut said);
                steps.push(json);
            }
            Err(fault) => faults.push(fault),
        }
        problems.extend(faults.into_iter().map(|fault| json!([at, fault])));
        notes.push(said);
    }
    let mut exercise = Json::Null;
    if steps.len() == notes.len() {
        match carrier(&draft["title"], steps) {
            Ok(carrier) => exercise = saved::to_json(&carrier),
            Err(fault) => problems.push(json!([null, fault])),
        }
    }
    json!({"exercise": exercise, "problems": problems, "notes": notes})
}

/// The step with whole drawings, and as it then reads.
fn written(fields: &Json, drawings: &Json) -> Result<(Json, Step), String> {
    let drawing = |name: &str| &drawings[fields[name].as_u64().unwrap_or(0) as usize];
    let own: &[&str] = match words(&fields["kind"]) {
        "watch" => &["script"],
        "predict" if items(&fields["script"]).is_empty() => {
            return Err("Add the message that the question is about.".into());
        }
        "predict" => &["script", "ask", "reasons"],
        _ => &["goals", "hints", "offer_solution"],
    };
    let mut json = json!({"drawing": drawing("drawing")});
    for name in COMMON.iter().chain(own) {
        if !fields[name].is_null() && fields[name] != json!([]) {
            json[name] = fields[name].clone();
        }
    }
    if own.contains(&"goals") {
        json["solution"] = drawing("solution").clone();
        let mut goals = items(&fields["goals"]).to_vec();
        let mut counts = goals.iter().flat_map(|goal| items(&goal["expect"]));
        if counts.any(|it| it["is"].is_u64() && (it["least"].is_u64() || it["most"].is_u64())) {
            return Err(
                "A count is either exact or has bounds. Empty “Exactly”, or the bounds.".into(),
            );
        }
        if let derived @ ("messages" | "keys") = words(&fields["derive"]) {
            let solution = saved::restore(&json["solution"]).map_err(|error| error.0)?;
            goals.extend(derive::goals(
                &Rc::new(solution.document),
                derived == "keys",
            )?);
        }
        if goals.is_empty() {
            return Err("Nothing is checked yet. Add a goal.".into());
        }
        json["goals"] = goals.into();
    }
    let alone = Lesson::read(&json!({MARKER: 2, "steps": [json]}));
    let mut alone = alone.map_err(|error| error.0.replace(" step 1", " this step"))?;
    Ok((json, alone.steps.remove(0)))
}

fn look_over(step: &Step, faults: &mut Vec<String>, notes: &mut Vec<String>) {
    if step.text.trim().is_empty() && !matches!(step.activity, Activity::Predict(_)) {
        faults.push("Write its text.".into());
    }
    for name in &step.points_at {
        if !step.drawing.nodes.values().any(|node| node.name == *name) {
            faults.push(format!(
                "It points at {}, which is not in its drawing.",
                code(name)
            ));
        }
    }
    match &step.activity {
        Activity::Watch(script) => faults.extend(script.run(&step.drawing, None).err()),
        Activity::Predict(question) => match question.judge(&step.drawing, &[]) {
            Ok(outcomes) if outcomes.is_empty() => {
                faults.push("Its drawing has nothing to mark.".into());
            }
            Ok(outcomes) => {
                let happened = outcomes.iter().filter(|outcome| outcome.happened);
                let names: Vec<String> = happened.map(|outcome| code(&outcome.name)).collect();
                let names = if names.is_empty() {
                    "none of them".into()
                } else {
                    list(&names)
                };
                notes.push(format!("The right answer is {names}."));
            }
            Err(fault) => faults.push(fault),
        },
        Activity::Build(task) => {
            notes.extend(task.goals.iter().map(Goal::describe));
            if let Err(failure) = task.grade(&step.drawing, &task.solution) {
                faults.push(format!("Its solution fails. {}", failure.message));
            }
            if task.grade(&step.drawing, &step.drawing).is_ok() {
                let advice =
                    "It is already solved at the start. Remove or break what students must supply.";
                faults.push(advice.into());
            }
        }
    }
}

fn carrier(title: &Json, mut steps: Vec<Json>) -> Result<Document, String> {
    let first = steps
        .first()
        .map_or(Json::Null, |step| step["drawing"].clone());
    leave_out_inherited(&first, &mut steps);
    let version = if steps.iter().any(needs_version_2) {
        2
    } else {
        1
    };
    let lesson =
        json!({MARKER: version, "title": words(title).trim(), "drawing": first, "steps": steps});
    let read = Exercise::carried_by(&carrying(&Document::default(), lesson));
    Ok(read.map_err(|error| error.0)?.0.blank())
}

/// Takes the `drawing` out of each step that starts from what the one before leaves.
pub fn leave_out_inherited(first: &Json, steps: &mut [Json]) {
    let mut before = first.clone();
    for step in steps {
        let leaves = step.get("solution").unwrap_or(&step["drawing"]).clone();
        if step["drawing"] == std::mem::replace(&mut before, leaves) {
            step.as_object_mut().and_then(|it| it.remove("drawing"));
        }
    }
}

/// A reader of version 1 refuses the fields that it does not know, but not those of a message.
fn needs_version_2(json: &Json) -> bool {
    match json {
        Json::Array(list) => list.iter().any(needs_version_2),
        Json::Object(fields) => fields.iter().any(|(name, inner)| match name.as_str() {
            "points_at" | "tools" | "shared" | "reply_to" => true,
            "drawing" | "solution" => inner["amqp_playground"] != 1,
            "queues" => {
                let rules = inner.as_object().into_iter().flat_map(|it| it.values());
                rules.flat_map(items).any(Json::is_array)
            }
            "headers" | "reasons" => false,
            _ => needs_version_2(inner),
        }),
        _ => false,
    }
}
