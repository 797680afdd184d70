//! The outline: the header, entry points, global variables, functions and types.

use std::rc::Rc;

use rspirv::spirv::{Decoration, Op};

use crate::analysis::Analysis;
use crate::app::format::{format_count, format_integer};
use crate::app::project::Document;
use crate::app::text::{Formatter, TextSpan};
use crate::grammar::{Class, tables};
use crate::module::{Id, Instruction, InstructionIndex, decode_string};
use crate::reflect::VariableKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineGroup {
    Header,
    EntryPoints,
    Descriptors,
    PushConstants,
    Inputs,
    Outputs,
    Variables,
    Functions,
    Types,
}

impl OutlineGroup {
    pub const ALL: [Self; 9] = {
        use OutlineGroup::*;
        [Header, EntryPoints, Descriptors, PushConstants, Inputs, Outputs, Variables, Functions, Types]
    };

    pub fn title(self) -> &'static str {
        match self {
            Self::Header => "Header",
            Self::EntryPoints => "Entry points",
            Self::Descriptors => "Descriptors",
            Self::PushConstants => "Push constants",
            Self::Inputs => "Inputs",
            Self::Outputs => "Outputs",
            Self::Variables => "Other variables",
            Self::Functions => "Functions",
            Self::Types => "Types",
        }
    }
}

pub struct Outline {
    header: Vec<(&'static str, String)>,
    /// By group.
    instruction_indices: [Vec<InstructionIndex>; OutlineGroup::ALL.len()],
}

#[derive(Debug, PartialEq)]
pub enum OutlineRow {
    Title { group: OutlineGroup, entry_count: usize },
    Header { label: &'static str, value: String },
    Entry { id: Id, name: TextSpan, detail: String },
}

impl Outline {
    pub fn get_cached(document: &Document) -> Rc<Self> {
        document.get_or_compute(|| Self::new(document))
    }

    fn new(document: &Document) -> Self {
        let (analysis, module) = (&document.analysis, document.module());
        let mut instruction_indices: [Vec<InstructionIndex>; OutlineGroup::ALL.len()] = Default::default();
        for section in &analysis.logical_layout().sections {
            let end = if section.function_id().is_some() { section.range.start + 1 } else { section.range.end };
            for instruction in module.iter_range(section.range.start..end) {
                let group = match (instruction.op(), instruction.class()) {
                    (Op::EntryPoint, _) if instruction.words.len() > 3 => OutlineGroup::EntryPoints,
                    _ if instruction.result_id().is_none() => continue,
                    (Op::Variable | Op::UntypedVariableKHR, _) => match classify_variable(analysis, instruction) {
                        VariableKind::Descriptor { .. } => OutlineGroup::Descriptors,
                        VariableKind::PushConstants => OutlineGroup::PushConstants,
                        VariableKind::Input => OutlineGroup::Inputs,
                        VariableKind::Output => OutlineGroup::Outputs,
                        VariableKind::Other => OutlineGroup::Variables,
                    },
                    (Op::Function, _) => OutlineGroup::Functions,
                    (_, Class::Type) => OutlineGroup::Types,
                    _ => continue,
                };
                instruction_indices[group as usize].push(instruction.index);
            }
        }
        instruction_indices[OutlineGroup::Descriptors as usize]
            .sort_by_cached_key(|index| classify_variable(analysis, module.get_instruction(*index)));

        let header = module.header();
        let byte_order = if module.is_big_endian() { ", big-endian" } else { "" };
        let header = vec![
            ("Version", format!("SPIR-V {}{byte_order}", header.format_version())),
            ("Generator", format!("{} {}", header.generator_name(), header.generator_version())),
            ("Bound", format_integer(header.bound)),
            ("Size", format_count(module.byte_length(), "byte")),
            ("Format", document.formats.clone()),
        ];
        Self { header, instruction_indices }
    }

