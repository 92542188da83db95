//! Where a consistent-hash exchange put a value, among its buckets.

use crate::broker::{Destination, HashChoice, Map, Routes, Text};
use crate::document::{code, count, grouped};

/// More destinations than this are drawn as the ones that matter, and the stretches between.
const DRAWN: usize = 12;

/// A run of buckets.
#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    /// `None` for a stretch that belongs to several others.
    pub owner: Option<Text>,
    pub weight: u64,
    pub chosen: bool,
    /// It belongs to the destination that is being explained.
    pub own: bool,
}

pub struct Buckets {
    choice: HashChoice,
    total: u64,
    /// Each destination's first bucket, and how many it has in all.
    places: Map<Destination, (u64, u64)>,
}

impl Buckets {
    pub fn new(choice: HashChoice) -> Self {
        let (mut total, mut places) = (0u64, Map::<Destination, (u64, u64)>::default());
        for (owner, weight) in &choice.buckets {
            places.entry(*owner).or_insert((total, 0)).1 += weight;
            total = total.saturating_add(*weight);
        }
        Self {
            choice,
            total,
            places,
        }
    }

    pub fn chose(&self, destination: Destination) -> bool {
        self.choice.chosen == Some(destination)
    }

    /// How far along all the buckets the value fell, from 0 to 1. A ring has no such order.
    pub fn position(&self) -> Option<f64> {
        Some((self.choice.bucket? as f64 + 0.5) / self.total as f64)
    }

    pub fn shares(&self, routes: &Routes, explained: Destination) -> Vec<Share> {
        let share = |owner: Option<Destination>, weight| Share {
            owner: owner.map(|owner| routes.name(owner).clone()),
            weight,
            chosen: owner.is_some_and(|owner| self.chose(owner)),
            own: owner == Some(explained),
        };
        if self.choice.buckets.len() <= DRAWN {
            let buckets = self.choice.buckets.iter();
            return buckets
                .map(|(owner, weight)| share(Some(*owner), *weight))
                .collect();
        }
        let place = |owner: Option<Destination>| Some((*self.places.get(&owner?)?, owner));
        let (own, chosen) = (place(Some(explained)), place(self.choice.chosen));
        let named = [own.min(chosen), own.max(chosen).filter(|_| own != chosen)];
        let (mut shares, mut passed) = (Vec::new(), 0);
        for ((first, weight), owner) in named.into_iter().flatten() {
            shares.extend([
                share(None, first.saturating_sub(passed)),
                share(owner, weight),
            ]);
            passed = first.saturating_add(weight);
        }
        shares.push(share(None, self.total.saturating_sub(passed)));
        shares.retain(|share| share.weight > 0);
        shares
    }

    pub fn draw(&self, routes: &Routes) -> String {
        let drawn = self.choice.chosen.map_or("", |chosen| routes.name(chosen));
        format!(
            "The exchange draws one of its {} for each message, and this time drew {}. A real broker's draw cannot be foretold.",
            count(self.total, "binding"),
            code(drawn)
        )
    }

    /// Without weights, each binding is one bucket.
    pub fn sentence(&self, routes: &Routes, explained: Destination, has_weights: bool) -> String {
        let (name, value) = (code(routes.name(explained)), &self.choice.value);
        let Some(chosen) = self.choice.chosen else {
            return "The exchange has no buckets, so it routes nothing.".into();
        };
        let (place, unit) = match self.choice.bucket {
            Some(bucket) => (
                format!("bucket {} of {}", grouped(bucket + 1), grouped(self.total)),
                "bucket",
            ),
            None => ("a point on the ring".into(), "point"),
        };
        let owner = code(routes.name(chosen));
        let share = match self.places.get(&explained).map_or(0, |place| place.1) {
            _ if !has_weights => {
                "Each binding is one bucket, so adding or removing one moves most keys.".into()
            }
            0 if self.choice.bucket.is_none() => format!("{name} has a weight of 0."),
            0 => format!(
                "{name} has no buckets: its weight is 0, or they went when another of its bindings was removed."
            ),
            weight => format!(
                "By its weight, {name} has {} of the {}.",
                grouped(weight),
                count(self.total, unit)
            ),
        };
        format!(
            "The hash of {value} falls on {place}, which belongs to {owner}. {share} The same value always goes the same way."
        )
    }
}
