//! The one way in to the tools, for `www/tools/worker.js`. The npm package does not expose it.

use wasm_bindgen::prelude::*;

/// An error is a sentence for the user, thrown as a string.
#[wasm_bindgen(js_name = runTool, skip_typescript)]
pub fn run_tool(request: JsValue) -> Result<String, String> {
    let unknown = |_| "The playground has been updated. Reload the page, and try again.";
    crate::tools::run(serde_wasm_bindgen::from_value(request).map_err(unknown)?)
}
