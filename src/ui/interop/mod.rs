//! Importing and exporting.

mod export;
mod forms;
mod opening;
mod part;
mod paste;
mod png;
mod report;
mod sequence;
mod story;
mod vhosts;

pub use export::export;
pub use forms::is_message;
pub use opening::{begin, finish, listen, open_picked, open_text, progress, show_at_once};
pub use paste::paste;
pub use report::{report, summary};
pub use sequence::sequence;
pub use story::story;
pub use vhosts::vhost_menu;
