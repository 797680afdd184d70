//! A checkbox for one of a pane's display options.

use spvscope::app::options::DisplayOption;
use spvscope::app::workspace::PaneAction;
use yew::prelude::*;

use crate::props::PaneProps;

pub fn render_option_checkbox(pane: &PaneProps, option: DisplayOption, label: &'static str) -> Html {
    let checked = pane.options.has(option);
    let onchange = pane.create_handler::<Event>(PaneAction::SetOptions(pane.options.with(option, !checked)));
    html! { <label><input type="checkbox" {checked} disabled={!pane.options.is_applicable(option)} {onchange} />{ label }</label> }
}
