//! Dumps with a column of offsets: `xxd`, `hexdump`, `od`, `objdump -s`, `Format-Hex`, and debuggers' memory views.

use super::context::{ImportContext, ImportResult};
use super::error::ImportError;
use super::format::InputFormat;
use super::integer::parse_integer;
use super::payload::{CORRUPT_LINE, ELISION, LineCounter, Payload};
use super::signature::has_signature;
use super::{gutter, hex};
use crate::assemble::InputText;
use crate::lines::{get_first_line, split_lines};
use crate::module::MAGIC;
use crate::number::parse_digits;

/// The maximum number of fields in a log prefix before the offset.
const MAX_PREFIX_FIELDS: usize = 12;
const MAX_ROW_LENGTH: usize = 2 << 10;
/// The number of lines after the first row that are searched for the second row.
const LOOKAHEAD_LINE_COUNT: usize = 8;
const OFFSET_RADIXES: [u32; 3] = [16, 8, 10];

/// How a cell encodes bytes.
#[derive(Clone, Copy, PartialEq)]
enum CellFormat {
    /// Up to `digit_count` hex digits: a little-endian number if `is_reversed`, or else bytes in order.
    Hex { digit_count: usize, is_reversed: bool },
    /// A little-endian number of `size` bytes.
    Number { radix: u32, size: usize },
}

/// The layout of a dump, inferred from its first row.
struct Layout {
    /// The index of the offset among a row's fields.
    offset_field_index: usize,
    format: CellFormat,
    /// The number of bytes in a full row.
    row_size: usize,
    /// The radixes that agree with the offsets so far, each with the first row's offset.
    origins: Vec<(u32, u64)>,
}

/// The parts of a row other than its bytes.
#[derive(Clone, Copy)]
struct ParsedRow<'a> {
    offset_field: &'a [u8],
    /// Whether `offset_field` stands for the expected payload offset.
    is_next_row: bool,
    /// The field that ended a short row.
    stop_field: Option<&'a [u8]>,
}

fn split_fields(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    // 0xC2 0xA0 is a no-break space.
    let is_separator = |byte: &u8| matches!(byte, 0..=b' ' | b',' | b'"' | 0xC2 | 0xA0);
    line[..line.len().min(MAX_ROW_LENGTH)].split(is_separator).filter(|field| !field.is_empty())
}

/// Accepts `0010`, `+0x0010:`, `[0010]`, grep's `7:0010:` and WinDbg's ``00007ff6`00000010``.
fn parse_offset(field: &[u8], radix: u32) -> Option<u64> {
    let (first, last) = (*field.first()?, *field.last()?);
    // This rejects IDs and opcode names early, because it runs on every field of disassembly text.
    if first == b'%' || last != b':' && (field.len() < 4 || last.is_ascii_alphabetic() && !last.is_ascii_hexdigit()) {
        return None;
    }
    // Most offsets are plain digits with an optional colon.
    if field.len() >= 4
        && let Some(offset) = parse_digits(field.trim_suffix(b":"), radix)
    {
        return Some(offset);
    }
    let end = field.iter().rposition(u8::is_ascii_alphanumeric)? + 1;
    let start = field[..end].iter().rposition(|byte| !byte.is_ascii_alphanumeric() && *byte != b'`');
    let digits = field[start.map_or(0, |index| index + 1)..end].trim_prefix(b"0x");
    let digits = digits.rsplit(|byte| *byte == b'`').next()?;
    parse_digits(digits, radix).filter(|_| digits.len() >= 4 || field[end..] == *b":")
}

/// Returns the cells in `fields`, skipping gdb's `<symbol+16>:` or a separate colon.
fn get_cells<'a>(mut fields: impl Iterator<Item = &'a [u8]> + Clone) -> impl Iterator<Item = &'a [u8]> + Clone {
    match fields.clone().next() {
        Some([b'<', ..]) => _ = fields.find(|field| field.ends_with(b">:")),
        Some(b":" | b"|") => _ = fields.next(),
        _ => {}
    }
    fields
}

