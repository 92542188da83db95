use std::rc::Rc;

use super::User;
use crate::api::{Whole, read_whole};
use crate::document::{Document, saved};
use crate::editor::Action;
use crate::editor::edit::Edit;
use crate::editor::recent::{Slot, Store, StoredDrawing, Thumbnail, Work, all};
use crate::testing::{Memory, draw};

fn work(script: &str) -> Work {
    Work {
        document: Rc::new(draw(script)),
        ..Work::default()
    }
}

/// A tab that has made each of these edits, ten milliseconds apart.
fn tab(store: &Memory, scripts: &[&str]) -> Slot {
    let mut slot = Slot::default();
    for script in scripts {
        save(store, &mut slot, work(script));
    }
    slot
}

fn save(store: &Memory, slot: &mut Slot, work: Work) {
    let latest = all(store).first().map_or(0, |kept| kept.saved_at);
    slot.save(store, work, latest + 10);
}

fn reopened(store: &Memory, stored: &StoredDrawing) -> Slot {
    let work = Work::from_text(&stored.text).unwrap();
    Slot::resume(store, stored.clone(), work)
}

fn titles(store: &Memory) -> Vec<String> {
    all(store).into_iter().map(|kept| kept.title).collect()
}

#[test]
fn one_tab_keeps_one_slot_and_a_second_takes_its_own() {
    let store = &Memory::default();
    let mut first = tab(store, &["a"]);
    let mut second = reopened(store, &all(store)[0]);
    save(store, &mut first, work("a; first"));
    assert_eq!(titles(store), ["a, first"]);
    save(store, &mut second, work("a; second"));
    assert_eq!(titles(store), ["a, second", "a, first"]);
}

#[test]
fn two_drawings_made_in_one_millisecond_both_stay() {
    let store = &Memory::default();
    Slot::default().save(store, work("a"), 1);
    Slot::default().save(store, work("b"), 1);
    assert_eq!(all(store).len(), 2);
}

#[test]
fn deleting_most_of_a_drawing_keeps_it_once() {
    for (edits, kept) in [
        (&["a; b; c", ""][..], &["a, b, c"][..]),
        (&["a; b; c", "", "new"], &["new", "a, b, c"]),
        (&["a; b; c", "a"], &["a", "a, b, c"]),
        (&["a; b; c", "a; b", "a", ""], &["a, b, c"]),
        (&["a; b; c", "a; b"], &["a, b"]),
        // Undo brings it back to its own slot.
        (&["a; b; c", "", "a; b; c", "d; b; c"], &["d, b, c"]),
        (&["a; b; c", "a", "a; b; c"], &["a, b, c"]),
        (&[""], &[]),
    ] {
        let store = &Memory::default();
        assert!(!tab(store, edits).is_unsaved());
        assert_eq!(titles(store), kept, "{edits:?}");
    }
}

#[test]
fn a_link_that_is_wiped_by_its_first_edit_is_kept() {
    let store = &Memory::default();
    save(store, &mut Slot::new(work("a; b")), work(""));
    assert_eq!(titles(store), ["a, b"]);
}

#[test]
fn a_full_store_is_remembered_through_a_reload_and_costs_no_second_slot() {
    let store = &Memory::default();
    let mut slot = tab(store, &["a"]);
    store.full.set(true);
    save(store, &mut slot, work("a; b"));
    assert!(slot.is_unsaved());
    let mut slot = reopened(store, slot.last().unwrap());
    assert!(slot.is_unsaved());
    store.full.set(false);
    save(store, &mut slot, work("a; b; c"));
    assert!(!slot.is_unsaved());
    assert_eq!(titles(store), ["a, b, c"]);
}

fn importer() -> User {
    let text = r#"{"queues": [{"name": "trials", "vhost": "lab", "durable": "true"},
        {"name": "a", "vhost": "shop"}, {"name": "b", "vhost": "shop"}, {"name": "c", "vhost": "shop"}]}"#;
    let Ok(Whole::Definitions(mut import)) = read_whole(text) else {
        panic!("these are definitions");
    };
    import.file = "prod.json".into();
    let mut user = User::new("");
    user.act(Action::Open(Document::clone(import.drawing())));
    user.act(Action::Imported(Some(import)));
    user
}

fn on_show(user: &User) -> Work {
    Work {
        document: user.editor.document().clone(),
        import: user.editor.import().cloned(),
        making: None,
    }
}

#[test]
fn each_vhost_keeps_its_edits_and_its_undo() {
    let mut user = importer();
    user.act(Action::Edit(Edit::Rename(user.id("a"), "mine".into())));
    user.act(Action::VisitVhost(0));
    assert_eq!(user.editor.import().unwrap().report().vhost, "lab");
    assert!(!user.editor.history().can_undo());
    user.act(Action::Edit(Edit::Rename(user.id("trials"), "t".into())));

    let store = &Memory::default();
    save(store, &mut Slot::default(), on_show(&user));
    let reloaded = Work::from_text(&all(store)[0].text).unwrap();
    let import = reloaded.import.as_ref().unwrap();
    assert!(
        import
            .drawings()
            .eq(user.editor.import().unwrap().drawings())
    );
    assert_eq!(reloaded.document, *user.editor.document());
    assert!(import.report().lines()[0].starts_with("Repaired"));
    assert_eq!(reloaded.describe(), "2 vhosts and 4 queues");

    user.act(Action::VisitVhost(1));
    assert!(user.editor.document().queue_named("mine").is_some());
    user.act(Action::Undo);
    assert!(user.editor.document().queue_named("a").is_some());
}

#[test]
fn an_import_is_one_entry_however_often_it_is_opened_and_its_hosts_visited() {
    let store = &Memory::default();
    for _ in 0..2 {
        let (mut user, mut slot) = (importer(), Slot::default());
        for place in [1, 0, 1, 0] {
            user.act(Action::VisitVhost(place));
            save(store, &mut slot, on_show(&user));
        }
    }
    assert_eq!(titles(store), ["prod.json"]);
}

#[test]
fn an_entry_says_when_and_shows_its_shape() {
    let store = &Memory::default();
    tab(store, &["x:topic; x -[a]-> q; q => c"]);
    let kept = &all(store)[0];
    let ages = [59, 60, 7_300, 200_000].map(|seconds| kept.age(kept.saved_at + 1000 * seconds));
    assert_eq!(
        ages,
        ["Just now", "1 minute ago", "2 hours ago", "2 days ago"]
    );
    let work = Work::from_text(&kept.text).unwrap();
    assert_eq!(work.describe(), "1 exchange, 1 queue and 1 binding");
    let it = Thumbnail::of(&work.document);
    let shapes = [it.wires, it.exchanges, it.queues, it.others].map(|it| it.matches('M').count());
    assert_eq!(shapes, [2, 1, 1, 1]);
}

#[test]
fn what_version_1_stored_still_opens_and_is_stored_alike() {
    let store = &Memory::default();
    let stored = include_str!("stored-v1.txt").trim_end();
    store.write("amqp-playground.drawing.1798214400000", stored);
    let kept = &all(store)[0];
    assert_eq!(
        (kept.saved_at, kept.nodes, &*kept.title),
        (1_798_214_400_000, 2, "x, q")
    );
    let mut slot = reopened(store, kept);
    assert_eq!(*slot.work(), work("x:topic; x -[a.#]-> q"));

    save(store, &mut slot, work("x:topic; x -[b]-> q"));
    let [kept] = &all(store)[..] else {
        panic!("it keeps its slot");
    };
    assert_eq!(kept.text, saved::to_text(&draw("x:topic; x -[b]-> q")));
}
