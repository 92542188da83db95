//! Two topologies on one canvas. Meanwhile the user's own drawing is put aside, and cannot change.

use std::rc::Rc;

use serde_json::Value as Json;

use super::Editor;
use crate::broker::Map;
use crate::document::{Document, Draft, Id, saved};
use crate::sim::Sim;

/// How long a message's way stays on show before it is played on the other side.
const LINGER_MS: f64 = 1_200.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Before,
    Both,
    After,
}

#[derive(Clone)]
pub enum CompareAction {
    Start(Rc<Changes>),
    Show(Version),
    /// Goes to a change and, if it has a message, plays that before and after.
    Pick(usize),
    End,
}

/// What the tools module found. `tools/compare.rs` writes it.
pub struct Changes {
    /// What the two sides are.
    pub title: String,
    pub headline: String,
    pub rows: Vec<ChangeRow>,
    /// For each `Version`. A node has the same id and place in all three.
    drawings: Vec<Rc<Document>>,
    marks: Map<Id, &'static str>,
}

pub struct ChangeRow {
    pub heading: String,
    /// `added`, `removed`, `changed` or `problem`.
    pub tone: String,
    pub text: String,
    /// Why its message does what it does, before and after.
    pub reasons: [String; 2],
    pub message: Option<Draft>,
    ids: Vec<Id>,
}

pub struct Comparison {
    pub changes: Rc<Changes>,
    pub version: Version,
    pub picked: Option<usize>,
    own: Sim,
    /// Until the picked message is played on the newer side.
    wait_ms: Option<f64>,
}

impl Changes {
    pub fn read(title: String, reply: &str) -> Option<Self> {
        let reply: Json = serde_json::from_str(reply).ok()?;
        let text = |json: &Json| json.as_str().unwrap_or_default().to_string();
        let ids = |json: &Json| -> Vec<Id> {
            let numbers = json.as_array().into_iter().flatten();
            numbers
                .filter_map(|it| Some(Id(it.as_u64()? as u32)))
                .collect()
        };
        let mut changes = Self {
            title,
            headline: text(&reply["headline"]),
            rows: Vec::new(),
            drawings: Vec::new(),
            marks: Map::default(),
        };
        for version in ["before", "both", "after"] {
            let restored = saved::restore(&reply[version]).ok()?;
            changes.drawings.push(Rc::new(restored.document));
        }
        for mark in ["changed", "removed", "added"] {
            changes
                .marks
                .extend(ids(&reply[mark]).into_iter().map(|id| (id, mark)));
        }
        for row in reply["rows"].as_array()? {
            changes.rows.push(ChangeRow {
                heading: text(&row["heading"]),
                tone: text(&row["tone"]),
                text: text(&row["text"]),
                reasons: [text(&row["before"]), text(&row["after"])],
                message: saved::draft_from_json(&row["message"]).ok(),
                ids: ids(&row["ids"]),
            });
        }
        Some(changes)
    }
}

impl Editor {
    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref()
    }

    /// What is saved and shared. Unlike `document`, it is never a side of a comparison.
    pub fn own_document(&self) -> &Rc<Document> {
        self.comparison().map_or(&self.sim, |it| &it.own).document()
    }

    pub fn as_opened(&self) -> &Rc<Document> {
        &self.as_opened
    }

    /// `added`, `removed` or `changed`, if all of these nodes or bindings are, and `changed` if some.
    pub fn change_mark(&self, ids: &[Id]) -> Option<&'static str> {
        let marks = &self.comparison()?.changes.marks;
        let first = ids.iter().find_map(|id| marks.get(id))?;
        let is_uniform = ids.iter().all(|id| marks.get(id) == Some(first));
        Some(if is_uniform { first } else { "changed" })
    }

    pub(super) fn check_editable(&self) -> Result<(), String> {
        match self.comparison {
            Some(_) => Err("This is a comparison. Close it to edit your drawing.".into()),
            None => Ok(()),
        }
    }

    pub(super) fn compare(&mut self, action: CompareAction) -> Result<(), String> {
        match action {
            CompareAction::Start(changes) => {
                self.end_comparison();
                let own = self.swap_sim(Sim::new(changes.drawings[Version::Both as usize].clone()));
                self.comparison = Some(Comparison {
                    changes,
                    version: Version::Both,
                    picked: None,
                    own,
                    wait_ms: None,
                });
                (self.screen.dialog, self.screen.panel_raised) = (None, true);
                self.canvas.focus(&self.sim, None);
            }
            CompareAction::Show(version) => return self.show_version(version),
            CompareAction::Pick(row) => return self.pick(row),
            CompareAction::End => self.end_comparison(),
        }
        Ok(())
    }

    pub(super) fn end_comparison(&mut self) {
        if let Some(comparison) = self.comparison.take() {
            self.swap_sim(comparison.own);
            self.canvas.focus(&self.sim, None);
        }
    }

    fn pick(&mut self, place: usize) -> Result<(), String> {
        let Some(changes) = self.comparison().map(|it| it.changes.clone()) else {
            return Ok(());
        };
        let row = changes.rows.get(place).ok_or("There is no such change.")?;
        self.show_version(Version::Both)?;
        self.reveal(&row.ids);
        let journey_ms = 2.0 * f64::from(self.document().settings.travel_ms);
        self.comparison
            .iter_mut()
            .for_each(|it| it.picked = Some(place));
        if row.message.is_some() {
            self.show_version(Version::Before)?;
            let wait_ms = Some(journey_ms / self.playback.speed + LINGER_MS);
            self.comparison
                .iter_mut()
                .for_each(|it| it.wait_ms = wait_ms);
        }
        Ok(())
    }

    /// On one side alone, the picked change's message is played.
    fn show_version(&mut self, version: Version) -> Result<(), String> {
        let Some(comparison) = &mut self.comparison else {
            return Ok(());
        };
        (comparison.version, comparison.wait_ms) = (version, None);
        comparison.picked.take_if(|_| version == Version::Both);
        let (changes, picked) = (comparison.changes.clone(), comparison.picked);
        self.swap_sim(Sim::new(changes.drawings[version as usize].clone()));
        if let Some(draft) = picked.and_then(|place| changes.rows[place].message.clone()) {
            self.composer.draft = draft.clone();
            self.publish(draft)?;
            self.screen.message = Some(1);
        }
        Ok(())
    }

    /// Returns what was running.
    fn swap_sim(&mut self, sim: Sim) -> Sim {
        let earlier = std::mem::replace(&mut self.sim, sim);
        (self.findings, self.capacity, self.verdicts) = Default::default();
        (self.selection, self.screen.message, self.screen.notice) = Default::default();
        (self.screen.prompt, self.canvas.gesture, self.canvas.placing) = Default::default();
        self.composer = super::Composer::for_drawing(self.sim.document());
        self.canvas.rebuild(&self.sim);
        earlier
    }

    pub(super) fn waits_to_play(&self) -> bool {
        self.comparison().is_some_and(|it| it.wait_ms.is_some())
    }

    /// Lets this much real time pass.
    pub(super) fn wait_to_play(&mut self, elapsed_ms: f64) {
        if let Some(left) = self.comparison.as_mut().and_then(|it| it.wait_ms.as_mut()) {
            *left -= elapsed_ms;
            if *left <= 0.0 {
                _ = self.show_version(Version::After);
            }
        }
    }
}
