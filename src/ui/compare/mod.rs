//! "Compare with…": choosing the other side, and the list of changes.

mod choose;
mod list;

pub use choose::dialog;
pub use list::view;
