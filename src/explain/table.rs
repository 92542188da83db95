//! A script's messages against queues, and what differs from an earlier topology.

use super::{Standing, why};
use crate::broker::{Message, QueueId, Routes, Set};
use crate::document::name_search;
use crate::order::Order;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub reached: bool,
    /// It was the other way in the earlier topology.
    pub changed: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// How many queues it reaches, shown or not; or why the broker would refuse it.
    pub outcome: Result<usize, String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoutingTable {
    pub queues: Vec<QueueId>,
    /// Queues that these exchanges lead to, for which there was no room.
    pub hidden: usize,
    pub rows: Vec<Row>,
    /// Cells that changed, shown or not.
    pub changes: usize,
}

/// Has a column for each queue that the messages' exchanges lead to and whose name contains
/// `search`. Of more than `most`, it keeps those that changed, then those that are reached.
pub fn routing_table(
    routes: &Routes,
    messages: &[Message],
    earlier: Option<&Routes>,
    search: &str,
    most: usize,
) -> RoutingTable {
    let mut table = RoutingTable::default();
    let (mut changed, mut reached, mut related) = (Set::default(), Set::default(), Set::default());
    let mut exchanges: Vec<&str> = Vec::new();
    let mut routings = Vec::new();
    for message in messages {
        let routing = routes.route(message);
        let now: Set<QueueId> = routing.iter().flat_map(|it| &it.queues).copied().collect();
        let differing: Set<QueueId> = earlier.map_or_else(Set::default, |earlier| {
            &reached_before(routes, earlier, message) ^ &now
        });
        table.changes += differing.len();
        changed.extend(differing.iter().copied());
        reached.extend(now.iter().copied());
        if let Ok(routing) = &routing
            && !exchanges.contains(&&*message.exchange)
        {
            exchanges.push(&message.exchange);
            let why = why(routes, message, routing);
            let is_related = |queue: &QueueId| {
                !matches!(
                    why.standing(*queue),
                    Standing::Elsewhere | Standing::Unbound
                )
            };
            related.extend(routes.queues().filter(is_related));
        }
        let outcome = routing.map(|_| now.len()).map_err(String::from);
        routings.push((now, differing, outcome));
    }

    let is_wanted = name_search(search);
    let mut ranked: Vec<(usize, QueueId)> = Vec::new();
    for queue in routes.queues() {
        let sets: [&Set<QueueId>; 3] = [&changed, &reached, &related];
        if let Some(rank) = sets.iter().position(|set| set.contains(&queue))
            && is_wanted(&routes.queue(queue).name)
        {
            ranked.push((rank, queue));
        }
    }
    ranked.order();
    table.hidden = ranked.len().saturating_sub(most);
    table.queues = ranked.iter().take(most).map(|ranked| ranked.1).collect();
    table.queues.order();
    for (now, differing, outcome) in routings {
        let cell = |queue| Cell {
            reached: now.contains(queue),
            changed: differing.contains(queue),
        };
        let cells = table.queues.iter().map(cell).collect();
        table.rows.push(Row { cells, outcome });
    }
    table
}

/// Today's queues with the names of those that the message reached then.
fn reached_before(routes: &Routes, earlier: &Routes, message: &Message) -> Set<QueueId> {
    let routing = earlier.route(message).unwrap_or_default();
    let today = |id: &QueueId| routes.find_queue(&earlier.queue(*id).name);
    routing.queues.iter().filter_map(today).collect()
}
