//! Extended instruction sets, by the name that `OpExtInstImport` gives them.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Opcode, tables};

/// The grammar of an extended instruction set.
#[derive(Debug)]
pub struct ExtendedSet {
    /// The import name. A name that ends in a dot matches any version after the dot.
    pub name: &'static str,
    pub opcodes: &'static [Opcode],
    /// Whether the instructions are removable, take only IDs, and may have more operands than the grammar lists.
    pub is_non_semantic: bool,
}

const fn define_set(name: &'static str, opcodes: &'static [Opcode]) -> ExtendedSet {
    ExtendedSet { name, opcodes, is_non_semantic: matches!(name.as_bytes().first_chunk(), Some(b"NonSemantic.")) }
}

static SETS: [ExtendedSet; 18] = [
    define_set("GLSL.std.450", tables::GLSL),
    define_set("OpenCL.std", tables::OPENCL),
    define_set("DebugInfo", tables::DEBUG_INFO),
    define_set("OpenCL.DebugInfo.100", tables::OPENCL_DEBUG_INFO),
    define_set("SPV_AMD_gcn_shader", tables::AMD_GCN_SHADER),
    define_set("SPV_AMD_shader_ballot", tables::AMD_SHADER_BALLOT),
    define_set("SPV_AMD_shader_explicit_vertex_parameter", tables::AMD_EXPLICIT_VERTEX_PARAMETER),
    define_set("SPV_AMD_shader_trinary_minmax", tables::AMD_TRINARY_MINMAX),
    define_set("TOSA.001000.1", tables::TOSA),
    define_set("Arm.MotionEngine.100", tables::ARM_MOTION_ENGINE),
    define_set("Arm.ExperimentalMLOperations.", tables::ARM_ML_OPERATIONS),
    define_set("NonSemantic.Shader.DebugInfo.", tables::SHADER_DEBUG_INFO),
    define_set("NonSemantic.Graph.DebugInfo.", tables::GRAPH_DEBUG_INFO),
    define_set("NonSemantic.ClspvReflection.", tables::CLSPV_REFLECTION),
    define_set("NonSemantic.VkspReflection.", tables::VKSP_REFLECTION),
    define_set("NonSemantic.DebugBreak", tables::DEBUG_BREAK),
    define_set("NonSemantic.DebugPrintf", tables::DEBUG_PRINTF),
    // Last, because it matches all the non-semantic sets above.
    define_set("NonSemantic.", &[]),
];

impl ExtendedSet {
    pub fn all() -> &'static [ExtendedSet] {
        &SETS
    }

    /// Returns the set that `import`, the string of an `OpExtInstImport`, names.
    pub fn from_import_name(import: &[u8]) -> Option<&'static ExtendedSet> {
        SETS.iter().find(|set| match import.strip_prefix(set.name.as_bytes()) {
            Some(version) => version.is_empty() || set.name.ends_with('.'),
            None => false,
        })
    }

    /// Returns the extended instruction with `number`.
    pub fn find(&self, number: u32) -> Option<&'static Opcode> {
        let index = self.opcodes.binary_search_by_key(&number, |opcode| opcode.number).ok()?;
        Some(&self.opcodes[index])
    }

    pub fn is_debug_info(&self) -> bool {
        self.name.contains("DebugInfo")
    }

    /// Whether spirv-dis and spirv-as write the set's instructions only as numbers.
    pub fn uses_numeric_opcodes(&self) -> bool {
        self.name == "NonSemantic.DebugBreak"
    }
}

/// A set is serialized as its name.
impl Serialize for ExtendedSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for &'static ExtendedSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        ExtendedSet::from_import_name(name.as_bytes())
            .ok_or_else(|| D::Error::custom(format_args!("unknown extended instruction set {name:?}")))
    }
}
