//! Recent modules in IndexedDB. If storage is blocked or full, nothing is stored and nothing else changes.
//!
//! A record is `[key, name, time, files]`. Browsers hold such records, so the format must not change.

use idb::{Database, DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, TransactionMode};
use js_sys::{Array, Date};
use spvscope::app::workspace::UrlFragment;
use spvscope::limits;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::File;

use super::drafts::Drafts;
use super::{host, storage, tabs};

const DATABASE_NAME: &str = "spvscope";
const STORE_NAME: &str = "modules";
/// In local storage: the keys of the modules that the user removed, the latest first, separated by spaces.
const REMOVED_KEYS_ITEM: &str = "spvscope.removed";
/// In local storage, followed by a record's key: the URL fragment of the module's last view.
const VIEW_PREFIX: &str = "spvscope.view.";

#[derive(Clone, PartialEq)]
pub struct Record {
    pub key: String,
    pub name: String,
    /// In milliseconds since 1970.
    pub time: f64,
    pub files: Vec<File>,
}

impl Record {
    fn from_value(value: JsValue) -> Option<Self> {
        let fields: Array = value.dyn_into().ok()?;
        let files = fields.get(3).dyn_into::<Array>().ok()?.iter().map(JsCast::unchecked_into).collect();
        Some(Self {
            key: fields.get(0).as_string()?,
            name: fields.get(1).as_string()?,
            time: fields.get(2).as_f64()?,
            files,
        })
    }
}

/// Returns the latest record first.
pub async fn list_records() -> Vec<Record> {
    let values = run_transaction(TransactionMode::ReadOnly, async |store| store.get_all(None, None)?.await).await;
    let mut records = Vec::<Record>::new();
    for record in values.into_iter().flatten().filter_map(Record::from_value) {
        records.insert(records.partition_point(|other| other.time > record.time), record);
    }
    records
}

pub async fn get_files(key: &str) -> Option<Vec<File>> {
    let value =
        run_transaction(TransactionMode::ReadOnly, async |store| store.get(JsValue::from(key))?.await).await??;
    Some(Record::from_value(value)?.files)
}

/// Evicts the oldest records that nothing uses, and then stores `files`.
pub async fn store_files(key: String, name: String, files: Vec<File>) {
    set_removed(&key, false);
    let records = list_records().await;
    let mut evicted =
        Vec::from_iter(records.iter().filter(|record| record.key != key).skip(limits::MAX_RECENT_MODULES - 1));
    if !evicted.is_empty() {
        let used_keys = list_used_keys();
        evicted.retain(|record| !used_keys.contains(&record.key));
    }
    // A separate transaction frees the space first, in case storage is nearly full.
    for record in evicted {
        delete_record(&record.key).await;
    }
    let record = Array::of4(&key.as_str().into(), &name.into(), &Date::now().into(), &Array::from_iter(files));
    run_transaction(TransactionMode::ReadWrite, async |store| store.put(&record, Some(&key.as_str().into()))?.await)
        .await;
}

/// Removes a module at the user's request.
pub async fn remove_module(key: &str) {
    set_removed(key, true);
    delete_record(key).await;
}

/// Whether the user removed the module and has not opened it since. History entries must not reopen it.
pub fn is_removed(key: &str) -> bool {
    storage::get_item(REMOVED_KEYS_ITEM).is_some_and(|keys| keys.split(' ').any(|removed_key| removed_key == key))
}

pub fn save_view(key: &str, fragment: &UrlFragment) {
    if !is_removed(key) {
        storage::set_item(&format!("{VIEW_PREFIX}{key}"), &fragment.to_string());
    }
}

pub fn load_view(key: &str) -> Option<UrlFragment> {
    Some(UrlFragment::parse(&storage::get_item(&format!("{VIEW_PREFIX}{key}"))?))
}

fn set_removed(key: &str, is_now_removed: bool) {
    if is_removed(key) != is_now_removed {
        let keys = storage::get_item(REMOVED_KEYS_ITEM).unwrap_or_default();
        let keys = is_now_removed.then_some(key).into_iter().chain(keys.split(' ').filter(|other| *other != key));
        storage::set_item(REMOVED_KEYS_ITEM, &Vec::from_iter(keys.take(limits::MAX_REMOVED_MODULES)).join(" "));
    }
}

/// Returns the keys of the modules that an open tab shows or that a draft was made from.
fn list_used_keys() -> Vec<String> {
    let draft_keys = Drafts::load().list.into_iter().filter_map(|draft| draft.origin.storage_key.clone());
    draft_keys.chain(tabs::list_module_keys()).collect()
}

async fn delete_record(key: &str) {
    storage::remove_item(&format!("{VIEW_PREFIX}{key}"));
    run_transaction(TransactionMode::ReadWrite, async |store| store.delete(JsValue::from(key))?.await).await;
}

/// Returns the result of `access_store` once its transaction has committed.
async fn run_transaction<T>(
    mode: TransactionMode,
    access_store: impl AsyncFnOnce(ObjectStore) -> Result<T, idb::Error>,
) -> Option<T> {
    let database = open_database().await?;
    let transaction = database.transaction(&[STORE_NAME], mode);
    // The connection closes when its transaction ends.
    database.close();
    let transaction = transaction.ok()?;
    let store = transaction.object_store(STORE_NAME).ok()?;
    let completion = transaction.into_future();
    let result = access_store(store).await;
    completion.await.ok().filter(idb::TransactionResult::is_committed).and(result.ok())
}

async fn open_database() -> Option<Database> {
    if host::is_embedded() {
        return None;
    }
    let mut request = Factory::new().ok()?.open(DATABASE_NAME, None).ok()?;
    request.on_upgrade_needed(|event| {
        _ = event.database().map(|database| database.create_object_store(STORE_NAME, ObjectStoreParams::new()))
    });
    request.await.ok()
}