    fn count_entries(&self, group: OutlineGroup) -> usize {
        if group == OutlineGroup::Header { self.header.len() } else { self.instruction_indices[group as usize].len() }
    }

    /// Returns each group that has entries, with its number of rows.
    fn list_groups(&self, collapsed: &[OutlineGroup]) -> impl Iterator<Item = (OutlineGroup, usize)> {
        let present = OutlineGroup::ALL.into_iter().filter(|group| self.count_entries(*group) > 0);
        present.map(|group| (group, 1 + if collapsed.contains(&group) { 0 } else { self.count_entries(group) }))
    }

    pub fn count_rows(&self, collapsed: &[OutlineGroup]) -> usize {
        self.list_groups(collapsed).map(|(_, row_count)| row_count).sum()
    }

    pub fn get_row(
        &self,
        formatter: Formatter,
        collapsed: &[OutlineGroup],
        mut row_index: usize,
    ) -> Option<OutlineRow> {
        for (group, row_count) in self.list_groups(collapsed) {
            match (group, row_index) {
                _ if row_index >= row_count => row_index -= row_count,
                (_, 0) => return Some(OutlineRow::Title { group, entry_count: self.count_entries(group) }),
                (OutlineGroup::Header, _) => {
                    let (label, value) = self.header[row_index - 1].clone();
                    return Some(OutlineRow::Header { label, value });
                }
                _ => return create_entry(formatter, self.instruction_indices[group as usize][row_index - 1]),
            }
        }
        None
    }
}

fn classify_variable(analysis: &Analysis, variable: Instruction) -> VariableKind {
    match *variable.operand_words() {
        [_, id, storage_class, ..] => VariableKind::from_variable(analysis, Id(id), storage_class),
        _ => VariableKind::Other,
    }
}

fn create_entry(formatter: Formatter, instruction_index: InstructionIndex) -> Option<OutlineRow> {
    let (analysis, instruction) = (formatter.analysis(), formatter.module().get_instruction(instruction_index));
    let (id, name, detail) = match (instruction.op(), instruction.operand_words()) {
        (Op::EntryPoint, &[model, function, ref name @ ..]) => {
            (Id(function), decode_string(name).into_owned(), tables::ExecutionModel.format_value(model))
        }
        (Op::Function, &[result_type, id, ..]) => {
            (Id(id), analysis.format_label(Id(id)), analysis.format_type(Id(result_type)))
        }
        (Op::Variable | Op::UntypedVariableKHR, &[pointer_type, id, storage_class, ..]) => {
            let (id, pointer_name) = (Id(id), analysis.format_type(Id(pointer_type)));
            let type_name = pointer_name.trim_suffix('*');
            let detail = match (
                classify_variable(analysis, instruction),
                analysis.annotations().get_first_parameter(id, None, Decoration::Location),
            ) {
                (VariableKind::Descriptor { set, binding }, _) => format!("{set}.{binding} · {type_name}"),
                (VariableKind::Other, _) => {
                    format!("{type_name} · {}", tables::StorageClass.format_value(storage_class))
                }
                (_, Some(location)) => format!("{location} · {type_name}"),
                (_, None) => type_name.into(),
            };
            (id, analysis.format_label(id), detail)
        }
        (Op::TypeStruct, &[id, ..]) => {
            let id = Id(id);
            let has_layout = analysis.annotations().has_decoration(id, Some(0), Decoration::Offset);
            (id, analysis.format_type(id), if has_layout { "with layout" } else { "no layout" }.into())
        }
        (Op::TypePointer, &[id, storage_class, ..]) => {
            (Id(id), analysis.format_type(Id(id)), tables::StorageClass.format_value(storage_class))
        }
        _ => instruction.result_id().map(|id| (id, analysis.format_type(id), format!("%{id}")))?,
    };
    Some(OutlineRow::Entry { id, name: formatter.create_link(id, name), detail: TextSpan::plain(detail).text })
}
