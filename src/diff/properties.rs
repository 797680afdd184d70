//! The properties of declarations and entry points as text, which is equal on both sides if the property is.

use std::collections::{BTreeMap, BTreeSet};

use rspirv::spirv::{Decoration, Op};

use super::changes::{ChangeCategory, join_details};
use super::comparison::ModuleDiff;
use super::side::DiffSide::{self, New, Old};
use crate::analysis::{Analysis, Type};
use crate::disassemble::Printer;
use crate::grammar::{Class, tables};
use crate::limits;
use crate::module::{Id, Instruction, OperandValue};
use crate::reflect::{CheckedSize, EntryPoint, Reflection, StructLayout, VariableKind};

/// Properties with one key are shown as one difference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum PropertyKey {
    Name,
    Member(u32),
    Summary,
    Type,
    /// By the number of the decoration or execution mode.
    Enumerant(u32),
    InterfaceVariable(Id),
}

#[derive(Default)]
pub struct Properties(BTreeSet<(PropertyKey, String)>);

impl Properties {
    fn add(&mut self, key: PropertyKey, text: String) {
        self.0.insert((key, text));
    }

    /// Describes an added or removed item.
    pub fn summarize(&self) -> String {
        let shown = self
            .0
            .iter()
            .filter(|(key, _)| matches!(key, PropertyKey::Summary | PropertyKey::Type | PropertyKey::Enumerant(_)));
        join_details(Vec::from_iter(shown), ", ", |(_, text)| text.clone())
    }

    /// `None` if no property differs.
    pub fn describe_differences([old, new]: [&Self; 2]) -> Option<String> {
        let mut differences = BTreeMap::<PropertyKey, [Vec<&str>; 2]>::new();
        for (side, properties, other_properties) in [(Old, old, new), (New, new, old)] {
            properties
                .0
                .difference(&other_properties.0)
                .for_each(|(key, text)| differences.entry(*key).or_default()[side].push(text));
        }
        let describe_difference = |(key, texts): (PropertyKey, [Vec<&str>; 2])| {
            let subject = if let PropertyKey::Member(member_index) = key {
                format!("member {member_index} ")
            } else {
                String::new()
            };
            match texts.map(|texts| texts.join(", ")) {
                [old, new] if old.is_empty() => format!("added {subject}{new}"),
                [old, new] if new.is_empty() => format!("removed {subject}{old}"),
                [old, new] => format!("{subject}{old} → {new}"),
            }
        };
        (!differences.is_empty()).then(|| join_details(Vec::from_iter(differences), "; ", describe_difference))
    }
}

/// One module of a comparison.
pub struct SideContext<'a> {
    pub comparison: &'a ModuleDiff,
    pub analyses: [&'a Analysis; 2],
    pub side: DiffSide,
    pub reflection: Reflection,
    /// Names are compared only if both modules have some, so that stripping them changes no declaration.
    pub has_names: bool,
}

