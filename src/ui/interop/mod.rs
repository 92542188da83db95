//! Importing and exporting.

mod export;
mod forms;
mod opening;
mod part;
mod paste;
mod png;
mod report;
mod story;
mod sequence;
mod vhosts;

pub use export::export;
pub use opening::{listen, begin, finish, open_picked, open_text, progress, show_at_once};
pub use report::{report, summary};
pub use sequence::sequence;
pub use vhosts::vhost_menu;
pub use forms::is_message;
pub use paste::paste;
pub use story::story;
