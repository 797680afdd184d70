//! The errors of decoding a permalink.

use crate::limits;

/// The reason why a permalink cannot be decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LinkError {
    #[error("permalink is truncated or corrupt (checksum mismatch or invalid data)")]
    Corrupt,
    #[error("permalink has an unsupported format version; it requires a newer spvscope")]
    UnsupportedVersion,
    #[error("permalink's decoded size exceeds the limit of {} bytes", limits::MAX_INPUT_BYTES)]
    TooLarge,
}