impl SideContext<'_> {
    /// `None` for a declaration that the overview does not list.
    pub fn get_category(&self, id: Id) -> Option<ChangeCategory> {
        let analysis = self.reflection.analysis();
        let definition = analysis.module().get_definition(id)?;
        match (definition.op(), definition.operand_words()) {
            (Op::Variable | Op::UntypedVariableKHR, &[_, _, storage_class, ..]) => {
                match VariableKind::from_variable(analysis, id, storage_class) {
                    VariableKind::Descriptor { .. } | VariableKind::PushConstants => Some(ChangeCategory::Bindings),
                    VariableKind::Input | VariableKind::Output => Some(ChangeCategory::StageVariables),
                    VariableKind::Other => Some(ChangeCategory::Variables),
                }
            }
            _ if matches!(Type::from_instruction(definition), Some(Type::Struct { member_types: [_, ..] })) => {
                let has_offsets = self.reflection.layouts().get_struct(id)?.is_explicit;
                Some(if has_offsets { ChangeCategory::Layouts } else { ChangeCategory::Structs })
            }
            _ if definition.is_scalar_spec_constant() => Some(ChangeCategory::SpecConstants),
            // The constant `WorkgroupSize` overrides an execution mode.
            _ => (definition.class() == Class::Constant
                && analysis.annotations().has_decoration(id, None, Decoration::BuiltIn))
            .then_some(ChangeCategory::EntryPoints),
        }
    }

    pub fn get_name(&self, id: Id) -> String {
        let analysis = self.reflection.analysis();
        if Type::from_id(analysis.module(), id).is_some_and(Type::is_struct) {
            analysis.format_type(id)
        } else {
            analysis.format_label(id)
        }
    }

    pub fn get_declaration_properties(&self, id: Id) -> Properties {
        let (analysis, mut properties) = (self.reflection.analysis(), Properties::default());
        let Some(definition) = analysis.module().get_definition(id) else { return properties };
        if let Some(name) = self.get_compared_name(id, None) {
            properties.add(PropertyKey::Name, format!("name {name}"));
        }
        let mut summarized: &[Decoration] = &[];
        match (definition.op(), definition.operand_words()) {
            (Op::Variable | Op::UntypedVariableKHR, &[_, _, storage_class, ..]) => {
                let variable_kind = VariableKind::from_variable(analysis, id, storage_class);
                if let VariableKind::Descriptor { .. } = variable_kind {
                    summarized = &[Decoration::DescriptorSet, Decoration::Binding];
                }
                properties.add(PropertyKey::Summary, self.summarize_variable(id, storage_class, variable_kind));
                if let Some(type_id) = analysis.module().get_variable_data_type(id) {
                    properties.add(PropertyKey::Type, self.describe_type(type_id));
                }
            }
            _ if let Some(layout) = self.reflection.layouts().get_struct(id) => {
                self.add_layout(layout, &mut properties)
            }
            _ => {
                let (type_id, value) = (definition.result_type().unwrap_or_default(), self.describe_value(id));
                properties.add(PropertyKey::Summary, format!("{} {value}", self.describe_type(type_id)));
            }
        }
        let decorations = self.format_decorations(id, None);
        for (number, text) in
            decorations.filter(|(number, _)| summarized.iter().all(|decoration| *decoration as u32 != *number))
        {
            properties.add(PropertyKey::Enumerant(number), text);
        }
        properties
    }

    pub fn get_entry_point_properties(&self, entry_point: &EntryPoint) -> Properties {
        let (module, mut properties) = (self.reflection.analysis().module(), Properties::default());
        properties.add(PropertyKey::Name, format!("name {}", entry_point.name));
        properties.add(PropertyKey::Summary, entry_point.execution_model.clone());
        for mode in entry_point
            .execution_mode_indices
            .iter()
            .map(|instruction_index| module.get_instruction(*instruction_index))
        {
            properties.add(PropertyKey::Enumerant(mode.words[2]), self.format_operands(mode, 2));
        }
        // A variable that only one module has is a change of its own.
        for old_id in entry_point
            .interface_ids
            .iter()
            .filter_map(|id| self.comparison.id_mapping.get_canonical_id(self.side, *id))
        {
            let name = self.analyses[Old].format_label(old_id);
            properties.add(PropertyKey::InterfaceVariable(old_id), format!("interface variable {name}"));
        }
        properties
    }

    fn get_compared_name(&self, id: Id, member: Option<u32>) -> Option<String> {
        let name = self.reflection.analysis().annotations().get_debug_name(id, member);
        name.filter(|name| self.has_names && !name.is_empty()).map(Into::into)
    }

    fn summarize_variable(&self, id: Id, storage_class: u32, variable_kind: VariableKind) -> String {
        match variable_kind {
            VariableKind::Descriptor { set, binding } => {
                let descriptor = self.reflection.reflect_descriptor(id, storage_class, set, binding);
                format!(
                    "set {set}, binding {binding}, {} × {}, {}",
                    descriptor.descriptor_type, descriptor.count, descriptor.access
                )
            }
            VariableKind::PushConstants => {
                let push_constants = self.reflection.reflect_push_constants(id);
                let start = push_constants.range_offset + CheckedSize::new(push_constants.bank_offset);
                format!(
                    "push constants, {} bytes at {start} in bank {}",
                    push_constants.range_size, push_constants.bank
                )
            }
            _ => tables::StorageClass.format_value(storage_class),
        }
    }

    fn add_layout(&self, layout: &StructLayout, properties: &mut Properties) {
        if layout.is_explicit {
            properties.add(PropertyKey::Summary, format!("{} bytes", layout.type_layout.size));
        }
        for member in &layout.members {
            let mut text = self.describe_type(member.type_id);
            text.extend(self.get_compared_name(layout.id, Some(member.index)).map(|name| format!(" {name}")));
            text.extend(layout.is_explicit.then(|| format!(" at {}", member.offset)));
            let decorations = self.format_decorations(layout.id, Some(member.index));
            let decorations =
                decorations.filter(|(number, _)| !layout.is_explicit || *number != Decoration::Offset as u32);
            text.extend(BTreeSet::from_iter(decorations).into_iter().map(|(_, text)| format!(", {text}")));
            properties.add(PropertyKey::Member(member.index), format!("({text})"));
        }
    }

    /// Describes the type `id`, with evaluated lengths, strides and image formats. A mapped struct has its name from
    /// the old module, because a name can contain an ID.
    pub fn describe_type(&self, mut id: Id) -> String {
        let (analysis, mut suffix) = (self.reflection.analysis(), String::new());
        // The dimensions of one array go from the outside in, and a pointer's pointee precedes them.
        let mut dimensions = String::new();
        for _ in 0..limits::MAX_DESCRIPTION_DEPTH {
            if let Some(array) = self.reflection.layouts().get_array(id) {
                let length = array.length.map_or_default(|length| length.to_string());
                let stride = analysis.annotations().get_first_parameter(id, None, Decoration::ArrayStride);
                let stride = stride.map_or_default(|stride| format!(" stride {stride}"));
                dimensions += &format!("[{}]", (length + &stride).trim_start());
                id = array.inner_type;
            } else if let Some(pointee) = analysis.module().get_pointee_type(id) {
                suffix = format!("*{}{suffix}", std::mem::take(&mut dimensions));
                id = pointee;
            } else {
                break;
            }
        }
        let element = match Type::from_id(analysis.module(), id) {
            Some(Type::Struct { .. })
                if let Some(old_id) = self.comparison.id_mapping.get_canonical_id(self.side, id) =>
            {
                self.analyses[Old].format_type(old_id)
            }
            Some(Type::Image(image)) if image.format() != 0 => {
                format!("{} {}", analysis.format_type(id), tables::ImageFormat.format_value(image.format()))
            }
            _ => analysis.format_type(id),
        };
        element + &dimensions + &suffix
    }

    /// The value of a constant, or the label of any other ID.
    pub fn describe_value(&self, id: Id) -> String {
        self.reflection.format_constant(id).unwrap_or_else(|| {
            match self.comparison.id_mapping.get_canonical_id(self.side, id) {
                Some(old_id) => self.analyses[Old].format_label(old_id),
                None => self.reflection.analysis().format_label(id),
            }
        })
    }

    /// The enumerant value and the text of each decoration of `id` or its `member`.
    fn format_decorations(&self, id: Id, member: Option<u32>) -> impl Iterator<Item = (u32, String)> {
        let decorations = self.reflection.analysis().annotations().get_decorations(id, member);
        decorations.map(|decoration| {
            (
                decoration.instruction.words[decoration.word_offset],
                self.format_operands(decoration.instruction, decoration.word_offset),
            )
        })
    }

    /// The operands of `instruction` from `first_word_offset` on, with values in place of IDs.
    pub fn format_operands(&self, instruction: Instruction, first_word_offset: usize) -> String {
        let (module, mut operands) = (self.reflection.analysis().module(), Vec::new());
        module.visit_operands(instruction, &mut |operand| match operand.value {
            _ if operand.word_offset < first_word_offset => {}
            OperandValue::Id(id) => operands.push(self.describe_value(id)),
            literal => {
                let mut text = Vec::new();
                Printer::with_raw_ids(module).write_operand(literal, &mut text);
                operands.push(String::from_utf8_lossy_owned(text));
            }
        });
        operands.join(" ")
    }
}

/// Describes `cause`, a mapped ID of the old module, as in "constant 0.5 → 0.25" or "changed type Light".
pub fn describe_cause(contexts: &[SideContext; 2], cause: Id) -> String {
    let comparison = contexts[Old].comparison;
    let ids = [cause, comparison.id_mapping.get_mapped_id(Old, cause).unwrap_or_default()];
    let definition = contexts[Old].analyses[Old].module().get_definition(cause);
    let (noun, describe): (_, fn(&SideContext, Id) -> String) =
        match definition.map(|instruction| (instruction.class(), instruction.op())) {
            Some((Class::Type, _)) => ("type", |context, id| context.describe_type(id)),
            Some((Class::Constant, _) | (_, Op::String)) => ("constant", |context, id| context.describe_value(id)),
            _ => ("declaration", |context, id| context.describe_value(id)),
        };
    match DiffSide::ALL.map(|side| describe(&contexts[side], ids[side])) {
        [old, new] if old == new => format!("changed {noun} {old}"),
        [old, new] => format!("{noun} {old} → {new}"),
    }
}
