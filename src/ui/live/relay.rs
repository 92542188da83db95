//! Asks the command, on the page's own origin, under the key in the address that it printed.

use std::rc::Rc;

use gloo::net::http::Request;
use gloo::timers::future::TimeoutFuture;
use gloo::utils::{document, window};
use serde_json::Value as Json;
use wasm_bindgen_futures::spawn_local;

use crate::document::json::parse_json;
use crate::editor::{Action, Live};
use crate::ui::{Handle, interop, storage};

const TICK_MS: u32 = 500;
/// Between one answer and the next question.
const TICKS_BETWEEN: u32 = 6;
/// In session storage, the key under which this tab has opened a broker.
const OPENED: &str = "amqp-playground.broker";
const GONE: &str = "The `amqp-playground` command has stopped.";

/// Only a page that the command serves has a relay.
fn key() -> Option<String> {
    document()
        .query_selector("meta[name=amqp-playground-command]")
        .ok()??;
    let query = window().location().search().ok()?;
    let key = query
        .split(['?', '&'])
        .find_map(|it| it.strip_prefix("broker="))?;
    Some(key.replace(|it: char| !it.is_ascii_hexdigit() && it != '-', ""))
}

async fn ask(what: &str, vhost: &str) -> Result<Json, String> {
    let vhost = String::from(js_sys::encode_uri_component(vhost));
    let path = format!("broker/{}/{what}?vhost={vhost}", key().unwrap_or_default());
    let response = Request::get(&path).send().await.map_err(|_| GONE)?;
    let json = parse_json(&response.text().await.map_err(|_| GONE)?).map_err(|_| GONE)?;
    match json["error"].as_str() {
        Some(reason) => Err(reason.into()),
        None => Ok(json),
    }
}

/// Opens the broker's topology, unless a reload has brought back a copy of it, and keeps asking.
pub fn connect(handle: &Handle) {
    if key().is_none() {
        return;
    }
    let handle = handle.clone();
    spawn_local(async move {
        let mut live = Live::default();
        let mut wait = 0;
        loop {
            let vhost = handle.editor().live_vhost().map(String::from);
            let is_due = wait == 0 || vhost.as_deref().is_some_and(|it| it != &*live.vhost);
            if is_due && !document().hidden() || live.broker.is_empty() && wait == 0 {
                refresh(&handle, &mut live, vhost).await;
                wait = TICKS_BETWEEN;
            }
            wait = wait.saturating_sub(1);
            TimeoutFuture::new(TICK_MS).await;
        }
    });
}

async fn refresh(handle: &Handle, live: &mut Live, vhost: Option<String>) {
    let mut opens = false;
    let outcome = match vhost {
        Some(vhost) => {
            if *live.vhost != *vhost {
                (live.vhost, live.figures) = (vhost.as_str().into(), Rc::default());
            }
            ask("figures", &vhost)
                .await
                .map(|it| live.figures = Rc::new(it))
        }
        None => ask("name", "").await.map(|name| {
            opens = live.broker.is_empty();
            live.broker = name.as_str().unwrap_or_default().into();
        }),
    };
    live.problem = outcome.err().map(Into::into);
    handle.send(Action::Live(live.clone()));
    if opens && !is_reload() {
        open(handle);
    }
}

fn is_reload() -> bool {
    storage::session().is_some_and(|tab| {
        let before = tab.get_item(OPENED).ok().flatten();
        _ = tab.set_item(OPENED, &key().unwrap_or_default());
        before == key()
    })
}

/// Reads the topology afresh, as a new import.
pub(super) fn open(handle: &Handle) {
    let handle = handle.clone();
    let vhost = handle.editor().live_vhost().map(String::from);
    spawn_local(async move {
        let turn = interop::begin(&handle);
        match ask("topology", &vhost.unwrap_or_default()).await {
            Ok(read) => {
                let text = |field: &str| read[field].as_str().unwrap_or_default().to_string();
                interop::finish(&handle, turn, text("name"), Ok(text("definitions")));
            }
            Err(reason) => interop::finish(&handle, turn, String::new(), Err(reason)),
        }
    });
}

pub(super) fn take_consumers(handle: &Handle) {
    let handle = handle.clone();
    let vhost = handle.editor().live_vhost().map(String::from);
    spawn_local(async move {
        match ask("consumers", vhost.as_deref().unwrap_or_default()).await {
            _ if handle.editor().live_vhost() != vhost.as_deref() => {}
            Ok(listed) => handle.send(Action::TakeConsumers(listed)),
            Err(reason) => handle.complain(reason),
        }
    });
}
