//! The options that control how instructions are displayed.

use serde::{Deserialize, Serialize};

use crate::disassemble;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisplayOption {
    GlslangStyle,
    Names,
    ByteOffsets,
    NestedIndent,
    Hints,
    Notes,
    HideDebug,
    DimOutsideSlice,
}

impl DisplayOption {
    pub const ALL: [Self; 8] = {
        use DisplayOption::*;
        [GlslangStyle, Names, ByteOffsets, NestedIndent, Hints, Notes, HideDebug, DimOutsideSlice]
    };

    /// The name in URLs and local storage, which must not change.
    pub fn key(self) -> &'static str {
        match self {
            Self::GlslangStyle => "glslang-style",
            Self::Names => "names",
            Self::ByteOffsets => "offsets",
            Self::NestedIndent => "nesting",
            Self::Hints => "hints",
            Self::Notes => "notes",
            Self::HideDebug => "hide-debug",
            Self::DimOutsideSlice => "dim",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::GlslangStyle => "The style of glslang -H",
            Self::Names => "Names instead of raw IDs",
            Self::ByteOffsets => "Byte offsets",
            Self::NestedIndent => "Nested indentation",
            Self::Hints => "Values and types beside IDs",
            Self::Notes => "Access paths and scopes at line ends",
            Self::HideDebug => "Hide debug instructions",
            Self::DimOutsideSlice => "Dim all but the selection's data flow",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DisplayOptions([bool; DisplayOption::ALL.len()]);

impl Default for DisplayOptions {
    fn default() -> Self {
        Self::from_predicate(|option| matches!(option, DisplayOption::Names | DisplayOption::Notes))
    }
}

impl DisplayOptions {
    pub fn from_predicate(is_enabled: impl FnMut(DisplayOption) -> bool) -> Self {
        Self(DisplayOption::ALL.map(is_enabled))
    }

    pub fn has(self, option: DisplayOption) -> bool {
        self.0[option as usize]
    }

    /// Whether `option` has any effect. The glslang style has its own names and indentation.
    pub fn is_applicable(self, option: DisplayOption) -> bool {
        !(self.has(DisplayOption::GlslangStyle) && matches!(option, DisplayOption::Names | DisplayOption::NestedIndent))
    }

    pub fn with(mut self, option: DisplayOption, is_enabled: bool) -> Self {
        self.0[option as usize] = is_enabled;
        self
    }

    /// Returns these options with `option` as it is in `source`.
    pub fn with_value_from(self, option: DisplayOption, source: Self) -> Self {
        self.with(option, source.has(option))
    }

    /// Returns the options for an exported disassembly, which omits nothing and can be assembled.
    pub fn to_disassembly_options(self) -> disassemble::Options {
        disassemble::Options {
            glslang: self.has(DisplayOption::GlslangStyle),
            names: self.has(DisplayOption::Names),
            offsets: self.has(DisplayOption::ByteOffsets),
            nested_indent: self.has(DisplayOption::NestedIndent),
            ..disassemble::Options::default()
        }
    }
}
