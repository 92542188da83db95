//! The picture of the house. `www/css/house.css` gives it colour and movement.

use yew::prelude::*;

use super::Cx;
use super::widgets::button;
use crate::document::Device::{self, Door, Irrigation, Light};
use crate::editor::Action;
use crate::editor::house::{SWITCHES, Switch};
use crate::sim::{Fixture, House};

/// A class and a path.
type Shape = (&'static str, &'static str);

const BEHIND: &[Shape] = &[
    ("house-lawn", "M0 152H340V190H0Z"),
    (
        "house-fence",
        "M256 138H332M256 146H332M262 152V133M273 152V133M284 152V133M295 152V133M306 152V133M317 152V133M328 152V133",
    ),
    (
        "house-wall",
        "M136 50V28H150V58ZM20 76H176V152H20ZM176 92H252V152H176Z",
    ),
];

const IN_FRONT: &[Shape] = &[
    (
        "house-furniture",
        "M26 152V128h4v12H62a4 4 0 0 1 4 4v8h-3v-4H30v4ZM32 139v-3a2 2 0 0 1 2-2h7a2 2 0 0 1 2 2v3ZM132 152V139h4v-4a4 4 0 0 1 4-4h22a4 4 0 0 1 4 4v4h4v13h-3v-3H135v3Z",
    ),
    (
        "house-line",
        "M20 76V152M98 76V152M176 76V152M252 92V152M8 152H332",
    ),
    ("house-roof", "M9 78L98 22 187 78ZM176 85L259 89v5H176Z"),
    ("house-attic", "M98 47a9 9 0 1 0 .01 0ZM89 56h18M98 47v18"),
];

/// The fixtures that the picture has a place for. Any other is listed in the sky.
const DRAWN: &[(&str, Device, &[Shape])] = &[
    (
        "room0",
        Light,
        &[
            ("house-lit", "M20 76H98V152H20Z"),
            ("house-glow", "M59 78a25 25 0 1 0 .01 0Z"),
            ("house-cord", "M59 78V93M56 94h6"),
            ("house-bulb", "M56 95v2a7 7 0 1 0 6 0v-2Z"),
        ],
    ),
    (
        "room1",
        Light,
        &[
            ("house-lit", "M98 76H176V152H98Z"),
            ("house-glow", "M137 78a25 25 0 1 0 .01 0Z"),
            ("house-cord", "M137 78V93M134 94h6"),
            ("house-bulb", "M134 95v2a7 7 0 1 0 6 0v-2Z"),
        ],
    ),
    (
        "garage",
        Light,
        &[
            ("house-lit", "M176 92H252V152H176Z"),
            ("house-glow", "M214 89a17 17 0 1 0 .01 0Z"),
            ("house-cord", "M214 94v4M212 99h4"),
            ("house-bulb", "M212 100v1.5a5 5 0 1 0 4 0V100Z"),
        ],
    ),
    (
        "backyard",
        Light,
        &[
            ("house-glow", "M322 88a17 17 0 1 0 .01 0Z"),
            ("house-cord", "M322 152V111M319 111h6"),
            ("house-bulb", "M322 99a5.5 5.5 0 1 0 .01 0Z"),
        ],
    ),
    (
        "room0",
        Door,
        &[
            ("house-doorway", "M74 118H92V152H74Z"),
            ("house-door", "M74 118H92V152H74ZM87 136h1"),
        ],
    ),
    (
        "room1",
        Door,
        &[
            ("house-doorway", "M104 118h18V152H104Z"),
            ("house-door", "M104 118h18V152H104ZM117 136h1"),
        ],
    ),
    (
        "garage",
        Door,
        &[
            ("house-doorway", "M187 116H241V152H187Z"),
            (
                "house-car",
                "M195 148v-8l4-3 4-9h22l4 9 4 3v8h-3v4h-6v-4H204v4h-6v-4Z",
            ),
            (
                "house-glass",
                "M203 137l2.5-6.5h17L225 137ZM198 141h6v3h-6ZM224 141h6v3h-6Z",
            ),
            (
                "house-shutter",
                "M187 116H241V152H187ZM187 125H241M187 134H241M187 143H241",
            ),
        ],
    ),
    (
        "backyard",
        Irrigation,
        &[
            (
                "house-spray",
                "M287 140Q274 104 259 148M287 140Q278 118 270 148M287 140Q300 104 315 148M287 140Q296 118 304 148M287 140V116",
            ),
            ("house-cord", "M287 152V143"),
            ("house-nozzle", "M283 139h8v4h-8Z"),
        ],
    ),
];

const LABELS: [(&str, &str); 4] = [
    ("room0", "59"),
    ("room1", "137"),
    ("garage", "214"),
    ("backyard", "294"),
];

/// Rows in the sky.
const LISTED: usize = 3;

