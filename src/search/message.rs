//! Finds the instructions and IDs that a message from spirv-val or the Vulkan validation layers refers to.
//!
//! A text field drops line breaks, so nothing here depends on them.

use rspirv::spirv::{Decoration, Op};

use super::destination::Destination;
use super::names::resolve_id;
use crate::analysis::Analysis;
use crate::disassemble::{Margin, Printer};
use crate::grammar::Opcode;
use crate::module::{Id, Instruction, InstructionIndex};

/// Returns up to `limit` locations that `message` refers to, most likely first.
pub fn find_message_destinations(analysis: &Analysis, message: &str, limit: usize) -> Vec<Destination> {
    let module = analysis.module();
    let tokens = Vec::from_iter(message.split_whitespace());
    let numbered_indices = parse_numbers_after(message, "error: line ")
        .filter_map(|number| InstructionIndex::from_number(number as usize));
    let numbered_indices =
        Vec::from_iter(numbered_indices.filter(|instruction_index| *instruction_index < module.end_index()));
    let mut quoted_indices = find_quoted_instructions(analysis, &tokens, limit);
    // The number is stale if the module has changed since, and the quoted text may match several instructions.
    quoted_indices.sort_by_key(|instruction_index| !numbered_indices.contains(instruction_index));
    let id_numbers = message.match_indices("[%").filter_map(|(byte_offset, _)| {
        message[..byte_offset].rsplit(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
    });
    let id_numbers = id_numbers.chain(
        ["ID ", "Id ", "id ", "<id> ", "<id> '"].into_iter().flat_map(|prefix| parse_numbers_after(message, prefix)),
    );

    let mut results = Vec::new();
    let instructions = quoted_indices
        .into_iter()
        .chain(numbered_indices)
        .chain(find_variables(analysis, message))
        .map(Destination::Instruction);
    for destination in instructions.chain(id_numbers.map(Id).filter(|id| module.is_defined(*id)).map(Destination::Id)) {
        if results.len() < limit && !results.contains(&destination) {
            results.push(destination);
        }
    }
    results
}

fn parse_numbers_after<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = u32> + 'a {
    text.split(prefix)
        .skip(1)
        .filter_map(|rest| rest.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok())
}

/// Returns the indices of the instructions that `tokens` quote, with names or raw IDs. The last quotation comes first.
fn find_quoted_instructions(analysis: &Analysis, tokens: &[&str], limit: usize) -> Vec<InstructionIndex> {
    let module = analysis.module();
    let mut results = Vec::new();
    let opcodes = tokens.iter().enumerate().rev().filter_map(|(token_index, token)| {
        Some((token_index, Opcode::from_name(token.strip_prefix("Op")?.as_bytes())?))
    });
    for (token_index, opcode) in opcodes.take(4) {
        if let [.., result, "="] = tokens[..token_index] {
            let id = result.rfind('%').and_then(|start| resolve_id(analysis, &result[start..]));
            results.extend(
                id.and_then(|id| module.get_definition(id))
                    .filter(|instruction| instruction.opcode_number() == opcode.number)
                    .map(|instruction| instruction.index),
            );
        } else if opcode.result_word_offset.is_none() {
            let rest = tokens[token_index..].join(" ");
            let is_quoted = |instruction: &Instruction| {
                [
                    Printer { names: Some(analysis.names()), ..Printer::with_raw_ids(module) },
                    Printer::with_raw_ids(module),
                ]
                .iter()
                .any(|printer| {
                    let mut text = Vec::new();
                    printer.write_instruction(*instruction, Margin::default(), &mut text);
                    rest.as_bytes().strip_prefix(text.trim_ascii()).is_some_and(|after| {
                        !after.first().is_some_and(|next| next.is_ascii_alphanumeric() || *next == b'_')
                    })
                })
            };
            let candidates = module
                .instructions()
                .filter(|instruction| instruction.opcode_number() == opcode.number && instruction.words.len() > 1);
            results.extend(candidates.filter(is_quoted).map(|instruction| instruction.index).take(100 * limit));
        }
    }
    results
}

/// The validation layers identify a resource by its set and binding, and an input or output by its location.
fn find_variables(analysis: &Analysis, message: &str) -> Vec<InstructionIndex> {
    let parse_number =
        |prefixes: [&str; 2]| prefixes.into_iter().find_map(|prefix| parse_numbers_after(message, prefix).next());
    let expected_decorations = match (
        parse_number(["Set ", "set "]).zip(parse_number(["Binding ", "binding "])),
        parse_number(["Location ", "location "]),
    ) {
        (Some((set, binding)), _) => vec![(Decoration::DescriptorSet, set), (Decoration::Binding, binding)],
        (None, Some(location)) => vec![(Decoration::Location, location)],
        (None, None) => return Vec::new(),
    };
    let has_decorations = |id| {
        expected_decorations.iter().all(|(decoration, value)| {
            analysis.annotations().get_first_parameter(id, None, *decoration) == Some(*value)
        })
    };
    analysis
        .global_instructions()
        .filter(|instruction| instruction.op() == Op::Variable && instruction.result_id().is_some_and(has_decorations))
        .map(|instruction| instruction.index)
        .collect()
}
