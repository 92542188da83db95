use super::*;
use crate::document::saved;
use crate::interop::samples;

#[test]
fn a_drawing_is_exported_the_same_after_its_way_through_text() {
    let mut drawings = samples::examples();
    drawings.push(("awkward names".into(), samples::awkward()));
    for (name, document) in drawings {
        for format in Format::ALL {
            let drawing = saved::to_text(&document);
            let text = run(Request::Export {
                drawings: vec![drawing],
                format,
            });
            assert_eq!(text, Ok(format.write(&document)), "{name} as {format:?}");
        }
    }
}

#[test]
fn a_drawing_from_a_newer_page_is_refused_in_words() {
    let (drawing, format) = (r#"{"amqp_playground": 99}"#.into(), Format::Mermaid);
    let error = run(Request::Export {
        drawings: vec![drawing],
        format,
    })
    .unwrap_err();
    assert!(error.contains("newer"), "{error}");
}

#[test]
fn files_open_as_definitions_with_their_notes_or_as_a_message() {
    let open = |text: &str| run(Request::Open(serde_json::json!([["a", text]]).to_string()));
    let unknown = "rabbitmqadmin declare queue name=$NAME";
    let read = open(&format!("rabbitmqadmin declare queue name=a\n{unknown}")).unwrap();
    let read: serde_json::Value = serde_json::from_str(&read).unwrap();
    assert_eq!(read["queues"][0]["name"], "a");
    assert!(read["unresolved"][0].as_str().unwrap().starts_with("a:2: "));
    assert!(
        open(unknown)
            .unwrap_err()
            .starts_with("Nothing could be drawn. a:1: ")
    );
    let message = include_str!("../interop/message/samples/api.json");
    assert!(open(message).unwrap().starts_with(MESSAGE));
}
