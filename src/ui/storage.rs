//! The browser's local storage, which may be full or blocked, and the user's preferences.

use gloo::utils::{document_element, window};
use web_sys::Storage;

use crate::editor::recent::Store;

const THEME: &str = "amqp-playground.theme";

fn local() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

/// What belongs to this tab alone.
pub fn session() -> Option<Storage> {
    window().session_storage().ok().flatten()
}

pub fn read(key: &str) -> Option<String> {
    local()?.get_item(key).ok().flatten()
}

/// False if storage is full or blocked.
pub fn write(key: &str, value: &str) -> bool {
    local().is_some_and(|storage| storage.set_item(key, value).is_ok())
}

pub struct LocalStorage;

impl Store for LocalStorage {
    fn keys(&self) -> Vec<String> {
        let Some(storage) = local() else {
            return Vec::new();
        };
        let places = 0..storage.length().unwrap_or(0);
        places
            .filter_map(|place| storage.key(place).ok().flatten())
            .collect()
    }

    fn read(&self, key: &str) -> Option<String> {
        read(key)
    }

    fn write(&self, key: &str, value: &str) -> bool {
        write(key, value)
    }

    fn remove(&self, key: &str) {
        _ = local().map(|storage| storage.remove_item(key));
    }
}

pub fn prefers(query: &str) -> bool {
    window()
        .match_media(query)
        .ok()
        .flatten()
        .is_some_and(|list| list.matches())
}

pub fn is_dark() -> bool {
    match document_element().get_attribute("data-theme") {
        Some(theme) => theme == "dark",
        None => prefers("(prefers-color-scheme: dark)"),
    }
}

pub fn toggle_theme() {
    let theme = if is_dark() { "light" } else { "dark" };
    _ = document_element().set_attribute("data-theme", theme);
    write(THEME, theme);
}
