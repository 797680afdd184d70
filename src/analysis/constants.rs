//! The values of constants that need no evaluation. `reflect` evaluates `OpSpecConstantOp`.

use rspirv::spirv::Op;

use crate::grammar::{OperandKind, tables};
use crate::module::{Id, Module, Operand, OperandValue};
use crate::number::{Number, NumberKind};

/// Returns the value of a scalar constant, or the default value of a specialization constant.
pub fn get_constant_number(module: &Module, id: Id) -> Option<Number> {
    let definition =
        module.get_definition(id).filter(|definition| matches!(definition.op(), Op::Constant | Op::SpecConstant))?;
    let mut value = None;
    module.visit_operands(definition, &mut |operand| {
        if let OperandValue::Number(number) = operand.value {
            value = Some(number);
        }
    });
    value
}

/// Returns the value of a non-negative integer constant that specialization cannot change.
pub fn get_constant_integer(module: &Module, id: Id) -> Option<u32> {
    let definition = module.get_definition(id)?;
    let kind = module.get_number_type(definition.result_type()?)?.kind;
    match (definition.op(), kind, definition.words.get(3..)?) {
        (Op::ConstantNull, ..) => Some(0),
        (Op::Constant, Some(NumberKind::Signed), &[value]) => (value as i32 >= 0).then_some(value),
        (Op::Constant, Some(NumberKind::Signed | NumberKind::Unsigned), &[value] | &[value, 0]) => Some(value),
        _ => None,
    }
}

/// Returns the name of the enumerant that `operand` passes as a constant's ID.
pub fn get_enumerant_name(module: &Module, operand: &Operand) -> Option<String> {
    let OperandValue::Id(id) = operand.value else { return None };
    let enumeration = match (operand.spec.kind, operand.spec.name) {
        (OperandKind::ScopeId, _) => &tables::Scope,
        (OperandKind::SemanticsId, _) => &tables::MemorySemantics,
        (_, "Ray Flags" | "RayFlags") => &tables::RayFlags,
        (_, "Intersection") => &tables::RayQueryIntersection,
        (_, "Use") => &tables::CooperativeMatrixUse,
        _ => return None,
    };
    Some(enumeration.format_value(get_constant_integer(module, id)?))
}
