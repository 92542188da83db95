//! What a change of topology does: to routing, to the settings in force and to dead letters.

mod findings;
mod overlay;
mod parts;
mod routing;
mod settings;
#[cfg(test)]
mod tests;
mod words;

pub use findings::{NewFinding, new_findings};
pub use overlay::Overlay;
pub use parts::Pairing;
pub use routing::{DeadLetterChange, RoutingChange, Unfinished};
pub use settings::{Recreation, SettingChange};

use crate::broker::Routes;
use crate::document::Document;

/// A drawing, and what a broker makes of it.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub document: &'a Document,
    pub routes: &'a Routes,
}

pub struct Diff {
    /// By exchange, then by queue.
    pub routing: Vec<RoutingChange>,
    pub settings: Vec<SettingChange>,
    pub dead_letters: Vec<DeadLetterChange>,
    pub recreations: Vec<Recreation>,
    pub unfinished: Vec<Unfinished>,
    pub parts: Pairing,
}

pub fn diff(old: Side, new: Side) -> Diff {
    let found = routing::changes(old, new);
    let (settings, recreations) = settings::changes(old, new);
    Diff {
        routing: found.routing,
        settings,
        dead_letters: found.dead_letters,
        recreations,
        unfinished: found.unfinished,
        parts: Pairing::new(old.document, new.document),
    }
}
