//! Different programs have different pseudo-code, and its text read as C has the meaning of the instructions.

use std::iter::Peekable;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use rspirv::spirv::{Decoration, Op};
use spvscope::analysis::Analysis;
use spvscope::grammar::{Class, Opcode, tables};
use spvscope::module::{Id, Instruction, OperandValue};

use crate::support::*;

const TYPES: &str = "%long = OpTypeInt 64 1; %uchar = OpTypeInt 8 0; %half = OpTypeFloat 16
    %ivec2 = OpTypeVector %int 2; %bvec2 = OpTypeVector %bool 2; %mat2 = OpTypeMatrix %vec2 2
    %i1 = OpConstant %int 1; %minus1 = OpConstant %int -1; %umax = OpConstant %uint 4294967295
    %l1 = OpConstant %long 1; %glsl = OpExtInstImport \"GLSL.std.450\"
    %private = OpTypePointer Private %float; %x = OpVariable %private Private; OpName %x \"x\";";
const PARAMETERS: [(&str, &str); 9] = [
    ("a", "uint"),
    ("b", "uint"),
    ("s", "int"),
    ("t", "int"),
    ("f", "float"),
    ("d", "double"),
    ("c", "bool"),
    ("v", "vec2"),
    ("m", "mat2"),
];

/// The pseudo-code of a module with `declarations`, and a function that has `PARAMETERS` and `body`.
fn decompile(declarations: &str, body: &str) -> String {
    let parameters = PARAMETERS
        .map(|(name, type_name)| format!("OpName %{name} \"{name}\"; %{name} = OpFunctionParameter %{type_name};"));
    let assembly = format!(
        "{SCALARS} {TYPES} {declarations}; %main = OpFunction %void None %action; {} %entry = OpLabel; {body}; OpReturn; OpFunctionEnd",
        parameters.concat()
    );
    pseudo_text(&assemble_document(&assembly).analysis)
}

fn decompile_body(declarations: &str, body: &str) -> Vec<String> {
    let text = decompile(declarations, body);
    text.rsplit(" m) {\n")
        .next()
        .unwrap()
        .lines()
        .filter_map(|line| line.strip_prefix("    "))
        .map(String::from)
        .collect()
}

/// The text of `%9` in a context that does not state its type.
fn decompile_expression(declarations: &str, body: &str) -> String {
    let lines = decompile_body(declarations, &format!("{body}; OpSetMeshOutputsEXT %9 %u0"));
    let expression = lines.concat();
    expression.strip_prefix("SetMeshOutputsEXT(").and_then(|rest| rest.strip_suffix(", 0);")).expect(&expression).into()
}

fn assert_expressions(declarations: &str, cases: &[(&str, &str)]) {
    let actual = cases.iter().map(|(body, _)| (*body, decompile_expression(declarations, body)));
    let mismatches = Vec::from_iter(actual.zip(cases).filter(|((_, text), (_, expected))| text != expected));
    assert!(mismatches.is_empty(), "{mismatches:#?}");
}

#[test]
fn operators_have_their_meaning_in_c() {
    assert_expressions(
        "",
        &[
            ("%9 = OpSRem %int %s %t", "s % t"),
            ("%9 = OpSMod %int %s %t", "SMod(s, t)"),
            ("%9 = OpUMod %uint %a %u3", "a % 3"),
            ("%9 = OpFRem %float %f %f", "FRem(f, f)"),
            ("%9 = OpSLessThan %bool %s %u1", "s < 1"),
            ("%9 = OpSLessThan %bool %s %a", "SLessThan(s, a)"),
            ("%9 = OpSLessThan %bool %i1 %a", "SLessThan(1, a)"),
            ("%9 = OpSLessThan %bool %s %umax", "SLessThan(s, 4294967295)"),
            ("%9 = OpIEqual %bool %s %umax", "s == 4294967295u"),
            ("%9 = OpIAdd %uint %a %i1", "a + 1"),
            ("%1 = OpISub %int %a %b; %9 = OpShiftRightArithmetic %int %1 %u1", "int(a - b) >> 1"),
            ("%9 = OpFUnordNotEqual %bool %f %f", "f != f"),
            ("%9 = OpFOrdNotEqual %bool %f %f", "FOrdNotEqual(f, f)"),
            ("%9 = OpFUnordLessThan %bool %f %f", "FUnordLessThan(f, f)"),
            ("%9 = OpFOrdEqual %bvec2 %v %v", "equal(v, v)"),
            ("%9 = OpMatrixTimesMatrix %mat2 %m %m", "m * m"),
            ("%9 = OpFMul %mat2 %m %m", "FMul(m, m)"),
            ("%9 = OpIAdd %float %f %f", "IAdd(f, f)"),
            ("%9 = OpConvertSToF %float %s", "float(s)"),
            ("%9 = OpConvertUToF %float %s", "ConvertUToF<float>(s)"),
            ("%9 = OpBitcast %float %s", "Bitcast<float>(s)"),
            ("%9 = OpExtInst %int %glsl UMin %s %t", "UMin(s, t)"),
            ("%9 = OpExtInst %int %glsl SMin %a %b", "SMin<int>(a, b)"),
            ("%9 = OpBitCount %uchar %a", "BitCount<uchar>(a)"),
        ],
    );
}

