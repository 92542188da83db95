//! What an edit costs: the messages that it ends at once, and those on their way that it dooms.

use super::{Leg, Loss, Sim};
use crate::broker::{Destination, Text};

/// Travelling messages that will be lost as they arrive, unless the drawing changes again.
#[derive(Default)]
pub struct Doomed {
    /// Those that their exchange will not take, and its name for the last of them.
    pub refused: u64,
    pub exchange: Text,
    /// Copies routed to a queue that has since been deleted.
    pub copies: u64,
}

impl Sim {
    /// What the latest edit lost at once, by reason.
    pub fn cost(&self) -> &[(Loss, u64)] {
        &self.cost
    }

    pub fn doomed(&self) -> Doomed {
        let (routes, mut doomed) = (self.routes(), Doomed::default());
        for flight in self.flights() {
            match &flight.leg {
                Leg::Publish { .. } | Leg::DeadLetter { .. }
                    if routes.admit(&flight.message).is_err() =>
                {
                    doomed.refused += 1;
                    doomed.exchange = flight.message.exchange.clone();
                }
                Leg::Route(routed) => {
                    let queues = routed.routing.queues.iter();
                    let gone = queues.filter(|id| !routes.contains(Destination::Queue(**id)));
                    doomed.copies += gone.count() as u64;
                }
                _ => {}
            }
        }
        doomed
    }
}

pub(super) fn count_in(losses: &mut Vec<(Loss, u64)>, loss: Loss) {
    match losses.iter_mut().find(|(known, _)| *known == loss) {
        Some((_, count)) => *count += 1,
        None => losses.push((loss, 1)),
    }
}
