use std::rc::Rc;

use rspirv::spirv::Op;
use spvscope::app::project::Document;
use spvscope::app::views::source::SourceView;
use spvscope::app::workspace::WorkspaceAction;

use crate::support::*;

fn open_source_view(document: &Rc<Document>) -> TestPage {
    TestPage::from_keys(vec![document.clone()], "view=source")
}

/// The source line of each `OpNop`.
fn get_nop_source_lines(document: &Rc<Document>) -> Vec<Option<String>> {
    let page = open_source_view(document);
    let (rows, formatter) = (&page.pane().rows, page.pane().formatter());
    let nops = document.module().instructions().filter(|instruction| instruction.words[0] == 1 << 16);
    nops.map(|nop| Some(String::from_utf8(rows.print_row(formatter, rows.get_row_index(nop.index)?).text).unwrap()))
        .collect()
}

/// Maps each empty string in `lines` to `None`.
fn to_optional_lines(lines: &[&str]) -> Vec<Option<String>> {
    lines.iter().map(|line| Some(line.to_string()).filter(|line| !line.is_empty())).collect()
}

#[test]
fn op_line_applies_until_op_no_line_or_the_end_of_the_block() {
    let document = assemble_document(
        "%file = OpString \"a.frag\"; OpSource GLSL 460 %file \"one\r\ntw\"; OpSourceContinued \"o\nthree\"; %void = OpTypeVoid
        %f = OpFunction %void None %void; %1 = OpLabel; OpNop; OpLine %file 2 0; %r = OpFunctionCall %void %f; OpNop; OpNoLine; OpNop
        OpLine %file 1 0; OpNop; OpBranch %2; %2 = OpLabel; OpNop; OpReturn; OpFunctionEnd",
    );
    assert_eq!(get_nop_source_lines(&document), to_optional_lines(&["", "two", "", "one", ""]));
}

#[test]
fn line_directives_renumber_and_can_name_another_file() {
    let document = assemble_document(
        "%file = OpString \"a.frag\"; %header = OpString \"b.h\"
        OpSource GLSL 460 %file \"// added\n#line 1\nfirst\n#line 100\nlater\n#line 7 \\\"b.h\\\"\nincluded\"
        OpLine %file 1 0; OpNop; OpLine %file 100 0; OpNop; OpLine %header 7 0; OpNop; OpLine %file 50 0; OpNop",
    );
    assert_eq!(get_nop_source_lines(&document), to_optional_lines(&["first", "later", "included", "(no text)"]));
}

#[test]
fn debug_info_sets_declare_several_files_with_continuations() {
    let document = assemble_document(&format!(
        "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"; %cl = OpExtInstImport \"OpenCL.DebugInfo.100\"
        %a = OpString \"a\"; %b = OpString \"b\"; %ta = OpString \"a1\na\"; %more = OpString \"2\"; %tb = OpString \"b1\"; {SCALARS}
        %sa = OpExtInst %void %set DebugSource %a %ta; %x1 = OpExtInst %void %set DebugSourceContinued %more
        %sb = OpExtInst %void %cl DebugSource %b %tb; %x2 = OpExtInst %void %set DebugLine %sa %u2 %u2 %u0 %u0; OpNop
        %x3 = OpExtInst %void %set DebugNoLine; OpNop; OpLine %b 1 0; OpNop"
    ));
    assert_eq!(get_nop_source_lines(&document), to_optional_lines(&["a2", "", "b1"]));
}

#[test]
fn the_user_can_supply_the_text_of_a_file() {
    let document = assemble_document(
        "%a = OpString \"src/a.frag\"; %b = OpString \"src\\\\b.h\"; OpLine %a 1 0; OpNop; OpLine %b 2 0; OpNop",
    );
    let mut page = open_source_view(&document);
    let get_rows = |page: &TestPage| page.pane().get_view::<SourceView>().unwrap().rows.clone().unwrap();
    assert_eq!(get_rows(&page).list_files_without_text().count(), 2);
    for (name, text) in [("b.h", "b1\nb2"), ("renamed.frag", "a1")] {
        let texts = get_rows(&page).assign_texts([(name.into(), text.into())]);
        page.update(WorkspaceAction::AddSourceTexts(document.clone(), texts));
    }
    assert_eq!((get_nop_source_lines(&document), page.pane().rows.row_count()), (to_optional_lines(&["a1", "b2"]), 5));
}

