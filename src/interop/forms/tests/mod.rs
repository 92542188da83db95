//! Each test gives files, and compares what is read with a few lines of text.

mod definitions;
mod limits;
mod operator;
mod real;
mod round_trip;
mod script;
mod terraform;

use super::{Entry, Kind, convert};

const SHOP: [(&str, &str); 5] = [
    ("shop.tf", include_str!("samples/shop.tf")),
    ("shop.sh", include_str!("samples/shop.sh")),
    ("operator.yaml", include_str!("samples/operator.yaml")),
    ("values.yaml", include_str!("samples/values.yaml")),
    ("lists.json", include_str!("samples/lists.txt")),
];

/// `queue shop orders transient {"x-max-length":1}`. What is usual is not written.
fn line(entry: &Entry) -> String {
    let fields: &[&str] = match entry.kind {
        Kind::Binding => &["source", "routing_key", "destination"],
        Kind::Exchange => &["name", "type"],
        Kind::Policy | Kind::OperatorPolicy => &["name", "pattern", "apply-to", "priority"],
        _ => &["name"],
    };
    let mut words = vec![entry.kind.noun().into(), entry.text("vhost")];
    words.extend(fields.iter().map(|name| entry.text(name)));
    for (name, unusual, word) in [
        ("durable", false, "transient"),
        ("auto_delete", true, "auto-delete"),
        ("internal", true, "internal"),
    ] {
        words.extend((entry.get(name) == Some(&unusual.into())).then(|| word.into()));
    }
    let table = entry.get("arguments").or(entry.get("definition"));
    words.extend(table.map(ToString::to_string).filter(|it| it != "{}"));
    words.retain(|word| !word.is_empty());
    words.join(" ")
}

/// The entries but for virtual hosts, and the notes.
fn read(files: &[(&str, &str)]) -> (Vec<String>, Vec<String>) {
    let converted = convert(files).unwrap_or_else(|error| panic!("{error}"));
    let entries = converted.entries.iter().filter(|it| it.kind != Kind::Vhost);
    (entries.map(line).collect(), converted.notes)
}

/// Each of `notes` is the start of one and, after ` … `, something further on in it.
#[track_caller]
fn check(files: &[(&str, &str)], entries: &[&str], notes: &[&str]) {
    let (read, said) = read(files);
    assert_eq!(read, entries, "{said:#?}");
    assert_eq!(said.len(), notes.len(), "{said:#?}");
    for (said, expected) in said.iter().zip(notes) {
        let (start, within) = expected.split_once(" … ").unwrap_or((expected, ""));
        assert!(said.starts_with(start) && said.contains(within), "{said}");
    }
}

#[track_caller]
fn refusal(files: &[(&str, &str)]) -> String {
    convert(files).err().expect("it is refused").0
}

#[test]
fn one_topology_reads_alike_in_every_form_however_it_is_saved_or_pasted() {
    let expected = [
        "binding shop orders order.*.paid billing",
        "exchange shop orders topic",
        r#"policy shop limit ^billing$ queues 1 {"max-length":1000}"#,
        r#"queue shop billing {"x-message-ttl":60000}"#,
    ];
    for (name, text) in SHOP {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let shouted = name.to_uppercase();
        for file in [
            (name, text),
            (name, &windows),
            (&shouted, text.trim_end()),
            ("", text),
            ("", &format!("```\n{text}\n```")),
            (
                "README.md",
                &format!("It's this:\n\n```text\n{text}\n```\nThat's all."),
            ),
        ] {
            let (mut entries, notes) = read(&[file]);
            entries.sort();
            assert_eq!(
                (entries, notes),
                (expected.map(String::from).into(), vec![]),
                "{name} as {:?}",
                file.0
            );
        }
    }
}

#[test]
fn each_entry_knows_the_line_that_names_it() {
    for (name, text) in SHOP {
        let converted = crate::convert(&[("README.md", "# Shop"), (name, text)]).unwrap();
        let queue = converted
            .sources
            .iter()
            .find(|it| it.kind == "queue")
            .unwrap();
        assert_eq!(
            (&*queue.file, &*queue.vhost, &*queue.name),
            (name, "shop", "billing")
        );
        let written = text.lines().nth(queue.line - 1).unwrap();
        assert!(written.contains("billing"), "{name}: {written}");
    }
}

#[test]
fn a_form_that_is_not_read_says_how_to_export_definitions() {
    for (name, text, form) in [
        (
            "site.yml",
            "- hosts: all\n  tasks:\n    - community.rabbitmq.rabbitmq_queue:\n        name: a\n",
            "Ansible",
        ),
        ("api.yaml", "asyncapi: 3.0.0\nchannels: {}\n", "AsyncAPI"),
        (
            "application.yml",
            "spring:\n  rabbitmq:\n    host: mq\n",
            "Spring",
        ),
        (
            "Makefile",
            "up:\n\trabbitmqadmin declare queue name=a",
            "Makefile",
        ),
        ("Config.java", "new Queue(\"a\");", "Source code"),
        ("", "channel.queue_declare(queue='a')", "Source code"),
    ] {
        let said = refusal(&[(name, text)]);
        assert!(
            said.contains(form) && said.contains("export_definitions"),
            "{said}"
        );
    }
    assert!(
        refusal(&[("notes.txt", "Buy milk")]).starts_with("No topology was found in notes.txt.")
    );
    assert!(refusal(&[]).contains("no file"));
}

#[test]
fn no_login_is_in_what_is_read_or_said() {
    let script = "rabbitmqctl add_user ada s3cret\n\
        rabbitmqadmin -u ada -p s3cret --password=s3cret declare queue name=$UNSET\n\
        rabbitmqadmin -p s3cret declare queue name=a\n\
        rabbitmqctl set_parameter shovel move '{\"src-uri\": \"amqp://ada:s3cret@mq\"}'";
    let terraform = r#"
        provider "rabbitmq" { password = "s3cret" }
        resource "rabbitmq_user" "ada" { password = "s3cret" }
        resource "rabbitmq_shovel" "move" {
          name = "other"
          vhost = "/"
          info { source_uri = "amqp://ada:s3cret@mq" }
        }"#;
    let definitions = r#"{"users": [{"name": "ada", "password": "s3cret"}], "vhosts": [{"name": "/"}],
        "parameters": [{"component": "shovel", "vhost": "/", "name": "third", "value": {"uri": "s3cret"}}]}"#;
    let broken = "rabbitmqadmin -p s3cret declare queue name='";
    let files = [
        ("a.sh", script),
        ("a.tf", terraform),
        ("a.json", definitions),
        ("b.sh", broken),
    ];
    let converted = format!("{:?}", crate::convert(&files).unwrap());
    assert!(
        converted.contains("third") && !converted.contains("s3cret"),
        "{converted}"
    );
}
