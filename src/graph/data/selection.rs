//! Parts of composite values, such as `.lights[any].position`.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::limits;

/// The members or elements `start..end` of one nesting level. The range of the last member ends at `u32::MAX`, so
/// subtracting every member leaves nothing, whatever the member count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberRange {
    start: u32,
    end: u32,
}

impl MemberRange {
    pub const ALL: Self = Self { start: 0, end: u32::MAX };

    pub fn new(index: u32, member_count: Option<u32>) -> Self {
        let start = index.min(u32::MAX - 1);
        Self { start, end: if member_count == Some(start + 1) { u32::MAX } else { start + 1 } }
    }

    fn intersect(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }

    fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

/// An interned list with one [`MemberRange`] for each nesting level. Deeper levels are selected entirely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Selection(u32);

impl Selection {
    pub const WHOLE: Self = Self(0);
}

pub struct Selections {
    ranges: Vec<Arc<[MemberRange]>>,
    ids: HashMap<Arc<[MemberRange]>, Selection>,
}

impl Selections {
    pub fn new() -> Self {
        Self { ranges: vec![Arc::default()], ids: HashMap::from_iter([(Arc::default(), Selection::WHOLE)]) }
    }

    pub fn get_ranges(&self, selection: Selection) -> &[MemberRange] {
        &self.ranges[selection.0 as usize]
    }

    pub fn intern(&mut self, ranges: &[MemberRange]) -> Selection {
        if let Some(selection) = self.ids.get(ranges) {
            return *selection;
        }
        let (selection, ranges) = (Selection(self.ranges.len() as u32), Arc::<[_]>::from(ranges));
        self.ranges.push(ranges.clone());
        self.ids.insert(ranges, selection);
        selection
    }

    pub fn overlaps(&self, first: Selection, second: Selection) -> bool {
        self.get_ranges(first)
            .iter()
            .zip(self.get_ranges(second))
            .all(|(left, right)| !left.intersect(*right).is_empty())
    }

    /// Replaces the prefix `from` of `selection` with `to`. Truncation to the depth limit only selects more.
    pub fn rebase(&mut self, selection: Selection, from: Selection, to: Selection) -> Selection {
        if from == Selection::WHOLE && to == Selection::WHOLE {
            return selection;
        }
        match self.get_ranges(selection).get(self.get_ranges(from).len()..) {
            None | Some([]) => to,
            Some(suffix) => {
                let ranges = self.get_ranges(to).iter().chain(suffix).take(limits::MAX_DATA_FLOW_MEMBER_DEPTH);
                self.intern(&Vec::from_iter(ranges.copied()))
            }
        }
    }

    /// Appends to `remainder` the selections that cover `selection` without `removed`.
    pub fn subtract(&mut self, selection: Selection, removed: Selection, remainder: &mut Vec<Selection>) {
        let removed_ranges = self.ranges[removed.0 as usize].clone();
        if removed_ranges.len() > limits::MAX_DATA_FLOW_MEMBER_DEPTH || !self.overlaps(selection, removed) {
            return remainder.push(selection);
        }
        let mut ranges = self.get_ranges(selection).to_vec();
        for (level, removed) in removed_ranges.iter().enumerate() {
            ranges.resize(ranges.len().max(level + 1), MemberRange::ALL);
            let selected = ranges[level];
            for remaining_range in
                [MemberRange { end: removed.start, ..selected }, MemberRange { start: removed.end, ..selected }]
            {
                if !remaining_range.is_empty() {
                    ranges[level] = remaining_range;
                    remainder.push(self.intern(&ranges));
                }
            }
            ranges[level] = selected.intersect(*removed);
        }
    }
}
