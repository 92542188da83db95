use super::*;
use crate::editor::{Emphasis, TokenStyle};

const TOPIC: &str = "x:topic; x -[#.light]-> lights; x -[*.garage.*]-> garage; lights => lamp; app >> x a.b.light On";

fn emphasis_towards(user: &User, queue: &str) -> Emphasis {
    let wires = user.editor.canvas.scene.wires.iter().enumerate();
    let (index, wire) = wires
        .into_iter()
        .find(|(_, wire)| wire.edge.ends.to == user.id(queue))
        .unwrap();
    user.editor.highlight().wire(index, wire.edge.ends)
}

#[test]
fn typing_lights_the_bindings_that_would_match() {
    let mut user = User::new(TOPIC);
    user.act(Action::Preview(true));
    assert_eq!(emphasis_towards(&user, "lights"), Emphasis::Hit);
    assert_eq!(emphasis_towards(&user, "garage"), Emphasis::Miss);
    assert_eq!(
        user.editor.forecast(),
        Some((true, "would reach lights".into()))
    );
}

#[test]
fn a_token_splits_at_the_exchange_and_can_be_picked() {
    let mut user = User::new(TOPIC);
    user.publish("house.garage.light", "On");
    user.wait(350);
    assert_eq!(user.editor.traffic().tokens.len(), 1);
    user.wait(600);
    let tokens = user.editor.traffic().tokens;
    assert_eq!(tokens.len(), 2);
    user.click(user.editor.canvas.view.to_screen(tokens[0].at));
    assert_eq!(user.editor.screen.message, Some(1));
    assert!(user.editor.highlight().dims);
}

#[test]
fn an_unroutable_token_stays_at_its_exchange() {
    let mut user = User::new(TOPIC);
    user.publish("nobody", "On");
    user.wait(1_300);
    let token = &user.editor.traffic().tokens[0];
    assert_eq!(token.style, TokenStyle::Unrouted);
    assert!(
        user.editor
            .canvas
            .scene
            .node(user.id("x"))
            .unwrap()
            .rect
            .grown(1.0)
            .contains(token.at)
    );
}

#[test]
fn a_huge_fanout_shows_a_sample_of_its_copies() {
    let bindings: String = (0..3_000).map(|n| format!("; x -[]-> q{n}")).collect();
    let mut user = User::new(&format!("x:fanout{bindings}; app >> x key On"));
    user.publish("key", "On");
    user.wait(950);
    assert_eq!(user.editor.traffic().tokens.len(), 1_000);
}

#[test]
fn dense_traffic_is_a_stream() {
    let mut user = User::new(TOPIC);
    for edit in [ProducerEdit::Rate(Some(500.0)), ProducerEdit::Repeat(true)] {
        user.edit(Edit::Nodes(vec![user.id("app")], NodeEdit::Producer(edit)))
            .unwrap();
    }
    user.act(Action::PlayAll);
    user.wait(2_500);
    let traffic = user.editor.traffic();
    assert_eq!((traffic.tokens.len(), traffic.streams.len()), (0, 3));
}

#[test]
fn the_clock_sleeps_when_idle_and_never_leaps() {
    let mut user = User::new(TOPIC);
    assert!(!user.editor.is_moving());
    user.act(Action::PlayAll);
    user.editor.tick(3_600_000.0);
    assert_eq!(user.editor.sim.now(), 250);
    user.wait(10_000);
    assert!(!user.editor.is_moving());
}

#[test]
fn steps_send_the_script_and_can_be_taken_back() {
    let mut user = User::new(TOPIC);
    for _ in 0..3 {
        user.act(Action::StepForward);
    }
    assert_eq!(user.printed("lamp"), ["a.b.light"]);
    user.act(Action::StepBack);
    assert!(user.printed("lamp").is_empty() && user.editor.playback.paused);
}

#[test]
fn the_first_visits_demonstration_gives_way_to_the_user() {
    let mut user = User::new("x:fanout; x -[]-> q; q => c; app >> x first a; app >> x second b");
    user.act(Action::Demonstrate);
    user.wait(500);
    user.publish("mine", "");
    user.wait(8_000);
    assert_eq!(user.printed("c"), ["first", "mine"]);
}

