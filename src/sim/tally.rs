//! A queue's counters, and its last minute for charts.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{QueueView, Sample};

/// How far back samples go.
const SAMPLE_SECONDS: u32 = 60;

#[derive(Clone, Default)]
pub struct Tally {
    /// But for `ready`, `unacked` and `lost`, which others keep.
    pub totals: QueueView,
    /// Something happened during the current second.
    pub changed: bool,
    /// `enqueued` and `delivered` when that second began.
    sampled: (u64, u64),
    /// Only the seconds in which something happened, so a quiet queue costs nothing.
    samples: Option<Rc<VecDeque<Sample>>>,
}

impl Tally {
    pub fn close_second(&mut self, second: u32, ready: u64, unacked: u64) {
        let totals = (self.totals.enqueued, self.totals.delivered);
        let samples = Rc::make_mut(self.samples.get_or_insert_default());
        // The newest of those out of sight stays: it has the depth at the chart's left edge.
        while samples
            .get(1)
            .is_some_and(|sample| sample.second + SAMPLE_SECONDS <= second)
        {
            samples.pop_front();
        }
        samples.push_back(Sample {
            second,
            ready: ready as u32,
            unacked: unacked as u32,
            enqueued: (totals.0 - self.sampled.0) as u32,
            delivered: (totals.1 - self.sampled.1) as u32,
        });
        self.sampled = totals;
        self.changed = false;
    }

    pub fn sample_count(&self) -> usize {
        self.samples.as_ref().map_or(0, |samples| samples.len())
    }

    /// One sample for each of the last whole seconds before `second`.
    pub fn samples(&self, second: u32) -> Vec<Sample> {
        let mut kept = self.samples.iter().flat_map(|all| all.iter()).peekable();
        let mut last = Sample::default();
        let sample = |second| {
            while let Some(&sample) = kept.next_if(|sample| sample.second <= second) {
                last = sample;
            }
            if last.second < second {
                (last.enqueued, last.delivered) = (0, 0);
            }
            Sample { second, ..last }
        };
        (second.saturating_sub(SAMPLE_SECONDS)..second)
            .map(sample)
            .collect()
    }
}
