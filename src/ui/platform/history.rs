//! The browser's history. An entry's state is only a key. What the entry restores is held here and, for a reload, as a
//! URL fragment in session storage.

use std::rc::Rc;

use gloo::utils::{history, window};
use hashbrown::HashMap;
use spvscope::app::workspace::{NavigationTarget, UrlFragment};

use super::source::ModuleSource;
use super::{host, storage};

/// A permalink ends in a checksum of this many characters.
const CHECKSUM_LENGTH: usize = 8;

#[derive(Clone, Default)]
pub struct HistoryEntry {
    /// `None` is the start page.
    pub source: Option<Rc<ModuleSource>>,
    /// `None` after a reload.
    pub target: Option<NavigationTarget>,
    pub fragment: UrlFragment,
}

pub struct History {
    entries: HashMap<u64, HistoryEntry>,
    current_key: u64,
    /// In a saved file, the checksum of its permalink, which separates the entries of two files at the same path.
    saved_checksum: Option<String>,
}

impl History {
    pub fn new() -> Self {
        let saved_checksum =
            host::get_saved_permalink().map(|encoded| encoded[encoded.len().saturating_sub(CHECKSUM_LENGTH)..].into());
        Self { entries: HashMap::new(), current_key: 0, saved_checksum }
    }

    /// Whether no entry has been recorded since the page loaded.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Call when the browser has moved to another entry. Returns that entry, unless it is new to this tab.
    pub fn read_current_entry(&mut self) -> Option<HistoryEntry> {
        if host::is_embedded() {
            return None;
        }
        // Keys are random, because entries outlive the page that created them.
        self.current_key =
            history().state().ok().and_then(|state| state.as_f64()).map_or_else(storage::generate_id, f64::to_bits);
        _ = history().replace_state(&f64::from_bits(self.current_key).into(), "");
        self.entries.get(&self.current_key).cloned().or_else(|| {
            let text = storage::get_session_storage()?
                .get_item(&self.get_storage_key())
                .ok()?
                .filter(|text| !text.is_empty())?;
            let fragment = UrlFragment::parse(&text);
            let source = match host::get_saved_permalink() {
                Some(encoded) => ModuleSource::Permalink(encoded),
                None => [&host::get_fragment(), &fragment].into_iter().find_map(ModuleSource::from_fragment)?,
            };
            Some(HistoryEntry { source: Some(Rc::new(source)), target: None, fragment })
        })
    }

    pub fn write_current_entry(&mut self, entry: HistoryEntry) {
        // A saved file always reloads its own module, to which the state of another module does not apply.
        let is_restorable = self.saved_checksum.as_ref().is_none_or(
            |checksum| matches!(entry.source.as_deref(), Some(ModuleSource::Permalink(encoded)) if encoded.ends_with(checksum)),
        );
        let fragment = if is_restorable { entry.fragment.to_string() } else { String::new() };
        storage::get_session_storage().map(|storage| storage.set_item(&self.get_storage_key(), &fragment));
        self.entries.insert(self.current_key, entry);
    }

    /// Adds an entry, which the caller must then write.
    pub fn push_entry(&mut self) {
        if !host::is_embedded() {
            self.current_key = storage::generate_id();
            _ = history().push_state(&f64::from_bits(self.current_key).into(), "");
        }
    }

    pub fn replace_fragment(&self, fragment: &UrlFragment) {
        let location = window().location();
        if !host::is_embedded() && fragment.to_string() != location.hash().unwrap_or_default() {
            let page_url = location.pathname().unwrap_or_default() + &location.search().unwrap_or_default();
            _ = history().replace_state_with_url(
                &f64::from_bits(self.current_key).into(),
                "",
                Some(&format!("{page_url}{fragment}")),
            );
        }
    }

    fn get_storage_key(&self) -> String {
        format!("spvscope.visit.{:x}{}", self.current_key, self.saved_checksum.as_deref().unwrap_or_default())
    }
}
