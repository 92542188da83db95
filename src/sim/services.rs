//! Consumers that publish. Their messages are ordinary publishes that remember their cause.

use std::rc::Rc;

use super::consumers::RunningConsumer;
use super::{Loss, Sim};
use crate::broker::{DeathReason, Lineage, Message};
use crate::document::service::{Unsent, When};
use crate::document::{Consumer, Id, limits};

/// Chains whose size is remembered, and requeued messages whose attempts one consumer remembers.
const REMEMBERED: usize = 50_000;

impl RunningConsumer {
    /// Counted from 1. A rejection is counted in `x-death`. A requeue leaves no count on the
    /// message, so the consumer keeps its own.
    pub fn attempt(&self, message: &Message) -> u64 {
        if self.settings.requeues() {
            return 1 + self.requeued.get(&message.serial).unwrap_or(&0);
        }
        let deaths = message.extra.deaths.iter();
        let rejections = deaths.filter(|death| death.reason == DeathReason::Rejected);
        1 + rejections.map(|death| death.count).sum::<u64>()
    }

    pub fn count_attempt(&mut self, message: &Message, comes_back: bool) {
        if comes_back && self.settings.counts_attempts() {
            *self.requeued.entry(message.serial).or_default() += 1;
            if self.requeued.len() > REMEMBERED {
                self.requeued.pop_first();
            }
        } else {
            self.requeued.remove(&message.serial);
        }
    }
}

impl Sim {
    pub(super) fn follow_up(&mut self, id: Id, consumer: &Consumer, when: When, cause: &Message) {
        if !consumer.is_service() {
            return;
        }
        let lineage = Lineage {
            first: cause.extra.lineage.map_or(cause.serial, |it| it.first),
            cause: cause.serial,
            depth: cause.extra.lineage.map_or(0, |it| it.depth) + 1,
        };
        let templates = consumer.publishes.iter().map(|it| it.body.len() as u64);
        self.state.work += templates.sum::<u64>() / 64;
        for draft in consumer.follow_ups(when, cause) {
            self.state.work += 1;
            let loss = match draft {
                Err(Unsent::NoReplyTo) => Loss::NoReplyTo,
                Err(Unsent::TooLong) => Loss::TooLong,
                Ok(_) if self.state.is_full() => Loss::Overload,
                Ok(draft)
                    if !Rc::ptr_eq(&draft.body, &cause.body)
                        && !self.state.has_room_for_built(&draft.body) =>
                {
                    Loss::Overload
                }
                Ok(_) if !self.lengthen_chain(lineage) => Loss::ChainCut,
                Ok(draft) => {
                    self.set_off(Some(id), &draft, Some(lineage));
                    continue;
                }
            };
            self.lose(id, cause.serial, loss);
        }
    }

    /// False if the chain is as deep or as large as it may get. The first step is not counted: it
    /// cannot feed itself, and most chains have no other.
    fn lengthen_chain(&mut self, lineage: Lineage) -> bool {
        if lineage.depth == 1 {
            return true;
        }
        let chains = &mut self.state.chains;
        if chains.len() > REMEMBERED {
            chains.pop_first();
        }
        let size = chains.entry(lineage.first).or_default();
        *size += 1;
        lineage.depth <= limits::CHAIN_DEPTH && *size <= limits::CHAIN_MESSAGES
    }
}
