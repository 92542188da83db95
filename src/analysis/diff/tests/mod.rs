mod brute_force;
mod routing;
mod settings;

use super::*;
use crate::topology::declare;

fn compare(old: &Document, new: &Document) -> Diff {
    let declared = [old, new].map(declare);
    let side = |document, place: usize| Side {
        document,
        routes: declared[place].routes(),
    };
    let found = diff(side(old, 0), side(new, 1));
    for change in &found.routing {
        let reaches = declared.each_ref().map(|it| {
            let routing = it.routes().route(&change.witness).unwrap_or_default();
            let queue = it.routes().find_queue(&change.queue);
            queue.is_some_and(|queue| routing.queues.contains(&queue))
        });
        assert_eq!(
            reaches,
            [!change.gained, change.gained],
            "{}",
            change.sentence()
        );
    }
    found
}

/// `x+q` if the queue `q` gains messages that are sent to `x`, and `x-q` if it loses some.
fn spelled(change: &RoutingChange) -> String {
    let sign = if change.gained { '+' } else { '-' };
    format!("{}{sign}{}", change.witness.exchange, change.queue)
}
