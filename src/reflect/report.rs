//! All of a module's reflection as one value, which `docs/reflection.md` describes.
//!
//! Types and constants refer to their constituents by ID, so the report is linear in the size of the module.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::{Serialize, Serializer};

use super::checked_size::CheckedSize;
use super::declaration::{format_decorations, get_owned_name};
use super::entry_points::Interface;
use super::layout::{self, StructLayout};
use super::reflection::Reflection;
use super::resources::{BufferReference, Descriptor, PushConstants, Variable};
use super::rules::LayoutRule;
use super::spec_constants::SpecConstant;
use super::summary::Summary;
use crate::analysis::{MemberRef, visit_member_accesses};
use crate::disassemble::Printer;
use crate::grammar::Class;
use crate::module::{Id, Instruction, OperandValue};

/// The value that `spvscope reflect` serializes as JSON.
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    entry_points: Vec<Interface>,
    descriptor_bindings: &'a [Descriptor],
    push_constants: &'a [PushConstants],
    buffer_references: &'a [BufferReference],
    variables: &'a [Variable],
    specialization_constants: Vec<SpecConstant>,
    /// Types and constants can be most of a module, so each item is built only when it is serialized.
    #[serde(serialize_with = "serialize_types")]
    types: &'a Reflection,
    #[serde(serialize_with = "serialize_constants")]
    constants: &'a Reflection,
    functions: Vec<FunctionReport>,
    summary: Summary,
}

#[derive(Debug, Serialize)]
struct TypeReport {
    id: Id,
    name: String,
    opcode: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    operands: Vec<OperandReport>,
    decorations: Vec<String>,
    #[serde(flatten)]
    array: Option<ArrayReport>,
    #[serde(flatten)]
    layout: Option<StructReport>,
}

#[derive(Debug, Serialize)]
struct OperandReport {
    name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
}

#[derive(Debug, Serialize)]
struct ArrayReport {
    length: Option<CheckedSize>,
    stride: CheckedSize,
}

#[derive(Debug, Serialize)]
struct StructReport {
    has_offsets: bool,
    size: CheckedSize,
    rules: BTreeMap<&'static str, RuleReport>,
    members: Vec<MemberReport>,
}

#[derive(Debug, Serialize)]
struct RuleReport {
    alignment: u32,
    #[serde(rename = "fit")]
    conformance: &'static str,
    member: Option<MemberRef>,
    reason: Option<String>,
}

#[derive(Debug, Serialize)]
struct MemberReport {
    name: Option<String>,
    type_id: Id,
    #[serde(rename = "type")]
    type_name: String,
    offset: CheckedSize,
    size: CheckedSize,
    alignments: [u32; 3],
    array_stride: Option<CheckedSize>,
    matrix_stride: Option<CheckedSize>,
    is_row_major: Option<bool>,
    padding: CheckedSize,
    overlaps: bool,
    decorations: Vec<String>,
    access_chains: Vec<Id>,
}

#[derive(Debug, Serialize)]
struct ConstantReport {
    id: Id,
    type_id: Id,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", rename = "parts")]
    constituents: Vec<Id>,
}

#[derive(Debug, Serialize)]
struct FunctionReport {
    id: Id,
    signature: String,
    callers: Vec<Id>,
}

type AccessChainsByMember = HashMap<MemberRef, Vec<Id>>;

fn serialize_types<S: Serializer>(reflection: &Reflection, serializer: S) -> Result<S::Ok, S::Error> {
    let (analysis, mut access_chains) = (reflection.analysis(), AccessChainsByMember::new());
    visit_member_accesses(analysis.module(), |member, instruction| {
        access_chains.entry(member).or_default().extend(instruction.result_id())
    });
    let types = analysis.global_instructions().filter(|instruction| instruction.class() == Class::Type);
    serializer.collect_seq(types.filter_map(|instruction| reflection.report_type(instruction, &mut access_chains)))
}

fn serialize_constants<S: Serializer>(reflection: &Reflection, serializer: S) -> Result<S::Ok, S::Error> {
    let constants =
        reflection.analysis().global_instructions().filter(|instruction| instruction.class() == Class::Constant);
    serializer.collect_seq(constants.filter_map(|instruction| reflection.report_constant(instruction)))
}

