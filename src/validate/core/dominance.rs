//! The scope and dominance of uses, and `OpPhi`.

use std::cell::Cell;

use rspirv::spirv::Op;

use crate::analysis::{Block, Dominators, Edges, Section};
use crate::module::{BlockIndex, IndexRange, Instruction, InstructionIndex, Module};
use crate::validate::Rule;
use crate::validate::context::{InstructionContext, SAME_AS_RESULT};
use crate::validate::violation::{RuleResult, ViolationDetails, fail_rule, or_skip, require};

/// The CFG and dominator tree of a function whose blocks are well-formed.
pub struct FunctionBody<'a> {
    pub blocks: &'a [Block],
    pub edges: Edges,
    pub dominators: Dominators,
    start: InstructionIndex,
    /// The block index of each instruction from `start` on. Parameters belong to the entry block.
    block_indices: Vec<BlockIndex>,
    /// For each block, the index of the last phi that listed it as a parent.
    last_phi_indices: Vec<Cell<InstructionIndex>>,
}

impl<'a> FunctionBody<'a> {
    pub fn new(module: &Module, section: &'a Section) -> Option<Self> {
        let control_flow = section.get_control_flow(module);
        let (edges, start) = (Edges::new(module, control_flow), section.range.start);
        let mut block_indices = vec![BlockIndex::ZERO; section.range.length()];
        for (block_index, block) in control_flow.blocks.iter().enumerate() {
            block_indices[block.range.start - start..block.range.end - start].fill(BlockIndex::new(block_index));
        }
        let dominators = Dominators::new(control_flow.blocks.len(), |block_index| edges.get_successors(block_index));
        let last_phi_indices = vec![Cell::new(InstructionIndex::MAX); control_flow.blocks.len()];
        (!control_flow.blocks.is_empty()).then_some(Self {
            blocks: &control_flow.blocks,
            edges,
            dominators,
            start,
            block_indices,
            last_phi_indices,
        })
    }

    #[inline]
    pub fn get_block_index(&self, index: InstructionIndex) -> Option<BlockIndex> {
        self.block_indices.get(index.get().checked_sub(self.start.get())?).copied()
    }
}

#[inline]
pub fn validate_use(
    context: InstructionContext,
    section: &Section,
    body: Option<&FunctionBody>,
    definition: Instruction,
    word_offset: usize,
) -> RuleResult {
    if matches!(definition.op(), Op::Function | Op::Label) || context.op() == Op::FunctionEnd {
        return Ok(());
    }
    let id = context.get_id(word_offset)?;
    if !section.range.contains(&definition.index) {
        let is_global = context.validator.first_function_index > definition.index
            || context.validator.analysis.logical_layout().get_section(definition.index).function_id().is_none();
        if !is_global && context.op() != Op::ExtInst {
            return fail_rule(Rule::IdScope, word_offset, format_args!("%{id} belongs to another function"))
                .with_root_cause(id)
                .with_definition(id, definition.index);
        }
        return Ok(());
    }
    let Some(body) = body.filter(|_| context.op() != Op::Phi) else { return Ok(()) };
    let (definition_block, use_block) =
        (or_skip(body.get_block_index(definition.index))?, or_skip(body.get_block_index(context.instruction.index))?);
    if definition_block == use_block {
        return Ok(());
    }
    require!(
        definition.op() != Op::SampledImage || context.op() == Op::ExtInst,
        Image,
        word_offset,
        "the sampled image %{id} can be used only in the block that defines it"
    );
    validate_dominates(context, body, word_offset, definition_block, use_block)
}

fn validate_dominates(
    context: InstructionContext,
    body: &FunctionBody,
    word_offset: usize,
    definition_block: BlockIndex,
    use_block: BlockIndex,
) -> RuleResult {
    if body.dominators.dominates(definition_block, use_block) || !body.dominators.is_reachable(use_block) {
        return Ok(());
    }
    let (id, [definition_block, use_block]) = (
        context.get_word(word_offset)?,
        [definition_block, use_block].map(|block_index| body.blocks[block_index].label),
    );
    fail_rule(
        Rule::Dominance,
        word_offset,
        format_args!("%{id} is defined in block %{definition_block}, which does not dominate block %{use_block}"),
    )
    .with_root_cause(id)
}

pub fn validate_phi(context: InstructionContext, body: Option<&FunctionBody>) -> RuleResult {
    let result = context.result_type()?;
    super::memory::validate_pointer_selection(context, result)?;
    for word_offset in (3..context.word_count()).step_by(2) {
        context.expect_defined_by(word_offset + 1, &[Op::Label], "a label")?;
        context.expect_type_id(word_offset, result.id, SAME_AS_RESULT)?;
    }
    let body = or_skip(body)?;
    let block_index = or_skip(body.get_block_index(context.instruction.index))?;
    let parents = body.dominators.get_predecessors(block_index);
    let phi_index = context.instruction.index;
    for word_offset in (4..context.word_count()).step_by(2) {
        let (id, parent) =
            (context.get_word(word_offset)?, body.get_block_index(context.get_operand_definition(word_offset)?.index));
        let Some(parent) = parent.filter(|parent| parents.binary_search(parent).is_ok()) else {
            return fail_rule(Rule::Phi, word_offset, format_args!("%{id} does not branch to this block"))
                .with_root_cause(body.blocks[block_index].label);
        };
        require!(
            body.last_phi_indices[parent].replace(phi_index) != phi_index,
            Phi,
            word_offset,
            "%{id} is listed twice as a parent block"
        );
        if let Some(definition_block) = body.get_block_index(context.get_operand_definition(word_offset - 1)?.index) {
            validate_dominates(context, body, word_offset - 1, definition_block, parent)?;
        }
    }
    let missing_parent = parents.iter().find(|parent| body.last_phi_indices[**parent].get() != phi_index);
    match missing_parent.map(|parent| body.blocks[*parent].label) {
        Some(parent) => {
            fail_rule(Rule::Phi, 0, format_args!("there is no value for %{parent}, which branches to this block"))
                .with_root_cause(body.blocks[block_index].label)
        }
        None => Ok(()),
    }
}
