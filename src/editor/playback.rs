//! Publishing, and the controls of the clock.

use super::{Editor, Panel};
use crate::broker::Millis;
use crate::document::{Document, Draft, Id, limits};
use crate::lesson::Script;
use crate::sim::{Input, Sim};

pub const SPEEDS: [f64; 6] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// A longer gap between frames is a hidden tab or an overload: the clock slows instead of leaping.
const LONGEST_FRAME_MS: f64 = 250.0;
/// The most work in one frame, in copies moved.
const FRAME_BUDGET: usize = 150_000;
/// The work between two looks at the stopwatch.
const SLICE: usize = 1_000;
/// The real time that a frame gives to the simulation. Where drawing is slower, it gets as long.
const FRAME_WORK_MS: (f64, f64) = (11.0, 50.0);

#[derive(Clone, Copy)]
pub struct Playback {
    pub paused: bool,
    pub speed: f64,
    /// The user asked for reduced motion: results are shown, and travel is not.
    pub still: bool,
    /// The scripts were started for a first visit, and give way to the user's own message.
    demonstrating: bool,
    /// The part of a millisecond that the last frame left over.
    carry: f64,
    /// When presenting, a step plays out in place of a jump, and pauses here.
    until: Option<Millis>,
    /// The serial number of the last message that was sent by hand.
    pub(super) sent: Option<u64>,
    /// `until` is the end of a jump that is too long for one frame, so it goes as fast as it can.
    jumping: bool,
    /// Real time, in milliseconds.
    pub stopwatch: fn() -> f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            paused: false,
            speed: 1.0,
            still: false,
            demonstrating: false,
            carry: 0.0,
            until: None,
            sent: None,
            jumping: false,
            stopwatch: || 0.0,
        }
    }
}

impl Editor {
    pub(super) fn publish(&mut self, draft: Draft) -> Result<(), String> {
        if draft.routing_key.len() > limits::NAME_BYTES {
            return Err(format!(
                "A routing key has at most {} bytes.",
                limits::NAME_BYTES
            ));
        }
        let producer = self.composer.producer_for(self.document(), &draft.exchange);
        let message = draft.to_message(0);
        if self.playback.demonstrating && self.is_playing() {
            self.play_all()?;
        }
        let sent = Some(draft.clone());
        self.run(Input::Publish { producer, draft })?;
        self.composer.sent = sent;
        self.canvas.look_at_message(&self.sim, &message);
        self.watch();
        Ok(())
    }

    /// Turns to what is about to happen.
    fn watch(&mut self) {
        let selected = self.selection.only_node();
        let selected = selected.and_then(|id| self.document().node(id));
        let inspecting = selected.is_some_and(|node| node.exchange().is_none());
        if self.screen.panel == Panel::Summary
            || (self.screen.panel == Panel::Inspect && !inspecting)
        {
            self.screen.panel = Panel::Why;
        }
        self.canvas.filter.ungrouped |= self.canvas.shows_groups();
        (self.screen.message, self.screen.notice, self.screen.story) = (None, None, None);
        (self.playback.paused, self.playback.until) = (false, None);
        self.composer.previewing = false;
    }

    pub(super) fn run(&mut self, input: Input) -> Result<(), String> {
        let topology = self.sim.topology_revision();
        let sends = matches!(input, Input::Publish { .. } | Input::SendNext(_));
        self.sim.input(input)?;
        if sends {
            let [publishes, ..] = self.sim.lanes();
            self.playback.sent = publishes.back().map(|flight| flight.message.serial);
        }
        self.follow_topology(topology);
        Ok(())
    }

    pub fn is_playing(&self) -> bool {
        let playing = |id| self.running().producer(id).playing;
        self.document().producers().any(|(id, ..)| playing(id))
    }

    pub(super) fn play_all(&mut self) -> Result<(), String> {
        self.playback.demonstrating = false;
        let (scripts, stopping) = (scripts(self.document()), self.is_playing());
        if scripts.is_empty() {
            return Err("No producer has a script yet. Write a message and keep it.".into());
        }
        let input = if stopping { Input::Stop } else { Input::Play };
        for id in scripts {
            self.run(input(id))?;
        }
        if !stopping {
            self.watch();
        }
        Ok(())
    }

    pub(super) fn demonstrate(&mut self) -> Result<(), String> {
        self.play_all()?;
        self.playback.demonstrating = true;
        Ok(())
    }

    pub(super) fn replay(&mut self) -> Result<(), String> {
        self.restart();
        self.play_all()
    }

