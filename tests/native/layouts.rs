use spvscope::app::project::Document;
use spvscope::reflect::{CheckedSize, LayoutRule, Reflection};

use crate::support::*;

fn format_size(document: &Document, name: &str) -> String {
    document.reflection().layouts().get_type_layout(get_id(document, name)).size.to_string()
}

/// Returns the conformance of a struct with `members` to std140, std430 and scalar, with the member and the reason.
fn check_layout_rules(types: &str, members: &[&str]) -> [String; 3] {
    let document = assemble_document(&format!("{SCALARS}{types}{}", laid_out("S", members)));
    let layout = document.reflection().layouts().get_struct(get_id(&document, "S")).cloned().unwrap();
    LayoutRule::ALL.map(|rule| {
        let conformance = &layout.conformance[rule as usize];
        let cause = conformance
            .note()
            .map(|note| format!(" {}.{} {note}", document.analysis.format_type(note.member.0), note.member.1));
        format!("{}{}", conformance.name(), cause.unwrap_or_default())
    })
}

#[test]
fn each_rule_reports_the_first_member_that_violates_it() {
    let array = "OpDecorate %pair ArrayStride 4; %pair = OpTypeArray %float %u2;";
    assert_eq!(
        check_layout_rules(array, &["pair 0", "vec3 8"]),
        [
            "broken S.0 has ArrayStride 4, which is not a multiple of 16",
            "broken S.1 has Offset 8, which is not a multiple of 16",
            "exact"
        ]
    );
    assert_eq!(
        check_layout_rules("OpDecorate %S Block;", &["float 0", "vec3 4"])[1],
        "broken S.1 has Offset 4, which is not a multiple of 16, though relaxed block layout allows that"
    );
    assert_eq!(check_layout_rules("", &["vec3 0", "float 12"]), ["exact"; 3]);
    assert_eq!(
        check_layout_rules("", &["float 0", "vec4 16"]),
        ["exact", "exact", "allowed S.1 has Offset 16, but the rule computes 4"]
    );
    assert_eq!(check_layout_rules("", &["float 4", "float 0"])[2], "allowed S.1 is declared out of order");
}

#[test]
fn only_the_scalar_rule_allows_a_member_in_the_trailing_padding_of_a_struct() {
    let [std140, std430, scalar] =
        check_layout_rules(&laid_out("Inner", &["vec2 0", "float 8"]), &["Inner 0", "float 12"]);
    assert_eq!(std140, "broken S.1 has Offset 12, but the previous member ends at 16");
    assert_eq!((std430, &*scalar), (std140, "exact"));
    assert_eq!(
        check_layout_rules(&laid_out("Inner", &["float 0", "vec2 4"]), &["Inner 0"])[1][..14],
        *"broken Inner.1"
    );
}

#[test]
fn a_matrix_takes_its_layout_from_member_decorations() {
    assert_eq!(check_layout_rules("", &["mat2x3 0,ColMajor,MatrixStride 16", "float 32"])[..2], ["exact"; 2]);
    let [std140, std430, scalar] = check_layout_rules("", &["mat2x3 0,RowMajor,MatrixStride 8", "float 24"]);
    assert_eq!(
        [std140, std430, scalar],
        ["broken S.0 has MatrixStride 8, which is not a multiple of 16", "exact", "exact"]
    );
    assert_eq!(check_layout_rules("", &["mat2x3 0,ColMajor"])[2], "broken S.0 has no MatrixStride");
}

#[test]
fn an_outer_stride_must_cover_only_the_extent_of_the_inner_array() {
    let grid = |stride| {
        format!(
            "OpDecorate %row ArrayStride 16; OpDecorate %grid ArrayStride {stride}
        %row = OpTypeArray %float %u2; %grid = OpTypeArray %row %u2;"
        )
    };
    assert_eq!(check_layout_rules(&grid(32), &["grid 0"])[0], "exact");
    assert!(check_layout_rules(&grid(20), &["grid 0"])[2].starts_with("allowed"));
    assert_eq!(
        check_layout_rules(&grid(16), &["grid 0"])[2],
        "broken S.0 has an outer ArrayStride that is less than the size of the inner array"
    );
}

