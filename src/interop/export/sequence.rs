//! A sequence diagram, as the page hands it to the tools module.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sequence {
    /// The kind and name of each, from left to right.
    pub parties: Vec<(String, String)>,
    pub arrows: Vec<Arrow>,
    pub abridged: bool,
}

/// From a party to itself, it is a note.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub stroke: Stroke,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stroke {
    Message,
    Answer,
    Trouble,
}