#[test]
fn a_kept_message_gets_a_producer_and_opens_with_the_drawing() {
    let mut user = User::new("x:topic; x -[a]-> q");
    user.publish("lost", "");
    user.wait(1_000);
    assert!(
        user.editor
            .composer
            .unkept(user.editor.document())
            .is_some()
    );
    user.act(Action::Restart);
    assert!(
        user.editor
            .composer
            .unkept(user.editor.document())
            .is_some()
    );
    user.act(Action::Keep);
    assert!(
        user.editor
            .composer
            .unkept(user.editor.document())
            .is_none()
    );
    user.act(Action::Open(user.editor.copy()));
    assert_eq!(&*user.editor.composer.draft.routing_key, "lost");
}

#[test]
fn publishing_in_an_overview_focuses_on_that_exchange() {
    let groups = (0..100).map(|n| format!("x{n}:direct; x{n} -[k]-> q{n}"));
    let mut user = User::new(&groups.collect::<Vec<_>>().join(";"));
    user.publish("k", "");
    assert_eq!(user.editor.canvas.scene.nodes.len(), 2);
}

#[test]
fn keep_says_so_adds_a_message_once_and_leaves_the_past_as_it_was() {
    for (script, place) in [("; app >> x a 1; app >> x b 2", 3), ("", 1)] {
        let mut user = User::new(&format!("x:fanout; x -[]-> q; q => c{script}"));
        _ = user.attempt(Action::PlayAll);
        user.wait(6_000);
        user.publish("by.hand", "");
        user.wait(6_000);
        let (span, printed) = (user.editor.sim.span(), user.printed("c"));
        for said in ["Kept as message", "That is message"] {
            user.act(Action::Keep);
            let notice = user.editor.screen.notice.take().unwrap().text;
            assert!(
                notice.starts_with(&format!("{said} {place} of")),
                "{notice}"
            );
        }
        assert_eq!(user.editor.document().drafts().count(), place);
        assert!(user.editor.sim.span() == span && span.0 == 0);

        user.act(Action::Seek(0));
        user.act(Action::Seek(span.1));
        assert_eq!(user.printed("c"), printed);
        user.act(Action::Pause(false));
        user.act(Action::PlayAll);
        user.wait(9_000);
        assert_eq!(user.printed("c").last().unwrap(), "by.hand");
    }
}

/// Every look at it finds 10 ms gone, as on a very slow machine.
fn slow_stopwatch() -> f64 {
    thread_local!(static LOOKS: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) });
    LOOKS.replace(LOOKS.get() + 10.0)
}

/// Two seconds into the capacity example, after a quiet start.
fn under_load() -> Editor {
    let example = include_str!("../../../www/examples/capacity.json");
    let mut editor = Editor::new(saved::from_text(example).unwrap().document);
    editor.play_all().unwrap();
    while editor.sim.now() < 2_000 {
        editor.tick(100.0);
    }
    editor.playback.stopwatch = slow_stopwatch;
    editor
}

#[test]
fn a_frame_that_runs_out_of_real_time_slows_the_clock() {
    let mut editor = under_load();
    let before = editor.sim.now();
    editor.tick(100.0);
    assert!((before + 1..before + 100).contains(&editor.sim.now()));
}

#[test]
fn a_long_jump_takes_several_frames_and_ends_paused_where_it_was_sent() {
    let mut editor = under_load();
    let end = editor.sim.now();
    editor.apply(Action::Seek(0)).unwrap();
    editor.apply(Action::Seek(end)).unwrap();
    assert!(editor.sim.now() < end && editor.is_moving());
    editor.apply(Action::Pause(true)).unwrap();
    assert!(!editor.is_moving());

    editor.apply(Action::Seek(end)).unwrap();
    while editor.is_moving() {
        editor.tick(16.0);
    }
    assert_eq!((editor.sim.now(), editor.playback.paused), (end, true));
}
