use proptest::prelude::*;

use super::*;
use crate::broker::ExchangeType;
use crate::editor::{Direction, NewNode};
use crate::sim::Input;
use crate::testing::config;

const START: &str =
    "x:topic; y:fanout; x -[a.#]-> a; x -[#]-> y; y -[]-> b; a => c; app >> x a.b On";

/// Turns three numbers into something that a user might do now.
fn action(user: &User, (choice, a, b): (u8, usize, usize)) -> Action {
    let ids: Vec<Id> = user.editor.document().nodes.keys().copied().collect();
    let id = |n: usize| ids.get(n % ids.len().max(1)).copied().unwrap_or(Id(1));
    let on_node = |n: usize| {
        user.editor
            .canvas
            .scene
            .node(id(n))
            .map(|p| user.editor.canvas.view.to_screen(p.rect.centre()))
    };
    let anywhere = Point::new((a % 1060) as f64, (b % 680) as f64);
    let at = on_node(a).filter(|_| b % 2 == 0).unwrap_or(anywhere);
    let wires = &user.editor.canvas.scene.wires;
    match choice {
        0 => Action::Add(NewNode::ALL[a % 6]),
        1 | 2 => Action::Connect(id(a), id(b), Port::Out),
        3 => Action::Connect(id(a), id(b), Port::Spill),
        4 => Action::Select(vec![id(a)]),
        5 => Action::SelectAll,
        6 => wires
            .get(a % 8)
            .map_or(Action::Fit, |wire| Action::SelectWire(wire.edge.ends)),
        7 => Action::Delete,
        8 => Action::Duplicate,
        9 => Action::Paste(draw("x:direct; x -[k]-> a")),
        10 => Action::Undo,
        11 => Action::Redo,
        12 => Action::Rename,
        13 => Action::Fill(PromptEdit::Name(
            ["a", "x", "", "amq.topic", "new"][a % 5].into(),
        )),
        14 if a % 2 == 0 => Action::Fill(PromptEdit::Key(["a.#", "", "2"][b % 3].into())),
        14 => Action::Fill(PromptEdit::Type(ExchangeType::ALL[b % 5])),
        15 => Action::Confirm,
        16 => Action::Cancel,
        17 => Action::Press(Pointer {
            at,
            extending: a % 4 == 0,
            ..Pointer::default()
        }),
        18 => Action::Drag(at),
        19 => Action::Release(at),
        20 => Action::PlayAll,
        21 => Action::Run(Input::RestartBroker),
        22 => Action::StepBack,
        23 => Action::Tidy,
        24 => Action::Focus(Some((id(a), Direction::Downstream)).filter(|_| b % 2 == 0)),
        25 => Action::Resize(Point::new([390.0, 1060.0][a % 2], 600.0)),
        26 => Action::SelectMessage(Some(1)),
        27 => Action::Edit(Edit::StackSize(id(a), Some((b % 4) as f64))),
        28 => Action::Edit(Edit::Unlink(id(a), id(b))),
        29 => Action::Edit(Edit::Nodes(vec![id(a)], NodeEdit::AutoDelete(true))),
        _ => Action::Nudge(Point::new(12.0, 0.0)),
    }
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn any_actions_keep_the_invariants_and_can_all_be_undone(
        steps in prop::collection::vec((0..31u8, 0..5000usize, 0..5000usize), 1..40),
    ) {
        let mut user = User::new(START);
        let start = user.editor.document().clone();
        for step in steps {
            _ = user.attempt(action(&user, step));
            user.editor.tick(200.0);
        }
        while user.editor.history.can_undo() {
            user.act(Action::Undo);
        }
        prop_assert_eq!(user.editor.document(), &start);
    }
}