impl CellFormat {
    fn list_candidates(first_cell: &[u8]) -> impl Iterator<Item = Self> {
        let digit_count = first_cell.trim_prefix(b"0x").len();
        let numbers = [8, 10, 2].into_iter().flat_map(|radix| [1, 2, 4].map(|size| Self::Number { radix, size }));
        [false, true].map(|is_reversed| Self::Hex { digit_count, is_reversed }).into_iter().chain(numbers)
    }

    /// Returns false, and appends nothing, if `cell` does not have this format.
    fn decode_cell(self, cell: &[u8], bytes: &mut Vec<u8>) -> bool {
        match self {
            // WinDbg has a hyphen in the middle of a row of bytes.
            Self::Hex { digit_count: 2, .. } if let [high_0, low_0, b'-', high_1, low_1] = *cell => {
                Self::Hex { digit_count: 4, is_reversed: false }.decode_cell(&[high_0, low_0, high_1, low_1], bytes)
            }
            Self::Hex { digit_count, is_reversed } => {
                let (digits, start) = (cell.trim_prefix(b"0x"), bytes.len());
                let (pairs, []) = digits.as_chunks::<2>() else { return false };
                if pairs.is_empty() || digits.len() > digit_count {
                    return false;
                }
                for pair in pairs {
                    let [Some(high), Some(low)] = pair.map(|digit| hex::ALPHABET.get_value(digit)) else {
                        bytes.truncate(start);
                        return false;
                    };
                    bytes.push(high << 4 | low);
                }
                if is_reversed {
                    bytes[start..].reverse();
                }
                true
            }
            Self::Number { radix, size } => {
                let bit_count = 8 * size as u32;
                let value = match radix {
                    10 => parse_integer(cell, bit_count).map(u64::from),
                    _ => parse_digits(cell, radix).filter(|value| *value < 1 << bit_count),
                };
                value.inspect(|value| bytes.extend(&value.to_le_bytes()[..size])).is_some()
            }
        }
    }

    /// Whether `field` is a cell with one wrong character, as opposed to the text column of a short row.
    fn is_corrupt_cell(field: &[u8]) -> bool {
        let digits = field.trim_prefix(b"0x");
        let invalid_count = digits.iter().filter(|byte| !byte.is_ascii_hexdigit() && **byte != b'x').count();
        invalid_count <= 1 && invalid_count < digits.len()
    }

    /// Replaces `row` with up to `size` bytes. Returns the field that ended a shorter row.
    fn decode_row<'a>(
        self,
        mut cells: impl Iterator<Item = &'a [u8]>,
        size: usize,
        row: &mut Vec<u8>,
    ) -> Option<&'a [u8]> {
        row.clear();
        while row.len() < size {
            let cell = cells.next()?;
            if !self.decode_cell(cell, row) {
                return Some(cell);
            }
        }
        None
    }

    fn find_format<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone, row: &mut Vec<u8>) -> Option<Self> {
        let first_cell = cells.clone().next()?;
        // The first two digits of every signature, in any format, rule out nearly all lines.
        let digits = first_cell.trim_prefix(b"0x");
        if digits.len() != 16
            && !matches!(digits, [b'0', b'0'..=b'7', ..] | [b'1' | b'3' | b'5' | b'7' | b'8', ..] | b"4b50")
        {
            return None;
        }
        Self::list_candidates(first_cell).find(|format| {
            format.decode_row(cells.clone(), 4, row);
            // A word that reads 07230203 is a number, not a big-endian module.
            let is_word = *format == Self::Hex { digit_count: 8, is_reversed: false };
            has_signature(row) && !(is_word && row.starts_with(&MAGIC.to_be_bytes()))
        })
    }
}

