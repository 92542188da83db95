//! Taking the steps of a session, on the editor's canvas.

use std::rc::Rc;

use super::{Feedback, Material, Session};
use crate::broker::{Millis, Text};
use crate::document::{Document, limits};
use crate::editor::{Action, Editor, Guess, Panel, only_moves};
use crate::lesson::{Activity, Attempt, Outcome, Practice, Progress, Question};

/// A script that is still going this long after its last cue counts as seen.
const LONGEST_WATCH_MS: Millis = 30_000;

#[derive(Clone)]
pub enum StepAction {
    GoTo(usize),
    /// Plays a watch, reveals a prediction or grades a task.
    Submit,
    PlayAgain,
    /// The next hint or, after the last, the solution.
    Hint,
    StartOver,
    AllTools(bool),
    Sign(Text),
    /// The answer just opened came from this browser's own storage.
    CarryOn,
}

impl Session {
    pub(super) fn apply(
        &mut self,
        editor: &mut Editor,
        progress: &mut Progress,
        action: StepAction,
    ) -> Result<(), String> {
        let step = self.step().clone();
        match (action, &step.activity) {
            (StepAction::GoTo(at), _) => self.go_to(editor, at),
            (StepAction::Submit, _) => self.submit(editor, progress)?,
            (StepAction::PlayAgain, _) => self.play(editor)?,
            (StepAction::Hint, Activity::Build(task)) if self.hints_shown < task.hints.len() => {
                self.hints_shown += 1;
            }
            (StepAction::Hint, Activity::Build(task)) if task.offer_solution => {
                self.restore(editor, &task.solution)?;
                let effort = &mut self.answer.efforts[self.at];
                effort.shown |= !effort.right;
                self.submit(editor, progress)?;
            }
            (StepAction::StartOver, Activity::Build(_)) => {
                self.feedback = Feedback::None;
                self.restore(editor, &step.drawing)?;
                editor.apply(Action::Restart)?;
            }
            (StepAction::Hint | StepAction::StartOver, _) => {}
            (StepAction::AllTools(on), _) => self.all_tools = on,
            (StepAction::Sign(name), _) if name.len() > limits::NAME_BYTES => {
                return Err(format!("A name has at most {} bytes.", limits::NAME_BYTES));
            }
            (StepAction::Sign(name), _) => self.answer.name = name.trim().into(),
            (StepAction::CarryOn, _) => self.carry_on(),
        }
        Ok(())
    }

    pub(super) fn go_to(&mut self, editor: &mut Editor, at: usize) {
        if at >= self.lesson.steps.len() {
            return;
        }
        (self.at, self.hints_shown) = (at, 0);
        self.feedback = self.earlier_feedback();
        self.judged = match &self.answer.attempts[at] {
            Attempt::Drew(drawing) => drawing.clone(),
            _ => self.step().drawing.clone(),
        };
        self.done[at] |= self.step().is_reading();
        editor.open(Document::clone(&self.judged));
        self.look_at_subject(editor);
        match &self.step().activity {
            Activity::Build(_) => editor.screen.panel = Panel::Inspect,
            Activity::Watch(script) | Activity::Predict(Question { script, .. }) => {
                editor.screen.panel = Panel::Why;
                if let Some(message) = script.drafts().next() {
                    editor.composer.draft = message.clone();
                }
            }
        }
        editor.canvas.guess = self.open_question().map(|question| {
            let choices = question.choices(&self.step().drawing).into_iter();
            Guess {
                choices: choices.map(|(id, _)| id).collect(),
                marked: Vec::new(),
            }
        });
    }

    /// In a drawing too large to read whole, goes to the nodes that the step points at.
    pub(super) fn look_at_subject(&self, editor: &mut Editor) {
        let pointed = self.step().pointed_in(editor.document());
        if !pointed.is_empty() && editor.canvas.gesture.is_none() {
            editor.bring_into_view(&pointed);
        }
    }

