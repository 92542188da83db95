//! The order in which a queue offers messages to its consumers.

use std::cmp::Reverse;
use std::collections::VecDeque;

use crate::ConsumerId;

/// Highest priority first, and within one priority, longest waiting first.
#[derive(Clone, Default)]
pub struct Rotation(VecDeque<(i64, ConsumerId)>);

impl Rotation {
    #[inline]
    pub fn join(&mut self, priority: i64, consumer: ConsumerId) {
        if self.0.back().is_none_or(|(last, _)| *last >= priority) {
            return self.0.push_back((priority, consumer));
        }
        let at = self.0.partition_point(|(other, _)| *other >= priority);
        self.0.insert(at, (priority, consumer));
    }

    pub fn leave(&mut self, consumer: ConsumerId) {
        if let Some(at) = self.0.iter().position(|(_, other)| *other == consumer) {
            self.0.remove(at);
        }
    }

    pub fn first(&self) -> Option<(i64, ConsumerId)> {
        self.0.front().copied()
    }

    /// Of those with the highest priority, the one with the greatest `merit`, and then the oldest.
    pub fn take_best(&mut self, merit: impl Fn(ConsumerId) -> usize) -> Option<ConsumerId> {
        let rank = |(priority, id): &&(i64, ConsumerId)| (*priority, merit(*id), Reverse(*id));
        let (_, best) = *self.0.iter().max_by_key(rank)?;
        self.leave(best);
        Some(best)
    }

    #[inline]
    pub fn take_first(&mut self) -> Option<ConsumerId> {
        Some(self.0.pop_front()?.1)
    }
}
