//! A cache over the shared type model, and the constraints that rules test against it.
//!
//! Rules test the type of nearly every operand. A [`TypeInfo`] flattens a [`Type`] and its component type, so that a
//! test takes one table lookup instead of up to three definitions. It exists only for a valid declaration.

use std::fmt;

use rspirv::spirv::Op;

use crate::analysis::{Analysis, Type};
use crate::module::{Id, IdMap};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum TypeKind {
    /// Not a type, or a type whose declaration has an error.
    #[default]
    Unknown,
    /// A type from an extension that changes the operand types of core instructions. Rules skip it.
    Unsupported,
    Void,
    Scalar,
    Vector,
    Matrix,
    Array,
    RuntimeArray,
    Struct,
    Pointer,
    Function,
    Image,
    Sampler,
    SampledImage,
    Opaque,
}

#[derive(Clone, Copy, Default)]
pub struct TypeInfo {
    pub id: Id,
    pub kind: TypeKind,
    /// One of the scalar bits below, for a scalar or for the components of a vector or matrix.
    scalar_bit: u8,
    /// The size in bits of that scalar.
    pub width: u32,
    /// The number of components, columns, members or elements: 1 for a scalar, and 0 for an array of unknown length.
    /// For a pointer, it holds the storage class.
    pub count: u32,
    /// The component, column, element, pointee, image, sampled or return type.
    pub inner_id: Id,
}

const BOOL: u8 = 1;
const SIGNED: u8 = 2;
const UNSIGNED: u8 = 4;
const FLOAT: u8 = 8;

impl TypeKind {
    pub fn description(self) -> &'static str {
        match self {
            Self::Void => "void",
            Self::Vector => "a vector type",
            Self::Matrix => "a matrix type",
            Self::Struct => "a struct type",
            Self::Pointer => "a pointer type",
            Self::Function => "a function type",
            Self::Image => "an image type",
            Self::Sampler => "a sampler type",
            Self::SampledImage => "a sampled image type",
            _ => "another type",
        }
    }
}

impl TypeInfo {
    /// Flattens `declaration`, whose result is `id`. `types` holds the valid types that precede it.
    pub fn new(analysis: &Analysis, types: &IdMap<Self>, id: Id, declaration: Option<Type>) -> Self {
        let from_kind = |kind, inner_id| Self { id, kind, inner_id, ..Self::default() };
        let from_scalar =
            |scalar_bit, width| Self { scalar_bit, width, count: 1, ..from_kind(TypeKind::Scalar, Id::NULL) };
        let from_components = |kind, inner_id, count| match types.get(inner_id) {
            Self { kind: kind @ (TypeKind::Unknown | TypeKind::Unsupported), .. } => from_kind(kind, Id::NULL),
            component => Self { id, kind, count, inner_id, ..component },
        };
        let Some(declaration) = declaration else { return from_kind(TypeKind::Unsupported, Id::NULL) };
        match declaration {
            Type::Void => from_kind(TypeKind::Void, Id::NULL),
            Type::Bool => from_scalar(BOOL, 0),
            Type::Int { width, is_signed } => from_scalar(if is_signed { SIGNED } else { UNSIGNED }, width),
            Type::Float { width, encoding: None } => from_scalar(FLOAT, width),
            Type::Vector { component_type, component_count } if types.get(component_type).kind != TypeKind::Pointer => {
                from_components(TypeKind::Vector, component_type, component_count)
            }
            Type::Matrix { column_type, column_count } => from_components(TypeKind::Matrix, column_type, column_count),
            Type::Array { element_type, length_id } => Self {
                count: analysis.get_constant_integer(length_id).unwrap_or(0),
                ..from_kind(TypeKind::Array, element_type)
            },
            Type::RuntimeArray { element_type } => from_kind(TypeKind::RuntimeArray, element_type),
            Type::Struct { member_types } => {
                Self { count: member_types.len() as u32, ..from_kind(TypeKind::Struct, Id::NULL) }
            }
            Type::Pointer { storage_class, pointee_type } => {
                Self { count: storage_class, ..from_kind(TypeKind::Pointer, pointee_type) }
            }
            Type::Function { return_type, .. } => from_kind(TypeKind::Function, return_type),
            Type::Image(image) => from_kind(TypeKind::Image, image.sampled_type()),
            Type::Sampler => from_kind(TypeKind::Sampler, Id::NULL),
            Type::SampledImage { image_type } => from_kind(TypeKind::SampledImage, image_type),
            Type::AccelerationStructure
            | Type::Opaque { .. }
            | Type::Other { op: Op::TypeRayQueryKHR | Op::TypeEvent, .. } => from_kind(TypeKind::Opaque, Id::NULL),
            _ => from_kind(TypeKind::Unsupported, Id::NULL),
        }
    }