    fn submit(&mut self, editor: &mut Editor, progress: &mut Progress) -> Result<(), String> {
        let (step, drawing) = (self.step().clone(), editor.document().clone());
        match (&step.activity, &editor.canvas.guess) {
            (Activity::Predict(question), Some(guess)) => {
                let names = guess.marked.iter().map(|id| step.drawing.name(*id).into());
                let names: Vec<Text> = names.collect();
                let outcomes = question.judge(&step.drawing, &names)?;
                let right = outcomes.iter().all(Outcome::is_right);
                self.note_check(progress, right);
                if let Material::Practice {
                    practice, streak, ..
                } = &mut self.source
                {
                    *streak = if right { *streak + 1 } else { 0 };
                    progress.note_streak(&Practice::route_name(practice.kind), *streak);
                }
                self.answer.attempts[self.at] = Attempt::Marked(names);
                (self.feedback, editor.canvas.guess) = (Feedback::Revealed(outcomes), None);
                self.finish_step(progress);
            }
            (Activity::Build(task), _) => {
                let mut mark = task.grade(&step.drawing, &drawing);
                // To check the drawing as it was given, or the same one again, is only to look.
                let is_repeat = matches!(self.feedback, Feedback::Failed(_)) && !self.is_outdated();
                if mark.is_ok() || !(is_repeat || only_moves(&step.drawing, &drawing)) {
                    self.note_check(progress, mark.is_ok());
                }
                match &mut mark {
                    Ok(()) => self.finish_step(progress),
                    Err(why) => {
                        why.mind_publish_bar(&editor.composer.draft, &step.drawing, &drawing)
                    }
                }
                (self.judged, self.checks) = (drawing, self.checks + 1);
                self.feedback = mark.map_or_else(Feedback::Failed, |()| Feedback::Passed);
            }
            _ => {}
        }
        self.play(editor)
    }

    /// Plays, from an empty start, whatever the card is about.
    fn play(&mut self, editor: &mut Editor) -> Result<(), String> {
        let step = self.step();
        let script = match (&step.activity, &self.feedback) {
            (Activity::Watch(script), _) => script,
            (Activity::Predict(question), Feedback::Revealed(_)) => &question.script,
            (Activity::Build(task), Feedback::Passed) => &task.demonstration(),
            (_, Feedback::Failed(failure)) if !failure.script.is_empty() => &failure.script,
            _ => return Ok(()),
        };
        // The words of a watch or a prediction are true of its own drawing only.
        let builds = matches!(step.activity, Activity::Build(_));
        if !builds && !only_moves(&step.drawing, editor.document()) {
            editor.restore(step.drawing.clone());
        }
        let end = editor.play(script)?;
        if let Activity::Watch(_) = step.activity {
            self.feedback = Feedback::Playing(end + LONGEST_WATCH_MS);
        }
        Ok(())
    }

    fn restore(&mut self, editor: &mut Editor, drawing: &Rc<Document>) -> Result<(), String> {
        if drawing != editor.document() {
            editor.restore(drawing.clone());
            self.follow(drawing);
        }
        editor.apply(Action::Fit)
    }

    /// Whether a watch has come to its end, by playing or by stepping.
    pub fn has_played_out(&self, editor: &Editor) -> bool {
        match self.feedback {
            Feedback::Playing(end) => editor.running().clock().now >= end || editor.has_finished(),
            _ => self.feedback == Feedback::Watched,
        }
    }

    /// Whether nothing is left to do in the step on show.
    pub fn is_settled(&self, editor: &Editor) -> bool {
        matches!(self.feedback, Feedback::Revealed(_) | Feedback::Passed)
            || self.has_played_out(editor)
    }

    pub(super) fn note_watched(&mut self, editor: &Editor, progress: &mut Progress) {
        if self.has_played_out(editor) {
            self.feedback = Feedback::Watched;
            self.finish_step(progress);
        }
    }

    fn note_check(&mut self, progress: &mut Progress, right: bool) {
        let effort = &mut self.answer.efforts[self.at];
        effort.note_check(right);
        if let Material::Lesson(name) = &self.source {
            progress.note_effort(name, self.at, *effort);
        }
    }

    fn finish_step(&mut self, progress: &mut Progress) {
        self.done[self.at] = true;
        if let Material::Lesson(name) = &self.source {
            progress.finish_step(name, self.at);
        }
    }
}
