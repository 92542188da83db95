//! Finishing what is being typed, before the user turns to something else.

use super::Handle;
use crate::editor::Action;
use crate::ui::{dom, typed};

impl Handle {
    /// Commits the focused field and the open prompt. False if the prompt stays, with a refusal.
    pub fn settle(&self) -> bool {
        typed::hand_over();
        let is_asking = || self.editor().screen.prompt.is_some();
        if is_asking() && !typed::stops_at_refusal(".prompt") {
            self.send(Action::Confirm);
            if is_asking() {
                dom::focus_prompt();
            }
        }
        !is_asking()
    }
}
