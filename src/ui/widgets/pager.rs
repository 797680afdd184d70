//! Moves between the pages of a long table or tree.

use spvscope::app::format::format_integer;
use spvscope::app::table::{PAGE_ROWS, get_page_range};
use spvscope::app::text::Direction;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::icons::{self, render_icon_button};

/// Renders nothing if all items fit on one page. `on_change` takes a page index.
pub fn render_pager(items_label: &str, page_index: usize, item_count: usize, on_change: Callback<usize>) -> Html {
    let (page, page_count) = (get_page_range(page_index, item_count), item_count.div_ceil(PAGE_ROWS));
    let page_index = page.start / PAGE_ROWS;
    let create_handler = |direction: Direction| {
        on_change.reform(move |_| direction.step_index(Some(page_index), page_count).unwrap_or(0))
    };
    let oninput = on_change
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value().parse().unwrap_or(0));
    html! {
        if page_count > 1 {
            <div class="bar pager">
                <span>{ format!("{items_label} {} to {} of {}", format_integer(page.start + 1), format_integer(page.end), format_integer(item_count)) }</span>
                if page_count > 3 {
                    <input type="range" aria-label="Page" max={(page_count - 1).to_string()} value={page_index.to_string()} {oninput} />
                }
                { render_icon_button(icons::UP, "Previous page", create_handler(Direction::Backward)) }
                { render_icon_button(icons::DOWN, "Next page", create_handler(Direction::Forward)) }
            </div>
        }
    }
}

/// Returns the current page index, and a callback that changes it.
#[hook]
pub fn use_page_index() -> (usize, Callback<usize>) {
    let page_index = use_state(|| 0);
    let setter = page_index.setter();
    (*page_index, Callback::from(move |page_index| setter.set(page_index)))
}
