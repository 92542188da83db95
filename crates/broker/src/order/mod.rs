//! Sorting that the page downloads once.
//!
//! The standard sorts are compiled anew for every type and comparison, at about a kilobyte each.
//! These share one copy, at the cost of an indirect call, so routing's inner loops do not use them.

#[cfg(test)]
mod tests;

use std::cmp::Ordering;

/// Each is stable: equal items keep their order.
pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    fn order_by_score(&mut self, score: impl Fn(&T) -> f64);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let places = sorted_places(self.len(), &|a, b| compare(&self[a], &self[b]));
        permute(places, &mut |a, b| self.swap(a, b));
    }

    /// Works out each score only once.
    fn order_by_score(&mut self, score: impl Fn(&T) -> f64) {
        let places = places_by_score(self.len(), &|at| score(&self[at]));
        permute(places, &mut |a, b| self.swap(a, b));
    }
}

/// Where the first item is now, then the second, and so on. Nothing if they are in order.
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_unstable_by(|a, b| compare(*a, *b).then(a.cmp(b)));
    places
}

fn places_by_score(count: usize, score: &dyn Fn(usize) -> f64) -> Vec<usize> {
    let scores: Vec<f64> = (0..count).map(score).collect();
    sorted_places(count, &|a, b| scores[a].total_cmp(&scores[b]))
}

/// Follows each cycle once, and marks a place as done by pointing it at itself.
fn permute(mut places: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..places.len() {
        let mut at = start;
        while places[at] != start {
            let from = std::mem::replace(&mut places[at], at);
            swap(at, from);
            at = from;
        }
        places[at] = at;
    }
}
