//! The list of diagnostics below the panes.

use spvscope::app::format::{format_count, format_integer};
use spvscope::app::text::{InstructionFormat, InstructionStyle, SpanStyle, get_diagnostic_row};
use spvscope::app::workspace::PaneAction;
use spvscope::diagnostic::{Diagnostic, Severity};
use yew::prelude::*;

use crate::platform::host;
use crate::props::PaneProps;
use crate::widgets::divider::{Edge, render_divider};
use crate::widgets::spans::render_spans;
use crate::widgets::virtual_list::VirtualList;

/// With fewer diagnostics, the panel starts lower.
const MIN_FULL_HEIGHT_ROWS: usize = 4;

#[component]
pub fn DiagnosticsPanel(pane: &PaneProps) -> Html {
    let is_open = use_state(|| !host::is_embedded());
    let diagnostics = use_memo(pane.document.is_validated(), |_| {
        Vec::from_iter(Diagnostic::order_by_severity(pane.document.diagnostics()).cloned())
    });
    let (row_count, summary) =
        (diagnostics.len(), summarize_diagnostics(&diagnostics, pane.document.omitted_diagnostic_count()));
    let pane = pane.clone();
    let render_row = move |row_index: usize| {
        let (diagnostic, formatter) = (&diagnostics[row_index], pane.formatter());
        let message = render_spans(formatter.format_message(&diagnostic.message(), SpanStyle::Plain), None);
        let style =
            InstructionStyle::new(formatter, pane.rows.instruction_format().unwrap_or(InstructionFormat::Disassembly));
        render_diagnostic(
            row_index,
            diagnostic,
            message,
            pane.create_handler(PaneAction::GoToRow(get_diagnostic_row(style, diagnostic))),
        )
    };
    let onclick = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let class = classes!(
        "panel",
        "diagnostics",
        (!*is_open).then_some("closed"),
        (row_count < MIN_FULL_HEIGHT_ROWS).then_some("few")
    );
    html! {
        <section {class} aria-label="Problems">
            if *is_open { { render_divider(Edge::Top, "Resize the problems") } }
            <button class="title" aria-expanded={is_open.to_string()} {onclick}>
                <span>{ "Problems" }</span><span class="count">{ summary }</span>
            </button>
            if *is_open { <VirtualList label="Problems" {row_count} {render_row} /> }
        </section>
    }
}

pub fn render_diagnostic(key: usize, diagnostic: &Diagnostic, message: Html, onclick: Callback<MouseEvent>) -> Html {
    let severity = diagnostic.severity().name();
    html! {
        <div {key} class="item diagnostic" tabindex="-1" title={diagnostic.message()} {onclick}>
            <span class={classes!("severity", severity)}>{ severity }</span>
            <span class="name">{ message }</span>
            if let Some(violation) = &diagnostic.violation {
                <a class="rule" href={violation.url.clone()} target="_blank" rel="noreferrer" title="The rule in the specification">{ &violation.name }</a>
            }
            <span class="detail">{ diagnostic.format_location() }</span>
        </div>
    }
}

/// Returns text such as "1 error, 2 warnings".
pub fn summarize_diagnostics(diagnostics: &[Diagnostic], omitted_count: usize) -> String {
    let counts = [Severity::Error, Severity::Warning].into_iter().filter_map(|severity| {
        let count = diagnostics.iter().filter(|diagnostic| diagnostic.severity() == severity).count();
        (count > 0).then(|| format_count(count, severity.name()))
    });
    let omitted = (omitted_count > 0).then(|| format!("{} more omitted", format_integer(omitted_count)));
    Vec::from_iter(counts.chain(omitted)).join(", ")
}
