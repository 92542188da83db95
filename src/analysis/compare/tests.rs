use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::testing::{config, draw};
use crate::topology::declare;

/// `+q` for each queue that gains messages sent to `x`, and `-q` for each that loses some.
fn changes(before: &str, after: &str) -> Set<String> {
    let declared = [before, after].map(|script| declare(&draw(script)));
    let exchange = &"x".into();
    let [before, after] = declared.each_ref().map(|it| Side {
        routes: it.routes(),
        exchange,
    });
    let mut changes = Set::default();
    for difference in differences(before, after, Scope::default()).unwrap() {
        changes.extend(difference.gained.iter().map(|queue| format!("+{queue}")));
        changes.extend(difference.lost.iter().map(|queue| format!("-{queue}")));
    }
    changes
}

#[test]
fn only_a_change_of_deliveries_is_a_difference() {
    let before = "x:topic; x -[a]-> q; x -[a.*.#]-> q";
    for (after, expected) in [
        ("x:topic; x -[a.#]-> q", ""),
        ("x:fanout; y:topic; x -[]-> y; y -[a.#]-> q", ""),
        ("x:topic; x -[a.*]-> q", "-q"),
        ("x:topic; x -[#.a]-> q; x -[b]-> p", "+p +q -q"),
        ("q", "-q"),
    ] {
        let expected = expected.split_whitespace().map(String::from).collect();
        assert_eq!(changes(before, after), expected, "{after}");
    }
}

#[test]
fn bindings_out_of_reach_cost_nothing() {
    let mut script = String::from("x:direct; x -[a]-> q; y:topic");
    for number in 0..40 {
        script += &format!("; y -[#.w{number}.#]-> q");
    }
    assert!(changes(&script, "x:direct; x -[a]-> q").is_empty());
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn no_short_key_shows_a_change_that_was_missed(
        sides in vec(vec((0..3usize, vec(0..4usize, 1..3)), 0..4), 2),
    ) {
        let scripts = Vec::from_iter(sides.iter().map(|bindings| {
            let mut script = String::from("x:topic; y:topic");
            for (ends, words) in bindings {
                let (from, to) = [("x", "q"), ("x", "y"), ("y", "q")][*ends];
                let words = Vec::from_iter(words.iter().map(|word| ["a", "b", "*", "#"][*word]));
                script += &format!("; {from} -[{}]-> {to}", words.join("."));
            }
            script
        }));
        let declared = [0, 1].map(|side| declare(&draw(&scripts[side])));
        let mut keys = vec![String::new()];
        for shorter in 0..121 {
            let stem = keys[shorter].clone();
            keys.extend(["a", "b", "c"].map(|word| format!("{stem}.{word}")));
        }
        let mut expected = Set::default();
        for key in keys {
            let routing_key = key.trim_start_matches('.').into();
            let message = Message { exchange: "x".into(), routing_key, ..Message::default() };
            match declared.each_ref().map(|it| it.routes().route(&message).unwrap().queues.len()) {
                [0, 1] => _ = expected.insert("+q".to_string()),
                [1, 0] => _ = expected.insert("-q".to_string()),
                _ => {}
            }
        }
        prop_assert_eq!(changes(&scripts[0], &scripts[1]), expected);
    }
}
