//! Aligns the items of two sequences in linear time.
//!
//! An item has keys from the strictest to the loosest, and a match weighs more the stricter the key that it shares.
//! Short ranges get the optimal alignment. Long ones are first split at items with unique keys, as in patience diff.

use std::ops::Range;

use hashbrown::HashMap;

use super::side::DiffSide::{New, Old};

/// The keys of one item, from the strictest to the loosest. Zero matches nothing.
pub type MatchKeys = [u32; 4];
/// The weight of a match on each of the [`MatchKeys`].
pub type MatchWeights = [u32; 4];
/// The indices of an old and a new item.
pub type IndexPair = (u32, u32);

/// A range whose lengths multiply to at most this is not split at anchors.
const SMALL_AREA: usize = 4_096;
/// A range without anchors is not split if one side has at most this many items, and its area is at most
/// `MAX_TABLE_AREA`.
const MAX_UNSPLIT_LENGTH: usize = 128;
const MAX_TABLE_AREA: usize = 4 << 20;
/// How many times a range may be split at anchors before it is split into equal parts.
const MAX_ANCHOR_DEPTH: usize = 6;

struct AlignmentRange {
    ranges: [Range<usize>; 2],
    depth: usize,
}

pub fn align_sequences(keys: [&[MatchKeys]; 2], weights: MatchWeights) -> Vec<IndexPair> {
    let mut matches = vec![u32::MAX; keys[Old].len()];
    let mut pending = vec![AlignmentRange { ranges: keys.map(|items| 0..items.len()), depth: 0 }];
    while let Some(AlignmentRange { ranges: [mut old_range, mut new_range], depth }) = pending.pop() {
        let is_same = |old_index: usize, new_index: usize| keys[Old][old_index][0] == keys[New][new_index][0];
        while !old_range.is_empty() && !new_range.is_empty() && is_same(old_range.start, new_range.start) {
            matches[old_range.start] = new_range.start as u32;
            (old_range.start, new_range.start) = (old_range.start + 1, new_range.start + 1);
        }
        while !old_range.is_empty() && !new_range.is_empty() && is_same(old_range.end - 1, new_range.end - 1) {
            (old_range.end, new_range.end) = (old_range.end - 1, new_range.end - 1);
            matches[old_range.end] = new_range.end as u32;
        }
        let items = [&keys[Old][old_range.clone()], &keys[New][new_range.clone()]];
        let (shorter_length, area) =
            (old_range.len().min(new_range.len()), old_range.len().saturating_mul(new_range.len()));
        let mut split_points = Vec::new();
        for level in (0..3).filter(|_| depth < MAX_ANCHOR_DEPTH && area > SMALL_AREA) {
            if split_points.is_empty() {
                split_points = find_anchors(items, level);
            }
        }
        let part_count =
            shorter_length.div_ceil(MAX_UNSPLIT_LENGTH).max(area.div_ceil(MAX_TABLE_AREA).min(shorter_length)) as u64;
        if split_points.is_empty() && part_count <= 1 {
            find_optimal_matches(items, weights, |old_index, new_index| {
                matches[old_range.start + old_index] = (new_range.start + new_index) as u32
            });
            continue;
        }
        let anchor_length = usize::from(!split_points.is_empty());
        if split_points.is_empty() {
            let get_split_index = |length: usize, part_index| (length as u64 * part_index / part_count) as usize;
            split_points.extend((1..part_count).map(|part_index| {
                (get_split_index(old_range.len(), part_index), get_split_index(new_range.len(), part_index))
            }));
        }
        let mut previous_end = (old_range.start, new_range.start);
        for (old_index, new_index) in split_points
            .into_iter()
            .map(|(old_index, new_index)| (old_range.start + old_index, new_range.start + new_index))
        {
            if previous_end.0 < old_index && previous_end.1 < new_index {
                pending.push(AlignmentRange {
                    ranges: [previous_end.0..old_index, previous_end.1..new_index],
                    depth: depth + 1,
                });
            }
            matches[old_index..old_index + anchor_length].fill(new_index as u32);
            previous_end = (old_index + anchor_length, new_index + anchor_length);
        }
        pending.push(AlignmentRange {
            ranges: [previous_end.0..old_range.end, previous_end.1..new_range.end],
            depth: depth + 1,
        });
    }
    (0..).zip(matches).filter(|(_, new_index)| *new_index != u32::MAX).collect()
}

