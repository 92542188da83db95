//! Any text that holds a topology, as a document.

mod foreign;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use serde_json::Value as Json;

use crate::document::json::{ReadError, parse_json};
use crate::document::saved::{self, Restored};
use crate::document::{Document, code, link, list};
use crate::interop::{self, AllImported, Host, Import, Imported, Report};

/// One virtual host.
pub struct Opened {
    pub document: Document,
    /// What was repaired or, for definitions, the lines of the report.
    pub warnings: Vec<String>,
    pub vhosts: Rc<[String]>,
    /// Only definitions have one.
    pub report: Option<Report>,
}

/// All that a text holds, as the page opens it.
#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
pub enum Whole {
    /// With the import that it was saved as part of.
    Drawing(Restored, Option<Import>),
    /// Not laid out yet.
    Definitions(Import),
}

#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
enum Content {
    Drawing(Restored, Option<Import>),
    Definitions(Json),
}

/// Takes a link, a saved drawing or a broker's definitions. Definitions are not laid out.
pub fn read(text: &str, vhost: Option<&str>) -> Result<Opened, ReadError> {
    let json = match content(text)? {
        Content::Drawing(restored, import) => return drawing(restored, import, vhost),
        Content::Definitions(json) => json,
    };
    let mut imported = interop::import(&json, vhost)?;
    imported.report.note_byte_order_mark(text);
    Ok(imported.into())
}

impl From<Imported> for Opened {
    fn from(
        Imported {
            document,
            vhosts,
            report,
        }: Imported,
    ) -> Self {
        let (warnings, report) = (report.lines(), Some(report));
        Self {
            document,
            warnings,
            vhosts,
            report,
        }
    }
}

/// As `read` for each virtual host, in the order of `Opened::vhosts`, with the text parsed once.
#[cfg(feature = "tools")]
pub fn read_all(text: &str) -> Result<Vec<Opened>, ReadError> {
    match content(text)? {
        Content::Definitions(json) => {
            let hosts = import_all(&json, text)?.hosts.into_iter();
            hosts.map(|host| Ok(host?.into())).collect()
        }
        Content::Drawing(restored, import) => {
            let drawings: Vec<_> = import.iter().flat_map(Import::drawings).cloned().collect();
            let mut shown = drawing(restored, import, None)?;
            if drawings.is_empty() {
                return Ok(vec![shown]);
            }
            let opened = |drawing: Rc<Document>| Opened {
                document: Rc::unwrap_or_clone(drawing),
                warnings: std::mem::take(&mut shown.warnings),
                vhosts: shown.vhosts.clone(),
                report: None,
            };
            Ok(drawings.into_iter().map(opened).collect())
        }
    }
}

fn import_all(json: &Json, text: &str) -> Result<AllImported, ReadError> {
    let mut all = interop::import_all(json)?;
    if let Ok(fullest) = &mut all.hosts[all.fullest] {
        fullest.report.note_byte_order_mark(text);
    }
    Ok(all)
}

/// As `read`, with every virtual host. The fullest is the one on show.
pub fn read_whole(text: &str) -> Result<Whole, ReadError> {
    let json = match content(text)? {
        Content::Drawing(restored, import) => return Ok(Whole::Drawing(restored, import)),
        Content::Definitions(json) => json,
    };
    let all = import_all(&json, text)?;
    if let Err(error) = &all.hosts[all.fullest] {
        return Err(error.clone());
    }
    let host = |(imported, name): (Result<Imported, ReadError>, &String)| match imported {
        Ok(imported) => Host {
            report: Rc::new(imported.report),
            drawing: Ok(Rc::new(imported.document)),
        },
        Err(error) => unreadable(name, error),
    };
    let hosts = all.hosts.into_iter().zip(&*all.names).map(host);
    let mut import = Import::new(hosts.collect(), all.fullest)?;
    import.follow_reader(&json);
    Ok(Whole::Definitions(import))
}

fn unreadable(name: &str, error: ReadError) -> Host {
    let reason = format!("The virtual host {} could not be read.", code(name));
    Host {
        report: Rc::new(Report::of_name(name)),
        drawing: Err(format!("{reason} {error}")),
    }
}

impl Whole {
    /// Whether opening it would only take the user's drawing away.
    pub fn is_blank(&self) -> bool {
        match self {
            Self::Drawing(_, Some(import)) | Self::Definitions(import) => {
                let is_blank = |host: &Host| host.drawing.as_ref().is_ok_and(|it| it.is_blank());
                import.hosts().iter().all(is_blank)
            }
            Self::Drawing(restored, None) => restored.document.is_blank(),
        }
    }
}

fn content(text: &str) -> Result<Content, ReadError> {
    // JSON may well have a link in one of its strings.
    let start = text.trim_start_matches('\u{feff}').trim_start();
    if !start.starts_with('{') && link::is_link(text) {
        let restored = link::from_link(text);
        if restored.is_ok() || foreign::is_meant_as_link(start) {
            return Ok(Content::Drawing(restored?, None));
        }
    }
    let json = parse_json(text).map_err(|error| foreign::explain(start, error))?;
    if !saved::is_drawing(&json) {
        return Ok(Content::Definitions(json));
    }
    let (mut restored, import) = Import::restore(json)?;
    restored.warnings.extend(foreign::misread_bytes(text));
    Ok(Content::Drawing(restored, import))
}

fn drawing(
    restored: Restored,
    import: Option<Import>,
    vhost: Option<&str>,
) -> Result<Opened, ReadError> {
    let Restored {
        mut document,
        warnings,
    } = restored;
    let name = |drawing: &Document| drawing.settings.vhost.to_string();
    let drawings = || import.iter().flat_map(Import::drawings);
    let vhosts: Vec<String> = match import {
        Some(_) => drawings().map(|it| name(it)).collect(),
        None => vec![name(&document)],
    };
    if let Some(wanted) = vhost.filter(|wanted| *wanted != name(&document)) {
        let Some(other) = drawings().find(|it| name(it) == wanted) else {
            let own: Vec<String> = vhosts.iter().map(|name| code(name)).collect();
            let (own, wanted) = (list(&own), code(wanted));
            return Err(format!("This drawing is of the virtual host {own}, not {wanted}.").into());
        };
        document = Document::clone(other);
    }
    Ok(Opened {
        vhosts: vhosts.into(),
        document,
        warnings,
        report: None,
    })
}
