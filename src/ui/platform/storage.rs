//! Local and session storage. If they are blocked or full, reads find nothing and writes fail.

use spvscope::app::options::{DisplayOption, DisplayOptions};
use web_sys::Storage;

use super::host;

fn get_local_storage() -> Option<Storage> {
    if host::is_embedded() { None } else { gloo::utils::window().local_storage().ok()? }
}

pub fn get_session_storage() -> Option<Storage> {
    if host::is_embedded() { None } else { gloo::utils::window().session_storage().ok()? }
}

/// Returns each item of local storage whose key starts with `prefix`, as the rest of its key and its value.
pub fn list_items(prefix: &str) -> Vec<(String, String)> {
    let Some(storage) = get_local_storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    keys.filter_map(|key| Some((key.strip_prefix(prefix)?.into(), storage.get_item(&key).ok()??))).collect()
}

pub fn get_item(key: &str) -> Option<String> {
    get_local_storage()?.get_item(key).ok()?
}

/// Returns whether the item was stored.
pub fn set_item(key: &str, value: &str) -> bool {
    get_local_storage().is_some_and(|storage| storage.set_item(key, value).is_ok())
}

pub fn remove_item(key: &str) {
    get_local_storage().map(|storage| storage.remove_item(key));
}

/// Returns the bits of a random double, which no other tab will generate.
pub fn generate_id() -> u64 {
    js_sys::Math::random().to_bits()
}

fn get_option_key(option: DisplayOption) -> String {
    format!("spvscope.{}", option.key())
}

pub fn load_options() -> DisplayOptions {
    DisplayOptions::from_predicate(|option| {
        get_item(&get_option_key(option))
            .and_then(|value| value.parse().ok())
            .unwrap_or(DisplayOptions::default().has(option))
    })
}

pub fn save_options(options: DisplayOptions) {
    for option in DisplayOption::ALL {
        set_item(&get_option_key(option), &options.has(option).to_string());
    }
}
