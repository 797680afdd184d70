//! The differences between `glslang -H` and the grammar: its names, and the enumerations that it prints by name.

use std::sync::LazyLock;

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::{Enumerant, Enumeration, FIRST_EXTENSION_VALUE, Opcode, OperandKind, OperandSpec, tables};

/// A name as a prefix, a stem and a suffix, so that it needs no allocation.
pub type NameParts = [&'static str; 3];

/// Returns glslang's name for `opcode`, without `Op`.
#[inline]
pub fn get_opcode_name(opcode: &Opcode) -> NameParts {
    let name = opcode.unprefixed_name();
    if opcode.number < FIRST_EXTENSION_VALUE {
        return ["", name, ""];
    }
    match name {
        "SDot" | "UDot" | "SUDot" | "SDotAccSat" | "UDotAccSat" | "SUDotAccSat" => ["", name, "KHR"],
        "DecorateString" | "MemberDecorateString" => ["", name, "GOOGLE"],
        "DemoteToHelperInvocation" => ["", name, "EXT"],
        "CooperativeMatrixReduceEXT" | "CooperativeMatrixPerElementOpEXT" | "GroupNonUniformPartitionEXT" => {
            replace_ext_with_nv(name)
        }
        "CooperativeMatrixConvertUseEXT" => ["", "CooperativeMatrixConvertNV", ""],
        "TypeVectorIdEXT" => ["", "TypeCooperativeVectorNV", ""],
        "HitObjectGetHitKindNV" => ["", "HitObjectGetFrontFaceNV", ""],
        "HitObjectReorderExecuteShaderEXT" => ["", "HitObjectReorderExecuteEXT", ""],
        _ => ["", name, ""],
    }
}

fn replace_ext_with_nv(name: &'static str) -> NameParts {
    ["", name.trim_end_matches("EXT"), "NV"]
}

/// Returns glslang's name for `enumerant` of `enumeration`.
pub fn get_enumerant_name(enumeration: &Enumeration, enumerant: &Enumerant) -> NameParts {
    let name = enumerant.name;
    let without_affixes = |name| ["", name, ""];
    match (enumeration.name, name) {
        ("AddressingModel", "PhysicalStorageBuffer64") | ("StorageClass", "PhysicalStorageBuffer") => ["", name, "EXT"],
        ("MemoryModel", "Vulkan") => ["", name, "KHR"],
        ("ExecutionMode", "SubgroupUniformControlFlowKHR" | "MaximallyReconvergesKHR") => {
            without_affixes(name.trim_end_matches("KHR"))
        }
        ("ExecutionMode", "OutputLinesEXT" | "OutputPrimitivesEXT" | "OutputTrianglesEXT") => replace_ext_with_nv(name),
        ("GroupOperation", _) if name.starts_with("Partitioned") => replace_ext_with_nv(name),
        ("ImageOperands", _) if name.contains("Texel") => ["", name, "KHR"],
        ("MemoryAccess", _) if name.contains("Pointer") => ["", name, "KHR"],
        ("CooperativeMatrixOperands", _) => without_affixes(name.trim_start_matches("Matrix")),
        ("LoopControl", "MultipleWaitQueuesQCOM") => without_affixes("MultipeWaitQueuesQCOM"),
        ("BuiltIn", "WarpMaxIDARM") => ["BuiltIn", name, ""],
        ("BuiltIn", "HitLSSRadiiNV") => without_affixes("HitLLSSRadiiNV"),
        ("BuiltIn", _) if name.starts_with("Subgroup") && name.ends_with("Mask") => ["", name, "KHR"],
        ("Decoration", _) => get_decoration_name(name),
        ("Capability", _) if enumerant.value >= FIRST_EXTENSION_VALUE => get_capability_name(name),
        _ => without_affixes(name),
    }
}

fn get_decoration_name(name: &'static str) -> NameParts {
    match name {
        "FPRoundingMode" => ["", "FP Rounding Mode", ""],
        "FPFastMathMode" => ["", "FP Fast Math Mode", ""],
        "LinkageAttributes" => ["", "Linkage Attributes", ""],
        "PerPrimitiveEXT" => replace_ext_with_nv(name),
        "NonUniform" | "RestrictPointer" | "AliasedPointer" => ["Decoration", name, "EXT"],
        "CounterBuffer" => ["DecorationHlsl", name, "GOOGLE"],
        "UserSemantic" => ["DecorationHlsl", "Semantic", "GOOGLE"],
        "SaturatedToLargestFloat8NormalConversionEXT"
        | "CooperativeMatrixTransposeEXT"
        | "WeightTextureQCOM"
        | "BlockMatchTextureQCOM"
        | "BlockMatchSamplerQCOM"
        | "HitObjectShaderRecordBufferNV"
        | "HitObjectShaderRecordBufferEXT" => ["Decoration", name, ""],
        _ => ["", name, ""],
    }
}

fn get_capability_name(name: &'static str) -> NameParts {
    match name {
        "StorageBuffer16BitAccess" => ["", "StorageUniformBufferBlock16", ""],
        "UniformAndStorageBuffer16BitAccess" => ["", "StorageUniform16", ""],
        "RayTracingOpacityMicromapKHR" => ["", "RayTracingOpacityMicromapEXT", ""],
        "Shader64BitIndexingEXT" => ["Capability", name, ""],
        "ShaderViewportIndexLayerEXT"
        | "GroupNonUniformPartitionedEXT"
        | "CooperativeMatrixReductionsEXT"
        | "CooperativeMatrixPerElementOperationsEXT" => replace_ext_with_nv(name),
        "ShaderNonUniform"
        | "RuntimeDescriptorArray"
        | "PhysicalStorageBufferAddresses"
        | "DemoteToHelperInvocation" => ["", name, "EXT"],
        _ if name.ends_with("Indexing") && name.contains("Array") => ["", name, "EXT"],
        _ if name.starts_with("VulkanMemoryModel") => ["", name, "KHR"],
        "DotProduct" | "DotProductInputAll" | "DotProductInput4x8Bit" | "DotProductInput4x8BitPacked" => {
            ["", name, "KHR"]
        }
        _ => ["", name, ""],
    }
}

/// Returns the bits of `enumeration` that glslang prints by name, or `None` if it prints the value as a number.
#[inline]
pub fn get_named_bits(enumeration: &Enumeration) -> Option<u32> {
    Some(match enumeration.name {
        "StorageClass"
        | "Decoration"
        | "BuiltIn"
        | "Capability"
        | "SourceLanguage"
        | "ExecutionModel"
        | "AddressingModel"
        | "MemoryModel"
        | "ExecutionMode"
        | "Dim"
        | "SamplerAddressingMode"
        | "SamplerFilterMode"
        | "ImageFormat"
        | "AccessQualifier"
        | "GroupOperation"
        | "SelectionControl"
        | "ImageOperands"
        | "CooperativeMatrixOperands"
        | "TensorAddressingOperands" => u32::MAX,
        "MemoryAccess" => 0x3F,
        "FunctionControl" => 0xF,
        "LoopControl" => 0x1FF,
        _ => return None,
    })
}

/// Whether `opcode` has a mask operand with bits that glslang does not print.
#[inline]
pub fn may_omit_mask_bits(opcode: &Opcode) -> bool {
    let is_partly_named = |spec: &OperandSpec| matches!(spec.kind, OperandKind::Enum(enumeration) if enumeration.is_mask && get_named_bits(enumeration).is_some_and(|bits| bits != u32::MAX));
    opcode.op == Op::Function || opcode.operands.last().is_some_and(is_partly_named)
}

/// Pairs of a name that only earlier releases print and its current name.
const LEGACY_NAMES: [(&str, &str); 11] = [
    ("ModuleProcesses", "ModuleProcessed"),
    ("ExtInstWithForwardRefs", "ExtInstWithForwardRefsKHR"),
    ("TypeRayQueryProvisionalKHR", "TypeRayQueryKHR"),
    ("RaytracingNVX", "RayTracingNV"),
    ("RayTraversalPrimitiveCullingProvisionalKHR", "RayTraversalPrimitiveCullingKHR"),
    ("HitTKHR", "HitTNV"),
    ("UTF8EncodedKHR", "UTFEncodedKHR"),
    ("ASignedComponents", "ASignedComponentsKHR"),
    ("BSignedComponents", "BSignedComponentsKHR"),
    ("CSignedComponents", "CSignedComponentsKHR"),
    ("ResultSignedComponents", "ResultSignedComponentsKHR"),
];

/// Returns the candidate current names for `name`: ray tracing was first NVX, and provisional names gained a suffix.
fn get_current_names(name: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let renamed = LEGACY_NAMES.iter().find(|(old, _)| old.as_bytes() == name).map(|(_, new)| new.as_bytes().to_vec());
    let stable = name.strip_suffix(b"NVX").map(|stem| [stem, b"NV"].concat());
    let accumulation = (name == b"SaturatingAccumulation").then(|| [name, b"KHR"].concat());
    renamed.into_iter().chain(stable).chain(accumulation)
}

static OPCODES: LazyLock<HashMap<Vec<u8>, &Opcode>> = LazyLock::new(|| {
    tables::CORE.iter().map(|opcode| (get_opcode_name(opcode).concat().into_bytes(), opcode)).collect()
});

/// Returns the opcode that any release of glslang prints as `name`.
#[inline]
pub fn find_opcode(name: &[u8]) -> Option<&'static Opcode> {
    let find_current = |name: &[u8]| Opcode::from_name(name).or_else(|| OPCODES.get(name).copied());
    find_current(name).or_else(|| get_current_names(name).find_map(|name| find_current(&name)))
}

/// Returns the enumerant of `enumeration` that any release of glslang prints as `name`.
pub fn find_enumerant(enumeration: &Enumeration, name: &[u8]) -> Option<&'static Enumerant> {
    let find_current = |name: &[u8]| {
        let has_name = |enumerant: &&Enumerant| {
            get_enumerant_name(enumeration, enumerant).iter().flat_map(|part| part.bytes()).eq(name.iter().copied())
        };
        enumeration.find_by_name(name).or_else(|| enumeration.enumerants.iter().find(has_name))
    };
    // Many releases prefix an enumerant with the name of its enumeration.
    find_current(name)
        .or_else(|| find_current(name.strip_prefix(enumeration.name.as_bytes())?))
        .or_else(|| get_current_names(name).find_map(|name| find_current(&name)))
}

/// Returns the word that glslang prints as the result ID. It misreads the operands of one opcode as a type and a
/// result.
pub fn get_result_word_offset(opcode: &Opcode) -> Option<u8> {
    if opcode.op == Op::WritePackedPrimitiveIndices4x8NV { Some(2) } else { opcode.result_word_offset }
}
