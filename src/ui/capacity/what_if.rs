//! The same costs under other traffic, or with a direct exchange.

use yew::prelude::*;

use super::parts::{comparison, note, per_second};
use super::{State, choose};
use crate::analysis::capacity::{Capacity, Conversion, Totals, Unit, WhatIf};
use crate::document::code;
use crate::editor::Action;
use crate::editor::edit::Edit;
use crate::ui::Cx;
use crate::ui::dom::keep_focus_in_panel;
use crate::ui::widgets::{Field, section, styled_button, value_of};

/// A slider's stops.
const FACTORS: [f64; 13] = [
    0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0,
];
const MOST: f64 = 1e9;

type Factor = fn(&mut WhatIf) -> &mut f64;

pub fn sliders(state: &State, capacity: &Capacity, now: &Totals) -> Html {
    let reset = choose(state, |choices, _: MouseEvent| {
        choices.what_if = WhatIf::default();
        Ok(())
    });
    let reset = Callback::from(move |event| drop(reset.emit(event)));
    section(
        "What if",
        html! {
            <>
                { slider(state, "Queues per message", now.amplification(), |w| &mut w.queues) }
                { slider(state, "Rate a second", now.publishes, |w| &mut w.rate) }
                if now.message_bytes() > 0.0 { { slider(state, "Size in bytes", now.message_bytes(), |w| &mut w.size) } }
                { comparison(["Now", "Then"], now, &capacity.totals(state.what_if)) }
                { note("Enqueues and index writes grow per message, not per byte. So small messages fanned out widely are the worst case.") }
                <div>{ styled_button("button small", None, "Reset", reset) }</div>
            </>
        },
    )
}

fn slider(state: &State, label: &'static str, now: f64, factor: Factor) -> Html {
    let current = *factor(&mut { state.what_if });
    let value = now * current;
    let set = choose(state, move |choices, value: Option<f64>| {
        let value = value.unwrap_or(now);
        if value <= 0.0 || value > MOST {
            return Err(format!(
                "This must be above 0 and at most {}.",
                Unit::Plain.of(MOST)
            ));
        }
        *factor(&mut choices.what_if) = value / now;
        Ok(())
    });
    let oninput = Callback::from({
        let set = set.clone();
        move |event: InputEvent| {
            let stop = value_of(&event)
                .parse()
                .ok()
                .and_then(|stop: usize| FACTORS.get(stop));
            _ = set.emit(stop.map(|factor| now * factor));
        }
    });
    let stop = FACTORS
        .iter()
        .rposition(|stop| *stop <= current * 1.001)
        .unwrap_or(0);
    html! {
        <div class="dial">
            { Field::new(label).number(Some((value * 1000.0).round() / 1000.0), set) }
            <input type="range" min="0" max="12" value={stop.to_string()} {oninput}
                aria-label={format!("{label}, in steps")} aria-valuetext={Unit::Plain.of(value).to_string()} />
        </div>
    }
}

pub fn direct(cx: &Cx, before: &Totals, conversion: &Conversion) -> Html {
    let name = code(cx.editor.document().name(conversion.exchange));

    let convert = cx.run(|handle, event: MouseEvent| {
        keep_focus_in_panel(&event);
        handle.send(Action::Edit(Edit::ConvertToDirect));
    });
    let unwanted = conversion.after.unrouted_per_s - cx.editor.capacity().unrouted_per_s;
    section(
        &format!("If {name} were direct"),
        html! {
            <>
                { note("Each queue would be bound with only the keys that its consumers want.") }
                { comparison(["Before", "After"], before, &conversion.after.totals(WhatIf::default())) }
                if conversion.lists_known_keys {
                    { note("A direct exchange has no patterns, so some queues get one binding for each key that is sent today. A new key will need new bindings.") }
                }
                if unwanted > 0.0 { { note(&format!("The {} that nobody wants would be dropped.", per_second(unwanted))) } }
                <p class="callout small">{ "Leaving a fanout means changing every publisher: each must set the right routing key, which a fanout let it ignore." }</p>
                <div>{ styled_button("button", None, "Convert to a direct exchange", convert) }</div>
            </>
        },
    )
}

pub fn converted(cx: &Cx, before: &Totals, made: &Conversion) -> Html {
    let name = code(cx.editor.document().name(made.exchange));
    let body = html! {
        <>
            { comparison(["Before", "After"], before, &made.after.totals(WhatIf::default())) }
            { note("Each publisher must now set the right routing key. Undo brings the fanout back.") }
        </>
    };
    section(&format!("{name} is now direct"), body)
}
