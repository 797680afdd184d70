use spvscope::app::inspector::TypeNode;
use spvscope::app::project::Document;
use spvscope::app::tree::{Expansion, Tree, TreeRow};
use spvscope::app::workspace::PaneAction;
use spvscope::module::{Id, InstructionIndex};

use crate::support::*;

fn format_tree(document: &Document, tree: &Tree<TypeNode>) -> Vec<String> {
    let format_row = |row: &TreeRow<TypeNode>| {
        let spans = row.node.format_row(create_formatter(document));
        let words = Vec::from_iter(spans.iter().map(|span| span.text.trim()).filter(|text| !text.is_empty()));
        format!(
            "{}{}{}",
            " ".repeat(row.depth),
            words.join(" "),
            if row.expansion == Expansion::Cycle { " ↩" } else { "" }
        )
    };
    tree.rows.iter().map(format_row).collect()
}

fn format_type_tree(text: &str, name: &str) -> Vec<String> {
    let document = assemble_document(&format!("{SCALARS}{text}"));
    format_tree(&document, &TypeNode::create_tree(create_formatter(&document), get_id(&document, name)).unwrap())
}

#[test]
fn a_cycle_through_a_pointer_leads_back() {
    let text = format!(
        "OpMemberName %Node 0 \"next\"; OpTypeForwardPointer %link PhysicalStorageBuffer; {}
        %link = OpTypePointer PhysicalStorageBuffer %Node",
        laid_out("Node", &["link 0", "float 8"])
    );
    assert_eq!(
        format_type_tree(&text, "Node"),
        [
            "Node",
            " next Node* PhysicalStorageBuffer, forward-declared, Offset 0",
            "  type Node ↩",
            " _1 float Offset 8"
        ]
    );
}

#[test]
fn types_without_a_glsl_name_open_by_the_grammar() {
    let matrix = "%m = OpTypeCooperativeMatrixKHR %float %u3 %u2 %u1 %u0";
    let rows = [" component type float", " scope 3 Subgroup", " rows 2", " columns 1", " use 0 MatrixAKHR"];
    assert_eq!(format_type_tree(matrix, "m"), [&["coopmat<float, Subgroup, 2, 1, MatrixAKHR>"], &rows[..]].concat());
    assert_eq!(
        format_type_tree("%t = OpTypeTensorARM %int %u2", "t"),
        ["tensor<int, 2>", " element type int", " rank 2"]
    );
    assert_eq!(format_type_tree("%p = OpTypePipe ReadOnly", "p"), ["Pipe<ReadOnly>", " qualifier ReadOnly"]);
    assert_eq!(
        format_type_tree("%i = OpTypeImage %uint Cube 0 1 0 1 Unknown", "i")[..3],
        ["utextureCubeArray", " sampled type uint", " dim Cube"]
    );
}

#[test]
fn a_composite_constant_opens_by_its_members() {
    let text = "OpName %S \"S\"; OpMemberName %S 1 \"at\"; %S = OpTypeStruct %uint %vec2; %f = OpConstant %float 3.7
        %v = OpConstantComposite %vec2 %f %f; %s = OpConstantComposite %S %u2 %v";
    assert_eq!(format_type_tree(text, "s"), ["S(2, vec2(3.7, 3.7))", " _0 2", " at vec2(3.7, 3.7)"]);
}

#[test]
fn structs_with_one_name_are_told_apart() {
    let document = assemble_document(
        "OpName %7 \"S\"; OpName %8 \"S\"; OpName %9 \"T\"; %7 = OpTypeStruct; %8 = OpTypeStruct; %9 = OpTypeStruct",
    );
    assert_eq!([7, 8, 9].map(|id| document.analysis.format_type(Id(id))), ["S%7", "S%8", "T"]);
}

#[test]
fn children_are_made_only_on_demand() {
    let levels: String = (1..=60).map(|n| format!("%t{n} = OpTypeStruct %t{0} %t{0};", n - 1)).collect();
    let document = assemble_document(&format!("%t0 = OpTypeFloat 32; {levels}"));
    let mut tree = TypeNode::create_tree(create_formatter(&document), get_id(&document, "t60")).unwrap();
    assert!(tree.rows.len() <= 80);
    while let Some(row_index) = tree.rows.iter().take(60).position(|row| row.expansion == Expansion::Collapsed) {
        tree.toggle_row(row_index, create_formatter(&document));
    }
    assert_eq!(format_tree(&document, &tree)[60].trim(), "_0 float");
    tree.toggle_row(0, create_formatter(&document));
    assert_eq!(tree.rows.len(), 1);
}

#[test]
fn a_member_lists_the_access_chains_that_reach_it() {
    let document = load_document(&example("lighting.frag"));
    let (scene, light) = (id_named(&document.analysis, "scene"), id_named(&document.analysis, "Light"));
    let mut page = TestPage::new(document.clone());
    page.apply_action(PaneAction::SelectId { id: scene, row_index: None });
    page.apply_action(PaneAction::SelectMember { member: (light, 1), keeps_id: true });
    let selection = page.pane().selection.clone().unwrap();
    let path = |index: &InstructionIndex| {
        document
            .analysis
            .format_access_path(document.module().get_instruction(*index).result_id().unwrap())
            .unwrap()
            .text
    };
    assert_eq!(
        (selection.id, Vec::from_iter(selection.user_indices.iter().map(path))),
        (Some(scene), vec!["scene.lights[i].range".into()])
    );
}
