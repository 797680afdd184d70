//! Permalinks and embedding snippets for what a workspace shows.

mod permalink;
mod url;

pub use permalink::{CreatePermalink, Permalink, PermalinkBuilder};
pub use url::{EmbedSnippets, UrlLengthClass};
