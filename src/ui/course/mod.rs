//! Lessons, practice and exercises.

mod author;
mod card;
mod feedback;
mod hand_in;

use yew::prelude::*;

pub use author::dialog;

use super::widgets::{self, icon, icons, prose, styled_button};
use super::{Cx, Handle, files, storage};
use crate::broker::ExchangeType;
use crate::document::code;
use crate::document::wiring::shortened;

use crate::course::CourseAction;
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
        let note = match progress.steps_done(&listing.name, listing.steps) {
            0 => Html::default(),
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
    let items = html! {
        <div class="course-menu">
            <div>
                <div class="menu-heading">{ "The course, five minutes a lesson" }</div>
                { for catalogue().iter().enumerate().map(lesson) }
            </div>
            <div>
                <div class="menu-heading">{ "Endless questions" }</div>
                { for ExchangeType::ALL.map(practice) }
                <div class="menu-heading">{ "For teachers" }</div>
                { styled_button("menu-item", None, "Make an exercise…", cx.run(|handle, _| author::start(handle))) }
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
        (None, Some(authoring)) => author::card(cx, authoring),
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
