use super::*;

const NEGATE: &str = "%unary = OpTypeFunction %float %float
    %negate = OpFunction %float None %unary; %operand = OpFunctionParameter %float; %start = OpLabel
    %negated = OpFNegate %float %operand; OpReturnValue %negated; OpFunctionEnd;";

/// `*target = *source`.
const ASSIGN: &str = "%binary = OpTypeFunction %void %local_float %local_float
    %assign = OpFunction %void None %binary; %target = OpFunctionParameter %local_float
    %source = OpFunctionParameter %local_float; %start = OpLabel; OpCopyMemory %target %source; OpReturn
    OpFunctionEnd;";

#[test]
fn two_calls_of_one_function_stay_distinct() {
    let document = assemble_main(
        NEGATE,
        "%first = OpFunctionCall %float %negate %a; %second = OpFunctionCall %float %negate %b; OpStore %out %second",
    );
    assert_eq!(["first", "second", "negated"].map(|name| get_inputs(&document, name)), ["a", "b", "a b"]);
    assert_eq!(["a", "b", "negated"].map(|name| get_list(&document, name, "It flows to ")), ["", "out", "out"]);
    let slice = DataFlow::new(document.analysis.clone()).compute_slice_mask(get_index(&document, "b"));
    let is_in_slice = ["negated", "first", "second"].map(|name| slice[get_index(&document, name)]);
    assert_eq!(is_in_slice, [true, false, true]);
}

#[test]
fn a_pointer_parameter_overwrites_only_its_argument() {
    let document = assemble_main(
        ASSIGN,
        "%x = OpVariable %local_float Function %a; %y = OpVariable %local_float Function
        %pair = OpVariable %local_pair Function; %first = OpAccessChain %local_float %pair %u0
        %second = OpAccessChain %local_float %pair %u1; OpStore %y %b; OpStore %first %c; OpStore %second %d
        %call1 = OpFunctionCall %void %assign %x %y; %call2 = OpFunctionCall %void %assign %first %second
        %new_x = OpLoad %float %x; %new_pair = OpLoad %Pair %pair",
    );
    assert_eq!(
        ["new_x", "new_pair"].map(|name| summarize(&document, name)),
        [["It comes from %b"], ["It comes from %d"]]
    );
}

#[test]
fn aliased_arguments_see_each_others_writes() {
    let document = assemble_main(
        "%type = OpTypeFunction %float %local_float %local_float
        %f = OpFunction %float None %type; %p = OpFunctionParameter %local_float; %q = OpFunctionParameter %local_float
        %start = OpLabel; OpStore %q %b; OpStore %p %a; %read = OpLoad %float %q; OpStore %p %zero
        OpReturnValue %read; OpFunctionEnd",
        "%x = OpVariable %local_float Function; %result = OpFunctionCall %float %f %x %x",
    );
    assert_eq!(get_inputs(&document, "result"), "a b");
}

#[test]
fn a_global_argument_sees_the_direct_writes_of_the_callee() {
    let document = assemble_main(
        "%global = OpVariable %private_float Private; %type = OpTypeFunction %float %private_float
        %f = OpFunction %float None %type; %p = OpFunctionParameter %private_float; %start = OpLabel
        OpStore %global %a; %read = OpLoad %float %p; OpReturnValue %read; OpFunctionEnd",
        "%result = OpFunctionCall %float %f %global",
    );
    assert_eq!(get_inputs(&document, "result"), "a");
}

#[test]
fn recursion_is_followed_to_a_fixed_point() {
    let document = assemble_main(
        "%type = OpTypeFunction %float %float %float %float
        %f = OpFunction %float None %type; %p = OpFunctionParameter %float; %q = OpFunctionParameter %float
        %r = OpFunctionParameter %float; %start = OpLabel; OpBranchConditional %true %base %step
        %base = OpLabel; OpReturnValue %p
        %step = OpLabel; %swapped = OpFunctionCall %float %f %q %p %r; OpReturnValue %swapped; OpFunctionEnd",
        "%result = OpFunctionCall %float %f %a %b %c",
    );
    assert_eq!(summarize(&document, "result"), ["It comes from %a, %b"]);
}

