//! Decides which values of a function are inlined into their uses.

use std::ops::Range;

use rspirv::spirv::{Decoration, Op};

use super::operands::{get_extracted_component, get_splat_value, has_vector_result, is_access_chain, visit_uses};
use super::phis::{BlockPhis, get_unconditional_target};
use super::side_effects::SideEffects;
use super::side_tables::SideTables;
use crate::analysis::{Analysis, Block, find_block};
use crate::limits;
use crate::module::{Id, IndexRange, Instruction, InstructionIndex, Module};

pub struct Inlining<'a> {
    analysis: &'a Analysis,
    module: &'a Module,
    range: Range<InstructionIndex>,
    blocks: &'a [Block],
    phis: &'a [BlockPhis],
    tables: &'a SideTables,
    first_function_index: InstructionIndex,
    /// Indexed by slot, which is an instruction's index relative to the start of the function.
    values: Vec<ValueState>,
}

#[derive(Clone, Copy, Default)]
struct ValueState {
    use_count: u32,
    /// The index of the last instruction that uses the value.
    user_index: InstructionIndex,
    /// Whether a use requires the value to have a name.
    is_pinned: bool,
    /// The number of uses in the value's own block.
    local_use_count: u32,
    /// The number of side effects between the local uses and the end of the function, if it is the same for all of
    /// them.
    epoch: Option<u32>,
    /// Whether a user of the value is written more than once.
    is_repeated: bool,
    is_inlined: bool,
    /// Whether it has a line of its own. A label, phi, merge instruction, branch or ignored instruction has none.
    is_statement: bool,
    /// Whether it is a vector component that extends the swizzle of the previous one, as in `vec4(v.xyz, 1.0)`.
    is_joined: bool,
}

impl<'a> Inlining<'a> {
    pub fn new(
        analysis: &'a Analysis,
        range: Range<InstructionIndex>,
        blocks: &'a [Block],
        phis: &'a [BlockPhis],
        tables: &'a SideTables,
    ) -> Self {
        let (module, values) = (analysis.module(), vec![ValueState::default(); range.length()]);
        let first_function_index =
            analysis.functions().next().map_or(InstructionIndex::ZERO, |(_, section)| section.range.start);
        let mut inlining = Self { analysis, module, range, blocks, phis, tables, first_function_index, values };
        for (block, block_phis) in blocks.iter().zip(phis) {
            inlining.count_uses(block, block_phis);
        }
        for block in blocks {
            inlining.join_components(block);
        }
        let mut epoch = 0;
        for block in blocks.iter().rev() {
            inlining.inline_block(block, &mut epoch);
        }
        inlining.split_long_expressions();
        inlining
    }

    /// The index of the instruction that the one at `instruction_index` is inlined into.
    pub fn get_inline_user(&self, instruction_index: InstructionIndex) -> Option<InstructionIndex> {
        let value = &self.values[instruction_index - self.range.start];
        value.is_inlined.then_some(value.user_index)
    }

    /// Whether the instruction at `instruction_index` is written as a statement in its block.
    pub fn is_statement(&self, instruction_index: InstructionIndex) -> bool {
        self.values[instruction_index - self.range.start].is_statement
    }

    fn find_slot(&self, id: Id) -> Option<usize> {
        let instruction_index = self.module.get_definition(id)?.index;
        self.range.contains(&instruction_index).then(|| instruction_index - self.range.start)
    }

    /// Whether `id` keeps its debug name and so its own line. In a shader the names are the author's, but in a kernel
    /// mostly LLVM's.
    fn keeps_name(&self, definition: Instruction, id: Id) -> bool {
        !self.tables.is_physical
            && !matches!(definition.op(), Op::Load | Op::SampledImage)
            && self.analysis.annotations().get_name(id, None).is_some()
    }

    /// The value that `block` passes to its successor, if it ends in `OpBranch` and the successor has exactly one phi.
    fn get_single_phi_value(&self, block: &Block) -> Option<Id> {
        let target_phis =
            &self.phis[find_block(self.module, self.blocks, get_unconditional_target(self.module, block)?)?];
        target_phis.get_copies(block.label).first().filter(|_| target_phis.phi_count() == 1).map(|copy| copy.value)
    }

