//! Keyboard shortcuts.

use super::{Action, Dialog, Editor, NewNode, Panel};
use crate::document::Point;

/// A key pressed outside any text field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Key {
    /// As `KeyboardEvent.key` has it, but a digit key is always its digit.
    pub name: String,
    /// Ctrl, or Command on a Mac.
    pub control: bool,
    pub shift: bool,
    pub on: Control,
}

/// What has the focus, as far as that keeps keys from the drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Control {
    #[default]
    None,
    /// A checkbox or another part of a form, where Backspace does not mean the node.
    Setting,
    /// A drop-down list, which takes every plain key for itself.
    List,
}

/// For the help dialog: a heading, then what each key or gesture does.
pub const SHORTCUTS: [(&str, &[(&str, &str)]); 3] = [
    (
        "Draw",
        &[
            ("1 – 6", "Pick a tool, then click or press Enter"),
            ("Drag a handle", "Connect, or make the next node"),
            ("Double-click, Enter", "Rename, or edit a binding"),
            ("Shift + click, Shift + drag", "Select several"),
            ("Ctrl + A", "Select all"),
            ("Arrows", "Move the selection"),
            ("Ctrl + C, Ctrl + V", "Copy and paste"),
            ("Ctrl + D", "Duplicate"),
            ("Delete", "Delete"),
            ("Ctrl + Z, Ctrl + Shift + Z", "Undo and redo"),
            ("Esc", "Cancel"),
        ],
    ),
    (
        "Look",
        &[
            ("Drag, Space + drag", "Pan"),
            ("Wheel, pinch, +, -", "Zoom"),
            ("Shift + 1", "Fit the drawing"),
            ("/", "Find a name or a routing key"),
            ("Shift + P", "Present"),
            ("?", "Show this list"),
        ],
    ),
    (
        "Time",
        &[
            ("P", "Play or stop the scripts"),
            ("K", "Pause or resume"),
            (".", "Step to the next event"),
            (",", "Step back"),
            ("R", "Start again"),
            ("Arrows, Page Up, Page Down", "Step, while presenting"),
        ],
    ),
];

impl Editor {
    /// What the key would do now. The page leaves other keys to the browser.
    pub fn shortcut(&self, key: &Key) -> Option<Action> {
        let name = key.name.to_lowercase();
        // Keys meant for a prompt that is still opening must not act on the drawing.
        if self.screen.prompt.is_some() && name != "escape" {
            return None;
        }
        if key.control {
            return Some(match (name.as_str(), key.shift) {
                ("z", false) => Action::Undo,
                ("z", true) | ("y", false) => Action::Redo,
                ("d", false) => Action::Duplicate,
                ("a", false) => Action::SelectAll,
                _ => return None,
            });
        }
        let erases = matches!(name.as_str(), "delete" | "backspace");
        if key.on == Control::List || (key.on == Control::Setting && erases) {
            return None;
        }
        if let Some(step) = self
            .screen
            .presenting
            .then(|| presenter_step(&name))
            .flatten()
        {
            return Some(step);
        }
        if let Some(direction) = arrow(&name) {
            return Some(match self.selection.nodes.is_empty() {
                true => Action::Pan(direction * -60.0),
                false => Action::Nudge(direction * if key.shift { 60.0 } else { 12.0 }),
            });
        }
        Some(match (name.as_str(), key.shift) {
            ("1", true) => Action::Fit,
            ("p", true) => Action::Present(!self.screen.presenting),
            ("escape", _) => Action::Cancel,
            ("enter" | "f2", _) => self.canvas.placing.map_or(Action::Rename, Action::Add),
            ("delete" | "backspace", _) => Action::Delete,
            ("+" | "=", _) => Action::Zoom(1.25, None),
            ("-", _) => Action::Zoom(0.8, None),
            ("/", _) => Action::Show(Panel::Outline),
            ("?", _) => Action::Dialog(Some(Dialog::Help)),
            ("p", false) => Action::PlayAll,
            ("k", false) => Action::Pause(!self.playback.paused),
            ("r", false) => Action::Restart,
            (".", _) => Action::StepForward,
            (",", _) => Action::StepBack,
            (digit, _) => {
                let place = digit.parse::<usize>().ok()?.checked_sub(1)?;
                Action::Pick(Some(*NewNode::ALL.get(place)?))
            }
        })
    }
}

/// Clickers send Page Up and Page Down, or arrows.
fn presenter_step(name: &str) -> Option<Action> {
    match name {
        "arrowright" | "arrowdown" | "pagedown" | " " => Some(Action::StepForward),
        "arrowleft" | "arrowup" | "pageup" => Some(Action::StepBack),
        _ => None,
    }
}

fn arrow(name: &str) -> Option<Point> {
    match name {
        "arrowleft" => Some(Point::new(-1.0, 0.0)),
        "arrowright" => Some(Point::new(1.0, 0.0)),
        "arrowup" => Some(Point::new(0.0, -1.0)),
        "arrowdown" => Some(Point::new(0.0, 1.0)),
        _ => None,
    }
}
