//! Takes out of two imports the differences that only come from how each was read.

use std::borrow::Cow;
use std::rc::Rc;

use super::Topology;
use crate::broker::Set;
use crate::document::{Document, Id};
use crate::interop::number_alike;

impl Topology {
    pub(super) fn comparable<'a>(&'a self, newer: &'a Self) -> [Cow<'a, Self>; 2] {
        let mut sides = [Cow::Borrowed(self), Cow::Borrowed(newer)];
        if !self.removed().is_empty() && !newer.removed().is_empty() {
            number_alike(sides[1].to_mut().edit(), newer.removed(), self.removed());
        }
        for (side, other) in sides.iter_mut().zip([newer, self]) {
            let passing = side.queues_of_clients();
            if !passing.is_empty() {
                side.to_mut().edit().remove(&passing);
            }
            if side
                .report
                .as_ref()
                .is_some_and(|it| !it.guessed.is_empty())
            {
                side.to_mut().correct_guesses(&other.document);
            }
        }
        sides
    }

    fn edit(&mut self) -> &mut Document {
        self.declared.take();
        Rc::make_mut(&mut self.document)
    }

    /// An export has those that were there at that moment, or only their bindings, or neither.
    fn queues_of_clients(&self) -> Set<Id> {
        let queues = self.document.queues().filter(|_| self.report.is_some());
        let passing = queues.filter(|(.., it)| it.exclusive || it.server_named);
        passing.map(|(id, ..)| id).collect()
    }

    /// An internal exchange that an export leaves out is taken to be as the other side declares it.
    fn correct_guesses(&mut self, other: &Document) {
        let (report, before) = (self.report.clone(), self.document.clone());
        let (own, theirs) = (before.exchange_ids(), other.exchange_ids());
        for name in report.iter().flat_map(|it| &it.guessed) {
            let declared = theirs.get(&**name).map(|id| &other.nodes[id]);
            let declared = declared.filter(|it| it.exchange().is_some_and(|it| it.internal));
            if let Some((declared, id)) = declared.zip(own.get(&**name))
                && let Some(node) = self.edit().node_mut(*id)
            {
                node.kind = declared.kind.clone();
            }
        }
    }
}