impl Layout {
    /// Returns the layout if `line`, the first line of `text`, starts a dump. The second row's offset confirms the layout.
    fn detect(line: &[u8], text: &[u8], row: &mut Vec<u8>) -> Option<Self> {
        let mut fields = split_fields(line);
        for offset_field_index in 0..MAX_PREFIX_FIELDS {
            let origin = fields.next()?;
            let cells = parse_offset(origin, 16).map(|_| get_cells(fields.clone()));
            let Some((format, cells)) =
                cells.and_then(|cells| Some((CellFormat::find_format(cells.clone(), row)?, cells)))
            else {
                continue;
            };
            format.decode_row(cells, usize::MAX, row);
            let origins = OFFSET_RADIXES.iter().filter_map(|radix| Some((*radix, parse_offset(origin, *radix)?)));
            let layout = Self { offset_field_index, format, row_size: row.len(), origins: origins.collect() };
            let following_lines = split_lines(&text[..text.len().min(LOOKAHEAD_LINE_COUNT * MAX_ROW_LENGTH)])
                .skip(1)
                .take(LOOKAHEAD_LINE_COUNT);
            let mut parsed_rows = following_lines.filter_map(|(_, line)| layout.parse_row(line, layout.row_size, row));
            let is_row_start =
                |payload_offset: usize| payload_offset > 0 && payload_offset.is_multiple_of(layout.row_size);
            if parsed_rows
                .next()
                .is_some_and(|parsed| layout.list_payload_offsets(parsed.offset_field).any(is_row_start))
            {
                return Some(layout);
            }
        }
        None
    }

    /// Whether `line` is the `*` that stands for repeated rows.
    fn is_repeat_marker(&self, line: &[u8]) -> bool {
        let mut fields = split_fields(line).skip(self.offset_field_index);
        matches!((fields.next(), fields.next()), (Some([b'*'] | [b'+', b'*'] | [.., b':', b'*']), None))
    }

    /// Returns the payload offsets that the field `offset` may stand for, one for each possible radix.
    fn list_payload_offsets(&self, offset: &[u8]) -> impl Iterator<Item = usize> {
        self.origins.iter().filter_map(move |origin| parse_payload_offset(offset, *origin))
    }

    /// Decodes the cells of `line` into `row`. `payload_offset` is the expected payload offset.
    fn parse_row<'a>(&self, line: &'a [u8], payload_offset: usize, row: &mut Vec<u8>) -> Option<ParsedRow<'a>> {
        let is_expected = |field: &[u8]| self.list_payload_offsets(field).any(|actual| actual == payload_offset);
        let mut fields = split_fields(line);
        let mut offset = fields.nth(self.offset_field_index);
        let mut is_next_row = offset.is_some_and(is_expected);
        // The prefix may have another field count on this line.
        if !is_next_row
            && let Some((index, _)) = (split_fields(line).take(MAX_PREFIX_FIELDS).enumerate())
                .find(|(index, field)| (*index == 0 || field.ends_with(b":")) && is_expected(field))
        {
            fields = split_fields(line);
            (offset, is_next_row) = (fields.nth(index), true);
        }
        let offset = offset.filter(|field| is_next_row || parse_offset(field, 16).is_some())?;
        let stop_field = self.format.decode_row(get_cells(fields), self.row_size, row);
        let is_row = is_next_row
            || row.len() == self.row_size
            || if row.is_empty() {
                stop_field.is_none()
            } else {
                self.list_payload_offsets(offset).any(|actual| actual > payload_offset)
            };
        is_row.then_some(ParsedRow { offset_field: offset, is_next_row, stop_field })
    }
}

fn parse_payload_offset(offset: &[u8], (radix, origin): (u32, u64)) -> Option<usize> {
    parse_offset(offset, radix)?.checked_sub(origin)?.try_into().ok()
}

/// Whether the line around `offset` starts a dump.
pub fn is_first_row(text: &[u8], offset: usize) -> bool {
    let (before, rest) = text.split_at(offset - gutter::get_line_prefix(text, offset).len());
    matches!(before, [] | [.., b'\n'])
        && Layout::detect(get_first_line(&rest[..rest.len().min(MAX_ROW_LENGTH)]), rest, &mut Vec::new()).is_some()
}

pub fn import_modules(context: &mut ImportContext, text: InputText<'_>) -> ImportResult {
    let (mut line_counter, mut row) = (LineCounter::new(text), Vec::new());
    let (mut start, mut is_found) = (0, false);
    while start < text.bytes.len() {
        let rest = &text.bytes[start..];
        let line = get_first_line(rest);
        let Some(layout) = Layout::detect(line, rest, &mut row) else {
            start += line.len() + 1;
            continue;
        };
        let (payload, end) = read_rows(context, text.bytes, start, layout)?;
        is_found |= payload.import_modules(context, InputFormat::HexDump, &mut line_counter, |_: &mut [u8]| {})?;
        start = end.max(start + line.len() + 1);
    }
    Ok(is_found)
}

