//! Descriptors, push constants and buffer references of the whole module.

use hashbrown::HashSet;
use rspirv::spirv::{BuiltIn, Decoration, Dim, Op, StorageClass};
use serde::Serialize;

use super::checked_size::CheckedSize;
use super::declaration::{Declaration, format_decorations};
use super::layouts::Layouts;
use crate::analysis::{Analysis, Type};
use crate::grammar::tables;
use crate::module::Id;

/// The global variables of a module, other than its inputs and outputs.
#[derive(Debug, Default)]
pub struct Resources {
    /// Sorted by set and binding.
    pub descriptors: Vec<Descriptor>,
    /// Sorted by bank.
    pub push_constants: Vec<PushConstants>,
    pub buffer_references: Vec<BufferReference>,
    /// The other global variables, excluding inputs and outputs.
    pub variables: Vec<Variable>,
    /// The structs that the application fills: those of the resources above, then any other block with offsets.
    pub blocks: Vec<Id>,
    /// The constant with the built-in `WorkgroupSize`.
    pub(super) workgroup_size: Option<Id>,
}

/// A variable with a `Binding` decoration.
#[derive(Debug, Serialize)]
pub struct Descriptor {
    #[serde(flatten)]
    pub variable: Declaration,
    pub set: u32,
    pub binding: u32,
    /// The name of a `VkDescriptorType` without its prefix, or `ATOMIC_COUNTER` or `UNKNOWN`.
    pub descriptor_type: &'static str,
    /// The number of array elements: 1 without an array, and 0 for a runtime array.
    pub count: CheckedSize,
    /// The access that the declaration allows, such as `read-only`.
    pub access: &'static str,
    /// Whether another variable has the same set and binding.
    pub is_shared: bool,
    #[serde(flatten)]
    pub block: Option<InterfaceBlock>,
    pub decorations: Vec<String>,
}

/// The struct of a buffer or of push constants.
#[derive(Debug, Serialize)]
pub struct InterfaceBlock {
    pub block_id: Id,
    /// In declaration order.
    pub member_offsets: Vec<CheckedSize>,
    pub size: CheckedSize,
    /// The array stride of the last member, if that is a runtime array.
    pub runtime_stride: Option<CheckedSize>,
}

/// A variable in the `PushConstant` storage class.
#[derive(Debug, Serialize)]
pub struct PushConstants {
    #[serde(flatten)]
    pub variable: Declaration,
    #[serde(flatten)]
    pub block: Option<InterfaceBlock>,
    /// With `range_size`, the `VkPushConstantRange` that covers the block's members.
    pub range_offset: CheckedSize,
    pub range_size: CheckedSize,
    pub bank: u32,
    pub bank_offset: u32,
}

/// A `PhysicalStorageBuffer` pointer to a struct.
#[derive(Debug, Serialize)]
pub struct BufferReference {
    /// The pointer type.
    pub id: Id,
    pub is_forward_declared: bool,
    #[serde(flatten)]
    pub block: InterfaceBlock,
}

/// A global variable that is not a descriptor, a push constant, an input or an output.
#[derive(Debug, Serialize)]
pub struct Variable {
    #[serde(flatten)]
    pub variable: Declaration,
    pub storage_class: String,
    pub size: CheckedSize,
    pub decorations: Vec<String>,
}

/// The role of a global variable in a module's interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum VariableKind {
    Descriptor { set: u32, binding: u32 },
    PushConstants,
    Input,
    Output,
    Other,
}

impl VariableKind {
    /// Classifies `variable` by its `storage_class` and its decorations.
    pub fn from_variable(analysis: &Analysis, variable: Id, storage_class: u32) -> Self {
        use StorageClass::*;
        let get_parameter = |decoration| analysis.annotations().get_first_parameter(variable, None, decoration);
        match StorageClass::from_u32(storage_class) {
            Some(Input) => Self::Input,
            Some(Output) => Self::Output,
            Some(PushConstant) => Self::PushConstants,
            Some(UniformConstant | Uniform | StorageBuffer | AtomicCounter | TileAttachmentQCOM) => {
                let set = get_parameter(Decoration::DescriptorSet).unwrap_or(0);
                get_parameter(Decoration::Binding).map_or(Self::Other, |binding| Self::Descriptor { set, binding })
            }
            _ => Self::Other,
        }
    }
}

