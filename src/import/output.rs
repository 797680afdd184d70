//! The result of a successful import.

use std::fmt;

use super::error::{ImportError, UnreadableMember};
use super::format::InputFormat;
use crate::assemble::SymbolNames;
use crate::limits;
use crate::module::Module;

/// Everything that was imported from one input.
#[derive(Debug, Default)]
pub struct ImportOutput {
    /// The modules in input order. A successful import has at least one.
    pub modules: Vec<ImportedModule>,
    /// The lines of text that belong to no module.
    pub skipped_lines: SkippedLines,
    /// The serialized view state, if the input is a permalink.
    pub view_state: Option<String>,
    /// The archive members that were skipped because of an error.
    pub unreadable_members: Vec<UnreadableMember>,
}

impl ImportOutput {
    /// Appends `module`, unless that would exceed [`limits::MAX_MODULES`].
    pub(super) fn push_module(&mut self, module: ImportedModule) -> Result<(), ImportError> {
        if self.modules.len() >= limits::MAX_MODULES {
            return Err(ImportError::TooManyModules { count: self.modules.len() + 1 });
        }
        self.modules.push(module);
        Ok(())
    }
}

/// A module and its origin in the input.
pub struct ImportedModule {
    /// The decoded module, which may be malformed.
    pub module: Module,
    /// The symbolic names of IDs, if the module was assembled from text.
    pub names: SymbolNames,
    /// The formats that contain the module, outermost first.
    pub formats: Vec<InputFormat>,
    /// The member path in an archive, or the module name in a permalink.
    pub path: Option<String>,
}

impl fmt::Debug for ImportedModule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ImportedModule")
            .field("formats", &self.formats)
            .field("path", &self.path)
            .finish_non_exhaustive()
    }
}

impl ImportedModule {
    /// Returns the names of the formats, innermost first, such as "array in gzip".
    pub fn describe_formats(&self) -> String {
        // A binary inside another format is implied.
        let formats =
            self.formats.iter().rev().filter(|format| **format != InputFormat::Binary || self.formats.len() == 1);
        Vec::from_iter(formats.map(|format| format.name())).join(" in ")
    }
}

/// The non-blank lines of a text that are not part of any module.
#[derive(Debug, Default)]
pub struct SkippedLines {
    /// The line number and text of the first skipped lines. Their count is limited.
    pub lines: Vec<(usize, String)>,
    /// The total number of skipped lines, including those that `lines` omits.
    pub count: usize,
}

impl SkippedLines {
    pub(super) fn add_line(&mut self, line_number: usize, line: &[u8]) {
        if !line.trim_ascii().is_empty() {
            self.count += 1;
            if self.lines.len() < limits::MAX_SKIPPED_LINES {
                self.lines.push((
                    line_number,
                    String::from_utf8_lossy(&line[..line.len().min(limits::MAX_ROW_BYTES)]).into(),
                ));
            }
        }
    }
}
