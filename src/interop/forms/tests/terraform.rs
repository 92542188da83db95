use super::{check, read};

fn queue(label: &str, body: &str) -> String {
    format!(
        "resource \"rabbitmq_queue\" \"{label}\" {{\n{body}\nsettings {{ durable = true }}\n}}\n"
    )
}

#[test]
fn the_providers_own_defaults_and_conversions_apply() {
    let text = r#"
resource "rabbitmq_queue" "a" {
  name = "a"
  settings { arguments = { x-max-length = 5 } }
}
resource "rabbitmq_exchange" "x" {
  name = "x"
  settings { type = "fanout" }
}
resource "rabbitmq_binding" "b" {
  source = "${rabbitmq_exchange.x.name}"
  vhost = rabbitmq_queue.a.vhost
  destination = "a"
  destination_type = "queue"
}"#;
    let entries = [
        r#"queue / a transient {"x-max-length":"5"}"#,
        "exchange / x fanout transient",
        "binding / x a",
    ];
    check(&[("main.tf", text)], &entries, &[]);
}

#[test]
fn for_each_and_count_repeat_over_known_values_in_any_file() {
    let variables = r#"
variable "teams" {
  type    = map(object({ suffix = optional(string, "jobs") }))
  default = { red = {}, blue = { suffix = "mail" } }
}
locals { shards = 2 }"#;
    let main = [
        queue(
            "team",
            "for_each = var.teams\nname = \"${each.key}.${each.value.suffix}\"",
        ),
        queue(
            "dead",
            "for_each = rabbitmq_queue.team\nname = \"${each.value.name}.dead\"",
        ),
        queue(
            "shard",
            "count = local.shards\nname = format(\"s%02d\", count.index)",
        ),
        queue("none", "count = local.shards > 2 ? 1 : 0\nname = \"none\""),
    ];
    let names = [
        "blue.mail",
        "red.jobs",
        "blue.mail.dead",
        "red.jobs.dead",
        "s00",
        "s01",
    ];
    let (entries, notes) = read(&[("main.tf", &main.concat()), ("variables.tf", variables)]);
    assert_eq!(
        (entries, notes),
        (names.map(|it| format!("queue / {it}")).into(), vec![])
    );
}

#[test]
fn expressions_give_what_terraform_gives() {
    for (expression, expected) in [
        (
            r#"join(".", [for it in ["a", "b"] : upper(it) if it != "a"])"#,
            "B",
        ),
        (r#"lookup(merge({ a = "1" }, { a = "2" }), "a", "3")"#, "2"),
        (r#"try({ a = 1 }.b, "else")"#, "else"),
        (r#"replace("a_b", "_", ".")"#, "a.b"),
        (
            r#"join("", flatten(setproduct(["a", "b"], ["1"])))"#,
            "a1b1",
        ),
        (r#"join("", sort(["b", "a", "b"]))"#, "abb"),
        (r#"join("", [{ n = "a" }, { n = "b" }][*].n)"#, "ab"),
        (r#""%{ if 1 + 2 * 3 == 7 }yes%{ else }no%{ endif }""#, "yes"),
        (r#"jsondecode("{\"a\": \"b\"}").a"#, "b"),
        (r#"coalesce("", trimprefix("ab", "a"))"#, "b"),
    ] {
        let (entries, _) = read(&[("main.tf", &queue("q", &format!("name = {expression}")))]);
        assert_eq!(
            entries.concat().trim_start_matches("queue / "),
            expected,
            "{expression}"
        );
    }
}

#[test]
fn what_is_known_only_at_apply_time_is_listed_and_never_guessed() {
    let text = [
        queue("a", "name = \"a\"\nvhost = data.vault_secret.mq.value"),
        queue("b", "name = \"b-${var.stage}\""),
        queue("c", "for_each = var.queues\nname = each.key"),
        queue("d", "name = rabbitmq_queue.d.name"),
        "module \"queues\" { source = \"example/queues/rabbitmq\" }".into(),
    ];
    let notes = [
        "main.tf:1: The queue `a` is drawn with a stand-in",
        "main.tf:6: … `var.stage`",
        "main.tf:10: `rabbitmq_queue.c` was left out: its `for_each`",
        "main.tf:15: … left out",
        "main.tf:19: `module.queues` was left out",
    ];
    check(
        &[("main.tf", &text.concat())],
        &["queue (unknown: data.vault_secret.mq.value) a"],
        &notes,
    );
}

#[test]
fn variable_files_and_local_modules_are_followed() {
    let root = "variable \"stage\" { default = \"dev\" }\nmodule \"mail\" {\nsource = \"./queue\"\nname = \"mail.${var.stage}\"\n}";
    let module = format!(
        "variable \"name\" {{}}\n{}",
        queue("this", "name = var.name")
    );
    let files = [
        ("mq/main.tf", root),
        ("mq/queue/main.tf", &module),
        ("mq/terraform.tfvars", "stage = \"live\""),
    ];
    check(&files, &["queue / mail.live"], &[]);
}

#[test]
fn a_file_that_does_not_parse_is_named_with_its_line() {
    let files = [
        ("a.tf", &*queue("a", "name = \"a\"")),
        ("b.tf", "\nresource = = 1"),
    ];
    check(
        &files,
        &["queue / a"],
        &["b.tf:2: This file is not valid Terraform"],
    );
}
