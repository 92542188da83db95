//! Which virtual host of an import is on show, and the way to the others.

use yew::prelude::*;

use crate::broker::Text;
use crate::document::count;
use crate::document::wiring::shortened;
use crate::editor::{Action, Dialog};
use crate::interop::{Host, Import};
use crate::ui::Cx;
use crate::ui::widgets::{Field, menu, styled_button};

/// The report's list has them all.
const IN_MENU: usize = 30;

pub fn vhost_menu(cx: &Cx) -> Option<Html> {
    let import = cx.editor.import().filter(|import| import.has_several())?;
    let item = |(place, host): (usize, &Host)| {
        let size = match &host.drawing {
            Ok(drawing) => count(drawing.nodes.len() as u64, "node"),
            Err(_) => "could not be read".into(),
        };
        html! {
            <button type="button" class="menu-item" aria-current={(place == import.shown()).then_some("true")}
                onclick={cx.on(Action::VisitVhost(place))}>
                { host.label() }<small>{ size }</small>
            </button>
        }
    };
    let more = match import.hosts().len() > IN_MENU {
        true => "All virtual hosts, and the import report…",
        false => "Import report…",
    };
    let items = html! {
        <>
            { for import.hosts().iter().enumerate().take(IN_MENU).map(item) }
            <hr />
            { styled_button("menu-item", None, more, cx.on(Action::Dialog(Some(Dialog::Report)))) }
        </>
    };
    let name = shortened(&import.hosts()[import.shown()].label(), 24);
    Some(html! { <div class="vhosts">{ menu(&format!("vhost {name}"), items) }</div> })
}

pub(super) fn chooser(cx: &Cx, import: &Import) -> Html {
    let hosts = import.hosts().iter().enumerate();
    let options: Vec<(String, String)> = hosts
        .map(|(place, host)| (place.to_string(), host.label()))
        .collect();
    let handle = cx.handle.clone();
    let choose = Callback::from(move |place: Text| {
        handle.attempt(Action::VisitVhost(place.parse().unwrap_or_default()))
    });
    let help = format!("The file has {}. Each keeps its edits.", options.len());
    let field = Field::new("Virtual host").help(&help);
    field.select(&options, &import.shown().to_string(), choose)
}
