//! The teacher's side: write the task, break the drawing, try it, share it.

use yew::prelude::*;

use super::{act, bullets, remark};
use crate::broker::Text;
use crate::course::{Authoring, CourseAction};
use crate::editor::{Action, Dialog};
use crate::lesson::Recipe;
use crate::ui::widgets::{self, Field, prose, styled_button};
use crate::ui::{Commit, Cx, Handle, share};

pub fn start(handle: &Handle) {
    let drawing = handle.editor().document().clone();
    let begun = handle.course().authoring.is_some();
    let in_lesson = handle.course().session.is_some();
    if !begun {
        // A lesson's drawing first becomes the teacher's own, to come back to.
        if in_lesson {
            handle.open((*drawing).clone());
        }
        handle.flush();
        let earlier = handle.course().last_recipe.clone();
        let recipe = earlier.unwrap_or_else(|| Recipe {
            title: drawing.settings.title.to_string(),
            ..Recipe::default()
        });
        if let Err(reason) = handle.in_course(CourseAction::Author(recipe)) {
            return handle.complain(reason);
        }
    }
    handle.send(Action::Dialog(Some(Dialog::Course)));
}

fn revising<T: 'static>(cx: &Cx, change: fn(&mut Recipe, T)) -> Commit<T> {
    let handle = cx.handle.clone();
    Callback::from(move |value| {
        let recipe = handle
            .course()
            .authoring
            .as_ref()
            .map(|it| it.recipe.clone());
        let Some(mut recipe) = recipe else {
            return Ok(());
        };
        change(&mut recipe, value);
        handle.in_course(CourseAction::Author(recipe))
    })
}

pub fn dialog(cx: &Cx) -> Html {
    let Some(Authoring {
        recipe, expected, ..
    }) = &cx.course.authoring
    else {
        return Html::default();
    };
    let body = html! {
        <>
            <div class="course-recipe">
                <div class="stack">
                    { Field::new("Title").text(&recipe.title, revising(cx, |it, title: Text| it.title = title.to_string())) }
                    { Field::new("Task").placeholder("What should the learner get working?")
                        .area(&recipe.task, revising(cx, |it, task: Text| it.task = task.to_string())) }
                    { Field::new("Hints").placeholder("One a line. They are shown one at a time.")
                        .area(&recipe.hints, revising(cx, |it, hints: Text| it.hints = hints.to_string())) }
                </div>
                <div class="stack">
                    <h3>{ "Expected deliveries, from your working drawing" }</h3>
                    <div class="course-expected" tabindex="0" role="group" aria-label="Expected deliveries">{ bullets(expected) }</div>
                    { Field::new("Check every possible key").help("Not just these messages: an answer must route all keys and headers as your drawing does.")
                        .toggle(recipe.every_key, revising(cx, |it, on| it.every_key = on)) }
                    { Field::new("Offer the solution").help("After the last hint.")
                        .toggle(recipe.offer_solution, revising(cx, |it, on| it.offer_solution = on)) }
                </div>
            </div>
            <div>{ styled_button("button primary", None, "Next: break the drawing", cx.on(Action::Dialog(None))) }</div>
        </>
    };
    widgets::dialog(cx, "Make an exercise", body)
}

pub fn card(cx: &Cx, authoring: &Authoring) -> Html {
    let ready = authoring.obstacle.is_none();
    let share = cx.run(|handle, _| share::share(handle));
    html! {
        <section class="course" aria-label="Making an exercise">
            <div class="course-head">
                <div class="course-dots">{ "Making an exercise" }</div>
                { act(cx, "button quiet small", "Back to my drawing", CourseAction::StopAuthoring) }
            </div>
            <div class="course-body">
                <p>{ "Learners start from what is on the canvas. Change it freely: your working drawing is kept." }</p>
                <div role="status">{ match &authoring.obstacle {
                    Some(obstacle) => html! { <p class="course-hint">{ prose(obstacle) }</p> },
                    None => remark(true, "Ready. This drawing fails, and your working one passes.".into()),
                } }</div>
            </div>
            <div class="course-buttons">
                { ready.then(|| styled_button("button primary", None, "Get the link", share)) }
                { ready.then(|| act(cx, "button", "Try it", CourseAction::TryExercise)) }
                { styled_button("button quiet small", None, "Edit the task", cx.on(Action::Dialog(Some(Dialog::Course)))) }
            </div>
        </section>
    }
}
