//! The opcodes that have an operator, a constructor or a built-in function in C or GLSL.

use rspirv::spirv::Op;

use super::type_class::{ScalarKind, Shape, TypeClass};
use crate::grammar::{ExtendedSet, Opcode};

/// Operator precedence as in C, in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    /// As `Any`, where the context states the value's type, as an assignment does. The value then need not.
    Typed,
    Any,
    Or,
    And,
    Equality,
    Relational,
    /// Always parenthesized among other operators, because few programmers know their precedence.
    Bitwise,
    Additive,
    Multiplicative,
    Prefix,
    Postfix,
}

/// The component types for which an operator or a built-in name has the opcode's meaning.
#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    Only(ScalarKind),
    /// Either signedness gives the same bits.
    Integer,
}

#[derive(Clone, Copy)]
pub struct Operator {
    pub symbol: &'static str,
    pub precedence: Precedence,
    pub domain: Domain,
}

const BOOL: Domain = Domain::Only(ScalarKind::Bool);
const SIGNED: Domain = Domain::Only(ScalarKind::Signed);
const UNSIGNED: Domain = Domain::Only(ScalarKind::Unsigned);
const INTEGER: Domain = Domain::Integer;
const FLOAT: Domain = Domain::Only(ScalarKind::Float);
const POINTER: Domain = Domain::Only(ScalarKind::Pointer);

impl Domain {
    /// Whether `class` is in this domain. An unknown type, as in a partial module, is accepted unless the signedness
    /// matters.
    pub fn accepts(self, class: Option<TypeClass>) -> bool {
        match (self, class) {
            (Self::Only(kind), Some(class)) => class.kind == kind,
            (Self::Integer, Some(class)) => class.is_integer(),
            (_, None) => self != SIGNED && self != UNSIGNED,
        }
    }
}

/// As in C, `%` truncates, `!=` is true for NaN, and the other comparisons are false for it.
pub fn find_operator(op: Op) -> Option<Operator> {
    use Op::*;
    use Precedence::{Additive, And, Bitwise, Equality, Multiplicative, Or, Prefix, Relational};
    let (symbol, precedence) = match op {
        IAdd | FAdd => ("+", Additive),
        ISub | FSub => ("-", Additive),
        IMul | FMul | VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector
        | MatrixTimesMatrix => ("*", Multiplicative),
        UDiv | SDiv | FDiv => ("/", Multiplicative),
        UMod | SRem => ("%", Multiplicative),
        ShiftLeftLogical => ("<<", Bitwise),
        ShiftRightLogical | ShiftRightArithmetic => (">>", Bitwise),
        BitwiseAnd => ("&", Bitwise),
        BitwiseOr => ("|", Bitwise),
        BitwiseXor => ("^", Bitwise),
        ULessThan | SLessThan | FOrdLessThan => ("<", Relational),
        ULessThanEqual | SLessThanEqual | FOrdLessThanEqual => ("<=", Relational),
        UGreaterThan | SGreaterThan | FOrdGreaterThan => (">", Relational),
        UGreaterThanEqual | SGreaterThanEqual | FOrdGreaterThanEqual => (">=", Relational),
        IEqual | FOrdEqual | LogicalEqual | PtrEqual => ("==", Equality),
        INotEqual | FUnordNotEqual | LogicalNotEqual | PtrNotEqual => ("!=", Equality),
        LogicalAnd => ("&&", And),
        LogicalOr => ("||", Or),
        SNegate | FNegate => ("-", Prefix),
        Not => ("~", Prefix),
        LogicalNot => ("!", Prefix),
        _ => return None,
    };
    let domain = match op {
        SDiv | SRem | ShiftRightArithmetic | SLessThan | SLessThanEqual | SGreaterThan | SGreaterThanEqual => SIGNED,
        UDiv | UMod | ShiftRightLogical | ULessThan | ULessThanEqual | UGreaterThan | UGreaterThanEqual => UNSIGNED,
        IAdd | ISub | IMul | SNegate | IEqual | INotEqual => INTEGER,
        ShiftLeftLogical | BitwiseAnd | BitwiseOr | BitwiseXor | Not => INTEGER,
        LogicalEqual | LogicalNotEqual | LogicalAnd | LogicalOr | LogicalNot => BOOL,
        PtrEqual | PtrNotEqual => POINTER,
        _ => FLOAT,
    };
    Some(Operator { symbol, precedence, domain })
}

/// Whether a binary operator has the meaning of `op` for operands of these shapes.
pub fn accepts_shapes(op: Op, shapes: (Shape, Shape)) -> bool {
    use Shape::*;
    match op {
        Op::VectorTimesScalar => shapes == (Vector, Scalar),
        Op::MatrixTimesScalar => matches!(shapes, (Matrix | CooperativeMatrix, Scalar)),
        Op::VectorTimesMatrix => shapes == (Vector, Matrix),
        Op::MatrixTimesVector => shapes == (Matrix, Vector),
        Op::MatrixTimesMatrix => shapes == (Matrix, Matrix),
        _ => shapes.0 == shapes.1 && shapes.0 != Matrix,
    }
}

/// The domains of the operand and of the result, for a conversion that can be written as a constructor.
pub fn find_conversion(op: Op) -> Option<(Domain, Domain)> {
    Some(match op {
        Op::FConvert => (FLOAT, FLOAT),
        Op::SConvert => (SIGNED, INTEGER),
        Op::UConvert => (UNSIGNED, INTEGER),
        Op::ConvertSToF => (SIGNED, FLOAT),
        Op::ConvertUToF => (UNSIGNED, FLOAT),
        Op::ConvertFToS => (FLOAT, SIGNED),
        Op::ConvertFToU => (FLOAT, UNSIGNED),
        _ => return None,
    })
}

pub fn get_function_name(opcode: &Opcode) -> &'static str {
    use Op::*;
    match opcode.op {
        Dot => "dot",
        FMod => "mod",
        Transpose => "transpose",
        OuterProduct => "outerProduct",
        Any => "any",
        All => "all",
        IsNan => "isnan",
        IsInf => "isinf",
        DPdx => "dFdx",
        DPdy => "dFdy",
        Fwidth => "fwidth",
        ImageSampleImplicitLod | ImageSampleExplicitLod => "texture",
        ImageFetch => "texelFetch",
        ImageRead => "imageLoad",
        ImageWrite => "imageStore",
        _ => opcode.unprefixed_name(),
    }
}

/// The name of an extended instruction. It is GLSL's where the two differ only in case or in an `F` prefix.
pub fn get_extended_name(set: &ExtendedSet, opcode: &Opcode) -> String {
    match (set.name, opcode.name) {
        ("GLSL.std.450", name @ ("FAbs" | "FSign" | "FMin" | "FMax" | "FClamp" | "FMix")) => name[1..].to_lowercase(),
        ("GLSL.std.450", name @ ("InverseSqrt" | "SmoothStep" | "FaceForward")) => name.to_lowercase(),
        ("GLSL.std.450", name) if !name[1..].starts_with(char::is_uppercase) => name[..1].to_lowercase() + &name[1..],
        (_, name) => name.into(),
    }
}
