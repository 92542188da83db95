use proptest::prelude::*;

use super::{SHOP, convert, read, refusal};

#[test]
fn a_few_lines_that_multiply_are_refused() {
    let levels = |line: fn(usize) -> String| (1..40).map(line).collect::<String>();
    let aliases = levels(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let locals = levels(|n| format!("a{n} = \"${{local.a{0}}}${{local.a{0}}}\"\n", n - 1));
    let queue = |body| format!("resource \"rabbitmq_queue\" \"q\" {{\n{body}\n}}\n");
    let declare = "rabbitmqadmin declare queue name=$a";
    for (name, text) in [
        ("a.yaml", format!("a0: &a0 queues\n{aliases}")),
        ("a.yaml", format!("queues: {}", "[".repeat(10_000))),
        ("a.tf", queue("count = 1000000000\nname = \"q\"")),
        (
            "a.tf",
            queue("for_each = setproduct(range(999), range(999))"),
        ),
        (
            "a.tf",
            format!(
                "locals {{\na0 = \"q\"\n{locals}}}\n{}",
                queue("name = local.a39")
            ),
        ),
        ("a.tf", queue(&format!("name = {}", "(".repeat(10_000)))),
        (
            "a.sh",
            format!("for a in {{1..999999999}}; do {declare}; done"),
        ),
        ("a.sh", format!("a=q\n{}{declare}", "a=$a$a\n".repeat(60))),
        ("a.sh", format!("f() {{ f; f; }}; f; {declare}")),
        ("a.sh", format!("{}{declare}", "$(".repeat(10_000))),
    ] {
        let said = refusal(&[(name, &text)]);
        assert!(said.starts_with(name) && said.contains("limit"), "{said}");
    }
}

#[test]
fn a_large_real_topology_is_within_the_limits() {
    let text = "resource \"rabbitmq_queue\" \"q\" {\ncount = 10000\nname = \"q${count.index}\"\nsettings {}\n}";
    assert_eq!(read(&[("a.tf", text)]).0.len(), 10_000);
}

proptest! {
    #![proptest_config(crate::testing::config(300))]

    #[test]
    fn a_damaged_file_is_refused_or_gives_definitions_that_open(
        form in 0..SHOP.len(),
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0..9_usize, "[-{}\\[\\]()$\"'`:#*&<\\\\é\n 0]{0,3}"), 1..4),
    ) {
        let (name, text) = SHOP[form];
        let mut letters: Vec<char> = text.chars().collect();
        for (at, length, new) in changes {
            let at = at.index(letters.len());
            letters.splice(at..letters.len().min(at + length), new.chars());
        }
        if let Ok(converted) = convert(&[(name, &String::from_iter(letters))]) {
            crate::Topology::parse(&converted.definitions, None).unwrap();
        }
    }
}
