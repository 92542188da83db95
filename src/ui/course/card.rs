//! The step on show: what it says, what it asks, and the button that moves on.

use web_sys::Element;
use yew::prelude::*;

use super::{
    PROGRESS, act, all_progress, bullets, feedback, go_to_lesson, next_lesson, on, paragraphs,
    results,
};
use crate::course::CourseAction::{self, Step};
use crate::course::{AuthorAction, Feedback, Material, Session, StepAction};
use crate::document::{Draft, Id, count};
use crate::editor::{Action, Panel};
use crate::lesson::{Activity, Goal, Practice, Question, Standing, Task, pairs};
use crate::ui::widgets::{disclosure, icon, icons, key_text, prose, styled_button};
use crate::ui::{Cx, PageProps, inspect, storage};

/// More than fit in the card are marked on the canvas.
const MOST_CHOICES: usize = 50;
const TOOLS: &str =
    "M3 6h7m4 0h3M3 14h3m4 0h7M12 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4Zm-4 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4Z";

#[component]
pub fn Card(props: &PageProps) -> Html {
    let cx = &props.handle.cx();
    let editor = &*cx.editor;
    let stores = !props.handle.embedded;
    use_effect_with(cx.course.progress.clone(), move |progress| {
        _ = stores && storage::write(PROGRESS, &all_progress(progress).to_text());
    });
    let session = cx.course.session.as_ref();
    let played_out = session.is_some_and(|it| it.has_played_out(editor));
    let scroller = use_node_ref();
    let news = session.map(|it| {
        let said = played_out || !matches!(it.feedback, Feedback::None | Feedback::Playing(_));
        let said = said && !it.step().is_reading() && it.review.is_none();
        let step = (it.at, it.step().title.clone());
        (step, it.checks, said)
    });
    use_effect_with(news, {
        let scroller = scroller.clone();
        move |news| {
            scroller
                .cast::<Element>()
                .inspect(|it| it.set_scroll_top(0));
            if news.as_ref().is_some_and(|it| it.2) {
                reveal(&scroller, ".course-feedback > :last-child");
            }
        }
    });
    use_effect_with(session.map(|it| it.hints_shown), {
        let scroller = scroller.clone();
        move |_| reveal(&scroller, ".course-hint:last-of-type")
    });
    // The compact player has no panel, so the card takes in the selection's settings.
    let has_settings =
        props.handle.embedded && cx.course.builds() == Some(true) && !editor.selection.is_empty();
    let selected = editor
        .selection
        .nodes
        .first()
        .copied()
        .or(editor.selection.binding);
    use_effect_with((has_settings, selected), {
        let scroller = scroller.clone();
        move |_| reveal(&scroller, ".course-settings")
    });
    let Some(session) = session else {
        return Html::default();
    };
    let step = session.step();
    let inspecting = editor.screen.panel == Panel::Inspect && !editor.selection.is_empty();
    html! {
        <section class={classes!("course", inspecting.then_some("low"))} aria-label="Lesson card">
            { header(cx, session) }
            <div ref={scroller} class="course-body" tabindex="0" role="group" aria-label="This step">
                { results::review(cx, session) }
                <div class="course-text" aria-live="polite">
                    <h2><span class="course-kind">{ step.activity.label() }</span>{ " " }{ &*step.title }</h2>
                    { paragraphs(&step.text) }
                </div>
                { match &step.activity {
                    Activity::Predict(question) => asked_about(question),
                    Activity::Build(task) => checks(session, task),
                    Activity::Watch(_) => Html::default(),
                } }
                <div class="course-feedback" role="status">{ feedback::view(cx, session, played_out) }</div>
                { results::view(cx, session, session.is_settled(editor)) }
                if has_settings { <div class="course-settings">{ inspect::view(cx) }</div> }
            </div>
            { session.open_question().map(|question| choices(cx, session, question)) }
            <div class="course-buttons">
                <div class="course-main">{ main_button(cx, session, played_out) }</div>
                { other_buttons(cx, session, played_out) }
            </div>
        </section>
    }
}

