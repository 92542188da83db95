use super::*;
use crate::document::limits;
use crate::testing::draw;

const TWO_HOSTS: &str = r#"{
    "users": [{"name": "ada", "password_hash": "s3cret"}],
    "exchanges": [{"name": "orders", "vhost": "shop", "type": "topic", "durable": "true"}],
    "queues": [{"name": "paid", "vhost": "shop"}, {"name": "trials", "vhost": "lab"}]
}"#;

fn refusal(text: &str) -> String {
    read(text, None).err().expect(text).0
}

fn import(text: &str) -> Import {
    match read_whole(text).unwrap() {
        Whole::Definitions(import) | Whole::Drawing(_, Some(import)) => import,
        Whole::Drawing(_, None) => panic!("{text}"),
    }
}

#[test]
fn what_is_not_ours_is_quoted_and_what_opens_is_said() {
    let gzip = String::from_utf8_lossy(b"\x1f\x8b\x08\0\0\0\0\0\0\x03\xab\xae");
    for (text, found) in [
        ("Dear Ada,\nhere it is.", "starts with `Dear Ada,`"),
        ("# Our queues\nqueues: []", "starts with `# Our queues`"),
        ("#v2.1 of our queues\nqueues: []", "with `#v2.1 of our"),
        ("#!/bin/sh", "starts with `#!/bin/sh`"),
        ("\u{feff}<!DOCTYPE html>\r\n<html>", "`<!DOCTYPE html>`"),
        (&gzip, "gzip"),
        ("PK\u{3}\u{4}\0\0", "zip archive"),
        ("\u{fffd}PNG\r\n\u{1a}\n", "not text"),
        ("\u{1b}[31mError", "`\u{fffd}[31mError`"),
        (&"long ".repeat(100), "long …`"),
        (
            "Defaulted container \"rabbitmq\"\n{\"queues\": []}",
            "`Defaulted container \"rabbitmq\"`, and its JSON only at line 2",
        ),
        ("[warning] slow\n{}", "`[warning] slow`, and its JSON"),
    ] {
        let said = refusal(text);
        assert!(said.contains(found), "{said}");
        assert!(
            said.ends_with("a saved drawing or a link to one."),
            "{said}"
        );
    }
}

#[test]
fn broken_json_and_broken_links_keep_their_own_words() {
    let link = link::to_link(&draw("x:topic; x -[a]-> q"));
    for (text, found) in [
        ("{\"queues\": [\n{},\n]}", "comma at line 3"),
        ("{}\npod \"x\" deleted", "by `pod \"x\" deleted` at line 2"),
        ("```json\n{}\n```", "code fence"),
        (" ", "empty"),
        (&link[..30], "cut off"),
        (&format!("Look at {}", &link[..30]), "cut off"),
        ("https://example.org/#example/topic", "holds no drawing"),
    ] {
        let said = refusal(text);
        assert!(said.contains(found), "{said}");
    }
}

#[test]
fn a_drawing_saved_as_latin_1_is_warned_of() {
    let bytes = b"{\"amqp_playground\":1,\"nodes\":[{\"kind\":\"queue\",\"name\":\"caf\xe9\"}]}";
    let warnings = read(&String::from_utf8_lossy(bytes), None)
        .unwrap()
        .warnings;
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].contains("not UTF-8") && warnings[0].contains("`caf\u{fffd}`"));
}

#[test]
fn only_a_text_with_nothing_in_any_host_is_blank() {
    for (text, blank) in [
        (r#"{"policies": []}"#, true),
        (r#"{"vhosts": [{"name": "a"}, {"name": "b"}]}"#, true),
        (r#"{"amqp_playground": 1}"#, true),
        (r#"{"policies": [{"name": "p", "pattern": "."}]}"#, false),
        (TWO_HOSTS, false),
    ] {
        assert_eq!(read_whole(text).unwrap().is_blank(), blank, "{text}");
    }
}

#[test]
fn a_saved_import_has_every_host_and_report_and_no_secret() {
    let mut original = import(TWO_HOSTS);
    assert_eq!(original.report().vhost, "shop");
    original.file = "prod.json".into();
    original.show(0).unwrap();
    let text = saved::to_file(&original.to_json());
    assert!(!text.contains("s3cret"));

    let again = import(&text);
    assert!(again.drawings().eq(original.drawings()));
    assert_eq!((again.shown(), &*again.file), (0, "prod.json"));
    let lines = |import: &Import| import.hosts()[1].report.lines();
    assert!(lines(&again) == lines(&original) && !lines(&again).is_empty());

    let shop = read(&text, Some("shop")).unwrap();
    assert_eq!(*shop.vhosts, ["lab", "shop"]);
    assert!(shop.warnings.is_empty() && shop.document.queue_named("paid").is_some());
}

#[test]
fn a_host_that_cannot_be_read_says_why_and_the_others_open() {
    let mut import = import(&TWO_HOSTS.replace("trials", &"t".repeat(256)));
    assert!(import.show(0).unwrap_err().contains("`lab` could not be"));
    assert_eq!(import.drawing().nodes.len(), 2);
    let (_, again) = Import::restore(import.to_json()).unwrap();
    assert_eq!(again.unwrap().hosts()[0].drawing, import.hosts()[0].drawing);
}

/// Each entry that we write is its own text and some fields more. With as many entries as a drawing
/// may have, those must fit in the room that the limit leaves above the largest real file.
#[test]
fn the_largest_import_can_be_saved_and_exported_within_the_limit() {
    const LARGEST_IMPORT: usize = 32_000_000;
    let entries = |number: usize, entry: fn(usize) -> String| {
        (0..number).map(entry).collect::<Vec<_>>().join(",")
    };
    let text = format!(
        r#"{{"exchanges":[{{"name":"x"}}],"queues":[{}],"bindings":[{}]}}"#,
        entries(100, |n| format!(r#"{{"name":"{n}"}}"#)),
        entries(200, |n| format!(
            r#"{{"source":"x","destination":"{}","routing_key":"{n}"}}"#,
            n / 2
        )),
    );
    let mut document = read(&text, None).unwrap().document;
    interop::tidy(&mut document);
    assert_eq!((limits::NODES / 100, limits::BINDINGS / 200), (1000, 1000));
    for written in [
        saved::to_pretty_text(&document),
        interop::to_definitions(&document),
    ] {
        let growth = 1000 * (written.len() - text.len());
        assert!(LARGEST_IMPORT + growth < limits::FILE_BYTES, "{growth}");
    }
}
