//! Importing and exporting.

mod export;
mod opening;
mod part;
mod png;
mod report;
mod sequence;
mod vhosts;

pub use export::export;
pub use opening::{listen, open_first, open_text, progress, show_at_once};
pub use report::{report, summary};
pub use sequence::sequence;
pub use vhosts::vhost_menu;
