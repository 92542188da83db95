//! Sharing an exercise: one link for students, without the solutions, and the teacher's own.

use yew::prelude::*;

use super::author::problem;
use super::{Reply, ask, marks};
use crate::document::json::{items, words};
use crate::document::link::to_link;
use crate::lesson::Exercise;
use crate::ui::course::bullets;
use crate::ui::share::{copyable, embed_code, qr_code};
use crate::ui::widgets::{dialog, icons, prose, styled_button};
use crate::ui::{Cx, PageProps, dom, files};

#[component]
pub fn Links(props: &PageProps) -> Html {
    let cx = &props.handle.cx();
    let authoring = cx.course.authoring.as_ref();
    let body = match authoring {
        Some(it) if !it.is_reviewed() => html! { <p class="muted">{ "Checking the lesson…" }</p> },
        Some(it) if !it.problems().is_empty() => {
            let problems: Vec<String> = it.problems().iter().map(problem).collect();
            html! { <div class="callout stack"><p>{ "The lesson is not ready." }</p>{ bullets(&problems) }</div> }
        }
        _ => html! { <Ready ..cx.props() /> },
    };
    dialog(cx, "Send this lesson", body)
}

#[component]
fn Ready(props: &PageProps) -> Html {
    let cx = &props.handle.cx();
    let own = use_memo((), |()| {
        let carrier = cx.handle.shared_document();
        let read = Exercise::carried_by(&carrier).ok();
        (
            to_link(&carrier),
            read.filter(|it| it.0.lesson.has_solutions())
                .map(|it| it.0.code),
        )
    });
    let sealed = use_state(|| None::<Reply>);
    use_effect_with((), {
        let (own, sealed) = (own.clone(), sealed.clone());
        move |()| {
            let done = Callback::from(move |reply| sealed.set(Some(reply)));
            let job = own
                .1
                .as_ref()
                .and_then(|_| ask("seal", own.0.as_str().into(), done));
            move || drop(job)
        }
    });
    let (link, code) = &*own;
    let for_students = match (code, &*sealed) {
        (None, _) => ways(cx, "Link", link, Html::default()),
        (_, None) => html! { <p class="muted">{ "Taking the solutions out…" }</p> },
        (_, Some(Err(why))) => html! { <p class="callout">{ prose(why) }</p> },
        (_, Some(Ok(sealed))) => {
            let readable: Vec<String> = items(&sealed["readable"])
                .iter()
                .map(|it| words(it).into())
                .collect();
            let about = html! {
                <div class="small stack">
                    <p>{ "The solutions are taken out. A determined student can still read:" }</p>
                    { bullets(&readable) }
                </div>
            };
            ways(cx, "Link for students", words(&sealed["link"]), about)
        }
    };
    let link_of_own = link.clone();
    let mark = cx.run(move |handle, _| marks::open(handle, Some(&link_of_own)));
    html! {
        <>
            { for_students }
            if let Some(code) = code {
                { copyable(cx, "Link with solutions", &dom::address(link)) }
                <p class="muted small">{ format!("Keep this one, to change the lesson later. Whoever has it can see the solutions. Both links are exercise {code}.") }</p>
            }
            <div class="row">
                { styled_button("button", Some(icons::DOWNLOAD), "Save as a file", cx.run(|handle, _| files::save_drawing(handle))) }
                { styled_button("button", None, "Mark answers…", mark) }
            </div>
        </>
    }
}

fn ways(cx: &Cx, label: &'static str, fragment: &str, about: Html) -> Html {
    let address = dom::address(fragment);
    html! {
        <div class="share">
            <div class="stack">{ copyable(cx, label, &address) }{ about }{ copyable(cx, "Embed code", &embed_code(fragment, false)) }</div>
            { qr_code(&address) }
        </div>
    }
}