impl Resources {
    pub(super) fn new(analysis: &Analysis, layouts: &Layouts) -> Self {
        let (mut resources, mut other_blocks, annotations) = (Self::default(), Vec::new(), analysis.annotations());
        for instruction in analysis.global_instructions() {
            match (Type::from_instruction(instruction), instruction.operand_ids()) {
                (Some(Type::Pointer { storage_class, pointee_type }), &[id, ..])
                    if storage_class == StorageClass::PhysicalStorageBuffer as u32 =>
                {
                    let is_forward_declared = annotations.is_forward_declared(id);
                    let create_reference = |block| BufferReference { id, is_forward_declared, block };
                    resources
                        .buffer_references
                        .extend(InterfaceBlock::from_struct(layouts, pointee_type).map(create_reference));
                }
                (Some(Type::Struct { member_types: [_, ..] }), &[id, ..])
                    if annotations.has_decoration(id, None, Decoration::Block) =>
                {
                    other_blocks.extend(layouts.get_struct(id).filter(|layout| layout.is_explicit).map(|_| id));
                }
                (_, &[_, id, Id(storage_class), ..])
                    if matches!(instruction.op(), Op::Variable | Op::UntypedVariableKHR) =>
                {
                    resources.add_variable(analysis, layouts, id, storage_class)
                }
                (_, &[_, id, ..])
                    if instruction.constituents().is_some()
                        && annotations.get_first_parameter(id, None, Decoration::BuiltIn)
                            == Some(BuiltIn::WorkgroupSize as u32) =>
                {
                    resources.workgroup_size = Some(id);
                }
                _ => {}
            }
        }
        resources.push_constants.sort_by_key(|constants| (constants.bank, constants.bank_offset));
        resources.descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
        for aliases in
            resources.descriptors.chunk_by_mut(|left, right| (left.set, left.binding) == (right.set, right.binding))
        {
            let is_shared = aliases.len() > 1;
            aliases.iter_mut().for_each(|descriptor| descriptor.is_shared = is_shared);
        }
        let blocks = (resources.descriptors.iter().flat_map(|descriptor| &descriptor.block))
            .chain(resources.push_constants.iter().flat_map(|constants| &constants.block))
            .chain(resources.buffer_references.iter().map(|reference| &reference.block));
        let mut seen_ids = HashSet::new();
        resources.blocks =
            blocks.map(|block| block.block_id).chain(other_blocks).filter(|id| seen_ids.insert(*id)).collect();
        resources
    }

    fn add_variable(&mut self, analysis: &Analysis, layouts: &Layouts, id: Id, storage_class: u32) {
        match VariableKind::from_variable(analysis, id, storage_class) {
            VariableKind::Input | VariableKind::Output => {}
            VariableKind::PushConstants => self.push_constants.push(PushConstants::new(analysis, layouts, id)),
            VariableKind::Descriptor { set, binding } => {
                self.descriptors.push(Descriptor::new(analysis, layouts, id, storage_class, set, binding))
            }
            VariableKind::Other => {
                let variable = Declaration::new(analysis, id);
                self.variables.push(Variable {
                    size: variable.type_id.map_or(CheckedSize::UNKNOWN, |id| layouts.get_type_layout(id).size),
                    storage_class: tables::StorageClass.format_value(storage_class),
                    decorations: format_decorations(analysis, id, None),
                    variable,
                });
            }
        }
    }
}

impl InterfaceBlock {
    fn from_struct(layouts: &Layouts, id: Id) -> Option<Self> {
        let layout = layouts.get_struct(id)?;
        Some(Self {
            block_id: id,
            member_offsets: layout.members_in_declaration_order().iter().map(|member| member.offset).collect(),
            size: layout.type_layout.size,
            runtime_stride: layout.runtime_stride(),
        })
    }
}

