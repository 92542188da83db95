//! What the `amqp-playground` command needs beyond the public API. `npm/engine.js` has the types.

use wasm_bindgen::prelude::*;

use super::broker::from_js;
use super::topology::{Topology, plain};
use crate::{analysis, api};

/// Every virtual host, in the order of `vhosts`, with the text parsed once.
#[wasm_bindgen(js_name = parseAll, skip_typescript)]
pub fn parse_all(text: &str) -> Result<Vec<Topology>, JsError> {
    let all = api::Topology::parse_all(text)?;
    Ok(all.into_iter().map(Topology).collect())
}

/// Each finding, with the parts that it is about.
#[wasm_bindgen(js_name = checkWithParts, skip_typescript)]
pub fn check_with_parts(Topology(topology): &Topology) -> JsValue {
    let findings = topology.findings();
    let public = |it: &analysis::Finding| api::Finding::new(it.clone());
    let parts = findings.iter().map(|it| topology.about(it));
    plain(&findings.iter().map(public).zip(parts).collect::<Vec<_>>())
}

/// One file for all, if the format can hold several virtual hosts, and otherwise one for each.
#[wasm_bindgen(js_name = exportAll, skip_typescript)]
pub fn export_all(topologies: Vec<Topology>, format: &str) -> Result<Vec<String>, JsError> {
    let all: Vec<_> = topologies.iter().map(|it| &it.0).collect();
    Ok(api::Topology::export_all(&all, format)?)
}

/// What to know before its definitions are given to a broker.
#[wasm_bindgen(js_name = exportCautions, skip_typescript)]
pub fn export_cautions(Topology(topology): &Topology) -> Vec<String> {
    topology.cautions()
}

#[wasm_bindgen(js_name = nearestFirst, skip_typescript)]
pub fn nearest_first(
    Topology(topology): &Topology,
    message: &JsValue,
) -> Result<Vec<String>, JsError> {
    Ok(topology.nearest_first(&from_js(message)?)?)
}

#[wasm_bindgen(js_name = ruleNames, skip_typescript)]
pub fn rule_names() -> Vec<String> {
    analysis::rule_names().map(String::from).collect()
}
