//! Entry points, and the interface of each one.

use hashbrown::{HashMap, HashSet};
use rspirv::spirv::{Decoration, ExecutionMode, Op, StorageClass};
use serde::Serialize;

use super::checked_size::CheckedSize;
use super::declaration::{Declaration, format_decorations, format_operands};
use super::reflection::Reflection;
use super::resources::VariableKind;
use super::rules::LayoutRule;
use super::stage::StageVariable;
use crate::analysis::AccessFlags;
use crate::grammar::tables;
use crate::module::{Id, InstructionIndex, get_string_bytes};

/// An `OpEntryPoint` with its execution modes.
#[derive(Clone, Debug, Serialize)]
pub struct EntryPoint {
    /// The ID of its function.
    pub id: Id,
    pub name: String,
    pub execution_model: String,
    #[serde(skip)]
    model: u32,
    /// The distinct variables in its interface list.
    #[serde(skip)]
    pub interface_ids: Vec<Id>,
    /// The instruction indices of its execution modes.
    #[serde(skip)]
    pub execution_mode_indices: Vec<InstructionIndex>,
}

/// The resources, inputs and outputs of one entry point.
#[derive(Debug, Serialize)]
pub struct Interface {
    #[serde(flatten)]
    pub entry_point: EntryPoint,
    /// The set and binding of each descriptor that it uses.
    #[serde(rename = "uses")]
    pub used_bindings: Vec<(u32, u32)>,
    /// Every global variable that it uses, sorted by ID.
    pub used_variables: Vec<UsedVariable>,
    pub execution_modes: Vec<String>,
    pub workgroup_size: Option<[CheckedSize; 3]>,
    /// The size in bytes of the `Workgroup` variables that it uses.
    #[serde(rename = "shared_memory")]
    pub shared_memory_size: CheckedSize,
    pub inputs: Vec<StageVariable>,
    pub outputs: Vec<StageVariable>,
    pub arguments: Vec<Argument>,
    /// Its own function, and every function that it calls directly or indirectly.
    pub functions: Vec<Id>,
}

/// A global variable that an entry point uses.
#[derive(Debug, Serialize)]
pub struct UsedVariable {
    pub id: Id,
    #[serde(flatten)]
    pub access: AccessFlags,
}

/// A parameter of a kernel.
#[derive(Debug, Serialize)]
pub struct Argument {
    #[serde(flatten)]
    pub parameter: Declaration,
    /// `Some` for a pointer.
    pub storage_class: Option<String>,
    pub size: CheckedSize,
    #[serde(flatten)]
    pub access: AccessFlags,
    pub decorations: Vec<String>,
}

impl Interface {
    /// Returns `None` if the entry point does not use `variable_id`.
    pub fn get_variable_access(&self, variable_id: Id) -> Option<AccessFlags> {
        let variable_index = self.used_variables.binary_search_by_key(&variable_id, |variable| variable.id).ok()?;
        Some(self.used_variables[variable_index].access)
    }
}

impl Reflection {
    /// The entry points, in module order.
    pub fn entry_points(&self) -> Vec<EntryPoint> {
        let (mut entry_points, mut modes) = (Vec::new(), HashMap::<Id, Vec<InstructionIndex>>::new());
        for instruction in self.analysis().global_instructions() {
            match (instruction.op(), instruction.operand_words()) {
                (Op::EntryPoint, &[model, id, ref name_and_interface @ ..])
                | (Op::ConditionalEntryPointINTEL, &[_, model, id, ref name_and_interface @ ..]) => {
                    let (name, mut seen_ids) = (get_string_bytes(name_and_interface), HashSet::new());
                    entry_points.push(EntryPoint {
                        id: Id(id),
                        name: String::from_utf8_lossy(name).into(),
                        execution_model: tables::ExecutionModel.format_value(model),
                        model,
                        interface_ids: Id::from_words(name_and_interface)
                            .iter()
                            .skip(name.len() / 4 + 1)
                            .copied()
                            .filter(|id| seen_ids.insert(*id))
                            .collect(),
                        execution_mode_indices: Vec::new(),
                    });
                }
                (Op::ExecutionMode | Op::ExecutionModeId, &[id, _, ..]) => {
                    modes.entry(Id(id)).or_default().push(instruction.index)
                }
                _ => {}
            }
        }
        entry_points.iter_mut().for_each(|entry_point| {
            entry_point.execution_mode_indices = modes.get(&entry_point.id).cloned().unwrap_or_default()
        });
        entry_points
    }

