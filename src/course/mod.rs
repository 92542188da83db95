//! A lesson, practice round or exercise in progress. It drives the editor, which knows nothing of it.

mod authoring;
mod kept;
mod offers;
mod session;
mod step;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use authoring::{AuthorAction, Authoring, Change};
pub use session::{Feedback, Material, Session};
pub use step::StepAction;

use crate::analysis::Finding;
use crate::broker::Text;
use crate::document::json::items;
use crate::document::{Document, Id};
use crate::editor::{Action, Editor, Notice};
use crate::lesson::{Activity, Exercise, Lesson, Practice, Progress};

#[derive(Default)]
pub struct Course {
    pub session: Option<Session>,
    /// A teacher who tries their exercise has a session too.
    pub authoring: Option<Authoring>,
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
    /// A presenter's clicker: whatever takes the lesson one stage further.
    Advance,
    Step(StepAction),

    Author(AuthorAction),
    /// Takes up an exercise in the making, as `Course::making` gave it. The drawing that it was made
    /// from may have changed since.
    ResumeAuthoring(Rc<serde_json::Value>, Option<Rc<Document>>),
}

impl CourseAction {
    /// The others arrive at any moment, so they must not end what the user is typing.
    pub fn is_the_users(&self) -> bool {
        !matches!(
            self,
            Self::Remember(_) | Self::Author(AuthorAction::Reviewed(..))
        )
    }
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
        let making = || Some(self.authoring.as_ref()?.title.as_str()?.into());
        self.session.as_ref().map(Session::title).or_else(making)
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
        let name = &editor.document().node(id)?.name;
        let is_pointed = match (&self.session, &self.authoring) {
            (Some(session), _) => session.step().points_at.contains(name),
            (None, Some(it)) => items(&it.step().fields["points_at"])
                .iter()
                .any(|it| it == &**name),
            (None, None) => false,
        };
        self.guess_class(editor, id)
            .or(is_pointed.then_some("pointed"))
    }

    fn guess_class(&self, editor: &Editor, id: Id) -> Option<&'static str> {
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
        if editor.screen.prompt.is_some() && action.is_the_users() {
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
            CourseAction::Advance => self.advance(editor)?,
            CourseAction::Author(action) => self.author(editor, action)?,
            CourseAction::ResumeAuthoring(json, own) => {
                self.resume_authoring(editor, &json, own)?
            }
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
        let resizes = matches!(action, Action::Resize(size) if size != editor.canvas.view.size);
        let outcome = editor.apply(action);
        if let Some(session) = self.session.as_ref().filter(|_| resizes) {
            session.look_at_subject(editor);
        }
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
        (self.session, self.authoring) = (None, None);
        if editor.document().exercise.is_none() {
            return;
        }
        match Exercise::carried_by(editor.document()) {
            Ok((exercise, answer)) => {
                let session = Session::solving(exercise, answer);
                let step = session.first_of_interest();
                self.start(editor, session, step);
            }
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
                session.answer.efforts[at] = self.progress.effort(name, at);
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

    fn advance(&mut self, editor: &mut Editor) -> Result<(), String> {
        let Some(session) = &mut self.session else {
            return Ok(());
        };
        let action = match (session.step().task(), &session.feedback) {
            (None, Feedback::None) => Some(StepAction::Submit),
            (Some(_), Feedback::Passed) | (None, _) => None,
            (Some(_), _) if session.is_outdated() => Some(StepAction::Submit),
            (Some(task), _) => {
                let has_help = session.hints_shown < task.hints.len() || task.offer_solution;
                has_help.then_some(StepAction::Hint)
            }
        };
        match action {
            Some(action) => return session.apply(editor, &mut self.progress, action),
            None => self.next_step(editor),
        }
        Ok(())
    }

    /// Whether Share should offer a link without the solutions, beside the one with them.
    pub fn shares_exercise(&self) -> bool {
        let is_blank =
            |it: &Session| matches!(it.source, Material::Exercise(_)) && !it.is_answered();
        let session = self.session.as_ref();
        self.authoring.is_some()
            || session.is_some_and(|it| is_blank(it) && it.lesson.has_solutions())
    }

    /// What Share and Save give.
    pub fn shared_document(&self, editor: &Editor) -> Rc<Document> {
        let carrier = match (&self.authoring, &self.session) {
            (Some(authoring), _) => authoring.carrier(),
            (None, Some(session)) => session.carrier(editor.document()),
            (None, None) => None,
        };
        carrier.map_or_else(|| editor.own_document().clone(), Rc::new)
    }
}