#[test]
fn a_trace_stops_at_an_imported_function() {
    let document = assemble_main(
        "%type = OpTypeFunction %void %local_float %float; %imported = OpFunction %void None %type
        %p = OpFunctionParameter %local_float; %q = OpFunctionParameter %float; OpFunctionEnd",
        "%x = OpVariable %local_float Function; OpStore %x %a; %call = OpFunctionCall %void %imported %x %b
        %value = OpLoad %float %x",
    );
    let stop = |direction| format!("The trace of its {direction} stops at imported functions: %imported");
    assert_eq!(summarize(&document, "value"), ["It comes from %a, %b", &stop("sources")]);
    assert_eq!(summarize(&document, "b"), ["It comes from %b", &stop("uses")]);
}

#[test]
fn the_parameters_of_an_exported_function_are_inputs_only_from_inside() {
    let declarations = format!("OpDecorate %negate LinkageAttributes \"negate\" Export; {NEGATE}");
    let document = assemble_main(&declarations, "%result = OpFunctionCall %float %negate %a");
    assert_eq!(summarize(&document, "result"), ["It comes from %a"]);
    assert_eq!(summarize(&document, "negated"), ["It comes from %a, %operand", "It flows to negate"]);
}

#[test]
fn the_condition_of_a_call_controls_the_stores_of_its_callee() {
    let document = assemble_main(
        "%write = OpFunction %void None %action; %start = OpLabel; OpStore %out %a; OpReturn; OpFunctionEnd",
        "OpBranchConditional %flag %then %merge; %then = OpLabel; %call = OpFunctionCall %void %write
        OpBranch %merge; %merge = OpLabel",
    );
    assert_eq!(summarize(&document, "out"), ["It comes from %a", "Through branch conditions, it depends on %flag"]);
}

#[test]
fn a_call_without_a_result_stands_for_its_effects() {
    let document = assemble_main(
        "%to_float = OpTypePointer StorageBuffer %float; %buffer = OpVariable %to_float StorageBuffer
        %type = OpTypeFunction %void %float; %put = OpFunction %void None %type; %p = OpFunctionParameter %float
        %start = OpLabel; %sum = OpFAdd %float %p %c; OpStore %buffer %sum; OpReturn; OpFunctionEnd",
        "%first = OpFunctionCall %void %put %a; %second = OpFunctionCall %void %put %b",
    );
    assert_eq!(summarize(&document, "first"), ["It comes from %a, %c", "It flows to %buffer"]);
}

#[test]
fn a_parameter_that_is_spilled_to_a_variable_keeps_calls_distinct() {
    let document = assemble_main(
        "%to_pointer = OpTypePointer Function %local_float; %type = OpTypeFunction %void %local_float %float
        %put = OpFunction %void None %type; %p = OpFunctionParameter %local_float; %q = OpFunctionParameter %float
        %start = OpLabel; %slot = OpVariable %to_pointer Function; OpStore %slot %p
        %pointer = OpLoad %local_float %slot; OpStore %pointer %q; OpReturn; OpFunctionEnd",
        "%x = OpVariable %local_float Function; %y = OpVariable %local_float Function
        %first = OpFunctionCall %void %put %x %a; %second = OpFunctionCall %void %put %y %b; %value = OpLoad %float %x",
    );
    assert_eq!(summarize(&document, "value"), ["It comes from %a"]);
}

#[test]
fn a_pointer_into_a_parameter_comes_from_that_parameter() {
    let document = assemble_main(
        "%to_pointer = OpTypePointer Function %local_pair; %type = OpTypeFunction %void %local_pair
        %f = OpFunction %void None %type; %p = OpFunctionParameter %local_pair; %start = OpLabel
        %slot = OpVariable %to_pointer Function; OpStore %slot %p; %pointer = OpLoad %local_pair %slot
        %member = OpAccessChain %local_float %p %u1; OpReturn; OpFunctionEnd",
        "",
    );
    assert_eq!(["slot", "pointer", "member"].map(|name| get_inputs(&document, name)), ["p"; 3]);
}
