//! What the command needs beyond the public API: every virtual host at once, and what a finding is about.

use serde::Serialize;

use super::{Error, Topology, explain, open, read_message};
use crate::analysis::{Finding, Part};
use crate::interop::{Format, cautions};

/// A part of a topology, as a definitions file would list it.
#[derive(Debug, Default, PartialEq, Serialize)]
pub(crate) struct About<'a> {
    pub list: &'static str,
    /// Of a binding, its destination.
    pub name: &'a str,
    pub source: &'a str,
    pub routing_key: &'a str,
}

impl Topology {
    /// In the order of `vhosts`.
    pub(crate) fn parse_all(text: &str) -> Result<Vec<Self>, Error> {
        let all = open::read_all(text).map_err(Error::unreadable)?;
        Ok(all.into_iter().map(Self::from_opened).collect())
    }

    pub(crate) fn export_all(all: &[&Self], format: &str) -> Result<Vec<String>, Error> {
        let documents: Vec<_> = all.iter().map(|it| &*it.document).collect();
        Ok(Format::from_name(format)
            .map_err(Error::new)?
            .write_all(&documents))
    }

    /// The names of the queues, by how near a message comes to each.
    pub(crate) fn nearest_first(&self, message: &serde_json::Value) -> Result<Vec<String>, Error> {
        let (routes, message) = (self.declared().routes(), read_message(message)?);
        let routing = routes.route(&message).map_err(|it| Error::new(it.reason))?;
        let groups = explain::why(routes, &message, &routing).groups("");
        let queues = groups.iter().flat_map(|group| &group.queues);
        Ok(queues
            .map(|id| routes.queue(*id).name.to_string())
            .collect())
    }

    pub(crate) fn cautions(&self) -> Vec<String> {
        cautions(&self.document)
    }

    pub(crate) fn about<'a>(&'a self, finding: &'a Finding) -> Vec<About<'a>> {
        let document = &self.document;
        let named = |list, name| {
            Some(About {
                list,
                name,
                ..About::default()
            })
        };
        let about = |part: &'a Part| match part {
            Part::Policy(name) => named("policies", &**name),
            Part::OperatorPolicy(name) => named("operator_policies", name),
            Part::Drawn(id) => match (document.bindings.get(id), document.node(*id)) {
                (Some(binding), _) => Some(About {
                    list: "bindings",
                    name: document.name(binding.destination),
                    source: document.name(binding.source),
                    routing_key: &binding.key,
                }),
                (_, Some(node)) if node.queue().is_some() => named("queues", &node.name),
                (_, Some(node)) if node.exchange().is_some() => named("exchanges", &node.name),
                _ => None,
            },
            Part::Other => None,
        };
        finding.parts.iter().filter_map(about).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_host_is_read_at_once_and_exported_as_one_file() {
        let text = r#"{"vhosts": [{"name": "b"}, {"name": "a"}], "queues": [
            {"vhost": "a", "name": "q", "durable": "true"}, {"vhost": "b", "name": "q"}, {"vhost": "b", "name": "r"}]}"#;
        let all = Topology::parse_all(text).unwrap();
        assert_eq!(all[0].vhosts(), ["a", "b"]);
        let findings = all[0].findings();
        let about = About {
            list: "queues",
            name: "q",
            ..About::default()
        };
        assert_eq!(all[0].about(&findings[0]), [about]);
        assert!(all[1].check().is_empty());
        // The fullest host alone stands for the file.
        assert!(Topology::parse(text, None).unwrap().check()[0].refused);

        let files = |format| Topology::export_all(&[&all[0], &all[1]], format).unwrap();
        assert_eq!([files("terraform").len(), files("go").len()], [1, 2]);
        let again = Topology::parse_all(&files("definitions")[0]).unwrap();
        assert!(again.len() == 2 && again.iter().all(|it| it.check().is_empty()));
    }
}
