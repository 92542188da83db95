//! A lesson from JSON. Each version is frozen: the samples in `tests/` must always open.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Activity, Goal, Lesson, Question, Script, Step, TOOLS, Task, change, limits};
use crate::broker::Text;
use crate::document::json::parse_json;
use crate::document::saved::{Fields, ReadError, too_new};
use crate::document::{Document, code, grouped};

/// The field that marks a lesson, and holds its version.
pub const MARKER: &str = "amqp_lesson";
const NEWEST: i64 = 2;
/// The field that marks a lesson without solutions. Its number leads back to the original's code.
pub const SEALED: &str = "sealed";

impl Lesson {
    pub fn from_text(text: &str) -> Result<Self, ReadError> {
        Self::read(&parse_json(text)?)
    }

    pub fn read(json: &Json) -> Result<Self, ReadError> {
        let mut top = Fields::new(json, "the lesson".into())?;
        match top.whole(MARKER)? {
            Some(1..=NEWEST) => {}
            Some(version) if version > 0 => return Err(too_new("lesson", &version.to_string())),
            _ => return Err(top.must_be(MARKER, "the format's number, 1 or 2")),
        }
        if json.to_string().len() > limits::BYTES {
            return Err("This lesson is larger than the limit of 2 MB.".into());
        }
        let title = prose(&mut top, "title")?;
        let is_sealed = top.whole_up_to(SEALED, u32::MAX)?.is_some();
        let mut drawing = change::field(&mut top, "drawing", &Rc::default())?;
        let (mut steps, mut costly) = (Vec::new(), 0);
        for json in top.list("steps", limits::STEPS)? {
            let fields = Fields::new(json, format!("step {}", steps.len() + 1))?;
            let step = step(fields, &drawing, is_sealed)?;
            if let Some(task) = step.task() {
                costly += task.goals.iter().filter(|goal| goal.is_costly()).count();
            }
            drawing = step.leaves().clone();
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
        let mut source = json.clone();
        source.as_object_mut().and_then(|it| it.remove("answer"));
        Ok(Self {
            title,
            steps,
            source: Rc::new(source),
        })
    }

    /// Whether it has tasks, and holds their solutions.
    pub fn has_solutions(&self) -> bool {
        self.source[SEALED].is_null() && self.steps.iter().any(|step| step.task().is_some())
    }
}

fn step(mut fields: Fields, before: &Rc<Document>, is_sealed: bool) -> Result<Step, ReadError> {
    let kind = fields.word("kind", &["watch", "predict", "build", "fix"])?;
    let drawing = change::field(&mut fields, "drawing", before)?;
    let activity = match kind.ok_or_else(|| fields.missing("kind"))? {
        "watch" => Activity::Watch(Script::read(&mut fields)?),
        "predict" => Activity::Predict(Question::read(&mut fields)?),
        kind => Activity::Build(task(&mut fields, &drawing, kind == "fix", is_sealed)?),
    };
    let mut step = Step {
        title: prose(&mut fields, "title")?,
        text: prose(&mut fields, "text")?,
        after: prose(&mut fields, "after")?,
        drawing,
        points_at: texts(&mut fields, "points_at", limits::POINTED)?,
        tools: Vec::new(),
        activity,
    };
    step.tools = tools(&mut fields, &step)?;
    finish(&fields)?;
    Ok(step)
}

fn tools(fields: &mut Fields, step: &Step) -> Result<Vec<&'static str>, ReadError> {
    let listed = texts(fields, "tools", TOOLS.len())?;
    if !listed.iter().all(|tool| TOOLS.contains(&&**tool)) {
        return Err(fields.must_be("tools", &format!("a list of `{}`", TOOLS.join("`, `"))));
    }
    let is_needed = |tool: &&str| {
        let drawn = |drawing: &Document| {
            let nodes = drawing.nodes.values();
            nodes.filter(|node| node.kind.noun() == *tool).count()
        };
        listed.contains(&(*tool).into()) || drawn(step.leaves()) > drawn(&step.drawing)
    };
    Ok(TOOLS.into_iter().filter(is_needed).collect())
}

fn task(
    fields: &mut Fields,
    start: &Rc<Document>,
    is_fix: bool,
    is_sealed: bool,
) -> Result<Task, ReadError> {
    let mut goals = Vec::new();
    for json in fields.list("goals", limits::GOALS)? {
        let place = format!("goal {} of {}", goals.len() + 1, fields.place);
        goals.push(Goal::read(Fields::new(json, place)?)?);
    }
    if goals.is_empty() {
        return Err(fields.must_be("goals", "a list of at least one goal"));
    }
    let (mut solution, mut offer_solution) = (start.clone(), false);
    if !is_sealed {
        fields.required("solution")?;
        solution = change::field(fields, "solution", start)?;
        offer_solution = fields.flag("offer_solution", true)?;
    } else if goals.iter().any(Goal::needs_solution) {
        return Err(fields.must_be("goals", "able to do without the solution"));
    }
    Ok(Task {
        is_fix,
        goals,
        hints: texts(fields, "hints", limits::HINTS)?,
        solution,
        offer_solution,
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
