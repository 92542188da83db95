//! The site's own files, and downloads.

use gloo::file::{Blob, ObjectUrl};
use gloo::net::http::Request;
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlAnchorElement;

use super::Handle;
use crate::document::json::check_size;

/// Reads one of the site's own files.
pub async fn fetch(path: &str) -> Option<String> {
    let response = Request::get(path).send().await.ok()?;
    response.ok().then_some(response)?.text().await.ok()
}

pub fn download(name: &str, mime: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new_with_options(bytes, Some(mime)));
    if let Ok(anchor) = document().create_element("a") {
        let anchor: HtmlAnchorElement = anchor.unchecked_into();
        anchor.set_href(&url);
        anchor.set_download(name);
        anchor.click();
    }
    // The browser reads the address after the click has returned.
    Timeout::new(60_000, move || drop(url)).forget();
}

/// Names the file after the drawing's title.
pub fn save_drawing(handle: &Handle) {
    let making = handle
        .course()
        .authoring
        .as_ref()
        .map(|it| it.is_written_out());
    if making == Some(false) {
        return handle.complain(
            "Nothing was saved: a step of the lesson is not complete yet. The step editor says which.",
        );
    }
    let title = handle.editor().document().settings.title.to_lowercase();
    let words = title.split(|letter: char| !letter.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).take(8).collect();
    let name = match words.is_empty() {
        true => "drawing.json".into(),
        false => words.join("-") + ".json",
    };
    download_json(handle, &name, &handle.work().to_file());
}

/// For what the playground should be able to open again. Says so if it could not.
pub fn download_json(handle: &Handle, name: &str, text: &str) {
    download(name, "application/json", text.as_bytes());
    if let Err(error) = check_size(text) {
        handle.complain(format!(
            "The file was saved, but the playground cannot open it again. {error}"
        ));
    }
}
