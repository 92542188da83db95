//! A message that was pasted from a real broker, and the way that it came.

use serde_json::Value as Json;

use super::{Editor, Panel};
use crate::api::read_draft;
use crate::broker::{Destination, Routes, Routing};
use crate::document::{Draft, Id, code, exchange_name};

pub struct Story {
    /// As it was first published, if it has died since.
    pub original: Option<Draft>,
    /// Oldest first.
    pub steps: Vec<Step>,
    /// What the pasted text could not say.
    pub notes: Vec<String>,
}

pub struct Step {
    pub text: String,
    pub message: Draft,
    /// Where it died. The last step has none: the text does not say which queue it was read from.
    pub queue: Option<String>,
}

impl Story {
    pub fn is_of(&self, draft: &Draft) -> bool {
        self.steps.last().is_some_and(|last| last.message == *draft)
    }
}

impl Step {
    /// How the drawing routes it: to the queue where it died, and to no other.
    pub fn routing(&self, routes: &Routes) -> Option<Routing> {
        let mut routing = routes.route(&self.message.to_message(1)).ok()?;
        let Some(name) = &self.queue else {
            return Some(routing);
        };
        routing
            .queues
            .retain(|queue| *routes.queue(*queue).name == **name);
        let mut wanted = routing
            .queues
            .first()
            .map(|queue| Destination::Queue(*queue));
        routing.hops.reverse();
        routing.hops.retain(|hop| {
            let leads_there = hop.first && Some(hop.to) == wanted;
            if leads_there {
                wanted = Some(Destination::Exchange(hop.from));
            }
            leads_there
        });
        Some(routing)
    }

    /// Where the drawing tells another story than the message.
    pub fn mismatch(&self, routes: &Routes) -> Option<String> {
        let exchange = &self.message.exchange;
        if routes.find_exchange(exchange).is_none() {
            return Some(format!(
                "The drawing has no exchange {}.",
                exchange_name(exchange)
            ));
        }
        let is_lost = self.routing(routes).is_none_or(|it| it.queues.is_empty());
        let target = self.queue.as_deref().map_or("any queue".into(), code);
        is_lost.then(|| format!("The drawing does not route it to {target}."))
    }
}

impl Editor {
    /// Takes what `interop::message` has read.
    pub(super) fn tell(&mut self, read: &Json) -> Result<(), String> {
        let draft = |json| read_draft(json).map_err(|error| error.to_string());
        let items = |list: &str| read[list].as_array().into_iter().flatten();
        let text = |json: &Json| json.as_str().map(String::from);
        let mut story = Story {
            original: draft(&read["original"]).ok(),
            steps: Vec::new(),
            notes: items("notes").filter_map(text).collect(),
        };
        for step in items("steps") {
            story.steps.push(Step {
                text: text(&step["text"]).unwrap_or_default(),
                message: draft(&step["message"])?,
                queue: text(&step["queue"]),
            });
        }
        (self.composer.draft, self.composer.previewing) = (draft(&read["message"])?, false);
        self.screen.show(Panel::Why);
        (self.screen.dialog, self.screen.notice, self.screen.message) = (None, None, None);
        let document = self.document();
        let ends = |step: &Step| {
            let queue = step.queue.as_ref().and_then(|it| document.queue_named(it));
            [document.exchange_named(&step.message.exchange), queue]
        };
        let places: Vec<Id> = story.steps.iter().flat_map(ends).flatten().collect();
        self.canvas.reveal(&self.sim, &places);
        self.screen.story = Some(story);
        Ok(())
    }
}
