//! Constructors that keep each entry of the generated tables on one line.

use rspirv::spirv::Op;

use super::{Class, Enumerant, Enumeration, Opcode, OperandKind, OperandSpec, Quantifier, Requirements};

/// The type of the statics `R0`, `R1` and so on, each of which many entries refer to.
pub type SharedRequirements = Requirements;
type Specs = &'static [OperandSpec];
type Names = &'static [&'static str];

pub const TYPE: OperandSpec = one(OperandKind::ResultType, "Result Type");
pub const RESULT: OperandSpec = one(OperandKind::ResultId, "Result");

pub const fn opcode(
    number: u32,
    name: &'static str,
    op: Op,
    class: Class,
    requirements: &'static Requirements,
    operands: Specs,
) -> Opcode {
    let result_word_offset = match operands {
        [OperandSpec { kind: OperandKind::ResultId, .. }, ..] => Some(1),
        [_, OperandSpec { kind: OperandKind::ResultId, .. }, ..] => Some(2),
        _ => None,
    };
    Opcode { number, name, op, class, result_word_offset, requirements, operands }
}

pub const fn one(kind: OperandKind, name: &'static str) -> OperandSpec {
    OperandSpec { kind, quantifier: Quantifier::One, name }
}

pub const fn optional(kind: OperandKind, name: &'static str) -> OperandSpec {
    OperandSpec { kind, quantifier: Quantifier::Optional, name }
}

pub const fn many(kind: OperandKind, name: &'static str) -> OperandSpec {
    OperandSpec { kind, quantifier: Quantifier::Many, name }
}

pub const fn value_enum(name: &'static str, enumerants: &'static [Enumerant]) -> Enumeration {
    Enumeration { name, is_mask: false, enumerants }
}

pub const fn bit_enum(name: &'static str, enumerants: &'static [Enumerant]) -> Enumeration {
    Enumeration { name, is_mask: true, enumerants }
}

pub const fn enumerant(
    value: u32,
    name: &'static str,
    requirements: &'static Requirements,
    parameters: Specs,
) -> Enumerant {
    Enumerant { value, name, requirements, parameters }
}

pub const fn requirements(
    min_version: Option<u8>,
    max_version: Option<u8>,
    capabilities: Names,
    extensions: Names,
) -> Requirements {
    Requirements { min_version, max_version, capabilities, extensions }
}
