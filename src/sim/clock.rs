//! Time passing. What happens next depends on the state alone, never on how time is sliced.

use std::rc::Rc;

use super::history::Recorded;
use super::schedule::Task;
use super::travel::Lane;
use super::{Input, MARK_MS, Sim};
use crate::broker::Millis;

/// Within one millisecond: the broker's timers, then arrivals, then tasks.
#[derive(Clone, Copy)]
enum Next {
    Timer,
    Arrival(Lane),
    Task,
}

impl Sim {
    pub fn now(&self) -> Millis {
        self.state.now
    }

    /// Nothing is scheduled, flying or fading, so time may as well stand still.
    pub fn is_idle(&self) -> bool {
        self.next_time().is_none() && self.marks().next().is_none()
    }

    /// Runs until `to`, and says whether it got there. Once `budget` units of work are spent, each
    /// about one copy moved, it stops where it is: the clock slows, and nothing is skipped.
    pub fn advance(&mut self, to: Millis, budget: usize) -> bool {
        keep_headroom();
        let to = to.max(self.state.now);
        let stop = self.state.work.saturating_add(budget as u64);
        let arrived = loop {
            self.checkpoint_if_due();
            let recorded = self.history.upcoming(&self.state);
            let recorded = recorded.filter(|input| input.work <= self.state.work);
            if let Some(recorded) = recorded.cloned() {
                if recorded.at > to {
                    break true;
                }
                self.perform(&recorded);
                continue;
            }
            match self.next_event() {
                Some((at, _)) if at <= to && self.state.work >= stop => break false,
                Some((at, next)) if at <= to => self.handle(at, next),
                _ => break true,
            }
        };
        if arrived {
            self.set_time(to);
        }
        self.history.latest = self.history.latest.max(self.state.now);
        arrived
    }

    /// Does it now, or says why not and changes nothing. In the past, it starts a new future.
    pub fn input(&mut self, input: Input) -> Result<(), String> {
        self.check(&input)?;
        self.take(input, None);
        Ok(())
    }

    /// Does it later, if it can be done then.
    pub fn schedule(&mut self, after: Millis, input: Input) {
        self.take(input, Some(after));
    }

    fn take(&mut self, input: Input, delay: Option<Millis>) {
        self.checkpoint_if_due();
        let recorded = Recorded {
            at: self.state.now,
            work: self.state.work,
            delay,
            input: Rc::new(input),
        };
        self.history.branch(&self.state, recorded.clone());
        self.perform(&recorded);
    }

    fn perform(&mut self, recorded: &Recorded) {
        self.begin(recorded.at);
        self.state.inputs += 1;
        match recorded.delay {
            Some(delay) => {
                let task = Task::Input(recorded.input.clone());
                self.state
                    .schedule
                    .plan(recorded.at.saturating_add(delay), task);
            }
            None => self.apply(&recorded.input),
        }
        self.finish();
    }

    pub fn next_time(&self) -> Option<Millis> {
        let recorded = self.history.upcoming(&self.state).map(|input| input.at);
        let event = self.next_event().map(|(at, _)| at);
        recorded.into_iter().chain(event).min()
    }

    fn next_event(&self) -> Option<(Millis, Next)> {
        let state = &self.state;
        let mut best = (Millis::MAX, Next::Timer);
        let mut consider = |at: Option<Millis>, next| match at {
            Some(at) if at.max(state.now) < best.0 => best = (at.max(state.now), next),
            _ => {}
        };
        consider(state.broker.next_deadline(), Next::Timer);
        for lane in Lane::DOWNSTREAM_FIRST {
            let front = state.lanes[lane as usize].front();
            let open = front.filter(|_| lane != Lane::Publish || state.has_room());
            consider(open.map(|flight| flight.arrives), Next::Arrival(lane));
        }
        consider(state.schedule.next_time(), Next::Task);
        (best.0 < Millis::MAX).then_some(best)
    }

    fn handle(&mut self, at: Millis, next: Next) {
        self.begin(at);
        match next {
            Next::Timer => self.state.broker.advance_to(at),
            Next::Arrival(lane) => self.arrive(lane),
            Next::Task => match self.state.schedule.take_next().expect("it is next") {
                Task::Send(producer) => self.send_on_time(producer),
                Task::Finish(consumer) => self.finish_work(consumer),
                Task::Notice(_, subscription) => self.notice_crash(subscription),
                Task::Input(input) => self.apply(&input),
            },
        }
        self.finish();
    }

    /// Every change to the state goes between `begin` and `finish`.
    pub(super) fn begin(&mut self, at: Millis) {
        self.set_time(at);
        let state = &mut self.state;
        if state.eventful[0] != at {
            state.eventful = [at, state.eventful[0]];
        }
        state.work += 1;
        self.revision += 1;
        if self.state.broker.now() != at {
            self.state.broker.advance_to(at);
            self.follow_broker_events();
        }
    }

    pub(super) fn finish(&mut self) {
        self.follow_broker_events();
        self.unblock_producers();
    }

    fn set_time(&mut self, to: Millis) {
        let state = &mut self.state;
        if to == state.now {
            return;
        }
        if to / 1000 != state.now / 1000 {
            state.close_second();
        }
        state.now = to;
        while state
            .marks
            .front()
            .is_some_and(|mark| mark.at + MARK_MS <= to)
        {
            state.marks.pop_front();
        }
    }
}

/// WebAssembly's allocator grows memory 64 KB at a time, and each growth can cost the browser a
/// garbage collection. Asking for a large block, and giving it back, makes it grow in large steps.
fn keep_headroom() {
    if cfg!(target_arch = "wasm32") {
        std::hint::black_box(Vec::<u8>::with_capacity(8 << 20));
    }
}
