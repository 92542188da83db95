//! The side panel and its tabs.

use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::widgets::{icon_button, icons, menu, styled_button};
use super::{Cx, capacity, check, code, course, inspect, outline, resizer, why};
use crate::analysis::{Finding, Severity};
use crate::editor::{Action, Panel};

type Tab = (Panel, &'static str);

/// What fits in the bar. A menu of the rest takes the place of one.
const MOST_TABS: usize = 6;
const TABS: &[Tab] = &[
    (Panel::Summary, "Overview"),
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
    if let Some(comparison) = editor.comparison() {
        return html! {
            <aside class="panel" aria-label="Side panel">
                { resizer::view() }
                <div class="tab-bar">{ toggles(cx) }</div>
                <div class="panel-scroll">{ super::compare::view(cx, comparison) }</div>
            </aside>
        };
    }
    let mut tabs = TABS.to_vec();
    let open = match editor.screen.panel {
        panel if panel.is_overview() => Panel::Summary,
        panel => panel,
    };
    tabs.retain(|tab| tab.0 != Panel::Summary || tab.0 == open || editor.needs_overview());
    tabs.retain(|tab| tab.0 == open || cx.course.offers(&tab.1.to_ascii_lowercase()));
    let place = tabs.iter().position(|tab| tab.0 == open).unwrap_or(0);
    let name = tabs[place].1;
    let folded = fold(&mut tabs, place);
    let item =
        |(panel, label): &Tab| styled_button("menu-item", None, label, cx.on(Action::Show(*panel)));
    let body = match editor.screen.panel {
        Panel::Inspect => inspect::view(cx),
        Panel::Why => super::interop::story(cx).unwrap_or_else(|| why::view(cx)),
        Panel::Log => why::log(cx),
        Panel::Check => check::view(cx),
        Panel::Capacity => capacity::view(cx),
        Panel::Code => code::view(cx),
        Panel::Summary | Panel::Outline | Panel::Table(_) => {
            html! { <outline::Outline ..cx.props() /> }
        }
    };
    // Nothing that was chosen or half typed for one drawing goes on to the next.
    let key = format!("{name} {}", editor.opened());
    html! {
        <aside class="panel" aria-label="Side panel">
            { resizer::view() }
            { course::card(cx) }
            <div class="tab-bar">
                <div role="tablist" aria-label="Panels" onkeydown={arrow_to_tab}>
                    { for tabs.iter().map(|(panel, label)| tab(cx, *panel, label, *panel == open)) }
                </div>
                if !folded.is_empty() { { menu("More panels", folded.iter().map(item).collect()) } }
                { toggles(cx) }
            </div>
            <div class="panel-scroll"><div {key} class="panel-body" role="tabpanel" tabindex="0" aria-label={name}>{ super::live::section(cx) }{ body }</div></div>
        </aside>
    }
}

/// Takes out the tabs that do not fit. The open one always does.
fn fold(tabs: &mut Vec<Tab>, open: usize) -> Vec<Tab> {
    if tabs.len() <= MOST_TABS {
        return Vec::new();
    }
    let last = MOST_TABS - 2;
    tabs[last..=open.max(last)].rotate_right(1);
    tabs.split_off(last + 1)
}

/// A wide screen starts with the panel open, and a small one with it put away.
fn toggles(cx: &Cx) -> Html {
    let (raised, closed) = (cx.editor.screen.panel_raised, cx.editor.screen.panel_closed);
    let (mark, raise) = match raised {
        true => (icons::DOWN, "Lower the panel"),
        false => (icons::UP, "Raise the panel"),
    };
    let close = if closed {
        "Open the panel"
    } else {
        "Close the panel"
    };
    html! {
        <>
            <span class="raise">{ icon_button(mark, raise, cx.on(Action::RaisePanel(!raised))) }</span>
            <span class="close">{ icon_button(icons::PANEL, close, cx.on(Action::ClosePanel(!closed))) }</span>
        </>
    }
}

fn tab(cx: &Cx, panel: Panel, label: &'static str, selected: bool) -> Html {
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
