//! What the page asks of the tools module: work that is text in and text out, and that a first
//! publish does not need. The page's build has only `Request`.

#[cfg(feature = "tools")]
mod compare;
#[cfg(feature = "tools")]
mod open;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::interop::{Format, Language, Sequence};

/// What an answer to `Request::Open` starts with, if it is a message and not definitions.
pub const MESSAGE: &str = "message\n";

/// A `drawing` is in its saved form.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// JSON, for `lesson::teacher`.
    Teach(String),
    /// The program for those nodes and bindings, as `to_listing` gives it.
    Code {
        drawing: String,
        language: Language,
        only: Vec<u32>,
    },
    /// Files, as a JSON list of `[name, text]`.
    Open(String),
    /// The answer is the diagram for Mermaid, and then as SVG.
    Sequence(Sequence),
    /// `other` is whatever `Topology::parse` reads.
    Compare {
        drawing: String,
        other: String,
        drawing_is_newer: bool,
    },
    Export {
        /// One for each virtual host.
        drawings: Vec<String>,
        format: Format,
    },
}

#[cfg(feature = "tools")]
pub fn run(request: Request) -> Result<String, String> {
    match request {
        Request::Teach(job) => crate::lesson::teacher::run(&job),
        Request::Code {
            drawing,
            language,
            only,
        } => Ok(crate::interop::to_listing(
            &restore(&drawing)?,
            language,
            &only,
        )),
        Request::Open(files) => open::open(&files),
        Request::Sequence(sequence) => Ok(sequence.to_mermaid() + &sequence.to_svg()),
        Request::Compare {
            drawing,
            other,
            drawing_is_newer,
        } => compare::compare(restore(&drawing)?, &other, drawing_is_newer),
        Request::Export { drawings, format } => {
            let all: Result<Vec<_>, _> = drawings.iter().map(|it| restore(it)).collect();
            Ok(format.write_all(&Vec::from_iter(&all?)).concat())
        }
    }
}

/// The page wrote this text, so the limits on a file's size do not apply to it.
#[cfg(feature = "tools")]
fn restore(drawing: &str) -> Result<crate::document::Document, String> {
    let json = serde_json::from_str(drawing).map_err(|error| error.to_string())?;
    let restored = crate::document::saved::restore(&json);
    Ok(restored.map_err(|error| error.0)?.document)
}