#[test]
fn overlaps_and_padding_are_computed_in_offset_order() {
    let document =
        assemble_document(&(SCALARS.to_string() + &laid_out("S", &["vec3 48", "vec4 0", "float 8", "float 20"])));
    let layout = document.reflection().layouts().get_struct(get_id(&document, "S")).cloned().unwrap();
    let members = Vec::from_iter(
        layout.members.iter().map(|member| (member.index, member.overlaps, member.padding.get().unwrap())),
    );
    assert_eq!(members, [(1, true, 0), (2, true, 4), (3, false, 24), (0, false, 0)]);
    assert_eq!(format_size(&document, "S"), "60");
}

#[test]
fn lengths_follow_specialization_constants() {
    let document = assemble_document(&format!(
        "OpDecorate %taps SpecId 7; OpDecorate %wide SpecId 8; OpDecorate %weights ArrayStride 4; {SCALARS}
        %taps = OpSpecConstant %int 3; %wide = OpSpecConstantFalse %bool
        %twice = OpSpecConstantOp %int IMul %taps %u2; %width = OpSpecConstantOp %int IAdd %twice %u1
        %length = OpSpecConstantOp %int Select %wide %twice %width; %weights = OpTypeArray %float %length"
    ));
    assert_eq!(format_size(&document, "weights"), "28");
    for (spec_id, text, expected) in [(7, " 10 ", "84"), (8, "true", "80"), (7, "-4", "unknown"), (7, "", "24")] {
        document.set_specialization(document.reflection().parse_specialization(spec_id, text).unwrap());
        assert_eq!(format_size(&document, "weights"), expected);
    }
    let get_error = |spec_id, text| document.reflection().parse_specialization(spec_id, text).unwrap_err().to_string();
    assert_eq!(get_error(7, "1.5"), "\"1.5\" is not an integer");
    assert_eq!(get_error(8, "2"), "\"2\" is neither true nor false");
    assert_eq!(get_error(9, "2"), "no specialization constant has the ID 9");
}

#[test]
fn operations_keep_the_width_and_sign_of_their_types() {
    let cases = [
        ("%int SDiv %minus7 %u2", Some("-3")),
        ("%int SRem %minus7 %u3", Some("-1")),
        ("%int SMod %minus7 %u3", Some("2")),
        ("%uint UDiv %minus7 %u2", Some("2147483644")),
        ("%uint UDiv %u1 %u0", None),
        ("%int ShiftRightArithmetic %minus7 %u1", Some("-4")),
        ("%uint ShiftLeftLogical %u1 %minus7", None),
        ("%long SConvert %minus7", Some("-7")),
        ("%long UConvert %minus7", Some("4294967289")),
        ("%bool SLessThan %minus7 %u1", Some("true")),
        ("%bool ULessThan %minus7 %u1", Some("false")),
        ("%float ConvertSToF %minus7", Some("-7.0")),
        ("%uint CompositeExtract %sum 1", Some("4")),
        ("%uint CompositeExtract %shuffled 0", Some("4")),
        ("%uint CompositeExtract %inserted 0", Some("3")),
        ("%uint CompositeExtract %inserted 1", Some("2")),
        ("%uint IAdd %result %u1", None),
    ];
    for (operation, expected) in cases {
        let document = assemble_document(&format!(
            "{SCALARS} %long = OpTypeInt 64 1; %uvec2 = OpTypeVector %uint 2; %minus7 = OpSpecConstant %int -7
            %pair = OpSpecConstantComposite %uvec2 %u1 %u2; %sum = OpSpecConstantOp %uvec2 IAdd %pair %pair
            %shuffled = OpSpecConstantOp %uvec2 VectorShuffle %pair %sum 3 0
            %inserted = OpSpecConstantOp %uvec2 CompositeInsert %u3 %pair 0; %result = OpSpecConstantOp {operation}"
        ));
        assert_eq!(
            document.reflection().constants().format_scalar(get_id(&document, "result")).as_deref(),
            expected,
            "{operation}"
        );
    }
}

