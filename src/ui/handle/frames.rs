//! The one frame loop. It advances the clock and paints, and sleeps when nothing moves.

use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;

use super::{Handle, Pace};

const PANELS_MS: f64 = 280.0;
/// While time runs, countdowns and the timeline move at this pace.
const STAGE_MS: f64 = 100.0;
/// An event in a small drawing is shown at once, unless one was just shown.
const EVENT_MS: f64 = 45.0;
/// The view has come to rest when it has not moved for this long.
const REST_MS: u32 = 150;

#[derive(Default)]
pub struct Frames {
    pending: Option<AnimationFrame>,
    /// Nothing while the clock is stopped.
    last: Option<f64>,
    panels: Shown,
    stage: Shown,
}

/// When a part of the page was last drawn, and the simulation's revision and time then.
#[derive(Default)]
struct Shown {
    at: f64,
    state: (u64, u64),
}

impl Shown {
    fn due(&mut self, now: f64, state: (u64, u64), after_ms: f64) -> bool {
        let due = self.state != state && now - self.at >= after_ms;
        if due {
            *self = Self { at: now, state };
        }
        due
    }
}

impl Handle {
    pub(super) fn request_frame(&self) {
        let handle = self.clone();
        let pending = &mut self.frames.borrow_mut().pending;
        pending.get_or_insert_with(|| request_animation_frame(move |now| handle.frame(now)));
    }

    pub(super) fn view_is_moving(&self) {
        let handle = self.clone();
        self.painter.borrow_mut().moving = Some(Timeout::new(REST_MS, move || {
            handle.painter.borrow_mut().moving = None;
            handle.redraw(Pace::Stage);
        }));
    }

    fn frame(&self, now: f64) {
        let mut frames = self.frames.borrow_mut();
        frames.pending = None;
        let mut editor = self.editor.borrow_mut();
        let elapsed = frames.last.map_or(0.0, |last| now - last);
        self.course.borrow_mut().tick(&mut editor, elapsed);
        let moving = editor.is_moving();
        frames.last = moving.then_some(now);
        let clock = editor.running().clock();
        let state = (clock.revision, clock.now);
        let mut painter = self.painter.borrow_mut();
        let small = !painter.is_crowded();
        let stage_ms = match small {
            true if frames.stage.state.0 != state.0 && clock.in_flight < 50 => EVENT_MS,
            true => STAGE_MS,
            false => PANELS_MS,
        };
        let panels_ms = if small { PANELS_MS } else { 2.0 * PANELS_MS };
        // When the clock stops, the last state is drawn at once.
        let wait = |ms: f64| if moving { ms } else { 0.0 };
        let panels = frames.panels.due(now, state, wait(panels_ms));
        let stage = frames.stage.due(now, state, wait(stage_ms));
        let lost_its_window = painter.frame(&editor, now);
        drop((frames, editor, painter));
        if panels {
            self.redraw(Pace::Panels);
        } else if stage || lost_its_window {
            self.redraw(Pace::Stage);
        }
        if moving {
            self.request_frame();
        }
    }
}