    fn count_uses(&mut self, block: &Block, block_phis: &BlockPhis) {
        let phi_value = self.get_single_phi_value(block);
        let (module, blocks) = (self.module, self.blocks);
        for instruction in module.iter_range(block.range.clone()).filter(|instruction| !module.is_debug(*instruction)) {
            // A malformed instruction, or one that uses a value of another function, could make an expression contain
            // itself.
            let mut is_well_formed =
                module.diagnostics().is_empty() || module.walk_operands(instruction, |_| {}).is_none();
            let mut count_use = |id, requires_name: bool| {
                let Some(definition) = module.get_definition(id) else { return };
                if self.range.contains(&definition.index) {
                    let value = &mut self.values[definition.index - self.range.start];
                    (value.use_count, value.user_index) = (value.use_count + 1, instruction.index);
                    value.is_pinned |= requires_name || definition.index >= instruction.index;
                } else {
                    is_well_formed &= definition.index <= self.first_function_index || definition.op() == Op::Function;
                }
            };
            if instruction.op() != Op::Phi {
                visit_uses_in_block(module, instruction, block, phi_value, |id| count_use(id, false));
                self.values[instruction.index - self.range.start].is_pinned |= !is_well_formed;
                continue;
            }
            for &[value, predecessor] in instruction.get_ids_from(3).as_chunks().0 {
                let branches_unconditionally =
                    |predecessor: &Block| get_unconditional_target(module, predecessor) == Some(block.label);
                if block_phis.phi_count() > 1
                    || !find_block(module, blocks, predecessor)
                        .is_some_and(|block_index| branches_unconditionally(&blocks[block_index]))
                {
                    count_use(value, true);
                }
            }
        }
    }

    /// Joins consecutive components of one vector in a constructor into a swizzle, which counts as one use of the
    /// vector.
    fn join_components(&mut self, block: &Block) {
        let module = self.module;
        for construct in module.iter_range(block.range.clone()).filter(|instruction| {
            instruction.op() == Op::CompositeConstruct && get_splat_value(module, *instruction).is_none()
        }) {
            let mut previous_vector = None;
            for &constituent in
                construct.get_ids_from(3).iter().take(4).filter(|_| has_vector_result(module, construct))
            {
                let local_definition = module
                    .get_definition(constituent)
                    .filter(|definition| {
                        block.range.contains(&definition.index) && !self.keeps_name(*definition, constituent)
                    })
                    .filter(|definition| !self.tables.has_attributes(definition.index));
                let slot = local_definition
                    .map(|definition| definition.index - self.range.start)
                    .filter(|slot| self.values[*slot].use_count == 1 && !self.values[*slot].is_pinned);
                let vector = slot
                    .and(local_definition)
                    .and_then(|definition| get_extracted_component(module, definition))
                    .map(|(vector, _)| vector);
                if let Some((slot, vector)) = slot.zip(vector).filter(|(_, vector)| previous_vector == Some(*vector)) {
                    (self.values[slot].is_joined, self.values[slot].is_inlined) = (true, true);
                    self.find_slot(vector).into_iter().for_each(|slot| self.values[slot].use_count -= 1);
                }
                previous_vector = vector;
            }
        }
    }

