//! Importing and exporting.

mod export;
mod opening;
mod png;
mod report;
mod sequence;

pub use export::export;
pub use opening::{listen, open_first, open_text, progress, show_opened};
pub use report::report;
pub use sequence::sequence;
