//! The errors of the CLI.

use std::io;

use spvscope::import::ImportError;
use spvscope::permalink::StripError;

/// An error that ends a subcommand with exit status 2.
#[derive(Debug, thiserror::Error)]
pub enum CliError {
    #[error("cannot read {0}: {1}")]
    Read(String, io::Error),
    #[error("cannot write {0}: {1}")]
    Write(String, io::Error),
    #[error("{0}: {1}")]
    Import(String, ImportError),
    #[error("{0}: module {2} does not exist; the input contains {1}")]
    NoSuchModule(String, String, usize),
    #[error("refusing to replace the input {0} with output from which it cannot be restored; write to another file")]
    ReplacesInput(String),
    #[error("cannot strip debug information: {0}")]
    Strip(#[from] StripError),
    #[error("{0}")]
    Other(String),
}

impl CliError {
    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write(_, error) if error.kind() == io::ErrorKind::BrokenPipe)
    }
}
