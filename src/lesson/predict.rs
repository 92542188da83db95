//! Questions whose answer is a set of nodes. The simulation supplies the truth, not the lesson.

use std::rc::Rc;

use super::Script;
use super::grade::tally;
use super::read::text;
use crate::broker::{Map, Text};
use crate::document::saved::{Fields, ReadError};
use crate::document::{Document, Id, Node, count};
use crate::explain;
use crate::order::Order;
use crate::sim::Sim;

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub ask: Ask,
    pub script: Script,
    /// By node name, the author's words in place of the playground's.
    pub reasons: Vec<(Text, Text)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    /// The queues that a message ever enters.
    Reached,
    /// The queues that hold one at the end.
    Holding,
    /// The consumers that get one.
    Received,
}

/// What happened at one node that could have been marked.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub id: Id,
    pub name: Text,
    pub marked: bool,
    pub happened: bool,
    pub reason: String,
}

impl Outcome {
    pub fn is_right(&self) -> bool {
        self.marked == self.happened
    }
}

impl Ask {
    pub fn prompt(self) -> &'static str {
        match self {
            Self::Reached => "Mark every queue that it will reach",
            Self::Holding => "Mark every queue that will hold a message at the end",
            Self::Received => "Mark every consumer that will get a message",
        }
    }

    pub fn verdict(self, happened: bool) -> &'static str {
        match (self, happened) {
            (Self::Reached, true) => "is reached",
            (Self::Reached, false) => "is not reached",
            (Self::Holding, true) => "holds a message",
            (Self::Holding, false) => "holds nothing",
            (Self::Received, true) => "gets a message",
            (Self::Received, false) => "gets nothing",
        }
    }

    pub fn is_about(self, node: &Node) -> bool {
        match self {
            Self::Received => node.consumer().is_some(),
            _ => node.queue().is_some(),
        }
    }
}

impl Question {
    pub(super) fn read(fields: &mut Fields) -> Result<Self, ReadError> {
        let mut reasons = Vec::new();
        if let Some(json) = fields.get("reasons") {
            let expected = || fields.must_be("reasons", "an object of names and sentences");
            for (name, json) in json.as_object().ok_or_else(expected)? {
                reasons.push((name.as_str().into(), text(fields, "reasons", json)?));
            }
        }
        fields.required("script")?;
        Ok(Self {
            ask: match fields.word("ask", &["reached", "holding", "received"])? {
                Some("holding") => Ask::Holding,
                Some("received") => Ask::Received,
                _ => Ask::Reached,
            },
            script: Script::read(fields)?,
            reasons,
        })
    }

    /// The nodes that can be marked, from the top of the drawing down.
    pub fn choices<'a>(&self, drawing: &'a Document) -> Vec<(Id, &'a Node)> {
        let nodes = drawing.nodes.iter().map(|(id, node)| (*id, &**node));
        let mut choices: Vec<_> = nodes.filter(|(_, node)| self.ask.is_about(node)).collect();
        choices.order_by_score(|(_, node)| node.at.y);
        choices
    }

    pub fn judge(&self, drawing: &Rc<Document>, marked: &[Text]) -> Result<Vec<Outcome>, String> {
        let sim = self.script.run(drawing, None)?;
        let mut routing = self.routing_reasons(drawing);
        let outcome = |(id, node): (Id, &Node)| {
            let (happened, counted) = self.happened(&sim, id);
            let given = self.reasons.iter().find(|(name, _)| *name == node.name);
            // A queue that routing misses can still be reached later, by a dead letter.
            let routed = routing.remove(&node.name);
            let routed = routed.filter(|(reached, _)| *reached == happened);
            Outcome {
                id,
                name: node.name.clone(),
                marked: marked.contains(&node.name),
                happened,
                reason: match (given, routed) {
                    (Some((_, reason)), _) => reason.to_string(),
                    (None, Some((_, reason))) => reason,
                    (None, None) => counted,
                },
            }
        };
        Ok(self.choices(drawing).into_iter().map(outcome).collect())
    }

    fn happened(&self, sim: &Sim, id: Id) -> (bool, String) {
        let (name, verb) = match self.ask {
            Ask::Reached => ("enqueued", "took in"),
            Ask::Holding => ("held", "ends with"),
            Ask::Received => ("received", "received"),
        };
        let number = tally(sim, name, id);
        let said = format!("It {verb} {}.", count(number, "message"));
        (number > 0, said)
    }

    fn routing_reasons(&self, drawing: &Document) -> Map<Text, (bool, String)> {
        let mut found = Map::default();
        if let (Ask::Reached, Some(draft)) = (self.ask, self.script.only_message()) {
            let broker = crate::topology::declare(drawing).broker;
            let message = draft.to_message(1);
            if let Ok(routing) = broker.routes().route(&message) {
                for queue in explain::reasons(&explain::why(broker.routes(), &message, &routing)) {
                    found.insert(queue.queue, (queue.reached, queue.reason));
                }
            }
        }
        found
    }
}
