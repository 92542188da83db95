//! The part of a drawing that a chart is made of, where all of it would be too much.

use yew::prelude::*;

use crate::broker::Text;
use crate::document::Id;
use crate::editor::{Action, Direction};
use crate::ui::Cx;
use crate::ui::widgets::Field;

/// The Outline can focus on any other node.
const OFFERED: usize = 500;

pub fn chooser(cx: &Cx) -> Html {
    let (document, focused) = (cx.editor.document(), cx.editor.canvas.filter.focused());
    let option = |(id, direction): (Id, Direction)| {
        let side = if direction == Direction::Upstream {
            "Upstream"
        } else {
            "Downstream"
        };
        (
            id.0.to_string(),
            format!(
                "{side} of {}",
                document.node(id).map_or("", |it| it.label())
            ),
        )
    };
    let exchanges = document
        .exchanges()
        .map(|it| it.0)
        .filter(|id| focused.is_none_or(|it| it.0 != *id));
    let parts = focused.into_iter().chain(
        exchanges
            .take(OFFERED)
            .map(|id| (id, Direction::Downstream)),
    );
    let mut options = vec![(String::new(), "The whole drawing".to_string())];
    options.extend(parts.map(option));
    let handle = cx.handle.clone();
    let choose = Callback::from(move |id: Text| {
        handle.attempt(Action::Focus(
            id.parse().ok().map(|id| (Id(id), Direction::Downstream)),
        ))
    });
    Field::new("Focus").select(&options, &options[usize::from(focused.is_some())].0, choose)
}
