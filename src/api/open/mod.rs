//! Any text that holds a topology, as a document.

mod foreign;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use serde_json::Value as Json;

use crate::document::json::{ReadError, parse_json};
use crate::document::saved::{self, Restored};
use crate::document::{Document, code, link, list};
use crate::interop::{self, Host, Import, Imported, Report};

/// One virtual host.
pub struct Opened {
    pub document: Document,
    /// What was repaired or, for definitions, the lines of the report.
    pub warnings: Vec<String>,
    pub vhosts: Vec<String>,
    /// Only definitions have one.
    pub report: Option<Report>,
}

/// All that a text holds, as the page opens it.
pub enum Whole {
    /// With the import that it was saved as part of.
    Drawing(Restored, Option<Import>),
    /// Not laid out yet.
    Definitions(Import),
}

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
    let Imported {
        document,
        vhosts,
        report,
    } = interop::import(&json, vhost)?;
    Ok(Opened {
        document,
        warnings: report.lines(),
        vhosts,
        report: Some(report),
    })
}

/// As `read`, with every virtual host. The fullest is the one on show.
pub fn read_whole(text: &str) -> Result<Whole, ReadError> {
    let json = match content(text)? {
        Content::Drawing(restored, import) => return Ok(Whole::Drawing(restored, import)),
        Content::Definitions(json) => json,
    };
    let host = |imported: Imported| Host {
        report: Rc::new(imported.report),
        drawing: Ok(Rc::new(imported.document)),
    };
    let mut fullest = interop::import(&json, None)?;
    let names = std::mem::take(&mut fullest.vhosts);
    let shown = names.iter().position(|name| *name == fullest.report.vhost);
    let fullest = host(fullest);
    let hosts = names
        .iter()
        .map(|name| match *name == fullest.report.vhost {
            true => fullest.clone(),
            false => {
                interop::import(&json, Some(name)).map_or_else(|it| unreadable(name, it), host)
            }
        });
    Import::new(hosts.collect(), shown.unwrap_or(0)).map(Whole::Definitions)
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
        vhosts,
        document,
        warnings,
        report: None,
    })
}
