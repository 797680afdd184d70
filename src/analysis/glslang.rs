//! The state of `glslang -H` at each instruction: the description that it prints after each ID, and its indentation.
//!
//! glslang computes both in one sequential pass. Here each value is stored with the point from which it applies, so
//! that any instruction can be printed on its own.

use rspirv::spirv::Op;

use super::types::Type;
use crate::grammar::tables;
use crate::module::{Id, IdMap, Instruction, InstructionIndex, Module, get_string_bytes};

/// The ID descriptions and the indentation of glslang's disassembly style.
pub struct GlslangContext {
    text: Vec<u8>,
    /// Sorted by ID and then by `start`.
    descriptions: Vec<Description>,
    /// The index in `descriptions` that follows each ID's last description.
    description_ends: IdMap<u32>,
    /// Each point at which the indentation depth changes, with the new depth.
    depth_changes: Vec<(PrintSequenceIndex, u32)>,
}

/// A point in glslang's print order. Each instruction has two: one for its result and type, and one for its operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct PrintSequenceIndex(u32);

impl PrintSequenceIndex {
    /// The point at which the instruction's result ID and type are printed.
    #[inline]
    pub fn at_result(instruction_index: InstructionIndex) -> Self {
        Self(2 * instruction_index.get() as u32)
    }

    /// The point at which the instruction's operands are printed.
    #[inline]
    pub fn at_operands(instruction_index: InstructionIndex) -> Self {
        Self(2 * instruction_index.get() as u32 + 1)
    }
}

struct Description {
    id: Id,
    start: PrintSequenceIndex,
    text: std::ops::Range<usize>,
}

impl std::fmt::Debug for GlslangContext {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("GlslangContext").finish_non_exhaustive()
    }
}

impl GlslangContext {
    pub fn new(module: &Module) -> Self {
        let mut context = Self {
            text: Vec::new(),
            descriptions: Vec::new(),
            description_ends: IdMap::new(module),
            depth_changes: Vec::new(),
        };
        let (mut open_merges, mut next_merge) = (Vec::new(), None);
        for instruction in module.instructions() {
            let instruction_index = instruction.index;
            if open_merges.pop_if(|merge_label| instruction.result_id() == Some(*merge_label)).is_some() {
                context
                    .depth_changes
                    .push((PrintSequenceIndex::at_result(instruction_index), open_merges.len() as u32));
            }
            match (instruction.op(), instruction.operand_words()) {
                (Op::LoopMerge | Op::SelectionMerge, &[merge_label, ..]) => next_merge = Some(Id(merge_label)),
                (Op::BranchConditional | Op::Switch, _) if next_merge.is_some() => {
                    open_merges.extend(next_merge.take());
                    context
                        .depth_changes
                        .push((PrintSequenceIndex::at_operands(instruction_index), open_merges.len() as u32));
                }
                (Op::Name, &[id, ref name @ ..]) => context.add_description(
                    Id(id),
                    PrintSequenceIndex::at_result(instruction_index + 1),
                    get_string_bytes(name),
                ),
                (Op::ExtInstImport, &[id, ref name @ ..]) => context.add_description(
                    Id(id),
                    PrintSequenceIndex::at_operands(instruction_index),
                    get_string_bytes(name),
                ),
                (_, &[id, ..])
                    if let Some(text) = context.describe_type(instruction)
                        && context.get_latest_description(Id(id)).is_empty() =>
                {
                    context.add_description(Id(id), PrintSequenceIndex::at_operands(instruction_index), &text);
                }
                _ => {}
            }
        }
        context.descriptions.sort_by_key(|description| description.id);
        for (description_index, description) in context.descriptions.iter().enumerate() {
            context.description_ends.set(description.id, description_index as u32 + 1);
        }
        context
    }

    /// Returns the description of `id` at `sequence_index`, which is empty if it has none yet.
    #[inline]
    pub fn get_description(&self, id: Id, sequence_index: PrintSequenceIndex) -> &[u8] {
        let candidates = &self.descriptions[..self.description_ends.get(id) as usize];
        let current = match candidates.last() {
            Some(last) if last.start > sequence_index => {
                let applicable_count = candidates
                    .partition_point(|description| (description.id, description.start) <= (id, sequence_index));
                candidates[..applicable_count].last().filter(|earlier| earlier.id == id)
            }
            last => last,
        };
        current.map_or(&[], |current| &self.text[current.text.clone()])
    }

    /// Returns the indentation depth at `sequence_index`.
    pub fn get_depth(&self, sequence_index: PrintSequenceIndex) -> usize {
        self.depth_changes[..self.depth_changes.partition_point(|(start, _)| *start <= sequence_index)]
            .last()
            .map_or(0, |(_, depth)| *depth as usize)
    }

    fn add_description(&mut self, id: Id, start: PrintSequenceIndex, text: &[u8]) {
        self.descriptions.push(Description { id, start, text: self.text.len()..self.text.len() + text.len() });
        self.text.extend_from_slice(text);
        self.description_ends.set(id, self.descriptions.len() as u32);
    }

    fn get_latest_description(&self, id: Id) -> &[u8] {
        self.get_description(id, PrintSequenceIndex(u32::MAX))
    }

    #[inline]
    fn describe_type(&self, instruction: Instruction) -> Option<Vec<u8>> {
        let text = match Type::from_instruction(instruction)? {
            Type::Bool => "bool",
            Type::Struct { .. } => "struct",
            Type::Pointer { .. } | Type::UntypedPointer { .. } => "ptr",
            Type::Malformed { op: Op::TypePointer | Op::TypeUntypedPointerKHR } => "ptr",
            Type::Int { width: width @ (8 | 16 | 64), .. } => &format!("int{width}_t"),
            Type::Int { .. } | Type::Malformed { op: Op::TypeInt } => "int",
            Type::Float { width: 4 | 6 | 8 | 16, encoding: None } => "float16_t",
            Type::Float { width: 4 | 6 | 8 | 16, encoding: Some(encoding) } => {
                match tables::FPEncoding.find(encoding).map(|enumerant| enumerant.name) {
                    Some("Float8UnsignedE8M0EXT") => "floatue8m0_t",
                    Some("MXInt8EXT") => "floatmxint8_t",
                    // `Float8E4M3EXT` becomes `floate4m3_t`.
                    Some(name) if name.starts_with("Float") => &format!("float{}_t", name[6..10].to_ascii_lowercase()),
                    _ => "bfloat16_t",
                }
            }
            Type::Float { width: 64, .. } => "float64_t",
            Type::Float { .. } | Type::Malformed { op: Op::TypeFloat } => "float",
            Type::Vector { component_type, component_count } => {
                return Some(describe_vector(self.get_latest_description(component_type), component_count));
            }
            _ => return None,
        };
        Some(text.into())
    }
}

/// Builds a description such as `fvec4` or `i16vec2` from the first letter and the width in `component`, which is the
/// description of the component type.
fn describe_vector(component: &[u8], component_count: u32) -> Vec<u8> {
    let mut text = component[..component.len().min(if component.starts_with(b"bf") { 2 } else { 1 })].to_vec();
    let widths =
        ["8", "16", "64"].into_iter().filter(|width| memchr::memmem::find(component, width.as_bytes()).is_some());
    text.extend(widths.chain(["vec"]).flat_map(str::bytes));
    if matches!(component_count, 2..=4 | 8 | 16 | 32) {
        crate::number::write_integer(&mut text, component_count);
    }
    text
}
