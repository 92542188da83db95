//! A lesson, practice round or exercise in progress. It drives the editor, which knows nothing of it.

mod authoring;
mod kept;
mod session;
mod step;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use authoring::Authoring;
pub use session::{Feedback, Material, Session};
pub use step::StepAction;

use crate::analysis::Finding;
use crate::broker::Text;
use crate::document::{Document, Id};
use crate::editor::{Action, Editor, Notice};
use crate::lesson::{Activity, Exercise, Lesson, Practice, Progress, Recipe};

#[derive(Default)]
pub struct Course {
    pub session: Option<Session>,
    /// A teacher who tries their exercise has a session too.
    pub authoring: Option<Authoring>,
    /// The task of the exercise that was last put down, until another drawing is opened.
    pub last_recipe: Option<Recipe>,
    pub progress: Progress,
}

#[derive(Clone)]
pub enum CourseAction {
    /// Adds the progress that the browser has kept.
    Remember(Progress),
    /// Opens a lesson of the course, by its name, at the first step that is not done.
    Begin(Text, Rc<Lesson>),
    Practise(Practice),
    Next,
    Step(StepAction),

    /// Takes the drawing on show as the working one, if no exercise is being made yet.
    Author(Recipe),
    /// Takes up an exercise in the making, as `Course::making` gave it.
    ResumeAuthoring(Rc<serde_json::Value>),
    TryExercise,
    StopTrying,
    StopAuthoring,
}

impl Course {
    /// Whether the drawing on show is the user's, to be saved as it changes.
    pub fn keeps_drawing(&self) -> bool {
        let is_own = |session: &Session| matches!(session.source, Material::Exercise(_));
        self.authoring.is_none() && self.session.as_ref().is_none_or(is_own)
    }

    /// In a lesson or an exercise, whether this step is one of drawing.
    pub fn builds(&self) -> Option<bool> {
        let step = self.session.as_ref()?.step();
        Some(matches!(step.activity, Activity::Build(_)))
    }

    /// The page's title, in place of the drawing's.
    pub fn title(&self) -> Option<String> {
        self.session.as_ref().map(Session::title)
    }

    /// The findings to point out unasked. In a lesson, finding the mistake is the learner's job.
    pub fn findings<'a>(&self, editor: &'a Editor) -> &'a [Finding] {
        match self.keeps_drawing() && editor.document().exercise.is_none() {
            true => editor.quick_findings(),
            false => &[],
        }
    }

    /// A CSS class for a node on the canvas.
    pub fn node_class(&self, editor: &Editor, id: Id) -> Option<&'static str> {
        let session = self.session.as_ref()?;
        if let Feedback::Revealed(outcomes) = &session.feedback {
            let outcome = outcomes.iter().find(|outcome| outcome.id == id)?;
            return match outcome.is_right() {
                true => outcome.marked.then_some("guess-right"),
                false if outcome.marked => Some("guess-wrong"),
                false => Some("guess-wrong missed"),
            };
        }
        let guess = editor.canvas.guess.as_ref()?;
        match guess.marked.contains(&id) {
            true => Some("markable marked"),
            false => guess.choices.contains(&id).then_some("markable"),
        }
    }

    pub fn apply(&mut self, editor: &mut Editor, action: CourseAction) -> Result<(), String> {
        // An answer that stands in the open prompt is part of the drawing that is judged.
        if editor.screen.prompt.is_some() && !matches!(action, CourseAction::Remember(_)) {
            self.relay(editor, Action::Confirm)?;
            if matches!(action, CourseAction::Step(StepAction::Submit)) {
                editor.settle()?;
            }
        }
        match action {
            CourseAction::Remember(progress) => self.progress.merge(&progress),
            CourseAction::Begin(name, lesson) => {
                let mut steps = 0..lesson.steps.len();
                let first = steps.find(|step| !self.progress.is_done(&name, *step));
                let session = Session::new(Material::Lesson(name), lesson);
                self.authoring = None;
                self.start(editor, session, first.unwrap_or(0));
            }
            CourseAction::Practise(practice) => {
                self.authoring = None;
                self.start(editor, Session::practising(practice, 0, 0), 0);
            }
            CourseAction::Next => self.next_step(editor),
            CourseAction::Author(recipe) => self.author(editor, recipe)?,
            CourseAction::ResumeAuthoring(json) => self.resume_authoring(editor, &json)?,
            CourseAction::TryExercise => self.try_exercise(editor)?,
            CourseAction::StopTrying => self.stop_trying(editor),
            CourseAction::StopAuthoring => self.stop_authoring(editor),
            CourseAction::Step(action) => {
                if let Some(session) = &mut self.session {
                    session.apply(editor, &mut self.progress, action)?;
                }
            }
        }
        Ok(())
    }

    /// Passes one of the user's actions to the editor, and keeps up with what it did.
    pub fn relay(&mut self, editor: &mut Editor, action: Action) -> Result<(), String> {
        let (opens, before) = (matches!(action, Action::Open(_)), editor.document().clone());
        let outcome = editor.apply(action);
        match (&mut self.session, &mut self.authoring) {
            _ if opens => self.opened(editor),
            _ if Rc::ptr_eq(&before, editor.document()) => {}
            (Some(session), _) => session.follow(editor.document()),
            (None, Some(authoring)) => authoring.follow(editor.document()),
            (None, None) => {}
        }
        outcome
    }

    /// Lets this much real time pass.
    pub fn tick(&mut self, editor: &mut Editor, elapsed_ms: f64) {
        let was_moving = editor.is_moving();
        editor.tick(elapsed_ms);
        if let Some(session) = self.session.as_mut().filter(|_| was_moving) {
            session.note_watched(editor, &mut self.progress);
        }
    }

    /// Ends a lesson, or starts the exercise that the drawing carries.
    fn opened(&mut self, editor: &mut Editor) {
        (self.session, self.authoring, self.last_recipe) = (None, None, None);
        if editor.document().exercise.is_none() {
            return;
        }
        match Exercise::carried_by(editor.document()) {
            Ok((exercise, answer)) => self.start(editor, Session::solving(exercise, answer), 0),
            Err(error) => {
                let text = format!("The drawing opened, but its exercise did not. {error}");
                editor.screen.notice = Some(Notice::problem(text));
            }
        }
    }

    fn start(&mut self, editor: &mut Editor, mut session: Session, step: usize) {
        if let Material::Lesson(name) = &session.source {
            for (at, done) in session.done.iter_mut().enumerate() {
                *done = self.progress.is_done(name, at);
            }
        }
        self.session.insert(session).go_to(editor, step);
    }

    fn next_step(&mut self, editor: &mut Editor) {
        let Some(session) = &mut self.session else {
            return;
        };
        session.note_watched(editor, &mut self.progress);
        match session.next_question() {
            Some(next) => self.start(editor, next, 0),
            None => session.go_to(editor, session.at + 1),
        }
    }

    /// What Share and Save give.
    pub fn shared_document(&self, editor: &Editor) -> Rc<Document> {
        let carrier = match (&self.authoring, &self.session) {
            (Some(authoring), _) => authoring.make().ok().map(|exercise| exercise.blank()),
            (None, Some(session)) => session.carrier(editor.document()),
            (None, None) => None,
        };
        carrier.map_or_else(|| editor.own_document().clone(), Rc::new)
    }
}
