//! The type model: one level of a type, decoded from its declaration with no allocation and no table.
//!
//! A [`Type`] refers to other types by ID, and no query follows more than two of them, so cyclic types are safe here.
//! A caller that recurses must bound its own depth. Operand values are not validated: a vector may have 0 components.

use rspirv::spirv::Op;

use crate::grammar::Class;
use crate::module::{Id, Instruction, Module};

/// A type declaration. Enumerants are raw words, because a module may use values that the grammar lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type<'a> {
    Void,
    Bool,
    Int {
        width: u32,
        is_signed: bool,
    },
    /// `encoding` is an `FPEncoding`, or `None` for IEEE 754.
    Float {
        width: u32,
        encoding: Option<u32>,
    },
    Vector {
        component_type: Id,
        component_count: u32,
    },
    /// `OpTypeVectorIdEXT`, whose component count is a constant.
    VectorId {
        component_type: Id,
        component_count_id: Id,
    },
    Matrix {
        column_type: Id,
        column_count: u32,
    },
    /// The KHR or the NV form.
    CooperativeMatrix {
        component_type: Id,
    },
    Array {
        element_type: Id,
        length_id: Id,
    },
    RuntimeArray {
        element_type: Id,
    },
    Struct {
        member_types: &'a [Id],
    },
    Pointer {
        storage_class: u32,
        pointee_type: Id,
    },
    UntypedPointer {
        storage_class: u32,
    },
    Function {
        return_type: Id,
        parameter_types: &'a [Id],
    },
    Image(ImageType<'a>),
    SampledImage {
        image_type: Id,
    },
    Sampler,
    AccelerationStructure,
    Tensor {
        element_type: Id,
    },
    /// `OpTypeOpaque`. `name` holds the words of a string literal.
    Opaque {
        name: &'a [u32],
    },
    /// Any other type. `operands` are the words after the result ID.
    Other {
        op: Op,
        operands: &'a [u32],
    },
    /// A declaration with too few or too many operands for the variant that `op` selects.
    Malformed {
        op: Op,
    },
}

/// The operands of an `OpTypeImage` after its result ID: seven, or eight with an access qualifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageType<'a>(&'a [u32]);

impl<'a> Type<'a> {
    /// Returns `None` if `id` is undefined or is not a type.
    #[inline(always)]
    pub fn from_id(module: &'a Module, id: Id) -> Option<Self> {
        Self::from_instruction(module.get_definition(id)?)
    }

    /// Returns the type of the value `value_id`.
    #[inline(always)]
    pub fn from_value(module: &'a Module, value_id: Id) -> Option<Self> {
        Self::from_id(module, module.get_type_id(value_id)?)
    }

    /// Returns `None` if `instruction` declares no type, as with `OpTypeForwardPointer`.
    // Always inlined, so that a caller's `match` compiles to a test of the opcode and skips the other variants.
    #[inline(always)]
    pub fn from_instruction(instruction: Instruction<'a>) -> Option<Self> {
        use Op::*;
        let opcode = instruction.opcode?;
        Some(match (opcode.op, instruction.words.get(2..)?) {
            (TypeVoid, _) => Self::Void,
            (TypeBool, _) => Self::Bool,
            (TypeInt, &[width, signedness]) => Self::Int { width, is_signed: signedness != 0 },
            (TypeFloat, &[width]) => Self::Float { width, encoding: None },
            (TypeFloat, &[width, encoding]) => Self::Float { width, encoding: Some(encoding) },
            (TypeVector, &[component_type, component_count]) => {
                Self::Vector { component_type: Id(component_type), component_count }
            }
            (TypeVectorIdEXT, &[component_type, component_count_id]) => {
                Self::VectorId { component_type: Id(component_type), component_count_id: Id(component_count_id) }
            }
            (TypeMatrix, &[column_type, column_count]) => Self::Matrix { column_type: Id(column_type), column_count },
            (TypeCooperativeMatrixKHR | TypeCooperativeMatrixNV, &[component_type, ..]) => {
                Self::CooperativeMatrix { component_type: Id(component_type) }
            }
            (TypeArray, &[element_type, length_id]) => {
                Self::Array { element_type: Id(element_type), length_id: Id(length_id) }
            }
            (TypeRuntimeArray, &[element_type]) => Self::RuntimeArray { element_type: Id(element_type) },
            (TypeStruct, member_types) => Self::Struct { member_types: Id::from_words(member_types) },
            (TypePointer, &[storage_class, pointee_type]) => {
                Self::Pointer { storage_class, pointee_type: Id(pointee_type) }
            }
            (TypeUntypedPointerKHR, &[storage_class]) => Self::UntypedPointer { storage_class },
            (TypeFunction, &[return_type, ref parameter_types @ ..]) => {
                Self::Function { return_type: Id(return_type), parameter_types: Id::from_words(parameter_types) }
            }
            (TypeImage, operands) if matches!(operands.len(), 7 | 8) => Self::Image(ImageType(operands)),
            (TypeSampledImage, &[image_type]) => Self::SampledImage { image_type: Id(image_type) },
            (TypeSampler, _) => Self::Sampler,
            (TypeAccelerationStructureKHR, _) => Self::AccelerationStructure,
            (TypeTensorARM, &[element_type, ..]) => Self::Tensor { element_type: Id(element_type) },
            (TypeOpaque, name) => Self::Opaque { name },
            (
                op @ (TypeInt
                | TypeFloat
                | TypeVector
                | TypeVectorIdEXT
                | TypeMatrix
                | TypeCooperativeMatrixKHR
                | TypeCooperativeMatrixNV
                | TypeArray
                | TypeRuntimeArray
                | TypePointer
                | TypeUntypedPointerKHR
                | TypeFunction
                | TypeImage
                | TypeSampledImage
                | TypeTensorARM),
                _,
            ) => Self::Malformed { op },
            (op, operands) if opcode.class == Class::Type && opcode.result_word_offset == Some(1) => {
                Self::Other { op, operands }
            }
            _ => return None,
        })
    }

