//! What the page says of messages is what happens to them.

use super::*;
use crate::editor::edit::ConsumerEdit;
use crate::sim::LogEvent;

/// Four messages are published a quarter of a second apart, and the consumer is slow.
fn busy(auto_ack: bool, millis: u32) -> User {
    let mut user = User::new("x:fanout; x -[]-> q; q => c");
    for edit in [
        ConsumerEdit::WorkMs(Some(5_000.0)),
        ConsumerEdit::AutoAck(auto_ack),
    ] {
        user.edit(Edit::Nodes(vec![user.id("c")], NodeEdit::Consumer(edit)))
            .unwrap();
    }
    for _ in 0..4 {
        user.publish("k", "");
        user.wait(250);
    }
    user.wait(millis);
    user
}

impl User {
    fn delete(&mut self, name: &str) {
        self.act(Action::Select(vec![self.id(name)]));
        self.act(Action::Delete);
    }

    fn notice(&self) -> &str {
        self.editor.screen.notice.as_ref().map_or("", |it| &it.text)
    }
}

#[test]
fn an_edit_reports_as_many_losses_as_follow_from_it() {
    let edits: [fn(&mut User); 5] = [
        |user| user.delete("c"),
        |user| user.delete("x"),
        |user| user.edit(Edit::Rename(user.id("x"), "y".into())).unwrap(),
        |user| user.edit(Edit::Rename(user.id("q"), "r".into())).unwrap(),
        |user| user.delete("q"),
    ];
    for (place, edit) in edits.into_iter().enumerate() {
        // Once the queue is gone, a message that has yet to be routed is simply unroutable.
        let moments = if place == 4 {
            &[600, 3_000][..]
        } else {
            &[0, 600, 3_000]
        };
        let mut in_all = 0;
        for (auto_ack, millis) in moments.iter().flat_map(|ms| [(true, *ms), (false, *ms)]) {
            let mut user = busy(auto_ack, millis);
            edit(&mut user);
            let notice = user.notice().to_string();
            let said: usize = notice
                .split(' ')
                .filter_map(|word| word.parse::<usize>().ok())
                .sum();
            user.wait(30_000);
            let log = user.editor.sim.log();
            let lost = log
                .filter(|it| matches!(it.what, LogEvent::Lost { .. } | LogEvent::Refused { .. }));
            assert_eq!(
                said,
                lost.count(),
                "edit {place} after {millis} ms: {notice}"
            );
            in_all += said;
        }
        assert!(in_all > 0, "edit {place} never lost anything");
    }
}

#[test]
fn an_edit_gives_the_reason_for_its_losses() {
    let mut user = busy(true, 3_000);
    user.delete("c");
    assert_eq!(
        user.notice(),
        "That cost 4 messages: with automatic acks, the broker had forgotten what it sent to the consumer."
    );
    let mut user = busy(false, 3_000);
    user.delete("c");
    assert_eq!(user.notice(), "");
    user.delete("q");
    assert_eq!(
        user.notice(),
        "That cost 4 messages: a deleted queue takes its messages with it."
    );

    let mut user = busy(true, 0);
    user.edit(Edit::Rename(user.id("x"), "y".into())).unwrap();
    assert_eq!(
        user.notice(),
        "That will cost 2 messages on the way: the broker no longer has an exchange called `x`."
    );
}

#[test]
fn the_ticks_of_one_message_go_when_the_next_sets_out() {
    let mut user = User::new("x:direct; x -[a]-> qa; x -[b]-> qb");
    user.publish("a", "");
    user.wait(2_000);
    assert!(user.editor.highlight().nodes.contains(&user.id("qa")));
    user.publish("b", "");
    assert_eq!(user.editor.shown_message(), Some(2));
    assert!(user.editor.highlight().wires.is_empty());
    user.wait(2_000);
    assert!(user.editor.highlight().nodes.contains(&user.id("qb")));

    let mut user = User::new("x:direct; x -[a]-> qa; x -[b]-> qb; app >> x a 1; app >> x b 2");
    user.act(Action::PlayAll);
    user.wait(1_400);
    while user.editor.sim.lanes()[0].is_empty() {
        assert!(!user.editor.highlight().wires.is_empty() && user.editor.is_moving());
        user.editor.tick(10.0);
    }
    assert!(user.editor.highlight().wires.is_empty());
}
