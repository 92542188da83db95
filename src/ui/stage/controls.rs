//! What floats over the canvas: the palette, the view's buttons, and messages to the user.

use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::document::code;
use crate::editor::{Action, Direction, NewNode, Notice, Panel};
use crate::ui::widgets::{icon, icon_button, icons, prose, styled_button};
use crate::ui::{Cx, Handle};

const NOTICE_MS: u32 = 6_000;

pub fn palette(cx: &Cx) -> Html {
    let new = |(place, new): (usize, NewNode)| {
        let (kind, picked) = (new.kind(), cx.editor.canvas.placing == Some(new));
        let onclick = cx.run(move |handle, event: MouseEvent| {
            // A click that no pointer made has nowhere to click next.
            let by_keyboard = event.detail() == 0;
            handle.send(if by_keyboard {
                Action::Add(new)
            } else {
                Action::Pick((!picked).then_some(new))
            });
        });
        html! {
            <button type="button" class={kind.noun()} aria-pressed={picked.to_string()} {onclick}>
                { icon(icons::of_kind(&kind)) }<span>{ kind.noun() }</span><kbd aria-hidden="true">{ place + 1 }</kbd>
            </button>
        }
    };
    let offered = |(_, new): &(usize, NewNode)| {
        let is_taken = *new == NewNode::House && cx.editor.document().has_house();
        !is_taken && cx.course.offers(new.kind().noun())
    };
    html! {
        <div class="palette" role="group" aria-label="Add to the drawing">
            { for NewNode::ALL.into_iter().enumerate().filter(offered).map(new) }
        </div>
    }
}

pub fn view_buttons(cx: &Cx) -> Html {
    html! {
        <div class="view-buttons" role="group" aria-label="View">
            <span class="zoom">
                { icon_button(icons::MINUS, "Zoom out", cx.on(Action::Zoom(0.8, None))) }
                { icon_button(icons::PLUS, "Zoom in", cx.on(Action::Zoom(1.25, None))) }
            </span>
            { icon_button(icons::FIT, "Fit the drawing", cx.on(Action::Fit)) }
            if cx.editor.canvas.groups.len() > 1 && !cx.editor.canvas.shows_groups() {
                { icon_button(icons::GROUPS, "Show as groups", cx.on(Action::Group(true))) }
            }
            <span class="editing">
                { icon_button(icons::TIDY, "Tidy up", cx.on(Action::Tidy)) }
                { icon_button(icons::SEARCH, "Find a node", cx.on(Action::Show(Panel::Outline))) }
            </span>
        </div>
    }
}

pub fn welcome(cx: &Cx) -> Html {
    html! {
        if cx.editor.document().nodes.is_empty() && cx.editor.canvas.placing.is_none() {
            <div class="welcome">
                <h2>{ "Start with a producer" }</h2>
                <p>{ "Pick one in the palette and click here. Then drag from its round handle to make the next node." }</p>
                <p>{ "Or drop definitions, Terraform, Kubernetes YAML or a folder, or see " }<a href="#example/topic">{ "an example" }</a>{ "." }</p>
            </div>
        }
    }
}

pub fn banners(cx: &Cx) -> Html {
    let editor = &*cx.editor;
    let banner = |text: String, label, action| {
        html! {
            <div class="banner"><p>{ prose(&text) }</p>{ styled_button("button small", None, label, cx.on(action)) }</div>
        }
    };
    let focused = editor.canvas.filter.focused().map(|(id, direction)| {
        let side = match direction {
            Direction::Upstream => "upstream of",
            Direction::Downstream => "downstream of",
            Direction::Around => "around",
        };
        let text = format!("Only what is {side} {}.", code(editor.document().name(id)));
        banner(text, "Show all", Action::Focus(None))
    });
    let group = editor
        .canvas
        .filter
        .trail
        .last()
        .filter(|_| !editor.canvas.shows_groups());
    let group = group.map(|it| {
        banner(
            format!("Only {}.", it.name.replace('`', "'")),
            "Back",
            Action::OpenGroup(None),
        )
    });
    let placing = editor.canvas.placing.map(|new| {
        let text = format!("Click where the {} should go.", new.kind().noun());
        banner(text, "Cancel", Action::Pick(None))
    });
    html! {
        <div class="banners">
            { focused.or(group) }
            { placing }
            <div role="status">
                if let Some(notice) = editor.screen.notice.clone().filter(|_| editor.screen.dialog.is_none()) {
                    <Toast handle={cx.handle.clone()} {notice} />
                }
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ToastProps {
    handle: Handle,
    notice: Notice,
}

#[component]
fn Toast(ToastProps { handle, notice }: &ToastProps) -> Html {
    let handle = handle.clone();
    let dismiss = Callback::from(move |()| handle.send(Action::Dismiss));
    use_effect_with(notice.clone(), {
        let dismiss = dismiss.clone();
        move |notice| {
            let timer =
                (!notice.problem).then(|| Timeout::new(NOTICE_MS, move || dismiss.emit(())));
            move || drop(timer)
        }
    });
    html! {
        <div class={classes!("banner", "toast", notice.problem.then_some("problem"))} role={notice.problem.then_some("alert")}>
            if notice.problem { { icon(icons::WARNING) } }
            <p>{ prose(&notice.text) }</p>
            { icon_button(icons::CLOSE, "Dismiss", dismiss.reform(|_| ())) }
        </div>
    }
}
