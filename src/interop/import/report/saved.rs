//! A report as it is kept with its drawing. Only what is listed here is written, so a secret that
//! a report remembers never reaches storage or a file.

use serde_json::Value as Json;

use super::{Counts, Report, Section};
use crate::analysis::Written;
use crate::document::json::object;

/// All that a reader lists, and its count of the rest.
const MOST_UNRESOLVED: usize = 1_001;

const SECTIONS: [(Section, &str); 4] = [
    (Section::Unresolved, "unresolved"),
    (Section::Refused, "refused"),
    (Section::Repaired, "repaired"),
    (Section::NotSimulated, "not_simulated"),
];

impl Report {
    pub fn to_json(&self) -> Json {
        let mut fields = vec![
            ("vhost", self.vhost.as_str().into()),
            ("exchanges", self.counts.exchanges.into()),
            ("queues", self.counts.queues.into()),
            ("bindings", self.counts.bindings.into()),
            ("policies", self.counts.policies.into()),
            ("ghosts", self.ghosts.into()),
            ("has_users", self.has_users.into()),
        ];
        for (section, name) in SECTIONS {
            fields.push((name, self.notes(section).collect()));
        }
        fields.extend(self.written.as_ref().map(|it| ("written", it.to_json())));
        object(fields)
    }

    /// A report is only words, so what cannot be read of it is left out.
    pub fn from_json(json: &Json) -> Self {
        let number = |name: &str| json[name].as_u64().unwrap_or(0) as usize;
        let mut report = Self {
            vhost: json["vhost"].as_str().unwrap_or_default().into(),
            counts: Counts {
                exchanges: number("exchanges"),
                queues: number("queues"),
                bindings: number("bindings"),
                policies: number("policies"),
            },
            ghosts: number("ghosts"),
            has_users: json["has_users"] == true,
            written: json.get("written").map(|it| Written::from_json(it).into()),
            ..Self::default()
        };
        for (section, name) in SECTIONS {
            let lines = json[name].as_array().into_iter().flatten();
            let lines = lines.filter_map(|line| Some((section, line.as_str()?.into())));
            report.notes.extend(lines);
        }
        report
    }

    /// Adds the notes that came with converted definitions.
    pub fn add_unresolved(&mut self, notes: &Json) {
        let notes = notes.as_array().into_iter().flatten().take(MOST_UNRESOLVED);
        self.notes
            .extend(notes.filter_map(|it| Some((Section::Unresolved, it.as_str()?.into()))));
    }

    /// For a virtual host that could not be read.
    pub fn of_name(vhost: &str) -> Self {
        Self {
            vhost: vhost.into(),
            ..Self::default()
        }
    }
}