    /// The storage class of a pointer type.
    pub fn storage_class(self) -> u32 {
        self.count
    }

    /// The component type of a vector, or the type itself for a scalar.
    pub fn component_id(self) -> Id {
        if self.kind == TypeKind::Scalar { self.id } else { self.inner_id }
    }
}

/// A predicate that matches scalar, vector or matrix types.
#[derive(Clone, Copy)]
pub struct TypeConstraint {
    scalar_mask: u8,
    kinds: &'static [TypeKind],
    /// For `width` and `count`, 0 matches any value.
    width: u32,
    count: u32,
}

impl TypeConstraint {
    pub const BOOL_OR_VECTOR: Self = Self::from_scalar_mask(BOOL);
    pub const INT_OR_VECTOR: Self = Self::from_scalar_mask(SIGNED | UNSIGNED);
    pub const UINT_OR_VECTOR: Self = Self::from_scalar_mask(UNSIGNED);
    pub const FLOAT_OR_VECTOR: Self = Self::from_scalar_mask(FLOAT);
    pub const NUMBER_OR_VECTOR: Self = Self::from_scalar_mask(SIGNED | UNSIGNED | FLOAT);
    pub const SCALAR_OR_VECTOR: Self = Self::from_scalar_mask(BOOL | SIGNED | UNSIGNED | FLOAT);

    pub const BOOL: Self = Self::BOOL_OR_VECTOR.with_count(1);
    pub const INT: Self = Self::INT_OR_VECTOR.with_count(1);
    pub const FLOAT: Self = Self::FLOAT_OR_VECTOR.with_count(1);
    pub const MATRIX: Self = Self { kinds: &[TypeKind::Matrix], ..Self::FLOAT_OR_VECTOR };

    const fn from_scalar_mask(scalar_mask: u8) -> Self {
        Self { scalar_mask, kinds: &[TypeKind::Scalar, TypeKind::Vector], width: 0, count: 0 }
    }

    pub const fn vector_only(self) -> Self {
        Self { kinds: &[TypeKind::Vector], ..self }
    }

    pub const fn with_width(self, width: u32) -> Self {
        Self { width, ..self }
    }

    pub const fn with_count(self, count: u32) -> Self {
        Self { count, ..self }
    }

    /// Requires the width and the component count of `other`.
    pub const fn with_shape_of(self, other: TypeInfo) -> Self {
        self.with_width(other.width).with_count(other.count)
    }

    #[inline]
    pub fn matches(self, actual: TypeInfo) -> bool {
        self.scalar_mask & actual.scalar_bit != 0
            && (self.kinds[0] == actual.kind || self.kinds[self.kinds.len() - 1] == actual.kind)
            && (self.width == 0 || self.width == actual.width)
            && (self.count == 0 || self.count == actual.count)
    }
}

/// Describes the matching types, such as "a 3-component vector of 32-bit floats".
impl fmt::Display for TypeConstraint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let noun = match self.scalar_mask {
            BOOL => "Boolean",
            FLOAT => "float",
            UNSIGNED => "unsigned integer",
            scalar_mask if scalar_mask == SIGNED | UNSIGNED => "integer",
            scalar_mask if scalar_mask & BOOL == 0 => "number",
            _ => "scalar",
        };
        let noun = if self.width == 0 { noun.into() } else { format!("{}-bit {noun}", self.width) };
        let article = if noun.starts_with(['i', 'u', '8']) { "an" } else { "a" };
        match (self.kinds, self.count) {
            ([TypeKind::Matrix], 0) => write!(formatter, "a matrix of {noun}s"),
            ([TypeKind::Matrix], columns) => write!(formatter, "a matrix of {noun}s with {columns} columns"),
            ([TypeKind::Vector], 0) => write!(formatter, "a vector of {noun}s"),
            (_, 0) => write!(formatter, "{article} {noun} type, scalar or vector"),
            (_, 1) => write!(formatter, "{article} {noun} type"),
            (_, count) => write!(formatter, "a {count}-component vector of {noun}s"),
        }
    }
}
