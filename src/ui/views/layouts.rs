//! Renders one struct's member table and byte diagram. Pointing at a member in either highlights it in both.

use std::rc::Rc;

use spvscope::app::format::format_integer;
use spvscope::app::table::{Cell, PageIndices, get_page_range};
use spvscope::app::tree::Tree;
use spvscope::app::views::layouts::{self, ByteRow, Field, LayoutContent, list_byte_rows};
use spvscope::app::workspace::PaneAction;
use spvscope::reflect::{HostLanguage, LayoutRule};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use crate::message::Notice;
use crate::platform::{dom, output};
use crate::props::{ByAddress, PaneProps};
use crate::widgets::pager::{render_pager, use_page_index};
use crate::widgets::select::render_select;
use crate::widgets::spans::{get_tint_class, render_focusable_spans, render_spans};
use crate::widgets::table::{render_cell, render_table, render_table_head, render_table_view};
use crate::widgets::tree::render_tree_toggle;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub pane: PaneProps,
    pub content: Option<ByAddress<LayoutContent>>,
}

#[component]
pub fn Layouts(Props { pane, content }: &Props) -> Html {
    // A struct, and the rule whose alignments the user has chosen for it.
    let (page_indices, chosen_rule) = (use_state(PageIndices::new), use_state(|| None));
    let Some(content) = content else {
        let advice = "This module has no blocks. To see the memory layout of any struct, select it and follow Layout in the inspector.";
        return render_table_view("Layouts", html! { <p class="comment">{ advice }</p> });
    };
    let (formatter, struct_id, struct_ids) =
        (pane.formatter(), content.layout.id, Rc::new(content.list_selectable_structs()));
    let rule = chosen_rule.filter(|(id, _)| *id == struct_id).map_or(content.layout.best_rule(), |(_, rule)| rule);
    let on_select = {
        let struct_ids = struct_ids.clone();
        pane.create_callback(move |index: usize| {
            PaneAction::ShowViewWith(&layouts::VIEW, vec![(layouts::LAYOUT_KEY, struct_ids[index].to_string())])
        })
    };
    let render_conformance = |listed_rule: LayoutRule| {
        let (setter, (verb, explanation)) = (chosen_rule.setter(), content.format_conformance(formatter, listed_rule));
        html! {
            <li class={content.layout.conformance[listed_rule as usize].name()}>
                <label title="Show this rule's alignments">
                    <input type="radio" checked={listed_rule == rule} onchange={move |_| setter.set(Some((struct_id, listed_rule)))} />
                    <span>{ render_spans(vec![verb], None) }{ " " }{ listed_rule.name() }</span>
                </label>
                <span>{ render_focusable_spans(explanation, None) }</span>
            </li>
        }
    };
    let selected_index = struct_ids.iter().position(|id| *id == struct_id).unwrap_or(0);
    let body = html! {
        <>
            <header>
                { render_select("Block", struct_ids.len(), selected_index, |index| formatter.analysis().format_type(struct_ids[index]), on_select) }
                <span class="size">{ content.format_size() }</span>
                { render_copy_button(pane, content, "Copy as C", HostLanguage::C) }
                { render_copy_button(pane, content, "Copy as Rust", HostLanguage::Rust) }
            </header>
            if content.layout.is_explicit {
                <ul class="rules" aria-label="Layout rules">{ for LayoutRule::ALL.map(render_conformance) }</ul>
            } else {
                <p class="comment">{ "The module gives this struct no offsets. These are the offsets of std430 or, for a kernel, of OpenCL C." }</p>
            }
            { content.create_spec_constant_table(formatter, &page_indices).map_or_default(|table| render_table(pane, table, &page_indices)) }
            // A key needs a list of its own, and resets the tree when the layout changes.
            for key in [format!("{struct_id} {:?}", content.reflection.specialization)] {
                <Members {key} pane={pane.clone()} content={content.clone()} {rule} />
            }
        </>
    };
    render_table_view("Layouts", body)
}

fn render_copy_button(
    pane: &PaneProps,
    content: &ByAddress<LayoutContent>,
    label: &'static str,
    language: HostLanguage,
) -> Html {
    let (dispatch, copied) = (pane.dispatch.clone(), content.clone());
    let onclick = move |_| {
        let (dispatch, is_copied) = (
            dispatch.clone(),
            output::copy_text(&copied.reflection.generate_host_structs(&[copied.layout.id], language).into()),
        );
        wasm_bindgen_futures::spawn_local(async move {
            dispatch.emit(
                if is_copied.await { Notice::Info(format!("Copied as {language:?}")) } else { Notice::copy_error() }
                    .into(),
            );
        });
    };
    html! { <button class="plain" disabled={content.layout.type_layout.size.get().is_none()} {onclick}>{ label }</button> }
}

