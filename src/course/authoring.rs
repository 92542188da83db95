//! A teacher turns the drawing on show into an exercise, by breaking a copy of it.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Course, Session};
use crate::document::json::object;
use crate::document::{Document, saved};
use crate::editor::{Editor, Panel, only_moves};
use crate::lesson::{Exercise, Recipe, expected_deliveries};

pub struct Authoring {
    pub recipe: Recipe,
    /// What will be checked, in sentences.
    pub expected: Vec<String>,
    /// Why the exercise cannot be shared as it stands.
    pub obstacle: Option<String>,
    /// The teacher's own drawing, which comes back when they are done.
    solution: Rc<Document>,
    start: Rc<Document>,
}

impl Authoring {
    pub(super) fn make(&self) -> Result<Exercise, String> {
        self.recipe.make(&self.solution, &self.start)
    }

    /// For the browser's storage, ready or not. Recent drawings lists it by its `title`.
    pub(super) fn to_json(&self) -> Json {
        let Recipe {
            title,
            task,
            hints,
            every_key,
            offer_solution,
        } = &self.recipe;
        object(vec![
            ("title", title.as_str().into()),
            ("task", task.as_str().into()),
            ("hints", hints.as_str().into()),
            ("every_key", (*every_key).into()),
            ("offer_solution", (*offer_solution).into()),
            ("solution", saved::to_json(&self.solution)),
            ("start", saved::to_json(&self.start)),
        ])
    }

    pub(super) fn follow(&mut self, drawing: &Rc<Document>) {
        let before = std::mem::replace(&mut self.start, drawing.clone());
        if !only_moves(&before, drawing) {
            self.obstacle = self.make().err();
        }
    }
}

impl Course {
    pub(super) fn author(&mut self, editor: &mut Editor, recipe: Recipe) -> Result<(), String> {
        let mut authoring = match self.authoring.take() {
            Some(authoring) => Authoring {
                recipe,
                ..authoring
            },
            None => {
                let solution = editor.document().clone();
                let expected = expected_deliveries(&solution)?;
                (self.session, editor.screen.panel) = (None, Panel::Inspect);
                Authoring {
                    recipe,
                    expected,
                    obstacle: None,
                    start: solution.clone(),
                    solution,
                }
            }
        };
        authoring.obstacle = authoring.make().err();
        self.authoring = Some(authoring);
        Ok(())
    }

    pub(super) fn resume_authoring(
        &mut self,
        editor: &mut Editor,
        json: &Json,
    ) -> Result<(), String> {
        let text = |name: &str| json[name].as_str().unwrap_or_default().to_string();
        let drawing = |name: &str| saved::restore(&json[name]).map_err(|error| error.0);
        let (solution, start) = (drawing("solution")?.document, drawing("start")?.document);
        let recipe = Recipe {
            title: text("title"),
            task: text("task"),
            hints: text("hints"),
            every_key: json["every_key"] == true,
            offer_solution: json["offer_solution"] == true,
        };
        self.authoring = None;
        editor.open(solution);
        self.author(editor, recipe)?;
        editor.open(start);
        if let Some(authoring) = &mut self.authoring {
            authoring.follow(editor.document());
        }
        Ok(())
    }

    pub(super) fn try_exercise(&mut self, editor: &mut Editor) -> Result<(), String> {
        if let Some(authoring) = &self.authoring {
            self.start(editor, Session::solving(authoring.make()?, None), 0);
        }
        Ok(())
    }

    pub(super) fn stop_trying(&mut self, editor: &mut Editor) {
        if let Some(authoring) = &self.authoring {
            self.session = None;
            editor.open(Document::clone(&authoring.start));
        }
    }

    pub(super) fn stop_authoring(&mut self, editor: &mut Editor) {
        if let Some(authoring) = self.authoring.take() {
            (self.session, self.last_recipe) = (None, Some(authoring.recipe));
            editor.open(Document::clone(&authoring.solution));
        }
    }
}
