use rspirv::spirv::Op;
use spvscope::app::inspector::{list_id_properties, list_operand_properties, list_requirements};
use spvscope::app::project::Document;
use spvscope::app::selection::{Selection, UseRow};
use spvscope::app::text::{Property, Row};
use spvscope::module::{Id, InstructionIndex};

use crate::support::*;

fn format_properties(properties: Vec<Property>) -> Vec<String> {
    properties
        .iter()
        .map(|property| {
            format!(
                "{}: {}",
                property.label,
                Vec::from_iter(property.spans.iter().map(|span| span.text.trim()).filter(|text| !text.is_empty()))
                    .join(" ")
            )
        })
        .collect()
}

fn find_instruction(document: &Document, op: Op) -> InstructionIndex {
    document.module().instructions().find(|instruction| instruction.op() == op).unwrap().index
}

#[test]
fn decorations_come_through_groups() {
    let document = load_document(&with_header(words![
        Name(4, "色"),
        Decorate(1, 34, 2),
        DecorationGroup(1),
        GroupDecorate(1, 4),
        Decorate(4, 33, 7),
        GroupMemberDecorate(1, 3, 0),
        TypeFloat(2, 32),
        TypeStruct(3, 2),
        Undef(3, 4),
    ]));
    assert_eq!(
        format_properties(list_id_properties(create_formatter(&document), Id(4))),
        [
            "Name: 色",
            "Type: struct %3",
            "Layout: no explicit layout",
            "Decorations: DescriptorSet 2 through group %1",
            ": Binding 7"
        ]
    );
    assert_eq!(
        format_properties(list_operand_properties(create_formatter(&document), InstructionIndex::new(7), 1..9).0),
        ["0: member: %float"]
    );
}

#[test]
fn a_float_shows_its_value_and_its_bits() {
    let document = load_document(&with_header(words![TypeFloat(1, 32), Constant(1, 2, 3.7f32.to_bits())]));
    assert_eq!(
        format_properties(list_id_properties(create_formatter(&document), Id(2))),
        ["Type: float", "Value: 3.7 bits 0x406ccccd"]
    );
}

#[test]
fn a_string_shows_where_its_id_is_used() {
    let document = load_document(&with_header(words![String(1, "a.frag"), Line(1, 2, 3)]));
    assert_eq!(
        format_properties(list_operand_properties(create_formatter(&document), InstructionIndex::new(1), 0..1).0),
        ["File: %1 \"a.frag\""]
    );
}

#[test]
fn scopes_and_semantics_show_by_name() {
    let document = load_document(&example("histogram.comp"));
    let barrier = find_instruction(&document, Op::ControlBarrier);
    let expected = [
        "Execution: %uint_2 Workgroup",
        "Memory: %uint_2 Workgroup",
        "Semantics: %uint_264 AcquireRelease|WorkgroupMemory",
    ];
    assert_eq!(format_properties(list_operand_properties(create_formatter(&document), barrier, 0..9).0), expected);
    assert!(
        join_spans(&render_line(TestPage::new(document).pane(), Row::first_line(barrier)).spans)
            .ends_with("Workgroup, Workgroup, AcquireRelease|WorkgroupMemory")
    );
}

#[test]
fn opcodes_say_what_they_need() {
    let document = load_document(&example("mirrors.rgen"));
    let opcode = &list_requirements(document.module(), find_instruction(&document, Op::TraceRayKHR)).0[0];
    assert_eq!((opcode.summary.as_str(), opcode.extensions[0].0), ("capability RayTracingKHR", "SPV_KHR_ray_tracing"));
    let opcodes = list_requirements(document.module(), find_instruction(&document, Op::ExtInst)).0;
    assert_eq!(
        Vec::from_iter(opcodes.iter().map(|opcode| (opcode.name, opcode.summary.as_str()))),
        [("OpExtInst", "SPIR-V 1.0"), ("Normalize", "GLSL.std.450")]
    );
}

#[test]
fn uses_are_grouped_by_function_and_role() {
    let document = load_document(&with_header(words![
        Name(3, "v"),
        TypeVoid(1),
        Variable(1, 3, 6),
        Function(1, 2, 0, 1),
        Load(1, 4, 3),
        Store(3, 4),
        Load(1, 5, 3),
        FunctionEnd(),
    ]));
    let selection = Selection::from_id(&document.analysis, Id(3));
    let rows = selection.use_rows.iter().map(|row| match row {
        UseRow::Section { use_count, .. } => format!("section of {use_count}"),
        UseRow::Role { role, use_count } => format!("{use_count} {} {}", role.opcode.name, role.operand_name),
        UseRow::Use { instruction_index } => instruction_index.get().to_string(),
    });
    let expected = [
        "section of 1",
        "1 OpName Target",
        "0",
        "section of 3",
        "2 OpLoad Pointer",
        "4",
        "6",
        "1 OpStore Pointer",
        "5",
    ];
    assert_eq!(Vec::from_iter(rows), expected);
}

#[test]
fn a_member_is_used_by_whatever_copies_a_container_of_it() {
    let cases = [
        ("%v = OpLoad %Outer %a; OpStore %b %v", "OpLoad Pointer, OpStore Object"),
        ("OpCopyMemory %a %b", "OpCopyMemory Source"),
        ("%p = OpAccessChain %to_inner %a %u0 %u1; %v = OpLoad %Inner %p", "OpLoad Pointer"),
        ("%p = OpAccessChain %to_float %a %u0 %u1 %u1; %v = OpLoad %float %p", "OpAccessChain Indexes"),
        ("%p = OpAccessChain %to_float %a %u0 %u1 %u0; %v = OpLoad %float %p", ""),
        (
            "%v = OpCompositeExtract %Inner %value 0 1; %w = OpCopyLogical %Twin %v",
            "OpCompositeExtract Result Type, OpCopyLogical Operand",
        ),
        ("%v = OpCompositeExtract %float %value 1; %w = OpCompositeInsert %Outer %v %value 1", ""),
        ("%call = OpFunctionCall %void %main %value", "OpFunctionCall Argument"),
        ("%call = OpFunctionCall %void %main %a; %same = OpPtrEqual %bool %a %b", ""),
        ("%call = OpFunctionCall %void %imported %a", "OpFunctionCall Argument"),
        ("OpExecuteCallableKHR %u0 %a", "OpExecuteCallableKHR Callable Data"),
        ("%p = OpAccessChain %to_inner %a %u0 %u1; %n = OpArrayLength %uint %p 1", "OpArrayLength Array member"),
    ];
    for (body, expected) in cases {
        let document = assemble_document(&format!(
            "OpName %a \"a\"; OpDecorate %Outer Block; {SCALARS} %Inner = OpTypeStruct %float %float
            %Twin = OpTypeStruct %float %float; %array = OpTypeArray %Inner %u2; %Outer = OpTypeStruct %array %float
            %to_outer = OpTypePointer Private %Outer; %to_inner = OpTypePointer Private %Inner
            %to_float = OpTypePointer Private %float; %a = OpVariable %to_outer Private; %b = OpVariable %to_outer Private
            %value = OpUndef %Outer; %imported = OpFunction %void None %action; OpFunctionEnd
            %main = OpFunction %void None %action; %entry = OpLabel; {body}; OpReturn; OpFunctionEnd"
        ));
        let uses = document.analysis.find_member_uses((get_id(&document, "Inner"), 1));
        let roles = uses.iter().map(|usage| format!("{} {}", usage.role.opcode.name, usage.role.operand_name));
        assert_eq!(Vec::from_iter(roles).join(", "), expected, "{body}");
    }
}
