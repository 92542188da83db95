//! `Topology::test`, and what it answers with.

use serde::Serialize;
use serde_json::Value as Json;

use super::Topology;
use crate::analysis::expect::verdict;
use crate::api::{Error, step};
use crate::broker::{Message, Text};
use crate::document::code;
use crate::document::saved::{ReadError, expectations};
use crate::explain;
use crate::interop::hide_in;

/// Failures past these are named without their cause, which takes a look at the whole topology.
const EXPLAINED: usize = 50;

/// Whether one expectation holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// Whether the message reaches exactly the expected queues.
    pub passed: bool,
    /// What the message does and, if that is wrong, why. Names and keys are in backticks.
    pub reason: String,
}

impl Topology {
    /// Tests each of a JSON list of expectations or, without one, those pinned in the drawing.
    /// An expectation is a message with `reaches`, the names of exactly the queues that get it.
    ///
    /// # Errors
    ///
    /// It is not a list, or an expectation is malformed.
    pub fn test(&self, expectations: Option<&Json>) -> Result<Vec<TestResult>, Error> {
        let mut cases = match expectations {
            Some(list) => read(list).map_err(Error::unreadable)?,
            None => {
                let pinned = self.document.expectations.iter();
                pinned
                    .map(|it| (it.message.to_message(1), it.reaches.clone()))
                    .collect()
            }
        };
        for (message, _) in &mut cases {
            hide_in(message, self.removed());
        }
        let (routes, mut failures) = (self.declared().routes(), 0);
        let results = cases.iter().map(|(message, reaches)| {
            let mut found = verdict(routes, message, reaches);
            failures += usize::from(!found.passed);
            if let Some(queue) = found.surprise.filter(|_| failures <= EXPLAINED) {
                found.reason += " ";
                found.reason += &self.cause(message, &queue);
            }
            TestResult {
                passed: found.passed,
                reason: found.reason,
            }
        });
        Ok(results.collect())
    }

    /// Why a message reaches one queue, or misses it.
    pub(crate) fn cause(&self, message: &Message, queue: &str) -> String {
        let routes = self.declared().routes();
        let routing = match routes.route(message) {
            Ok(routing) => routing,
            Err(refusal) => return refusal.reason,
        };
        let Some(queue) = routes.find_queue(queue) else {
            return format!("The broker has no queue {}.", code(queue));
        };
        let mut why = explain::why(routes, message, &routing);
        why.ghosts = explain::Ghosts::new(&self.document, &self.declared().ghosts);
        why.reason(queue).sentence()
    }
}

fn read(list: &Json) -> Result<Vec<(Message, Vec<Text>)>, ReadError> {
    let list = list.as_array().ok_or("The expectations must be a list.")?;
    let one = |json: &Json| {
        let fields = &mut step::fields(json, "It")?;
        if json.get("key").is_some() && json.get("routing_key").is_none() {
            return Err(fields.must_be("key", "spelt `routing_key`"));
        }
        Ok((step::message(fields, 1)?, expectations::reaches(fields)?))
    };
    let placed = |(index, json)| {
        let placed = |error: ReadError| format!("Expectation {}: {error}", index + 1).into();
        one(json).map_err(placed)
    };
    list.iter().enumerate().map(placed).collect()
}
