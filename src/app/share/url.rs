//! Where a URL can be used.

use crate::app::format::escape_markup;
use crate::app::workspace::UrlFragment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UrlLengthClass {
    Short,
    TooLongForSomeChats,
    TooLongForChats,
    TooLongForBrowsers,
}

impl UrlLengthClass {
    /// A message in Discord holds 2,000 characters, one in Slack 40,000, and a URL in Firefox 1 MiB.
    pub fn from_length(length: usize) -> Self {
        match length {
            ..=2_000 => Self::Short,
            2_001..=40_000 => Self::TooLongForSomeChats,
            40_001..=1_048_576 => Self::TooLongForChats,
            _ => Self::TooLongForBrowsers,
        }
    }

    pub fn warning(self) -> Option<&'static str> {
        Some(match self {
            Self::Short => return None,
            Self::TooLongForSomeChats => {
                "Some chat tools truncate a message at 2,000 or 4,000 characters. Email and bug trackers accept this link."
            }
            Self::TooLongForChats => "This is too long for chat tools and most bug trackers. Send a file instead.",
            Self::TooLongForBrowsers => "This is too long for some browsers. Send a file instead.",
        })
    }
}

/// HTML that shows a module in another page.
pub struct EmbedSnippets {
    pub element: String,
    pub iframe: String,
}

impl EmbedSnippets {
    pub fn new(site_url: &str, fragment: UrlFragment) -> Self {
        let (script_url, link) = (escape_markup(&format!("{site_url}embed.js")), escape_markup(&fragment.to_string()));
        let frame_url = escape_markup(&format!("{site_url}{}", UrlFragment { is_embedded: true, ..fragment }));
        Self {
            element: format!(
                r#"<script type="module" src="{script_url}"></script><spirv-explorer link="{link}"></spirv-explorer>"#
            ),
            iframe: format!(
                r#"<iframe src="{frame_url}" title="SPIR-V module" width="100%" height="440" loading="lazy"></iframe>"#
            ),
        }
    }
}
