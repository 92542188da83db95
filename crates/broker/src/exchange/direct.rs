//! Direct: one hash lookup.

use super::{Link, Links};
use crate::{Map, Text};

#[derive(Clone, Default)]
pub struct Direct(Map<Text, Links>);

impl Direct {
    pub fn bind(&mut self, link: Link, key: &Text) {
        self.0.entry(key.clone()).or_default().push(link);
    }

    pub fn unbind(&mut self, link: Link, key: &str) {
        if let Some(links) = self.0.get_mut(key) {
            links.remove(link.binding);
            if links.is_empty() {
                self.0.remove(key);
            }
        }
    }

    #[inline]
    pub fn find(&self, key: &str, hits: &mut Vec<Link>) {
        if let Some(links) = self.0.get(key) {
            links.append_to(hits);
        }
    }
}