#[test]
fn literals_show_their_type_where_it_matters() {
    assert_expressions(
        "%tenth = OpConstant %double 0.1; %h = OpConstant %half 0.5; %byte = OpConstant %uchar 200
        %nan = OpConstant %float 0x1.8p+128; %zero = OpConstantNull %float; %zeros = OpConstantNull %vec2
        %quotes = OpString \"a\\\", \\\"b\"",
        &[
            ("%9 = OpSNegate %int %minus1", "-(-1)"),
            ("%9 = OpShiftLeftLogical %int %i1 %a", "1 << a"),
            ("%9 = OpShiftLeftLogical %uint %u1 %a", "1u << a"),
            ("%9 = OpShiftLeftLogical %long %l1 %a", "1l << a"),
            ("%9 = OpNot %uchar %byte", "~uchar(200)"),
            ("%9 = OpSelect %uint %c %u1 %u0", "c ? 1u : 0u"),
            ("%9 = OpFMul %double %d %tenth", "d * 0.1lf"),
            ("%9 = OpExtInst %half %glsl Sqrt %h", "sqrt(0.5hf)"),
            ("%9 = OpFAdd %float %zero %nan", "0.0 + NaN(0x7fc00000)"),
            ("%9 = OpVectorTimesScalar %vec2 %zeros %f", "null<vec2> * f"),
            ("%9 = OpVectorExtractDynamic %float %v %umax", "v[-1]"),
            ("%9 = OpCopyObject %void %quotes", r#""a\", \"b""#),
        ],
    );
}

#[test]
fn pointers_differ_from_their_targets() {
    assert_expressions(
        "%floats = OpTypeArray %float %u3; %to_floats = OpTypePointer Private %floats
        %all = OpVariable %to_floats Private; OpName %all \"all\"",
        &[
            ("%9 = OpPtrEqual %bool %x %x", "&x == &x"),
            ("%1 = OpSelect %private %c %x %x; %9 = OpLoad %float %1", "*(c ? &x : &x)"),
            ("%1 = OpAccessChain %private %all %s %t; %9 = OpLoad %float %1", "all[s][t]"),
            ("%1 = OpPtrAccessChain %private %all %s %t; %9 = OpLoad %float %1", "(&all)[s][t]"),
            ("%9 = OpConvertPtrToU %long %x", "ConvertPtrToU<long>(&x)"),
        ],
    );
}

#[test]
fn untyped_accesses_show_their_type() {
    let declarations = "%untyped = OpTypeUntypedPointerKHR StorageBuffer; OpDecorate %untyped ArrayStride 8
        %Block = OpTypeStruct %uint; OpMemberName %Block 0 \"count\"; %floats = OpTypeRuntimeArray %float
        %data = OpUntypedVariableKHR %untyped StorageBuffer %Block; OpName %data \"data\"";
    let member = "%1 = OpUntypedAccessChainKHR %untyped %Block %data %u0";
    assert_expressions(
        declarations,
        &[
            (&format!("{member}; %9 = OpLoad %uint %1"), "data.count"),
            (&format!("{member}; %9 = OpLoad %float %1"), "reinterpret<float>(data.count)"),
            (
                "%1 = OpUntypedAccessChainKHR %untyped %floats %data %s; %9 = OpLoad %float %1",
                "reinterpret<float[]>(data)[s]",
            ),
            (
                "%1 = OpUntypedPtrAccessChainKHR %untyped %int %data %s; %9 = OpLoad %int %1",
                "((int StorageBuffer* /* ArrayStride 8 */)&data)[s]",
            ),
        ],
    );
    assert_eq!(
        decompile_body(declarations, &format!("{member}; OpStore %1 %f")),
        ["reinterpret<float>(data.count) = f;"]
    );
}

#[test]
fn inlined_values_show_their_decorations() {
    let element = "%1 = OpAccessChain %private %x %s; %9 = OpLoad %float %1";
    let sum = "%1 = OpFMul %float %f %f; %9 = OpFAdd %float %1 %f";
    let components = "%1 = OpCompositeExtract %float %v 1; %2 = OpCompositeExtract %float %v 0; %9 = OpCompositeConstruct %vec2 %1 %2";
    let read = "%1 = OpLoad %float %x; %9 = OpFNegate %float %1";
    let relaxed = "OpDecorate %x RelaxedPrecision; OpDecorate %1 RelaxedPrecision";
    for (decorations, body, expected) in [
        ("OpDecorate %1 NoContraction", sum, "@NoContraction(f * f) + f"),
        (
            "OpDecorate %g NoContraction; %g = OpDecorationGroup; OpGroupDecorate %g %9",
            sum,
            "@NoContraction(f * f + f)",
        ),
        (
            "OpDecorate %9 SaturatedConversion; OpDecorate %9 FPRoundingMode RTP",
            "%9 = OpConvertFToU %uchar %f",
            "@SaturatedConversion @FPRoundingMode<RTP>(uchar(f))",
        ),
        ("OpDecorate %1 NonUniform; OpDecorate %9 NonUniform", element, "@NonUniform(x[s])"),
        ("OpDecorate %1 NonUniform", element, "*@NonUniform(&x[s])"),
        ("OpDecorate %9 NonUniform", element, "@NonUniform(*&x[s])"),
        ("OpDecorateId %1 AlignmentId %u2", element, "*@AlignmentId<2>(&x[s])"),
        ("OpDecorate %2 NonUniform", components, "vec2(v.y, @NonUniform(v.x))"),
        ("OpDecorate %1 RelaxedPrecision", sum, "@RelaxedPrecision(f * f) + f"),
        (&format!("{relaxed}; OpDecorate %9 RelaxedPrecision"), read, "-x"),
        (relaxed, read, "@FullPrecision(-x)"),
    ] {
        assert_eq!(decompile_expression(decorations, body), expected);
    }
}

#[test]
fn declarations_show_their_decorations_and_modes() {
    let text = decompile(
        "OpMemoryModel Logical Vulkan; OpEntryPoint GLCompute %main \"run\"; OpExecutionMode %main LocalSize 8 4 1
        OpDecorate %a NoSignedWrap; OpDecorate %local Volatile; OpName %local \"local\"
        %to_float = OpTypePointer Function %float; OpDecorate %floats ArrayStride 16; %floats = OpTypeArray %float %u3
        %image = OpTypeImage %float 2D 0 0 0 2 Rgba8; %S = OpTypeStruct %floats %image
        OpDecorate %size BuiltIn WorkgroupSize; %size = OpConstantComposite %ivec2 %i1 %minus1",
        "%local = OpVariable %to_float Function; OpStore %local %f",
    );
    for expected in [
        "// MemoryModel Logical Vulkan\n// EntryPoint GLCompute run \"run\"\n// ExecutionMode run LocalSize 8 4 1\n",
        "float[3] /* ArrayStride 16 */ _0;",
        "image2D<Rgba8> _1;",
        "const ivec2 gl_WorkGroupSize = ivec2(1, -1);  // BuiltIn WorkgroupSize",
        "(uint a /* NoSignedWrap */, uint b,",
        "float local = f;  // Volatile",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
}

#[test]
fn types_show_the_operands_that_distinguish_them() {
    let text = decompile(
        "OpName %1 \"rows\"; OpName %2 \"rows\"; %1 = OpSpecConstant %uint 8; %2 = OpSpecConstant %uint 16
        %matrix = OpTypeCooperativeMatrixKHR %half %u3 %1 %2 %u0; %3 = OpTypeArray %matrix %2; %4 = OpTypeStruct %3
        %shared = OpTypePointer Workgroup %float; %5 = OpFunction %void None %action; %6 = OpFunctionParameter %shared
        OpFunctionEnd",
        "",
    );
    for expected in ["coopmat<half, Subgroup, rows, rows_2, MatrixAKHR>[rows_2] _0;", "(float Workgroup& param_6)"] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
}

#[test]
fn a_volatile_variable_is_read_once_for_each_load() {
    let declarations = "%to_int = OpTypePointer Private %int; %i = OpVariable %to_int Private; OpName %i \"i\"
        OpDecorate %i Volatile";
    let body = "%1 = OpLoad %int %i; %2 = OpAccessChain %private %x %1; %3 = OpLoad %float %2; OpStore %2 %3";
    assert_eq!(decompile_body(declarations, body), ["int _1 = i;", "x[_1] = x[_1];"]);
}

#[test]
fn components_of_a_long_vector_are_not_joined() {
    assert_expressions(
        "%vec8 = OpTypeVector %float 8; %zeros = OpConstantNull %vec8",
        &[(
            "%1 = OpCompositeExtract %float %zeros 0; %2 = OpCompositeExtract %float %zeros 1; %9 = OpCompositeConstruct %vec2 %1 %2",
            "vec2(null<vec8>[0], null<vec8>[1])",
        )],
    );
}

#[test]
fn each_identifier_has_one_meaning() {
    let text = decompile(
        "OpName %1 \"Settings\"; OpMemberName %1 0 \"scale\"; OpName %2 \"\"; OpName %3 \"\"; OpName %4 \"scale\"
        OpName %5 \"true\"; OpName %6 \"sqrt\"; OpName %7 \"vec2\"; OpMemberName %7 0 \"a.b\"; OpMemberName %7 1 \"a_b\"
        %1 = OpTypeStruct %float; %7 = OpTypeStruct %float %float; %to_block = OpTypePointer Uniform %1
        %2 = OpVariable %to_block Uniform; %3 = OpVariable %to_block Uniform; %5 = OpVariable %private Private
        %6 = OpFunction %float None %action; OpFunctionEnd",
        "%4 = OpVariable %private Function; OpStore %4 %f
        %10 = OpAccessChain %private %2 %u0; OpStore %10 %f; %11 = OpAccessChain %private %3 %u0; OpStore %11 %f",
    );
    for expected in [
        "float scale_4 = f;\n    scale = f;\n    Settings_3.scale = f;",
        "float true_5;",
        "float sqrt_6()",
        "struct vec2_7 {\n    float a_b;\n    float a_b_1;",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
}

/// The opcodes that can replace `opcode` without changing how its operands are decoded.
fn find_substitutes(opcode: &Opcode) -> Vec<&'static Opcode> {
    let get_signature = |opcode: &Opcode| {
        Vec::from_iter(
            opcode.operands.iter().map(|operand| (std::mem::discriminant(&operand.kind), operand.quantifier)),
        )
    };
    // `InBounds` only asserts something about the indices.
    let get_operation = |opcode: &Opcode| opcode.name.replace("InBounds", "");
    let is_substitute = |other: &&Opcode| {
        other.class == opcode.class
            && get_signature(other) == get_signature(opcode)
            && get_operation(other) != get_operation(opcode)
    };
    tables::CORE.iter().filter(is_substitute).collect()
}

/// The instructions in functions that compute a value or access memory.
fn find_operations(analysis: &Analysis) -> Vec<Instruction<'_>> {
    let module = analysis.module();
    let instructions = analysis.functions().flat_map(|(_, section)| module.iter_range(section.range.clone()));
    let is_operation = |instruction: &Instruction| {
        matches!(instruction.class(), Class::Memory | Class::Other)
            && !module.is_debug(*instruction)
            && !matches!(instruction.op(), Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Undef)
    };
    instructions.filter(is_operation).collect()
}

fn decompile_words(words: &[u32]) -> String {
    pseudo_text(&Analysis::new(decode(words)))
}

const SEMANTIC_DECORATIONS: [&[u32]; 6] = [
    &[Decoration::NonUniform as u32],
    &[Decoration::NoContraction as u32],
    &[Decoration::SaturatedConversion as u32],
    &[Decoration::NoSignedWrap as u32],
    &[Decoration::RelaxedPrecision as u32],
    &[Decoration::FPRoundingMode as u32, 2],
];

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn changing_an_opcode_changes_the_text(name in select(&EXAMPLES[..]), target: Index, substitute: Index) {
        let mut words = example(name);
        let analysis = Analysis::new(decode(&words));
        let instruction = *target.get(&find_operations(&analysis));
        let offset = analysis.module().get_byte_offset(instruction.index) / 4;
        let (word_index, number) = match analysis.module().collect_operands(instruction).get(3).map(|operand| operand.value) {
            Some(OperandValue::Extended(set, _)) => (offset + 4, substitute.get(set.opcodes).number),
            _ => {
                let substitutes = find_substitutes(instruction.opcode.unwrap());
                (offset, if substitutes.is_empty() { instruction.opcode_number() } else { substitute.get(&substitutes).number })
            }
        };
        let is_changed = words[word_index] & 0xFFFF != number;
        words[word_index] = words[word_index] & !0xFFFF | number;
        prop_assert_eq!(decompile_words(&words) != pseudo_text(&analysis), is_changed, "{:?} to {}", instruction.op(), number);
    }

    #[test]
    fn adding_a_decoration_changes_the_text(
        name in select(&EXAMPLES[..]),
        target: Index,
        decoration in select(&SEMANTIC_DECORATIONS[..]),
        is_grouped: bool,
    ) {
        let mut words = example(name);
        let analysis = Analysis::new(decode(&words));
        let is_undecorated = |id: &Id| analysis.annotations().get_decorations(*id, None).next().is_none();
        let ids = Vec::from_iter(find_operations(&analysis).iter().filter_map(Instruction::result_id).filter(is_undecorated));
        let (id, group) = (*target.get(&ids), words[3]);
        let annotations = if is_grouped {
            words![Decorate(group, decoration.to_vec()), DecorationGroup(group), GroupDecorate(group, id)]
        } else {
            words![Decorate(id, decoration.to_vec())]
        };
        words[3] += 1;
        words.splice(5..5, annotations);
        prop_assert!(decompile_words(&words) != pseudo_text(&analysis), "%{}", id);
    }

    #[test]
    fn integer_expressions_evaluate_as_their_instructions(tree in generate_expression(), arguments: [u32; 4]) {
        let mut body = String::new();
        let (root, expected) = tree.assemble(&mut body, &arguments);
        let text = decompile_expression("", &format!("{body} %9 = OpCopyObject %uint %{root}"));
        let spaced = text.replace('(', "( ").replace(')', " )").replace(',', " ,").replace('-', "- ");
        let mut evaluator = Evaluator { tokens: spaced.split_whitespace().peekable(), arguments };
        prop_assert_eq!(evaluator.evaluate_binary(0).bits, expected, "{}", text);
    }
}

