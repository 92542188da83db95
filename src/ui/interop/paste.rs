//! A place to paste, for those who have no Ctrl+V or would not think of it.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use super::opening::{open_text, progress};
use crate::ui::Cx;
use crate::ui::widgets::{dialog, prose, styled_button};

const ABOUT: &str = "Definitions, Terraform, Kubernetes YAML, Helm values or a `rabbitmqadmin` script \
    opens as a drawing. A message, as the management page or `rabbitmqadmin get` shows it, fills the \
    publish bar. Nothing is run, and the text stays in this browser.";

pub fn paste(cx: &Cx) -> Html {
    let open = cx.run(|handle, _| {
        let area = document().get_element_by_id("pasted");
        let text = area.map(|it| it.unchecked_into::<HtmlTextAreaElement>().value());
        open_text(handle, text.unwrap_or_default());
    });
    let body = html! {
        <>
            <p>{ prose(ABOUT) }</p>
            <div class="field mono"><textarea id="pasted" aria-label="Text to open" rows="10" spellcheck="false" autofocus=true /></div>
            <div class="row">{ styled_button("button primary", None, "Open", open) }</div>
            { progress(cx) }
        </>
    };
    dialog(cx, "Paste a topology or a message", body)
}
