//! Lessons, practice and exercises.

mod card;
mod feedback;
mod results;
mod teacher;

use yew::prelude::*;

pub use teacher::links::Links;
pub use teacher::marks::{listen, view as marks};

use super::widgets::{self, icon, icons, prose, styled_button};
use super::{Cx, Handle, dom, files, share, storage};
use crate::broker::{ExchangeType, Text};
use crate::document::code;
use crate::document::wiring::shortened;
use teacher::author;

use crate::course::{CourseAction, Material, Session, StepAction};
use crate::document::link::to_link;
use crate::editor::{Action, Dialog, Notice};
use crate::lesson::{Lesson, Listing, Practice, Progress, catalogue};

const PROGRESS: &str = "amqp-playground.progress";

/// Serves `#lesson/NAME`.
pub async fn open(handle: &Handle, name: &str) -> Result<(), String> {
    let turn = handle.autosave.borrow().turn;
    let seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u32;
    let action = match Practice::named(name, seed) {
        Some(practice) => CourseAction::Practise(practice),
        None => CourseAction::Begin(name.into(), fetch(name).await?.into()),
    };
    if handle.autosave.borrow().turn != turn {
        return Ok(());
    }
    handle.flush();
    if !handle.embedded {
        handle.in_course(CourseAction::Remember(kept_progress()))?;
    }
    // The address is the lesson's already, and stays so.
    let mut outcome = Ok(());
    handle.without_entry(|| outcome = handle.in_course(action));
    handle.start_afresh();
    outcome
}

async fn fetch(name: &str) -> Result<Lesson, String> {
    if !catalogue().iter().any(|listing| &*listing.name == name) {
        let name = code(&shortened(name, 40));
        return Err(format!(
            "There is no lesson called {name}. The Lessons menu lists them all."
        ));
    }
    let text = files::fetch(&format!("lessons/{name}.json")).await;
    let text = text.ok_or("The lesson could not be loaded. Check the connection, and reload.")?;
    Lesson::from_text(&text).map_err(|error| error.0)
}

/// Adds the progress that a link brings to this browser's own.
pub fn take_progress(handle: &Handle, progress: &Progress) -> Result<(), String> {
    let all = all_progress(progress);
    let said = match storage::write(PROGRESS, &all.to_text()) {
        true => Notice::info("Your progress is in this browser now. The Lessons menu shows it."),
        false => Notice::problem(
            "This browser's storage is full or blocked, so your progress lasts only as long as this tab.",
        ),
    };
    handle.send(Action::Notify(said));
    handle.in_course(CourseAction::Remember(all))
}

pub fn progress_link(cx: &Cx) -> Html {
    let link = dom::address(&all_progress(&cx.course.progress).to_link());
    let body = html! {
        <div class="share">
            <div class="stack">
                { share::copyable(cx, "Link", &link) }
                <p class="muted small">{ "Open it in another browser, and your finished steps are added there. Keep it as a bookmark too: Safari forgets a site after a week without a visit." }</p>
            </div>
            { share::qr_code(&link) }
        </div>
    };
    widgets::dialog(cx, "Move your progress", body)
}

/// A clicker's keys, while a lesson is presented. True if the key was one of them.
pub fn take_clicker(handle: &Handle, key: &str) -> bool {
    let course = handle.course();
    let Some(session) = course
        .session
        .as_ref()
        .filter(|_| handle.editor().screen.presenting)
    else {
        return false;
    };
    let is_over = session.at + 1 == session.done.len() && session.is_settled(&handle.editor());
    let action = match (key, next_lesson(session)) {
        ("PageDown", Some((_, name))) if is_over => {
            drop(course);
            go_to_lesson(&name);
            return true;
        }
        ("PageDown", _) => CourseAction::Advance,
        ("PageUp", _) => CourseAction::Step(StepAction::GoTo(session.at.saturating_sub(1))),
        _ => return false,
    };
    drop(course);
    handle.report(handle.in_course(action));
    true
}

/// What follows a lesson of the course: the button's label, and its name.
fn next_lesson(session: &Session) -> Option<(&'static str, Text)> {
    let Material::Lesson(name) = &session.source else {
        return None;
    };
    let next = catalogue()
        .into_iter()
        .skip_while(|it| it.name != *name)
        .nth(1);
    Some(
        next.map_or(("Now practise", "practice-topic".into()), |it| {
            ("Next lesson", it.name)
        }),
    )
}

fn go_to_lesson(name: &str) {
    _ = gloo::utils::window()
        .location()
        .set_hash(&format!("lesson/{name}"));
}