/// Returns the payload of the dump at `start`, and the text offset where it ends.
fn read_rows(
    context: &mut ImportContext,
    text: &[u8],
    start: usize,
    mut layout: Layout,
) -> Result<(Payload, usize), ImportError> {
    let (mut payload, mut row, mut end) = (Payload::default(), Vec::new(), text.len());
    let max_row_length = 2 * get_first_line(&text[start..]).len() + 64;
    // Offsets prove that nothing is missing between rows, so each row clears `pending_error`.
    let (mut pending_error, mut is_repeating) = (None, false);
    for (line_start, line) in split_lines(&text[start..]).map(|(offset, line)| (start + offset, line)) {
        let length = payload.bytes.len();
        let parsed = layout.parse_row(line, length, &mut row);
        let can_follow = |payload_offset: &usize| match length.checked_sub(*payload_offset) {
            _ if is_repeating => *payload_offset > length && length.is_multiple_of(layout.row_size),
            // A last offset by itself is the length, which a padded cell may have exceeded.
            Some(padding) => padding == 0 || row.is_empty() && padding < layout.row_size.min(8),
            None => false,
        };
        // In the common case, `parse_row` has already matched the only possible payload offset.
        let is_sequential = |parsed: &ParsedRow| parsed.is_next_row && !is_repeating && layout.origins.len() == 1;
        if let Some(parsed @ ParsedRow { offset_field, stop_field, .. }) = parsed
            && let Some(payload_offset) = if is_sequential(&parsed) {
                Some(length)
            } else {
                layout.list_payload_offsets(offset_field).find(can_follow)
            }
        {
            if payload_offset > length {
                repeat_last_row(context, &mut payload.bytes, layout.row_size, payload_offset)?;
            }
            if layout.origins.len() > 1 {
                layout.origins.retain(|origin| parse_payload_offset(offset_field, *origin) == Some(payload_offset));
            }
            payload.bytes.truncate(payload_offset);
            payload.bytes.extend_from_slice(&row);
            let is_corrupt = line.len() > max_row_length || stop_field.is_some_and(CellFormat::is_corrupt_cell);
            (pending_error, is_repeating) = (is_corrupt.then_some((line_start, CORRUPT_LINE)), false);
        } else if Layout::detect(line, &text[line_start..], &mut Vec::new()).is_some() {
            end = line_start;
            break;
        } else if parsed.is_some() && !row.is_empty() {
            pending_error.get_or_insert((line_start, "has an offset that is not contiguous with the previous row"));
            end = line_start;
            break;
        } else if layout.is_repeat_marker(line) {
            is_repeating = true;
            pending_error.get_or_insert((line_start, ELISION));
        } else if !line.is_empty() {
            row.clear();
            split_fields(line).for_each(|field| _ = layout.format.decode_cell(field, &mut row));
            pending_error = pending_error.or((2 * row.len() >= layout.row_size).then_some((line_start, CORRUPT_LINE)));
            payload.skip_line(text, line_start..line_start + line.len());
        }
    }
    payload.confirm();
    payload.mark_boundary();
    if let Some((offset, predicate)) = pending_error {
        payload.reject(offset, predicate);
    }
    Ok((payload, end))
}

/// Expands a `*` line by repeating the last `row_size` bytes until `bytes` has `length` bytes.
fn repeat_last_row(
    context: &mut ImportContext,
    bytes: &mut Vec<u8>,
    row_size: usize,
    length: usize,
) -> Result<(), ImportError> {
    context.reserve_output_bytes(length - bytes.len())?;
    let start = bytes.len() - row_size;
    while bytes.len() < length {
        let count = (bytes.len() - start).min(length - bytes.len());
        bytes.extend_from_within(start..start + count);
    }
    Ok(())
}