#[test]
fn a_source_line_maps_to_its_first_instruction() {
    let document = load_document(&example("tonemap.frag"));
    let source = open_source_view(&document).pane().rows.clone();
    let stores = document.module().instructions().filter(|instruction| instruction.op() == Op::Store);
    let rows = Vec::from_iter(stores.map(|store| source.get_row_index(store.index).unwrap()));
    assert!(
        rows.len() > 3
            && rows.iter().all(|row| source.get_row_index(source.get_instruction_index(*row).unwrap()) == Some(*row))
    );
}

fn get_file_titles(document: &Document) -> Vec<String> {
    document.analysis.sources().files.iter().map(|file| file.get_title()).collect()
}

#[test]
fn files_are_identified_by_name_and_text() {
    let document = assemble_document(
        "%a = OpString \"main\"; %b = OpString \"main\"; %same = OpString \"main\"; %ambiguous = OpString \"main\"
        %header = OpString \"x.h\"; %alias = OpString \"x.h\"
        OpSource GLSL 460 %a \"#line 1 \\\"main\\\"\nshared \"; OpSourceContinued \"vertex\"
        OpSource GLSL 460 %b \"#line 1 \\\"main\\\"\nshared \"; OpSourceContinued \"fragment\"
        OpSource GLSL 460 %same \"#line 1 \\\"main\\\"\nshared vertex\"; OpSource GLSL 460 %alias
        OpSource GLSL 460 %header \"included\"; OpLine %a 1 0; OpNop; OpLine %b 1 0; OpNop; OpLine %same 1 0; OpNop
        OpLine %alias 1 0; OpNop; OpLine %ambiguous 1 0; OpNop",
    );
    let expected = ["shared vertex", "shared fragment", "shared vertex", "included", "(no text)"];
    assert_eq!(get_nop_source_lines(&document), to_optional_lines(&expected));
    assert_eq!(get_file_titles(&document), ["main (1 of 3)", "main (2 of 3)", "x.h", "main (3 of 3)"]);
}

#[test]
fn debug_sources_that_share_a_name_keep_their_own_text() {
    let document = assemble_document(&format!(
        "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"; %name = OpString \"a\"; %one = OpString \"one\"
        %two = OpString \"two\"; {SCALARS} %first = OpExtInst %void %set DebugSource %name %one
        %second = OpExtInst %void %set DebugSource %name %two; %third = OpExtInst %void %set DebugSource %name %one
        %x = OpExtInst %void %set DebugLine %second %u1 %u1 %u0 %u0; OpNop
        %y = OpExtInst %void %set DebugLine %third %u1 %u1 %u0 %u0; OpNop"
    ));
    assert_eq!(get_nop_source_lines(&document), to_optional_lines(&["two", "one"]));
    assert_eq!(get_file_titles(&document), ["a (1 of 2)", "a (2 of 2)"]);
}

#[test]
fn a_checksum_is_not_source_text() {
    let cases = [
        ("OpenCL.DebugInfo.100", "%comment", "(no text)"),
        ("NonSemantic.Shader.DebugInfo.200", "%u0 %digest", "(no text)"),
        ("NonSemantic.Shader.DebugInfo.200", "%u0 %digest %text", "kernel void f()"),
    ];
    for (set, operands, expected) in cases {
        let document = assemble_document(&format!(
            "%set = OpExtInstImport \"{set}\"; %name = OpString \"f.cl\"; %comment = OpString \"//__CSK_SHA1:0a1b2c\"
            %digest = OpString \"0a1b2c\"; %text = OpString \"kernel void f()\"; {SCALARS}
            %source = OpExtInst %void %set DebugSource %name {operands}; OpLine %name 1 0; OpNop"
        ));
        assert_eq!(get_nop_source_lines(&document), to_optional_lines(&[expected]), "{operands}");
        assert_eq!(document.analysis.sources().has_text(), expected != "(no text)");
    }
}

#[test]
fn a_string_that_is_repeated_beyond_the_limit_is_omitted_with_a_notice() {
    let continuations = (0..100).map(|index| format!("%c{index} = OpExtInst %void %set DebugSourceContinued %text;"));
    let document = assemble_document(&format!(
        "%set = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"; %name = OpString \"a\"; %text = OpString \"{}\"
        {SCALARS} %source = OpExtInst %void %set DebugSource %name; {}",
        "x".repeat(10_000),
        String::from_iter(continuations)
    ));
    assert_eq!(get_file_titles(&document), ["a (text omitted: the sources exceed 8 times the module's size)"]);
}
