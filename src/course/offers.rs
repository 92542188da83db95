//! A lesson shows only the tools that its step needs.

use super::Course;

impl Course {
    /// `tool` is a kind of node, `publish`, or a panel's name, in lower case. Any other word asks
    /// whether everything is on show.
    pub fn offers(&self, tool: &str) -> bool {
        let Some(session) = self.session.as_ref().filter(|session| !session.all_tools) else {
            return true;
        };
        let step = session.step();
        match tool {
            "inspect" => step.task().is_some() || !step.points_at.is_empty(),
            // Until a message has been sent it has nothing to say.
            "why" => session.open_question().is_none() && !step.is_reading(),
            _ => step.tools.contains(&tool),
        }
    }
}