    /// Computes the interface of `entry_point`.
    pub fn reflect_interface(&self, entry_point: EntryPoint) -> Interface {
        let module = self.analysis().module();
        let functions = self.analysis().call_graph().find_reachable_functions(entry_point.id);
        let accesses = self.analysis().global_usage().get_variable_accesses(&functions);
        let mut used_bindings = Vec::from_iter(accesses.keys().filter_map(|&id| {
            match VariableKind::from_variable(self.analysis(), id, *module.get_definition(id)?.words.get(3)?) {
                VariableKind::Descriptor { set, binding } => Some((set, binding)),
                _ => None,
            }
        }));
        used_bindings.sort_unstable();
        used_bindings.dedup();
        let mut used_variables = Vec::from_iter(accesses.into_iter().map(|(id, access)| UsedVariable { id, access }));
        used_variables.sort_unstable_by_key(|variable| variable.id);
        Interface {
            used_bindings,
            execution_modes: entry_point
                .execution_mode_indices
                .iter()
                .map(|instruction_index| format_operands(module, module.get_instruction(*instruction_index), 2))
                .collect(),
            workgroup_size: self.get_workgroup_size(&entry_point),
            shared_memory_size: self.compute_shared_memory_size(&used_variables),
            inputs: self.reflect_stage_variables(entry_point.model, StorageClass::Input, &entry_point.interface_ids),
            outputs: self.reflect_stage_variables(entry_point.model, StorageClass::Output, &entry_point.interface_ids),
            arguments: module.iter_parameters(entry_point.id).map(|id| self.reflect_argument(id)).collect(),
            used_variables,
            functions,
            entry_point,
        }
    }

    /// A constant with the built-in `WorkgroupSize` overrides the execution modes.
    fn get_workgroup_size(&self, entry_point: &EntryPoint) -> Option<[CheckedSize; 3]> {
        let has_workgroups = ["GLCompute", "Kernel", "Task", "Mesh"]
            .iter()
            .any(|prefix| entry_point.execution_model.starts_with(prefix));
        let built_in = self.resources().workgroup_size.filter(|_| has_workgroups);
        let get_mode_size = |instruction_index: &InstructionIndex| match *self
            .analysis()
            .module()
            .get_instruction(*instruction_index)
            .operand_words()
        {
            [_, mode, x, y, z] if mode == ExecutionMode::LocalSize as u32 => Some([x, y, z].map(CheckedSize::new)),
            [_, mode, x, y, z] if mode == ExecutionMode::LocalSizeId as u32 => {
                Some([x, y, z].map(|id| self.constants().get_size(Id(id))))
            }
            _ => None,
        };
        let constant_size = built_in.map(|id| [0, 1, 2].map(|axis| self.constants().get_component_size(id, axis)));
        constant_size.or_else(|| entry_point.execution_mode_indices.iter().find_map(get_mode_size))
    }

    /// Blocks alias each other, and other variables are laid out consecutively.
    fn compute_shared_memory_size(&self, variables: &[UsedVariable]) -> CheckedSize {
        let module = self.analysis().module();
        let get_storage_class = |id| module.get_storage_class(module.get_type_id(id)?);
        let shared =
            variables.iter().filter(|variable| get_storage_class(variable.id) == Some(StorageClass::Workgroup as u32));
        shared.filter_map(|variable| module.get_variable_data_type(variable.id)).fold(
            CheckedSize::ZERO,
            |end, data_type| {
                let layout = self.layouts().get_type_layout(data_type);
                let is_block = self.analysis().annotations().has_decoration(data_type, None, Decoration::Block);
                if is_block {
                    end.max(layout.size)
                } else {
                    end.align_up(layout.get_alignment(LayoutRule::Std430)) + layout.size
                }
            },
        )
    }

    fn reflect_argument(&self, id: Id) -> Argument {
        let parameter = Declaration::new(self.analysis(), id);
        let type_id = parameter.type_id.unwrap_or_default();
        Argument {
            storage_class: self
                .analysis()
                .module()
                .get_storage_class(type_id)
                .map(|storage_class| tables::StorageClass.format_value(storage_class)),
            size: self.layouts().get_type_layout(type_id).size,
            access: self.analysis().global_usage().get_parameter_access(id),
            decorations: format_decorations(self.analysis(), id, None),
            parameter,
        }
    }
}
