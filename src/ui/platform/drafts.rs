//! Edited text, which stays in local storage until it is discarded. A tab never overwrites another tab's edits: it saves a
//! copy under a new ID.

use std::rc::Rc;

use js_sys::Date;

use spvscope::app::workspace::UrlFragment;
use spvscope::assemble::IdAssignments;
use spvscope::module::Id;

use super::{storage, tabs};

/// The rest of a key is the draft's ID. The value has a line for each of `name`, `fingerprint`, `time`, `tab_id`,
/// `origin` and `id_assignments`, and then the text.
const PREFIX: &str = "spvscope.draft2.";
/// Storage format 1. The rest of a key is the fingerprint, and the value is the name, a line feed and the text.
const FORMAT_1_PREFIX: &str = "spvscope.draft.";

#[derive(Clone, Default, PartialEq)]
pub struct Draft {
    pub id: String,
    /// Identifies the content of the unedited module.
    pub fingerprint: String,
    pub name: String,
    pub text: Rc<str>,
    /// Where the unedited module opens from, and the IDs of its names. Storage format 1 has neither.
    pub origin: Rc<UrlFragment>,
    pub id_assignments: Rc<IdAssignments>,
    /// The last edit, in milliseconds since 1970, and the tab that made it.
    pub time: Option<u64>,
    pub tab_id: String,
    /// The text that this tab last read from storage or wrote to it.
    pub stored_text: Option<Rc<str>>,
}

impl Draft {
    pub fn new(fingerprint: String, name: String, text: Rc<str>) -> Self {
        Self { id: Self::generate_id(), fingerprint, name, text, ..Self::default() }
    }

    pub fn with_text(&self, text: Rc<str>) -> Self {
        Self { text, ..self.clone() }
    }

    fn generate_id() -> String {
        format!("{:x}", storage::generate_id())
    }

    /// Whether the text is still the module's disassembly.
    pub fn is_unedited(&self) -> bool {
        self.time.is_none() && self.stored_text.is_none()
    }

    pub fn load(id: &str) -> Option<Self> {
        let current = storage::get_item(&format!("{PREFIX}{id}")).and_then(|value| Self::parse(id, &value));
        current.or_else(|| Self::parse_format_1(id, &storage::get_item(&format!("{FORMAT_1_PREFIX}{id}"))?))
    }

    fn parse(id: &str, value: &str) -> Option<Self> {
        let [name, fingerprint, time, tab_id, origin, id_assignments, text] = Vec::from_iter(value.splitn(7, '\n'))[..]
        else {
            return None;
        };
        let pairs = id_assignments.split(' ').filter_map(|pair| pair.split_once('='));
        let id_assignments = pairs.filter_map(|(name, id)| Some((name.as_bytes().into(), Id(id.parse().ok()?))));
        Some(Self {
            fingerprint: fingerprint.into(),
            origin: Rc::new(UrlFragment::parse(origin)),
            id_assignments: Rc::new(id_assignments.collect()),
            time: time.parse().ok(),
            tab_id: tab_id.into(),
            ..Self::from_stored_text(id, name, text)
        })
    }

    fn parse_format_1(id: &str, value: &str) -> Option<Self> {
        let (name, text) = value.split_once('\n')?;
        Some(Self { fingerprint: id.into(), ..Self::from_stored_text(id, name, text) })
    }

    fn from_stored_text(id: &str, name: &str, text: &str) -> Self {
        let text = Rc::<str>::from(text);
        Self { id: id.into(), name: name.into(), stored_text: Some(text.clone()), text, ..Self::default() }
    }

    fn serialize(&self) -> String {
        let Self { fingerprint, tab_id, origin, text, .. } = self;
        let pairs = self.id_assignments.iter().map(|(name, id)| format!("{}={id} ", String::from_utf8_lossy(name)));
        let (name, time, id_assignments) =
            (self.name.replace('\n', " "), self.time.unwrap_or(0), String::from_iter(pairs));
        format!("{name}\n{fingerprint}\n{time}\n{tab_id}\n{origin}\n{id_assignments}\n{text}")
    }

    fn is_stored(&self) -> bool {
        self.stored_text.as_ref() == Some(&self.text)
    }

    /// Whether the stored draft has edits that this tab has not seen, or belongs to another open tab.
    fn conflicts_with_storage(&self) -> bool {
        Self::load(&self.id).is_some_and(|stored| {
            stored.stored_text != self.stored_text
                || stored.tab_id != tabs::get_tab_id() && tabs::is_tab_open(&stored.tab_id)
        })
    }
}

#[derive(Default)]
pub struct Drafts {
    /// The latest first.
    pub list: Vec<Draft>,
}

impl Drafts {
    pub fn load() -> Self {
        let mut drafts = Self::default();
        drafts.reload();
        drafts
    }

    /// Reads the changes of other tabs. A draft that storage rejected stays.
    pub fn reload(&mut self) {
        self.list.retain(|draft| !draft.is_stored());
        let items = [PREFIX, FORMAT_1_PREFIX].map(storage::list_items);
        let current = items[0].iter().filter_map(|(id, value)| Draft::parse(id, value));
        for draft in current.chain(items[1].iter().filter_map(|(id, value)| Draft::parse_format_1(id, value))) {
            if self.get(&draft.id).is_none() {
                self.list.insert(self.list.partition_point(|other| other.time > draft.time), draft);
            }
        }
    }

    /// Whether storage rejected a draft, so that a reload would lose it.
    pub fn has_unsaved_edits(&self) -> bool {
        !self.list.iter().all(Draft::is_stored)
    }

    pub fn get(&self, id: &str) -> Option<&Draft> {
        self.list.iter().find(|draft| draft.id == id)
    }

    /// Returns this tab's draft of the module with `fingerprint`, or else the latest one.
    pub fn find_by_fingerprint(&self, fingerprint: &str) -> Option<&Draft> {
        let mut drafts = self.list.iter().filter(|draft| draft.fingerprint == fingerprint);
        drafts.clone().find(|draft| draft.tab_id == tabs::get_tab_id()).or_else(|| drafts.next())
    }

    /// Returns the draft as it was saved, which may have a new ID.
    pub fn save(&mut self, mut draft: Draft) -> Draft {
        if draft.conflicts_with_storage() {
            (draft.id, draft.stored_text) = (Draft::generate_id(), None);
        }
        (draft.time, draft.tab_id) = (Some(Date::now() as u64), tabs::get_tab_id());
        if storage::set_item(&format!("{PREFIX}{}", draft.id), &draft.serialize()) {
            storage::remove_item(&format!("{FORMAT_1_PREFIX}{}", draft.id));
            draft.stored_text = Some(draft.text.clone());
        }
        self.list.retain(|other| other.id != draft.id);
        self.list.insert(0, draft.clone());
        draft
    }

    /// Edits that another tab has saved since `draft` was read are not discarded.
    pub fn discard(&mut self, draft: &Draft) {
        if Draft::load(&draft.id).is_some_and(|stored| stored.stored_text == draft.stored_text) {
            for prefix in [PREFIX, FORMAT_1_PREFIX] {
                storage::remove_item(&format!("{prefix}{}", draft.id));
            }
        }
        self.list.retain(|other| other.id != draft.id);
        self.reload();
    }
}
