//! URLs of the Khronos specifications.

use super::{ExtendedSet, Opcode};

const SPECIFICATION_BASE_URL: &str = "https://registry.khronos.org/SPIR-V/specs/unified1";
const REGISTRY_BASE_URL: &str = "https://github.khronos.org/SPIRV-Registry";

/// Returns the URL that specifies `opcode`, if Khronos publishes one. `set` is `None` for a core opcode.
pub fn get_opcode_url(opcode: &Opcode, set: Option<&ExtendedSet>) -> Option<String> {
    let name = opcode.name;
    let Some(set) = set else {
        // The core specification only reserves the opcodes that an extension adds.
        return Some(match (opcode.requirements.min_version, opcode.requirements.all_extensions().first()) {
            (None, Some(extension)) => format!("{}#{name}", get_extension_url(extension)),
            _ => get_specification_url(name),
        });
    };
    Some(match set.name.trim_end_matches('.') {
        // This document has no anchors, so the URL uses a text fragment.
        "GLSL.std.450" => format!("{SPECIFICATION_BASE_URL}/GLSL.std.450.html#:~:text={name}"),
        "OpenCL.std" => format!("{SPECIFICATION_BASE_URL}/OpenCL.ExtendedInstructionSet.100.html#{name}"),
        document @ ("DebugInfo" | "OpenCL.DebugInfo.100") => format!("{SPECIFICATION_BASE_URL}/{document}.html#{name}"),
        "NonSemantic.VkspReflection" | "Arm.MotionEngine.100" => return None,
        extension if extension.starts_with("SPV_") => get_extension_url(extension),
        document if set.is_non_semantic => format!("{REGISTRY_BASE_URL}/nonsemantic/{document}.html#{name}"),
        document => format!("{REGISTRY_BASE_URL}/extended/{document}.html"),
    })
}

/// Returns the URL of `anchor` in the core specification.
pub fn get_specification_url(anchor: &str) -> String {
    format!("{SPECIFICATION_BASE_URL}/SPIRV.html#{anchor}")
}

/// Returns the URL of the specification of `extension`.
pub fn get_extension_url(extension: &str) -> String {
    let vendor = match extension.split('_').nth(1).unwrap_or_default() {
        "AMDX" => "AMD",
        vendor => vendor,
    };
    format!("{REGISTRY_BASE_URL}/extensions/{vendor}/{extension}.html")
}

impl super::Requirements {
    /// The extensions that provide the entry, including those that the grammar lists only on its capabilities.
    pub fn all_extensions(&self) -> Vec<&'static str> {
        if !self.extensions.is_empty() || self.min_version.is_some() {
            return self.extensions.to_vec();
        }
        let capabilities = super::tables::Capability.enumerants.iter();
        let required = capabilities.filter(|capability| self.capabilities.contains(&capability.name));
        let mut extensions: Vec<_> =
            required.flat_map(|capability| capability.requirements.extensions).copied().collect();
        extensions.dedup();
        extensions
    }
}