pub fn view(house: &House) -> Html {
    let drawn = DRAWN.iter().map(|&(room, device, parts)| {
        let on = house.is_on(room, device);
        html! {
            <g class={classes!("house-fixture", on.then_some("on"))} data-room={room} data-device={device.name()}>
                {shapes(parts)}
            </g>
        }
    });
    let labels =
        LABELS.map(|(room, x)| html! { <text class="house-label" {x} y="174">{room}</text> });
    html! {
        <svg class="house-picture" viewBox="0 0 340 190" role="img" aria-label={describe(house)}>
            <radialGradient id="house-glow"><stop offset="0.15" /><stop offset="1" /></radialGradient>
            {shapes(BEHIND)}
            {for drawn}
            {shapes(IN_FRONT)}
            {for labels}
            {others(house)}
            {for SWITCHES.iter().map(|it| switch(house, it))}
            {caption(house)}
        </svg>
    }
}

/// Where a click publishes a command. It flashes at each order, even one that changes nothing.
fn switch(house: &House, &Switch { room, device, area }: &Switch) -> Html {
    let mut fixtures = house.fixtures().iter();
    let fixture = fixtures.find(|it| &*it.room == room && it.device == device);
    // An animation starts again only when its name changes.
    let flash = fixture.map(|it| ["flash", "flash-again"][(it.orders % 2) as usize]);
    let [x, y, width, height] = [area.min.x, area.min.y, area.size().x, area.size().y];
    let d = format!(
        "M{} {}h{}v{}h-{2}Z",
        x as u32, y as u32, width as u32, height as u32
    );
    html! {
        <path class={classes!("house-switch", flash)} {d} data-switch={format!("{room} {}", device.name())} />
    }
}

fn caption(house: &House) -> Html {
    let text = match house.latest() {
        Some((it, changed)) => {
            let already = if changed { "" } else { "already " };
            format!(
                "{} {}: {already}{}",
                shortened(&it.room),
                it.device.name(),
                state(it)
            )
        }
        None => "Click a lamp or door".into(),
    };
    html! { <text class="house-caption" x="8" y="16">{text}</text> }
}

/// The same commands as buttons, for those who have no pointer.
pub fn switches(cx: &Cx) -> Html {
    let each = |(place, it): (usize, &Switch)| {
        let label = format!("{} {}", it.room, it.device.name());
        button(&label, cx.on(Action::Switch(place)))
    };
    html! {
        if !cx.editor.hides_preview() {
            <div class="row" role="group" aria-label="Publish the command that switches">
                { for SWITCHES.iter().enumerate().map(each) }
            </div>
        }
    }
}

fn shapes(shapes: &[Shape]) -> Html {
    let path = |&(class, d): &Shape| html! { <path {class} {d} /> };
    shapes.iter().map(path).collect()
}

/// Fixtures with no place in the picture, those that are on first.
fn others(house: &House) -> Html {
    let drawn = |f: &Fixture| DRAWN.iter().any(|d| d.0 == &*f.room && d.1 == f.device);
    let all = house.fixtures();
    let those = |on| all.iter().filter(move |f| f.on == on && !drawn(f));
    let others: Vec<&Fixture> = those(true).chain(those(false)).collect();
    let shown = if others.len() > LISTED {
        LISTED - 1
    } else {
        LISTED
    };
    let row = |(index, fixture): (usize, &&Fixture)| {
        let (icon, text) = match index < shown {
            true => (
                icon(fixture.device),
                format!("{} {}", shortened(&fixture.room), state(fixture)),
            ),
            false => (&[][..], format!("and {} more", others.len() - shown)),
        };
        let on = fixture.on && index < shown;
        html! {
            <g class={classes!("house-other", on.then_some("on"))} transform={format!("translate(192 {})", 9 + 24 * index)}>
                {shapes(&[("house-chip", "M10 0H130a10 10 0 0 1 0 20H10A10 10 0 0 1 10 0Z")])}
                {shapes(icon)}
                <text x="24" y="14">{text}</text>
            </g>
        }
    };
    others.iter().take(LISTED).enumerate().map(row).collect()
}

fn icon(device: Device) -> &'static [Shape] {
    match device {
        Light => &[("house-bulb", "M11 16v-3a4.6 4.6 0 1 1 4 0v3Z")],
        Door => &[
            ("house-doorway", "M9 4h8v12H9Z"),
            ("house-door", "M9 4h8v12H9Z"),
        ],
        Irrigation => &[("house-nozzle", "M13 3.5l3.5 6a4.2 4.2 0 1 1-7 0Z")],
    }
}

fn shortened(room: &str) -> String {
    match room.char_indices().nth(10) {
        Some((end, _)) => format!("{}…", &room[..end]),
        None => room.into(),
    }
}

fn state(fixture: &Fixture) -> &'static str {
    match (fixture.device, fixture.on) {
        (Door, true) => "open",
        (Door, false) => "closed",
        (_, true) => "on",
        (_, false) => "off",
    }
}

/// The picture in words.
fn describe(house: &House) -> String {
    let on = house.fixtures().iter().filter(|fixture| fixture.on);
    let on: Vec<String> = on
        .map(|f| format!("{} {} {}", f.room, f.device.name(), state(f)))
        .collect();
    match on.is_empty() {
        true => "House: everything is off or closed.".into(),
        false => format!("House: {}. All else is off or closed.", on.join(", ")),
    }
}
