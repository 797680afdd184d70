//! A grammar in the shape of the Khronos JSON files, from those files or from `rspirv2`.

use rspirv2::meta;
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub struct Grammar {
    pub instructions: Vec<Instruction>,
    #[serde(default)]
    pub operand_kinds: Vec<Kind>,
}

#[derive(Clone, Deserialize)]
pub struct Instruction {
    pub opname: String,
    pub opcode: u32,
    #[serde(default)]
    pub class: String,
    #[serde(default)]
    pub operands: Vec<Operand>,
    #[serde(flatten)]
    pub requirements: Requirements,
}

#[derive(Clone, Deserialize)]
pub struct Operand {
    pub kind: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub quantifier: String,
}

#[derive(Clone, Deserialize)]
pub struct Kind {
    pub kind: String,
    pub category: String,
    #[serde(default)]
    pub enumerants: Vec<Enumerant>,
}

#[derive(Clone, Deserialize)]
pub struct Enumerant {
    pub enumerant: String,
    /// A number, or a string in decimal or hex.
    value: serde_json::Value,
    #[serde(default)]
    pub parameters: Vec<Operand>,
    #[serde(flatten)]
    pub requirements: Requirements,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Requirements {
    pub version: Option<String>,
    pub last_version: Option<String>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    /// Not a requirement, but listed with them on both instructions and enumerants.
    pub aliases: Vec<String>,
}

impl Enumerant {
    pub fn value(&self) -> u32 {
        let text = self.value.to_string().replace('"', "");
        let parsed = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u32::from_str_radix(hex, 16));
        parsed.expect("an enumerant's value is a 32-bit number")
    }
}

/// `InstMeta` and `Enumerant` have these fields in common but share no trait.
macro_rules! read_requirements {
    ($item:expr) => {
        Requirements {
            version: $item.version.map(String::from),
            last_version: $item.last_version.map(String::from),
            capabilities: $item.capabilities.iter().map(|capability| capability.name()).collect(),
            extensions: $item.extensions.iter().map(|extension| extension.name().into()).collect(),
            aliases: $item.aliases.iter().map(|alias| alias.to_string()).collect(),
        }
    };
}

pub fn load_core_grammar() -> Grammar {
    let core = rspirv2::core::grammar::GRAMMAR_CORE;
    let instructions = core.insts.iter().map(|instruction| Instruction {
        opname: instruction.opname.into(),
        opcode: instruction.opcode.into(),
        class: instruction.class.map_or("", |class| class.tag).into(),
        operands: convert_operands(instruction.operands),
        requirements: read_requirements!(instruction),
    });
    Grammar {
        instructions: instructions.collect(),
        operand_kinds: core.operand_kinds.iter().filter_map(|kind| convert_kind(kind)).collect(),
    }
}

fn convert_kind(kind: &meta::OperandKind) -> Option<Kind> {
    let (category, enumerants) = match kind.category {
        meta::Category::BitEnum { enumerants } => ("BitEnum", enumerants),
        meta::Category::ValueEnum { enumerants } => ("ValueEnum", enumerants),
        _ => return None,
    };
    let enumerants = enumerants.iter().map(|enumerant| Enumerant {
        enumerant: enumerant.symbol.into(),
        value: enumerant.value.into(),
        parameters: convert_operands(enumerant.parameters),
        requirements: read_requirements!(enumerant),
    });
    Some(Kind { kind: kind.name.into(), category: category.into(), enumerants: enumerants.collect() })
}

fn convert_operands(specs: &[meta::OperandSpecMeta]) -> Vec<Operand> {
    let operand = |spec: &meta::OperandSpecMeta| Operand {
        kind: spec.kind.name.into(),
        name: spec.name.unwrap_or_default().into(),
        quantifier: match spec.quantifier {
            meta::Quantifier::One => "",
            meta::Quantifier::ZeroOrOne => "?",
            meta::Quantifier::ZeroOrMore => "*",
        }
        .into(),
    };
    specs.iter().map(operand).collect()
}
