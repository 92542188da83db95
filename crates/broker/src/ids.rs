//! Ids, and the store that hands them out. An id is never reused, so older means smaller.

use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExchangeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct QueueId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BindingId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConsumerId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Destination {
    Exchange(ExchangeId),
    Queue(QueueId),
}

impl ExchangeId {
    /// The exchange named `""`.
    pub const DEFAULT: Self = Self(0);
}

/// A clone shares every entry until it changes it. A removed entry costs one pointer.
#[derive(Clone)]
pub struct Slots<T>(Vec<Option<Rc<T>>>);

const LIVE: &str = "an id is used only while what it names exists";

impl<T: Clone> Slots<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn next_id(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn push(&mut self, entry: Rc<T>) {
        self.0.push(Some(entry));
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<&T> {
        self.0.get(id as usize)?.as_deref()
    }

    #[inline]
    pub fn at(&self, id: u32) -> &T {
        self.get(id).expect(LIVE)
    }

    pub fn at_mut(&mut self, id: u32) -> &mut T {
        Rc::make_mut(self.0[id as usize].as_mut().expect(LIVE))
    }

    pub fn take(&mut self, id: u32) -> Rc<T> {
        self.0[id as usize].take().expect(LIVE)
    }

    pub fn ids(&self) -> impl Iterator<Item = u32> {
        (0..self.next_id()).filter(|id| self.0[*id as usize].is_some())
    }
}
