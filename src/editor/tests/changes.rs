//! Pinned expectations, and comparisons.

use super::*;
use crate::document::{Document, Draft};
use crate::editor::{Changes, CompareAction, Version};
use crate::tools::{Request, run};

const SHOP: &str = "orders:topic; orders -[order.*.paid]-> billing; orders -[#]-> audit";

impl User {
    fn pin(&mut self, exchange: &str, key: &str) -> Result<(), String> {
        let draft = Draft {
            exchange: exchange.into(),
            routing_key: key.into(),
            ..Draft::default()
        };
        self.edit(Edit::Pin(self.editor.as_it_goes(&draft).unwrap()))
    }

    fn rekey(&mut self, key: &str) {
        let id = *self.editor.document().bindings.keys().next().unwrap();
        self.edit(Edit::BindingKey(id, key.into())).unwrap();
    }

    fn compare_with(&mut self, older: &Document) {
        let reply = run(Request::Compare {
            drawing: saved::to_text(self.editor.own_document()),
            other: saved::to_text(older),
            drawing_is_newer: true,
        });
        let changes = Changes::read(String::new(), &reply.unwrap()).unwrap();
        self.act(Action::Compare(CompareAction::Start(changes.into())));
    }

    fn said(&self) -> &str {
        self.editor.screen.notice.as_ref().map_or("", |it| &it.text)
    }

    fn waiting_in(&self, queue: &str) -> u64 {
        self.editor.running().held(self.id(queue), 9).len() as u64
    }
}

#[test]
fn an_edit_that_breaks_an_expectation_names_it_until_it_is_undone() {
    let mut user = User::new(SHOP);
    user.pin("orders", "order.eu.paid").unwrap();
    user.pin("orders", "order.eu.paid").unwrap();
    user.rekey("order.#");
    assert_eq!((user.editor.verdicts().len(), user.said()), (1, ""));
    user.rekey("order.us.paid");
    assert_eq!(
        user.said(),
        "That breaks an expectation. Sent to `orders`, `order.eu.paid` should reach `billing`, and does not."
    );
    user.act(Action::Undo);
    assert_eq!((user.editor.verdicts()[0].passed, user.said()), (true, ""));
}

#[test]
fn an_expectation_follows_a_new_name() {
    let mut user = User::new(SHOP);
    user.pin("orders", "order.eu.paid").unwrap();
    for (old, new) in [("billing", "invoices"), ("orders", "shop")] {
        user.edit(Edit::Rename(user.id(old), new.into())).unwrap();
    }
    let reason = "Sent to `shop`, `order.eu.paid` reaches `audit` and `invoices`.";
    assert_eq!(user.editor.verdicts()[0].reason, reason);
}

#[test]
fn what_chance_decides_cannot_be_pinned() {
    let mut user = User::new("");
    let details = r#""h": {"arguments": {"hash-property": "message_id"}}"#;
    let script = "h:x-consistent-hash; h -[1]-> a; h -[1]-> b";
    user.act(Action::Open(crate::analysis::sketch::sketch(
        script, details,
    )));
    assert!(user.pin("h", "key").unwrap_err().contains("each time"));
}

#[test]
fn a_comparison_marks_both_sides_and_leaves_the_drawing_alone() {
    let mut user = User::new("orders:topic; orders -[#]-> audit; orders -[a]-> fresh");
    let own = user.editor.document().clone();
    user.compare_with(&draw(SHOP));
    let marks = ["audit", "billing", "fresh"].map(|name| user.editor.change_mark(&[user.id(name)]));
    assert_eq!(marks, [None, Some("removed"), Some("added")]);

    user.act(Action::Select(vec![user.id("audit")]));
    for action in [
        Action::Delete,
        Action::Undo,
        Action::Nudge(Point::new(9.0, 0.0)),
    ] {
        assert!(user.attempt(action).unwrap_err().contains("comparison"));
    }
    assert_eq!(*user.editor.own_document(), own);
    user.act(Action::Compare(CompareAction::End));
    assert_eq!(
        (
            user.editor.document(),
            user.editor.change_mark(&[user.id("fresh")])
        ),
        (&own, None)
    );
}

#[test]
fn a_picked_change_is_played_before_and_then_after() {
    let mut user = User::new(SHOP);
    user.rekey("order.eu.paid");
    user.compare_with(&user.editor.as_opened().clone());
    let version = |user: &User| user.editor.comparison().unwrap().version;
    user.act(Action::Compare(CompareAction::Pick(0)));
    user.wait(2_000);
    assert_eq!(
        (version(&user), user.waiting_in("billing")),
        (Version::Before, 1)
    );
    user.wait(3_000);
    let depths = ["billing", "audit"].map(|queue| user.waiting_in(queue));
    assert_eq!((version(&user), depths), (Version::After, [0, 1]));
    assert!(!user.editor.is_moving());
}
