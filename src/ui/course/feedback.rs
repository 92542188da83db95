//! What the card says back: hints, the truth about a guess, and the mark for a task.

use yew::prelude::*;

use super::{act, paragraphs, remark};
use crate::course::{CourseAction::Step, Feedback, Session, StepAction};
use crate::document::{code, list};
use crate::lesson::{Activity, Ask, Failure, Outcome};
use crate::ui::Cx;
use crate::ui::widgets::prose;

const MOST_REASONS: usize = 20;

pub fn view(cx: &Cx, session: &Session, played_out: bool) -> Html {
    let step = session.step();
    let result = match (&step.activity, &session.feedback) {
        (Activity::Predict(question), Feedback::Revealed(outcomes)) => {
            revealed(question.ask, outcomes)
        }
        (_, Feedback::Passed) => remark(true, html! { <strong>{ "That works." }</strong> }),
        _ if played_out => Html::default(),
        _ => return unfinished(cx, session),
    };
    html! { <div class="course-text">{ result }<div class="course-text course-after">{ paragraphs(&step.after) }</div></div> }
}

fn unfinished(cx: &Cx, session: &Session) -> Html {
    let Activity::Build(task) = &session.step().activity else {
        return Html::default();
    };
    let hints = task.hints.iter().take(session.hints_shown);
    html! {
        <>
            for hint in hints { <p class="course-hint"><strong>{ "Hint " }</strong>{ prose(hint) }</p> }
            if let Feedback::Failed(failure) = &session.feedback {
                // The key makes each check new to a screen reader, even in the same words.
                <div key={session.checks} class={session.is_outdated().then_some("course-outdated")}>
                    { remark(false, html! { <><strong>{ "Not yet. " }</strong>{ prose(&failure.message) }{ " " }{ replay(cx, failure) }</> }) }
                </div>
            }
        </>
    }
}

fn replay(cx: &Cx, failure: &Failure) -> Option<Html> {
    let button = || {
        act(
            cx,
            "course-replay",
            "Watch again",
            Step(StepAction::PlayAgain),
        )
    };
    (!failure.script.is_empty()).then(button)
}

fn revealed(ask: Ask, outcomes: &[Outcome]) -> Html {
    if outcomes.iter().all(Outcome::is_right) {
        let marked = outcomes.iter().filter(|outcome| outcome.marked);
        let names: Vec<String> = marked.map(|outcome| code(&outcome.name)).collect();
        let names = if names.is_empty() {
            "none of them".into()
        } else {
            list(&names)
        };
        return remark(
            true,
            html! { <><strong>{ "Right: " }</strong>{ prose(&names) }{ "." }</> },
        );
    }
    let explained = |outcome: &Outcome| {
        let truth = format!(
            "{} {}. ",
            code(&outcome.name),
            ask.verdict(outcome.happened)
        );
        remark(
            false,
            html! { <>{ if outcome.marked { "You marked it, but " } else { "You missed it: " } }<strong>{ prose(&truth) }</strong>{ prose(&outcome.reason) }</> },
        )
    };
    let wrong = outcomes.iter().filter(|outcome| !outcome.is_right());
    wrong.take(MOST_REASONS).map(explained).collect()
}
