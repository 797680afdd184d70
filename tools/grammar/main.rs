//! Prints `src/grammar/tables.rs`. Run it through `./dev grammar`.
//!
//! The core grammar comes from the `rspirv2` crate, which follows Khronos more closely than packaged headers do.
//! Extended instruction sets and generator names come from the SPIRV-Headers directory given as the argument.

mod emit;
mod model;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use model::Grammar;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The middle of each set's file name, and the name of its table.
const SETS: [(&str, &str); 17] = [
    ("glsl.std.450", "GLSL"),
    ("opencl.std.100", "OPENCL"),
    ("debuginfo", "DEBUG_INFO"),
    ("opencl.debuginfo.100", "OPENCL_DEBUG_INFO"),
    ("nonsemantic.shader.debuginfo", "SHADER_DEBUG_INFO"),
    ("nonsemantic.graph.debuginfo", "GRAPH_DEBUG_INFO"),
    ("nonsemantic.clspvreflection", "CLSPV_REFLECTION"),
    ("nonsemantic.vkspreflection", "VKSP_REFLECTION"),
    ("nonsemantic.debugbreak", "DEBUG_BREAK"),
    ("nonsemantic.debugprintf", "DEBUG_PRINTF"),
    ("spv-amd-gcn-shader", "AMD_GCN_SHADER"),
    ("spv-amd-shader-ballot", "AMD_SHADER_BALLOT"),
    ("spv-amd-shader-explicit-vertex-parameter", "AMD_EXPLICIT_VERTEX_PARAMETER"),
    ("spv-amd-shader-trinary-minmax", "AMD_TRINARY_MINMAX"),
    ("tosa.001000.1", "TOSA"),
    ("arm.motion-engine.100", "ARM_MOTION_ENGINE"),
    ("arm.experimental-ml-operations", "ARM_ML_OPERATIONS"),
];

#[derive(serde::Deserialize)]
struct GrammarOverrides {
    generators: BTreeMap<u32, String>,
    sets: BTreeMap<String, Grammar>,
}

fn main() -> Result<()> {
    let headers = PathBuf::from(std::env::args().nth(1).ok_or("usage: generate-grammar SPIRV-HEADERS-DIRECTORY")?);
    let include_directory = headers.join("include/spirv");
    let mut overrides: GrammarOverrides = serde_json::from_str(include_str!("newer.json"))?;

    let mut tables = emit::Tables::default();
    tables.add_grammar("CORE", &model::load_core_grammar());
    for (file, table) in SETS {
        let grammar = match overrides.sets.remove(file) {
            Some(grammar) => grammar,
            None => serde_json::from_slice(&fs::read(
                include_directory.join(format!("unified1/extinst.{file}.grammar.json")),
            )?)?,
        };
        tables.add_grammar(table, &grammar);
    }
    let mut generators = read_generators(&include_directory.join("spir-v.xml"))?;
    generators.append(&mut overrides.generators);
    tables.add_generators(&generators);
    print!("{}", tables.finish());
    Ok(())
}

fn read_generators(registry: &Path) -> Result<BTreeMap<u32, String>> {
    let text = fs::read_to_string(registry)?;
    let document = roxmltree::Document::parse(&text)?;
    let entries = document.descendants().filter(|node| node.has_tag_name("id")).filter_map(|node| {
        let name: Vec<_> = ["vendor", "tool"].iter().filter_map(|key| node.attribute(*key)).collect();
        Some((node.attribute("value")?.parse().ok()?, name.join(" ")))
    });
    Ok(entries.collect())
}
