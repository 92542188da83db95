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

/// The kind of broker and vhost that the drawing asks for.
pub fn empty_broker(document: &Document) -> Broker {
    Broker::with_default_type(
        document.settings.dialect,
        document.settings.default_queue_type,
    )
}

pub fn declare(document: &Document) -> Declared {
    let mut broker = empty_broker(document);
    let mut declarations = Declarations::default();
    declarations.follow(&mut broker, &Document::default(), document);
    let ghosts = declarations.ghosts;
    Declared { broker, ghosts }
}
