//! What happened at each step, and handing that in as a link.

use yew::prelude::*;

use super::remark;
use super::teacher::marks;
use crate::course::{CourseAction, Material, Session, StepAction};
use crate::lesson::Standing;
use crate::ui::widgets::{Field, disclosure, icons, prose, styled_button};
use crate::ui::{Cx, share};

fn standings(session: &Session) -> Vec<(usize, Standing)> {
    let steps = 0..session.done.len();
    steps
        .filter_map(|at| Some((at, session.standing(at)?)))
        .collect()
}

fn score(standings: &[(usize, Standing)]) -> String {
    let right = standings.iter().filter(|it| it.1.is_right()).count();
    format!("{right} of {} right", standings.len())
}

fn lines(session: &Session, standings: &[(usize, Standing)]) -> Html {
    let line = |(at, standing): &(usize, Standing)| {
        let step = &session.lesson.steps[*at];
        let name = if step.title.is_empty() {
            step.activity.label()
        } else {
            &step.title
        };
        html! { <li>{ format!("{}. {name} ", at + 1) }<span class={classes!("standing", standing.tone())}>{ standing.words() }</span></li> }
    };
    html! { <ul class="course-results">{ for standings.iter().map(line) }</ul> }
}

/// For whoever opens an answer.
pub fn review(cx: &Cx, session: &Session) -> Html {
    let (Material::Exercise(exercise), Some(review)) = (&session.source, &session.review) else {
        return Html::default();
    };
    let standings = standings(session);
    let whose = match &*session.answer.name {
        "" => "This answer".into(),
        name => format!("The answer of {name}"),
    };
    let passes = standings.iter().all(|it| it.1.is_right());
    let verdict = match review.iter().all(|it| it.1.is_ok()) {
        true if passes => "passes",
        true => "works, with the solution shown",
        false => "does not pass",
    };
    let about = format!(
        "Graded just now, against exercise {}. Tries and “solution shown” are the student’s own report.",
        exercise.code
    );
    let body = html! {
        <>
            <p><strong>{ format!("{whose} {verdict}: {}.", score(&standings)) }</strong></p>
            { lines(session, &standings) }
            <p class="small">{ prose(&about) }</p>
        </>
    };
    html! {
        <>
            if marks::is_in_use() { <div>{ styled_button("button small", None, "Back to the mark sheet", cx.run(|handle, _| marks::open(handle, None))) }</div> }
            { remark(passes, body) }
        </>
    }
}

/// Folded away until the last step is done, and in a lesson not there at all until then.
pub fn view(cx: &Cx, session: &Session, is_settled: bool) -> Html {
    let standings = standings(session);
    let is_over = is_settled && session.at + 1 == session.done.len() && session.review.is_none();
    let hands_in = session.is_exercise() && cx.course.authoring.is_none();
    if standings.is_empty()
        || !(is_over || hands_in)
        || matches!(session.source, Material::Practice { .. })
    {
        return Html::default();
    }
    let handle = cx.handle.clone();
    let sign =
        Callback::from(move |name| handle.in_course(CourseAction::Step(StepAction::Sign(name))));
    let body = html! {
        <div class="course-text course-result">
            <p><strong>{ "Your result: " }{ score(&standings) }</strong></p>
            { lines(session, &standings) }
            if hands_in {
                <div class="course-hand-in">
                    { Field::new("Your name").text(&session.answer.name, sign) }
                    { styled_button("button", Some(icons::COPY), "Get my answer link", cx.run(|handle, _| share::share(handle))) }
                </div>
            }
        </div>
    };
    if is_over {
        body
    } else {
        disclosure("Hand in", body)
    }
}
