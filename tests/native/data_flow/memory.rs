use super::*;

#[test]
fn a_dynamic_index_selects_every_element_but_only_its_member() {
    let document = assemble_main(
        "",
        "%array = OpVariable %local_pairs Function; OpStore %array %null
        %p00 = OpAccessChain %local_float %array %u0 %u0; %p01 = OpAccessChain %local_float %array %u0 %u1
        %p10 = OpAccessChain %local_float %array %u1 %u0; %pi0 = OpAccessChain %local_float %array %i %u0
        OpStore %p00 %a; OpStore %p01 %b; OpStore %p10 %c; %any = OpLoad %float %pi0
        OpStore %pi0 %d; %first = OpLoad %float %p00; %second = OpLoad %float %p01",
    );
    assert_eq!(["any", "first", "second", "p01"].map(|name| get_inputs(&document, name)), ["a c i", "a d i", "b", "b"]);
}

#[test]
fn stores_to_all_members_overwrite_the_whole() {
    let document = assemble_main(
        "",
        "%pair = OpVariable %local_pair Function; %copy = OpVariable %local_pair Function
        %old = OpCompositeConstruct %Pair %a %b; OpStore %pair %old
        %first = OpAccessChain %local_float %pair %u0; %second = OpAccessChain %local_float %pair %u1
        OpStore %first %c; OpCopyMemory %copy %pair; OpStore %second %d
        %whole = OpLoad %Pair %pair; %member = OpAccessChain %local_float %copy %u1; %copied = OpLoad %float %member",
    );
    assert_eq!(summarize(&document, "whole"), ["It comes from %c, %d"]);
    assert_eq!(summarize(&document, "copied"), ["It comes from %b"]);
}

#[test]
fn shared_memory_has_the_later_stores_of_other_invocations() {
    for (class, expected) in [("Workgroup", "a b"), ("StorageBuffer", "a b shared"), ("Private", "")] {
        let document = assemble_main(
            &format!(
                "%to_pair = OpTypePointer {class} %Pair; %to_float = OpTypePointer {class} %float
                %shared = OpVariable %to_pair {class}"
            ),
            "%first = OpAccessChain %to_float %shared %u0; %second = OpAccessChain %to_float %shared %u1
            %value = OpLoad %float %first; OpStore %first %a; OpStore %second %c
            %old = OpAtomicExchange %float %first %u1 %u0 %b",
        );
        assert_eq!(get_inputs(&document, "value"), expected, "{class}");
    }
}

#[test]
fn variables_with_the_same_binding_alias() {
    let document = assemble_main(
        "OpDecorate %x DescriptorSet 0; OpDecorate %x Binding 1; OpDecorate %y DescriptorSet 0; OpDecorate %y Binding 1
        %to_pair = OpTypePointer StorageBuffer %Pair; %to_pairs = OpTypePointer StorageBuffer %Pairs
        %to_float = OpTypePointer StorageBuffer %float
        %x = OpVariable %to_pair StorageBuffer; %y = OpVariable %to_pairs StorageBuffer",
        "%member = OpAccessChain %to_float %x %u1; OpStore %member %a; %value = OpLoad %Pairs %y",
    );
    assert_eq!(get_inputs(&document, "value"), "a y");
}

#[test]
fn a_selected_pointer_accesses_either_variable() {
    for merge in [
        "%pointer = OpSelect %local_float %true %x %y",
        "OpBranchConditional %true %then %merge; %then = OpLabel; OpBranch %merge; %merge = OpLabel
        %pointer = OpPhi %local_float %x %entry %y %then",
    ] {
        let document = assemble_main(
            "",
            &format!(
                "%x = OpVariable %local_float Function; %y = OpVariable %local_float Function
                %z = OpVariable %local_float Function; OpStore %x %a; OpStore %z %c; {merge}; OpStore %pointer %b
                %indirect = OpLoad %float %pointer; %direct = OpLoad %float %x; %other = OpLoad %float %z"
            ),
        );
        assert_eq!(["indirect", "direct", "other"].map(|name| get_inputs(&document, name)), ["a b", "a b", "c"]);
    }
}

