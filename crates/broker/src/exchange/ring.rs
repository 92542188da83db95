//! LavinMQ's hash ring: a point for each unit of weight, at the CRC32 of `name.number`.

use std::cell::OnceCell;

use crate::crc32;
use crate::order::Order;
use crate::{Destination, Map};

#[derive(Clone, Default)]
pub struct Ring {
    /// Each point's owner, and when the point was first placed.
    points: Map<u32, (Destination, u64)>,
    placed: u64,
    /// The points in order, and the oldest of them. Built when first needed after a change.
    order: OnceCell<(Vec<u32>, Option<u32>)>,
}

fn points(name: &str, weight: u64) -> impl Iterator<Item = u32> {
    (0..weight).map(move |number| crc32(&format!("{name}.{number}")))
}

impl Ring {
    pub fn add(&mut self, name: &str, weight: u64, owner: Destination) {
        for point in points(name, weight) {
            self.placed += 1;
            self.points.entry(point).or_insert((owner, self.placed)).0 = owner;
        }
        self.order.take();
    }

    pub fn remove(&mut self, name: &str, weight: u64) {
        for point in points(name, weight) {
            self.points.remove(&point);
        }
        self.order.take();
    }

    /// The owner of the next point. Past the last one LavinMQ takes the oldest, not the lowest.
    pub fn owner(&self, key: &str) -> Option<Destination> {
        let (sorted, oldest) = self.order.get_or_init(|| {
            let mut sorted: Vec<u32> = self.points.keys().copied().collect();
            sorted.order();
            let oldest = sorted
                .iter()
                .copied()
                .min_by_key(|point| self.points[point].1);
            (sorted, oldest)
        });
        let hash = crc32(key);
        let next = sorted.get(sorted.partition_point(|point| *point < hash));
        Some(self.points[next.or(oldest.as_ref())?].0)
    }
}
