//! Classifies types by the shape and component type that determine which operators apply.

use crate::analysis::Type;
use crate::module::{Id, Module};

#[derive(Clone, Copy, PartialEq)]
pub enum ScalarKind {
    Bool,
    Signed,
    Unsigned,
    Float,
    Pointer,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Scalar,
    Vector,
    Matrix,
    CooperativeMatrix,
}

/// A type that operators apply to. `kind` and `width` are those of `component`.
#[derive(Clone, Copy)]
pub struct TypeClass {
    pub shape: Shape,
    pub component: Id,
    pub kind: ScalarKind,
    pub width: u32,
}

impl TypeClass {
    pub fn is_integer(self) -> bool {
        matches!(self.kind, ScalarKind::Signed | ScalarKind::Unsigned)
    }
}

pub fn classify_type(module: &Module, type_id: Id) -> Option<TypeClass> {
    let declared_type = Type::from_id(module, type_id)?;
    let shape = match declared_type {
        Type::Vector { .. } | Type::VectorId { .. } => Shape::Vector,
        Type::Matrix { .. } => Shape::Matrix,
        Type::CooperativeMatrix { .. } => Shape::CooperativeMatrix,
        _ => Shape::Scalar,
    };
    let (component, scalar) =
        if shape == Shape::Scalar { (type_id, declared_type) } else { Type::get_scalar(module, type_id)? };
    let (kind, width) = match scalar {
        Type::Bool => (ScalarKind::Bool, 0),
        Type::Int { width, is_signed: false } => (ScalarKind::Unsigned, width),
        Type::Int { width, is_signed: true } => (ScalarKind::Signed, width),
        Type::Float { width, .. } => (ScalarKind::Float, width),
        Type::Pointer { .. } | Type::UntypedPointer { .. } => (ScalarKind::Pointer, 0),
        _ => return None,
    };
    Some(TypeClass { shape, component, kind, width })
}

pub fn classify_value(module: &Module, id: Id) -> Option<TypeClass> {
    classify_type(module, module.get_type_id(id)?)
}
