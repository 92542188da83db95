//! The teacher's side: making a lesson, its links, and the mark sheet. The tools module does the
//! work, and these views only show its replies.

pub mod author;
mod form;
pub mod links;
pub mod marks;

use serde_json::Value as Json;
use yew::Callback;

use crate::document::json::{object, parse_json};
use crate::tools::Request;
use crate::ui::tools::{Answer, Job};

type Reply = Result<Json, String>;

/// Starts one of the jobs of `lesson::teacher`.
fn ask(job: &str, about: Json, done: Callback<Reply>) -> Option<Job> {
    let read = |answer: Answer| parse_json(&answer?).map_err(|error| error.0);
    let request = Request::Teach(object(vec![(job, about)]).to_string());
    Job::start(&request, done.reform(read))
}
