//! The step editor: the steps in a row, the form of the one on the canvas, and what is wrong.

use std::rc::Rc;

use serde_json::Value as Json;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::form::Forms;
use super::{Reply, ask};
use crate::broker::Text;
use crate::course::{AuthorAction, Authoring, CourseAction};
use crate::document::json::{items, object, parse_json, words};
use crate::document::{Document, count};
use crate::editor::{Action, Dialog};
use crate::ui::course::{bullets, on, remark};
use crate::ui::widgets::{Field, disclosure, icon_button_if, icons, prose, styled_button};
use crate::ui::{Cx, Handle, PageProps, files};

const NEW_STEPS: [(&str, &str); 3] = [
    ("watch", "Reading"),
    ("predict", "Prediction"),
    ("build", "Task"),
];

/// With `copies`, from the lesson or exercise that is open.
pub fn start(handle: &Handle, copies: bool) {
    if handle.course().authoring.is_some() {
        return handle.report(handle.in_course(CourseAction::Author(AuthorAction::StopPreview)));
    }
    let lesson = handle.course().session.as_ref().map(|it| it.lesson.clone());
    // A lesson's drawing first becomes the teacher's own, to come back to.
    if lesson.is_some() {
        let drawing = Document::clone(handle.editor().document());
        handle.open(drawing);
    }
    let start = AuthorAction::Start(lesson.filter(|_| copies));
    handle.report(handle.in_course(CourseAction::Author(start)));
}

pub fn send(cx: &Cx, action: AuthorAction) -> Callback<MouseEvent> {
    on(cx, CourseAction::Author(action))
}

/// Keeps a review under way while the last one is out of date, and never more than one.
#[hook]
fn use_review(handle: &Handle) {
    let handle = handle.clone();
    let state = handle
        .course()
        .authoring
        .as_ref()
        .map(|it| (it.review.0, it.is_reviewed()));
    use_effect_with(state, move |_| {
        let course = handle.course();
        let authoring = course.authoring.as_ref().filter(|it| !it.is_reviewed());
        let draft = authoring.map(|it| (it.revision, it.to_json()));
        drop(course);
        let job = draft.and_then(|(revision, draft)| {
            let done = move |reply: Reply| {
                let problem =
                    |why: String| Json::Array(vec![Json::Array(vec![Json::Null, why.into()])]);
                let review = reply.unwrap_or_else(|why| object(vec![("problems", problem(why))]));
                let reviewed = AuthorAction::Reviewed(revision, Rc::new(review));
                handle.report(handle.in_course(CourseAction::Author(reviewed)));
            };
            ask("review", draft, done.into())
        });
        move || drop(job)
    });
}

