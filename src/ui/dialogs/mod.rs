//! The dialogs, of which at most one is open.

mod help;
mod recent;

use yew::prelude::*;

use super::{Cx, course, interop, share};
use crate::editor::Dialog;

pub fn view(cx: &Cx) -> Html {
    let Some(dialog) = cx.editor.screen.dialog else {
        return Html::default();
    };
    let body = match dialog {
        Dialog::Share if cx.course.shares_exercise() => html! { <course::Links ..cx.props() /> },
        Dialog::Share => html! { <share::Share ..cx.props() /> },
        Dialog::Help => help::view(cx),
        Dialog::Recent => recent::view(cx),
        Dialog::Export => interop::export(cx),
        Dialog::Sequence => interop::sequence(cx),
        Dialog::Compare => super::compare::dialog(cx),
        Dialog::Paste => interop::paste(cx),
        Dialog::Report => interop::report(cx),
        Dialog::Progress => course::progress_link(cx),
        Dialog::Marks => course::marks(cx),
    };
    html! { <div key={dialog as u8} class="dialogs">{ body }</div> }
}
