//! Line icons as SVG paths on a 16 by 16 grid.

use yew::prelude::*;

pub const CLOSE: &str = "M4 4l8 8M12 4l-8 8";
pub const DOWN: &str = "M4 6l4 4 4-4";
pub const UP: &str = "M4 10l4-4 4 4";
pub const OPEN: &str = "M2 12.5v-9h4l1.5 2H14v7z";
pub const SEARCH: &str = "M7 2.5a4.5 4.5 0 1 0 .01 0M10.3 10.3L14 14";
pub const GO_TO: &str = "M3 3v3a3 3 0 0 0 3 3h7M10 6l3 3-3 3";
pub const VIEW: &str = "M2 5h6m3 0h3M2 11h3m3 0h6M9.5 3v4M6.5 9v4";
pub const EXPORT: &str = "M8 2v8M5 7l3 3 3-3M3 13.5h10";
pub const CODE: &str = "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5";
pub const EDIT: &str = "M2.5 13.5l.8-3.3 7.7-7.7 2.5 2.5-7.7 7.7z";
pub const HELP: &str = "M5.5 5.5a2.5 2.5 0 1 1 3.6 2.2C8.4 8.1 8 8.6 8 9.8M8 12.5v.2";
pub const LEFT_PANEL: &str = "M2 3h12v10H2zM6 3v10";
pub const RIGHT_PANEL: &str = "M2 3h12v10H2zM10 3v10";
pub const SPLIT: &str = "M2 3h12v10H2zM8 3v10";
pub const LINK: &str = "M6.5 9.5l3-3M7 4.5l1-1a2.8 2.8 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1a2.8 2.8 0 0 1-4.5-4.5l1-1";
pub const SWAP: &str = "M2.5 5.5h11M10.5 2.5l3 3M13.5 10.5h-11M5.5 13.5l-3-3";
pub const COMPARE: &str = "M8 2.5v6M5 5.5h6M5 12.5h6";
pub const SHARE: &str = "M8 10V2M5 5l3-3 3 3M3 8.5v5h10v-5";
pub const PLUS: &str = "M8 3v10M3 8h10";
pub const MINUS: &str = "M3 8h10";
pub const FIT: &str = "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10";
pub const LOGO: &str = "M7 1.5a5.5 5.5 0 1 0 .01 0M11 11l3.5 3.5M4.5 5.5h5M4.5 8.5h3";

pub fn render_icon(path: &'static str) -> Html {
    html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={path} /></svg> }
}

pub fn render_icon_button(path: &'static str, label: &'static str, onclick: Callback<MouseEvent>) -> Html {
    html! { <button class="tool" title={label} aria-label={label} {onclick}>{ render_icon(path) }</button> }
}