#[component]
pub fn Author(props: &PageProps) -> Html {
    use_review(&props.handle);
    let layout = use_state(|| Json::Null);
    use_effect_with((), {
        let (layout, handle) = (layout.clone(), props.handle.clone());
        move |()| {
            spawn_local(async move {
                match parse_json(
                    &files::fetch("lessons/editor.json")
                        .await
                        .unwrap_or_default(),
                ) {
                    Ok(json) => layout.set(json),
                    Err(_) => handle.complain(
                        "The editor could not be loaded. Check the connection, and reload.",
                    ),
                }
            })
        }
    });
    let cx = &props.handle.cx();
    let Some(authoring) = &cx.course.authoring else {
        return Html::default();
    };
    let (at, fields) = (authoring.at, &authoring.step().fields);
    let forms = Forms {
        cx,
        layout: &layout,
        authoring,
    };
    let handle = cx.handle.clone();
    let retitle = move |title: Text| {
        handle.in_course(CourseAction::Author(AuthorAction::Title((&*title).into())))
    };
    let notes: Vec<String> = items(&authoring.review.1["notes"][at])
        .iter()
        .map(|it| words(it).into())
        .collect();
    let steps = authoring.steps.len();
    let kind = NEW_STEPS
        .iter()
        .find(|it| fields["kind"] == it.0)
        .map_or("Task", |it| it.1);
    let is_folded = !cx.editor.selection.is_empty();
    let add = |(kind, label)| {
        styled_button(
            "chip",
            Some(icons::PLUS),
            label,
            send(cx, AuthorAction::Add(kind)),
        )
    };
    html! {
        <section class={classes!("course", "author", is_folded.then_some("low"))} aria-label="Making a lesson">
            <div class="course-head">
                <div class="course-dots">{ for (0..steps).map(|at| dot(cx, authoring, at)) }</div>
                { icon_button_if(at > 0, icons::UP, "Move this step earlier", send(cx, AuthorAction::MoveTo(at.wrapping_sub(1)))) }
                { icon_button_if(at + 1 < steps, icons::DOWN, "Move this step later", send(cx, AuthorAction::MoveTo(at + 1))) }
                { icon_button_if(steps > 1, icons::TRASH, "Delete this step", send(cx, AuthorAction::Delete)) }
            </div>
            <div class="author-chips" role="group" aria-label="Add a step">
                { for NEW_STEPS.map(add) }
                if !authoring.deleted.is_empty() { { styled_button("chip", Some(icons::UNDO), "Bring the step back", send(cx, AuthorAction::Undelete)) } }
            </div>
            if authoring.step().is_task() { { sides(cx, authoring) } }
            if is_folded { { styled_button("button quiet small author-back", None, "Back to this step", cx.on(Action::Select(Vec::new()))) } }
            <div class="author-scroll">
                <div key={at} class="course-body" tabindex="0" role="group" aria-label="This step">
                    <h2 class="muted small">{ format!("Step {}: {kind}", at + 1) }</h2>
                    if at == 0 { { Field::new("Title of the lesson").text(words(&authoring.title), retitle.into()) } }
                    { forms.view(words(&fields["kind"]), fields, &[]) }
                    if !notes.is_empty() { { disclosure("What counts as right", bullets(&notes)) } }
                </div>
            </div>
            <div class="author-status" role="status" aria-busy={(!authoring.is_reviewed()).to_string()}>{ status(authoring) }</div>
            <div class="course-buttons">
                { styled_button("button primary", None, "Get the links", cx.on(Action::Dialog(Some(Dialog::Share)))) }
                { styled_button("button", None, "Preview", send(cx, AuthorAction::Preview)) }
                { styled_button("button quiet small", None, "Back to my drawing", send(cx, AuthorAction::Stop)) }
            </div>
        </section>
    }
}

fn dot(cx: &Cx, authoring: &Authoring, at: usize) -> Html {
    let has_problem = authoring.problems().iter().any(|it| it[0] == at);
    let label = format!(
        "Step {}{}",
        at + 1,
        if has_problem { ", with a problem" } else { "" }
    );
    html! {
        <button type="button" class={classes!("course-dot", has_problem.then_some("wrong"))} aria-label={label}
            aria-current={(at == authoring.at).then_some("step")} onclick={send(cx, AuthorAction::GoTo(at))}>{ at + 1 }</button>
    }
}

fn sides(cx: &Cx, authoring: &Authoring) -> Html {
    let side = |(on_solution, label): (bool, &str)| {
        html! {
            <button type="button" aria-pressed={(authoring.on_solution == on_solution).to_string()}
                onclick={send(cx, AuthorAction::ShowSolution(on_solution))}>{ label }</button>
        }
    };
    html! {
        <div class="author-sides" role="group" aria-label="On the canvas">
            { for [(false, "What students start from"), (true, "The solution")].map(side) }
        </div>
    }
}

pub fn problem(problem: &Json) -> String {
    match problem[0].as_u64() {
        Some(at) => format!("Step {}: {}", at + 1, words(&problem[1])),
        None => words(&problem[1]).into(),
    }
}

/// This step's problems, or else the first of the others.
fn status(authoring: &Authoring) -> Html {
    let all = authoring.problems();
    let own = all.iter().filter(|it| it[0] == authoring.at);
    let mut said: Vec<String> = own.map(|it| words(&it[1]).into()).collect();
    if said.is_empty() {
        said.extend(all.first().map(problem));
    }
    match said.is_empty() {
        _ if authoring.review.0 == 0 => html! { <p class="muted">{ "Checking…" }</p> },
        true => remark(
            true,
            format!(
                "Ready to share: {}.",
                count(authoring.steps.len() as u64, "step")
            )
            .into(),
        ),
        false => html! { <p class="course-hint">{ prose(&said.join(" ")) }</p> },
    }
}
