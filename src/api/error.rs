//! The one error type of the public surface.

use std::fmt;

use crate::document::json::ReadError;

/// Input that could not be used. Its `Display` is a sentence that names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: String) -> Self {
        Self(message)
    }

    pub(crate) fn unreadable(error: ReadError) -> Self {
        Self(error.0)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
