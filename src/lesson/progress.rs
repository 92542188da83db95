//! The lessons of the course, and how far the learner has come.

use serde_json::Value as Json;

use super::practice::PREFIX;
use super::{Effort, Standing};
use crate::broker::{Text, crc32};

/// Starts the fragment of a link that carries progress.
const ROUTE: &str = "#progress/";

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
/// By `lesson.step`, the effort: four times the tries, 2 if the solution was shown, and 1 if right.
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
            self.add(name, other.number(name));
        }
    }

    fn add(&mut self, name: &str, theirs: u64) {
        let own = self.number(name);
        let both = match name.starts_with(PREFIX) {
            true => own.max(theirs),
            false if name.contains('.') => own.max(theirs) | (own | theirs) & 3,
            false => own | theirs,
        };
        self.0.insert(name.into(), both.into());
    }

    /// `#progress/topic=3&topic.1=5&` and a checksum.
    pub fn to_link(&self) -> String {
        let entry = |name: &String| format!("{name}={}&", self.number(name));
        let entries: String = self.0.keys().map(entry).collect();
        format!("{ROUTE}{entries}{}", crc32(&entries))
    }

    /// Nothing if the fragment is of another kind.
    pub fn from_link(fragment: &str) -> Option<Result<Self, String>> {
        let rest = fragment.strip_prefix(ROUTE)?;
        let (entries, sum) = rest.split_at(rest.rfind('&').map_or(0, |at| at + 1));
        if sum.trim_end_matches(['.', ',', ')']) != crc32(entries).to_string() {
            return Some(Err(
                "This progress link is cut off or damaged. Copy all of it.".into(),
            ));
        }
        let (mut progress, lessons) = (Self::default(), catalogue());
        for entry in entries.split('&') {
            let (name, number) = entry.split_once('=').unwrap_or_default();
            let is_step = |it: &Listing| {
                name == &*it.name || (0..it.steps).any(|step| name == step_key(&it.name, step))
            };
            let is_practice = |kind| name == super::Practice::route_name(kind);
            if lessons.iter().any(is_step)
                || crate::broker::ExchangeType::ALL
                    .into_iter()
                    .any(is_practice)
            {
                progress.add(name, number.parse::<u32>().unwrap_or(0).into());
            }
        }
        Some(Ok(progress))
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

    pub fn effort(&self, lesson: &str, step: usize) -> Effort {
        let number = self.number(&step_key(lesson, step));
        Effort {
            tries: (number >> 2).min(Effort::MOST_TRIES.into()) as u32,
            shown: number & 2 != 0,
            right: number & 1 != 0,
        }
    }

    pub fn note_effort(&mut self, lesson: &str, step: usize, effort: Effort) {
        let number = effort.tries << 2 | u32::from(effort.shown) << 1 | u32::from(effort.right);
        self.add(&step_key(lesson, step), number.into());
    }

    /// How many steps were got wrong, or passed by looking at the solution.
    pub fn missed(&self, lesson: &str, steps: usize) -> usize {
        let standings = (0..steps).map(|at| self.effort(lesson, at).standing(false));
        standings
            .filter(|it| matches!(it, Standing::Wrong | Standing::Shown))
            .count()
    }

    pub fn best_streak(&self, practice: &str) -> u64 {
        self.number(practice)
    }

    pub fn note_streak(&mut self, practice: &str, streak: u64) {
        let best = self.number(practice).max(streak);
        self.0.insert(practice.into(), best.into());
    }
}

fn step_key(lesson: &str, step: usize) -> String {
    format!("{lesson}.{step}")
}
