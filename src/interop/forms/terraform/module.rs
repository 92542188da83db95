//! A module as it is written: the blocks of one folder's files.

use std::collections::BTreeMap;

use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{Block, Body};

use crate::broker::Map;
use crate::interop::forms::source::{Place, Source, resolve};

#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub block: &'a Block,
    pub place: Place,
    pub text: &'a str,
}

impl<'a> Written<'a> {
    pub fn label(self, index: usize) -> &'a str {
        self.block.labels.get(index).map_or("", |it| it.as_str())
    }

    pub fn attribute(self, name: &str) -> Option<&'a Expression> {
        self.block.body.get_attribute(name).map(|it| &it.value)
    }

    /// As an expression names it: `var.x`, `rabbitmq_queue.x`, `module.x`.
    pub fn address(self) -> String {
        match self.block.ident.as_str() {
            "variable" => format!("var.{}", self.label(0)),
            "resource" => format!("{}.{}", self.label(0), self.label(1)),
            "data" => format!("data.{}.{}", self.label(0), self.label(1)),
            other => format!("{other}.{}", self.label(0)),
        }
    }
}

#[derive(Default)]
pub struct Module<'a> {
    pub folder: &'a str,
    /// In the order of the files.
    pub blocks: Vec<Written<'a>>,
    pub by_address: Map<String, Written<'a>>,
    pub locals: Map<&'a str, &'a Expression>,
}

pub type Modules<'a> = BTreeMap<&'a str, Module<'a>>;

impl<'a> Module<'a> {
    pub fn add(&mut self, file: usize, source: &'a Source, body: &'a Body) {
        self.folder = source.folder();
        for block in body.blocks() {
            if block.has_ident("locals") {
                self.locals.extend(
                    block
                        .body
                        .attributes()
                        .map(|it| (it.key.as_str(), &it.value)),
                );
                continue;
            }
            let span = block.span().unwrap_or_default();
            let written = Written {
                block,
                place: Place {
                    file,
                    line: source.line_at(span.start),
                },
                text: source.text.get(span).unwrap_or_default(),
            };
            self.blocks.push(written);
            self.by_address.insert(written.address(), written);
        }
    }

    pub fn calls(&self) -> impl Iterator<Item = Written<'a>> {
        self.blocks
            .iter()
            .copied()
            .filter(|it| it.block.has_ident("module"))
    }

    /// The module that a `module` block calls, if it is among the files.
    pub fn callee<'m>(&self, call: Written, modules: &'m Modules<'a>) -> Option<&'m Module<'a>> {
        let source = call.attribute("source")?.as_str()?;
        let folder = source
            .starts_with('.')
            .then(|| resolve(self.folder, source))?;
        modules.get(&*folder).filter(|it| it.folder != self.folder)
    }
}
