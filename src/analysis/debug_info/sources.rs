//! The source files that a module names or embeds, and the source line of each instruction.

use rspirv::spirv::Op;

use super::source_files::{Declarations, FileTable, SourceFile};
use crate::analysis::constants::get_constant_integer;
use crate::module::{Id, InstructionIndex, Module};

/// A line of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DebugLocation {
    /// An index into the `files` of [`Sources`].
    pub file_index: u32,
    pub line: u32,
}

/// A module's source files and line table.
#[derive(Debug, Default)]
pub struct Sources {
    pub files: Vec<SourceFile>,
    /// The index of each instruction at which the location changes, with the new location.
    pub location_changes: Vec<(InstructionIndex, Option<DebugLocation>)>,
}

impl Sources {
    /// Whether the module embeds the text of any file.
    pub fn has_text(&self) -> bool {
        self.files.iter().any(|file| !file.text.is_empty())
    }

    /// Returns the source line of the instruction at `instruction_index`.
    pub fn get_location(&self, instruction_index: InstructionIndex) -> Option<DebugLocation> {
        self.location_changes
            [self.location_changes.partition_point(|change| change.0 <= instruction_index).checked_sub(1)?]
        .1
    }

    pub(in crate::analysis) fn new(module: &Module) -> Self {
        let (mut declarations, mut changes) =
            (Declarations::new(module), Vec::<(InstructionIndex, Option<(Id, u32)>)>::new());
        // `OpLine` and `DebugLine` have separate scopes. A location is a file ID and a line until all files are known.
        let (mut core_location, mut extended_location) = (None, None);
        for instruction in module.instructions() {
            match (instruction.op(), instruction.operand_words()) {
                (Op::Source, [_, _, operands @ ..]) => declarations.add_source(operands),
                (Op::SourceContinued, text) => declarations.continue_source(text),
                (Op::Line, &[file, line, ..]) => core_location = Some((Id(file), line)),
                (Op::NoLine, _) => core_location = None,
                (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, &[_, id, set, opcode_number, ref operands @ ..])
                    if module.is_debug(instruction) =>
                {
                    match (
                        module
                            .get_imported_set(Id(set))
                            .and_then(|set| set.find(opcode_number))
                            .map(|opcode| opcode.name),
                        Id::from_words(operands),
                    ) {
                        (Some("DebugSource"), &[name, ref optional_operands @ ..]) => {
                            declarations.add_debug_source(Id(id), name, optional_operands)
                        }
                        (Some("DebugSourceContinued"), &[text, ..]) => declarations.continue_debug_source(text),
                        (Some("DebugLine"), &[file, line, ..]) => {
                            extended_location = get_constant_integer(module, line).map(|line| (file, line));
                        }
                        (Some("DebugNoLine"), _) => extended_location = None,
                        _ => {}
                    }
                }
                _ => {}
            }
            // Compilers use line 0 for an instruction that has no source line.
            let location = extended_location.or(core_location).filter(|(_, line)| *line > 0);
            if changes.last().and_then(|change| change.1) != location {
                changes.push((instruction.index, location));
            }
            if instruction.is_terminator() || instruction.op() == Op::FunctionEnd {
                (core_location, extended_location) = (None, None);
            }
        }
        let mut table = FileTable::new(declarations);
        let mut resolve_location = |(file, line)| DebugLocation { file_index: table.resolve_id(file), line };
        let mut changes =
            Vec::from_iter(changes.into_iter().map(|(index, location)| (index, location.map(&mut resolve_location))));
        changes.dedup_by_key(|change| change.1);
        Self { files: table.into_files(), location_changes: changes }
    }
}