    /// Whether this is a Boolean, integer or floating-point type.
    #[inline]
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Bool | Self::Int { .. } | Self::Float { .. })
    }

    /// Whether this is an `OpTypeVector`. [`Type::VectorId`] is excluded.
    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self, Self::Vector { .. })
    }

    /// Whether this is a sized or a runtime array.
    #[inline]
    pub fn is_array(self) -> bool {
        matches!(self, Self::Array { .. } | Self::RuntimeArray { .. })
    }

    #[inline]
    pub fn is_struct(self) -> bool {
        matches!(self, Self::Struct { .. })
    }

    /// Whether this is a typed or an untyped pointer.
    #[inline]
    pub fn is_pointer(self) -> bool {
        self.storage_class().is_some()
    }

    /// The width in bits of an integer or floating-point type.
    #[inline]
    pub fn width(self) -> Option<u32> {
        match self {
            Self::Int { width, .. } | Self::Float { width, .. } => Some(width),
            _ => None,
        }
    }

    /// The number of components of an `OpTypeVector`.
    #[inline]
    pub fn component_count(self) -> Option<u32> {
        if let Self::Vector { component_count, .. } = self { Some(component_count) } else { None }
    }

    /// The storage class of a typed or untyped pointer.
    #[inline]
    pub fn storage_class(self) -> Option<u32> {
        match self {
            Self::Pointer { storage_class, .. } | Self::UntypedPointer { storage_class } => Some(storage_class),
            _ => None,
        }
    }

    /// The component, column or element type of a composite whose constituents all have one type.
    #[inline]
    pub fn element_type(self) -> Option<Id> {
        match self {
            Self::Vector { component_type: id, .. }
            | Self::VectorId { component_type: id, .. }
            | Self::CooperativeMatrix { component_type: id }
            | Self::Matrix { column_type: id, .. }
            | Self::Array { element_type: id, .. }
            | Self::RuntimeArray { element_type: id }
            | Self::Tensor { element_type: id } => Some(id),
            _ => None,
        }
    }

    /// Returns the type of the constituent at `index`. The index is bounds-checked only for a struct.
    #[inline]
    pub fn get_constituent_type(self, index: u32) -> Option<Id> {
        match self {
            Self::Struct { member_types } => member_types.get(index as usize).copied(),
            _ => self.element_type(),
        }
    }

    /// Returns the component type of a vector, matrix or cooperative matrix, and any other type itself, with its ID.
    /// The result is not always a scalar: an extension allows vectors of pointers, and a module may be invalid.
    #[inline]
    pub fn get_scalar(module: &'a Module, type_id: Id) -> Option<(Id, Self)> {
        let scalar_id = match Self::from_id(module, type_id)? {
            Self::Vector { component_type, .. }
            | Self::VectorId { component_type, .. }
            | Self::CooperativeMatrix { component_type } => component_type,
            Self::Matrix { column_type, .. } => Self::from_id(module, column_type)?.element_type()?,
            other => return Some((type_id, other)),
        };
        Some((scalar_id, Self::from_id(module, scalar_id)?))
    }

    /// Returns the image type of an image or a sampled image.
    #[inline]
    pub fn get_image(self, module: &'a Module) -> Option<ImageType<'a>> {
        let image =
            if let Self::SampledImage { image_type } = self { Self::from_id(module, image_type)? } else { self };
        if let Self::Image(image) = image { Some(image) } else { None }
    }
}

impl ImageType<'_> {
    /// The type of the components that a read or a sample returns.
    pub fn sampled_type(self) -> Id {
        Id(self.0[0])
    }

    /// A `Dim` enumerant.
    pub fn dim(self) -> u32 {
        self.0[1]
    }

    /// 0 for a color image, 1 for a depth image, and 2 if unknown.
    pub fn depth(self) -> u32 {
        self.0[2]
    }

    pub fn is_arrayed(self) -> bool {
        self.0[3] == 1
    }

    pub fn is_multisampled(self) -> bool {
        self.0[4] == 1
    }

    /// 1 for use with a sampler, 2 for a storage image or subpass input, and 0 if known only at run time.
    pub fn sampled(self) -> u32 {
        self.0[5]
    }

    /// An `ImageFormat` enumerant.
    pub fn format(self) -> u32 {
        self.0[6]
    }

    /// An `AccessQualifier` enumerant, which only kernels have.
    pub fn access_qualifier(self) -> Option<u32> {
        self.0.get(7).copied()
    }
}
