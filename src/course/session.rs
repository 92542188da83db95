//! How far the user is in a lesson, a practice round or an exercise.

use std::rc::Rc;

use crate::broker::{Millis, Text};
use crate::document::Document;
use crate::editor::only_moves;
use crate::lesson::{
    Activity, Answer, Attempt, Exercise, Failure, Lesson, Outcome, Practice, Question, Standing,
    Step,
};

pub struct Session {
    pub source: Material,
    pub lesson: Rc<Lesson>,
    /// The step on show.
    pub at: usize,
    pub answer: Answer,
    /// For each step.
    pub done: Vec<bool>,

    /// The learner asked for the tools that the step has no need of.
    pub all_tools: bool,
    pub hints_shown: usize,
    /// How often an answer has been checked.
    pub checks: u32,
    pub feedback: Feedback,
    /// The marks of an answer that came in a link, until the drawing is changed.
    pub review: Option<Review>,
    /// The drawing that the feedback and the review are about.
    pub(super) judged: Rc<Document>,
}

pub enum Material {
    Lesson(Text),
    Practice {
        practice: Practice,
        number: u32,
        streak: u64,
    },
    Exercise(Exercise),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Feedback {
    None,
    /// Until the simulation has nothing left to do, or else this time.
    Playing(Millis),
    Watched,
    Revealed(Vec<Outcome>),
    Failed(Failure),
    Passed,
}

/// For each step that can be got wrong: its place, and why it does not pass.
pub type Review = Vec<(usize, Result<(), Failure>)>;

impl Session {
    pub(super) fn new(source: Material, lesson: Rc<Lesson>) -> Self {
        let steps = lesson.steps.len();
        Self {
            source,
            judged: lesson.steps[0].drawing.clone(),
            lesson,
            at: 0,
            answer: Answer::blank(steps),
            done: vec![false; steps],

            all_tools: false,
            hints_shown: 0,
            checks: 0,
            feedback: Feedback::None,
            review: None,
        }
    }

    pub(super) fn practising(practice: Practice, number: u32, streak: u64) -> Self {
        let lesson = Lesson {
            title: format!("Practice: {}", Practice::word(practice.kind)).into(),
            steps: vec![practice.question(number)],
            source: Rc::default(),
        };
        let source = Material::Practice {
            practice,
            number,
            streak,
        };
        Self::new(source, Rc::new(lesson))
    }

    /// What follows a practice question.
    pub(super) fn next_question(&self) -> Option<Self> {
        let Material::Practice {
            practice,
            number,
            streak,
        } = self.source
        else {
            return None;
        };
        Some(Self::practising(practice, number.wrapping_add(1), streak))
    }

    pub(super) fn solving(exercise: Exercise, answer: Option<Answer>) -> Self {
        let lesson = Rc::new(exercise.lesson.clone());
        let mut session = Self::new(Material::Exercise(exercise), lesson.clone());
        if let Some(mut answer) = answer {
            let mut review = Review::new();
            for (at, step) in lesson.steps.iter().enumerate() {
                if step.is_graded() {
                    let mark = step.mark(&answer.attempts[at]);
                    answer.efforts[at].right = mark.is_ok();
                    session.done[at] =
                        mark.is_ok() || matches!(answer.attempts[at], Attempt::Marked(_));
                    review.push((at, mark));
                }
            }
            (session.answer, session.review) = (answer, Some(review));
        }
        session
    }

    /// Where an answer opens: at its first mistake if it is signed, or else where work stopped.
    pub(super) fn first_of_interest(&self) -> usize {
        let steps = 0..self.done.len();
        let is_signed = !self.answer.name.is_empty();
        let is_given = |at: &usize| self.answer.attempts[*at] != Attempt::None;
        let is_wrong = |at: &usize| is_signed && is_given(at) && !self.answer.efforts[*at].right;
        let wrong = steps.clone().find(is_wrong);
        wrong.or(steps.clone().rfind(is_given)).unwrap_or(0)
    }

    /// Nothing for a step that cannot be got wrong, or one done before efforts were kept.
    pub fn standing(&self, at: usize) -> Option<Standing> {
        let standing = match self.review {
            Some(_) => self.answer.standing(at),
            None => {
                let is_guessed = matches!(self.answer.attempts[at], Attempt::Marked(_));
                self.answer.efforts[at].standing(is_guessed)
            }
        };
        let is_unknown = standing == Standing::NotDone && self.done[at];
        (self.lesson.steps[at].is_graded() && !is_unknown).then_some(standing)
    }

    pub fn is_exercise(&self) -> bool {
        matches!(self.source, Material::Exercise(_))
    }

    pub fn title(&self) -> String {
        match &*self.lesson.title {
            "" => "Exercise".into(),
            title => title.into(),
        }
    }

    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.at]
    }

    /// The question on show, until it is answered.
    pub fn open_question(&self) -> Option<&Question> {
        match (&self.step().activity, &self.feedback) {
            (Activity::Predict(question), Feedback::None) => Some(question),
            _ => None,
        }
    }

    pub(super) fn follow(&mut self, drawing: &Rc<Document>) {
        if let Activity::Build(_) = self.step().activity {
            self.answer.attempts[self.at] = Attempt::Drew(drawing.clone());
            if !only_moves(&self.judged, drawing) {
                self.review = None;
                // It is the drawing that is handed in, and that has not passed yet.
                if self.is_exercise() {
                    let effort = &mut self.answer.efforts[self.at];
                    (effort.right, effort.tries) = (false, effort.tries.max(1));
                    self.done[self.at] = false;
                }
                // A failure stays: it says what to fix, and the button below it must not jump away.
                if self.feedback == Feedback::Passed {
                    self.feedback = Feedback::None;
                }
            }
        }
    }

    /// An unsigned answer is work in progress, which nobody has asked to have marked.
    pub(super) fn carry_on(&mut self) {
        if self.answer.name.is_empty() {
            self.review = None;
            self.feedback = self.earlier_feedback();
        }
    }

    /// Whether the drawing has changed since it was judged.
    pub fn is_outdated(&self) -> bool {
        let attempt = &self.answer.attempts[self.at];
        matches!(attempt, Attempt::Drew(drawing) if !only_moves(&self.judged, drawing))
    }

    /// An exercise that has been worked on is shared with its answer.
    pub(super) fn carrier(&self, shown: &Document) -> Option<Document> {
        let Material::Exercise(exercise) = &self.source else {
            return None;
        };
        Some(match self.is_answered() {
            true => exercise.answered(&self.answer, shown),
            false => exercise.blank(),
        })
    }

    pub fn is_answered(&self) -> bool {
        !self.answer.name.is_empty() || self.answer.attempts.iter().any(|it| *it != Attempt::None)
    }

    /// An exercise keeps the first guess. A lesson can be tried again.
    pub(super) fn earlier_feedback(&self) -> Feedback {
        let (step, is_exercise) = (self.step(), self.is_exercise());
        let reviewed = self.review.iter().flatten().find(|(at, _)| *at == self.at);
        match (&step.activity, &self.answer.attempts[self.at], reviewed) {
            (Activity::Predict(question), Attempt::Marked(names), _) if is_exercise => {
                let outcomes = question.judge(&step.drawing, names);
                outcomes.map_or(Feedback::None, Feedback::Revealed)
            }
            _ if step.is_reading() => Feedback::Watched,
            (_, Attempt::Drew(_), Some((_, Ok(())))) => Feedback::Passed,
            (_, Attempt::Drew(_), Some((_, Err(failure)))) => Feedback::Failed(failure.clone()),
            _ => Feedback::None,
        }
    }
}
