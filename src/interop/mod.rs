//! Definitions in and out, automatic layout, and code and diagram exports.

mod export;
#[cfg(feature = "tools")]
pub mod forms;
mod hosts;
mod import;
mod layout;
#[cfg(feature = "tools")]
pub mod message;
#[cfg(test)]
pub mod samples;

#[cfg(feature = "tools")]
pub use export::to_listing;
pub use export::{Arrow, Language, Sequence, Stroke};
pub use export::{Format, all_definitions, cautions, to_definitions};
pub use hosts::{Host, Import};
#[cfg(feature = "tools")]
pub use import::number_alike;
pub use import::{AllImported, Imported, Removed, Report, Section, hide_in, import, import_all};
pub use layout::{LEGIBLE_ZOOM, tidy};

use crate::document::{Document, Id};

/// The node that stands for this one while stacks are closed.
fn drawn_as(document: &Document, id: Id) -> Id {
    let lead = document.node(id).and_then(|node| node.stack);
    lead.filter(|lead| document.nodes.contains_key(lead))
        .unwrap_or(id)
}
