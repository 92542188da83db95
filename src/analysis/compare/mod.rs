//! Two topologies compared over every possible message, by routing one of each kind that their
//! bindings tell apart. Queues are the same when their names are.

mod messages;
#[cfg(test)]
mod tests;

use crate::broker::{Message, Refusal, Routes, Set, Text};
use crate::document::Draft;
use crate::pattern::TooComplex;

/// A topology, and the exchange in it that is published to.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub routes: &'a Routes,
    pub exchange: &'a Text,
}

/// Which messages count. By default, all.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    /// Topic patterns for the keys that count. None means all.
    pub within: &'a [Text],
    /// Messages that the user knows. They are tried first, and other witnesses borrow their words.
    pub familiar: &'a [Draft],
}

/// A message that fares differently, or that a side refuses.
#[derive(Debug)]
pub struct Difference {
    /// Ready to publish on the `after` side.
    pub witness: Draft,
    /// The queues that it reaches only after.
    pub gained: Vec<Text>,
    pub lost: Vec<Text>,
    /// That of the `after` side, or else the other's. A side that refuses it reaches no queue.
    pub refusal: Option<Refusal>,
}

/// Each kind of message that fares differently, the plainest first. With none, the two sides
/// deliver alike. A consistent-hash exchange is only sampled, as no binding tells its keys apart.
pub fn differences<'a>(
    before: Side<'a>,
    after: Side<'a>,
    scope: Scope,
) -> Result<impl Iterator<Item = Difference> + use<'a>, TooComplex> {
    let witnesses = messages::one_of_each_kind(before, after, scope)?;
    Ok(witnesses.into_iter().filter_map(move |witness| {
        let mut message = witness.to_message(1);
        let (old, old_refusal) = before.deliver(&mut message);
        let (new, new_refusal) = after.deliver(&mut message);
        let (gained, lost) = (without(&new, &old), without(&old, &new));
        let refusal = new_refusal.or(old_refusal);
        let differs = !gained.is_empty() || !lost.is_empty() || refusal.is_some();
        differs.then_some(Difference {
            witness,
            gained,
            lost,
            refusal,
        })
    }))
}

impl<'a> Side<'a> {
    fn deliver(self, message: &mut Message) -> (Vec<&'a str>, Option<Refusal>) {
        message.exchange = self.exchange.clone();
        match self.routes.route(message) {
            Ok(routing) => {
                let queues = routing.queues.iter();
                let names = queues.map(|id| &*self.routes.queue(*id).name);
                (names.collect(), None)
            }
            Err(refusal) => (Vec::new(), Some(refusal)),
        }
    }
}

fn without(names: &[&str], others: &[&str]) -> Vec<Text> {
    if names == others {
        return Vec::new();
    }
    let others: Set<&str> = others.iter().copied().collect();
    let kept = names.iter().filter(|name| !others.contains(*name));
    kept.map(|name| Text::from(*name)).collect()
}
