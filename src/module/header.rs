//! The module header.

use crate::grammar;

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// The four words after the magic number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub version: u32,
    pub generator: u32,
    pub bound: u32,
    pub schema: u32,
}

impl Header {
    /// Formats the version as `major.minor`.
    pub fn format_version(self) -> String {
        let [_, major, minor, _] = self.version.to_be_bytes();
        format!("{major}.{minor}")
    }

    /// Whether the version is one of SPIR-V 1.0 to 1.6.
    pub fn has_known_version(self) -> bool {
        matches!(self.version.to_be_bytes(), [0, 1, 0..=6, 0])
    }

    /// The registered vendor and tool, or `Unknown(n)`.
    pub fn generator_name(self) -> String {
        let tool = self.generator >> 16;
        grammar::get_generator_name(tool).map_or_else(|| format!("Unknown({tool})"), String::from)
    }

    /// The low 16 bits of the generator word.
    pub fn generator_version(self) -> u32 {
        self.generator & 0xFFFF
    }
}
