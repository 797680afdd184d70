//! The state of find.
//!
//! Matches are numbered by item: an instruction in views that print instructions, and otherwise a row.

use std::ops::Range;
use std::rc::Rc;

use super::Highlight;
use crate::app::format::format_integer;
use crate::search::{Match, Query};

#[derive(Clone)]
pub struct Find {
    /// A new `Rc` starts a new search.
    pub query: Rc<Query>,
    pub matches: Rc<[Match]>,
    pub is_complete: bool,
    pub current_index: Option<usize>,
    /// Whether the cursor should move to the first match that is found.
    pub should_jump: bool,
    /// Whether this query, or an earlier one that the user went on typing from, has moved the cursor or
    /// changed the view.
    pub has_jumped: bool,
}

impl Find {
    pub fn new(query: Query) -> Self {
        Self {
            query: query.into(),
            matches: Rc::default(),
            is_complete: false,
            current_index: None,
            should_jump: true,
            has_jumped: false,
        }
    }

    /// Returns the same query for text that has changed. Its results do not move the cursor.
    pub fn restart(&self) -> Self {
        Self { should_jump: self.should_jump, has_jumped: self.has_jumped, ..Self::new((*self.query).clone()) }
    }

    pub fn current_match(&self) -> Option<Match> {
        self.matches.get(self.current_index?).copied()
    }

    /// Returns text such as "3 of 120".
    pub fn format_status(&self) -> String {
        let total = format_integer(self.matches.len()) + if self.is_complete { "" } else { "…" };
        match (self.current_index, self.matches.len()) {
            (Some(index), _) => format!("{} of {total}", format_integer(index + 1)),
            (None, 0) if self.is_complete => "No matches".into(),
            (None, 0) => "Searching…".into(),
            (None, 1) => format!("{total} match"),
            (None, _) => format!("{total} matches"),
        }
    }

    /// Returns the matches within `range` of `text`, which is that of the item at `item_index`.
    pub fn list_highlights(
        &self,
        item_index: usize,
        text: &[u8],
        range: Range<usize>,
    ) -> Vec<(Range<usize>, Highlight)> {
        let matches = self.query.find_ranges(&text[range.clone()]).into_iter();
        let highlights = matches.map(|found| found.start + range.start..found.end + range.start).map(|found| {
            let is_current =
                self.current_match() == Some(Match { index: item_index as u32, byte_offset: found.start as u32 });
            (found, if is_current { Highlight::CurrentMatch } else { Highlight::Match })
        });
        highlights.collect()
    }
}

/// A search in progress. It runs on the main thread in steps, because it prints the rows of a pane.
pub struct Search {
    query: Rc<Query>,
    remaining_items: Range<usize>,
    items_per_step: usize,
    matches: Vec<Match>,
    reported_count: usize,
}

impl Search {
    pub fn new(query: Rc<Query>, item_count: usize, items_per_step: usize) -> Self {
        Self { query, remaining_items: 0..item_count, items_per_step, matches: Vec::new(), reported_count: 0 }
    }

    pub fn is_complete(&self) -> bool {
        self.remaining_items.is_empty()
    }

    /// Searches the next items, whose text `write_item` supplies. Returns all matches so far, if a report is due.
    pub fn run_step(&mut self, write_item: &mut dyn FnMut(usize, &mut Vec<u8>)) -> Option<Rc<[Match]>> {
        let Range { start, end } = self.remaining_items;
        self.remaining_items.start = end.min(start + self.items_per_step);
        self.query.search(start..self.remaining_items.start, write_item, &mut self.matches);
        // Each report copies the matches and renders the page, so reports become less frequent.
        let is_due = self.is_complete() || !self.matches.is_empty() && self.matches.len() >= 4 * self.reported_count;
        is_due.then(|| {
            self.reported_count = self.matches.len();
            self.matches[..].into()
        })
    }
}