/// Scrolls no further than it takes to show this part, or its start if it is too tall.
fn reveal(scroller: &NodeRef, selector: &str) {
    let Some(scroller) = scroller.cast::<Element>() else {
        return;
    };
    if let Ok(Some(part)) = scroller.query_selector(selector) {
        let (frame, it) = (
            scroller.get_bounding_client_rect(),
            part.get_bounding_client_rect(),
        );
        let by = (it.bottom() - frame.bottom() + 12.0).min(it.top() - frame.top());
        scroller.set_scroll_top(scroller.scroll_top() + by as i32);
    }
}

fn header(cx: &Cx, session: &Session) -> Html {
    let dot = |(at, done): (usize, &bool)| {
        let standing = session.standing(at).filter(|it| *it != Standing::NotDone);
        let said = standing
            .map(Standing::words)
            .or(done.then(|| "done".into()));
        let label = format!(
            "Step {}{}",
            at + 1,
            said.map_or(String::new(), |it| format!(", {it}"))
        );
        let face = match standing {
            Some(Standing::Right(_)) => icon(icons::CHECK),
            Some(Standing::Wrong) => icon(icons::CLOSE),
            Some(_) => "!".into(),
            None => (at + 1).into(),
        };
        html! {
            <button type="button" class={classes!("course-dot", standing.map(Standing::tone).or(done.then_some("done")))} title={label.clone()} aria-label={label}
                aria-current={(at == session.at).then_some("step")} onclick={on(cx, Step(StepAction::GoTo(at)))}>{ face }</button>
        }
    };
    let place: Html = match &session.source {
        Material::Practice {
            practice, streak, ..
        } => {
            let name = Practice::route_name(practice.kind);
            let best = cx.course.progress.best_streak(&name);
            format!("{streak} right in a row, best {best}").into()
        }
        Material::Exercise(exercise) if session.done.len() == 1 => {
            format!("Exercise {}", exercise.code).into()
        }
        _ => session.done.iter().enumerate().map(dot).collect(),
    };
    let exit = match cx.course.authoring {
        Some(_) => act(
            cx,
            "button quiet small",
            "Back to editing",
            CourseAction::Author(AuthorAction::StopPreview),
        ),
        None if cx.handle.embedded || cx.course.keeps_drawing() => Html::default(),
        None => {
            html! { <a class="button quiet small" href="#" title="Back to your own drawing">{ "Leave" }</a> }
        }
    };
    let tools = html! {
        <button type="button" class="icon-button course-tools" title="Show all tools" aria-label="Show all tools" aria-pressed={session.all_tools.to_string()}
            onclick={on(cx, Step(StepAction::AllTools(!session.all_tools)))}>{ icon(TOOLS) }</button>
    };
    html! { <div class="course-head"><div class="course-dots">{ place }</div>{ tools }{ exit }</div> }
}

fn message(draft: &Draft, times: usize) -> Html {
    let flags = [
        (draft.persistent, "persistent"),
        (draft.mandatory, "mandatory"),
    ];
    let row = |name: &str, value: Html| html! { <span><span class="muted">{ name }</span>{ " " }{ value }</span> };
    html! {
        <div class="course-message">
            { row("key", key_text(&draft.routing_key)) }
            if !draft.headers.is_empty() { { row("headers", prose(&pairs(&draft.headers))) } }
            if !draft.body.is_empty() { { row("body", (&*draft.body).into()) } }
            if let Some(queue) = &draft.reply_to { { row("reply_to", key_text(queue)) } }
            if let Some(id) = &draft.correlation_id { { row("correlation_id", key_text(id)) } }
            { for flags.iter().filter(|flag| flag.0).map(|flag| row(flag.1, Html::default())) }
            if times > 1 { { row(&format!("{} in all", count(times as u64, "message")), Html::default()) } }
        </div>
    }
}

