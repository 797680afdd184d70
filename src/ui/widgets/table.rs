//! Renders a [`Table`].

use spvscope::app::format::format_integer;
use spvscope::app::table::{Cell, PageIndices, Table};
use spvscope::app::workspace::WorkspaceAction;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::pager::render_pager;
use super::spans::render_focusable_spans;
use crate::message::Message;
use crate::props::PaneProps;

/// Renders the scrolling container of a view that consists of tables.
pub fn render_table_view(label: &'static str, content: Html) -> Html {
    html! { <section class="tables" tabindex="0" aria-label={label}>{ content }</section> }
}

pub fn render_table(pane: &PaneProps, table: Table, page_indices: &UseStateHandle<PageIndices>) -> Html {
    let (title, page_indices) = (table.title, page_indices.clone());
    let page_index = page_indices.get(title).copied().unwrap_or(0);
    let on_change = Callback::from(move |page_index| {
        page_indices.set((*page_indices).clone().into_iter().chain([(title, page_index)]).collect())
    });
    html! {
        <div key={title}>
            <h3>{ title }<span class="count">{ format_integer(table.total_row_count) }</span></h3>
            { render_pager("Rows", page_index, table.total_row_count, on_change) }
            <div class="wide">
                <table aria-label={title}>
                    { render_table_head(&table) }
                    <tbody>
                        for row in table.rows {
                            <tr>{ for row.into_iter().map(|cell| render_cell(pane, cell)) }</tr>
                        }
                    </tbody>
                </table>
            </div>
        </div>
    }
}

pub fn render_table_head(table: &Table) -> Html {
    let is_numeric =
        |column_index: usize| table.rows.first().is_some_and(|row| matches!(row[column_index], Cell::Number(_)));
    html! {
        <thead><tr>
            for (column_index, name) in table.columns.iter().enumerate() {
                if name.is_empty() { <td /> } else { <th class={is_numeric(column_index).then_some("figure")}>{ *name }</th> }
            }
        </tr></thead>
    }
}

pub fn render_cell(pane: &PaneProps, cell: Cell) -> Html {
    match cell {
        Cell::Text(spans) => html! { <td>{ render_focusable_spans(spans, pane.selected_id()) }</td> },
        Cell::Number(text) => html! { <td class="figure">{ text }</td> },
        Cell::Bar(fraction) => html! {
            <td class="share"><svg aria-hidden="true"><rect width={format!("{:.1}%", (fraction * 100.0).max(0.5))} height="100%" /></svg></td>
        },
        Cell::SpecValue { spec_id, value, default } => {
            html! { <td><SpecInput key={spec_id} pane={pane.clone()} {spec_id} {value} {default} /></td> }
        }
    }
}

#[derive(PartialEq, Properties)]
struct SpecInputProps {
    pane: PaneProps,
    spec_id: u32,
    value: AttrValue,
    default: AttrValue,
}

/// Text that the user has typed into a [`SpecInput`].
struct TypedValue {
    text: String,
    /// The constant's bits after that input.
    bits: Option<u64>,
    error: Option<String>,
}

/// Each keystroke that leaves a valid value specializes the document.
#[component]
fn SpecInput(SpecInputProps { pane, spec_id, value, default }: &SpecInputProps) -> Html {
    // Not `use_state`, which would render the new text before the document has the new value.
    let (typed, renderer) = (use_mut_ref(|| None::<TypedValue>), use_force_update());
    let oninput = {
        let (pane, spec_id, typed) = (pane.clone(), *spec_id, typed.clone());
        move |event: InputEvent| {
            let (text, reflection) =
                (event.target_unchecked_into::<HtmlInputElement>().value(), pane.document.reflection());
            let result = reflection.parse_specialization(spec_id, &text);
            let bits = result.as_ref().unwrap_or(&reflection.specialization).get(&spec_id).copied();
            typed.replace(Some(TypedValue { text, bits, error: result.as_ref().err().map(ToString::to_string) }));
            match result {
                Ok(values) => {
                    pane.dispatch.emit(Message::Workspace(WorkspaceAction::Specialize(pane.document.clone(), values)))
                }
                Err(_) => renderer.force_update(),
            }
        }
    };
    // Another pane may have changed the value since the user typed here.
    let typed = typed.borrow();
    let typed =
        typed.as_ref().filter(|typed| typed.bits.as_ref() == pane.document.reflection().specialization.get(spec_id));
    let error = typed.and_then(|typed| typed.error.as_ref());
    html! {
        <>
            <input type="text" size="10" spellcheck="false" aria-label={format!("Value of constant {spec_id}")} aria-invalid={error.is_some().to_string()}
                placeholder={default} value={typed.map_or(value.to_string(), |typed| typed.text.clone())} {oninput} />
            if let Some(error) = error {
                <span class="note diagnostic-error" role="alert">{ error }</span>
            }
        </>
    }
}