#[derive(PartialEq, Properties)]
struct MembersProps {
    pane: PaneProps,
    content: ByAddress<LayoutContent>,
    rule: LayoutRule,
}

#[component]
fn Members(MembersProps { pane, content, rule }: &MembersProps) -> Html {
    let formatter = pane.formatter();
    let fields = use_state(|| Rc::new(content.create_field_tree(formatter)));
    let ((page_index, on_change), hovered_index) = (use_page_index(), use_state_eq(|| None::<usize>));
    let page = get_page_range(page_index, fields.rows.len());
    let byte_rows = use_memo((ByAddress((*fields).clone()), page.clone()), |(fields, page)| {
        list_byte_rows(formatter, fields, page.clone())
    });
    let table = LayoutContent::create_member_table(formatter, &fields, page.clone(), *rule);
    let render_row = |(field_index, cells): (usize, Vec<Cell>)| {
        let mut cells = cells.into_iter();
        let Some(Cell::Text(name)) = cells.next() else { return Html::default() };
        html! {
            <tr class={classes!(get_tint_class(field_index), (*hovered_index == Some(field_index)).then_some("marked"))} data-field={field_index.to_string()}>
                <td>{ render_tree_toggle(pane, &fields, field_index) }{ render_focusable_spans(name, None) }</td>
                { for cells.map(|cell| render_cell(pane, cell)) }
            </tr>
        }
    };
    let on_hover = {
        let setter = hovered_index.setter();
        Callback::from(move |event: Event| setter.set(dom::parse_closest_attribute(&event, "data-field")))
    };
    html! {
        <>
            { render_pager("Members", page_index, table.total_row_count, on_change) }
            <div class="members" onmouseover={on_hover.reform(Into::into)} onfocusin={on_hover.reform(Into::into)}
                onclick={|event: MouseEvent| _ = scroll_to_counterpart(&event)}>
                <div class="wide">
                    <table aria-label="Members">{ render_table_head(&table) }<tbody>{ for page.zip(table.rows).map(render_row) }</tbody></table>
                </div>
                { render_byte_diagram(&byte_rows, &fields, *hovered_index) }
            </div>
        </>
    }
}

fn render_byte_diagram(rows: &[ByteRow], fields: &Tree<Field>, hovered_index: Option<usize>) -> Html {
    let highlighted = hovered_index.map_or_default(|field_index| fields.get_subtree(field_index));
    let render_row = |row: &ByteRow| {
        html! {
            <tr>
                <th>{ if row.row_count > 1 { format!("⋮ {} rows", format_integer(row.row_count)) } else { row.offset.to_string() } }</th>
                for cell in &row.cells {
                    <td colspan={cell.byte_count.to_string()} data-field={cell.field_index.map(|index| index.to_string())}
                        title={cell.field_index.map_or("padding", |_| &cell.label).to_string()}
                        class={classes!(
                            cell.field_index.map_or("padding".into(), get_tint_class),
                            cell.overlaps.then_some("overlap"),
                            cell.field_index.is_some_and(|index| highlighted.contains(&index)).then_some("marked"),
                        )}>{ &cell.label }</td>
                }
            </tr>
        }
    };
    html! {
        <table class="byte-diagram" aria-label="Bytes">
            <thead><tr><td />for offset in 0..16 { <th>{ (offset % 4 == 0).then_some(offset) }</th> }</tr></thead>
            <tbody>{ for rows.iter().map(render_row) }</tbody>
        </table>
    }
}

/// A click in the table or the diagram scrolls to the same member in the other.
fn scroll_to_counterpart(event: &MouseEvent) -> Option<()> {
    let field_index: usize = dom::parse_closest_attribute(event, "data-field")
        .filter(|_| dom::find_closest(event, "[role=link], button").is_none())?;
    let tag = if dom::find_closest(event, ".byte-diagram").is_some() { "tr" } else { "td" };
    let counterpart =
        dom::find_closest(event, ".members")?.query_selector(&format!("{tag}[data-field='{field_index}']")).ok()??;
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    counterpart.scroll_into_view_with_scroll_into_view_options(&options);
    Some(())
}
