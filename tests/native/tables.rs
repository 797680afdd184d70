use proptest::prelude::*;
use spvscope::app::views::layouts::{LayoutContent, list_byte_rows};

use crate::run_features::run_reflection;
use crate::support::*;

fn format_byte_diagram(types: &str, members: &[&str]) -> Vec<String> {
    let document = assemble_document(&format!("{SCALARS}{types}{}", laid_out("S", members)));
    let formatter = create_formatter(&document);
    let fields =
        LayoutContent::new(document.reflection(), get_id(&document, "S")).unwrap().create_field_tree(formatter);
    let rows = list_byte_rows(formatter, &fields, 0..fields.rows.len()).into_iter().map(|row| {
        let cells = row
            .cells
            .iter()
            .map(|cell| format!(" {}{}:{}", if cell.overlaps { "!" } else { "" }, cell.label, cell.byte_count));
        format!("{}×{}{}", row.offset, row.row_count, String::from_iter(cells))
    });
    rows.collect()
}

#[test]
fn the_byte_diagram_shows_padding_and_overlaps() {
    assert_eq!(
        format_byte_diagram("", &["float 4", "mat2x3 16,ColMajor,MatrixStride 16", "vec2 40"]),
        ["0×1 :4 _0:4 :8", "16×1 _1[0]:12 :4", "32×1 _1[1]:8 !_2:4 _2:4"]
    );
}

#[test]
fn the_byte_diagram_of_four_billion_elements_has_a_few_rows() {
    let array =
        "OpDecorate %long ArrayStride 16; %many = OpConstant %uint 4000000000; %long = OpTypeArray %vec4 %many;";
    assert_eq!(
        format_byte_diagram(array, &["long 0"]),
        ["0×1 _0[0]:16", "16×1 _0[1]:16", "32×1 _0[2…]:16", "48×3999999996 _0[2…]:16", "63999999984×1 _0[2…]:16"]
    );
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn reflection_survives_any_change_to_a_module(
        name in prop::sample::select(&EXAMPLES[..5]),
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop_oneof![0..60u32, Just(u32::MAX), any::<u32>()]), 1..40),
    ) {
        let mut words = example(name);
        // Declarations come first.
        let declarations = words.len() / 2;
        changes.iter().for_each(|(index, word)| words[5 + index.index(declarations)] = *word);
        prop_assert!(run_reflection(&mut TestPage::new(load_document(&words))).contains("\"summary\""));
    }
}
