//! Icons, as stroked paths on a 20 by 20 grid.

use yew::prelude::*;

use crate::broker::ExchangeType;
use crate::document::{Device, Kind};

pub const UNDO: &str = "M7 4 3.5 7.5 7 11M3.5 7.5H12a4.25 4.25 0 0 1 0 8.5H8";
pub const REDO: &str = "m13 4 3.5 3.5L13 11m3.5-3.5H8A4.25 4.25 0 0 0 8 16h4";
pub const THEME: &str = "M16.5 11.6A7 7 0 1 1 8.4 3.5a5.8 5.8 0 0 0 8.1 8.1Z";
pub const HELP: &str = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15ZM7.8 8a2.25 2.25 0 1 1 3.3 2c-.7.4-1.1.8-1.1 1.5M10 14h.01";
pub const CLOSE: &str = "m5 5 10 10M15 5 5 15";
pub const CHECK: &str = "m4.5 10.5 3.5 3.5 7.5-8";
pub const PLUS: &str = "M10 4v12M4 10h12";
pub const MINUS: &str = "M4 10h12";
pub const UP: &str = "m5.5 12.5 4.5-5 4.5 5";
pub const DOWN: &str = "m5.5 7.5 4.5 5 4.5-5";
pub const RIGHT: &str = "m7.5 5.5 5 4.5-5 4.5";
pub const FIT: &str = "M3.5 7.5v-4h4m5 0h4v4m0 5v4h-4m-5 0h-4v-4";
pub const SEARCH: &str = "M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11Zm4 9.5 4 4";
pub const GROUPS: &str = "M3 3.5h6V9H3Zm8 0h6V9h-6ZM3 11h6v5.5H3Zm8 0h6v5.5h-6Z";
pub const PANEL: &str = "M3 4h14v12H3Zm9.5 0v12";
pub const TIDY: &str = "M2.5 8h4.5v4H2.5ZM13 3h4.5v4H13Zm0 10h4.5v4H13ZM7 10h3m3-5h-3v10h3";

pub const PLAY: &str = "M6 4v12l10-6Z";
pub const PAUSE: &str = "M7 4.5v11m6-11v11";
pub const STOP: &str = "M5.5 5.5h9v9h-9Z";
pub const RESTART: &str = "M4 4v4h4M4.3 8A6.2 6.2 0 1 1 4 11.5";
pub const STEP_BACK: &str = "M5 5v10M15 5v10l-7-5Z";
pub const STEP: &str = "M15 5v10M5 5v10l7-5Z";
pub const ENTER: &str = "M16 5v6H4.5M8 7.5 4.5 11 8 14.5";
pub const TRASH: &str = "M3.5 5.5h13M8 5.5v-2h4v2m-7 0 .8 11h8.4l.8-11";
pub const COPY: &str = "M7.5 7.5h9v9h-9Zm-2 5h-2v-9h9v2";
pub const DOWNLOAD: &str = "M10 3v10m-4-4 4 4 4-4M4 16.5h12";
pub const LEAVE: &str = "M8.5 4.5H4V16h11.5v-4.5M11.5 3.5h5v5m0-5-7 7";
pub const WARNING: &str = "M10 3 2.5 16.5h15ZM10 8.5v3.5m0 2.2h.01";

pub fn of_kind(kind: &Kind) -> &'static str {
    match kind {
        Kind::Producer(_) => "M7 5h6a5 5 0 0 1 0 10H7A5 5 0 0 1 7 5Z",
        Kind::Exchange(_) => "M5.5 4.5h9L18.5 10l-4 5.5h-9L1.5 10Z",
        Kind::Queue(_) => "M2 5h16v10H2Zm8 0v10m4-10v10",
        Kind::Consumer(_) => "M2.5 4.5h15v11h-15ZM6 8l2 2-2 2m4.5 0H14",
        Kind::Note(_) => "M4 3.5h12V12l-4.5 4.5H4ZM16 12h-4.5v4.5",
        Kind::House => "m2.5 10 7.5-6.5 7.5 6.5M4.5 8.5v8h11v-8M8.5 16.5V12h3v4.5",
    }
}

/// Each type has a mark as well as a colour.
pub fn of_exchange(kind: ExchangeType) -> &'static str {
    match kind {
        ExchangeType::Direct => "M3 10h14m-5-5 5 5-5 5",
        ExchangeType::Fanout => "M3 10h14M3 10l13-7M3 10l13 7",
        ExchangeType::Topic => "M10 3v14M4 6.5l12 7m0-7-12 7",
        ExchangeType::Headers => "M3 5h3m3 0h8M3 10h3m3 0h8M3 15h3m3 0h8",
        ExchangeType::RecentHistory => "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14Zm0 3v4l3 2",
        ExchangeType::Random | ExchangeType::LocalRandom => {
            "M4 4h12v12H4ZM7 7h.01M10 10h.01M13 13h.01"
        }
        ExchangeType::ConsistentHash | ExchangeType::ModulusHash => {
            "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14Zm0 0v7l6 3.5M10 10l-6 3.5"
        }
    }
}

pub fn of_device(device: Device) -> &'static str {
    match device {
        Device::Light => "M7.5 13.5c0-2-2.5-2.7-2.5-6a5 5 0 0 1 10 0c0 3.3-2.5 4-2.5 6ZM8 16.5h4",
        Device::Door => "M3 17V7.5L10 3l7 4.5V17M6.5 10h7m-7 3h7m-7 3h7",
        Device::Irrigation => "M10 2.5c3 3.8 5 6.5 5 9.5a5 5 0 0 1-10 0c0-3 2-5.7 5-9.5Z",
    }
}

pub fn icon(path: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 20 20" aria-hidden="true"><path d={path} /></svg> }
}