impl PushConstants {
    pub(super) fn new(analysis: &Analysis, layouts: &Layouts, id: Id) -> Self {
        let variable = Declaration::new(analysis, id);
        let block = variable.type_id.and_then(|id| InterfaceBlock::from_struct(layouts, id));
        let get_parameter = |decoration| {
            let get_on_target = |id| analysis.annotations().get_first_parameter(id, None, decoration);
            get_on_target(id).or_else(|| get_on_target(variable.type_id?)).unwrap_or(0)
        };
        let start = block.iter().flat_map(|block| &block.member_offsets).min().and_then(|offset| offset.get());
        // Vulkan requires the offset and the size of a range to be multiples of 4.
        let range_offset = CheckedSize::new(start.unwrap_or(0) & !3);
        let range_size =
            block.as_ref().map_or(CheckedSize::UNKNOWN, |block| block.size.align_up(4).saturating_sub(range_offset));
        let (bank, bank_offset) = (get_parameter(Decoration::BankNV), get_parameter(Decoration::MemberOffsetNV));
        Self { variable, block, range_offset, range_size, bank, bank_offset }
    }
}

impl Descriptor {
    pub(super) fn new(
        analysis: &Analysis,
        layouts: &Layouts,
        id: Id,
        storage_class: u32,
        set: u32,
        binding: u32,
    ) -> Self {
        let (variable, annotations) = (Declaration::new(analysis, id), analysis.annotations());
        let data_type = variable.type_id.unwrap_or_default();
        let element_type = layouts.get_element_type(data_type);
        let descriptor_type = get_descriptor_type(analysis, id, storage_class, element_type);
        let member_count = analysis.module().get_member_types(element_type).len() as u32;
        let is_fully_decorated = |decoration| {
            annotations.has_decoration(id, None, decoration)
                || member_count > 0
                    && (0..member_count)
                        .all(|member_index| annotations.has_decoration(element_type, Some(member_index), decoration))
        };
        let is_storage =
            descriptor_type.starts_with("STORAGE") || matches!(descriptor_type, "TENSOR_ARM" | "ATOMIC_COUNTER");
        Self {
            set,
            binding,
            descriptor_type,
            count: layouts.get_array(data_type).map_or(CheckedSize::ONE, |array| array.element_count),
            access: match (
                !is_fully_decorated(Decoration::NonReadable),
                is_storage && !is_fully_decorated(Decoration::NonWritable),
            ) {
                (true, true) => "read-write",
                (true, false) => "read-only",
                (false, true) => "write-only",
                (false, false) => "none",
            },
            is_shared: false,
            block: InterfaceBlock::from_struct(layouts, element_type),
            decorations: format_decorations(analysis, id, None),
            variable,
        }
    }
}

/// Returns the name of the `VkDescriptorType` without its prefix. `element_type` is the variable's type without arrays.
fn get_descriptor_type(analysis: &Analysis, variable: Id, storage_class: u32, element_type: Id) -> &'static str {
    let (module, annotations) = (analysis.module(), analysis.annotations());
    match StorageClass::from_u32(storage_class) {
        Some(StorageClass::StorageBuffer) => return "STORAGE_BUFFER",
        Some(StorageClass::Uniform) if annotations.has_decoration(element_type, None, Decoration::BufferBlock) => {
            return "STORAGE_BUFFER";
        }
        Some(StorageClass::Uniform) => return "UNIFORM_BUFFER",
        Some(StorageClass::AtomicCounter) => return "ATOMIC_COUNTER",
        _ => {}
    }
    match Type::from_id(module, element_type) {
        Some(Type::Sampler) => "SAMPLER",
        Some(Type::AccelerationStructure) => "ACCELERATION_STRUCTURE_KHR",
        Some(Type::Tensor { .. }) => "TENSOR_ARM",
        Some(resource) if let Some(image) = resource.get_image(module) => {
            match (Dim::from_u32(image.dim()), image.sampled() == 2) {
                (Some(Dim::DimSubpassData), _) => "INPUT_ATTACHMENT",
                (Some(Dim::DimBuffer), true) => "STORAGE_TEXEL_BUFFER",
                (Some(Dim::DimBuffer), false) => "UNIFORM_TEXEL_BUFFER",
                _ if matches!(resource, Type::SampledImage { .. }) => "COMBINED_IMAGE_SAMPLER",
                (_, true) => "STORAGE_IMAGE",
                _ if annotations.has_decoration(variable, None, Decoration::WeightTextureQCOM) => {
                    "SAMPLE_WEIGHT_IMAGE_QCOM"
                }
                _ if annotations.has_decoration(variable, None, Decoration::BlockMatchTextureQCOM) => {
                    "BLOCK_MATCH_IMAGE_QCOM"
                }
                _ => "SAMPLED_IMAGE",
            }
        }
        _ => "UNKNOWN",
    }
}
