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
            let text = run(Request::Export { drawing, format });
            assert_eq!(text, Ok(format.write(&document)), "{name} as {format:?}");
        }
    }
}

#[test]
fn a_drawing_from_a_newer_page_is_refused_in_words() {
    let (drawing, format) = (r#"{"amqp_playground": 99}"#.into(), Format::Mermaid);
    let error = run(Request::Export { drawing, format }).unwrap_err();
    assert!(error.contains("newer"), "{error}");
}
