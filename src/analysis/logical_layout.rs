//! The logical layout of a module: its global sections and its functions.

use std::ops::Range;
use std::sync::OnceLock;

use rspirv::spirv::Op;

use super::cfg::ControlFlow;
use crate::grammar::Class;
use crate::module::{Id, Instruction, InstructionIndex, Module};

/// A module's sections. They cover every instruction, in order, and none is empty.
#[derive(Debug)]
pub struct LogicalLayout {
    pub sections: Vec<Section>,
}

/// A global section or one function.
#[derive(Debug)]
pub struct Section {
    pub kind: SectionKind,
    pub range: Range<InstructionIndex>,
    control_flow: OnceLock<ControlFlow>,
}

/// The variants are in the order that the specification requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectionKind {
    ModeSetting,
    Debug,
    Annotations,
    Globals,
    Function(Id),
    /// Instructions between or after functions.
    OutsideFunctions,
}

impl SectionKind {
    /// The heading shown to the user.
    pub fn title(self) -> &'static str {
        match self {
            Self::ModeSetting => "Capabilities and entry points",
            Self::Debug => "Debug information",
            Self::Annotations => "Annotations",
            Self::Globals => "Types, variables and constants",
            Self::Function(_) => "Functions",
            Self::OutsideFunctions => "Outside functions",
        }
    }
}

impl LogicalLayout {
    pub fn new(module: &Module) -> Self {
        let mut sections: Vec<Section> = Vec::new();
        let mut current_kind = SectionKind::ModeSetting;
        for instruction in module.instructions() {
            let (instruction_index, op) = (instruction.index, instruction.op());
            current_kind = match (op, current_kind) {
                (Op::Function, _) => SectionKind::Function(instruction.result_id().unwrap_or_default()),
                (_, SectionKind::Function(_)) => current_kind,
                // An instruction that belongs to an earlier section stays in the current one.
                _ => current_kind.max(classify_instruction(instruction)),
            };
            match sections.last_mut() {
                Some(section) if section.kind == current_kind && op != Op::Function => {
                    section.range.end = instruction_index + 1
                }
                _ => sections.push(Section {
                    kind: current_kind,
                    range: instruction_index.to_range(),
                    control_flow: OnceLock::new(),
                }),
            }
            if op == Op::FunctionEnd {
                current_kind = SectionKind::OutsideFunctions;
            }
        }
        Self { sections }
    }

    /// Returns the index of the section that contains the instruction at `instruction_index`.
    pub fn get_section_index(&self, instruction_index: InstructionIndex) -> usize {
        self.sections.partition_point(|section| section.range.end <= instruction_index)
    }

    /// Returns the section that contains the instruction at `instruction_index`.
    pub fn get_section(&self, instruction_index: InstructionIndex) -> &Section {
        &self.sections[self.get_section_index(instruction_index)]
    }

    pub(super) fn get_global_instructions<'a>(&self, module: &'a Module) -> impl Iterator<Item = Instruction<'a>> {
        let sections = self.sections.iter().filter(|section| section.function_id().is_none());
        sections.flat_map(|section| module.iter_range(section.range.clone()))
    }

    pub(super) fn functions(&self) -> impl Iterator<Item = (Id, &Section)> {
        self.sections.iter().filter_map(|section| Some((section.function_id()?, section)))
    }

    /// Returns false if `function_id` is an imported function or is not a function.
    pub(super) fn has_body(&self, module: &Module, function_id: Id) -> bool {
        let definition = module.get_definition(function_id).filter(|definition| definition.op() == Op::Function);
        definition.is_some_and(|definition| {
            let range = self.get_section(definition.index).range.clone();
            module.iter_range(range).any(|instruction| instruction.op() == Op::Label)
        })
    }
}

fn classify_instruction(instruction: Instruction) -> SectionKind {
    match instruction.class() {
        _ if instruction.opcode.is_none() || matches!(instruction.op(), Op::Line | Op::NoLine) => {
            SectionKind::ModeSetting
        }
        Class::Mode => SectionKind::ModeSetting,
        Class::Debug => SectionKind::Debug,
        Class::Annotation => SectionKind::Annotations,
        _ => SectionKind::Globals,
    }
}

impl Section {
    /// The ID of the function, if this section is one.
    pub fn function_id(&self) -> Option<Id> {
        match self.kind {
            SectionKind::Function(id) => Some(id),
            _ => None,
        }
    }

    /// Returns the section's blocks, which are computed on first use.
    pub fn get_control_flow(&self, module: &Module) -> &ControlFlow {
        self.control_flow.get_or_init(|| ControlFlow::new(module, self.range.clone()))
    }
}
