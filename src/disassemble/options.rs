//! The options of a disassembly.

use crate::analysis::Analysis;

/// The column at which spirv-dis aligns opcodes.
pub const STANDARD_INDENT: usize = 15;

/// The disassembly options, which correspond to the flags of spirv-dis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// Selects the glslang style, to which only `header` applies.
    pub glslang: bool,
    /// Prints friendly names instead of raw IDs.
    pub names: bool,
    pub header: bool,
    pub indent: bool,
    pub offsets: bool,
    pub comments: bool,
    pub nested_indent: bool,
    pub reorder_blocks: bool,
    /// Prints an instruction with an unknown enumerant entirely as `OpUnknown`.
    pub unknown_as_words: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            glslang: false,
            names: true,
            header: true,
            indent: true,
            offsets: false,
            comments: false,
            nested_indent: false,
            reorder_blocks: false,
            unknown_as_words: false,
        }
    }
}

impl Options {
    /// Resets the options that the selected style ignores.
    pub(super) fn normalize(self) -> Self {
        if self.glslang { Self { glslang: true, names: false, header: self.header, ..Self::default() } } else { self }
    }

    pub(super) fn has_comments(self, analysis: &Analysis) -> bool {
        self.comments || self.offsets || analysis.module().has_decode_errors() && !self.glslang
    }

    pub(super) fn needs_control_flow(self) -> bool {
        self.nested_indent || self.reorder_blocks
    }

    pub(super) fn indent_width(self) -> usize {
        if self.indent { STANDARD_INDENT } else { 0 }
    }
}
