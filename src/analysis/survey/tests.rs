use super::*;
use crate::broker::{PolicySpec, Table, Value};
use crate::testing::draw;
use crate::topology::declare;

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + ";").collect()
}

fn grouped(script: &str) -> Vec<String> {
    let document = draw(script);
    let ids: Vec<Id> = document.nodes.keys().copied().collect();
    let found = groups(&document, &ids);
    let mut members: Vec<Id> = found.iter().flat_map(|it| it.members.clone()).collect();
    members.sort();
    assert_eq!(members, ids);
    assert!((2..=24).contains(&found.len()), "{}", found.len());
    found
        .iter()
        .map(|it| format!("{} {}", it.name, it.members.len()))
        .collect()
}

#[test]
fn queues_and_their_consumers_go_with_their_exchange() {
    let script = each(5, |n| format!("a -[k]-> a{n}; a{n} => c{n}"))
        + &each(20, |n| format!("b -[k]-> b{n}"));
    assert_eq!(
        grouped(&format!("a:direct; b:direct; {script}")),
        ["b 21", "a 11"]
    );
}

#[test]
fn under_one_exchange_names_decide() {
    let script = each(40, |n| {
        format!("x -[k]-> {}.eu.q{n}", ["billing", "mail"][n % 2])
    });
    assert_eq!(
        grouped(&format!("x:direct; {script}")),
        ["billing.eu.* 21", "mail.eu.* 20"]
    );
}

#[test]
fn names_with_nothing_in_common_are_cut_into_ranges() {
    let found = grouped(&each(1_000, |n| format!("q{n}")));
    assert_eq!(found[..2], ["q0 … q41 42", "q42 … q83 42"]);
    // Groups of one size are too many to choose among.
    let found = grouped(&each(100, |n| {
        format!(
            "x{n}:fanout; {}",
            each(4, |q| format!("x{n} -[]-> q{n}-{q}"))
        )
    }));
    assert_eq!(found[0], "x0 … x4 25");
}

#[test]
fn a_table_shows_what_is_in_force_and_sorts_amounts_as_numbers() {
    let mut document = draw("x:direct; x -[k]-> q10; q9; other");
    for (name, ttl) in [("q10", 9_000), ("q9", 60_000)] {
        let mut definition = Table::default();
        definition.insert("message-ttl", Value::Int(ttl));
        let (name, pattern, apply_to) = (name.into(), name.into(), "queues".into());
        document.policies.push(PolicySpec {
            name,
            pattern,
            apply_to,
            priority: 0,
            definition,
        });
    }
    let broker = declare(&document).broker;
    let shown = |search, order| {
        let rows = Sheet::Queues.rows(&document, broker.routes(), search, order);
        rows.iter()
            .map(|row| format!("{} {}", row.cells[0].0, row.cells[3].0))
            .collect::<Vec<_>>()
    };
    assert_eq!(shown("", (0, false)), ["other ", "q9 1 min", "q10 9 s"]);
    assert_eq!(shown("", (3, true)), ["q9 1 min", "q10 9 s", "other "]);
    assert_eq!(shown("MIN", (0, false)), ["q9 1 min"]);
}
