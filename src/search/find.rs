//! Text search over lines that are generated on demand and not stored.

use std::ops::Range;

use memchr::memmem::Finder;

/// A search string. Matching ignores the case of ASCII letters.
#[derive(Clone, Debug)]
pub struct Query(Finder<'static>);

/// The start of one occurrence of a [`Query`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    /// The index of an instruction, or of a line of pseudo-code or source.
    pub index: u32,
    /// The byte offset in the text of that instruction or line, without its margin.
    pub byte_offset: u32,
}

impl Query {
    /// Returns `None` if `text` is only whitespace.
    pub fn new(text: &str) -> Option<Self> {
        (!text.trim().is_empty()).then(|| Self(Finder::new(&text.trim_start().to_ascii_lowercase()).into_owned()))
    }

    /// Returns the byte range of each match in `text`.
    pub fn find_ranges(&self, text: &[u8]) -> Vec<Range<usize>> {
        self.0.find_iter(&text.to_ascii_lowercase()).map(|start| start..start + self.0.needle().len()).collect()
    }

    /// Appends to `matches` those in the instructions or lines at `indices`. `write` appends the text of one of them.
    pub fn search(&self, indices: Range<usize>, mut write: impl FnMut(usize, &mut Vec<u8>), matches: &mut Vec<Match>) {
        let (mut text, mut line_starts) = (Vec::new(), Vec::with_capacity(indices.len()));
        for index in indices.clone() {
            line_starts.push(text.len());
            write(index, &mut text);
            text.push(b'\n');
        }
        text.make_ascii_lowercase();
        matches.extend(self.0.find_iter(&text).map(|match_offset| {
            let line_index = line_starts.partition_point(|start| *start <= match_offset) - 1;
            Match {
                index: (indices.start + line_index) as u32,
                byte_offset: (match_offset - line_starts[line_index]) as u32,
            }
        }));
    }
}
