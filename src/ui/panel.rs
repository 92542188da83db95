//! The side panel and its tabs.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::widgets::{icon_button, icons};
use super::{Cx, capacity, check, code, course, inspect, outline, resizer, why};
use crate::analysis::{Finding, Severity};
use crate::editor::{Action, Panel};

const TABS: [(Panel, &str); 6] = [
    (Panel::Inspect, "Inspect"),
    (Panel::Why, "Why"),
    (Panel::Check, "Check"),
    (Panel::Log, "Log"),
    (Panel::Capacity, "Capacity"),
    (Panel::Code, "Code"),
];

pub fn view(cx: &Cx) -> Html {
    let editor = &*cx.editor;
    if cx.handle.embedded || editor.screen.presenting {
        return html! { <aside class="panel bare" aria-label="Lesson">{ course::card(cx) }</aside> };
    }
    let name = TABS
        .iter()
        .find(|tab| tab.0 == editor.screen.panel)
        .map_or("Outline", |tab| tab.1);
    if let Some(comparison) = editor.comparison() {
        return html! {
            <aside class="panel" aria-label="Side panel">
                <div class="tab-bar narrow-only">{ icon_button(mark, label, cx.on(Action::RaisePanel(!raised))) }</div>
                <div class="panel-scroll">{ super::compare::view(cx, comparison) }</div>
            </aside>
        };
    }
    let body = match editor.screen.panel {
        Panel::Inspect => inspect::view(cx),
        Panel::Why => why::view(cx),
        Panel::Log => why::log(cx),
        Panel::Check => check::view(cx),
        Panel::Capacity => capacity::view(cx),
        Panel::Code => code::view(cx),
        Panel::Outline => html! { <outline::Outline ..cx.props() /> },
    };
    html! {
        <aside class="panel" aria-label="Side panel">
            { resizer::view() }
            { course::card(cx) }
            <div class="tab-bar">
                <div role="tablist" aria-label="Panels" onkeydown={arrow_to_tab}>
                    { for TABS.map(|(panel, label)| tab(cx, panel, label)) }
                </div>
                { toggles(cx) }
            </div>
            <div class="panel-scroll"><div key={name} class="panel-body" role="tabpanel" tabindex="0" aria-label={name}>{ body }</div></div>
        </aside>
    }
}

/// A wide screen starts with the panel open, and a small one with it put away.
fn toggles(cx: &Cx) -> Html {
    let (raised, closed) = (cx.editor.screen.panel_raised, cx.editor.screen.panel_closed);
    let (mark, raise) = match raised {
        true => (icons::DOWN, "Lower the panel"),
        false => (icons::UP, "Raise the panel"),
    };
    let close = if closed { "Open the panel" } else { "Close the panel" };
    html! {
        <>
            <span class="raise">{ icon_button(mark, raise, cx.on(Action::RaisePanel(!raised))) }</span>
            <span class="close">{ icon_button(icons::PANEL, close, cx.on(Action::ClosePanel(!closed))) }</span>
        </>
    }
}

fn tab(cx: &Cx, panel: Panel, label: &'static str) -> Html {
    let selected = cx.editor.screen.panel == panel;
    let findings = match panel {
        Panel::Check => cx.course.findings(&cx.editor),
        _ => &[],
    };
    let is_problem = |found: &&Finding| found.severity != Severity::Hint;
    let broken = if panel == Panel::Check {
        super::expectations::broken(cx)
    } else {
        0
    };
    let problems = broken + findings.iter().filter(is_problem).count();
    let tone = if broken > 0 || findings.iter().any(|f| f.severity == Severity::Error) {
        "badge bad"
    } else {
        "badge warn"
    };
    html! {
        <button type="button" role="tab" aria-selected={selected.to_string()} onclick={cx.on(Action::Show(panel))}>
            { label }
            if problems > 0 { <span class={tone}>{ problems }</span> }
        </button>
    }
}

fn arrow_to_tab(event: KeyboardEvent) {
    let tab: HtmlElement = event.target_unchecked_into();
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling(),
        "ArrowLeft" => tab.previous_element_sibling(),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        _ = next.focus();
        next.click();
    }
}
