//! The forms that people keep a topology in, read into definitions. `docs/other-forms.md` has the
//! rules. Nothing here repairs or judges a topology: the importer does that, for every form alike.

mod budget;
mod definitions;
mod entry;
mod found;
mod json;
mod management;
mod operator;
mod recognise;
mod script;
mod source;
mod terraform;
#[cfg(test)]
mod tests;
mod unknown;
mod write;
mod yaml;

pub use entry::{Entry, Kind};
pub use found::NOT_FOUND;
pub use recognise::is_yaml;
pub use write::{to_operator, to_terraform};

use crate::document::json::{ReadError, too_large};
use crate::document::limits::FILE_BYTES;
use budget::Budget;
use found::Found;
use recognise::Form;
use source::{Origin, Source};

pub struct Converted {
    /// Every virtual host, without users, permissions or addresses.
    pub definitions: String,
    /// What could not be worked out, each as `file:line: sentence`.
    pub notes: Vec<String>,
    /// What the definitions hold, and where each is written.
    pub entries: Vec<Entry>,
}

/// Reads files, each a name and its text, as one topology.
pub fn convert(files: &[(&str, &str)]) -> Result<Converted, ReadError> {
    let bytes = files.iter().map(|(_, text)| text.len()).sum();
    if bytes > FILE_BYTES {
        return Err(too_large());
    }
    let sources: Vec<_> = files.iter().map(Source::new).collect();
    let budget = Budget::new(bytes);
    let mut found = Found::new(&sources, &budget);
    let forms: Vec<_> = sources
        .iter()
        .map(|it| recognise::form(it, files.len()))
        .collect();
    let files_of = |form| -> Vec<usize> {
        (0..forms.len())
            .filter(|file| forms[*file] == form)
            .collect()
    };

    // These two come first, because they may take in other files as their data.
    terraform::read(&files_of(Form::Terraform), &mut found)?;
    script::read(&files_of(Form::Script), &mut found)?;
    for (file, source) in sources.iter().enumerate() {
        let origin = Origin::start_of(file);
        match forms[file] {
            _ if source.is_taken() => {}
            Form::Json => json::read_file(file, &mut found)?,
            Form::Yaml => yaml::read(&source.text, origin, &mut found)?,
            Form::Unread(name) => found.unread(name, origin.place),
            Form::Terraform | Form::Script | Form::Other => {}
        }
    }
    found.finish()
}
