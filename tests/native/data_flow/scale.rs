//! Modules on which a naive analysis takes quadratic or exponential time.

use super::*;

fn repeat_text(count: usize, generate: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| generate(index, index + 1)).collect()
}

fn declare_locals(count: usize) -> String {
    repeat_text(count, |index, _| format!("%v{index} = OpVariable %local_float Function; OpStore %v{index} %zero;"))
}

fn store_locals(count: usize) -> String {
    repeat_text(count, |index, _| format!("%x{index} = OpLoad %float %v{index}; OpStore %out %x{index};"))
}

/// Asserts that `%out` lists `%a`, and that a sentence starts with `notice`.
fn assert_complete_with_notice(document: &Document, notice: &str) {
    let summary = summarize(document, "out");
    assert_eq!(summary[0], "It comes from %a");
    assert!(summary.iter().any(|sentence| sentence.starts_with(notice)), "{summary:?}");
    assert!(!summary.iter().any(|sentence| sentence.starts_with("The graph shows")));
}

#[test]
fn many_conditionally_stored_locals_are_traced_exactly() {
    let stores = repeat_text(3000, |index, _| {
        format!(
            "OpBranchConditional %true %t{index} %m{index}; %t{index} = OpLabel; OpStore %v{index} %a; OpBranch %m{index}; %m{index} = OpLabel;"
        )
    });
    let document = assemble_main("", &(declare_locals(3000) + &stores + &store_locals(3000)));
    assert_eq!(summarize(&document, "out"), ["It comes from %a"]);
}

#[test]
fn exponentially_many_call_paths_are_traced_exactly() {
    let functions = repeat_text(2000, |index, next_index| {
        format!(
            "%f{index} = OpFunction %float None %unary; %p{index} = OpFunctionParameter %float; %l{index} = OpLabel
            %x{index} = OpFunctionCall %float %f{next_index} %p{index}; %y{index} = OpFunctionCall %float %f{next_index} %x{index}
            OpReturnValue %y{index}; OpFunctionEnd;"
        )
    });
    let document = assemble_main(
        &format!(
            "%unary = OpTypeFunction %float %float; {functions} %f2000 = OpFunction %float None %unary
            %p = OpFunctionParameter %float; %l = OpLabel; OpReturnValue %p; OpFunctionEnd"
        ),
        "%first = OpFunctionCall %float %f0 %a; %second = OpFunctionCall %float %f0 %b",
    );
    assert_eq!(summarize(&document, "first"), ["It comes from %a"]);
}

#[test]
fn quadratically_many_phis_are_approximated() {
    let count = 1500;
    let branches = repeat_text(count, |index, next_index| {
        format!("%b{index} = OpLabel; OpStore %v{index} %a; OpBranchConditional %true %b{next_index} %b{count};")
    });
    let body =
        format!("{} OpBranch %b0; {branches} %b{count} = OpLabel; {}", declare_locals(count), store_locals(count));
    assert_complete_with_notice(&assemble_main("", &body), "The exact analysis exceeds the limit of 1,000,000 steps");
}

#[test]
fn many_globals_in_a_deep_call_chain_are_approximated() {
    let count = 700;
    let globals = repeat_text(count, |index, _| format!("%v{index} = OpVariable %private_float Private;"));
    let functions = repeat_text(count, |index, next_index| {
        format!(
            "%f{index} = OpFunction %void None %action; %l{index} = OpLabel; %c{index} = OpFunctionCall %void %f{next_index}; OpReturn; OpFunctionEnd;"
        )
    });
    let stores = repeat_text(count, |index, _| format!("OpStore %v{index} %a;"));
    let document = assemble_main(
        &format!(
            "{globals} {functions} %f{count} = OpFunction %void None %action; %l = OpLabel; {stores} OpReturn; OpFunctionEnd"
        ),
        &format!("%call = OpFunctionCall %void %f0; {}", store_locals(count)),
    );
    assert_complete_with_notice(&document, "The exact analysis exceeds");
}

#[test]
fn quadratically_many_member_queries_are_approximated() {
    let count = 1500;
    let inserts = repeat_text(count, |index, next_index| {
        format!("%s{next_index} = OpCompositeInsert %Array %a %s{index} {index};")
    });
    let extracts = repeat_text(count, |index, _| {
        format!("%x{index} = OpCompositeExtract %float %s{count} {index}; OpStore %out %x{index};")
    });
    let declarations =
        format!("%length = OpConstant %uint {count}; %Array = OpTypeArray %float %length; %s0 = OpConstantNull %Array");
    assert_complete_with_notice(&assemble_main(&declarations, &(inserts + &extracts)), "The exact analysis exceeds");
}

#[test]
fn quadratically_many_edges_are_omitted_without_losing_nodes() {
    let body = repeat_text(1000, |index, _| {
        format!(
            "OpBranchConditional %true %t{index} %m{index}; %t{index} = OpLabel; OpStore %v0 %a; OpBranch %m{index}; %m{index} = OpLabel
            %x{index} = OpLoad %float %v0; OpStore %out %x{index};"
        )
    });
    let document = assemble_main("", &(declare_locals(1) + &body));
    assert_complete_with_notice(&document, "Finding all edges exceeds");
    assert_eq!(
        Diagram::new(&document, &create_query(&document, "out", usize::MAX, usize::MAX)).graph.nodes.len(),
        3003
    );
}
