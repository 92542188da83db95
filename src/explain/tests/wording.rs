//! The wording of each kind of reason.

use insta::assert_snapshot;

use super::{message, topology};
use crate::broker::{Death, DeathReason, Dialect, Message, Routes};
use crate::explain::why;

fn told(routes: &Routes, message: &Message) -> String {
    let routing = routes.route(message).unwrap();
    let why = why(routes, message, &routing);
    let mut lines = vec![why.summary()];
    lines.extend(why.notes());
    for queue in why.groups("").into_iter().flat_map(|group| group.queues) {
        let reason = why.reason(queue);
        lines.push(format!(
            "[{}] {}",
            why.standing(queue).heading(),
            reason.sentence()
        ));
        if !reason.reached {
            lines.push(format!("  Try {}", why.attempt(queue).unwrap().label));
        }
    }
    lines.join("\n")
}

fn check(dialect: Dialect, cases: &[(&str, &str)]) -> String {
    let told = |(script, sent): &(&str, &str)| {
        format!(
            "{script} << {sent}\n{}\n",
            told(&topology(script, dialect), &message(sent))
        )
    };
    cases.iter().map(told).collect::<Vec<_>>().join("\n")
}

fn rabbit(cases: &[(&str, &str)]) -> String {
    check(Dialect::RabbitMq, cases)
}

#[test]
fn topic() {
    let home = "x:topic; x -[#.light]-> lights; x -[*.garage.*]-> garage";
    assert_snapshot!(rabbit(&[
        (home, "x house.garage.door"),
        (home, "x house.garage.light.lamp"),
        (home, "x garage.light"),
        (home, "x house.Garage.lights"),
        (home, "x "),
        (
            "x:topic; x -[*]-> a; x -[]-> b; x -[a.#.b]-> c; x -[a.b]-> d",
            "x a.b"
        ),
        (
            "x:topic; x -[job.1]-> a; x -[jo*]-> b; x -[#.mail.#]-> c",
            "x job.*"
        ),
        (
            "x:topic; x -[a.c]-> a; x -[a.b.c.d]-> b; x -[a.x.b.c]-> c",
            "x a.b.c"
        ),
        ("x:topic; x -[a.*]-> q", "x a."),
    ]));
}

#[test]
fn direct() {
    assert_snapshot!(rabbit(&[
        (
            "x:direct; x -[light]-> a; x -[Light]-> b; x -[light ]-> c; x -[lights]-> d; x -[#]-> e",
            "x light"
        ),
        (
            "x:direct; x -[a.b]-> a; x -[a.b.c.d]-> b; x -[a.x]-> c; x -[a-b-c]-> d; x -[]-> e; x -[z]-> f",
            "x a.b.c"
        ),
        ("x:direct; x -[job.1{\"n\": 1}]-> q", "x job.*"),
        (
            "x:direct; x -[w]-> q; x -[xyz]-> q; x -[yz]-> q; x -[Key]-> q",
            "x key"
        ),
    ]));
}

#[test]
fn fanout() {
    assert_snapshot!(rabbit(&[
        ("x:fanout; x -[red]-> a; x -[]-> b", "x blue"),
        ("x:fanout; q", "x blue"),
    ]));
}

#[test]
fn headers() {
    assert_snapshot!(rabbit(&[
        (
            r#"x:headers; x -[{"room": "hall", "n": null}]-> a; x -[k{"room": "garage", "floor": 1}]-> b; x -[{"n": 1}]-> c"#,
            r#"x k{"room": "hall", "n": "1"}"#,
        ),
        (
            r#"x:headers; x -[{"x-match": "any", "a": 1, "b": 2}]-> a; x -[{"x-match": "any", "a": 1}]-> b; x -[{"x-match": "any"}]-> c"#,
            r#"x k{"b": 2}"#,
        ),
        (
            r#"x:headers; x -[{"x-level": 1}]-> a; x -[{"x-match": "all-with-x", "x-level": 1}]-> b"#,
            r#"x k{"x-level": 2}"#,
        ),
    ]));
}

#[test]
fn consistent_hash() {
    let shards = "x:x-consistent-hash; x -[1]-> a; x -[3]-> b";
    let by_header = format!(r#"{shards} where x{{"hash-header": "user"}}"#);
    assert_snapshot!(rabbit(&[
        (shards, "x house.garage.light"),
        (&by_header, r#"x k{"user": "user7"}"#)
    ]));
}

#[test]
fn chains() {
    assert_snapshot!(rabbit(&[
        (
            "x:topic; y:direct; x -[a.#]-> y; y -[a.b]-> q; x -[*.b]-> q",
            "x a.b"
        ),
        (
            "x:topic; y:fanout; z:topic; x -[a.#]-> y; y -[]-> z; z -[#.c]-> q",
            "x b.b"
        ),
        ("x:fanout; y:fanout; x -[]-> y; y -[]-> x; y -[]-> q", "x k"),
        ("x:direct; y:direct; y -[other]-> q; alone", "x k"),
        (
            "x:direct; x -[b]-> q; x -[c]-> r",
            r#"x a{"CC": ["b"], "BCC": ["d"]}"#
        ),
    ]));
}

#[test]
fn alternates() {
    let spare = |script: &str| format!(r#"{script} where x{{"alternate-exchange": "ae"}}"#);
    assert_snapshot!(rabbit(&[
        (
            &spare("x:direct; ae:fanout; x -[k]-> q; ae -[]-> spare"),
            "x other"
        ),
        (
            &spare("x:direct; ae:fanout; x -[k]-> q; ae -[]-> spare"),
            "x k"
        ),
        (&spare("x:direct; ae:direct; ae -[spare]-> q"), "x other"),
        (
            &spare("x:direct; y:direct; ae:fanout; x -[k]-> y; ae -[]-> spare"),
            "x k"
        ),
        (&spare("x:direct"), "x k"),
    ]));
}

#[test]
fn default_exchange() {
    assert_snapshot!(rabbit(&[("jobs; mail", " jobs"), ("jobs", " job")]));
}

#[test]
fn lavinmq() {
    assert_snapshot!(check(
        Dialect::LavinMq,
        &[
            ("x:topic; x -[*]-> q", "x "),
            ("x:topic; x -[a]-> q; x -[a.*]-> r", "x a."),
            (
                r#"x:headers; x -[{"x-match": "all"}]-> q; x -[]-> r"#,
                "x k"
            ),
            (
                r#"x:headers; x -[{"a": 1, "b": 2}]-> q where x{"x-match": "any"}"#,
                r#"x k{"a": 1}"#
            ),
            (
                r#"x:direct; y:direct; ae:fanout; x -[k]-> y; ae -[]-> spare where x{"alternate-exchange": "ae"}"#,
                "x k"
            ),
            (
                r#"x:direct; ae:fanout; x -[k]-> q; ae -[]-> spare where x{"alternate-exchange": "ae"}"#,
                "x k"
            ),
            ("x:x-consistent-hash; x -[5]-> a; x -[5]-> b", "x k"),
        ]
    ));
}

#[test]
fn dead_letter_cycle_and_mandatory() {
    let routes = topology("x:direct; x -[k]-> work", Dialect::RabbitMq);
    let death = Death {
        queue: "work".into(),
        reason: DeathReason::Expired,
        count: 1,
    };
    let mut letter = message("x k");
    letter.extra.deaths.push(death);
    let mandatory = Message {
        mandatory: true,
        ..message("x other")
    };
    assert_snapshot!(told(&routes, &letter) + "\n\n" + &told(&routes, &mandatory));
}
