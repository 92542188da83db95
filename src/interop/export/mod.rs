//! A drawing as definitions, as a program or as a picture.

mod cautions;
#[cfg(feature = "tools")]
mod code;
mod definitions;
mod language;
mod literal;
#[cfg(feature = "tools")]
mod mermaid;
mod sequence;
#[cfg(feature = "tools")]
mod sequence_diagram;
#[cfg(feature = "tools")]
mod svg;
#[cfg(test)]
mod tests;
#[cfg(feature = "tools")]
mod whole_labels;

use serde::{Deserialize, Serialize};

pub use cautions::cautions;
#[cfg(feature = "tools")]
pub use code::to_listing;
pub use definitions::{all_definitions, to_definitions};
pub use language::Language;
#[cfg(feature = "tools")]
pub(super) use literal::is_unprintable;
pub use sequence::{Arrow, Sequence, Stroke};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    #[default]
    Definitions,
    Code(Language),
    Mermaid,
    Svg,
    Terraform,
    Operator,
}

impl Format {
    pub const ALL: [Self; 9] = [
        Self::Definitions,
        Self::Terraform,
        Self::Operator,
        Self::Code(Language::Python),
        Self::Code(Language::JavaScript),
        Self::Code(Language::Java),
        Self::Code(Language::Go),
        Self::Mermaid,
        Self::Svg,
    ];

    /// What `Topology::export` calls each format that it writes.
    pub const NAMED: &[(&str, Self)] = &[
        ("definitions", Self::Definitions),
        ("python", Self::Code(Language::Python)),
        ("javascript", Self::Code(Language::JavaScript)),
        ("java", Self::Code(Language::Java)),
        ("go", Self::Code(Language::Go)),
        ("mermaid", Self::Mermaid),
        ("terraform", Self::Terraform),
        ("operator", Self::Operator),
    ];

    /// In any letter case. The error lists the names.
    pub fn from_name(name: &str) -> Result<Self, String> {
        let mut named = Self::NAMED.iter();
        let found = named.find(|it| it.0.eq_ignore_ascii_case(name.trim()));
        found.map(|it| it.1).ok_or_else(|| {
            let names: Vec<&str> = Self::NAMED.iter().map(|it| it.0).collect();
            let (name, names) = (crate::document::code(name), names.join("`, `"));
            format!("There is no format {name}. The formats are `{names}`.")
        })
    }

    /// The page's own wasm has only `to_definitions`, and asks the tools module for the rest.
    #[cfg(feature = "tools")]
    pub fn write(self, document: &crate::document::Document) -> String {
        match self {
            Self::Definitions => to_definitions(document),
            Self::Code(language) => code::to_code(document, language),
            Self::Mermaid => mermaid::to_mermaid(document),
            Self::Svg => svg::to_svg(document),
            Self::Terraform => super::forms::to_terraform(&[document]),
            Self::Operator => super::forms::to_operator(&[document]),
        }
    }

    pub fn holds_several_vhosts(self) -> bool {
        matches!(self, Self::Definitions | Self::Terraform | Self::Operator)
    }

    /// One file for all, if the format can hold several virtual hosts, and otherwise one for each.
    #[cfg(feature = "tools")]
    pub fn write_all(self, documents: &[&crate::document::Document]) -> Vec<String> {
        match self {
            Self::Definitions => vec![all_definitions(documents)],
            Self::Terraform => vec![super::forms::to_terraform(documents)],
            Self::Operator => vec![super::forms::to_operator(documents)],
            _ => documents.iter().map(|it| self.write(it)).collect(),
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Definitions => "definitions.json",
            Self::Code(language) => language.file_name(),
            Self::Mermaid => "topology.mmd",
            Self::Svg => "topology.svg",
            Self::Terraform => "topology.tf",
            Self::Operator => "topology.yaml",
        }
    }
}
