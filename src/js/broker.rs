//! `Broker`, for JavaScript. Its types are in `npm/`.

use serde_json::Value as Json;
use wasm_bindgen::prelude::*;

use crate::api;
use crate::document::json::parse_json;

/// A model of one virtual host of a broker, with a clock that moves only when told to.
#[wasm_bindgen]
pub struct Broker(api::Broker);

impl From<api::Broker> for Broker {
    fn from(broker: api::Broker) -> Self {
        Self(broker)
    }
}

#[wasm_bindgen]
impl Broker {
    /// An empty broker that behaves as RabbitMQ 4.2 does, or as the given dialect.
    #[wasm_bindgen(constructor)]
    pub fn new(dialect: JsValue) -> Result<Broker, JsError> {
        if dialect.is_undefined() || dialect.is_null() {
            return Ok(api::Broker::new().into());
        }
        let name = dialect.as_string();
        let name = name.ok_or_else(|| JsError::new("The dialect must be a string."))?;
        Ok(api::Broker::with_dialect(&name)?.into())
    }

    /// Runs one step until nothing more can happen. What a broker would refuse is an outcome with
    /// `ok: false`; a malformed step throws, and changes nothing.
    pub fn apply(&mut self, step: &JsValue) -> Result<JsValue, JsError> {
        to_js(&self.0.apply(&from_js(step)?)?)
    }
}

/// Goes by way of JSON text: one crossing however many fields there are, and a value that
/// contains itself is an error rather than an endless recursion.
pub fn from_js(value: &JsValue) -> Result<Json, JsError> {
    let text = js_sys::JSON::stringify(value)
        .map_err(|_| JsError::new("Expected plain data, with no cycle and no BigInt."))?;
    match text.as_string() {
        Some(text) => parse_json(&text).map_err(|error| JsError::new(&error.0)),
        None => Ok(Json::Null),
    }
}

pub fn to_js(json: &Json) -> Result<JsValue, JsError> {
    js_sys::JSON::parse(&json.to_string())
        .map_err(|_| JsError::new("The result is too large for JavaScript."))
}
