//! The clock's controls: pause, step, scrub and speed.

use yew::prelude::*;

use super::PageProps;
use super::handle::{Pace, use_pace};
use super::widgets::{icon_button, icon_button_if, icons, parse_number, value_of};
use crate::document::seconds;
use crate::editor::{Action, SPEEDS};

#[component]
pub fn Timeline(props: &PageProps) -> Html {
    use_pace(&props.handle, Pace::Stage);
    let cx = &props.handle.cx();
    let editor = &*cx.editor;
    let clock = editor.running().clock();
    let (now, (earliest, latest)) = (clock.now, clock.span);
    let paused = editor.playback.paused;
    let (mark, label) = if paused {
        (icons::PLAY, "Resume")
    } else {
        (icons::PAUSE, "Pause")
    };
    let share = now.saturating_sub(earliest) * 1000 / (latest - earliest).max(1);
    let oninput = cx.run(move |handle, event: InputEvent| {
        let share: u64 = value_of(&event).parse().unwrap_or(0);
        handle.send(Action::Seek(earliest + (latest - earliest) * share / 1000));
    });
    let onchange = cx.run(|handle, event: Event| {
        handle.send(Action::Speed(
            parse_number(&value_of(&event)).unwrap_or(1.0),
        ));
    });
    html! {
        <div class={classes!("timeline", paused.then_some("paused"))} role="group" aria-label="Time">
            <input type="range" min="0" max="1000" step="5" value={share.to_string()} aria-label="Moment"
                title={format!("History goes back to {}", seconds(earliest))}
                aria-valuetext={seconds(now)} disabled={latest == earliest}
                style={format!("--share:{}%", share / 10)} {oninput} />
            <span class="pause">{ icon_button(mark, label, cx.on(Action::Pause(!paused))) }</span>
            <span class="steps">
                { icon_button_if(now > earliest, icons::STEP_BACK, "Step back", cx.on(Action::StepBack)) }
                { icon_button(icons::STEP, "Step forward", cx.on(Action::StepForward)) }
                { icon_button(icons::RESTART, "Start again", cx.on(Action::Restart)) }
                <span class="time now">{ seconds(now) }</span>
            </span>
            <select aria-label="Speed" {onchange}>
                for speed in SPEEDS {
                    <option value={speed.to_string()} selected={speed == editor.playback.speed}>{ format!("{speed}×") }</option>
                }
            </select>
        </div>
    }
}
