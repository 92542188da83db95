//! A bound on work whose size is a product, such as messages times the queues that each reaches.

use std::cell::Cell;

use super::{Message, Refusal, Routes, Routing};

/// One unit is about one hop of a routing.
pub struct Budget {
    left: Cell<usize>,
}

impl Budget {
    pub fn new(units: usize) -> Self {
        let left = Cell::new(units);
        Self { left }
    }

    pub fn is_spent(&self) -> bool {
        self.left.get() == 0
    }

    /// Whether the work may go ahead.
    pub fn spend(&self, units: usize) -> bool {
        self.left.replace(self.left.get().saturating_sub(units)) > 0
    }

    /// Nothing once the budget is spent.
    pub fn route(&self, routes: &Routes, message: &Message) -> Option<Result<Routing, Refusal>> {
        let routing = self.spend(1).then(|| routes.route(message))?;
        self.spend(routing.as_ref().map_or(0, Routing::cost));
        Some(routing)
    }
}