/// Each opcode, its symbol in C, the symbol's precedence, and whether C selects it for signed or for unsigned operands.
const INTEGER_OPERATORS: [(&str, &str, u8, Option<bool>); 15] = [
    ("IMul", "*", 6, None),
    ("SDiv", "/", 6, Some(true)),
    ("UDiv", "/", 6, Some(false)),
    ("SRem", "%", 6, Some(true)),
    ("UMod", "%", 6, Some(false)),
    ("SMod", "", 0, None),
    ("IAdd", "+", 5, None),
    ("ISub", "-", 5, None),
    ("ShiftLeftLogical", "<<", 4, None),
    ("ShiftRightArithmetic", ">>", 4, Some(true)),
    ("ShiftRightLogical", ">>", 4, Some(false)),
    ("BitwiseAnd", "&", 3, None),
    ("BitwiseXor", "^", 2, None),
    ("BitwiseOr", "|", 1, None),
    ("SNegate", "", 0, None),
];
const LITERALS: [(&str, u32); 4] = [("i1", 1), ("u3", 3), ("minus1", u32::MAX), ("umax", u32::MAX)];

/// Undefined results get an arbitrary value.
fn execute_opcode(opcode: &str, left: u32, right: u32) -> u32 {
    let (signed_left, signed_right) = (left.cast_signed(), right.cast_signed());
    let remainder = signed_left.checked_rem(signed_right).unwrap_or(0);
    match opcode {
        "IMul" => left.wrapping_mul(right),
        "SDiv" => signed_left.checked_div(signed_right).unwrap_or(0).cast_unsigned(),
        "UDiv" => left.checked_div(right).unwrap_or(0),
        "SMod" if remainder != 0 && (remainder < 0) != (signed_right < 0) => (remainder + signed_right).cast_unsigned(),
        "SRem" | "SMod" => remainder.cast_unsigned(),
        "UMod" => left.checked_rem(right).unwrap_or(0),
        "IAdd" => left.wrapping_add(right),
        "ISub" => left.wrapping_sub(right),
        "ShiftLeftLogical" => left.wrapping_shl(right),
        "ShiftRightArithmetic" => signed_left.wrapping_shr(right).cast_unsigned(),
        "ShiftRightLogical" => left.wrapping_shr(right),
        "BitwiseAnd" => left & right,
        "BitwiseXor" => left ^ right,
        "BitwiseOr" => left | right,
        "SNegate" => left.wrapping_neg(),
        _ => panic!("unexpected opcode {opcode}"),
    }
}