/// Calls `add_match` for each pair of the optimal alignment, which dynamic programming finds.
fn find_optimal_matches(
    [old_items, new_items]: [&[MatchKeys]; 2],
    weights: MatchWeights,
    mut add_match: impl FnMut(usize, usize),
) {
    let get_weight = |old: &MatchKeys, new: &MatchKeys| {
        (0..4)
            .map(|level| if old[level] == new[level] && old[level] != 0 { weights[level] } else { 0 })
            .max()
            .unwrap_or(0)
    };
    let width = new_items.len() + 1;
    // The maximum total weight of the items from each pair of indices on.
    let mut scores = vec![0u32; (old_items.len() + 1) * width];
    for (old_index, old_item) in old_items.iter().enumerate().rev() {
        let (row, next_row) = scores[old_index * width..].split_at_mut(width);
        for (new_index, new_item) in new_items.iter().enumerate().rev() {
            row[new_index] = (next_row[new_index + 1] + get_weight(old_item, new_item))
                .max(next_row[new_index])
                .max(row[new_index + 1]);
        }
    }
    let (mut old_index, mut new_index) = (0, 0);
    while old_index < old_items.len() && new_index < new_items.len() {
        let (score, weight) =
            (scores[old_index * width + new_index], get_weight(&old_items[old_index], &new_items[new_index]));
        if weight > 0 && score == scores[(old_index + 1) * width + new_index + 1] + weight {
            add_match(old_index, new_index);
            (old_index, new_index) = (old_index + 1, new_index + 1);
        } else if score == scores[(old_index + 1) * width + new_index] {
            old_index += 1;
        } else {
            new_index += 1;
        }
    }
}

/// The longest increasing subsequence of the items whose key at `level` occurs once on each side.
fn find_anchors(items: [&[MatchKeys]; 2], level: usize) -> Vec<(usize, usize)> {
    const NONE: u32 = u32::MAX;
    const DUPLICATE: u32 = u32::MAX - 1;
    let mut occurrences = HashMap::<u32, [u32; 2]>::with_capacity(items[Old].len().min(items[New].len()));
    let shorter_side = if items[New].len() < items[Old].len() { New } else { Old };
    for (side, items) in [shorter_side, shorter_side.other()].map(|side| (side, items[side])) {
        for (item_index, keys) in (0..).zip(items) {
            let key = keys[level];
            let occurrence = if side == shorter_side {
                Some(occurrences.entry(key).or_insert([NONE; 2]))
            } else {
                occurrences.get_mut(&key)
            };
            if let Some(occurrence) = occurrence {
                occurrence[side] = if occurrence[side] == NONE && key != 0 { item_index } else { DUPLICATE };
            }
        }
    }
    let mut matches = vec![NONE; items[Old].len()];
    occurrences
        .into_values()
        .filter(|[old_index, new_index]| *old_index.max(new_index) < DUPLICATE)
        .for_each(|[old_index, new_index]| matches[old_index as usize] = new_index);
    // The last item of the best subsequence of each length, and each item's predecessor in its subsequence.
    let (mut ends, mut predecessors) = (Vec::<u32>::new(), vec![NONE; matches.len()]);
    for (old_index, &new_index) in (0..).zip(&matches).filter(|(_, new_index)| **new_index != NONE) {
        let extends = ends.last().is_none_or(|end| matches[*end as usize] < new_index);
        let length = if extends { ends.len() } else { ends.partition_point(|end| matches[*end as usize] < new_index) };
        predecessors[old_index as usize] = length.checked_sub(1).map_or(NONE, |prefix_length| ends[prefix_length]);
        if extends { ends.push(old_index) } else { ends[length] = old_index }
    }
    let chain = std::iter::successors(ends.last().copied(), |old_index| {
        Some(predecessors[*old_index as usize]).filter(|old_index| *old_index != NONE)
    });
    let mut chain = Vec::from_iter(chain.map(|old_index| (old_index as usize, matches[old_index as usize] as usize)));
    chain.reverse();
    chain
}