#[test]
fn sizes_are_exact_too_large_or_unknown() {
    let create_nested_structs = |count, member_count: usize| -> String {
        (1..=count)
            .map(|level| format!("%t{level} = OpTypeStruct{};", format!(" %t{}", level - 1).repeat(member_count)))
            .collect()
    };
    let deep = assemble_document(&format!("%t0 = OpTypeFloat 32;{}", create_nested_structs(50_000, 1)));
    assert_eq!(format_size(&deep, "t50000"), "4");
    let doubling = assemble_document(&format!("%t0 = OpTypeFloat 32;{}", create_nested_structs(70, 2)));
    assert_eq!(
        [format_size(&doubling, "t50"), format_size(&doubling, "t60"), format_size(&doubling, "t70")],
        [&(4u64 << 50).to_string(), "too large", "too large"]
    );
    let long = assemble_document(&format!(
        "OpDecorate %long ArrayStride 16; {SCALARS} %many = OpConstant %uint 4000000000; %long = OpTypeArray %vec4 %many
        %longer = OpTypeArray %long %many; %itself = OpTypeStruct %float %itself"
    ));
    assert_eq!(
        [format_size(&long, "long"), format_size(&long, "longer"), format_size(&long, "itself")],
        ["64000000000", "too large", "unknown"]
    );
}

#[test]
fn sizes_do_not_depend_on_query_order() {
    let text =
        "%float = OpTypeFloat 32; %early = OpTypeStruct %late; %late = OpTypeStruct %float; %last = OpTypeStruct %late";
    for names in [["early", "late", "last"], ["last", "late", "early"]] {
        let document = assemble_document(text);
        names
            .iter()
            .for_each(|name| assert_eq!(format_size(&document, name), if *name == "early" { "unknown" } else { "4" }));
    }
}

#[test]
fn a_kernel_uses_opencl_c_layout() {
    let document = assemble_document(&format!(
        "OpMemoryModel Physical32 OpenCL; OpDecorate %packed CPacked; {SCALARS} %byte = OpTypeInt 8 0
        %pointer = OpTypePointer CrossWorkgroup %float
        %plain = OpTypeStruct %byte %vec3 %pointer; %packed = OpTypeStruct %byte %vec3 %pointer"
    ));
    assert_eq!([format_size(&document, "plain"), format_size(&document, "packed")], ["48", "21"]);
    let fresh = Reflection::new(document.analysis.clone(), Default::default());
    assert_eq!(fresh.layouts().get_type_layout(get_id(&document, "pointer")).size, CheckedSize::new(4u32));
}

#[test]
fn relaxed_layout_depends_on_the_offset_in_the_outermost_block() {
    let inner = laid_out("Inner", &["float 0", "vec2 4"]) + "OpDecorate %S Block;";
    let array =
        |length: &str| format!("{inner} OpDecorate %array ArrayStride 24; %array = OpTypeArray %Inner %{length};");
    let reason = "broken Inner.1 has Offset 4, which is not a multiple of 8";
    for (types, member, is_valid) in [
        (inner.clone(), "Inner 16", true),
        (inner.clone(), "Inner 8", false),
        (array("u1"), "array 16", true),
        (array("u2"), "array 16", false),
    ] {
        let note = if is_valid { ", though relaxed block layout allows that" } else { "" };
        assert_eq!(check_layout_rules(&types, &["float 0", member])[1], format!("{reason}{note}"), "{member}");
    }
    assert_eq!(
        check_layout_rules("", &["float 0", "vec2 4"])[1],
        "broken S.1 has Offset 4, which is not a multiple of 8; \
        with relaxed block layout it is valid unless the struct starts at 8 modulo 16"
    );
    for later_member in ["vec3 24", "float 8"] {
        let result = &check_layout_rules("OpDecorate %S Block;", &["float 0", "vec2 4", later_member])[1];
        assert_eq!(result, "broken S.1 has Offset 4, which is not a multiple of 8");
    }
}

#[test]
fn a_column_major_matrix_reserves_its_last_stride() {
    assert_eq!(
        check_layout_rules("", &["mat2x3 0,ColMajor,MatrixStride 16", "float 28"])[2],
        "broken S.1 has Offset 28, but the previous member ends at 32"
    );
    assert_eq!(
        check_layout_rules("", &["mat2x3 0,MatrixStride 16"])[0],
        "broken S.0 has neither RowMajor nor ColMajor"
    );
}
