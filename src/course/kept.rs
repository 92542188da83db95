//! What the browser keeps of the course beside its progress: the learner's edits of each step, and
//! an exercise in the making.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Course, Material, Session};
use crate::broker::crc32;
use crate::document::{Document, saved};
use crate::editor::Editor;
use crate::editor::recent::Store;
use crate::lesson::{Activity, Attempt};

const PREFIX: &str = "amqp-playground.step.";

/// Where a step's edits are stored, and their first line: a checksum of the drawing that the step
/// starts from, since edits of a step that has since been rewritten would not fit its words.
fn place(session: &Session, at: usize) -> Option<(String, String)> {
    let Material::Lesson(name) = &session.source else {
        return None;
    };
    let start = saved::to_text(&session.lesson.steps.get(at)?.drawing);
    Some((
        format!("{PREFIX}{name}.{at}"),
        format!("{}\n", crc32(&start)),
    ))
}

fn edits(store: &dyn Store, session: &Session, at: usize) -> Option<Rc<Document>> {
    let (key, heading) = place(session, at)?;
    let restored = saved::from_text(store.read(&key)?.strip_prefix(&heading)?);
    Some(Rc::new(restored.ok()?.document))
}

impl Course {
    /// The step on show, in a lesson of the course.
    pub fn lesson_step(&self) -> Option<usize> {
        let session = self.session.as_ref()?;
        matches!(session.source, Material::Lesson(_)).then_some(session.at)
    }

    /// False if there are edits, and the store has no room for them.
    pub fn keep_step(&self, editor: &Editor, store: &dyn Store) -> bool {
        let Some(session) = &self.session else {
            return true;
        };
        let Some((key, heading)) = place(session, session.at) else {
            return true;
        };
        if *editor.document() == session.step().drawing {
            store.remove(&key);
            return true;
        }
        store.write(&key, &(heading + &saved::to_text(editor.document())))
    }

    /// Brings the kept edits into the lesson just begun, and goes to `step` if there is one.
    pub fn resume_lesson(&mut self, editor: &mut Editor, store: &dyn Store, step: Option<usize>) {
        let Some(first) = self.lesson_step() else {
            return;
        };
        let session = self.session.as_mut().expect("it has a step");
        let steps = session.lesson.steps.len();
        for at in 0..steps {
            if let Activity::Build(_) = session.lesson.steps[at].activity
                && let Some(drawing) = edits(store, session, at)
            {
                session.answer.attempts[at] = Attempt::Drew(drawing);
            }
        }
        let at = step.filter(|at| *at < steps).unwrap_or(first);
        session.go_to(editor, at);
        // Only a task has an attempt, but any step's drawing can be played with.
        if let Some(drawing) = edits(store, session, at) {
            editor.restore(drawing);
        }
    }

    /// All of the exercise in the making, for `CourseAction::ResumeAuthoring`.
    pub fn making(&self) -> Option<Json> {
        self.authoring.as_ref().map(|authoring| authoring.to_json())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::{CourseAction, StepAction};
    use crate::editor::Action;
    use crate::editor::edit::{Edit, SettingsEdit};
    use crate::lesson::Lesson;
    use crate::testing::Memory;

    const TOPIC: &str = include_str!("../../www/lessons/topic.json");

    fn load(text: &str, store: &Memory, step: Option<usize>) -> (Course, Editor) {
        let (mut course, mut editor) = (Course::default(), Editor::new(Document::default()));
        let begin = CourseAction::Begin("topic".into(), Lesson::from_text(text).unwrap().into());
        course.apply(&mut editor, begin).unwrap();
        course.resume_lesson(&mut editor, store, step);
        (course, editor)
    }

    fn edit_step(store: &Memory, step: usize) {
        let (mut course, mut editor) = load(TOPIC, store, Some(step));
        let edit = Edit::Settings(SettingsEdit::Title("mine".into()));
        course.relay(&mut editor, Action::Edit(edit)).unwrap();
        assert!(course.keep_step(&editor, store));
    }

    #[test]
    fn a_reload_brings_back_the_step_and_its_edits() {
        for step in 0..Lesson::from_text(TOPIC).unwrap().steps.len() {
            let store = &Memory::default();
            edit_step(store, step);
            let (course, editor) = load(TOPIC, store, Some(step));
            assert_eq!(course.lesson_step(), Some(step));
            assert_eq!(&*editor.document().settings.title, "mine");
        }
    }

    #[test]
    fn a_task_keeps_its_edits_until_it_is_started_over() {
        let store = &Memory::default();
        edit_step(store, 4);
        let (mut course, mut editor) = load(TOPIC, store, None);
        assert_eq!(course.lesson_step(), Some(0));
        for (action, is_edited) in [(StepAction::GoTo(4), true), (StepAction::StartOver, false)] {
            course
                .apply(&mut editor, CourseAction::Step(action))
                .unwrap();
            course.keep_step(&editor, store);
            assert_eq!(&*editor.document().settings.title == "mine", is_edited);
            assert_eq!(store.keys().len(), usize::from(is_edited));
        }
    }

    #[test]
    fn edits_of_a_step_that_has_been_rewritten_are_passed_over() {
        let store = &Memory::default();
        edit_step(store, 4);
        let (_, editor) = load(&TOPIC.replace("#.lights", "#.lamps"), store, Some(4));
        assert_ne!(&*editor.document().settings.title, "mine");
    }
}
