use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::document::saved;
use crate::editor::recent::{Store, StoredDrawing, all};
use crate::testing::draw;

#[derive(Default)]
struct Memory(RefCell<BTreeMap<String, String>>);

impl Store for Memory {
    fn keys(&self) -> Vec<String> {
        self.0.borrow().keys().cloned().collect()
    }

    fn read(&self, key: &str) -> Option<String> {
        self.0.borrow().get(key).cloned()
    }

    fn write(&self, key: &str, value: &str) -> bool {
        self.0.borrow_mut().insert(key.into(), value.into());
        true
    }

    fn remove(&self, key: &str) {
        self.0.borrow_mut().remove(key);
    }
}

fn save(store: &Memory, last: Option<&StoredDrawing>, script: &str, now: u64) -> StoredDrawing {
    let kept = StoredDrawing::next(store, last, &draw(script), now);
    assert!(kept.save(store));
    kept
}

fn titles(store: &Memory) -> Vec<String> {
    all(store).into_iter().map(|kept| kept.title).collect()
}

#[test]
fn one_tab_keeps_one_slot_and_a_second_takes_its_own() {
    let store = Memory::default();
    let shared = save(&store, None, "a", 1);
    save(&store, Some(&shared), "a; first", 2);
    assert_eq!(titles(&store), ["a, first"]);
    save(&store, Some(&shared), "a; second", 3);
    assert_eq!(titles(&store), ["a, second", "a, first"]);
}

#[test]
fn two_drawings_made_in_one_millisecond_both_stay() {
    let store = Memory::default();
    save(&store, None, "a", 1);
    save(&store, None, "b", 1);
    assert_eq!(all(&store).len(), 2);
}

#[test]
fn what_version_1_stored_still_opens() {
    let store = Memory::default();
    let stored = include_str!("stored-v1.txt").trim_end();
    store.write("amqp-playground.drawing.1798214400000", stored);
    let kept = &all(&store)[0];
    assert_eq!(
        (kept.saved_at, kept.nodes, &*kept.title),
        (1_798_214_400_000, 2, "x, q")
    );
    assert_eq!(
        saved::from_text(&kept.text).unwrap().document,
        draw("x:topic; x -[a.#]-> q")
    );
}
