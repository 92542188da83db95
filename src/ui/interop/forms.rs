//! Several files, a folder, or a text in a form that only the tools module reads.

use std::cell::Cell;

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::opening::{begin, finish, is_latest};
use crate::document::limits;
use crate::tools::Request;
use crate::ui::Handle;
use crate::ui::tools::Job;

#[wasm_bindgen]
extern "C" {
    /// In `www/boot.js`. Nothing for one plain file.
    #[wasm_bindgen(js_name = gatherFiles)]
    fn gather_files(source: &JsValue, most_bytes: usize) -> Option<Promise>;
}

thread_local! {
    static JOB: Cell<Option<Job>> = const { Cell::new(None) };
}

/// `source` is what was dropped, or a picker's files. False if it is no more than one plain file.
pub fn open_several(handle: &Handle, source: &JsValue) -> bool {
    let Some(gathering) = gather_files(source, limits::FILE_BYTES) else {
        return false;
    };
    let (handle, turn) = (handle.clone(), begin(handle));
    spawn_local(async move {
        match JsFuture::from(gathering).await {
            Ok(_) if !is_latest(turn) => {}
            Ok(pair) => {
                let text = |place| pair.unchecked_ref::<Array>().get(place).as_string();
                convert(
                    &handle,
                    text(0).unwrap_or_default(),
                    text(1).unwrap_or_default(),
                );
            }
            Err(reason) => {
                let reason = reason
                    .as_string()
                    .unwrap_or("The files could not be read.".into());
                finish(&handle, turn, String::new(), Err(reason));
            }
        }
    });
    true
}

/// `files` is a JSON list of `[name, text]`, and `name` is for them all.
pub fn convert(handle: &Handle, name: String, files: String) {
    let (handle, turn) = (handle.clone(), begin(handle));
    let done = move |answer| finish(&handle, turn, name.clone(), answer);
    JOB.set(Job::start(&Request::Open(files), done.into()));
}

pub(super) fn cancel() {
    JOB.set(None);
}

/// Whether a text that is pasted in the publish bar is a whole message, and not one field's value.
pub fn is_message(text: &str) -> bool {
    let has = |words: [&str; 2]| words.iter().all(|word| text.contains(word));
    has(["routing_key", "payload_bytes"]) || has(["Routing Key", "Redelivered"])
}
