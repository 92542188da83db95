//! One routing: its outcome, and the queues in groups.

use std::rc::Rc;

use yew::prelude::*;

use super::{PartState, block, card, line};
use crate::broker::{Message, QueueId, Routes, Text};
use crate::document::{code, grouped, name_search};
use crate::explain::{self, Ghosts, Group, Reason, Standing, Why, why};
use crate::sim::{Loss, Routed};
use crate::ui::Cx;

/// Up to this many queues are all shown, without headings or a search.
const FEW: usize = 6;
/// Each standing has a list that can be paged, and this one comes after them.
const GHOST_LIST: usize = Standing::Unbound as usize + 1;

pub fn view(cx: &Cx, state: &PartState, routed: &Routed) -> Html {
    let Routed {
        routes,
        message,
        routing,
        ..
    } = routed;
    let mut then = why(routes, message, routing);
    let current = cx.editor.routes();
    let has_changed = !Rc::ptr_eq(routes, current);
    if !has_changed {
        then.ghosts = Ghosts::new(cx.editor.document(), cx.editor.ghosts());
    }
    let afresh = has_changed.then(|| current.route(message).ok()).flatten();
    let afresh = afresh
        .as_ref()
        .map(|routing| why(current, message, routing));
    let now = if has_changed {
        afresh.as_ref()
    } else {
        Some(&then)
    };

    let mut outcome: Vec<Html> = then.notes().iter().map(|note| line("", note)).collect();
    let is_lost = routing.queues.is_empty() && routing.cut.is_empty() && !message.mandatory;
    let remedy = if is_lost {
        explain::remedy(Loss::NoRoute)
    } else {
        ""
    };
    if has_changed {
        outcome.push(line(
            "why-past",
            "The topology has changed since. This is how it was then.",
        ));
    }
    if routing.queues.is_empty() && !routing.delayed.is_empty() {
        return block("why-outcome", &outcome);
    }
    let is_searchable = routes.queues().nth(FEW).is_some();
    // Among services, most queues are for other steps of the chain, and to miss them is no news.
    let is_a_step = !routing.queues.is_empty() && cx.editor.document().has_services();
    let is_many = is_searchable || is_a_step;
    let search = if is_searchable {
        state.choices.search.as_str()
    } else {
        ""
    };
    let groups = then.groups(search);
    let group = |Group { standing, queues }: &Group| {
        let first = match standing {
            _ if !is_many => FEW,
            _ if !search.is_empty() => 3,
            Standing::Missed if is_a_step => 0,
            Standing::Reached | Standing::Missed if queues.len() <= 3 => 3,
            Standing::Reached | Standing::Missed | Standing::Cut => 1,
            _ => 0,
        };
        let (shown, more) = state.page(*standing as usize, queues.len(), first, 10);
        let cards = queues[..shown]
            .iter()
            .map(|queue| explained(cx, &then, now, message, *queue));
        let heading = is_many.then_some((standing.heading(), queues.len()));
        let folded = then.folded(*standing, &queues[shown..]);
        let folded = folded.iter().map(|text| line("why-folded", text));
        section(heading, cards.chain(folded).collect(), more)
    };
    let is_wanted = name_search(search);
    let ghosts = then.ghosts.queues.iter();
    let ghosts: Vec<_> = ghosts.filter(|(name, _)| is_wanted(name)).collect();
    let nothing = match groups.is_empty() && ghosts.is_empty() && is_many {
        true => format!("No queue has {} in its name.", code(search)),
        false => String::new(),
    };
    let parts = [
        block("why-outcome", &outcome),
        if is_searchable {
            block("why-find", &[state.search_box("Find a queue")])
        } else {
            Html::default()
        },
        groups.iter().map(group).collect(),
        absent(cx, state, &ghosts, is_many),
        line("why-find", &nothing),
        line("why-remedy", remedy),
    ];
    parts.into_iter().collect()
}

/// The queues that are drawn, but not on the broker.
fn absent(cx: &Cx, state: &PartState, ghosts: &[&(Text, String)], is_many: bool) -> Html {
    let (shown, more) = state.page(GHOST_LIST, ghosts.len(), if is_many { 1 } else { FEW }, 10);
    let cards = ghosts[..shown].iter().map(|(queue, reason)| {
        let reason = Reason {
            queue: queue.clone(),
            reached: false,
            opening: reason.clone(),
            steps: Vec::new(),
            closing: String::new(),
        };
        card::view(cx, &reason, "", None)
    });
    let heading = is_many.then_some(("Not on the broker", ghosts.len()));
    html! { if shown > 0 { { section(heading, cards.collect(), more) } } }
}

fn section(heading: Option<(&str, usize)>, cards: Html, more: Html) -> Html {
    html! {
        <section class="why-group">
            if let Some((title, all)) = heading { <h2>{ title }<span class="badge">{ grouped(all as u64) }</span></h2> }
            { cards }
            { more }
        </section>
    }
}

/// The reason is of the routing as it was; what to try is worked out on the topology as it is `now`.
pub fn explained(
    cx: &Cx,
    then: &Why,
    now: Option<&Why>,
    message: &Message,
    queue: QueueId,
) -> Html {
    let mut reason = then.reason(queue);
    let current: &Routes = cx.editor.routes();
    let missed = current
        .find_queue(&reason.queue)
        .filter(|_| !reason.reached);
    let refusing = cx.editor.running().refusing(cx.editor.shown_message());
    let is_full = missed.is_some_and(|queue| refusing.contains(&queue));
    if is_full {
        reason.closing += " The queue is also full, and would refuse the message.";
    }
    let attempt = now
        .zip(missed.filter(|_| !is_full))
        .and_then(|(now, queue)| now.attempt(queue));
    card::view(cx, &reason, &message.exchange, attempt)
}
