//! The house, as consumers have left it.

use crate::broker::{Message, Text};
use crate::document::{Actuator, Device};

/// Keys can name rooms without end, and a drawing has only so much space.
const MOST_FIXTURES: usize = 64;

const ON: [&str; 6] = ["on", "open", "opened", "start", "up", "true"];
const OFF: [&str; 7] = ["off", "close", "closed", "shut", "stop", "down", "false"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct House {
    fixtures: Vec<Fixture>,
    /// The fixture that had the latest order, and whether that changed it.
    latest: Option<(usize, bool)>,
}

/// A device that has been switched at least once.
#[derive(Clone, Debug, PartialEq)]
pub struct Fixture {
    /// In lower case.
    pub room: Text,
    pub device: Device,
    /// Lit, open or running.
    pub on: bool,
    /// Those that changed nothing too.
    pub orders: u64,
}

impl House {
    /// In the order first switched.
    pub fn fixtures(&self) -> &[Fixture] {
        &self.fixtures
    }

    /// The fixture that had the latest order, and whether that changed it.
    pub fn latest(&self) -> Option<(&Fixture, bool)> {
        let (index, changed) = self.latest?;
        Some((&self.fixtures[index], changed))
    }

    pub fn is_on(&self, room: &str, device: Device) -> bool {
        self.position(room, device)
            .is_some_and(|index| self.fixtures[index].on)
    }

    fn position(&self, room: &str, device: Device) -> Option<usize> {
        let mut fixtures = self.fixtures.iter();
        fixtures.position(|f| f.device == device && f.room.eq_ignore_ascii_case(room))
    }

    /// Does what a message says, and returns the fixture if that changed it.
    pub(super) fn obey(&mut self, message: &Message, own: Option<&Actuator>) -> Option<&Fixture> {
        let (room, device) = target(&message.routing_key, own)?;
        let on = action(&message.body)?;
        let index = self.position(room, device).unwrap_or_else(|| {
            if self.fixtures.len() == MOST_FIXTURES {
                self.fixtures.remove(0);
            }
            self.fixtures.push(Fixture {
                room: room.to_ascii_lowercase().into(),
                device,
                on: false,
                orders: 0,
            });
            self.fixtures.len() - 1
        });
        let fixture = &mut self.fixtures[index];
        let changed = std::mem::replace(&mut fixture.on, on) != on;
        fixture.orders += 1;
        self.latest = Some((index, changed));
        changed.then_some(fixture)
    }
}

/// What a consumer with this actuator switches for this key.
pub fn target<'a>(key: &'a str, own: Option<&'a Actuator>) -> Option<(&'a str, Device)> {
    addressed(key).or(own.map(|own| (own.room.trim(), own.device)))
}

/// The room and device in a `building.room.target` key.
fn addressed(key: &str) -> Option<(&str, Device)> {
    let (room, target) = key.split_once('.')?.1.split_once('.')?;
    let named = |device: &Device| device.name().eq_ignore_ascii_case(target);
    Some((room, Device::ALL.into_iter().find(named)?)).filter(|_| !room.is_empty())
}

/// The last word that is an order decides, so "Turn on, then off" is off.
pub fn action(body: &str) -> Option<bool> {
    let among = |words: &[&str], word: &str| words.iter().any(|w| w.eq_ignore_ascii_case(word));
    // A long body is read by every consumer, and an order is not buried in one.
    let words = body.rsplit(|letter: char| !letter.is_alphanumeric());
    words.take(32).find_map(|word| match among(&ON, word) {
        true => Some(true),
        false => among(&OFF, word).then_some(false),
    })
}
