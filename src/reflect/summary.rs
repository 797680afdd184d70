//! A module's header, capabilities and size statistics.

use rspirv::spirv::Op;
use serde::Serialize;

use super::declaration::format_operands;
use super::reflection::Reflection;
use crate::analysis::SectionKind;
use crate::grammar::{Opcode, tables};
use crate::module::{HEADER_WORDS, Id, IndexRange, InstructionIndex, decode_string};

/// An overview of a module. `sections` is in module order; `functions` and `opcodes` are sorted by decreasing size.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub version: String,
    pub generator: String,
    pub bound: u32,
    #[serde(rename = "bytes")]
    pub byte_count: usize,
    #[serde(rename = "instructions")]
    pub instruction_count: usize,
    pub memory_model: Option<String>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    pub imports: Vec<String>,
    pub sections: Vec<SizeStatistics>,
    pub functions: Vec<SizeStatistics>,
    pub opcodes: Vec<SizeStatistics>,
}

/// The size of a section, of a function, or of all instructions with one opcode.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SizeStatistics {
    /// `Some` for a function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    pub name: String,
    #[serde(rename = "instructions")]
    pub instruction_count: usize,
    #[serde(rename = "bytes")]
    pub byte_count: usize,
}

impl Reflection {
    /// Computes the summary, in one pass over the module.
    pub fn summary(&self) -> Summary {
        let (module, header) = (self.analysis().module(), self.analysis().module().header());
        let (mut memory_model, mut capabilities, mut extensions, mut imports) = (None, vec![], vec![], vec![]);
        for instruction in self.analysis().global_instructions() {
            match (instruction.op(), instruction.operand_words()) {
                (Op::MemoryModel, _) => memory_model = Some(format_operands(module, instruction, 1)),
                (Op::Capability, &[capability]) => capabilities.push(tables::Capability.format_value(capability)),
                (Op::Extension, name) => extensions.push(decode_string(name).into()),
                (Op::ExtInstImport, [_, name @ ..]) => imports.push(decode_string(name).into()),
                _ => {}
            }
        }
        let (sections, mut functions) = self.compute_section_statistics();
        let mut opcodes = self.compute_opcode_statistics();
        [&mut functions, &mut opcodes]
            .into_iter()
            .for_each(|statistics| statistics.sort_by_key(|entry| std::cmp::Reverse(entry.byte_count)));
        Summary {
            version: header.format_version(),
            generator: format!("{} {}", header.generator_name(), header.generator_version()),
            bound: header.bound,
            byte_count: module.byte_length(),
            instruction_count: module.len(),
            memory_model,
            capabilities,
            extensions,
            imports,
            sections,
            functions,
            opcodes,
        }
    }

    fn compute_section_statistics(&self) -> (Vec<SizeStatistics>, Vec<SizeStatistics>) {
        let get_byte_offset = |instruction_index| {
            self.analysis().module().get_byte_offset(instruction_index).min(self.analysis().module().byte_length())
        };
        let header = SizeStatistics {
            name: "Header".into(),
            byte_count: get_byte_offset(InstructionIndex::ZERO).min(HEADER_WORDS * 4),
            ..SizeStatistics::default()
        };
        let (mut sections, mut functions) = (vec![header], Vec::new());
        for section in &self.analysis().logical_layout().sections {
            let (instruction_count, byte_count) =
                (section.range.length(), get_byte_offset(section.range.end) - get_byte_offset(section.range.start));
            let name = section.kind.title();
            match sections.iter_mut().find(|entry| entry.name == name) {
                Some(entry) => {
                    entry.instruction_count += instruction_count;
                    entry.byte_count += byte_count;
                }
                None => sections.push(SizeStatistics { id: None, name: name.into(), instruction_count, byte_count }),
            }
            if let SectionKind::Function(id) = section.kind {
                functions.push(SizeStatistics {
                    id: Some(id),
                    name: self.analysis().format_label(id),
                    instruction_count,
                    byte_count,
                });
            }
        }
        (sections, functions)
    }

    fn compute_opcode_statistics(&self) -> Vec<SizeStatistics> {
        let mut totals = Vec::new();
        for instruction in self.analysis().module().instructions() {
            let opcode_number = instruction.opcode.map_or(0xFFFF, |opcode| opcode.number as usize);
            if opcode_number >= totals.len() {
                totals.resize(opcode_number + 1, (0, 0));
            }
            let total = &mut totals[opcode_number];
            *total = (total.0 + 1, total.1 + instruction.words.len() * 4);
        }
        let used_opcodes = (0..).zip(totals).filter(|(_, total)| total.0 > 0);
        let get_name =
            |opcode_number| Opcode::from_number(opcode_number).map_or("Unreadable", |opcode| opcode.name).into();
        used_opcodes
            .map(|(opcode_number, (instruction_count, byte_count))| SizeStatistics {
                id: None,
                name: get_name(opcode_number),
                instruction_count,
                byte_count,
            })
            .collect()
    }
}
