//! Menus and dialogs.

use gloo::utils::document;

use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{icon, icon_button, icons, prose};
use crate::editor::{Action, Notice};
use crate::ui::dom::{focus, within};
use crate::ui::{Cx, Handle, typed};

/// Choosing a `.menu-item` closes it.
pub fn menu(label: &str, items: Html) -> Html {
    let onclick = |event: MouseEvent| _ = within(&event, ".menu-item") && close_menus(None);
    html! {
        <details class="menu">
            <summary>{ label }{ icon(icons::DOWN) }</summary>
            <div class="menu-list" {onclick}>{ items }</div>
        </details>
    }
}

/// Closes the open menu, unless the event came from inside it. True if there was one.
pub fn close_menus(unless: Option<&Event>) -> bool {
    let open = ".menu[open]";
    let menu = document().query_selector(open).ok().flatten();
    let Some(menu) = menu.filter(|_| !unless.is_some_and(|event| within(event, open))) else {
        return false;
    };
    typed::hand_over();
    _ = menu.remove_attribute("open");
    focus(menu.first_element_child().filter(|_| unless.is_none()));
    true
}

pub fn dialog(cx: &Cx, title: &str, body: Html) -> Html {
    let (handle, notice) = (cx.handle.clone(), cx.editor.screen.notice.clone());
    html! { <Modal {handle} {notice} title={title.to_string()} {body} /> }
}

#[derive(PartialEq, Properties)]
struct ModalProps {
    handle: Handle,
    /// The one over the drawing is out of reach behind a dialog.
    notice: Option<Notice>,
    title: AttrValue,
    body: Html,
}

#[component]
fn Modal(props: &ModalProps) -> Html {
    let element = use_node_ref();
    use_effect_with(element.clone(), |element| {
        _ = element
            .cast::<HtmlDialogElement>()
            .map(|dialog| dialog.show_modal());
    });
    let handle = props.handle.clone();
    let close = Callback::from(move |()| {
        typed::hand_over();
        handle.send(Action::Dialog(None));
    });
    let on_backdrop = {
        let close = close.clone();
        move |event: MouseEvent| {
            if !within(&event, ".dialog-box") {
                close.emit(());
            }
        }
    };
    let notice = props.notice.as_ref();
    let tone = notice.map(|notice| if notice.problem { "bad" } else { "good" });
    html! {
        <dialog ref={element} aria-label={&props.title} oncancel={close.reform(|_| ())} onmousedown={on_backdrop}>
            <div class="dialog-box stack">
                <div class="dialog-title">
                    <h2>{ &props.title }</h2>
                    { icon_button(icons::CLOSE, "Close", close.reform(|_| ())) }
                </div>
                { props.body.clone() }
                <p role="status" class={classes!("dialog-status", tone)}>{ notice.map(|notice| prose(&notice.text)) }</p>
            </div>
        </dialog>
    }
}
