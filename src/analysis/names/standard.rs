//! The names of scalar types and built-ins.

use crate::analysis::types::Type;
use crate::grammar::tables;

/// Returns the name that spirv-dis gives `scalar`, or `None` if it is neither a scalar type nor void.
pub fn get_scalar_name(scalar: Type) -> Option<String> {
    let name = match scalar {
        Type::Void => "void",
        Type::Bool => "bool",
        Type::Int { width, is_signed } => {
            let sign = if is_signed { "" } else { "u" };
            return Some(match width {
                8 => format!("{sign}char"),
                16 => format!("{sign}short"),
                32 => format!("{sign}int"),
                64 => format!("{sign}long"),
                _ => format!("{}{width}", if is_signed { "i" } else { "u" }),
            });
        }
        Type::Float { width, encoding } => {
            match (encoding.and_then(|word| tables::FPEncoding.find(word)).map(|enumerant| enumerant.name), width) {
                (Some("BFloat16KHR"), _) => "bfloat16",
                (Some("Float8E4M3EXT"), _) => "fp8e4m3",
                (Some("Float8E5M2EXT"), _) => "fp8e5m2",
                (Some("Float6E2M3EXT"), _) => "fp6e2m3",
                (Some("Float6E3M2EXT"), _) => "fp6e3m2",
                (Some("Float4E2M1EXT"), _) => "fp4e2m1",
                (Some("Float8UnsignedE8M0EXT"), _) => "fp8e8m0",
                (Some("MXInt8EXT"), _) => "mxint8",
                (_, 16) => "half",
                (_, 32) => "float",
                (_, 64) => "double",
                _ => return Some(format!("fp{width}")),
            }
        }
        _ => return None,
    };
    Some(name.into())
}

/// spirv-dis names only the built-ins of SPIR-V 1.0 and a few more: graphics ones as in GLSL, the others without a prefix.
pub fn get_built_in_name(built_in: u32) -> Option<String> {
    use rspirv::spirv::BuiltIn::{self, *};
    let name = tables::BuiltIn.find(built_in)?.name;
    let variant = BuiltIn::from_u32(built_in)?;
    Some(match variant {
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => format!("{name}KHR"),
        _ if (WorkDim..=SubgroupLocalInvocationId).contains(&variant) => name.into(),
        _ if variant <= InstanceIndex || variant == BaseInstance => {
            format!("gl_{}", name.replace("Id", "ID").replace("Workgroup", "WorkGroup"))
        }
        _ => return None,
    })
}
