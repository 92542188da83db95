//! A learner hands in an answer as a link, and the teacher who opens it sees its mark.

use yew::prelude::*;

use super::remark;

use crate::course::{CourseAction, Feedback, Material, Session, StepAction};
use crate::ui::widgets::{Field, disclosure, icons, prose, styled_button};
use crate::ui::{Cx, share};

pub fn review(session: &Session) -> Html {
    let (Material::Exercise(exercise), Some(review)) = (&session.source, &session.review) else {
        return Html::default();
    };
    let failed = review
        .iter()
        .filter_map(|(at, mark)| Some((at, mark.as_ref().err()?)));
    let failed: Vec<_> = failed.collect();
    let whose = match &*session.answer.name {
        "" => "This answer".into(),
        name => format!("The answer of {name}"),
    };
    let verdict = if failed.is_empty() {
        "passes"
    } else {
        "does not pass"
    };
    remark(
        failed.is_empty(),
        html! {
            <>
                <p><strong>{ format!("{whose} {verdict}.") }</strong></p>
                if session.done.len() > 1 || session.feedback == Feedback::None {
                    for (at, failure) in failed { <p>{ prose(&format!("Step {}: {}", at + 1, failure.message)) }</p> }
                }
                <p class="small">{ format!("Marked just now, in this browser, against exercise {}.", exercise.code) }</p>
            </>
        },
    )
}

pub fn form(cx: &Cx, session: &Session) -> Html {
    if !matches!(session.source, Material::Exercise(_)) || cx.course.authoring.is_some() {
        return Html::default();
    }
    let handle = cx.handle.clone();
    let sign =
        Callback::from(move |name| handle.in_course(CourseAction::Step(StepAction::Sign(name))));
    let fields = html! {
        <div class="course-hand-in">
            { Field::new("Your name").text(&session.answer.name, sign) }
            { styled_button("button", Some(icons::COPY), "Get my answer link", cx.run(|handle, _| share::share(handle))) }
        </div>
    };
    let finished = session.feedback == Feedback::Passed && session.done.iter().all(|done| *done);
    match finished && session.review.is_none() {
        true => fields,
        false => disclosure("Hand in", fields),
    }
}
