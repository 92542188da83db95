//! What a running broker adds at the top of a panel.

use yew::prelude::*;

use super::{lines, per_second, relay};
use crate::document::wiring::shortened;
use crate::document::{Id, code, count};
use crate::editor::{Action, Live, Panel};
use crate::ui::Cx;
use crate::ui::widgets::{self, button, prose};

const DEEPEST: usize = 8;

pub fn section(cx: &Cx) -> Option<Html> {
    let editor = &*cx.editor;
    let (live, document) = (editor.live()?, editor.document());
    let (text, more) = match editor.screen.panel {
        Panel::Summary => overview(cx, live),
        Panel::Inspect => {
            let node = document.node(editor.selection.only_node()?)?;
            let text = match (live.of(node), node.queue()) {
                (Some(figures), Some(_)) => sentence(&lines(figures)),
                (Some(figures), None) => {
                    format!("{} published to it.", per_second(figures.incoming?))
                }
                (None, Some(_)) => "The broker has no queue of this name.".into(),
                (None, None) => return None,
            };
            (text + " What follows is of the copy.", Html::default())
        }
        Panel::Capacity => (
            "Start from what is being published to each exchange now.".into(),
            button("Take the broker's rates", cx.on(Action::TakeRates)),
        ),
        Panel::Check => (
            "Some mistakes lie in how queues are consumed.".into(),
            button(
                "Add the broker's consumers",
                cx.run(|handle, _| relay::take_consumers(handle)),
            ),
        ),
        _ => return None,
    };
    let body = html! { <><p>{ prose(&text) }</p><div class="broker-more">{ more }</div></> };
    Some(widgets::section("On the broker", body))
}

fn sentence(lines: &[String]) -> String {
    let said: Vec<&str> = lines
        .iter()
        .map(|it| &**it)
        .filter(|it| !it.is_empty())
        .collect();
    said.join(" · ") + "."
}

fn overview(cx: &Cx, live: &Live) -> (String, Html) {
    let document = cx.editor.document();
    let backlogs = live.backlogs(document);
    let is_counted = document
        .queues()
        .any(|it| live.of(it.1).is_some_and(|it| it.ready.is_some()));
    let total = backlogs.iter().map(|(depth, _)| *depth as u64).sum();
    let state = match backlogs.len() {
        0 if is_counted => "has no messages waiting".into(),
        0 => "reports no depths".into(),
        queues => format!(
            "holds {} in {}",
            count(total, "message"),
            count(queues as u64, "queue")
        ),
    };
    let row = |(_, id): &(usize, Id)| {
        let node = &document.nodes[id];
        let [depth, consumers, _] = lines(live.of(node).unwrap_or_default());
        html! {
            <button key={id.0} type="button" class="menu-item" onclick={cx.on(Action::Reveal(vec![*id]))}>
                { shortened(&node.name, 60) }<small>{ sentence(&[depth, consumers]).trim_end_matches('.') }</small>
            </button>
        }
    };
    let text = format!(
        "The vhost {} at {} {state}.",
        code(&live.vhost),
        code(&live.broker)
    );
    (text, backlogs.iter().take(DEEPEST).map(row).collect())
}
