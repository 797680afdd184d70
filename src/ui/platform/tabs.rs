//! The open tabs of this site and the stored modules that each shows, so that no tab takes another's data.
//!
//! A tab's item in local storage is the time of its last update and then its module keys, separated by spaces. Web
//! Locks would need no expiry, but they do not exist over plain HTTP and do not outlive a discarded tab.

use js_sys::Date;

use spvscope::limits;

use super::storage;

const PREFIX: &str = "spvscope.tab.";
/// In session storage, where the ID outlives a reload.
const ID_KEY: &str = "spvscope.tab";

thread_local! {
    static ID: String = {
        let storage = storage::get_session_storage();
        // A duplicated tab gets a copy of the session storage of a tab that is still open.
        let previous_id = storage.as_ref().and_then(|storage| storage.get_item(ID_KEY).ok()?).filter(|id| !is_tab_open(id));
        let id = previous_id.unwrap_or_else(|| format!("{:x}", storage::generate_id()));
        storage.map(|storage| storage.set_item(ID_KEY, &id));
        id
    };
}

pub fn get_tab_id() -> String {
    ID.with(String::clone)
}

pub fn register_tab(module_keys: &[String]) {
    storage::set_item(
        &format!("{PREFIX}{}", get_tab_id()),
        &format!("{} {}", Date::now() as u64, module_keys.join(" ")),
    );
}

pub fn unregister_tab() {
    storage::remove_item(&format!("{PREFIX}{}", get_tab_id()));
}

pub fn is_tab_open(id: &str) -> bool {
    list_open_tabs().iter().any(|(open_id, _)| open_id == id)
}

/// Returns the keys of the modules that any open tab shows.
pub fn list_module_keys() -> Vec<String> {
    list_open_tabs().iter().flat_map(|(_, keys)| keys.split(' ').map(String::from)).collect()
}

/// Returns each tab's ID and module keys, and removes expired items.
fn list_open_tabs() -> Vec<(String, String)> {
    let mut tabs = Vec::new();
    for (id, value) in storage::list_items(PREFIX) {
        let is_recent =
            |time: &str| time.parse().is_ok_and(|time: u64| time + limits::TAB_EXPIRY_MS > Date::now() as u64);
        match value.split_once(' ') {
            Some((time, keys)) if is_recent(time) => tabs.push((id, keys.into())),
            _ => storage::remove_item(&format!("{PREFIX}{id}")),
        }
    }
    tabs
}
