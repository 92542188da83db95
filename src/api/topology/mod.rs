//! The public `Topology`: a drawing or a broker's definitions, and what can be asked of it.

#[cfg(test)]
mod change_tests;
#[cfg(feature = "tools")]
mod comparable;
#[cfg(feature = "tools")]
mod diff;
mod results;
mod test;
#[cfg(test)]
mod tests;
#[cfg(feature = "tools")]
pub(crate) mod whole_file;

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

#[cfg(feature = "tools")]
pub use diff::{Change, Diff, Part, Recreation, RoutingChange, SettingChange, Unfinished};
pub use results::{Backlog, Capacity, ExchangeLoad, Explanation, Figure, Finding, Severity, Waste};
pub use test::TestResult;

use super::broker::read_dialect;
use super::{Broker, Error, open, read_message};
use crate::document::{Document, link};
use crate::interop::Report;
use crate::topology::{self, Declared};
use crate::{analysis, explain, interop};

/// A drawing, or one virtual host of a broker's definitions. It never changes.
///
/// ```
/// use amqp_playground::Topology;
/// use serde_json::json;
///
/// let topology = Topology::parse(r##"{
///     "exchanges": [{"name": "home", "type": "topic"}],
///     "queues": [{"name": "lights"}],
///     "bindings": [{"source": "home", "destination": "lights",
///                   "destination_type": "queue", "routing_key": "#.light"}]
/// }"##, None)?;
/// let message = json!({"exchange": "home", "routing_key": "house.garage.door"});
/// let why = topology.explain(&message)?;
/// assert_eq!((why[0].queue.as_str(), why[0].reached), ("lights", false));
/// # Ok::<(), amqp_playground::Error>(())
/// ```
#[derive(Clone)]
pub struct Topology {
    document: Rc<Document>,
    /// Definitions have no positions, and only a link needs them.
    laid_out: bool,
    vhosts: Rc<[String]>,
    warnings: Vec<String>,
    /// Of the definitions that it was read from.
    report: Option<Rc<Report>>,
    declared: OnceCell<Rc<Declared>>,
}

impl Topology {
    /// Reads a link (a fragment or a whole URL), a saved drawing or a broker's definitions.
    /// Without a `vhost`, it takes the fullest.
    ///
    /// # Errors
    ///
    /// The text is none of those, is damaged or past a limit, or has no such virtual host.
    pub fn parse(text: &str, vhost: Option<&str>) -> Result<Self, Error> {
        open::read(text, vhost)
            .map(Self::from_opened)
            .map_err(Error::unreadable)
    }

    fn from_opened(opened: open::Opened) -> Self {
        Self {
            document: Rc::new(opened.document),
            laid_out: opened.report.is_none(),
            vhosts: opened.vhosts,
            warnings: opened.warnings,
            report: opened.report.map(Rc::new),
            declared: OnceCell::new(),
        }
    }

    pub(crate) fn from_document(document: Rc<Document>, report: Option<Rc<Report>>) -> Self {
        Self {
            vhosts: vec![document.settings.vhost.to_string()].into(),
            document,
            laid_out: true,
            warnings: Vec::new(),
            report,
            declared: OnceCell::new(),
        }
    }

    /// The broker whose rules it follows: `rabbitmq` (4.2), `rabbitmq-3.13`, `rabbitmq-4.3` or
    /// `lavinmq`. For definitions, the version that they name chooses.
    pub fn dialect(&self) -> &'static str {
        self.document.settings.dialect.name()
    }

    /// The same topology on another broker, as if its text were given to that one.
    ///
    /// # Errors
    ///
    /// The name is none of those that `dialect` gives.
    pub fn with_dialect(&self, dialect: &str) -> Result<Self, Error> {
        let mut other = self.clone();
        Rc::make_mut(&mut other.document).settings.dialect = read_dialect(dialect)?;
        other.declared.take();
        if let Some(report) = other.report.as_mut().filter(|_| !self.laid_out) {
            Rc::make_mut(report).review_again(&other.document);
            other.warnings = report.lines();
        }
        Ok(other)
    }

    /// Every virtual host in the text that was read. A drawing has one.
    pub fn vhosts(&self) -> &[String] {
        &self.vhosts
    }

    /// What was repaired in reading it and, for definitions, what is refused or not simulated.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The values that were taken for secrets.
    fn removed(&self) -> &[interop::Removed] {
        self.report.as_ref().map_or(&[], |it| &it.removed)
    }

    fn declared(&self) -> &Declared {
        self.declared
            .get_or_init(|| Rc::new(topology::declare(&self.document)))
    }

    /// A fresh broker with these exchanges, queues, bindings and policies, and no consumers.
    /// What a broker would refuse is left out.
    pub fn broker(&self) -> Broker {
        Broker::from_core(self.declared().broker.clone())
    }

    /// Why a message would reach each queue, or miss it, sorted by queue name.
    /// The message has the fields of a `basic.publish` step.
    ///
    /// # Errors
    ///
    /// The message is malformed, or a broker would refuse to publish it.
    pub fn explain(&self, message: &serde_json::Value) -> Result<Vec<Explanation>, Error> {
        let mut message = read_message(message)?;
        interop::hide_in(&mut message, self.removed());
        let routes = self.declared().routes();
        let routing = routes.route(&message);
        let routing = routing.map_err(|refusal| Error::new(refusal.reason))?;
        let mut why = explain::why(routes, &message, &routing);
        why.ghosts = explain::Ghosts::new(&self.document, &self.declared().ghosts);
        let reasons = explain::reasons(&why);
        Ok(reasons.into_iter().map(Explanation::new).collect())
    }

    /// Likely mistakes, worst first.
    pub fn check(&self) -> Vec<Finding> {
        self.findings().into_iter().map(Finding::new).collect()
    }

    pub(crate) fn findings(&self) -> Vec<analysis::Finding> {
        let written = self.report.as_ref().and_then(|it| it.written.as_deref());
        analysis::check_file(&self.document, written)
    }

    /// What the traffic costs a broker if every producer plays its script without end.
    pub fn capacity(&self) -> Capacity {
        Capacity::new(&analysis::capacity(&self.document))
    }

    /// The fragment, `#v1.…`, that opens it in the page. The same drawing gives the same link.
    pub fn to_link(&self) -> String {
        if self.laid_out {
            return link::to_link(&self.document);
        }
        let mut document = Document::clone(&self.document);
        interop::tidy(&mut document);
        link::to_link(&document)
    }

    /// Definitions JSON that a broker can import.
    pub fn to_definitions(&self) -> String {
        interop::to_definitions(&self.document)
    }

    /// The text of a file in that format, as the page's Export gives it. `docs/api.md` lists the formats.
    ///
    /// # Errors
    ///
    /// There is no format of that name.
    #[cfg(feature = "tools")]
    pub fn export(&self, format: &str) -> Result<String, Error> {
        let format = interop::Format::from_name(format).map_err(Error::new)?;
        Ok(format.write(&self.document))
    }
}

impl fmt::Debug for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Topology")
            .field("vhost", &self.document.settings.vhost)
            .finish_non_exhaustive()
    }
}
