use spvscope::app::text::{Direction, Highlight, Row, RowKind};
use spvscope::app::workspace::PaneAction;
use spvscope::module::{Id, InstructionIndex};
use spvscope::search::{Destination, find_destinations};

use crate::support::*;

#[test]
fn find_ignores_case_counts_and_reaches_folded_lines() {
    let mut page =
        TestPage::new(load_document(&with_header(words![String(1, "a\nglow Glow"), Name(2, "GLOW"), TypeBool(2)])));
    page.apply_action(PaneAction::FoldAll);
    page.apply_action(PaneAction::SetQuery("gLow".into()));
    page.apply_action(PaneAction::StepMatch(Direction::Forward));
    assert_eq!(page.pane().find.as_ref().unwrap().format_status(), "2 of 5");
    let row = Row { instruction_index: InstructionIndex::ZERO, kind: RowKind::Line(1) };
    assert_eq!(page.pane().cursor, Some(row));
    let highlights = render_line(page.pane(), row)
        .spans
        .into_iter()
        .filter(|span| span.highlight != Highlight::None)
        .map(|span| (span.text, span.highlight));
    assert_eq!(
        Vec::from_iter(highlights),
        [("glow".to_string(), Highlight::Match), ("Glow".to_string(), Highlight::CurrentMatch)]
    );

    page.apply_action(PaneAction::SetQuery("absent".into()));
    assert_eq!(page.pane().find.as_ref().unwrap().format_status(), "No matches");
}

#[test]
fn go_to_takes_ids_names_instructions_and_offsets() {
    use Destination::{Byte, Instruction};
    let analysis = analyze(words![
        Name(1, "lightCount"),
        Name(2, "light"),
        Name(3, "光"),
        TypeBool(1),
        TypeBool(2),
        TypeBool(3),
        TypeFloat(4, 32)
    ]);
    let go = |entry| find_destinations(&analysis, entry, 9);
    let to_id = |id| Destination::Id(Id(id));
    let [first, second] = [0, 1].map(InstructionIndex::new);
    assert_eq!(go("%2"), [to_id(2)]);
    assert_eq!(go("#2"), [Instruction(second)]);
    assert_eq!(go(" 2 "), [Instruction(second), to_id(2)]);
    assert_eq!(go("0x2a"), [Byte { byte_offset: 42, instruction_index: second }]);
    assert_eq!(go("@20"), [Byte { byte_offset: 20, instruction_index: first }]);
    assert_eq!(go("LIGHT"), [to_id(2), to_id(1)]);
    assert_eq!((go("光"), go("%float")), (vec![to_id(3)], vec![to_id(4)]));
    assert_eq!([go("%9"), go("#0"), go("#8"), go("0x1000"), go("")].concat(), []);
}
