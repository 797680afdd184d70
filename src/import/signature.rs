//! The magic numbers of the binary formats.

use crate::module::Module;

pub const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B\x08";
pub const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// Whether `bytes` starts with the magic number of a module, a gzip file or a zip archive.
pub fn has_signature(bytes: &[u8]) -> bool {
    Module::has_magic(bytes) || bytes.starts_with(GZIP_SIGNATURE) || bytes.starts_with(ZIP_SIGNATURE)
}
