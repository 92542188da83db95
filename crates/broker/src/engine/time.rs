//! The clock. Each queue has at most one timer: for its head message, or for its own expiry.

use super::Broker;
use super::ready::NEVER;
use super::waiting::NO_QUEUE;
use crate::{Cause, Millis, QueueId};

impl Broker {
    pub fn now(&self) -> Millis {
        self.now
    }

    /// When a message or a queue next expires, or a message has waited its time.
    pub fn next_deadline(&self) -> Option<Millis> {
        self.timers.first().map(|((due, _), _)| *due)
    }

    /// Fires every timer up to `time`. To route dead letters at the time they died, advance from
    /// one deadline to the next.
    pub fn advance_to(&mut self, time: Millis) {
        while self.fire_next_timer(time) {}
        self.now = self.now.max(time.min(NEVER - 1));
    }

    /// Moves the clock to the next timer and fires it, unless that is after `until`.
    pub fn fire_next_timer(&mut self, until: Millis) -> bool {
        let Some(&(moment, id)) = self.timers.first().filter(|((due, _), _)| *due <= until) else {
            return false;
        };
        self.now = self.now.max(moment.0);
        if id == NO_QUEUE {
            self.timers.remove(&(moment, id));
            self.release(moment.1);
        } else if self.queues.at(id.0).lease == Some(moment) {
            self.remove_queue(id, Cause::Expired);
        } else {
            let routes = self.routes.clone();
            self.expire_until(id, moment, routes.settings(id));
            self.review(id, routes.settings(id));
        }
        true
    }

    /// Starts the wait for `x-expires` afresh, if the queue is unused.
    pub(super) fn renew_lease(&mut self, id: QueueId) {
        let unused = self.queues.at(id.0).counts.consumers == 0;
        let expires = self.routes.settings(id).expires.filter(|_| unused);
        let due = expires.map(|wait| self.now.saturating_add(wait));
        self.queues.at_mut(id.0).lease = due.map(|due| (due, self.next_sequence()));
        self.set_timer(id);
    }

    #[inline]
    pub(super) fn set_timer(&mut self, id: QueueId) {
        let queue = self.queues.at(id.0);
        let head = queue.ready.head().map(|head| (head.due, head.sequence));
        let wanted = head.into_iter().chain(queue.lease).min();
        let wanted = wanted.filter(|(due, _)| *due != NEVER);
        if wanted == queue.timer {
            return;
        }
        if let Some(old) = std::mem::replace(&mut self.queues.at_mut(id.0).timer, wanted) {
            self.timers.remove(&(old, id));
        }
        if let Some(new) = wanted {
            self.timers.insert((new, id));
        }
    }
}
