//! `convert`, for JavaScript.

use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;

use crate::api;

/// Reads files as one topology, in any form that people keep one in.
#[wasm_bindgen(skip_typescript)]
pub fn convert(files: JsValue) -> Result<JsValue, JsError> {
    let read = |file: JsValue| {
        let field = |name: &str| Reflect::get(&file, &name.into()).ok()?.as_string();
        Some((field("name")?, field("text")?))
    };
    let list = files.dyn_into::<Array>().ok();
    let files: Option<Vec<_>> = list.and_then(|list| list.iter().map(read).collect());
    let misuse = || JsError::new("convert takes a list of { name, text }, both strings.");
    let files = files.ok_or_else(misuse)?;
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| (&**name, &**text))
        .collect();
    Ok(serde_wasm_bindgen::to_value(&api::convert(&files)?)?)
}
