//! Pinning where a message goes, and saying so when an edit sends it elsewhere.

use super::{Editor, Notice};
use crate::analysis::expect::{Verdict, depends_on_chance, verdict};
use crate::broker::{Message, Routes, Routing, Text};
use crate::document::{Document, Draft, Expectation, count, limits};
use crate::order::Order;

const BREAKS: &str = "That breaks ";

/// That this message goes where it went. Only what routing reads of it is kept.
pub fn expectation(routes: &Routes, message: &Message, routing: &Routing) -> Expectation {
    let names = routing
        .queues
        .iter()
        .map(|id| routes.queue(*id).name.clone());
    let mut reaches: Vec<Text> = names.collect();
    reaches.order();
    let message = Draft {
        exchange: message.exchange.clone(),
        routing_key: message.routing_key.clone(),
        headers: message.headers.clone(),
        correlation_id: message.extra.correlation_id.clone(),
        ..Draft::default()
    };
    Expectation { message, reaches }
}

impl Editor {
    /// One for each of the drawing's expectations.
    pub fn verdicts(&self) -> &[Verdict] {
        self.verdicts.get_or_init(|| {
            let judge =
                |it: &Expectation| verdict(self.routes(), &it.message.to_message(1), &it.reaches);
            self.document().expectations.iter().map(judge).collect()
        })
    }

    /// The expectation for this message that would hold now. Nothing if a broker refuses it.
    pub fn as_it_goes(&self, draft: &Draft) -> Option<Expectation> {
        let message = draft.to_message(1);
        let routing = self.routes().route(&message).ok()?;
        Some(expectation(self.routes(), &message, &routing))
    }

    /// It takes the place of one for the same message.
    pub(super) fn pin(&self, document: &mut Document, new: Expectation) -> Result<(), String> {
        if depends_on_chance(self.routes(), &new.message.to_message(1)) {
            return Err(
                "This message can go elsewhere each time, so there is nothing to pin.".into(),
            );
        }
        let pinned = &mut document.expectations;
        match pinned.iter().position(|it| it.message == new.message) {
            Some(place) => pinned[place] = new,
            None if pinned.len() < limits::EXPECTATIONS => pinned.push(new),
            None => {
                let most = count(limits::EXPECTATIONS as u64, "expectation");
                return Err(format!("A drawing keeps at most {most}."));
            }
        }
        Ok(())
    }

    /// Names what the edit from `before` broke. `earlier` are the verdicts on that drawing.
    pub(super) fn notice_broken(&mut self, before: &Document, earlier: &[Verdict]) {
        let same_ones = before.expectations.len() == self.document().expectations.len();
        let pairs = earlier.iter().zip(self.verdicts()).filter(|_| same_ones);
        let mut broken = pairs.filter(|(was, is)| was.passed && !is.passed);
        let notice = broken.next().map(|(_, first)| {
            let what = match broken.count() {
                0 => "an expectation".into(),
                others => count(others as u64 + 1, "expectation") + ", which Check lists",
            };
            Notice::problem(format!("{BREAKS}{what}. {}", first.reason))
        });
        if notice.is_some() {
            self.screen.notice = notice;
        } else if earlier != self.verdicts() {
            self.screen.notice.take_if(|it| it.text.starts_with(BREAKS));
        }
    }
}
