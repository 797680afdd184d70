//! What opcodes do with their operands, where the grammar does not say.

use std::ops::RangeInclusive;

use rspirv::spirv::Op;

use super::memory::AccessKind;
use crate::analysis::{AccessFlags, get_operand_access};
use crate::grammar::Opcode;

/// What an instruction does with a pointer or storage image operand.
pub enum Effect {
    /// It turns the pointer into a value, from which unknown pointers can be made.
    Escape,
    /// It uses the pointer or the size of its target, but not the contents.
    Query,
    /// If `is_bounded` is false, the access can extend beyond the pointee.
    Access { reads: bool, write: Option<AccessKind>, is_bounded: bool },
}

impl Effect {
    const OVERWRITE: Self = Self::Access { reads: false, write: Some(AccessKind::Overwrite), is_bounded: true };
    pub const UNKNOWN: Self = Self::Access { reads: true, write: Some(AccessKind::Write), is_bounded: false };
}

/// `operand` is the operand's name in the grammar.
pub fn get_effect(opcode: &Opcode, operand: &str) -> Effect {
    use Op::*;
    let name = opcode.name;
    if matches!(opcode.op, ConvertPtrToU | Bitcast | ConvertImageToUNV | SpecConstantOp | BufferPointerEXT)
        || name.contains("Replicate")
    {
        return Effect::Escape;
    }
    let AccessFlags { reads, writes } = get_operand_access(opcode, operand).to_flags();
    // Of the extended instructions that write, only the vector stores do not write exactly their pointee.
    let writes_whole_pointee =
        matches!(operand, "RayQuery" | "Hit Object") || !name.starts_with("Op") && !name.starts_with("vstore");
    match (reads, writes) {
        (false, false) => return Effect::Query,
        (false, true) if writes_whole_pointee => return Effect::OVERWRITE,
        _ => {}
    }
    let is_bounded = ["OpAtomic", "OpImage", "OpRayQuery", "Interpolate"].iter().any(|prefix| name.starts_with(prefix));
    Effect::Access { reads, write: writes.then_some(AccessKind::Write), is_bounded }
}

pub fn runs_other_shader(opcode: &Opcode) -> bool {
    let name = opcode.name;
    let prefixes = ["OpTrace", "OpExecuteCallable", "OpReportIntersection", "OpEmitMeshTasks", "OpHitObjectTrace"];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
        || name.starts_with("OpHitObject") && name.contains("Execute")
}

/// Whether component `i` of a vector result depends only on component `i` of each vector operand.
pub fn is_component_wise(opcode: &Opcode) -> bool {
    const COMPONENT_WISE_OPS: [RangeInclusive<Op>; 4] = [
        Op::ConvertFToU..=Op::QuantizeToF16,
        Op::Bitcast..=Op::VectorTimesScalar,
        Op::IsNan..=Op::BitCount,
        Op::DPdx..=Op::FwidthCoarse,
    ];
    COMPONENT_WISE_OPS.iter().any(|range| range.contains(&opcode.op))
        || opcode.op == Op::VectorInsertDynamic
        || matches!(
            opcode.name,
            "Round" | "RoundEven" | "Trunc" | "FAbs" | "SAbs" | "FSign" | "SSign" | "Floor" | "Ceil" | "Fract"
        )
        || matches!(opcode.name, "Sin" | "Cos" | "Tan" | "Pow" | "Exp" | "Log" | "Exp2" | "Log2" | "Sqrt" | "Fma")
        || matches!(opcode.name, "InverseSqrt" | "FMix" | "Step" | "SmoothStep")
        || matches!(opcode.name.split_at_checked(1), Some(("F" | "S" | "U" | "N", "Min" | "Max" | "Clamp")))
}
