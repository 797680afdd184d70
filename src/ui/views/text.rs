//! Renders any text view.

use std::cell::Cell;

use gloo::utils::document;
use spvscope::app::text::{LineKind, RowIndex};
use spvscope::app::workspace::{PaneAction, RenderedRow, WorkspaceAction};
use web_sys::{ClipboardEvent, HtmlElement};
use yew::prelude::*;

use super::status::render_unavailable;
use crate::message::{Message, Notice};
use crate::platform::{dom, output};
use crate::props::PaneProps;
use crate::widgets::spans::{get_tint_class, render_spans};
use crate::widgets::virtual_list::{ROW_HEIGHT, VirtualList};

/// The resolution of the marks on the scroll bar.
const BAND_COUNT: usize = 300;

#[component]
pub fn TextView(pane: &PaneProps) -> Html {
    let drag_start = use_memo((), |()| Cell::new(None));
    {
        let drag_start = drag_start.clone();
        use_effect_with(pane.clone(), |pane| {
            let (dragged_pane, copied_pane, ended_drag) = (pane.clone(), pane.clone(), drag_start.clone());
            let listeners = [
                dom::add_listener(&document(), "mousemove", move |event| {
                    _ = select_dragged_rows(&dragged_pane, drag_start.get(), event)
                }),
                dom::add_listener(&document(), "mouseup", move |_: &Event| ended_drag.set(None)),
                dom::add_listener(&document(), "copy", move |event| copy_selected_rows(&copied_pane, event)),
            ];
            move || drop(listeners)
        });
    }
    let (matched_pane, selected_pane) = (pane.clone(), pane.clone());
    use_effect_with(pane.find.as_ref().and_then(|find| find.current_match()), move |current_match| {
        current_match.and_then(|_| reveal_horizontally(&matched_pane, "mark.current"));
    });
    // A click needs no scrolling, and unlike a key or a jump it makes no scroll request.
    let last_serial = use_mut_ref(|| 0);
    let has_scroll_request = last_serial.replace(pane.scroll.request.serial) != pane.scroll.request.serial;
    use_effect_with((pane.selected_id(), pane.cursor), move |(selected_id, _)| {
        selected_id
            .filter(|_| has_scroll_request)
            .and_then(|_| reveal_horizontally(&selected_pane, ".cursor .selected"));
    });

    let onmousedown = move |event: MouseEvent| {
        let row_index = dom::parse_closest_attribute(&event, "data-row").map(RowIndex::new);
        drag_start.set(row_index.filter(|_| event.button() == 0 && !event.shift_key()));
    };
    let (rows_pane, title_pane, pane_id) = (pane.clone(), pane.clone(), pane.pane_id);
    let class = classes!("text-view", pane.rows.has_byte_offsets(pane.options).then_some("with-offsets"));
    let digit_count = pane.document.module().len().max(100).ilog10() + 1;
    let marks = pane.list_scroll_marks(BAND_COUNT);
    html! {
        <section {class} data-digits={digit_count.to_string()} {onmousedown}>
            <VirtualList
                label={pane.view_kind.title}
                row_count={pane.rows.row_count()}
                scroll_request={pane.scroll.request}
                viewport={pane.scroll.viewport.clone()}
                cursor_index={pane.cursor_index().map(RowIndex::get)}
                on_scroll={pane.has_neighbor.then(|| pane.dispatch.reform(move |()| Message::Workspace(WorkspaceAction::Scroll(pane_id))))}
                render_row={move |row_index| render_row(&rows_pane, RowIndex::new(row_index))}
                render_pinned={Callback::from(move |top_index| render_pinned_title(&title_pane, RowIndex::new(top_index)))}
            />
            if let Some(Err(reason)) = &pane.slice {
                <div class="slice-status">{ render_unavailable(pane, reason) }</div>
            }
            <svg class="scroll-marks" viewBox={format!("0 0 3 {BAND_COUNT}")} preserveAspectRatio="none" aria-hidden="true">
                <path class="changes" d={[0, 1, 2].map(|column| format_marks(&marks.changes, column)).concat()} />
                <path class="occurrences" d={format_marks(&marks.occurrences, 0)} />
                <path class="matches" d={format_marks(&marks.matches, 1)} />
                <path class="diagnostics" d={format_marks(&marks.diagnostics, 2)} />
            </svg>
        </section>
    }
}

