//! What a topic pattern catches, and which of an exchange's patterns share keys.

use yew::prelude::*;

use super::{PartState, block, card, line};
use crate::broker::ExchangeType;
use crate::document::{Id, count, limits};
use crate::explain::{self, saved_keys};
use crate::pattern::{Keys, Relation, matches};
use crate::ui::Cx;
use crate::ui::widgets::{key_text, styled_button};

const SAVED: usize = 8;

pub fn pattern_help(cx: &Cx, exchange: Id, pattern: &str) -> Html {
    if cx.editor.hides_preview() || pattern.len() > limits::NAME_BYTES {
        return Html::default();
    }
    let document = cx.editor.document();
    let (saved, dialect) = (
        saved_keys(document, document.name(exchange)),
        document.settings.dialect,
    );
    let keys = Keys {
        dialect,
        like: &saved,
    };
    let listed = |title: &str, keys: &[&str]| {
        let key = |key: &&str| {
            let caught = matches(pattern, key, dialect);
            html! { <li>{ card::mark(caught, if caught { "Matches" } else { "Misses" }) }{ key_text(key) }</li> }
        };
        html! { if !keys.is_empty() { { line("muted", title) }<ul>{ for keys.iter().map(key) }</ul> } }
    };
    let (mut caught, missed): (Vec<&str>, Vec<&str>) =
        saved.iter().partition(|key| matches(pattern, key, dialect));
    let title = format!(
        "Catches {} of {}",
        caught.len(),
        count(saved.len() as u64, "saved key")
    );
    if saved.len() > SAVED {
        caught.extend(missed);
        caught.truncate(SAVED);
    } else {
        caught.clone_from(&saved);
    }
    let made_up = |title: &str, keys: Vec<String>| {
        let keys = keys
            .iter()
            .map(String::as_str)
            .filter(|key| !caught.contains(key));
        listed(title, &keys.collect::<Vec<_>>())
    };
    let parts = [
        listed(&title, &caught),
        made_up("Would match", keys.examples(pattern)),
        made_up("Would just miss", keys.near_misses(pattern)),
    ];
    block("why why-keys", &parts)
}

pub(super) fn overlaps(cx: &Cx, state: &PartState, exchange: Id) -> Html {
    let (document, routes) = (cx.editor.document(), cx.editor.routes());
    let name = document.name(exchange);
    let Some(id) = routes
        .find_exchange(name)
        .filter(|id| routes.exchange(*id).kind == ExchangeType::Topic)
    else {
        return Html::default();
    };
    let most = 5 + state.choices.more[0];
    let found = explain::overlaps(routes, id, &saved_keys(document, name), most);
    let more = (found.has_more && most < 50).then(|| {
        styled_button(
            "button small quiet",
            None,
            "Look for more",
            state.on(|choices| choices.more[0] += 15),
        )
    });
    let pair = |pair: &explain::Overlap| {
        let relation = match pair.relation {
            Relation::Equal => "same keys",
            Relation::Covers | Relation::CoveredBy => "one covers the other",
            Relation::Overlap | Relation::Disjoint => "overlap",
        };
        block(
            "why-overlap",
            &[line("why-relation", relation), line("", &pair.text)],
        )
    };
    let rest = match (&found.pairs[..], found.rest.as_str()) {
        ([], "") => "Bind two queues, and this shows which keys would reach both.",
        (_, rest) => rest,
    };
    let parts = [
        found.pairs.iter().map(pair).collect(),
        line("muted", rest),
        more.unwrap_or_default(),
    ];
    block("why-overlaps", &parts)
}
