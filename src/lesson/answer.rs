//! An exercise as it travels in a drawing, with or without a learner's answer.
//!
//! An answer holds what the learner did and no mark: whoever opens it grades it afresh.

use std::rc::Rc;

use serde_json::Value as Json;

use super::read::{SEALED, finish, prose, text_list, texts};
use super::{Activity, Effort, Lesson, Outcome, Standing, Step, change, limits};
use crate::broker::{Text, crc32};
use crate::document::json::object;
use crate::document::saved::{self, Fields, ReadError};
use crate::document::{Document, code, list};

#[derive(Clone, Debug, PartialEq)]
pub struct Exercise {
    pub lesson: Lesson,
    /// Short, and the same in every answer to this exercise, so that an altered one stands out.
    pub code: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answer {
    pub name: Text,
    /// One for each step.
    pub attempts: Vec<Attempt>,
    /// One for each step, as the learner's own browser reports it.
    pub efforts: Vec<Effort>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Attempt {
    #[default]
    None,
    Marked(Vec<Text>),
    Drew(Rc<Document>),
}

impl Exercise {
    /// A lesson without a drawing of its own starts from the one that carries it.
    pub fn carried_by(carrier: &Document) -> Result<(Self, Option<Answer>), ReadError> {
        let json = carrier.exercise.as_deref().and_then(Json::as_object);
        let mut source = json
            .ok_or("The drawing's `exercise` is no object.")?
            .clone();
        if source.get("drawing").is_none_or(Json::is_null) {
            change::check_size(carrier)?;
            source.insert("drawing".into(), bare(carrier));
        }
        let source = Json::Object(source);
        let lesson = Lesson::read(&source)?;
        let answer = source.get("answer").filter(|json| !json.is_null());
        let answer = answer.map(|json| read_answer(json, &lesson)).transpose()?;
        let sum = checksum(&lesson.source);
        let code = format!("{:04X}-{:04X}", sum >> 16, sum & 0xffff);
        Ok((Self { lesson, code }, answer))
    }

    /// The drawing to share so that others get the exercise.
    pub fn blank(&self) -> Document {
        carrying(
            &self.lesson.steps[0].drawing,
            Json::clone(&self.lesson.source),
        )
    }

    /// The drawing to hand in. It shows `shown` even to a reader that knows nothing of exercises.
    pub fn answered(&self, answer: &Answer, shown: &Document) -> Document {
        let attempts = answer.attempts.iter().zip(&answer.efforts);
        let attempts = attempts.map(|(attempt, effort)| match attempt {
            Attempt::None => Json::Null,
            Attempt::Marked(names) => object(vec![("marked", text_list(names))]),
            Attempt::Drew(drawing) => {
                let mut json = object(vec![("drawing", bare(drawing))]);
                if effort.tries > 0 {
                    json["tries"] = effort.tries.into();
                }
                if effort.shown {
                    json["shown"] = true.into();
                }
                json
            }
        });
        let mut source = Json::clone(&self.lesson.source);
        source["answer"] = object(vec![
            ("name", (&*answer.name).into()),
            ("steps", Json::Array(attempts.collect())),
        ]);
        carrying(shown, source)
    }
}

/// A sealed lesson has the sum of the lesson that it was made from, for as long as it is unchanged.
pub fn checksum(source: &Json) -> u32 {
    let mut source = source.clone();
    let offset = source.as_object_mut().and_then(|it| it.remove(SEALED));
    crc32(&source.to_string()) ^ offset.and_then(|it| it.as_u64()).unwrap_or(0) as u32
}

impl Answer {
    pub fn blank(steps: usize) -> Self {
        Self {
            name: "".into(),
            attempts: vec![Attempt::None; steps],
            efforts: vec![Effort::default(); steps],
        }
    }

    /// For an answer that has been handed in, and graded.
    pub fn standing(&self, at: usize) -> Standing {
        self.efforts[at].standing(!matches!(self.attempts[at], Attempt::None))
    }
}

pub fn bare(drawing: &Document) -> Json {
    let mut drawing = drawing.clone();
    drawing.exercise = None;
    saved::to_json(&drawing)
}

pub fn carrying(drawing: &Document, exercise: Json) -> Document {
    Document {
        exercise: Some(Rc::new(exercise)),
        ..drawing.clone()
    }
}

fn read_answer(json: &Json, lesson: &Lesson) -> Result<Answer, ReadError> {
    let mut answer = Fields::new(json, "the answer".into())?;
    let Answer {
        mut attempts,
        mut efforts,
        ..
    } = Answer::blank(lesson.steps.len());
    for (index, json) in answer.list("steps", attempts.len())?.iter().enumerate() {
        if json.is_null() {
            continue;
        }
        let mut fields = Fields::new(json, format!("the answer to step {}", index + 1))?;
        let step = &lesson.steps[index];
        attempts[index] = match step.activity {
            Activity::Watch(_) => Attempt::None,
            Activity::Predict(_) => {
                // An exercise keeps the first guess.
                efforts[index].tries = 1;
                Attempt::Marked(texts(&mut fields, "marked", limits::NODES)?)
            }
            Activity::Build(_) => {
                efforts[index].tries = fields
                    .whole_up_to("tries", Effort::MOST_TRIES)?
                    .unwrap_or(0);
                efforts[index].shown = fields.flag("shown", false)?;
                Attempt::Drew(change::field(&mut fields, "drawing", &step.drawing)?)
            }
        };
        finish(&fields)?;
    }
    let name = prose(&mut answer, "name")?;
    finish(&answer)?;
    Ok(Answer {
        name,
        attempts,
        efforts,
    })
}

impl Step {
    /// Why the attempt does not pass, if it does not.
    pub fn mark(&self, attempt: &Attempt) -> Result<(), super::Failure> {
        match (&self.activity, attempt) {
            (Activity::Watch(_), _) => Ok(()),
            (Activity::Build(task), Attempt::Drew(drawing)) => task.grade(&self.drawing, drawing),
            (Activity::Predict(question), Attempt::Marked(names)) => {
                let outcomes = question.judge(&self.drawing, names)?;
                let wrong = outcomes.iter().filter(|outcome| !outcome.is_right());
                let wrong: Vec<String> = wrong.map(|it: &Outcome| code(&it.name)).collect();
                match wrong.is_empty() {
                    true => Ok(()),
                    false => Err(format!("The guess is wrong for {}.", list(&wrong)).into()),
                }
            }
            _ => Err(String::from("This step was not answered.").into()),
        }
    }
}
