//! Going from one virtual host of an import to another.

use super::history::History;
use super::{Editor, Panel};
use crate::broker::Map;
use crate::document::Document;
use crate::interop::Import;

/// The import that the drawing on show is part of.
pub(super) struct OpenImport {
    pub import: Import,
    /// What can be undone in the hosts that are not on show.
    histories: Map<usize, History>,
}

impl OpenImport {
    pub fn new(import: Import) -> Self {
        Self {
            import,
            histories: Map::default(),
        }
    }
}

impl Editor {
    /// With every host as it has been edited.
    pub fn import(&self) -> Option<&Import> {
        self.import.as_ref().map(|open| &open.import)
    }

    pub(super) fn belong_to(&mut self, import: Option<Import>) {
        self.import = import.map(OpenImport::new);
        self.findings.take();
        if self.import.is_some() {
            self.screen.panel = Panel::Summary;
        }
    }

    pub(super) fn visit_vhost(&mut self, place: usize) -> Result<(), String> {
        let Some(OpenImport { import, histories }) = &mut self.import else {
            return Ok(());
        };
        let left = import.shown();
        import.show(place)?;
        if place == left {
            return Ok(());
        }
        histories.insert(left, std::mem::take(&mut self.history));
        let history = histories.remove(&place).unwrap_or_default();
        let drawing = Document::clone(import.drawing());
        let (import, dialog) = (self.import.take(), self.screen.dialog);
        self.open(drawing);
        (self.import, self.history, self.screen.dialog) = (import, history, dialog);
        self.screen.panel = Panel::Summary;
        self.findings.take();
        Ok(())
    }
}
