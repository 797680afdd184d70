//! Writes a diff as unified disassembly. The new module takes the old one's IDs, so that either side can be assembled
//! from it.

use std::cell::LazyCell;
use std::ops::Range;

use hashbrown::HashSet;

use super::comparison::ModuleDiff;
use super::side::DiffSide::{self, New, Old};
use super::words::{OperandWord, visit_words};
use crate::analysis::{Analysis, Names};
use crate::diagnostic::DiagnosticKind;
use crate::disassemble::{
    ChunkWriter, Margin, Printer, STANDARD_INDENT, Sink, escape_control_characters, flush_if_full,
};
use crate::module::Module;
use crate::number::{parse_unsigned, write_integer};

/// The options for writing a diff as text.
#[derive(Clone, Copy, Debug)]
pub struct DiffTextOptions {
    /// Whether IDs are written as names instead of numbers.
    pub use_names: bool,
    /// Whether to write the unchanged rows that are far from any hunk.
    pub show_all_rows: bool,
    /// Whether removed and added lines have ANSI colors.
    pub use_color: bool,
}

impl ModuleDiff {
    /// Writes the overview and the rows to `output` in chunks. Instructions pass through a sink of type `S`.
    pub fn write<S: Sink, E>(
        &self,
        analyses: [&Analysis; 2],
        options: DiffTextOptions,
        output: ChunkWriter<E>,
    ) -> Result<(), E> {
        let collapsed_ranges = if options.show_all_rows { Vec::new() } else { self.find_collapsible_ranges() };
        // Naming every ID would be much of the work for modules that are the same.
        let has_instructions = collapsed_ranges.first() != Some(&(0..self.rows.len()));
        let old_names = (options.use_names && has_instructions).then(|| analyses[Old].names());
        let new_names = self.assign_new_names(analyses, old_names);
        let printers = [(Old, old_names), (New, Some(&new_names))].map(|(side, names)| Printer {
            module: analyses[side].module(),
            names,
            glslang: None,
        });
        let (mut text, mut line) = (self.format_overview().into_bytes(), S::default());
        let mut write_rows = |side: DiffSide, rows: Range<usize>, marker: u8, text: &mut Vec<u8>| {
            for instruction_index in self.rows[rows].iter().filter_map(|row| row.get_instruction_index(side)) {
                line.text().clear();
                let margin = Margin { indent: STANDARD_INDENT, nesting: 0 };
                printers[side].write_instruction(
                    printers[side].module.get_instruction(instruction_index),
                    margin,
                    &mut line,
                );
                let is_colored = options.use_color && marker != b' ';
                for physical_line in line.text().split(|byte| *byte == b'\n') {
                    text.extend_from_slice(if is_colored { [b"\x1b[31m", b"\x1b[32m"][side] } else { b"" });
                    text.push(marker);
                    text.extend_from_slice(physical_line);
                    text.extend_from_slice(if is_colored { b"\x1b[0m\n" } else { b"\n" });
                }
                flush_if_full(text, output)?;
            }
            Ok(())
        };
        let (mut collapsed_ranges, mut row_index) = (collapsed_ranges.into_iter().peekable(), 0);
        for hunk in self.hunks.iter().cloned().chain(std::iter::once(self.rows.len()..self.rows.len())) {
            if let Some(collapsed) = collapsed_ranges.next_if(|collapsed| collapsed.end <= hunk.start) {
                write_rows(Old, row_index..collapsed.start, b' ', &mut text)?;
                text.extend(format!(" ; … {} unchanged instructions\n", collapsed.len()).bytes());
                row_index = collapsed.end;
            }
            write_rows(Old, row_index..hunk.start, b' ', &mut text)?;
            write_rows(Old, hunk.clone(), b'-', &mut text)?;
            write_rows(New, hunk.clone(), b'+', &mut text)?;
            row_index = hunk.end;
        }
        output(&text)
    }

    fn format_overview(&self) -> String {
        let overview = &self.overview;
        let changes = overview.changes.iter().map(|change| {
            let detail = if change.detail.is_empty() { String::new() } else { format!(": {}", change.detail) };
            format!("{}: {} {}{detail}", change.category.title(), change.kind.name(), change.name)
        });
        let opcodes = overview.opcode_counts.iter().map(|(name, [old, new])| format!("{name}: {old} → {new}"));
        let lines = [overview.format_headline()].into_iter().chain(changes).chain(opcodes);
        lines.map(|line| format!(" ; {}\n", escape_control_characters(line.as_bytes(), &[]))).collect()
    }

    /// Names the IDs of the new module that are written. An unmapped ID gets a name that the old module does not use.
    fn assign_new_names(&self, analyses: [&Analysis; 2], old_names: Option<&Names>) -> Names {
        let [old, new] = analyses.map(Analysis::module);
        let used_names = LazyCell::new(|| {
            HashSet::<_>::from_iter(
                old.instructions().filter_map(|instruction| old_names?.get(instruction.result_id()?)),
            )
        });
        let mut last_number = None;
        let (mut names, mut name) = (Names::empty(new), Vec::new());
        for instruction_index in self.get_changed_indices(New) {
            visit_words(new, new.get_instruction(instruction_index), |_, word| {
                let (OperandWord::Id(id) | OperandWord::Result(id)) = word else { return };
                if names.get(id).is_some() {
                    return;
                }
                name.clear();
                let get_unique_name = || {
                    let new_name = old_names.and_then(|_| analyses[New].names().get(id));
                    new_name.filter(|name| !name.iter().all(u8::is_ascii_digit) && !used_names.contains(name))
                };
                match (self.id_mapping.get_mapped_id(New, id), old_names) {
                    (Some(mapped_id), Some(names)) => names.write(mapped_id, &mut name),
                    (Some(mapped_id), None) => write_integer(&mut name, mapped_id.0),
                    _ if let Some(new_name) = get_unique_name() => name.extend_from_slice(new_name),
                    _ => {
                        let number = last_number.get_or_insert_with(|| find_max_id(old, old_names));
                        *number += 1;
                        write_integer(&mut name, *number);
                    }
                }
                names.set(id, &name);
            });
        }
        names
    }
}

/// The largest ID number in the disassembly of `module`, including numeric `names` and undefined IDs.
fn find_max_id(module: &Module, names: Option<&Names>) -> u64 {
    let parse_numeric_name = |id| u32::try_from(parse_unsigned(names?.get(id)?)?).ok();
    let defined = module
        .instructions()
        .filter_map(|instruction| instruction.result_id())
        .map(|id| id.0.max(parse_numeric_name(id).unwrap_or(0)));
    let undefined = module
        .diagnostics()
        .iter()
        .filter_map(|diagnostic| if let DiagnosticKind::Undefined(id) = diagnostic.kind { Some(id.0) } else { None });
    // The IDs that truncation leaves undefined have no diagnostics of their own.
    let max_truncated_id = module.is_truncated().then(|| module.header().bound.saturating_sub(1));
    defined.chain(undefined).chain(max_truncated_id).max().unwrap_or(0).into()
}
