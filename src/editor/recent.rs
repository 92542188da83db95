//! The drawings kept in the browser. Each tab writes to a slot of its own, and takes a new one
//! when it finds that another tab has written there since.

use crate::document::{Document, saved};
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
/// the title, then the drawing's saved form.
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

    /// The drawing's next state. It keeps the slot of `last` unless another tab has used that since.
    pub fn next(store: &dyn Store, last: Option<&Self>, document: &Document, now: u64) -> Self {
        let ours = last.filter(|last| find(store, &last.slot).is_none_or(|found| found == **last));
        let unused = || {
            (now..)
                .map(|n| n.to_string())
                .find(|slot| find(store, slot).is_none())
        };
        Self {
            slot: ours
                .map(|last| last.slot.clone())
                .or_else(unused)
                .unwrap_or_default(),
            saved_at: now,
            nodes: document.nodes.len() as u64,
            title: title(document).replace(['\n', '\r'], " "),
            text: saved::to_text(document),
        }
    }

    /// Nothing older is ever dropped to make room.
    pub fn save(&self, store: &dyn Store) -> bool {
        store.write(&format!("{PREFIX}{}", self.slot), &self.to_text())
    }
}

/// The drawing's own title, or else the names of its first nodes.
fn title(document: &Document) -> String {
    if !document.settings.title.is_empty() {
        return document.settings.title.to_string();
    }
    let names: Vec<&str> = document.nodes.values().take(3).map(|n| n.label()).collect();
    names.join(", ")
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
