//! The start page's list of recent modules.

use js_sys::Date;
use spvscope::app::format::format_count;
use spvscope::app::text::TextSpan;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::platform::module_store::{self, Record};
use crate::widgets::icons::{self, render_icon_button};

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Takes a key in the module store.
    pub on_open: Callback<String>,
}

#[component]
pub fn RecentModules(Props { on_open }: &Props) -> Html {
    let records = use_state(Vec::new);
    let setter = records.setter();
    let remove_and_reload = Callback::from(move |keys: Vec<String>| {
        let setter = setter.clone();
        spawn_local(async move {
            for key in keys {
                module_store::remove_module(&key).await;
            }
            setter.set(module_store::list_records().await);
        });
    });
    let reload = remove_and_reload.reform(|()| Vec::new());
    use_effect_with((), move |()| reload.emit(()));
    let render_record = |record: &Record| {
        let (opened_key, removed_key) = (record.key.clone(), record.key.clone());
        let size = format_count(record.files.iter().map(|file| file.size() as u64).sum::<u64>(), "byte");
        let date = String::from(Date::new(&record.time.into()).to_locale_date_string("default", &JsValue::UNDEFINED));
        html! {
            <li>
                <button onclick={on_open.reform(move |_| opened_key.clone())}>
                    <strong>{ TextSpan::plain(&record.name).text }</strong><span>{ format!("{size} · {date}") }</span>
                </button>
                { render_icon_button(icons::CLOSE, "Remove from this browser", remove_and_reload.reform(move |_| vec![removed_key.clone()])) }
            </li>
        }
    };
    let all_keys = Vec::from_iter(records.iter().map(|record: &Record| record.key.clone()));
    html! {
        if !records.is_empty() {
            <h2>{ "Recent" }<button class="link" onclick={remove_and_reload.reform(move |_| all_keys.clone())}>{ "Remove all" }</button></h2>
            <ul class="recent" aria-label="Recent modules">{ for records.iter().map(render_record) }</ul>
        }
    }
}
