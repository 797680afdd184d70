//! Turns a click anywhere in the workspace into an action, by the `data-` attributes under it.
//!
//! | Attribute | Element | A click |
//! |---|---|---|
//! | `data-id` | An ID | Selects it; a double click goes to its definition |
//! | `data-struct`, `data-member` | A member's name | Lists the member's uses |
//! | `data-layout` | A struct's size | Shows its layout |
//! | `data-row` | A row of a text view | Moves the cursor there |
//! | `data-line` | A line of a graph | Moves the cursor to that instruction |
//! | `data-use` | A use in the inspector | Goes to that instruction |
//! | `data-entry` | A row of the outline | Goes to the definition of that ID |

use std::cell::Cell;

use spvscope::app::text::RowIndex;
use spvscope::app::views::layouts;
use spvscope::app::workspace::{Pane, PaneAction};
use spvscope::module::{Id, InstructionIndex};
use yew::prelude::*;

use crate::platform::dom::{clear_text_selection, find_closest, parse_closest_attribute};
use crate::props::WorkspaceProps;

thread_local! {
    /// The first click of a double click can rerender the inspector, so that the second hits something else.
    static FIRST_CLICKED_ID: Cell<Option<Id>> = const { Cell::new(None) };
}

pub fn handle_click(props: &WorkspaceProps, event: &MouseEvent) {
    if is_second_click(event) {
        return;
    }
    let pane = props.get_pane_around(&event.target_unchecked_into());
    let action = get_click_action(&pane, event);
    FIRST_CLICKED_ID.set(match action {
        Some(
            PaneAction::SelectId { id, .. }
            | PaneAction::SelectInstruction { id: Some(id), .. }
            | PaneAction::SelectMember { member: (id, _), .. },
        ) => Some(id),
        _ => None,
    });
    action.into_iter().for_each(|action| pane.dispatch_action(action));
}

pub fn handle_double_click(props: &WorkspaceProps, event: &MouseEvent) {
    if let Some(id) = FIRST_CLICKED_ID.take().or_else(|| parse_closest_attribute(event, "data-id").map(Id)) {
        props.get_pane_around(&event.target_unchecked_into()).dispatch_action(PaneAction::GoToId(id));
    }
}

/// Prevents the browser's text selection for clicks that select rows or go to a definition.
pub fn handle_mouse_down(event: &MouseEvent) {
    if event.shift_key() && find_closest(event, "[data-row]").is_some() || is_second_click(event) {
        event.prevent_default();
        clear_text_selection();
    }
}

fn is_second_click(event: &MouseEvent) -> bool {
    event.detail() > 1 && FIRST_CLICKED_ID.get().is_some()
}

fn get_click_action(pane: &Pane, event: &MouseEvent) -> Option<PaneAction> {
    let (id, row_index) = (
        parse_closest_attribute(event, "data-id").map(Id),
        parse_closest_attribute(event, "data-row").map(RowIndex::new),
    );
    if let Some(member) =
        parse_closest_attribute(event, "data-struct").map(Id).zip(parse_closest_attribute(event, "data-member"))
    {
        return Some(PaneAction::SelectMember { member, keeps_id: find_closest(event, ".inspector").is_some() });
    }
    if let Some(instruction_index) = parse_closest_attribute(event, "data-line").map(InstructionIndex::new) {
        return Some(PaneAction::SelectInstruction { instruction_index, id });
    }
    if let Some(struct_id) = parse_closest_attribute(event, "data-layout") {
        return Some(PaneAction::ShowViewWith(&layouts::VIEW, vec![(layouts::LAYOUT_KEY, struct_id)]));
    }
    if let Some(id) = parse_closest_attribute(event, "data-entry").map(Id) {
        return Some(PaneAction::GoToId(id));
    }
    if let Some(instruction_index) = parse_closest_attribute(event, "data-use")
        .map(InstructionIndex::new)
        .filter(|_| id.is_none() || id == pane.selected_id())
    {
        return Some(PaneAction::GoToUse(instruction_index));
    }
    match (id, row_index) {
        (_, Some(row_index)) if find_closest(event, ".fold, .folded").is_some() => {
            Some(PaneAction::ToggleFold(row_index))
        }
        (_, Some(row_index)) if event.shift_key() => Some(PaneAction::SelectRow { row_index, extends_range: true }),
        (Some(id), _) => Some(PaneAction::SelectId { id, row_index }),
        (None, Some(row_index)) if find_closest(event, ".pinned").is_some() => {
            Some(PaneAction::GoToRow(pane.rows.get_row(row_index)))
        }
        (None, Some(row_index)) => Some(PaneAction::SelectRow { row_index, extends_range: false }),
        (None, None) => None,
    }
}
