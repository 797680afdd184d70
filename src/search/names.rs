//! Finds IDs by name.

use memchr::memmem::Finder;

use crate::analysis::Analysis;
use crate::module::Id;

/// Returns the ID whose number or exact name is `query`, with or without `%`.
pub fn resolve_id(analysis: &Analysis, query: &str) -> Option<Id> {
    let query = query.trim_prefix('%');
    // glslang adds a function's parameters to its name.
    let has_name = |id: Id| {
        analysis.names().get(id) == Some(query.as_bytes())
            || analysis.annotations().get_name(id, None).is_some_and(|name| name.split('(').next() == Some(query))
    };
    query.parse().ok().map(Id).or_else(|| {
        Some(find_name_matches(analysis, query).into_iter().filter(|name_match| has_name(name_match.id)).min()?.id)
    })
}

/// An ID whose name contains the search text. A better match compares as less.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NameMatch {
    is_inexact: bool,
    is_infix: bool,
    length: u32,
    /// Whether the name is that of `OpName`, as opposed to the friendly name in the disassembly.
    is_debug_name: bool,
    pub id: Id,
}

/// Returns the IDs whose name contains `text`, ignoring ASCII case.
pub(super) fn find_name_matches(analysis: &Analysis, text: &str) -> Vec<NameMatch> {
    let (annotations, names) = (analysis.annotations(), analysis.names());
    let lowercase_text = text.to_ascii_lowercase();
    let finder = Finder::new(&lowercase_text);
    let (mut matches, mut lowercase_name) = (Vec::new(), Vec::new());
    let mut match_name = |id: Id, name: &[u8], is_debug_name: bool| {
        lowercase_name.clear();
        lowercase_name.extend(name.iter().map(u8::to_ascii_lowercase));
        if let Some(byte_offset) = finder.find(&lowercase_name) {
            let (is_inexact, length) = (name != text.as_bytes(), name.len() as u32);
            matches.push(NameMatch { is_inexact, is_infix: byte_offset > 0, length, is_debug_name, id });
        }
    };
    for id in analysis.module().instructions().filter_map(|instruction| instruction.result_id()) {
        names.get(id).into_iter().for_each(|name| match_name(id, name, false));
    }
    for id in annotations.target_ids() {
        annotations.get_name(id, None).into_iter().for_each(|name| match_name(id, name.as_bytes(), true));
    }
    matches
}
