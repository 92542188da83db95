mod real;
mod rules;

use proptest::prelude::*;

use super::*;
use crate::analysis::sketch::{example, project_file, sketch};
use crate::document::{check_edit, saved, stack};
use crate::testing::{config, draw};

fn found(document: &Document, rule: &str) -> Option<Finding> {
    check(document).into_iter().find(|found| found.rule == rule)
}

/// The fix is an edit that the editor accepts, and the result saves and reopens as it is.
fn mended(document: &Document, fix: &Fix) -> Document {
    let after = fix.apply(document);
    assert_ne!(&after, document, "{}", fix.label);
    assert_eq!(check_edit(document, &after), Ok(()), "{}", fix.label);
    let reopened = saved::from_text(&saved::to_text(&after)).unwrap();
    assert_eq!(reopened.warnings, [""; 0], "{}", fix.label);
    after
}

#[test]
fn every_rule_is_documented() {
    let page = std::fs::read_to_string(project_file("docs/check.md")).unwrap();
    for rule in RULES {
        assert!(
            page.contains(&format!("| `{}` |", rule.name)),
            "{}",
            rule.name
        );
    }
}

#[test]
fn the_home_automation_examples_raise_nothing_above_a_hint() {
    for name in [
        "fanout", "direct", "topic", "headers", "hash", "chains", "default", "capacity",
    ] {
        for finding in check(&example(name)) {
            assert_eq!(
                finding.severity,
                Severity::Hint,
                "{name}: {}",
                finding.message
            );
        }
    }
    let strays = found(&example("topic"), "unroutable-message").unwrap();
    assert!(
        strays
            .message
            .starts_with("2 messages from `app` to `home`")
    );
}

#[test]
fn repeats_are_one_finding_with_one_fix() {
    let mut document = sketch(
        "q",
        r#""q": {"arguments": {"x-dead-letter-exchange": "gone"}}"#,
    );
    stack::resize(&mut document, Id(1), 300).unwrap();
    let finding = found(&document, "missing-dead-letter-exchange").unwrap();
    assert_eq!(
        (finding.count, finding.ids.len(), finding.cases.len()),
        (300, 300, LISTED_CASES)
    );
    assert_eq!(finding.subject, "q, q-2, q-3 and 297 more");
    assert!(
        finding
            .message
            .ends_with("Also found at `q-2`, `q-3`, `q-4` and 296 more.")
    );
    let after = mended(&document, &finding.fix.unwrap());
    assert_eq!(after.nodes.len(), 302);
    assert!(check(&after).iter().all(|f| f.severity == Severity::Hint));
}

#[test]
fn many_added_nodes_do_not_overlap() {
    let script: String = (0..60).map(|n| format!("x{n}:fanout;")).collect();
    let document = draw(&script);
    let after = mended(
        &document,
        &found(&document, "dead-end-exchange").unwrap().fix.unwrap(),
    );
    let rects: Vec<_> = after.nodes.values().map(|node| node.rect()).collect();
    assert_eq!(rects.len(), 120);
    for (index, rect) in rects.iter().enumerate() {
        assert!(!rects[..index].iter().any(|other| other.overlaps(*rect)));
    }
}

#[test]
fn worse_findings_come_first() {
    let findings = check(&draw("a:fanout; b:direct; b -[#]-> q; c:topic; app >> c k"));
    let order: Vec<_> = findings
        .iter()
        .map(|f| (f.severity.name(), &*f.subject))
        .collect();
    assert_eq!(order, [("error", "c"), ("warning", "b → q"), ("hint", "a")]);
}

#[test]
fn patterns_made_of_wildcards_meet_a_bound_and_it_is_reported() {
    let mut document = draw("x:topic; q");
    for n in 0..300 {
        let key = format!("#.a{n}.{}#.b", "#.*.".repeat(20));
        document.bind(crate::document::Binding::new(Id(1), Id(2), &key));
    }
    assert_eq!(
        found(&document, "partly-checked").unwrap().subject,
        "overlapping bindings"
    );
}

fn any_drawing() -> impl Strategy<Value = Document> {
    let kind = prop::sample::select(vec![
        "direct",
        "fanout",
        "topic",
        "headers",
        "x-consistent-hash",
    ]);
    let node = prop::sample::select(vec!["x", "y", "p", "q"]);
    let key = || prop::sample::select(vec!["", "a", "a.b", "*", "#", "a.#", "1", "a ", "q"]);
    let exchange = || prop::sample::select(vec!["x", "y"]);
    let bindings = prop::collection::btree_set((exchange(), key(), node), 0..7);
    let target = || prop::sample::select(vec!["x", "y", "", "gone"]);
    let details = (target(), target(), target(), key(), any::<[bool; 3]>());
    ([kind.clone(), kind], bindings, details).prop_map(|([x, y], bindings, details)| {
        let (alternate, dead, sent_to, key, [durable, lavin, consumed]) = details;
        let bindings: String = bindings.iter().map(|(from, key, to)| format!("{from} -[{key}]-> {to};")).collect();
        let consumers = if consumed { "q => c; q => d" } else { "" };
        let broker = if lavin { "lavinmq" } else { "rabbitmq" };
        sketch(
            &format!("x:{x}; y:{y}; p; q; {bindings} app >> {sent_to} {key} body; {consumers}"),
            &format!(
                r#""broker": "{broker}", "x": {{"arguments": {{"alternate-exchange": "{alternate}"}}}},
                "q": {{"durable": {durable}, "arguments": {{"x-dead-letter-exchange": "{dead}", "x-message-ttl": 9}}}}"#
            ),
        )
    })
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn any_fix_is_a_sound_edit_that_removes_its_case(document in any_drawing()) {
        for finding in check(&document) {
            let drawn = |id| document.nodes.contains_key(id) || document.bindings.contains_key(id);
            prop_assert!(finding.ids.iter().all(drawn));
            for case in &finding.cases {
                let Some(fix) = &case.fix else { continue };
                let after = check(&mended(&document, fix));
                let mut cases = after.iter().filter(|f| f.rule == finding.rule).flat_map(|f| &f.cases);
                prop_assert!(!cases.any(|c| c.ids == case.ids && c.message == case.message), "{}", case.message);
                // A stale fix does no harm.
                prop_assert!(fix.apply(&Document::default()).bindings.len() <= 1);
            }
        }
    }

    #[test]
    fn removing_covered_bindings_changes_no_routing(
        patterns in prop::collection::btree_set("[ab*#](\\.[ab*#]){0,2}", 2..6),
        keys in prop::collection::vec("([abc](\\.[abc]){0,4})?", 40),
    ) {
        let bindings: String = patterns.iter().map(|key| format!("x -[{key}]-> q;")).collect();
        let document = draw(&format!("x:topic; {bindings}"));
        if let Some(finding) = found(&document, "covered-binding") {
            let after = mended(&document, &finding.fix.unwrap());
            let reaches = |document: &Document, key: &str| {
                document.bindings.values().any(|b| crate::pattern::matches(&b.key, key, Default::default()))
            };
            prop_assert!(keys.iter().all(|key| reaches(&document, key) == reaches(&after, key)));
            prop_assert!(found(&after, "covered-binding").is_none());
        }
    }
}