fn asked_about(question: &Question) -> Html {
    let times = question.script.drafts().count();
    let first = question.script.drafts().next();
    first.map(|draft| message(draft, times)).unwrap_or_default()
}

fn marked<'a>(cx: &'a Cx) -> &'a [Id] {
    let guess = cx.editor.canvas.guess.as_ref();
    guess.map_or(&[], |guess| &guess.marked)
}

/// They stand outside the text that scrolls, so that the button never shows without them.
fn choices(cx: &Cx, session: &Session, question: &Question) -> Html {
    let choices = question.choices(&session.step().drawing);
    html! {
        <fieldset class="course-choices">
            <legend>{ question.ask.prompt() }{ ", if any" }</legend>
            for (id, node) in choices.into_iter().take(MOST_CHOICES) {
                <label>
                    <input type="checkbox" checked={marked(cx).contains(&id)}
                        onchange={cx.run(move |handle, _| handle.send(Action::Activate(id)))} />
                    { &*node.name }
                </label>
            }
        </fieldset>
    }
}

/// A lesson's own words say what is wanted. A teacher's may leave out names that the goals need.
fn checks(session: &Session, task: &Task) -> Html {
    let Material::Exercise(_) = session.source else {
        return Html::default();
    };
    let lines: Vec<String> = task.goals.iter().map(Goal::describe).collect();
    disclosure("What is checked", bullets(&lines))
}

/// One button throughout, so that the keyboard's focus stays on it from step to step.
fn main_button(cx: &Cx, session: &Session, played_out: bool) -> Html {
    let button = |label: &str, action| act(cx, "button primary", label, action);
    let submit = |label| button(label, Step(StepAction::Submit));
    match (&session.step().activity, &session.feedback) {
        (Activity::Watch(_), Feedback::None) => submit("Watch"),
        (_, Feedback::Playing(_)) if !played_out => html! {
            <button type="button" class="button" aria-disabled="true">{ "Watching…" }</button>
        },
        (Activity::Predict(_), Feedback::None) if marked(cx).is_empty() => {
            submit("Check: none of them")
        }
        (Activity::Predict(_), Feedback::None) => submit("Check my guess"),
        (_, Feedback::None | Feedback::Failed(_)) => submit("Check my answer"),
        _ => match (&session.source, next_lesson(session)) {
            (Material::Practice { .. }, _) => button("Next question", CourseAction::Next),
            _ if session.at + 1 < session.done.len() => button("Next", CourseAction::Next),
            (_, Some((label, name))) => styled_button(
                "button primary",
                None,
                label,
                Callback::from(move |_| go_to_lesson(&name)),
            ),
            _ if session.step().is_reading() => {
                act(cx, "button", "Back to the start", Step(StepAction::GoTo(0)))
            }
            _ => act(cx, "button", "Watch again", Step(StepAction::PlayAgain)),
        },
    }
}

fn other_buttons(cx: &Cx, session: &Session, played_out: bool) -> Html {
    let button = |label: &str, action| act(cx, "button quiet small", label, Step(action));
    let is_last =
        matches!(session.source, Material::Exercise(_)) && session.at + 1 == session.done.len();
    let replays = match &session.feedback {
        Feedback::None | Feedback::Failed(_) => false,
        Feedback::Playing(_) if !played_out => false,
        _ => !is_last && !session.step().is_reading(),
    };
    let task = match &session.step().activity {
        Activity::Build(task) if session.feedback != Feedback::Passed => Some(task),
        _ => None,
    };
    let help = task.and_then(|task| match session.hints_shown < task.hints.len() {
        true => Some("Hint"),
        false => task.offer_solution.then_some("Show solution"),
    });
    let changed = task.is_some() && cx.editor.document() != &session.step().drawing;
    html! {
        <>
            // Each keeps its own element, so that a press on one cannot end on another.
            if let Some(label) = help { { button(label, StepAction::Hint) } }
            if replays { { button("Watch again", StepAction::PlayAgain) } }
            if changed { { button("Start over", StepAction::StartOver) } }
        </>
    }
}
