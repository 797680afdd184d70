//! The byte diagram of a struct, in rows of 16 bytes. Rows in which nothing starts or ends are merged, so any size fits.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Field;
use crate::app::text::Formatter;
use crate::app::tree::{Expansion, Tree, TreeRow};
use crate::reflect::CheckedSize;

const ROW_BYTES: u64 = 16;
/// The vectors or elements of one member that are drawn individually.
const MAX_SEGMENTS_PER_MEMBER: u64 = 8;

#[derive(Debug, PartialEq)]
pub struct ByteRow {
    pub offset: u64,
    /// More than 1 where rows are merged.
    pub row_count: u64,
    pub cells: Vec<ByteCell>,
}

#[derive(Debug, PartialEq)]
pub struct ByteCell {
    pub byte_count: usize,
    /// The row in the tree of fields, or `None` for padding.
    pub field_index: Option<usize>,
    pub label: String,
    pub overlaps: bool,
}

/// A member, or one of its array elements or matrix vectors.
struct Segment {
    byte_range: Range<u64>,
    field_index: usize,
    element_index: Option<u64>,
    vector_index: Option<u64>,
    /// Whether the segment represents its element and all that follow.
    is_remainder: bool,
}

/// Returns the diagram for the rows of `fields` in `page`.
pub fn list_byte_rows(formatter: Formatter, fields: &Tree<Field>, page: Range<usize>) -> Vec<ByteRow> {
    let mut segments = Vec::new();
    fields.rows.iter().enumerate().for_each(|(field_index, row)| add_segments(field_index, row, &mut segments));
    let page_ranges =
        segments.iter().filter(|segment| page.contains(&segment.field_index)).map(|segment| &segment.byte_range);
    let mut boundary_rows =
        BTreeSet::from_iter(page_ranges.flat_map(|range| [range.start / ROW_BYTES, (range.end - 1) / ROW_BYTES]));
    boundary_rows.extend((page.start == 0 && !boundary_rows.is_empty()).then_some(0));
    let (Some(&first_row), Some(&last_row)) = (boundary_rows.first(), boundary_rows.last()) else { return Vec::new() };
    let end_offset = segments.iter().map(|segment| segment.byte_range.end).max().unwrap_or(0);
    segments.retain(|segment| {
        segment.byte_range.end > first_row * ROW_BYTES && segment.byte_range.start / ROW_BYTES <= last_row
    });
    let start_rows = BTreeSet::from_iter(boundary_rows.iter().flat_map(|row| [*row, row + 1]));
    let create_row = |(row, next_row): (&u64, &u64)| {
        let byte_range = row * ROW_BYTES..end_offset.min((row + 1) * ROW_BYTES);
        ByteRow {
            offset: byte_range.start,
            row_count: next_row - row,
            cells: list_cells(formatter, fields, &segments, byte_range),
        }
    };
    start_rows.iter().zip(start_rows.iter().skip(1)).map(create_row).collect()
}

fn list_cells(formatter: Formatter, fields: &Tree<Field>, segments: &[Segment], row: Range<u64>) -> Vec<ByteCell> {
    // For each byte, the last segment that covers it, and whether an earlier one does too.
    let mut owners = vec![(None, false); (row.end - row.start) as usize];
    for (segment_index, segment) in segments.iter().enumerate() {
        for offset in segment.byte_range.start.max(row.start)..segment.byte_range.end.min(row.end) {
            let owner = &mut owners[(offset - row.start) as usize];
            *owner = (Some(segment_index), owner.0.is_some());
        }
    }
    let create_cell = |run: &[(Option<usize>, bool)]| {
        let (segment_index, overlaps) = run[0];
        let segment = segment_index.map(|index| &segments[index]);
        let label = segment.map_or_default(|segment| {
            let ellipsis = if segment.is_remainder { "…" } else { "" };
            let element = segment.element_index.map_or_default(|index| format!("[{index}{ellipsis}]"));
            let vector = segment.vector_index.map_or_default(|index| format!("[{index}]"));
            fields.rows[segment.field_index].node.format_name(formatter).text + &element + &vector
        });
        ByteCell { byte_count: run.len(), field_index: segment.map(|segment| segment.field_index), label, overlaps }
    };
    owners.chunk_by(PartialEq::eq).map(create_cell).collect()
}

/// The first element of an expanded row has no segment, because its members draw it.
fn add_segments(field_index: usize, row: &TreeRow<Field>, segments: &mut Vec<Segment>) {
    let (member, is_expanded) = (row.node.member(), row.expansion == Expansion::Expanded);
    let mut add_segment = |start: CheckedSize, end: CheckedSize, element_index, vector_index, is_remainder| {
        let byte_range = start.get().zip(end.get()).map(|(start, end)| start..end).filter(|range| !range.is_empty());
        segments.extend(byte_range.map(|byte_range| Segment {
            byte_range,
            field_index,
            element_index,
            vector_index,
            is_remainder,
        }));
    };
    let matrix = member.matrix.filter(|matrix| (1..=4).contains(&matrix.vector_count));
    let (element_count, stride) =
        member.array.map_or((CheckedSize::ONE, CheckedSize::ZERO), |array| (array.element_count, array.element_stride));
    let is_runtime_array = member.runtime_stride().is_some();
    let max_elements = MAX_SEGMENTS_PER_MEMBER / matrix.map_or(1, |matrix| matrix.vector_count.into());
    let drawn_count = match element_count.get() {
        _ if is_expanded || is_runtime_array => 1,
        Some(count) if count <= max_elements => count,
        _ => max_elements.min(2),
    };
    for element_index in (0..drawn_count).filter(|_| !is_expanded) {
        let (start, element_index) =
            (row.node.offset + stride * CheckedSize::new(element_index), member.array.map(|_| element_index));
        match matrix {
            None => add_segment(start, start + member.element_layout.extent, element_index, None, false),
            Some(matrix) => (0..matrix.vector_count).for_each(|vector_index| {
                let start = start + matrix.stride * CheckedSize::new(vector_index);
                add_segment(start, start + matrix.vector_size, element_index, Some(vector_index.into()), false);
            }),
        }
    }
    if is_runtime_array || element_count > CheckedSize::new(drawn_count) {
        let start = row.node.offset + stride * CheckedSize::new(drawn_count);
        let end = if is_runtime_array {
            (start + stride).align_up(ROW_BYTES as u32)
        } else {
            row.node.offset + member.type_layout.extent
        };
        add_segment(start, end, Some(drawn_count), None, true);
    }
}
