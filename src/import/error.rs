//! The errors that prevent an import.

use super::format::InputFormat;
use super::unsupported::UnsupportedFormat;
use crate::limits;
use crate::permalink::LinkError;

/// The reason why an input has no importable module. The message is meant to follow a file name and a colon.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    /// `size` is in bytes. It is `None` for a stream of unknown length that was only read up to the limit.
    #[error("input size {}exceeds the limit of {} bytes", size.map_or_default(|size| format!("{size} ")), limits::MAX_INPUT_BYTES)]
    InputTooLarge { size: Option<u64> },
    /// Decompression stopped after a total of `size` bytes.
    #[error("decompressed size of at least {size} exceeds the limit of {} bytes", limits::MAX_INPUT_BYTES)]
    DecompressedTooLarge { size: u64 },
    /// The import stopped after `count` modules.
    #[error("module count of at least {count} exceeds the limit of {}", limits::MAX_MODULES)]
    TooManyModules { count: usize },
    /// `depth` formats are nested inside one another.
    #[error("nesting depth {depth} exceeds the limit of {}", limits::MAX_FORMAT_DEPTH)]
    NestingTooDeep { depth: usize },
    /// The input was recognized as `format`, but cannot be decoded.
    #[error("cannot read the {}: {reason}", format.name())]
    Malformed { format: InputFormat, reason: String },
    /// No member of a zip archive contains a module.
    #[error("zip archive contains no SPIR-V module")]
    EmptyZip,
    /// Every member of a zip archive that may contain a module has an error.
    #[error("zip archive contains no readable module: {}", format_members(.0))]
    UnreadableMembers(Vec<UnreadableMember>),
    /// The input contains a permalink that cannot be decoded.
    #[error(transparent)]
    Permalink(LinkError),
    /// The input is in no supported format.
    #[error(transparent)]
    Unsupported(#[from] UnsupportedFormat),
}

impl ImportError {
    /// Whether the error is an exceeded resource limit, which aborts the whole import.
    pub(super) fn is_fatal(&self) -> bool {
        matches!(
            self,
            Self::InputTooLarge { .. }
                | Self::DecompressedTooLarge { .. }
                | Self::TooManyModules { .. }
                | Self::NestingTooDeep { .. }
        )
    }
}

/// An archive member that may contain a module but could not be read. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {error}", path.replace(char::is_control, "\u{fffd}"))]
pub struct UnreadableMember {
    /// The member's path in the archive.
    pub path: String,
    /// The error that reading the member caused.
    pub error: ImportError,
}

fn format_members(members: &[UnreadableMember]) -> String {
    let listed = members.iter().take(limits::MAX_LISTED_IMPORT_ERRORS).map(ToString::to_string);
    let summary = (members.len() > limits::MAX_LISTED_IMPORT_ERRORS)
        .then(|| format!("{} members are unreadable in total", members.len()));
    Vec::from_iter(listed.chain(summary)).join("; ")
}
