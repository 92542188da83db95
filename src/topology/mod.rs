//! A drawing declared on a broker, and what the broker refused of it. No time passes here.

mod commands;
mod declarations;

use std::rc::Rc;

pub use declarations::{Declarations, declares_alike, why_deleted};

use crate::broker::{Broker, Map, Routes};
use crate::document::{Document, Id};

/// Why something that is drawn is not on the broker.
#[derive(Clone, Debug, PartialEq)]
pub struct Ghost {
    pub reason: String,
    /// The broker deleted it, and would take it back as it is.
    pub redeclarable: bool,
}

/// A drawing's exchanges, queues, bindings and policies on a broker of their own.
pub struct Declared {
    pub broker: Broker,
    pub ghosts: Map<Id, Ghost>,
}

impl Declared {
    pub fn routes(&self) -> &Rc<Routes> {
        self.broker.routes()
    }
}

pub fn declare(document: &Document) -> Declared {
    let mut broker = Broker::new(document.settings.dialect);
    let mut declarations = Declarations::default();
    declarations.follow(&mut broker, &Document::default(), document);
    let ghosts = declarations.ghosts;
    Declared { broker, ghosts }
}
