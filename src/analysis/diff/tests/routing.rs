use super::{compare, spelled};
use crate::analysis::sketch::sketch;
use crate::document::Document;
use crate::testing::draw;

#[track_caller]
fn check(old: &Document, new: &Document, expected: &str) {
    let found = compare(old, new);
    assert_eq!(found.unfinished.first().map(|it| &it.reason), None);
    let changes = Vec::from_iter(found.routing.iter().map(spelled));
    assert_eq!(changes.join(" "), expected);
}

fn repeated(count: usize, statement: &str) -> String {
    let each = (0..count).map(|number| statement.replace('N', &number.to_string()));
    Vec::from_iter(each).join(";")
}

#[test]
fn only_a_change_of_deliveries_is_reported() {
    let old = draw("x:topic; x -[a]-> q; x -[a.*.#]-> q");
    for (new, expected) in [
        ("x:topic; x -[a.#]-> q", ""),
        ("x:fanout; y:topic; x -[]-> y; y -[a.#]-> q", ""),
        ("x:topic; x -[a.*]-> q", "x-q"),
        ("x:topic; x -[#.a]-> q; x -[b]-> p", "+p x+p x-q x+q"),
        ("q", "x-q"),
        ("x:topic", "-q x-q"),
    ] {
        check(&old, &draw(new), expected);
    }
}

#[test]
fn a_change_is_told_with_its_witness_and_its_way() {
    let chain = "in:fanout; orders:topic; in -[]-> orders; app >> orders order.eu.paid";
    let old = draw(&format!("{chain}; orders -[order.*.paid]-> billing"));
    let new = draw(&format!("{chain}; orders -[order.us.paid]-> billing"));
    let change = &compare(&old, &new).routing[0];
    assert_eq!(
        change.sentence(),
        "`billing` no longer gets `order.eu.paid`."
    );
    assert_eq!(change.path.join(" "), "in orders");
}

#[test]
fn a_new_binding_takes_messages_from_the_alternate() {
    let (base, alternate) = (
        "x:topic; y:fanout; y -[]-> rest; q",
        r#""x": {"arguments": {"alternate-exchange": "y"}}"#,
    );
    let new = sketch(&format!("{base}; x -[a.*]-> q"), alternate);
    check(&sketch(base, alternate), &new, "x+q x-rest");
}

#[test]
fn an_exchange_that_becomes_internal_loses_what_it_was_sent() {
    let script = "x:fanout; x -[]-> q";
    check(
        &draw(script),
        &sketch(script, r#""x": {"internal": true}"#),
        "x-q",
    );
}

#[test]
fn bindings_that_combine_in_many_ways_are_no_obstacle() {
    let base = format!("x:topic; {}", repeated(60, "x -[#.wN.#]-> q"));
    check(&draw(&base), &draw(&format!("{base}; x -[w7.*]-> q")), "");
    check(
        &draw(&base),
        &draw(&format!("{base}; x -[other.*]-> q")),
        "x+q",
    );

    let script = format!("x:headers; {}", repeated(60, "x -[N]-> q"));
    let details = |last: &str| {
        let each = (0..59).map(|n| format!(r#""{n}": {{"arguments": {{"h{n}": 1}}}},"#));
        format!(
            r#"{} "59": {{"arguments": {last}}}"#,
            String::from_iter(each)
        )
    };
    let [a, b, c] = [
        r#"{"h1": 1, "a": 1}"#,
        r#"{"h2": 1, "b": 1}"#,
        r#"{"c": 1}"#,
    ]
    .map(|last| sketch(&script, &details(last)));
    check(&a, &b, "");
    check(&a, &c, "x+q");
}

#[test]
fn an_exchange_put_before_many_queues_changes_nothing() {
    for (old, new) in [
        ("x:fanout", "x -[]-> qN"),
        ("x:direct", "x -[kN]-> qN"),
        ("x:topic", "x -[kN.*]-> qN"),
    ] {
        let behind = format!("{}; {}", new.replace("qN", "y"), new.replace("x ", "y "));
        let between = format!(
            "{old}; {}; {}",
            old.replace("x:", "y:"),
            repeated(700, &behind)
        );
        check(
            &draw(&format!("{old}; {}", repeated(700, new))),
            &draw(&between),
            "",
        );
    }
}

#[test]
fn a_hash_is_proved_where_it_stays_and_sampled_where_it_changes() {
    let ring = "x:topic; h:x-consistent-hash; h -[1]-> p; h -[1]-> q";
    let with = |more: &str| draw(&format!("{ring}; {more}"));
    check(
        &with("x -[a]-> h; x -[a.*.#]-> h"),
        &with("x -[a.#]-> h"),
        "",
    );
    check(&with("x -[a.*]-> h"), &with(""), "x-p x-q");

    let found = compare(&with("r"), &with("h -[1]-> r"));
    assert_eq!(
        Vec::from_iter(found.routing.iter().map(spelled)),
        ["h-p", "h-q", "h+r"]
    );
    assert!(
        found.unfinished[0]
            .reason
            .contains("from `h` to `p` and `q`")
    );
}

#[test]
fn a_witness_carries_what_is_hashed() {
    for hashed in [
        r#""hash-header": "user""#,
        r#""hash-property": "message_id""#,
    ] {
        let details = format!(r#""h": {{"arguments": {{{hashed}}}}}"#);
        let ring = "x:direct; h:x-consistent-hash; h -[1]-> p; h -[1]-> q";
        let old = sketch(&format!("{ring}; x -[a]-> h"), &details);
        check(&old, &sketch(ring, &details), "x-p x-q");
    }
}

#[test]
fn a_change_at_an_exchange_of_unknown_type_is_named_as_unfinished() {
    let with = |more: &str| {
        let script = format!("x:topic; y:fanout; y -[]-> q; p; {more}");
        sketch(&script, r#""y": {"type": "x-unheard-of"}"#)
    };
    check(&with("x -[a]-> y"), &with("x -[a]-> y; x -[b]-> p"), "x+p");
    let found = compare(&with("x -[a]-> y"), &with("x -[b]-> y"));
    assert!(found.routing.is_empty());
    assert_eq!(
        found.unfinished[0].reason,
        "What goes from `x` to `q` was not compared in full. \
         `y` chooses by chance, or has a type that is not simulated."
    );
}
