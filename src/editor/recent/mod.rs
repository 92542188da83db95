//! The drawings kept in the browser.

mod slot;
mod thumbnail;
mod work;

pub use slot::Slot;
pub use thumbnail::Thumbnail;
pub use work::Work;

use crate::document::count;
use crate::order::Order;

const PREFIX: &str = "amqp-playground.drawing.";

/// The browser's storage, or a stand-in.
pub trait Store {
    fn keys(&self) -> Vec<String>;
    fn read(&self, key: &str) -> Option<String>;
    /// False if it is full or blocked.
    fn write(&self, key: &str, value: &str) -> bool;
    fn remove(&self, key: &str);
}

/// One saved state of one drawing. Its stored form is a line with the time, the number of nodes and
/// the title, then the saved form of its `Work`.
#[derive(Clone, Debug, PartialEq)]
pub struct StoredDrawing {
    pub slot: String,
    /// Milliseconds since 1970.
    pub saved_at: u64,
    pub nodes: u64,
    pub title: String,
    pub text: String,
}

impl StoredDrawing {
    pub fn parse(slot: &str, stored: &str) -> Option<Self> {
        let (heading, text) = stored.split_once('\n')?;
        let mut fields = heading.splitn(3, ' ');
        Some(Self {
            slot: slot.into(),
            saved_at: fields.next()?.parse().ok()?,
            nodes: fields.next()?.parse().ok()?,
            title: fields.next()?.into(),
            text: text.into(),
        })
    }

    pub fn to_text(&self) -> String {
        format!(
            "{} {} {}\n{}",
            self.saved_at, self.nodes, self.title, self.text
        )
    }

    /// Nothing older is ever dropped to make room.
    fn save(&self, store: &dyn Store) -> bool {
        store.write(&format!("{PREFIX}{}", self.slot), &self.to_text())
    }

    /// `5 minutes ago`
    pub fn age(&self, now: u64) -> String {
        let minutes = now.saturating_sub(self.saved_at) / 60_000;
        let mut units = [(1440, "day"), (60, "hour"), (1, "minute")].into_iter();
        match units.find(|(length, _)| minutes >= *length) {
            Some((length, unit)) => format!("{} ago", count(minutes / length, unit)),
            None => "Just now".into(),
        }
    }
}

pub fn find(store: &dyn Store, slot: &str) -> Option<StoredDrawing> {
    StoredDrawing::parse(slot, &store.read(&format!("{PREFIX}{slot}"))?)
}

/// Newest first.
pub fn all(store: &dyn Store) -> Vec<StoredDrawing> {
    let keys = store.keys();
    let slots = keys.iter().filter_map(|key| key.strip_prefix(PREFIX));
    let mut all: Vec<StoredDrawing> = slots.filter_map(|slot| find(store, slot)).collect();
    all.order_by_key(|stored| std::cmp::Reverse(stored.saved_at));
    all
}

pub fn forget(store: &dyn Store, slot: &str) {
    store.remove(&format!("{PREFIX}{slot}"));
}
