//! The access that each instruction performs through a pointer or handle operand.

use rspirv::spirv::Op;

use super::flows::AccessMask;
use crate::grammar::Opcode;

/// `SPV_NV_ray_tracing` selects a variable by its `Location`. Each kind has its own numbering.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PayloadLocation {
    Ray(u32),
    Callable(u32),
}

/// Returns the access through the operand that the grammar calls `operand_name`. `opcode` is a core or an extended
/// instruction.
pub fn get_operand_access(opcode: &Opcode, operand_name: &str) -> AccessMask {
    use Op::*;
    match (opcode.op, operand_name) {
        (Load | AtomicLoad, _) => AccessMask::READ,
        (Store | AtomicStore | AtomicFlagClear | ImageWrite | TensorWriteARM | MaskedScatterINTEL, _)
        | (CopyMemory | CopyMemorySized, "Target")
        | (RayQueryInitializeKHR, "RayQuery")
        | (CaptureEventProfilingInfo, _)
        | (_, "Destination" | "Dst Pointer" | "Dst Base Pointer" | "Ret Event") => AccessMask::WRITE,
        (RayQueryProceedKHR | RayQueryTerminateKHR, _)
        | (RayQueryConfirmIntersectionKHR | RayQueryGenerateIntersectionKHR, _) => AccessMask::READ_WRITE,
        (PtrEqual | PtrNotEqual | PtrDiff | SizeOf | GenericPtrMemSemantics, _)
        | (LifetimeStart | LifetimeStop | RestoreMemoryINTEL | GetNumPipePackets | GetMaxPipePackets, _) => {
            AccessMask::NONE
        }
        // The enqueued kernel receives a copy of `Param`, with the pointers in it.
        (EnqueueKernel, "Param") => AccessMask::UNKNOWN.remove(AccessMask::WRITE),
        // `ExtInst` remains only for an instruction that the grammar lacks.
        (ExtInst | ExtInstWithForwardRefsKHR | FunctionPointerCallINTEL | AsmCallINTEL, _)
        | (TaskSequenceAsyncALTERA, _) => AccessMask::UNKNOWN,
        _ => get_family_access(opcode.name, operand_name),
    }
}

/// Families are matched by `name`, which also covers the vendor variants that rspirv lacks.
fn get_family_access(name: &str, operand_name: &str) -> AccessMask {
    let name_contains_any = |substrings: &[&str]| substrings.iter().any(|substring| name.contains(substring));
    let Some(core_name) = name.strip_prefix("Op") else {
        return match name {
            "Modf" | "Frexp" | "modf" | "frexp" | "fract" | "sincos" | "remquo" | "lgamma_r" => AccessMask::WRITE,
            "prefetch" => AccessMask::NONE,
            _ if name.starts_with("vstore") => AccessMask::WRITE,
            _ => AccessMask::READ,
        };
    };
    match operand_name {
        _ if core_name.starts_with("ImageQuery") => AccessMask::NONE,
        _ if core_name.starts_with("Image") => AccessMask::READ,
        _ if core_name.starts_with("Atomic") => AccessMask::READ_WRITE,
        "Payload" | "Callable Data" if name_contains_any(&["Trace", "Execute"]) => AccessMask::READ_WRITE,
        "Hit Object" if name_contains_any(&["HitObjectRecord", "HitObjectTrace"]) => AccessMask::WRITE,
        "Hit Object" if name_contains_any(&["HitObjectSet"]) => AccessMask::READ_WRITE,
        "Hit Object Attribute" if name_contains_any(&["GetAttributes"]) => AccessMask::WRITE,
        "Pipe" if name_contains_any(&["WritePipe"]) => AccessMask::WRITE,
        "Pointer" if name_contains_any(&["ReadPipe"]) => AccessMask::WRITE,
        "Src Pointer" => AccessMask::READ,
        _ if name_contains_any(&["ArrayLength", "Prefetch", "TensorQuery", "GetKernel"]) => AccessMask::NONE,
        _ if name_contains_any(&["Accumulate"]) => AccessMask::READ_WRITE,
        _ if name_contains_any(&["Store", "BlockWrite"]) => AccessMask::WRITE,
        _ => AccessMask::READ,
    }
}
