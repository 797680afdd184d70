//! Where a module comes from.

use js_sys::{Array, Uint8Array};
use spvscope::app::format::format_count;
use spvscope::app::workspace::UrlFragment;
use web_sys::{File, FileList};

use super::drafts::Draft;

pub enum ModuleSource {
    /// The browser holds the bytes, so history entries can keep these at no cost in memory.
    Files(Vec<File>),
    /// The value of the URL key `src`.
    Url(String),
    Permalink(String),
    /// A key in the module store.
    Stored(String),
    Draft(Draft),
}

impl ModuleSource {
    pub fn from_fragment(fragment: &UrlFragment) -> Option<Self> {
        (fragment.permalink.clone().map(Self::Permalink))
            .or_else(|| fragment.src.clone().map(Self::Url))
            .or_else(|| fragment.storage_key.clone().map(Self::Stored))
            .or_else(|| Draft::load(fragment.draft_id.as_ref()?).map(Self::Draft))
    }

    pub fn from_file_list(files: Option<FileList>) -> Option<Self> {
        let files = files.filter(|files| files.length() > 0)?;
        Some(Self::Files((0..files.length()).filter_map(|index| files.get(index)).collect()))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Files(files) if files.len() == 1 => files[0].name(),
            Self::Files(files) => format_count(files.len(), "file"),
            Self::Url(src) => UrlFragment::get_file_name(src),
            Self::Permalink(_) => "the shared module".into(),
            Self::Stored(_) => "the stored module".into(),
            Self::Draft(draft) => draft.name.clone(),
        }
    }

    pub fn src(&self) -> Option<&str> {
        if let Self::Url(src) = self { Some(src) } else { None }
    }

    pub fn draft(&self) -> Option<&Draft> {
        if let Self::Draft(draft) = self { Some(draft) } else { None }
    }
}

pub fn create_file(name: &str, bytes: &[u8]) -> Option<File> {
    File::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)), name).ok()
}