    /// Iterates `block` in reverse, so that the line of each user is known before its operands are visited.
    fn inline_block(&mut self, block: &Block, epoch: &mut u32) {
        let phi_value = self.get_single_phi_value(block);
        let (module, mut next_statement) = (self.module, None::<Instruction>);
        for instruction in module.iter_range(block.range.clone()).rev() {
            let side_effects = SideEffects::from_instruction(module, instruction);
            if side_effects == SideEffects::Ignored
                || Some(instruction.index) == block.merge_index
                || instruction.op() == Op::Phi
            {
                continue;
            }
            *epoch += u32::from(side_effects == SideEffects::Effectful);
            let state = self.values[instruction.index - self.range.start];
            if state.is_joined {
                continue;
            }
            let use_epoch = state.epoch.filter(|_| state.local_use_count == state.use_count);
            let is_rereadable = |id: Id| {
                module.get_defining_op(id) == Some(Op::Variable)
                    && !self.analysis.annotations().has_decoration(id, None, Decoration::Volatile)
            };
            let is_inlined = match (instruction.result_id(), instruction.op()) {
                (None, _) | (_, Op::Label | Op::Variable | Op::UntypedVariableKHR) => false,
                _ if state.use_count == 0 || state.is_pinned => false,
                _ if is_access_chain(instruction) => true,
                _ if state.use_count > 1 || use_epoch.is_none() => false,
                (_, op)
                    if state.is_repeated && !(op == Op::Load && instruction.get_id(3).is_some_and(is_rereadable)) =>
                {
                    false
                }
                (Some(id), _) if self.keeps_name(instruction, id) => false,
                _ if side_effects == SideEffects::Effectful => next_statement.is_some_and(|next_statement| {
                    next_statement.index == state.user_index
                        && matches!(next_statement.op(), Op::Store | Op::ReturnValue | Op::BranchConditional)
                }),
                _ => side_effects == SideEffects::Pure || use_epoch == Some(*epoch),
            };
            let value = &mut self.values[instruction.index - self.range.start];
            value.is_inlined = is_inlined;
            value.is_statement =
                !is_inlined && instruction.index != block.range.start && Some(instruction.index) != block.branch_index;
            let is_moved = is_inlined && side_effects != SideEffects::Effectful;
            let (use_epoch, is_repeated) =
                if is_moved { (use_epoch, state.is_repeated || state.use_count > 1) } else { (Some(*epoch), false) };
            visit_uses_in_block(module, instruction, block, phi_value, |id| {
                if let Some(slot) = self.find_slot(id).filter(|slot| block.range.contains(&(self.range.start + *slot)))
                {
                    let value = &mut self.values[slot];
                    value.epoch = use_epoch.filter(|_| value.local_use_count == 0 || value.epoch == use_epoch);
                    (value.local_use_count, value.is_repeated) =
                        (value.local_use_count + 1, value.is_repeated || is_repeated);
                }
            });
            next_statement = Some(instruction);
        }
    }

    /// Gives a value its own line if its expression exceeds the size limit. It is then evaluated earlier, which is
    /// safe.
    fn split_long_expressions(&mut self) {
        let (module, mut sizes) = (self.module, vec![0u32; self.values.len()]);
        for (slot, instruction) in module.iter_range(self.range.clone()).enumerate() {
            if self.values[slot].is_inlined && !self.values[slot].is_joined {
                let mut size = 1;
                visit_uses(module, instruction, |id| {
                    size += self.find_slot(id).map_or(0, |operand_slot| sizes[operand_slot])
                });
                self.values[slot].is_inlined =
                    size <= limits::MAX_INLINED_VALUES || get_extracted_component(module, instruction).is_some();
                self.values[slot].is_statement = !self.values[slot].is_inlined;
                sizes[slot] = if self.values[slot].is_inlined { size } else { 0 };
            }
        }
    }

    /// The indices of the instructions that are inlined.
    pub fn into_inlined_indices(self) -> Vec<InstructionIndex> {
        self.range
            .iter()
            .zip(self.values)
            .filter(|(_, value)| value.is_inlined)
            .map(|(instruction_index, _)| instruction_index)
            .collect()
    }
}

/// As `visit_uses`, except that the branch of `block` uses `phi_value`, which it passes to its successor's only phi.
fn visit_uses_in_block(
    module: &Module,
    instruction: Instruction,
    block: &Block,
    phi_value: Option<Id>,
    mut visit: impl FnMut(Id),
) {
    match phi_value.filter(|_| block.branch_index == Some(instruction.index)) {
        Some(value) => visit(value),
        None => visit_uses(module, instruction, visit),
    }
}
