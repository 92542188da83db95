//! `window.playground`: the page, for scripts.

use js_sys::{Object, Reflect};
use serde_json::json;
use wasm_bindgen::prelude::*;

use super::broker::{from_js, to_js};
use super::topology::Topology;
use crate::api;
use crate::document::Document;
use crate::editor::Action;
use crate::ui::{self, Handle};

type Method = fn(&Handle, JsValue) -> Result<JsValue, JsError>;

/// Shows the page. The classes are passed in because wasm cannot name its own exports.
#[wasm_bindgen(js_name = startPage, skip_typescript)]
pub async fn start_page(broker: JsValue, topology: JsValue) -> Result<(), JsValue> {
    let handle = ui::start().await;
    let playground = Object::new();
    Reflect::set(&playground, &"Broker".into(), &broker)?;
    Reflect::set(&playground, &"Topology".into(), &topology)?;
    let methods: [(&str, Method); 4] = [
        ("open", open),
        ("topology", drawn),
        ("publish", publish),
        ("queues", queues),
    ];
    for (name, method) in methods {
        let handle = handle.clone();
        let method = Closure::<dyn Fn(JsValue) -> Result<JsValue, JsError>>::new(move |value| {
            method(&handle, value)
        });
        Reflect::set(&playground, &name.into(), &method.into_js_value())?;
    }
    Reflect::set(&js_sys::global(), &"playground".into(), &playground).map(drop)
}

fn open(handle: &Handle, text: JsValue) -> Result<JsValue, JsError> {
    let text = text
        .as_string()
        .ok_or_else(|| JsError::new("playground.open takes text."))?;
    let opened = api::read_whole(&text).map_err(|error| JsError::new(&error.to_string()))?;
    ui::show_at_once(handle, opened);
    Ok(JsValue::UNDEFINED)
}

fn drawn(handle: &Handle, _: JsValue) -> Result<JsValue, JsError> {
    let editor = handle.editor();
    let drawn = Document {
        exercise: handle.shared_document().exercise.clone(),
        ..Document::clone(editor.own_document())
    };
    let report = editor.import().map(|it| it.report().clone());
    Ok(Topology::from_document(drawn.into(), report).into())
}

fn publish(handle: &Handle, message: JsValue) -> Result<JsValue, JsError> {
    let draft = api::read_draft(&from_js(&message)?)?;
    let outcome = handle.attempt(Action::Publish(draft));
    outcome
        .map(|()| JsValue::UNDEFINED)
        .map_err(|reason| JsError::new(&reason))
}

fn queues(handle: &Handle, _: JsValue) -> Result<JsValue, JsError> {
    let editor = handle.editor();
    let queues = editor.document().queues().map(|(id, node, _)| {
        let view = editor.running().queue(id);
        json!({ "name": &*node.name, "enqueued": view.enqueued, "ready": view.ready, "unacked": view.unacked })
    });
    to_js(&queues.collect())
}
