//! The languages that a drawing is written in.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    Python,
    JavaScript,
    Java,
    Go,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::Python, Self::JavaScript, Self::Java, Self::Go];

    /// Its name, its file's and its client's.
    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Python => ["Python", "topology.py", "pika"],
            Self::JavaScript => ["JavaScript", "topology.js", "amqplib"],
            Self::Java => ["Java", "Topology.java", "amqp-client"],
            Self::Go => ["Go", "topology.go", "amqp091-go"],
        }
    }

    pub fn label(self) -> &'static str {
        self.names()[0]
    }

    pub fn file_name(self) -> &'static str {
        self.names()[1]
    }

    pub fn client(self) -> &'static str {
        self.names()[2]
    }
}
