//! Small charts of a queue's last minute.

use yew::prelude::*;

use crate::document::grouped;
use crate::sim::{QueueView, Sample};

/// A young chart is this many seconds wide, so that its first points are not stretched.
const LEAST_SECONDS: usize = 15;

type Series = (&'static str, Vec<u32>);

pub fn view(samples: Vec<Sample>, now: &QueueView) -> Html {
    let series = |name, of: fn(&Sample) -> u32, latest: Option<u64>| {
        let values = samples
            .iter()
            .map(of)
            .chain(latest.map(|value| value as u32));
        (name, values.collect())
    };
    let depth = [
        series("ready", |sample| sample.ready, Some(now.ready)),
        series("unacked", |sample| sample.unacked, Some(now.unacked)),
    ];
    let rates = [
        series("enqueued", |sample| sample.enqueued, None),
        series("delivered", |sample| sample.delivered, None),
    ];
    html! { <>{ chart("Depth", "", &depth) }{ chart("Rates", "/s", &rates) }</> }
}

fn chart(title: &str, unit: &str, [first, second]: &[Series; 2]) -> Html {
    let peak = first.1.iter().chain(&second.1).copied().max().unwrap_or(0);
    let last = first.1.len().saturating_sub(1);
    let width = last.max(LEAST_SECONDS);
    let points = |values: &[u32]| -> String {
        let height = |value| 100 - u64::from(value) * 100 / u64::from(peak.max(1));
        let point = |(second, &value)| format!("{second} {} ", height(value));
        values.iter().enumerate().map(point).collect()
    };
    let line = |values: &[u32]| (!values.is_empty()).then(|| format!("M{}", points(values)));
    let latest = |(name, values): &Series| format!("{}{unit} {name}", values.last().unwrap_or(&0));
    let peak_text = format!("peak {}{unit}", grouped(peak.into()));
    let label = format!(
        "{title} over {last} seconds: {peak_text}, now {} and {}",
        latest(first),
        latest(second)
    );
    html! {
        <figure class="live-chart">
            <figcaption>
                <strong>{ title }</strong>
                <span class="live-legend">{ first.0 }</span>
                <span class="live-legend second">{ second.0 }</span>
                <span>{ peak_text }</span>
            </figcaption>
            <svg role="img" aria-label={label} viewBox={format!("0 0 {width} 100")} preserveAspectRatio="none">
                <path class="area" d={format!("M0 100 {}{last} 100Z", points(&first.1))} />
                <path d={line(&first.1)} />
                <path class="second" d={line(&second.1)} />
            </svg>
        </figure>
    }
}
