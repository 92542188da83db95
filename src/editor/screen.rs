//! What is open around and over the canvas.

use std::rc::Rc;

use super::Prompt;
use crate::analysis::survey::Sheet;

#[derive(Default)]
pub struct Screen {
    pub panel: Panel,
    /// On a phone, whether the panel is pulled up over the drawing.
    pub panel_raised: bool,
    /// On a wide screen, whether the user has put the panel away.
    pub panel_closed: bool,
    pub presenting: bool,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub prompt: Option<Prompt>,
    /// The serial number of the message that the user picked.
    pub message: Option<u64>,
    /// A message from a real broker, until another is picked or published.
    pub story: Option<super::story::Story>,
}

impl Screen {
    pub(super) fn show(&mut self, panel: Panel) {
        (self.panel, self.panel_raised, self.panel_closed) = (panel, true, false);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panel {
    Inspect,
    #[default]
    Why,
    Log,
    Check,
    Capacity,
    Code,
    Summary,
    Outline,
    Table(Sheet),
}

impl Panel {
    /// Whether it is one of the views that the Overview tab has.
    pub fn is_overview(self) -> bool {
        matches!(self, Self::Summary | Self::Outline | Self::Table(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Share,
    Help,
    Recent,
    Export,
    Sequence,
    Compare,
    Report,
    Paste,
    Marks,
    Progress,
}

/// A sentence shown over the drawing. A problem stays until it is dismissed or outdated.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: Rc<str>,
    pub problem: bool,
}

impl Notice {
    pub fn info(text: impl AsRef<str>) -> Self {
        Self {
            text: text.as_ref().into(),
            problem: false,
        }
    }

    pub fn problem(text: impl AsRef<str>) -> Self {
        Self {
            problem: true,
            ..Self::info(text)
        }
    }
}
