//! Resolves a go-to query: an ID, a name, an instruction number, a byte offset or a validation message.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashSet;

use super::destination::Destination;
use super::message::find_message_destinations;
use super::names::find_name_matches;
use crate::analysis::{Analysis, find_uses};
use crate::module::{Id, InstructionIndex};

/// Returns up to `limit` interpretations of `query`, most likely first.
///
/// `%42` is an ID, `#42` an instruction number, and `0x2a` or `@42` a byte offset. A bare number may be any of them.
pub fn find_destinations(analysis: &Analysis, query: &str, limit: usize) -> Vec<Destination> {
    let module = analysis.module();
    let query = query.trim();
    if query.contains(char::is_whitespace) {
        let message_destinations = find_message_destinations(analysis, query, limit);
        if !message_destinations.is_empty() {
            return message_destinations;
        }
    }
    let (sigil, text) = query.split_at(usize::from(query.starts_with(['%', '#', '@'])));
    let hex = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let number = hex.map_or_else(|| text.replace(',', "").parse(), |hex| u32::from_str_radix(hex, 16)).ok();
    let get_number_for = |expected_sigil| {
        number.filter(|_| sigil == expected_sigil || sigil.is_empty() && (hex.is_none() || expected_sigil == "@"))
    };

    let instruction = get_number_for("#")
        .and_then(|number| InstructionIndex::from_number(number as usize))
        .filter(|instruction_index| *instruction_index < module.end_index());
    let id = get_number_for("%").map(Id).filter(|id| module.is_defined(*id) || !find_uses(module, *id).is_empty());
    let byte = get_number_for("@").map(|offset| offset as usize);
    let byte = byte.and_then(|offset| {
        Some(Destination::Byte { byte_offset: offset, instruction_index: module.find_instruction_at_offset(offset)? })
    });
    let mut destinations = Vec::from_iter(
        [instruction.map(Destination::Instruction), id.map(Destination::Id), byte].into_iter().flatten(),
    );
    if matches!(sigil, "" | "%") && !text.is_empty() {
        // A short query matches most names, so a heap avoids sorting all of them.
        let (mut ranked, mut seen) =
            (BinaryHeap::from_iter(find_name_matches(analysis, text).into_iter().map(Reverse)), HashSet::new());
        let ranked_ids = std::iter::from_fn(|| ranked.pop()).map(|Reverse(name_match)| name_match.id);
        destinations.extend(
            ranked_ids
                .filter(|ranked_id| Some(*ranked_id) != id && seen.insert(*ranked_id))
                .take(limit)
                .map(Destination::Id),
        );
    }
    destinations.truncate(limit);
    destinations
}
