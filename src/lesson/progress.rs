//! The lessons of the course, and how far the learner has come.

use serde_json::Value as Json;

use crate::broker::Text;

#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    pub name: Text,
    pub title: Text,
    pub steps: usize,
}

/// In the order that they are best taken.
pub fn catalogue() -> Vec<Listing> {
    let index = crate::document::json::parse_json(include_str!("../../www/lessons/index.json"));
    let listing = |json: &Json| {
        Some(Listing {
            name: json["name"].as_str()?.into(),
            title: json["title"].as_str()?.into(),
            steps: json["steps"].as_u64()? as usize,
        })
    };
    let entries = index.as_ref().ok().and_then(Json::as_array);
    entries
        .and_then(|entries| entries.iter().map(listing).collect())
        .expect("a test reads it")
}

/// By lesson name, one bit for each step done. For practice, the longest run of right answers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress(serde_json::Map<String, Json>);

impl Progress {
    /// What cannot be read counts as no progress.
    pub fn from_text(text: &str) -> Self {
        match crate::document::json::parse_json(text) {
            Ok(Json::Object(entries)) => Self(entries),
            _ => Self::default(),
        }
    }

    pub fn to_text(&self) -> String {
        Json::Object(self.0.clone()).to_string()
    }

    /// Several tabs may each have come some way.
    pub fn merge(&mut self, other: &Self) {
        for name in other.0.keys() {
            let (own, theirs) = (self.number(name), other.number(name));
            let both = match name.starts_with(super::practice::PREFIX) {
                true => own.max(theirs),
                false => own | theirs,
            };
            self.0.insert(name.clone(), both.into());
        }
    }

    fn number(&self, name: &str) -> u64 {
        self.0.get(name).and_then(Json::as_u64).unwrap_or(0)
    }

    pub fn is_done(&self, lesson: &str, step: usize) -> bool {
        step < super::limits::STEPS && self.number(lesson) >> step & 1 == 1
    }

    pub fn steps_done(&self, lesson: &str, steps: usize) -> usize {
        (0..steps).filter(|at| self.is_done(lesson, *at)).count()
    }

    pub fn finish_step(&mut self, lesson: &str, step: usize) {
        let done = self.number(lesson) | 1 << step;
        self.0.insert(lesson.into(), done.into());
    }

    pub fn best_streak(&self, practice: &str) -> u64 {
        self.number(practice)
    }

    pub fn note_streak(&mut self, practice: &str, streak: u64) {
        let best = self.number(practice).max(streak);
        self.0.insert(practice.into(), best.into());
    }
}
