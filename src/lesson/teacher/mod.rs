//! What only a teacher needs. It runs in the tools module: JSON in, and JSON out.

mod derive;
mod draft;
mod rules;
mod seal;
mod sheet;
#[cfg(test)]
mod tests;

use serde_json::Value as Json;

/// The request has one field, which names the job.
pub fn run(request: &str) -> Result<String, String> {
    let request: Json = serde_json::from_str(request).map_err(|error| error.to_string())?;
    let reply = if let Some(draft) = request.get("review") {
        draft::review(draft)
    } else if let Some(link) = request["seal"].as_str() {
        seal::offer(link)?
    } else if let Some(entry) = request.get("open") {
        sheet::open(entry)?
    } else {
        sheet::run(&request["mark"])
    };
    Ok(reply.to_string())
}
