//! Tells a screen reader, briefly, what just happened.

use yew::prelude::*;

use super::PageProps;
use crate::explain;
use crate::sim::LogEvent;

/// Speech cannot keep up with more.
const GAP_MS: f64 = 1_500.0;

#[component]
pub fn Announcer(props: &PageProps) -> Html {
    let spoken = use_mut_ref(|| (0.0, String::new()));
    let editor = props.handle.editor();
    let now = js_sys::Date::now();
    let mut spoken = spoken.borrow_mut();
    if now - spoken.0 > GAP_MS || !editor.is_moving() {
        let endings = editor.running().log().rev().take(40).filter(|entry| {
            matches!(
                entry.what,
                LogEvent::Handled { .. }
                    | LogEvent::Lost { .. }
                    | LogEvent::Returned { .. }
                    | LogEvent::Enqueued { .. }
            )
        });
        let endings: Vec<_> = endings.take(3).collect();
        let latest = endings
            .iter()
            .rev()
            .filter(|entry| entry.at == endings[0].at);
        let words: Vec<String> = latest
            .map(|entry| explain::describe(entry).replace('`', ""))
            .collect();
        let words = words.join(" ");
        if words != spoken.1 {
            *spoken = (now, words);
        }
    }
    html! { <aside class="sr-only" aria-label="Announcements"><p role="status">{ &spoken.1 }</p></aside> }
}
