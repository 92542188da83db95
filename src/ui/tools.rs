//! Runs a tool in a Web Worker, which loads the tools module when it first starts.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Array;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::prelude::*;

use crate::tools::Request;

const NOT_LOADED: &str =
    "The tools for this could not be loaded. Check the connection, and try again.";

/// The tool's text, or a sentence for the user.
pub type Answer = Result<String, String>;

thread_local! {
    static IDLE: Cell<Option<Worker>> = const { Cell::new(None) };
}

/// A request under way, with a worker to itself. Dropping it ends the worker, and no answer comes.
pub struct Job {
    busy: Rc<Cell<Option<Worker>>>,
    _listener: Closure<dyn Fn(MessageEvent)>,
}

impl Job {
    pub fn start(request: &Request, done: Callback<Answer>) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let start = || Worker::new_with_options("tools/worker.js", &options).ok();
        let Some(worker) = IDLE.take().or_else(start) else {
            done.emit(Err(NOT_LOADED.into()));
            return None;
        };
        let busy = Rc::new(Cell::new(Some(worker.clone())));
        let own = busy.clone();
        let listener = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            // An error event has no data, and a worker that could not load its wasm sends none.
            let reply: Array = event.data().dyn_into().unwrap_or_default();
            let answer = match reply.get(0).as_string() {
                Some(text) => Ok(text),
                None => Err(reply.get(1).as_string().unwrap_or(NOT_LOADED.into())),
            };
            // A failure may have left the wasm unusable, so only a success is a reason to keep it.
            end(if answer.is_ok() {
                IDLE.replace(own.take())
            } else {
                own.take()
            });
            done.emit(answer);
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        let request = serde_wasm_bindgen::to_value(request).ok();
        _ = worker.post_message(&request.expect("a request is plain data"));
        Some(Self {
            busy,
            _listener: listener,
        })
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        end(self.busy.take());
    }
}

/// The latest answer that has come. The request is made again whenever `subject` changes.
#[hook]
pub fn use_tool<S, R>(subject: S, request: R) -> Option<Shared>
where
    S: PartialEq + 'static,
    R: FnOnce() -> Request,
{
    let answer = use_state(|| None);
    let setter = answer.setter();
    let done = move |answer| setter.set(Some(Shared(Rc::new(answer))));
    use_memo(subject, |_| Job::start(&request(), done.into()));
    (*answer).clone()
}

/// An answer that equals only itself, so that comparing two is quick.
#[derive(Clone)]
pub struct Shared(Rc<Answer>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl std::ops::Deref for Shared {
    type Target = Answer;

    fn deref(&self) -> &Answer {
        &self.0
    }
}

fn end(worker: Option<Worker>) {
    if let Some(worker) = worker {
        worker.set_onerror(None);
        worker.terminate();
    }
}