impl Reflection {
    /// Computes the report for every entry point.
    pub fn report(&self) -> Report<'_> {
        let (analysis, resources) = (self.analysis(), self.resources());
        let report_function = |(id, _)| FunctionReport {
            id,
            signature: analysis.format_signature(id).text,
            callers: analysis.call_graph().get_callers(id).collect(),
        };
        Report {
            entry_points: self
                .entry_points()
                .into_iter()
                .map(|entry_point| self.reflect_interface(entry_point))
                .collect(),
            descriptor_bindings: &resources.descriptors,
            push_constants: &resources.push_constants,
            buffer_references: &resources.buffer_references,
            variables: &resources.variables,
            specialization_constants: self.spec_constants(),
            types: self,
            constants: self,
            functions: analysis.functions().map(report_function).collect(),
            summary: self.summary(),
        }
    }

    fn report_type(&self, definition: Instruction, access_chains: &mut AccessChainsByMember) -> Option<TypeReport> {
        let (id, module) = (definition.result_id()?, self.analysis().module());
        let layout = self.layouts().get_struct(id).map(|layout| self.report_struct(layout, access_chains));
        let mut operands = Vec::new();
        module.visit_operands(definition, &mut |operand| match operand.value {
            _ if layout.is_some() => {}
            OperandValue::Result(_) => {}
            OperandValue::Id(id) => operands.push(OperandReport { name: operand.spec.name, id: Some(id), value: None }),
            literal => {
                let mut text = Vec::new();
                Printer::with_raw_ids(module).write_operand(literal, &mut text);
                operands.push(OperandReport {
                    name: operand.spec.name,
                    id: None,
                    value: Some(String::from_utf8_lossy_owned(text)),
                });
            }
        });
        Some(TypeReport {
            id,
            name: self.analysis().format_type(id),
            opcode: definition.opcode?.name,
            operands,
            decorations: format_decorations(self.analysis(), id, None),
            array: self.layouts().get_array(id).map(|array| ArrayReport { length: array.length, stride: array.stride }),
            layout,
        })
    }

    fn report_struct(&self, layout: &StructLayout, access_chains: &mut AccessChainsByMember) -> StructReport {
        let report_rule = |rule: LayoutRule| {
            let (conformance, alignment) = (&layout.conformance[rule as usize], layout.type_layout.get_alignment(rule));
            let (member, reason) = conformance.note().map(|note| (note.member, note.to_string())).unzip();
            (rule.name(), RuleReport { alignment, conformance: conformance.name(), member, reason })
        };
        let report_member = |member: &layout::MemberLayout| MemberReport {
            name: get_owned_name(self.analysis(), layout.id, Some(member.index)),
            type_id: member.type_id,
            type_name: self.analysis().format_type(member.type_id),
            offset: member.offset,
            size: member.type_layout.size,
            alignments: member.type_layout.alignments,
            array_stride: member.array.map(|array| array.stride),
            matrix_stride: member.matrix.map(|matrix| matrix.stride),
            is_row_major: member.matrix.map(|matrix| matrix.is_row_major),
            padding: member.padding,
            overlaps: member.overlaps,
            decorations: format_decorations(self.analysis(), layout.id, Some(member.index)),
            access_chains: access_chains.remove(&(layout.id, member.index)).unwrap_or_default(),
        };
        StructReport {
            has_offsets: layout.is_explicit,
            size: layout.type_layout.size,
            rules: LayoutRule::ALL.map(report_rule).into(),
            members: layout.members_in_declaration_order().into_iter().map(report_member).collect(),
        }
    }

    fn report_constant(&self, definition: Instruction) -> Option<ConstantReport> {
        let id = definition.result_id()?;
        let constituents = definition.constituents().unwrap_or_default().to_vec();
        let value = if constituents.is_empty() { self.format_constant(id) } else { None };
        Some(ConstantReport {
            id,
            type_id: definition.result_type()?,
            name: get_owned_name(self.analysis(), id, None),
            value,
            constituents,
        })
    }
}
