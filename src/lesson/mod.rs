//! Lessons and exercises: their steps, goals and grading.
//!
//! The course itself is data, in `www/lessons`. `docs/lesson-format.md` specifies it.

mod answer;
mod change;
mod every_key;
mod goal;
mod grade;
mod hashed;
mod practice;
mod predict;
mod progress;
mod read;
mod script;
mod standing;
#[cfg(feature = "tools")]
pub mod teacher;
#[cfg(test)]
pub mod tests;

use std::rc::Rc;

pub use answer::{Answer, Attempt, Exercise};
pub use goal::Goal;
pub use grade::Failure;
pub use practice::Practice;
pub use predict::{Ask, Outcome, Question};
pub use progress::{Listing, Progress, catalogue};
pub use script::{Script, pairs};
pub use standing::{Effort, Standing};

use crate::broker::Text;
use crate::document::{Document, Id};

/// What a step can offer beside the drawing: kinds of node to add, the publish bar, and panels.
const TOOLS: [&str; 8] = [
    "producer", "exchange", "queue", "consumer", "publish", "log", "check", "capacity",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Lesson {
    pub title: Text,
    /// Never empty.
    pub steps: Vec<Step>,
    /// As written, without an answer.
    pub source: Rc<serde_json::Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub title: Text,
    /// One paragraph a line.
    pub text: Text,
    /// Shown once the step is done.
    pub after: Text,
    /// What the step opens on, whatever the learner drew before it.
    pub drawing: Rc<Document>,
    /// The names of the nodes that its words are about.
    pub points_at: Vec<Text>,
    /// Of `TOOLS`: those that it lists, and the kinds of node that its solution adds.
    pub tools: Vec<&'static str>,
    pub activity: Activity,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Activity {
    Watch(Script),
    Predict(Question),
    Build(Task),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    /// The drawing is broken rather than unfinished. Grading is the same.
    pub is_fix: bool,
    pub goals: Vec<Goal>,
    pub hints: Vec<Text>,
    /// In a sealed lesson, only the step's own drawing.
    pub solution: Rc<Document>,
    /// Whether the solution is offered after the last hint.
    pub offer_solution: bool,
}

impl Step {
    /// Whether it can be got wrong.
    pub fn is_graded(&self) -> bool {
        !matches!(self.activity, Activity::Watch(_))
    }

    /// Whether there is nothing to do but read it.
    pub fn is_reading(&self) -> bool {
        matches!(&self.activity, Activity::Watch(script) if script.is_empty())
    }

    pub fn task(&self) -> Option<&Task> {
        match &self.activity {
            Activity::Build(task) => Some(task),
            _ => None,
        }
    }

    /// What the next step starts from, unless it says otherwise.
    pub fn leaves(&self) -> &Rc<Document> {
        self.task().map_or(&self.drawing, |task| &task.solution)
    }

    pub fn pointed_in(&self, drawing: &Document) -> Vec<Id> {
        let nodes = drawing.nodes.iter();
        let pointed = nodes.filter(|(_, node)| self.points_at.contains(&node.name));
        pointed.map(|(id, _)| *id).collect()
    }
}

impl Activity {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Watch(script) if script.is_empty() => "Read",
            Self::Watch(_) => "Watch",
            Self::Predict(_) => "Predict",
            Self::Build(task) if task.is_fix => "Fix",
            Self::Build(_) => "Build",
        }
    }
}

/// `docs/lesson-format.md` lists the same figures.
pub mod limits {
    /// A lesson with its answer, as compact JSON; also any one drawing in it.
    pub const BYTES: usize = 2_000_000;
    pub const STEPS: usize = 30;
    pub const NODES: usize = 2_000;
    pub const BINDINGS: usize = 5_000;
    pub const TEXT_BYTES: usize = 4_000;
    pub const HINTS: usize = 10;
    pub const POINTED: usize = 50;
    pub const GOALS: usize = 100;
    /// Goals that run a script or try every key, in all the steps together.
    pub const COSTLY_GOALS: usize = 20;
    pub const WITHIN: usize = 10;
    pub const CUES: usize = 100;
    /// Published by one script.
    pub const MESSAGES: u32 = 1_000;
    pub const MILLIS: u32 = 600_000;
}
