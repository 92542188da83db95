//! Things to do at a set time, in the order they were planned.

use std::collections::VecDeque;
use std::rc::Rc;

use super::Input;
use crate::broker::{ConsumerId, Millis};
use crate::document::Id;

#[derive(Clone)]
pub enum Task {
    /// A playing producer sends its next message.
    Send(Id),
    /// A consumer finishes the work in hand.
    Finish(Id),
    /// The broker notices that a crashed consumer's subscription is dead.
    Notice(Id, ConsumerId),
    Input(Rc<Input>),
}

/// A task's place: its time, then its turn within that millisecond.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub Millis, u64);

/// Sorted. New tasks nearly always belong at the back, and a cancelled one leaves no trace.
#[derive(Clone, Default)]
pub struct Schedule {
    tasks: VecDeque<(Slot, Task)>,
    planned: u64,
}

impl Schedule {
    pub fn plan(&mut self, at: Millis, task: Task) -> Slot {
        self.planned += 1;
        let slot = Slot(at, self.planned);
        self.tasks.insert(self.position(slot), (slot, task));
        slot
    }

    pub fn cancel(&mut self, slot: Option<Slot>) {
        let Some(slot) = slot else { return };
        let index = self.position(slot);
        if self.tasks.get(index).is_some_and(|task| task.0 == slot) {
            self.tasks.remove(index);
        }
    }

    /// Cancels the noticing of those consumers' crashes, and returns their dead subscriptions.
    pub fn take_notices(&mut self, of: &dyn Fn(Id) -> bool) -> Vec<ConsumerId> {
        let mut taken = Vec::new();
        self.tasks.retain(|(_, task)| match *task {
            Task::Notice(consumer, subscription) if of(consumer) => {
                taken.push(subscription);
                false
            }
            _ => true,
        });
        taken
    }

    pub fn next_time(&self) -> Option<Millis> {
        self.tasks.front().map(|(slot, _)| slot.0)
    }

    pub fn take_next(&mut self) -> Option<Task> {
        self.tasks.pop_front().map(|(_, task)| task)
    }

    pub fn len(&self) -> usize {
        self.tasks.len()
    }

    fn position(&self, slot: Slot) -> usize {
        self.tasks.partition_point(|(other, _)| *other < slot)
    }
}
