//! A date and time of day in the user's locale.

use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

/// `time` is in milliseconds since 1970.
pub fn render_time(time: u64) -> Html {
    let date = Date::new(&(time as f64).into());
    html! { <time datetime={String::from(date.to_iso_string())}>{ String::from(date.to_locale_string("default", &JsValue::UNDEFINED)) }</time> }
}
