//! What one entry of Recent drawings holds.

use std::rc::Rc;

use serde_json::Value as Json;

use crate::document::json::{ReadError, parse_json};
use crate::document::{Document, count, list, saved};
use crate::interop::Import;

/// The field of a stored drawing that holds the exercise being made from it.
const MAKING: &str = "making";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Work {
    pub document: Rc<Document>,
    /// With every virtual host, of which `document` is the one on show.
    pub import: Option<Import>,
    /// An exercise in the making, in the form that the course reads. Its `title` names the work.
    pub making: Option<Rc<Json>>,
}

impl Work {
    pub fn from_text(text: &str) -> Result<Self, ReadError> {
        let mut json = parse_json(text)?;
        let making = json.as_object_mut().and_then(|it| it.remove(MAKING));
        let (restored, import) = Import::restore(json)?;
        Ok(Self {
            document: Rc::new(restored.document),
            import,
            making: making.map(Rc::new),
        })
    }

    pub(super) fn to_text(&self) -> String {
        let mut json = match self.import.clone() {
            Some(mut import) => {
                import.set_drawing(self.document.clone());
                import.to_json()
            }
            None => saved::to_json(&self.document),
        };
        if let Some(making) = &self.making {
            json[MAKING] = Json::clone(making);
            saved::needs_version_2(&mut json);
        }
        json.to_string()
    }

    /// For Save as a file. The report of a single host is no part of its drawing.
    pub fn to_file(&self) -> String {
        match self.several() {
            Some(import) => saved::to_file(&import.to_json()),
            None => saved::to_pretty_text(&self.document),
        }
    }

    fn several(&self) -> Option<&Import> {
        self.import.as_ref().filter(|import| import.has_several())
    }

    fn sum(&self, of: fn(&Document) -> usize) -> u64 {
        match self.several() {
            Some(import) => import.drawings().map(|it| of(it) as u64).sum(),
            None => of(&self.document) as u64,
        }
    }

    pub(super) fn nodes(&self) -> u64 {
        self.sum(|it| it.nodes.len())
    }

    pub(super) fn is_blank(&self) -> bool {
        self.document.is_blank() && self.several().is_none() && self.making.is_none()
    }

    /// Whether that stored text is this work, whichever host each has on show.
    pub(super) fn is_in(&self, own_text: &str, text: &str) -> bool {
        let turned = |shown: usize| {
            let mut import = Self::from_text(text).ok()?.import?;
            import.show(shown).ok()?;
            Some(import.to_json().to_string())
        };
        let shown = self.several().map(Import::shown);
        text.len() == own_text.len()
            && (text == own_text || shown.and_then(turned).is_some_and(|it| it == own_text))
    }

    /// Its own title, or else its file's name, or else the names of its first nodes.
    pub(super) fn title(&self) -> String {
        let making = self.making.as_ref().and_then(|it| it["title"].as_str());
        let file = self.import.as_ref().map(|import| &*import.file);
        let mut titles = [making, Some(&*self.document.settings.title), file].into_iter();
        if let Some(title) = titles.find_map(|title| title.filter(|it| !it.is_empty())) {
            return title.replace(['\n', '\r'], " ");
        }
        let names = self.document.nodes.values().take(3).map(|it| it.label());
        names
            .collect::<Vec<_>>()
            .join(", ")
            .replace(['\n', '\r'], " ")
    }

    /// What it is and how big: `2 vhosts, 1 exchange, 3 queues and 4 bindings`.
    pub fn describe(&self) -> String {
        let hosts = self.several().map_or(0, |import| import.hosts().len());
        let parts = [
            (hosts as u64, "vhost"),
            (self.sum(|it| it.exchanges().count()), "exchange"),
            (self.sum(|it| it.queues().count()), "queue"),
            (self.sum(|it| it.bindings.len()), "binding"),
        ];
        let parts = parts.into_iter().filter(|(number, _)| *number > 0);
        let parts: Vec<String> = parts.map(|(number, noun)| count(number, noun)).collect();
        let size = match parts.is_empty() {
            true => count(self.nodes(), "node"),
            false => list(&parts),
        };
        match (&self.making, &self.document.exercise) {
            (Some(_), _) => format!("An exercise in the making, with {size}"),
            (None, Some(_)) => format!("An exercise, with {size}"),
            (None, None) => size,
        }
    }
}
