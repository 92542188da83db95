//! What a `Topology` answers with. These are copies, so that the engine's own types may change.

use serde::{Serialize, Serializer};

use crate::{analysis, explain};

/// Whether a message would reach one queue, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The queue's name.
    pub queue: String,
    /// Whether routing chooses it.
    pub reached: bool,
    /// A sentence, with names and keys in backticks.
    pub reason: String,
}

impl Explanation {
    pub(super) fn new(reason: explain::QueueReason) -> Self {
        Self {
            queue: reason.queue.to_string(),
            reached: reason.reached,
            reason: reason.reason,
        }
    }
}

/// How much a finding matters, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Messages are lost, or a broker refuses something.
    Error,
    /// Probably not what was meant.
    Warning,
    /// Worth knowing, and often deliberate.
    Hint,
}

impl Serialize for Severity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        })
    }
}

/// A likely mistake. Repeats of one mistake are one finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The name of the rule that found it.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// The names of what it is about.
    pub subject: String,
    /// What is wrong, with names and keys in backticks.
    pub message: String,
    /// Whether the broker would refuse to import the file, or to declare the drawing, over this.
    pub refused: bool,
}

impl Finding {
    pub(crate) fn new(finding: analysis::Finding) -> Self {
        Self {
            rule: finding.rule.into(),
            severity: match finding.severity {
                analysis::Severity::Error => Severity::Error,
                analysis::Severity::Warning => Severity::Warning,
                analysis::Severity::Hint => Severity::Hint,
            },
            subject: finding.subject,
            message: finding.message,
            refused: finding.refused,
        }
    }
}

/// What a drawing's traffic costs a broker. It is arithmetic, not a verdict.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Capacity {
    /// From all producers.
    pub publishes_per_s: f64,
    /// One for each queue that a message reaches.
    pub enqueues_per_s: f64,
    /// Enqueues for each publish.
    pub amplification: f64,
    /// With every copy delivered once.
    pub egress_bytes_per_s: f64,
    /// Written to disk, with each persistent body stored once.
    pub body_bytes_per_s: f64,
    /// One for each copy that a queue keeps on disk.
    pub index_writes_per_s: f64,
    /// These figures and others, each with its arithmetic.
    pub figures: Vec<Figure>,
    /// Most enqueues first.
    pub exchanges: Vec<ExchangeLoad>,
    /// The queues that grow, fastest first.
    pub backlogs: Vec<Backlog>,
    /// The consumers that get keys they do not want, worst first.
    pub waste: Vec<Waste>,
    /// Whether there was too much to route, so that some messages stand for their neighbours.
    pub sampled: bool,
}

/// One line of capacity arithmetic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// What is counted.
    pub name: String,
    /// The result, in bytes where it is a size.
    pub value: f64,
    /// The result with its unit, such as `400 MB/s`.
    pub text: String,
    /// The multiplication that gives it.
    pub working: String,
}

/// The work that one exchange causes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ExchangeLoad {
    /// The exchange's name.
    pub exchange: String,
    /// Messages that come to it.
    pub messages_per_s: f64,
    /// Copies that pass through it.
    pub enqueues_per_s: f64,
}

/// A queue that fills faster than its consumers empty it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Backlog {
    /// The queue's name.
    pub queue: String,
    /// Messages that join it.
    pub arriving_per_s: f64,
    /// Messages that its consumers finish.
    pub leaving_per_s: f64,
}

/// A consumer that receives more than it wants.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Waste {
    /// The consumer's name.
    pub consumer: String,
    /// Messages delivered to it.
    pub received_per_s: f64,
    /// Those of them whose keys it wants.
    pub wanted_per_s: f64,
}

impl Capacity {
    pub(super) fn new(capacity: &analysis::Capacity) -> Self {
        let figures = capacity.figures().into_iter().map(|figure| Figure {
            name: figure.name.into(),
            value: figure.amount.value,
            text: figure.amount.to_string(),
            working: figure.working(),
        });
        let exchanges = capacity.exchanges.iter().map(|load| ExchangeLoad {
            exchange: load.name.to_string(),
            messages_per_s: load.messages_per_s,
            enqueues_per_s: load.enqueues_per_s,
        });
        let backlogs = capacity.backlogs.iter().map(|backlog| Backlog {
            queue: backlog.name.to_string(),
            arriving_per_s: backlog.arriving_per_s,
            leaving_per_s: backlog.leaving_per_s,
        });
        let waste = capacity.waste.iter().map(|waste| Waste {
            consumer: waste.name.to_string(),
            received_per_s: waste.received_per_s,
            wanted_per_s: waste.wanted_per_s,
        });
        Self {
            publishes_per_s: capacity.publishes_per_s,
            enqueues_per_s: capacity.enqueues_per_s,
            amplification: capacity.amplification,
            egress_bytes_per_s: capacity.egress_bytes_per_s,
            body_bytes_per_s: capacity.body_bytes_per_s,
            index_writes_per_s: capacity.index_writes_per_s,
            figures: figures.collect(),
            exchanges: exchanges.collect(),
            backlogs: backlogs.collect(),
            waste: waste.collect(),
            sampled: capacity.sampled,
        }
    }
}