fn render_row(pane: &PaneProps, row_index: RowIndex) -> Html {
    let RenderedRow { line, instruction_index, is_cursor, is_in_range, is_linked_highlight, is_dimmed, tint } =
        pane.render_row(row_index);
    let kind_class = match line.kind {
        LineKind::Plain => None,
        LineKind::Heading => Some("heading"),
        LineKind::Diff(kind) => Some(kind.name()),
        LineKind::Gap => Some("gap"),
        LineKind::Folded => Some("folded"),
    };
    let class = classes!(
        "row",
        kind_class,
        tint.map(get_tint_class),
        is_cursor.then_some("cursor"),
        is_linked_highlight.then_some("linked"),
        is_dimmed.then_some("dimmed"),
        is_in_range.then_some("in-range"),
        line.severity.map(|severity| severity.name()),
    );
    html! {
        <div key={row_index.get()} {class} data-row={row_index.get().to_string()} data-inst={instruction_index.map(|index| index.number().to_string())}>
            <span class="gutter">
                { line.number }
                if pane.rows.has_byte_offsets(pane.options) {
                    <span class="offset">{ line.byte_offset.map(|offset| format!("{offset:08x}")) }</span>
                }
                if let Some(is_folded) = line.is_folded {
                    <button class="fold" tabindex="-1" aria-label="Fold" aria-expanded={(!is_folded).to_string()} />
                }
            </span>
            { render_spans(line.spans, pane.selected_id()) }
        </div>
    }
}

fn render_pinned_title(pane: &PaneProps, top_index: RowIndex) -> Html {
    let Some((row_index, title)) = pane.rows.get_pinned_title(pane.formatter(), top_index) else {
        return Html::default();
    };
    html! {
        <div class="row heading pinned" data-row={row_index.get().to_string()}>
            <span class="gutter">
                if pane.rows.has_stable_rows() { <button class="fold" tabindex="-1" aria-label="Fold" aria-expanded="true" /> }
            </span>
            { render_spans(title, pane.selected_id()) }
        </div>
    }
}

fn format_marks(bands: &[usize], column: usize) -> String {
    bands.iter().map(|band| format!("M{column} {band}h1v1h-1z")).collect()
}

fn find_scroller(pane: &PaneProps) -> Option<HtmlElement> {
    dom::find_element(&format!("[data-pane='{}'] .scroller", pane.pane_id.0))
}

/// Within a row the browser selects text. Across rows the pane selects, because off-screen rows do not exist.
fn select_dragged_rows(pane: &PaneProps, drag_start: Option<RowIndex>, event: &MouseEvent) -> Option<()> {
    let anchor_index = drag_start.filter(|_| event.buttons() == 1)?;
    let offset = f64::from(event.client_y()) - find_scroller(pane)?.get_bounding_client_rect().top();
    let cursor_index = RowIndex::new((pane.scroll.top() + offset / ROW_HEIGHT) as usize);
    if cursor_index != anchor_index {
        dom::clear_text_selection();
    }
    let has_range = pane.selected_rows().is_some_and(|(first, last)| first != last);
    let dragged_rows =
        (pane.rows.get_row(anchor_index.min(cursor_index)), pane.rows.get_row(anchor_index.max(cursor_index)));
    if (cursor_index != anchor_index || has_range) && pane.selected_rows() != Some(dragged_rows) {
        pane.dispatch_action(PaneAction::SelectRows { anchor_index, cursor_index });
    }
    Some(())
}

/// Does nothing if the user has selected text in the browser.
fn copy_selected_rows(pane: &PaneProps, event: &ClipboardEvent) {
    if let Some(data) = event.clipboard_data()
        && pane.is_active
        && pane.cursor.is_some()
        && !dom::has_text_selection()
        && !dom::is_in_text_field(event)
    {
        if output::set_copied_text(data, |write_text| pane.write_selected_rows(write_text)).is_err() {
            pane.dispatch.emit(Notice::copy_error().into());
        }
        event.prevent_default();
    }
}

/// Scrolls the pane sideways if the gutter or the right edge hides the element that matches `selector`.
fn reveal_horizontally(pane: &PaneProps, selector: &str) -> Option<()> {
    let scroller = find_scroller(pane)?;
    let element = scroller.query_selector(selector).ok()??;
    let (bounds, gutter) = (
        element.get_bounding_client_rect(),
        element.closest(".row").ok()??.first_element_child()?.get_bounding_client_rect(),
    );
    let (left, width) = (scroller.get_bounding_client_rect().left(), f64::from(scroller.client_width()));
    if bounds.left() < left + gutter.width() || bounds.right() > left + width {
        let content_right = bounds.right() - left + f64::from(scroller.scroll_left());
        let centered = (content_right - width / 2.0).min(content_right - bounds.width() - gutter.width());
        scroller.set_scroll_left(if content_right > width { centered as i32 } else { 0 });
    }
    Some(())
}