/// On the sheet of the exercise that is open, unless it has been answered.
fn mark_answers(handle: &Handle) {
    let is_blank = |it: &Session| it.is_exercise() && !it.is_answered();
    let is_own = handle.course().authoring.is_none()
        && handle.course().session.as_ref().is_some_and(is_blank);
    let exercise = is_own.then(|| to_link(&handle.shared_document()));
    teacher::marks::open(handle, exercise.as_deref());
}

fn kept_progress() -> Progress {
    Progress::from_text(&storage::read(PROGRESS).unwrap_or_default())
}

/// This tab's progress with that of all others. Where storage is blocked, this tab's alone.
fn all_progress(own: &Progress) -> Progress {
    let mut progress = kept_progress();
    progress.merge(own);
    progress
}

pub fn menu(cx: &Cx) -> Html {
    let progress = all_progress(&cx.course.progress);
    let lesson = |(place, listing): (usize, &Listing)| {
        let missed = progress.missed(&listing.name, listing.steps);
        let note = match progress.steps_done(&listing.name, listing.steps) {
            0 => Html::default(),
            done if done == listing.steps && missed > 0 => format!("done, {missed} missed").into(),
            done if done == listing.steps => {
                html! { <>{ icon(icons::CHECK) }<span class="sr-only">{ "done" }</span></> }
            }
            done => format!("{done} of {}", listing.steps).into(),
        };
        menu_link(
            &listing.name,
            &format!("{}. {}", place + 1, listing.title),
            note,
        )
    };
    let practice = |kind: ExchangeType| {
        let name = Practice::route_name(kind);
        let note = match progress.best_streak(&name) {
            0 => Html::default(),
            best => format!("best run {best}").into(),
        };
        menu_link(&name, &format!("Practise {}", Practice::word(kind)), note)
    };
    let item = |label, work: fn(&Handle)| {
        styled_button(
            "menu-item",
            None,
            label,
            cx.run(move |handle, _| work(handle)),
        )
    };
    let can_copy = cx.course.authoring.is_none()
        && cx
            .course
            .session
            .as_ref()
            .is_some_and(|it| !it.lesson.source.is_null());
    let items = html! {
        <div class="course-menu">
            <div>
                <div class="menu-heading">{ "The course, five minutes a lesson" }</div>
                { for catalogue().iter().enumerate().map(lesson) }
            </div>
            <div>
                <div class="menu-heading">{ "Endless questions" }</div>
                { for ExchangeType::ALL.map(practice) }
                if progress != Progress::default() {
                    <div class="menu-heading">{ "For another browser" }</div>
                    { item("Move my progress…", |handle| handle.send(Action::Dialog(Some(Dialog::Progress)))) }
                }
                <div class="menu-heading">{ "For teachers" }</div>
                { item("Make an exercise or a tour…", |handle| author::start(handle, false)) }
                if can_copy { { item("Copy this lesson and change it…", |handle| author::start(handle, true)) } }
                { item("Mark answers…", mark_answers) }
            </div>
        </div>
    };
    widgets::menu("Lessons", items)
}

fn menu_link(name: &str, label: &str, note: Html) -> Html {
    html! { <a class="menu-item" href={format!("#lesson/{name}")}>{ label }<span class="course-note">{ note }</span></a> }
}

pub fn card(cx: &Cx) -> Html {
    match (&cx.course.session, &cx.course.authoring) {
        (Some(_), _) => html! { <card::Card ..cx.props() /> },
        (None, Some(_)) => html! { <author::Author ..cx.props() /> },
        (None, None) => Html::default(),
    }
}

fn act(cx: &Cx, class: &'static str, label: &str, action: CourseAction) -> Html {
    styled_button(class, None, label, on(cx, action))
}

fn on(cx: &Cx, action: CourseAction) -> Callback<MouseEvent> {
    cx.run(move |handle, _| handle.report(handle.in_course(action.clone())))
}

fn paragraphs(text: &str) -> Html {
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| html! { <p>{ prose(line) }</p> }).collect()
}

fn bullets(lines: &[String]) -> Html {
    html! { <ul class="course-list">{ for lines.iter().map(|line| html! { <li>{ prose(line) }</li> }) }</ul> }
}

/// A remark with a mark, so that its tone does not rest on colour.
fn remark(good: bool, body: Html) -> Html {
    let (tone, mark) = if good {
        ("good", icons::CHECK)
    } else {
        ("bad", icons::CLOSE)
    };
    html! { <div class={classes!("course-remark", tone)}>{ icon(mark) }<div>{ body }</div></div> }
}