#[derive(Clone, Debug)]
enum Expression {
    Parameter(usize),
    Literal(usize),
    Operation { opcode: &'static str, result_type: &'static str, operands: Box<[Expression; 2]> },
}

fn generate_expression() -> impl Strategy<Value = Expression> {
    let leaf =
        prop_oneof![(0..4usize).prop_map(Expression::Parameter), (0..LITERALS.len()).prop_map(Expression::Literal)];
    leaf.prop_recursive(4, 16, 2, |operand| {
        (select(&INTEGER_OPERATORS[..]), select(&["int", "uint"][..]), [operand.clone(), operand]).prop_map(
            |((opcode, ..), result_type, operands)| Expression::Operation {
                opcode,
                result_type,
                operands: operands.into(),
            },
        )
    })
}

impl Expression {
    /// Appends its instructions to `body`, and returns its ID and its value.
    fn assemble(&self, body: &mut String, arguments: &[u32; 4]) -> (String, u32) {
        match self {
            Self::Parameter(index) => (PARAMETERS[*index].0.into(), arguments[*index]),
            Self::Literal(index) => (LITERALS[*index].0.into(), LITERALS[*index].1),
            Self::Operation { opcode, result_type, operands } => {
                let operand_count = if *opcode == "SNegate" { 1 } else { 2 };
                let operands =
                    Vec::from_iter(operands[..operand_count].iter().map(|operand| operand.assemble(body, arguments)));
                let (id, operand_ids) =
                    (1000 + body.len(), String::from_iter(operands.iter().map(|(id, _)| format!(" %{id}"))));
                *body += &format!("%{id} = Op{opcode} %{result_type}{operand_ids};");
                (id.to_string(), execute_opcode(opcode, operands[0].1, operands[operand_count - 1].1))
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Integer {
    bits: u32,
    is_signed: bool,
    is_literal: bool,
}

/// Evaluates text by the precedence and the usual arithmetic conversions of C.
struct Evaluator<'a> {
    tokens: Peekable<std::str::SplitWhitespace<'a>>,
    arguments: [u32; 4],
}

impl Evaluator<'_> {
    fn evaluate_binary(&mut self, min_precedence: u8) -> Integer {
        let mut left = self.evaluate_unary();
        while let Some(&(_, symbol, precedence, _)) =
            INTEGER_OPERATORS.iter().find(|operator| Some(&operator.1) == self.tokens.peek())
            && precedence >= min_precedence
        {
            self.tokens.next();
            let right = self.evaluate_binary(precedence + 1);
            let is_signed = left.is_signed && (right.is_signed || matches!(symbol, "<<" | ">>"));
            let mut candidates = INTEGER_OPERATORS.iter().filter(|operator| operator.1 == symbol);
            let (opcode, ..) = candidates.find(|operator| operator.3 != Some(!is_signed)).unwrap();
            left = Integer { bits: execute_opcode(opcode, left.bits, right.bits), is_signed, is_literal: false };
        }
        left
    }

    fn evaluate_unary(&mut self) -> Integer {
        let token = self.tokens.next().unwrap();
        if token == "-" {
            let operand = self.evaluate_unary();
            return Integer { bits: operand.bits.wrapping_neg(), ..operand };
        }
        if let Some(index) = PARAMETERS.iter().position(|(name, _)| *name == token) {
            return Integer { bits: self.arguments[index], is_signed: PARAMETERS[index].1 == "int", is_literal: false };
        }
        let Some(callee) = token.strip_suffix('(') else {
            let bits = token.trim_end_matches('u').parse().unwrap();
            return Integer { bits, is_signed: !token.ends_with('u') && bits <= i32::MAX as u32, is_literal: true };
        };
        let first = self.evaluate_binary(0);
        if self.tokens.next() == Some(")") {
            return Integer {
                is_signed: callee == "int" || callee.is_empty() && first.is_signed,
                is_literal: false,
                ..first
            };
        }
        let second = self.evaluate_binary(0);
        self.tokens.next();
        let implied_signedness = if first.is_literal { second.is_signed } else { first.is_signed };
        let (opcode, is_signed) =
            callee.split_once('<').map_or((callee, implied_signedness), |(opcode, rest)| (opcode, rest == "int>"));
        Integer { bits: execute_opcode(opcode, first.bits, second.bits), is_signed, is_literal: false }
    }
}
