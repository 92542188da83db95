//! A drawing as definitions, as a program or as a picture.

mod definitions;
#[cfg(feature = "tools")]
mod go;
mod literal;
#[cfg(feature = "tools")]
mod mermaid;
#[cfg(test)]
mod proof;
#[cfg(feature = "tools")]
mod python;
#[cfg(feature = "tools")]
mod steps;
#[cfg(feature = "tools")]
mod svg;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use definitions::to_definitions;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    #[default]
    Definitions,
    Python,
    Go,
    Mermaid,
    Svg,
}

impl Format {
    pub const ALL: [Self; 5] = [
        Self::Definitions,
        Self::Python,
        Self::Go,
        Self::Mermaid,
        Self::Svg,
    ];

    /// What `Topology::export` calls each format that it writes.
    pub const NAMED: &[(&str, Self)] = &[
        ("definitions", Self::Definitions),
        ("python", Self::Python),
        ("go", Self::Go),
        ("mermaid", Self::Mermaid),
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
            Self::Python => python::to_python(document),
            Self::Go => go::to_go(document),
            Self::Mermaid => mermaid::to_mermaid(document),
            Self::Svg => svg::to_svg(document),
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Definitions => "definitions.json",
            Self::Python => "topology.py",
            Self::Go => "topology.go",
            Self::Mermaid => "topology.mmd",
            Self::Svg => "topology.svg",
        }
    }
}