#[test]
fn a_pointer_that_is_stored_and_loaded_still_reaches_its_variable() {
    let document = assemble_main(
        "%to_pointer = OpTypePointer Function %local_float",
        "%x = OpVariable %local_float Function; %y = OpVariable %local_float Function
        %slot = OpVariable %to_pointer Function; OpStore %slot %y; OpStore %slot %x
        %pointer = OpLoad %local_float %slot; OpStore %pointer %a; %value = OpLoad %float %x",
    );
    assert_eq!(get_inputs(&document, "value"), "a");
}

#[test]
fn a_buffer_address_keeps_members_distinct_and_is_reported() {
    let document = assemble_main(
        "%to_pair = OpTypePointer PhysicalStorageBuffer %Pair; %to_float = OpTypePointer PhysicalStorageBuffer %float",
        "%p = OpConvertUToPtr %to_pair %u0; %q = OpConvertUToPtr %to_pair %i
        %p0 = OpAccessChain %to_float %p %u0; %p1 = OpAccessChain %to_float %p %u1; OpStore %p0 %a; OpStore %p1 %b
        %q0 = OpAccessChain %to_float %q %u0; %value = OpLoad %float %q0",
    );
    let expected = ["It comes from %a, %i", "The trace of its sources stops at pointers with unknown targets: %q"];
    assert_eq!(summarize(&document, "value"), expected);
}

#[test]
fn pointer_arithmetic_in_a_callee_reaches_other_elements() {
    let document = assemble_main(
        "%type = OpTypeFunction %void %local_pair; %f = OpFunction %void None %type
        %p = OpFunctionParameter %local_pair; %start = OpLabel; %next = OpPtrAccessChain %local_float %p %u1 %u0
        OpStore %next %a; %own = OpAccessChain %local_float %p %u0; OpStore %own %zero; OpReturn; OpFunctionEnd",
        "%array = OpVariable %local_pairs Function; %first = OpAccessChain %local_pair %array %u0
        %call = OpFunctionCall %void %f %first; %second = OpAccessChain %local_float %array %u1 %u0
        %value = OpLoad %float %second",
    );
    assert_eq!(get_inputs(&document, "value"), "a");
}

#[test]
fn modf_overwrites_its_pointer_operand() {
    let document = assemble_main(
        "",
        "%x = OpVariable %local_float Function; OpStore %x %a; %fraction = OpExtInst %float %glsl Modf %b %x
        %whole = OpLoad %float %x",
    );
    assert_eq!(["fraction", "whole"].map(|name| summarize(&document, name)), [["It comes from %b"]; 2]);
}

#[test]
fn a_storage_image_has_the_texels_that_a_callee_writes() {
    let document = assemble_main(
        "%Image = OpTypeImage %float 1D 0 0 0 2 R32f; %to_image = OpTypePointer UniformConstant %Image
        %written = OpVariable %to_image UniformConstant; %other = OpVariable %to_image UniformConstant
        %type = OpTypeFunction %void %Image; %f = OpFunction %void None %type; %p = OpFunctionParameter %Image
        %start = OpLabel; OpImageWrite %p %i %a; OpReturn; OpFunctionEnd",
        "%handle = OpLoad %Image %written; %call = OpFunctionCall %void %f %handle
        %texel = OpImageRead %float %handle %u0; %size = OpImageQuerySize %uint %handle
        %other_handle = OpLoad %Image %other; %other_texel = OpImageRead %float %other_handle %u0",
    );
    let inputs = ["texel", "written", "size", "other_texel"].map(|name| get_inputs(&document, name));
    assert_eq!(inputs, ["a i written", "a i written", "written", "other"]);
    assert_eq!(get_list(&document, "a", "It flows to "), "written");
}

#[test]
fn a_ray_payload_comes_from_another_shader() {
    for (opcode, payload) in [("OpTraceRayKHR", "%payload"), ("OpTraceNV", "%u3")] {
        let document = assemble_main(
            "OpDecorate %payload Location 3; %to_payload = OpTypePointer RayPayloadKHR %float
            %payload = OpVariable %to_payload RayPayloadKHR",
            &format!(
                "OpStore %payload %a; {opcode} %u0 %u0 %u0 %u0 %u0 %u0 %zero %b %zero %zero {payload}
                %value = OpLoad %float %payload"
            ),
        );
        let stop = "The trace of its sources stops at calls of other shaders: instruction";
        let call_index = get_index(&document, "value") - 1;
        let expected = ["It comes from %a, %b".into(), format!("{stop} {}", call_index.number())];
        assert_eq!(summarize(&document, "value"), expected);
    }
}
