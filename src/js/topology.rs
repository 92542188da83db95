//! `Topology`, for JavaScript.

use std::rc::Rc;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::broker::{Broker, from_js};
use crate::api;
use crate::document::Document;
use crate::interop::Report;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("../../npm/results.d.ts");

/// A drawing, or one virtual host of a broker's definitions. It never changes.
#[wasm_bindgen]
pub struct Topology(pub(super) api::Topology);

impl Topology {
    pub(crate) fn from_document(document: Rc<Document>, report: Option<Rc<Report>>) -> Self {
        Self(api::Topology::from_document(document, report))
    }
}

#[wasm_bindgen]
impl Topology {
    /// Reads a link (a fragment or a whole URL), a saved drawing or a broker's definitions.
    /// Without a `vhost`, it takes the fullest.
    pub fn parse(
        #[wasm_bindgen(unchecked_param_type = "string")] text: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "string")] vhost: JsValue,
    ) -> Result<Topology, JsError> {
        let text = string(&text, "The text to parse")?;
        let named = !vhost.is_undefined() && !vhost.is_null();
        let vhost = named.then(|| string(&vhost, "The vhost")).transpose()?;
        Ok(Self(api::Topology::parse(&text, vhost.as_deref())?))
    }

    /// Every virtual host in the text that was read. A drawing has one.
    #[wasm_bindgen(getter)]
    pub fn vhosts(&self) -> Vec<String> {
        self.0.vhosts().to_vec()
    }

    /// What was repaired in reading it and, for definitions, what is refused or not simulated.
    #[wasm_bindgen(getter)]
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }

    /// The broker whose rules it follows. For definitions, the version that they name chooses.
    #[wasm_bindgen(getter, unchecked_return_type = "Dialect")]
    pub fn dialect(&self) -> String {
        self.0.dialect().into()
    }

    /// The same topology on another broker, as if its text were given to that one.
    #[wasm_bindgen(js_name = withDialect)]
    pub fn with_dialect(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Dialect")] dialect: JsValue,
    ) -> Result<Topology, JsError> {
        Ok(Self(
            self.0.with_dialect(&string(&dialect, "The dialect")?)?,
        ))
    }

    /// A fresh broker with this topology declared, and no consumers.
    pub fn broker(&self) -> Broker {
        self.0.broker().into()
    }

    /// Why a message would reach each queue, or miss it. Throws if a broker would refuse it.
    #[wasm_bindgen(unchecked_return_type = "Explanation[]")]
    pub fn explain(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Message")] message: &JsValue,
    ) -> Result<JsValue, JsError> {
        Ok(plain(&self.0.explain(&from_js(message)?)?))
    }

    /// Likely mistakes, worst first.
    #[wasm_bindgen(unchecked_return_type = "Finding[]")]
    pub fn check(&self) -> JsValue {
        plain(&self.0.check())
    }

    /// Whether each message reaches exactly its queues. Without a list, it tests those pinned.
    #[wasm_bindgen(unchecked_return_type = "TestResult[]")]
    pub fn test(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Expectation[]")] expectations: &JsValue,
    ) -> Result<JsValue, JsError> {
        let given = Some(from_js(expectations)?).filter(|json| !json.is_null());
        Ok(plain(&self.0.test(given.as_ref())?))
    }

    /// What the traffic costs a broker if every producer plays its script without end.
    #[wasm_bindgen(unchecked_return_type = "Capacity")]
    pub fn capacity(&self) -> JsValue {
        plain(&self.0.capacity())
    }

    /// The fragment, `#v1.…`, that opens it in the page. The same drawing gives the same link.
    #[wasm_bindgen(js_name = toLink)]
    pub fn to_link(&self) -> String {
        self.0.to_link()
    }

    /// Definitions JSON that a broker can import.
    #[wasm_bindgen(js_name = toDefinitions)]
    pub fn to_definitions(&self) -> String {
        self.0.to_definitions()
    }
}

#[cfg(feature = "tools")]
#[wasm_bindgen]
impl Topology {
    /// The text of a file in that format. Throws if there is no such format.
    pub fn export(
        &self,
        #[wasm_bindgen(unchecked_param_type = "string")] format: JsValue,
    ) -> Result<String, JsError> {
        Ok(self.0.export(&string(&format, "The format")?)?)
    }

    /// What changes if `newer` replaces this topology, over every routing key and all headers.
    #[wasm_bindgen(unchecked_return_type = "Diff")]
    pub fn diff(&self, newer: &Topology) -> Result<JsValue, JsError> {
        js_sys::JSON::parse(&serde_json::to_string(&self.0.diff(&newer.0))?)
            .map_err(|_| JsError::new("The result is too large for JavaScript."))
    }
}

/// wasm-bindgen trusts a `&str` argument to be a string, and anything else would corrupt memory.
fn string(value: &JsValue, what: &str) -> Result<String, JsError> {
    value
        .as_string()
        .ok_or_else(|| JsError::new(&format!("{what} must be a string.")))
}

pub(super) fn plain(result: &impl Serialize) -> JsValue {
    let value = serde_wasm_bindgen::to_value(result).ok();
    value.expect("results hold only text, doubles, flags and lists")
}