    /// Plays a lesson's script from an empty start. Returns the time of its last cue.
    pub fn play(&mut self, script: &Script) -> Result<Millis, String> {
        self.restart();
        let end = script.start(&mut self.sim)?;
        (self.screen.notice, self.screen.panel_raised) = (None, false);
        Ok(end)
    }

    /// Whether nothing is left to happen.
    pub fn has_finished(&self) -> bool {
        self.sim.next_time().is_none()
    }

    pub(super) fn restart(&mut self) {
        self.travel(Sim::restart);
        (self.screen.message, self.playback.paused) = (None, false);
    }

    /// Goes to another moment, and waits there.
    pub(super) fn travel(&mut self, go: impl FnOnce(&mut Sim)) {
        let topology = self.sim.topology_revision();
        go(&mut self.sim);
        self.playback.sent = None;
        (self.playback.paused, self.playback.until) = (true, None);
        self.composer.previewing = false;
        self.follow_topology(topology);
    }

    /// As `travel`. The timeline shows a long jump's progress, and Pause ends it.
    pub(super) fn jump(&mut self, mut to: Millis) {
        self.travel(|sim| to = sim.go_before(to));
        let topology = self.sim.topology_revision();
        if !self.work_towards(to, FRAME_WORK_MS.1) {
            let playback = &mut self.playback;
            (playback.paused, playback.until, playback.jumping) = (false, Some(to), true);
        }
        self.follow_topology(topology);
    }

    pub(super) fn pause(&mut self, paused: bool) {
        self.playback.paused = paused;
        self.playback.until.take_if(|_| self.playback.jumping);
    }

    /// Returns whether it got there in that much real time.
    fn work_towards(&mut self, to: Millis, real_ms: f64) -> bool {
        let stopwatch = self.playback.stopwatch;
        let deadline = stopwatch() + real_ms;
        let mut slices = (0..FRAME_BUDGET / SLICE).take_while(|_| stopwatch() < deadline);
        slices.any(|_| self.sim.advance(to, SLICE))
    }

    /// With nothing under way, a step sends the script's next message.
    pub(super) fn step_forward(&mut self) -> Result<(), String> {
        if let Some(until) = self.playback.until {
            self.travel(|sim| _ = sim.advance(until, FRAME_BUDGET));
        }
        if self.has_finished()
            && let Some(id) = scripts(self.document()).first()
        {
            self.run(Input::SendNext(*id))?;
        }
        self.playback.jumping = false;
        let plays_out = self.screen.presenting && !self.playback.still;
        match self.sim.next_time().filter(|_| plays_out) {
            Some(next) => (self.playback.paused, self.playback.until) = (false, Some(next)),
            None => self.travel(Sim::step_forward),
        }
        Ok(())
    }

    /// Whether the clock needs frames.
    pub fn is_moving(&self) -> bool {
        !self.playback.paused && (!self.sim.is_idle() || self.waits_to_play())
    }

    /// Lets this much real time pass.
    pub fn tick(&mut self, elapsed_ms: f64) {
        if !self.is_moving() {
            return;
        }
        self.wait_to_play(elapsed_ms.min(LONGEST_FRAME_MS));
        let unseen = self.playback.still && self.sim.flight_count() > 0 && !self.is_playing();
        let speed = self.playback.speed.max(if unseen { 8.0 } else { 0.0 });
        let span = elapsed_ms.clamp(0.0, LONGEST_FRAME_MS) * speed + self.playback.carry;
        self.playback.carry = span.fract();
        let to = match self.playback.until {
            Some(until) if self.playback.jumping => until,
            until => (self.sim.now() + span as Millis).min(until.unwrap_or(Millis::MAX)),
        };
        let topology = self.sim.topology_revision();
        let (least, most) = FRAME_WORK_MS;
        let arrived = self.work_towards(to, (elapsed_ms / 2.0).clamp(least, most));
        let reached = self.playback.until.take_if(|until| arrived && to >= *until);
        self.playback.paused = reached.is_some();
        if self.playback.demonstrating && self.composer.sent.is_none() {
            self.suggest_a_change();
        }
        self.follow_topology(topology);
    }

    /// What the broker deletes changes which policies apply, and so which wires are drawn.
    fn follow_topology(&mut self, before: u64) {
        if before != self.sim.topology_revision() && self.canvas.gesture.is_none() {
            self.canvas.rebuild(&self.sim);
        }
    }
}

/// The producers that have messages.
fn scripts(document: &Document) -> Vec<Id> {
    let producers = document.producers();
    let scripted = producers.filter(|(_, _, producer)| !producer.messages.is_empty());
    scripted.map(|(id, ..)| id).collect()
}
