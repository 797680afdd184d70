//! The inspector's list of the selection's uses.

use std::rc::Rc;

use spvscope::app::format::{format_count, format_integer};
use spvscope::app::selection::{Selection, UseRow};
use spvscope::app::text::{Direction, Row, TextSpan};
use spvscope::app::workspace::PaneAction;
use yew::prelude::*;

use crate::props::PaneProps;
use crate::widgets::icons::{self, render_icon_button};
use crate::widgets::spans::render_spans;
use crate::widgets::virtual_list::VirtualList;

pub fn render_uses(pane: &PaneProps, selection: &Rc<Selection>) -> Html {
    let (formatter, row_count) = (pane.formatter(), selection.use_rows.len());
    let render_row = {
        let (pane, selection) = (pane.clone(), selection.clone());
        move |row_index: usize| render_use_row(&pane, row_index, selection.use_rows[row_index])
    };
    html! {
        <>
            <div class="bar">
                <h3>
                    { if row_count == 0 { "No uses".into() } else { format_count(selection.user_indices.len(), "use") } }
                    if let Some(member) = selection.member {
                        { " of " }
                        <code>{ render_spans(vec![formatter.format_type(member.0), TextSpan::plain("."), formatter.format_member(member)], None) }</code>
                    }
                </h3>
                if row_count > 0 {
                    { render_icon_button(icons::UP, "Previous use (N)", pane.create_handler(PaneAction::StepUse(Direction::Backward))) }
                    { render_icon_button(icons::DOWN, "Next use (n)", pane.create_handler(PaneAction::StepUse(Direction::Forward))) }
                }
            </div>
            <VirtualList label="Uses" {row_count} {render_row} />
        </>
    }
}

fn render_use_row(pane: &PaneProps, key: usize, row: UseRow) -> Html {
    let formatter = pane.formatter();
    match row {
        UseRow::Section { section_index, use_count } => {
            let section = &formatter.analysis().logical_layout().sections[section_index];
            let name = section.function_id().map_or_else(
                || TextSpan::plain(formatter.format_section_name(section)),
                |id| formatter.format_name(id),
            );
            html! {
                <div {key} class="use-region">
                    <span class="name">{ render_spans(vec![name], None) }</span><span class="count">{ format_integer(use_count) }</span>
                </div>
            }
        }
        UseRow::Role { role, use_count } => html! {
            <div {key} class="use-role">
                <span class="name">{ format!("{} of {}", role.operand_name, role.opcode.name) }</span>
                <span class="count">{ format_integer(use_count) }</span>
            </div>
        },
        UseRow::Use { instruction_index } => {
            let is_cursor = pane.cursor.and_then(Row::instruction) == Some(instruction_index);
            let spans = formatter.format_brief_instruction(instruction_index, pane.selected_id());
            html! {
                <div {key} class={classes!("item", "use", is_cursor.then_some("cursor"))} tabindex="-1" data-use={instruction_index.get().to_string()}>
                    <span class="number">{ instruction_index.number() }</span>
                    <code class="name">{ render_spans(spans, pane.selected_id()) }</code>
                </div>
            }
        }
    }
}
