//! A lesson from JSON. Version 1 is frozen: `tests/every-field.json` must always open.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Activity, Goal, Lesson, Question, Script, Step, Task, change, limits};
use crate::broker::Text;
use crate::document::json::parse_json;
use crate::document::saved::{Fields, ReadError, too_new};
use crate::document::{Document, code, grouped};

/// The field that marks a lesson, and holds its version.
pub const MARKER: &str = "amqp_lesson";
pub const VERSION: u32 = 1;

impl Lesson {
    pub fn from_text(text: &str) -> Result<Self, ReadError> {
        Self::read(&parse_json(text)?)
    }

    pub fn read(json: &Json) -> Result<Self, ReadError> {
        let mut top = Fields::new(json, "the lesson".into())?;
        match top.whole(MARKER)? {
            Some(version) if version == i64::from(VERSION) => {}
            Some(version) if version > 0 => return Err(too_new("lesson", &version.to_string())),
            _ => return Err(top.must_be(MARKER, "the format's number, 1")),
        }
        if json.to_string().len() > limits::BYTES {
            return Err("This lesson is larger than the limit of 2 MB.".into());
        }
        let title = prose(&mut top, "title")?;
        let mut drawing = change::field(&mut top, "drawing", &Rc::default())?;
        let (mut steps, mut costly) = (Vec::new(), 0);
        for json in top.list("steps", limits::STEPS)? {
            let fields = Fields::new(json, format!("step {}", steps.len() + 1))?;
            let step = step(fields, &drawing)?;
            drawing = match &step.activity {
                Activity::Build(task) => {
                    costly += task.goals.iter().filter(|goal| goal.is_costly()).count();
                    task.solution.clone()
                }
                _ => step.drawing.clone(),
            };
            steps.push(step);
        }
        top.get("answer");
        finish(&top)?;
        if steps.is_empty() {
            return Err(top.must_be("steps", "a list of at least one step"));
        }
        if costly > limits::COSTLY_GOALS {
            let most = limits::COSTLY_GOALS;
            let limit = format!("A lesson has at most {most} goals with `script` or `exchange`.");
            return Err(limit.into());
        }
        Ok(Self { title, steps })
    }
}

fn step(mut fields: Fields, before: &Rc<Document>) -> Result<Step, ReadError> {
    let kind = fields.word("kind", &["watch", "predict", "build", "fix"])?;
    let drawing = change::field(&mut fields, "drawing", before)?;
    let activity = match kind.ok_or_else(|| fields.missing("kind"))? {
        "watch" => Activity::Watch(Script::read(&mut fields)?),
        "predict" => Activity::Predict(Question::read(&mut fields)?),
        kind => Activity::Build(task(&mut fields, &drawing, kind == "fix")?),
    };
    let step = Step {
        title: prose(&mut fields, "title")?,
        text: prose(&mut fields, "text")?,
        after: prose(&mut fields, "after")?,
        drawing,
        activity,
    };
    finish(&fields)?;
    Ok(step)
}

fn task(fields: &mut Fields, start: &Rc<Document>, is_fix: bool) -> Result<Task, ReadError> {
    let mut goals = Vec::new();
    for json in fields.list("goals", limits::GOALS)? {
        let place = format!("goal {} of {}", goals.len() + 1, fields.place);
        goals.push(Goal::read(Fields::new(json, place)?)?);
    }
    if goals.is_empty() {
        return Err(fields.must_be("goals", "a list of at least one goal"));
    }
    fields.required("solution")?;
    Ok(Task {
        is_fix,
        goals,
        hints: texts(fields, "hints", limits::HINTS)?,
        solution: change::field(fields, "solution", start)?,
        offer_solution: fields.flag("offer_solution", true)?,
    })
}

/// Words for the learner.
pub fn prose(fields: &mut Fields, name: &'static str) -> Result<Text, ReadError> {
    match fields.get(name) {
        Some(json) => text(fields, name, json),
        None => Ok("".into()),
    }
}

pub fn text(fields: &Fields, name: &str, json: &Json) -> Result<Text, ReadError> {
    let text = json
        .as_str()
        .filter(|text| text.len() <= limits::TEXT_BYTES);
    text.map(Text::from).ok_or_else(|| {
        let most = grouped(limits::TEXT_BYTES as u64);
        fields.must_be(name, &format!("text in quotes, of at most {most} bytes"))
    })
}

pub fn texts(fields: &mut Fields, name: &'static str, most: usize) -> Result<Vec<Text>, ReadError> {
    let items = fields.list(name, most)?;
    items.iter().map(|json| text(fields, name, json)).collect()
}

/// A misspelt field would quietly change what is graded, so an unknown one is an error.
pub fn finish(fields: &Fields) -> Result<(), ReadError> {
    let Some(name) = fields.unknown().next() else {
        return Ok(());
    };
    let name: String = name.chars().take(40).collect();
    Err(format!(
        "The field {} does not belong in {}.",
        code(&name),
        fields.place
    )
    .into())
}

/// An error from the drawing's own reader, with where in the lesson it was.
pub fn within(place: &str, error: ReadError) -> ReadError {
    format!("In {place}: {error}").into()
}

pub fn text_list(texts: &[Text]) -> Json {
    Json::Array(texts.iter().map(|text| (&**text).into()).collect())
}
