//! An import as one thing: the drawing and the report of each of its virtual hosts. It holds
//! nothing else of the file, whose text may have secrets.

use std::rc::Rc;

use serde_json::Value as Json;

use super::{Report, tidy};
use crate::broker::Text;
use crate::document::json::{ReadError, object};
use crate::document::saved::{self, Fields, Restored};
use crate::document::{Document, limits};

/// The field of a saved drawing that holds the rest of its import.
const FIELD: &str = "import";

#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    /// The file's name. Pasted text has none.
    pub file: Text,
    hosts: Vec<Host>,
    /// Always one that could be read.
    shown: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    pub report: Rc<Report>,
    /// Or why this host could not be read, which does not keep the others from opening.
    pub drawing: Result<Rc<Document>, String>,
}

impl Host {
    /// As its drawing now has it.
    pub fn name(&self) -> &str {
        match &self.drawing {
            Ok(drawing) => &drawing.settings.vhost,
            Err(_) => &self.report.vhost,
        }
    }

    /// Entries that name no host are drawn in `/`, which the file may have as well.
    pub fn label(&self) -> String {
        match self.report.vhost.is_empty() {
            true => format!("{} (unnamed)", self.name()),
            false => self.name().into(),
        }
    }
}

impl Import {
    pub fn new(hosts: Vec<Host>, shown: usize) -> Result<Self, ReadError> {
        let host = hosts.get(shown).ok_or("There is no such virtual host.")?;
        host.drawing.clone()?;
        Ok(Self {
            file: "".into(),
            hosts,
            shown,
        })
    }

    pub fn hosts(&self) -> &[Host] {
        &self.hosts
    }

    pub fn has_several(&self) -> bool {
        self.hosts.len() > 1
    }

    /// The place of the host on show.
    pub fn shown(&self) -> usize {
        self.shown
    }

    pub fn report(&self) -> &Rc<Report> {
        &self.hosts[self.shown].report
    }

    pub fn drawing(&self) -> &Rc<Document> {
        let drawing = self.hosts[self.shown].drawing.as_ref();
        drawing.expect("only a host that could be read is shown")
    }

    pub fn set_drawing(&mut self, drawing: Rc<Document>) {
        self.hosts[self.shown].drawing = Ok(drawing);
    }

    pub fn drawings(&self) -> impl Iterator<Item = &Rc<Document>> {
        self.hosts.iter().flat_map(|host| &host.drawing)
    }

    pub fn show(&mut self, place: usize) -> Result<(), String> {
        let host = self.hosts.get(place);
        let host = host.ok_or("There is no such virtual host.")?;
        host.drawing.clone()?;
        self.shown = place;
        Ok(())
    }

    /// Takes the two fields that the tools module and the command add to converted definitions.
    pub fn follow_reader(&mut self, definitions: &Json) {
        let wanted = definitions["shown_vhost"].as_str();
        if let Some(place) = self.hosts.iter().position(|it| Some(it.name()) == wanted) {
            _ = self.show(place);
        }
        // The notes are of the whole topology, and not worth a copy in each of very many hosts.
        let is_few = self.hosts.len() <= 100;
        for (place, host) in self.hosts.iter_mut().enumerate() {
            if definitions["unresolved"].is_array() && (is_few || place == self.shown) {
                Rc::make_mut(&mut host.report).add_unresolved(&definitions["unresolved"]);
            }
        }
    }

    pub fn tidy(&mut self) {
        for drawing in self.hosts.iter_mut().flat_map(|host| &mut host.drawing) {
            tidy(Rc::make_mut(drawing));
        }
    }

    /// The saved form of the drawing on show, with the rest in a field of its own.
    pub fn to_json(&self) -> Json {
        let entry = |(place, host): (usize, &Host)| {
            let content = match &host.drawing {
                Ok(_) if place == self.shown => ("drawing", Json::Null),
                Ok(drawing) => ("drawing", saved::to_json(drawing)),
                Err(reason) => ("unreadable", reason.as_str().into()),
            };
            object(vec![("report", host.report.to_json()), content])
        };
        let mut json = saved::to_json(self.drawing());
        json[FIELD] = object(vec![
            ("file", (*self.file).into()),
            ("vhosts", self.hosts.iter().enumerate().map(entry).collect()),
        ]);
        if self.has_several() {
            saved::needs_version_2(&mut json);
        }
        json
    }

    /// Reads a saved drawing, and the import that it is part of, if it has one.
    pub fn restore(mut json: Json) -> Result<(Restored, Option<Self>), ReadError> {
        let rest = json.as_object_mut().and_then(|it| it.remove(FIELD));
        let mut restored = saved::restore(&json)?;
        let Some(rest) = rest.filter(|rest| !rest.is_null()) else {
            return Ok((restored, None));
        };
        let mut fields = Fields::new(&rest, "the drawing's import".into())?;
        let (mut hosts, mut shown) = (Vec::new(), None);
        for (place, entry) in fields.list("vhosts", limits::VHOSTS)?.iter().enumerate() {
            let mut entry = Fields::new(entry, format!("virtual host {}", place + 1))?;
            let drawing = match (entry.optional_text("unreadable")?, entry.get("drawing")) {
                (Some(reason), _) => Err(reason.into()),
                (None, None) if shown.is_none() => {
                    shown = Some(place);
                    Ok(Rc::new(restored.document.clone()))
                }
                (None, None) => return Err(entry.missing("drawing")),
                (None, Some(json)) => {
                    let other = saved::restore(json)?;
                    restored.warnings.extend(other.warnings);
                    Ok(Rc::new(other.document))
                }
            };
            let report = Report::from_json(entry.get("report").unwrap_or(&Json::Null));
            let report = Rc::new(report);
            hosts.push(Host { report, drawing });
        }
        let shown = shown.ok_or("The drawing is none of its import's virtual hosts.")?;
        let file = fields.text("file", "")?;
        Ok((restored, Some(Self { file, hosts, shown })))
    }
}
