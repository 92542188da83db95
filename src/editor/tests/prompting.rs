//! What stands in the prompt is kept, or refused in words.

use super::*;
use crate::editor::edit::SettingsEdit;
use crate::editor::{Control, Dialog, Key, NewNode};

const SHOP: &str = "x:topic; x -[a]-> q; other; app >> x b body";

fn renaming(to: &str) -> User {
    let mut user = User::new(SHOP);
    user.act(Action::Select(vec![user.id("q")]));
    user.act(Action::Rename);
    user.fill(PromptEdit::Name(to.into()));
    user
}

fn elsewhere(user: &User) -> Vec<Action> {
    vec![
        Action::Edit(Edit::Settings(SettingsEdit::Title("Shop".into()))),
        Action::Publish(user.editor.composer.draft.clone()),
        Action::Dialog(Some(Dialog::Share)),
        Action::Select(vec![user.id("x")]),
        Action::Add(NewNode::Note),
        Action::PlayAll,
        Action::Tidy,
    ]
}

#[test]
fn an_answer_is_kept_when_the_user_turns_to_something_else() {
    for action in elsewhere(&User::new(SHOP)) {
        let mut user = renaming("inbox");
        user.act(action);
        assert!(user.editor.document().queue_named("inbox").is_some());
    }
}

#[test]
fn a_refused_answer_stays_and_stops_whatever_follows() {
    for action in elsewhere(&User::new(SHOP)) {
        let mut user = renaming("other");
        let before = user.editor.document().clone();
        let refusal = user.attempt(action).unwrap_err();
        assert_eq!(refusal, "Another queue is called `other`.");
        assert_eq!(*user.editor.document(), before);
        assert!(user.editor.sim.is_idle() && user.editor.screen.dialog.is_none());
        assert_eq!(&*user.editor.screen.prompt.unwrap().name, "other");
    }
}

#[test]
fn cancelling_takes_back_all_that_a_drag_made() {
    for from in ["app", "x", "q"] {
        let mut user = User::new(SHOP);
        let before = user.editor.document().clone();
        user.drag(user.handle(from, Port::Out), Point::new(900.0, 640.0))
            .unwrap();
        assert_eq!(user.editor.document().nodes.len(), before.nodes.len() + 1);
        user.act(Action::Cancel);
        assert_eq!(*user.editor.document(), before);
        assert!(!user.editor.history.can_undo() && !user.editor.history.can_redo());
    }
}

#[test]
fn a_form_keeps_backspace_for_itself_and_leaves_undo_to_the_drawing() {
    let user = User::new(SHOP);
    let press = |name: &str, control, on| {
        let name = name.into();
        user.editor.shortcut(&Key {
            name,
            control,
            on,
            ..Key::default()
        })
    };
    assert!(matches!(
        press("Backspace", false, Control::None),
        Some(Action::Delete)
    ));
    for on in [Control::Setting, Control::List] {
        assert!(matches!(press("z", true, on), Some(Action::Undo)));
        assert!(press("Backspace", false, on).is_none() && press("Delete", false, on).is_none());
    }
    assert!(press("p", false, Control::List).is_none());
}
