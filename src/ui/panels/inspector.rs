//! The inspector, which describes the selection.

use std::rc::Rc;

use spvscope::app::format::format_integer;
use spvscope::app::inspector::{
    RequirementInfo, TypeNode, list_id_properties, list_operand_properties, list_position_properties, list_requirements,
};
use spvscope::app::selection::Selection;
use spvscope::app::table::{PAGE_ROWS, get_page_range};
use spvscope::app::text::{Row, TextSpan};
use spvscope::app::tree::Tree;
use spvscope::app::workspace::PaneAction;
use spvscope::module::{Id, InstructionIndex};
use spvscope::validate::RULE_CATEGORIES;
use yew::prelude::*;

use super::uses::render_uses;
use crate::message::{Message, Panel};
use crate::props::PaneProps;
use crate::widgets::icons::{self, render_icon_button};
use crate::widgets::pager::{render_pager, use_page_index};
use crate::widgets::spans::{render_focusable_spans, render_properties, render_spans};
use crate::widgets::tree::render_tree_toggle;

#[component]
pub fn Inspector(pane: &PaneProps) -> Html {
    let close_button = render_icon_button(
        icons::CLOSE,
        "Hide the inspector (])",
        pane.dispatch.reform(|_| Message::TogglePanel(Panel::Inspector)),
    );
    if let Some(selection) = &pane.selection {
        return render_selection(pane, selection, close_button);
    }
    html! {
        <div class="inspected">
            <header><h2>{ "Inspector" }</h2>{ close_button }</header>
            <div class="placeholder">
                <p>{ "Click an ID to see its definition, decorations and uses." }</p>
                <p>{ "Double-click it to go to the definition, and use Back to return." }</p>
                <p>{ "Press " }<kbd>{ "?" }</kbd>{ " for the keyboard shortcuts." }</p>
                if pane.document.is_validated() {
                    <p class="validated">
                        <strong>{ if pane.document.diagnostics().is_empty() { "No problems found. " } else { "" } }</strong>
                        { format!("Validation covers {RULE_CATEGORIES}. It does not cover the rules of Vulkan, of OpenCL or of most extensions.") }
                    </p>
                }
            </div>
        </div>
    }
}

fn render_selection(pane: &PaneProps, selection: &Rc<Selection>, close_button: Html) -> Html {
    let (formatter, &Selection { id, instruction_index, .. }) = (pane.formatter(), &**selection);
    let (opcodes, enumerants) = instruction_index.map_or_default(|index| list_requirements(formatter.module(), index));
    let mut properties = id.map_or_default(|id| list_id_properties(formatter, id));
    properties.extend(instruction_index.into_iter().flat_map(|index| list_position_properties(formatter, index)));
    html! {
        // The key scrolls the lists to the top for each selection.
        <div key={format!("{id:?} {instruction_index:?}")} class="inspected" data-inspector-id={id.map(|id| id.to_string())}>
            <header>
                <h2>{ render_title(pane, selection) }</h2>
                if let Some(index) = instruction_index {
                    { render_icon_button(icons::GO_TO, "Go to the definition (Enter)", pane.create_handler(PaneAction::GoToRow(Row::first_line(index)))) }
                }
                { close_button }
            </header>
            <div class="details" tabindex="0" role="group" aria-label="Details">
                { render_properties(properties, None) }
                if let Some(id) = id { <TypeTree pane={pane.clone()} {id} /> }
                if let Some(instruction_index) = instruction_index {
                    <h3>{ if id.is_some() { "Definition" } else { "Instruction" } }</h3>
                    { for opcodes.into_iter().map(render_requirement) }
                    <Operands pane={pane.clone()} {instruction_index} />
                    if !enumerants.is_empty() { <h3>{ "Operand requirements" }</h3> }
                    { for enumerants.into_iter().map(render_requirement) }
                }
            </div>
            if id.is_some() { { render_uses(pane, selection) } }
        </div>
    }
}

fn render_title(pane: &PaneProps, selection: &Selection) -> Html {
    let Some(id) = selection.id else {
        return selection
            .instruction_index
            .map_or_default(|index| format!("Instruction {}", format_integer(index.number())).into());
    };
    let name = pane.document.analysis.names().format_id(id);
    let raw_id = Some(format!("%{id}")).filter(|raw_id| *raw_id != name).map(TextSpan::note);
    html! { <code>{ render_spans([pane.formatter().create_link(id, name)].into_iter().chain(raw_id).collect(), None) }</code> }
}

fn render_requirement(RequirementInfo { name, url, summary, extensions }: RequirementInfo) -> Html {
    let render_link =
        |text: &'static str, url: String| html! { <a href={url} target="_blank" rel="noreferrer">{ text }</a> };
    let prefix = match summary.as_str() {
        "" => "extension ",
        summary if summary.starts_with("SPIR-V") => "; in earlier versions, extension ",
        _ => ", extension ",
    };
    let extensions = extensions.into_iter().enumerate().map(|(index, (name, url))| {
        let separator = if index > 0 { " or " } else { prefix };
        html! { <>{ separator }{ render_link(name, url) }</> }
    });
    html! {
        <p class="card">
            <code>{ url.map_or(name.into(), |url| render_link(name, url)) }</code>
            <span class="requirements">{ summary }{ for extensions }</span>
        </p>
    }
}

#[derive(PartialEq, Properties)]
struct OperandsProps {
    pane: PaneProps,
    instruction_index: InstructionIndex,
}

#[component]
fn Operands(OperandsProps { pane, instruction_index }: &OperandsProps) -> Html {
    let (page_index, on_change) = use_page_index();
    let (properties, operand_count) = list_operand_properties(
        pane.formatter(),
        *instruction_index,
        page_index * PAGE_ROWS..(page_index + 1) * PAGE_ROWS,
    );
    html! { <>{ render_pager("Operands", page_index, operand_count, on_change) }{ render_properties(properties, None) }</> }
}

#[derive(PartialEq, Properties)]
struct TypeTreeProps {
    pane: PaneProps,
    id: Id,
}

#[component]
fn TypeTree(TypeTreeProps { pane, id }: &TypeTreeProps) -> Html {
    let tree = use_state(|| Rc::new(TypeNode::create_tree(pane.formatter(), *id).unwrap_or(Tree { rows: Vec::new() })));
    let (page_index, on_change) = use_page_index();
    html! {
        if !tree.rows.is_empty() {
            <h3>{ "Tree" }</h3>
            { render_pager("Rows", page_index, tree.rows.len(), on_change) }
            <ul class="tree" aria-label="Type tree">
                for row_index in get_page_range(page_index, tree.rows.len()) {
                    <li>
                        { render_tree_toggle(pane, &tree, row_index) }
                        <span>{ render_focusable_spans(tree.rows[row_index].node.format_row(pane.formatter()), None) }</span>
                    </li>
                }
            </ul>
        }
    }
}
