//! Classifies instructions by their side effects, which determine how far they can be moved.

use rspirv::spirv::{MemoryAccess, Op};

use super::operands::is_access_chain;
use crate::module::{Id, Instruction, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideEffects {
    /// Debug information, `OpNop` and `OpUndef`, which get no line.
    Ignored,
    /// Its result depends on its operands alone.
    Pure,
    /// Its result depends on memory, or on which invocations are still active.
    ReadsMemory,
    /// Any other instruction, including an unknown one.
    Effectful,
}

impl SideEffects {
    pub fn from_instruction(module: &Module, instruction: Instruction) -> Self {
        use Op::*;
        let Some(opcode) = instruction.opcode else { return Self::Effectful };
        let is_in_range = |first: Op, last: Op| (first as u32..=last as u32).contains(&opcode.number);
        let is_pointer = |id: &Id| module.get_type_id(*id).and_then(|id| module.get_storage_class(id)).is_some();
        match (opcode.op, instruction.operand_words()) {
            (Load, &[_, _, _, access, ..]) if access & MemoryAccess::VOLATILE.bits() != 0 => Self::Effectful,
            (Load, _) => Self::ReadsMemory,
            _ if opcode.number == 0 || opcode.op == Undef || module.is_debug(instruction) => Self::Ignored,
            (ExtInst, [_, _, set, _, operands @ ..]) => {
                let is_math_set = module
                    .get_imported_set(Id(*set))
                    .is_some_and(|set| matches!(set.name, "GLSL.std.450" | "OpenCL.std"));
                if is_math_set && !Id::from_words(operands).iter().any(is_pointer) {
                    Self::Pure
                } else {
                    Self::Effectful
                }
            }
            (Label | Phi | Variable | UntypedVariableKHR | SampledImage | Image | CopyLogical, _) => Self::Pure,
            (ImageTexelPointer | ArrayLength | UntypedArrayLengthKHR | PtrEqual | PtrNotEqual | PtrDiff, _) => {
                Self::Pure
            }
            (ImageQueryLod, _) => Self::ReadsMemory,
            _ if is_access_chain(instruction)
                || is_in_range(VectorExtractDynamic, Transpose)
                || is_in_range(ImageQueryFormat, BitCount)
                || is_in_range(SDot, SUDotAccSat) =>
            {
                Self::Pure
            }
            _ if is_in_range(ImageSampleImplicitLod, ImageRead)
                || is_in_range(DPdx, FwidthCoarse)
                || is_in_range(ImageSparseSampleImplicitLod, ImageSparseTexelsResident) =>
            {
                Self::ReadsMemory
            }
            _ => Self::Effectful,
        }
    }
}
