//! Specialization values belong to the document, so every pane and URL has them.

use std::rc::Rc;

use spvscope::app::project::Document;
use spvscope::app::views::layouts::{LayoutContent, LayoutsView};
use spvscope::app::workspace::{Effects, Pane, WorkspaceAction};
use spvscope::reflect::HostLanguage;

use crate::support::*;

const SPLIT_LAYOUTS: &str = "view=layouts&view2=layouts";

/// Returns a module whose only block is an array of floats. Specialization constant 7 is its length, 3 by default.
fn create_specializable_document() -> Rc<Document> {
    assemble_document(&format!(
        "OpDecorate %length SpecId 7; OpDecorate %array ArrayStride 4; OpDecorate %S Block; {SCALARS}
        %length = OpSpecConstant %uint 3; %array = OpTypeArray %float %length; {}
        %pointer = OpTypePointer PushConstant %S; %constants = OpVariable %pointer PushConstant",
        laid_out("S", &["array 0"])
    ))
}

fn set_length(page: &mut TestPage, text: &str) -> Effects {
    let document = page.pane().document.clone();
    let values = document.reflection().parse_specialization(7, text).unwrap();
    page.update(WorkspaceAction::Specialize(document, values))
}

fn get_layout(pane: &Pane) -> &LayoutContent {
    pane.get_view::<LayoutsView>().unwrap().content.as_ref().unwrap()
}

fn list_block_sizes(page: &TestPage) -> Vec<String> {
    page.workspace.panes.iter().map(|pane| get_layout(pane).format_size()).collect()
}

#[test]
fn a_value_reaches_both_panes_and_their_c_structs() {
    let mut page = TestPage::from_keys(vec![create_specializable_document()], SPLIT_LAYOUTS);
    assert_eq!(list_block_sizes(&page), ["12 bytes"; 2]);
    set_length(&mut page, "10");
    assert_eq!(list_block_sizes(&page), ["40 bytes"; 2]);
    for content in page.workspace.panes.iter().map(|pane| get_layout(pane)) {
        let source = content.reflection.generate_host_structs(&[content.layout.id], HostLanguage::C);
        assert!(source.contains("[10];"), "{source}");
    }
}

#[test]
fn a_value_round_trips_through_the_url() {
    let mut page = TestPage::from_keys(vec![create_specializable_document()], SPLIT_LAYOUTS);
    assert!(set_length(&mut page, "10").should_update_url);
    let keys = page.workspace.to_state().to_string();
    assert_eq!(Vec::from_iter(keys.split('&').filter(|pair| pair.starts_with("spec"))), ["spec=7-10"]);

    let mut restored = TestPage::from_keys(vec![create_specializable_document()], &keys);
    assert_eq!(list_block_sizes(&restored), ["40 bytes"; 2]);
    set_length(&mut restored, "");
    assert!(!restored.workspace.to_state().to_string().contains("spec"));
}

#[test]
fn compared_documents_have_separate_values() {
    let documents = vec![create_specializable_document(), create_specializable_document()];
    let page = TestPage::from_keys(documents, &format!("{SPLIT_LAYOUTS}&spec2=7-5"));
    assert_eq!(list_block_sizes(&page), ["12 bytes", "20 bytes"]);
    assert!(page.workspace.to_state().to_string().ends_with("&spec2=7-5"));
}
