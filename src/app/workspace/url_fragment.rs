//! The part of the page's URL after the `#`: where the module comes from, and a [`WorkspaceState`].

use std::fmt;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::WorkspaceState;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UrlFragment {
    /// As written in the fragment; see [`UrlFragment::resolve_src`].
    pub src: Option<String>,
    /// An encoded permalink.
    pub permalink: Option<String>,
    /// The key of the opened files in the browser's module store.
    pub storage_key: Option<String>,
    /// The key of the module that they are compared with.
    pub compared_storage_key: Option<String>,
    /// The stored draft that the module is assembled from.
    pub draft_id: Option<String>,
    /// Counts from 1, in a file that holds several modules.
    pub module_number: Option<usize>,
    pub state: WorkspaceState,
    /// Whether the page is a frame in another page.
    pub is_embedded: bool,
    pub theme: Option<Theme>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Light,
    Dark,
}

impl Theme {
    pub fn key(self) -> &'static str {
        ["light", "dark"][self as usize]
    }
}

impl UrlFragment {
    pub fn parse(text: &str) -> Self {
        let mut fragment = Self::default();
        let mut pairs = Vec::from_iter(text.trim_start_matches('#').split('&'));
        // A pasted URL is not escaped, so its query extends to the end, except for these two keys if they come last.
        let mut pop_number = |key: &str| {
            let number = pairs.last()?.strip_prefix(key)?.parse::<u32>().ok()?;
            pairs.pop().map(|_| number)
        };
        fragment.state.panes[0].id = pop_number("id=").map(|id| id.to_string());
        fragment.module_number = pop_number("module=").map(|number| number as usize);
        for pair in pairs {
            match (fragment.src.as_mut().filter(|src| src.contains('?')), pair.split_once('=')) {
                (Some(src), _) => *src += &format!("&{pair}"),
                (_, Some(("src", src))) if !src.is_empty() => fragment.src = Some(src.into()),
                (_, Some(("m", permalink))) => fragment.permalink = Some(permalink.into()),
                (_, Some(("kept", key))) => fragment.storage_key = Some(key.into()),
                (_, Some(("kept2", key))) => fragment.compared_storage_key = Some(key.into()),
                (_, Some(("draft", id))) => fragment.draft_id = Some(id.into()),
                (_, Some(("module", number))) => fragment.module_number = number.parse().ok(),
                (_, Some(("embed", value))) => fragment.is_embedded = value == "1",
                (_, Some(("theme", key))) => {
                    fragment.theme = [Theme::Light, Theme::Dark].into_iter().find(|theme| theme.key() == key)
                }
                (_, Some((key, value))) => fragment.state.set_key(key, value),
                _ => {}
            }
        }
        fragment
    }

    pub fn module_index(&self) -> usize {
        self.module_number.map_or(0, |number| number.saturating_sub(1))
    }

    /// Returns `url` as a value for `src`. It is escaped only if part of it would be parsed as another key.
    pub fn encode_src(url: &str) -> String {
        let is_unambiguous = Self::parse(&format!("src={url}")).src.as_deref() == Some(url);
        if is_unambiguous { url.into() } else { utf8_percent_encode(url, NON_ALPHANUMERIC).to_string() }
    }

    /// Returns the URL to fetch for `src`. A URL that was pasted unescaped keeps its own escapes.
    pub fn resolve_src(src: &str) -> String {
        let url: String =
            if src.contains([':', '?']) { src.into() } else { percent_decode_str(src).decode_utf8_lossy().into() };
        // GitHub's page for a file is HTML, and its redirect to the raw file does not allow CORS.
        let github_path = url.strip_prefix("https://github.com/").and_then(|path| path.split(['?', '#']).next());
        match Vec::from_iter(github_path.unwrap_or_default().splitn(4, '/'))[..] {
            [owner, repository, "blob" | "raw", file] => {
                format!("https://raw.githubusercontent.com/{owner}/{repository}/{file}")
            }
            _ => url,
        }
    }

    /// Returns the last path segment of `src`.
    pub fn get_file_name(src: &str) -> String {
        let url = Self::resolve_src(src);
        let name = url.split('?').next().and_then(|path| path.rsplit('/').next());
        let name = name.filter(|name| !name.is_empty() && !url.starts_with("data:")).unwrap_or("module.spv");
        percent_decode_str(name).decode_utf8_lossy().into()
    }
}

/// Includes the `#`. A fragment that names no module is empty.
impl fmt::Display for UrlFragment {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.src.is_none() && self.permalink.is_none() && self.storage_key.is_none() && self.draft_id.is_none() {
            return Ok(());
        }
        // Only a numeric ID can follow a URL's query.
        let mut state = self.state.clone();
        let id = state.panes[0].id.take_if(|id| id.parse::<u32>().is_ok());
        let format_pair = |key: &str, value: Option<&str>| value.map(|value| format!("{key}={value}"));
        let pairs = [
            self.is_embedded.then(|| "embed=1".into()),
            format_pair("theme", self.theme.map(Theme::key)),
            Some(state.to_string()).filter(|keys| !keys.is_empty()),
            format_pair("kept", self.storage_key.as_deref()),
            format_pair("kept2", self.compared_storage_key.as_deref()),
            format_pair("draft", self.draft_id.as_deref()),
            format_pair("m", self.permalink.as_deref()),
            format_pair("src", self.src.as_deref()),
            self.module_number.map(|number| format!("module={number}")),
            format_pair("id", id.as_deref()),
        ];
        write!(formatter, "#{}", Vec::from_iter(pairs.into_iter().flatten()).join("&"))
    }
}
