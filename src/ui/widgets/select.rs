//! A drop-down list of any length.

use spvscope::app::text::TextSpan;
use spvscope::limits;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

/// Renders up to [`limits::MAX_SELECT_OPTIONS`] options around `selected_index`.
pub fn render_select(
    label: &'static str,
    option_count: usize,
    selected_index: usize,
    get_name: impl Fn(usize) -> String,
    on_select: Callback<usize>,
) -> Html {
    let start = selected_index
        .saturating_sub(limits::MAX_SELECT_OPTIONS / 2)
        .min(option_count.saturating_sub(limits::MAX_SELECT_OPTIONS));
    let onchange = on_select.reform(move |event: Event| {
        start + event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize
    });
    // The `selected` attribute counts only until the user chooses, so the key recreates the selected option.
    html! {
        <select aria-label={label} {onchange}>
            for index in start..option_count.min(start + limits::MAX_SELECT_OPTIONS) {
                <option key={2 * index + usize::from(index == selected_index)} selected={index == selected_index}>{ TextSpan::plain(get_name(index)).text }</option>
            }
        </select>
    }
}
