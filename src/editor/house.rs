//! Switching things in the house, by publishing the command that would do it.

use super::Editor;
use crate::broker::{Set, Text};
use crate::document::{Device, Draft, Id, Kind, Point, Rect};
use crate::sim::house::{action, target};

/// Scripted messages that are tried as the command.
const TRIED: usize = 100;

/// A device that the picture has, and the part of the picture that switches it.
pub struct Switch {
    pub room: &'static str,
    pub device: Device,
    pub area: Rect,
}

const fn switch(room: &'static str, device: Device, [x, y, width, height]: [u16; 4]) -> Switch {
    let area = Rect {
        min: Point::new(x as f64, y as f64),
        max: Point::new((x + width) as f64, (y + height) as f64),
    };
    Switch { room, device, area }
}

pub const PICTURE: Point = Point::new(340.0, 190.0);

pub const SWITCHES: [Switch; 8] = [
    switch("room0", Device::Light, [37, 82, 44, 35]),
    switch("room1", Device::Light, [115, 82, 44, 35]),
    switch("garage", Device::Light, [190, 90, 48, 25]),
    switch("backyard", Device::Light, [306, 88, 32, 34]),
    switch("room0", Device::Door, [68, 118, 29, 35]),
    switch("room1", Device::Door, [99, 118, 29, 35]),
    switch("garage", Device::Door, [187, 116, 54, 37]),
    switch("backyard", Device::Irrigation, [269, 120, 36, 35]),
];

fn order(device: Device, on: bool) -> &'static str {
    match (device, on) {
        (Device::Door, true) => "Open",
        (Device::Door, false) => "Close",
        (_, true) => "On",
        (_, false) => "Off",
    }
}

impl Editor {
    /// The place in `SWITCHES` of what is under a point on the canvas, if this node is the house.
    pub(super) fn switch_at(&self, node: Id, point: Point) -> Option<usize> {
        let is_house = self.document().node(node)?.kind == Kind::House;
        let rect = self.canvas.scene.node(node)?.rect;
        let inside = (point - rect.min) * (PICTURE.x / rect.size().x);
        let found = SWITCHES.iter().position(|it| it.area.contains(inside));
        found.filter(|_| is_house && !self.hides_preview())
    }

    /// The devices that the consumers which get this message would switch.
    fn switched_by(&self, draft: &Draft) -> Vec<(Text, Device)> {
        let Ok(routing) = self.routes().route(&draft.to_message(1)) else {
            return Vec::new();
        };
        let reached = routing.queues.iter();
        let reached = reached.map(|queue| Id(self.routes().queue(*queue).tag));
        let reached: Set<Id> = reached.collect();
        let consumers = self.document().consumers().map(|it| it.2);
        consumers
            .filter(|it| it.queues.iter().any(|queue| reached.contains(queue)))
            .filter_map(|it| target(&draft.routing_key, it.actuator.as_ref()))
            .map(|(room, device)| (room.to_ascii_lowercase().into(), device))
            .collect()
    }

    /// Sends the scripted message that switches this device and the fewest others, or else the key
    /// that names it. If no binding takes that, the user sees why.
    pub(super) fn switch(&mut self, place: usize) -> Result<(), String> {
        let Switch { room, device, .. } = *SWITCHES.get(place).ok_or("There is no such device.")?;
        let named = Draft {
            exchange: self.composer.draft.exchange.clone(),
            routing_key: format!("house.{room}.{}", device.name()).into(),
            ..Draft::default()
        };
        let is_it = |it: &(Text, Device)| (&*it.0, it.1) == (room, device);
        let others = |draft: &Draft| {
            let switched = self.switched_by(draft);
            let others = switched.iter().filter(|it| !is_it(it)).count();
            (others < switched.len()).then_some(others)
        };
        let scripted = self.document().drafts().take(TRIED);
        let fitting = scripted.filter_map(|draft| Some((others(draft)?, draft)));
        let best = fitting.min_by_key(|it| it.0).map(|it| it.1.clone());
        let on = !self.sim.house().is_on(room, device);
        let draft = Draft {
            body: order(device, on).into(),
            ..best.unwrap_or(named)
        };
        self.composer.draft = draft.clone();
        self.publish(draft)
    }

    /// The first visit's demonstration obeys the message in the publish bar before the user can,
    /// so that message is turned into its opposite. What the user has typed stays.
    pub(super) fn suggest_a_change(&mut self) {
        let draft = &self.composer.draft;
        if self.composer.previewing || self.document().drafts().next() != Some(draft) {
            return;
        }
        let (switched, on) = (self.switched_by(draft), action(&draft.body));
        if let (Some((room, device)), Some(on)) = (switched.first(), on)
            && self.sim.house().is_on(room, *device) == on
        {
            self.composer.draft.body = order(*device, !on).into();
        }
    }
}
