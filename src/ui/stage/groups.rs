//! A drawing that is too large to read, as cards that open.

use yew::prelude::*;

use super::Decorations;
use crate::analysis::survey::Group;
use crate::document::wiring::shortened;
use crate::document::{Id, Node, count, grouped};
use crate::editor::Action;
use crate::ui::Cx;
use crate::ui::widgets::{breakable, icon, icons, styled_button};

/// A card has a mark for each of its first queues.
const MOST_MARKS: usize = 60;
const MOST_NAMES: usize = 22;

pub fn view(cx: &Cx, decorations: &Decorations) -> Html {
    let canvas = &cx.editor.canvas;
    if !canvas.shows_groups() {
        return Html::default();
    }
    let nodes: usize = canvas.groups.iter().map(|it| it.members.len()).sum();
    let said = format!(
        "{} in {}",
        count(nodes as u64, "node"),
        count(canvas.groups.len() as u64, "group")
    );
    let open = canvas
        .filter
        .trail
        .last()
        .map(|group| format!("{}: ", group.name));
    let cards = canvas
        .groups
        .iter()
        .enumerate()
        .map(|(place, group)| card(cx, decorations, place, group));
    html! {
        <div class="groups">
            <div class="row">
                if open.is_some() { { styled_button("button small", None, "Back", cx.on(Action::OpenGroup(None))) } }
                <h2>{ open }{ said }</h2>
                { styled_button("button small", None, "Show every node", cx.on(Action::Group(false))) }
            </div>
            <div class="group-cards">{ for cards }</div>
        </div>
    }
}

fn card(cx: &Cx, decorations: &Decorations, place: usize, group: &Group) -> Html {
    let document = cx.editor.document();
    let nodes = || group.members.iter().filter_map(|id| document.node(*id));
    let tally = |noun: &str| nodes().filter(|node| node.kind.noun() == noun).count();
    let counts = ["queue", "exchange", "consumer"].map(|noun| (tally(noun), noun));
    let kind = group
        .lead
        .and_then(|id| document.node(id))
        .and_then(Node::exchange)
        .and_then(|it| it.routes_as());
    let is_told = |it: &&(usize, &str)| it.0 > usize::from(it.1 == "exchange" && kind.is_some());
    let mut said: Vec<String> = counts
        .iter()
        .filter(is_told)
        .map(|it| count(it.0 as u64, it.1))
        .collect();
    said.extend(kind.map(|kind| format!("{} exchange", kind.name())));
    // The fewer the cards, the more of what is in them they can say.
    let listed = (80 / cx.editor.canvas.groups.len())
        .min(MOST_NAMES)
        .saturating_sub(3);
    let others = || group.members.iter().filter(|id| Some(**id) != group.lead);
    let name = |id: &Id| {
        let name = document.node(*id).map_or("", Node::label);
        html! { <span title={name.to_string()}>{ name }</span> }
    };
    let unlisted = others().count().saturating_sub(listed);
    let is_changed = |id: &&Id| cx.editor.change_mark(&[**id]).is_some();
    let bindings = document
        .bindings
        .iter()
        .filter(|_| cx.editor.comparison().is_some());
    let rebound =
        bindings.filter(|(id, it)| is_changed(id) && group.members.contains(&it.destination));
    let changes = group.members.iter().filter(is_changed).count() + rebound.count();
    let problems = group
        .members
        .iter()
        .filter(|id| decorations.problems.contains_key(id))
        .count();
    html! {
        <button type="button" class={classes!("group", kind.map(|it| it.name()))} title={group.name.clone()} onclick={cx.on(Action::OpenGroup(Some(place)))}>
            <span class="group-name">{ kind.map(|it| icon(icons::of_exchange(it))) }<span>{ breakable(&shortened(&group.name, 60)) }</span></span>
            <span class="muted small">{ said.join(", ") }</span>
            <span class="group-marks" style={format!("--marks:{}", counts[0].0.min(MOST_MARKS))} />
            if listed > 0 {
                <span class="group-members">
                    { for others().take(listed).map(name) }
                    if unlisted > 0 { <span>{ format!("and {} more", grouped(unlisted as u64)) }</span> }
                </span>
            }
            { crate::ui::live::held_in(cx, &group.members) }
            if changes > 0 { <span class="badge good">{ count(changes as u64, "change") }</span> }
            else if problems > 0 { <span class="badge warn">{ format!("{problems} to check") }</span> }
        </button>
    }
}
