//! Block order and, in shaders, structured control flow. Errors here cascade, so a function gets at most one.

use rspirv::spirv::Op;

use super::dominance::FunctionBody;
use crate::analysis::{Construct, Constructs, Dominators};
use crate::module::BlockIndex;
use crate::validate::context::{InstructionContext, run_rule};
use crate::validate::validator::Validator;
use crate::validate::violation::{RuleResult, require};

pub fn validate_control_flow(validator: &mut Validator, body: &FunctionBody) {
    let initial_diagnostic_count = validator.report.diagnostics.len();
    let constructs = validator.features.has_capability("Shader").then(|| Constructs::new(&body.edges));
    let mut headers_by_merge_block = vec![None; body.blocks.len()];
    let mut run_on_blocks =
        |offset_from_end: usize, rule: &mut dyn FnMut(InstructionContext, BlockIndex) -> RuleResult| {
            for (block_index, block) in body.blocks.iter().enumerate() {
                let block_index = BlockIndex::new(block_index);
                if validator.report.diagnostics.len() == initial_diagnostic_count {
                    let index = block.range.end.saturating_sub(offset_from_end).max(block.range.start);
                    run_rule(validator, validator.module.get_instruction(index), |context| rule(context, block_index));
                }
            }
        };
    // Each rule reports on the block's label, its merge instruction or its terminator, in that order.
    run_on_blocks(usize::MAX, &mut |_, block_index| validate_order(body, block_index));
    if let Some(constructs) = &constructs {
        run_on_blocks(2, &mut |_, block_index| {
            validate_merge(body, &constructs.dominators, &mut headers_by_merge_block, block_index)
        });
        run_on_blocks(1, &mut |context, block_index| validate_branch(context, body, constructs, block_index));
    }
}

fn validate_order(body: &FunctionBody, block_index: BlockIndex) -> RuleResult {
    let Some(dominator) = body.dominators.get_immediate_dominator(block_index) else { return Ok(()) };
    require!(
        dominator < block_index,
        BlockOrder,
        1,
        "this block must come after %{}, which dominates it",
        body.blocks[dominator].label
    );
    Ok(())
}

fn validate_merge(
    body: &FunctionBody,
    structural_dominators: &Dominators,
    headers_by_merge_block: &mut [Option<BlockIndex>],
    block_index: BlockIndex,
) -> RuleResult {
    let Some(header) = body.edges.get_header(block_index) else { return Ok(()) };
    let (merge, get_label) = (header.merge, |block_index: BlockIndex| body.blocks[block_index].label);
    if let Some(other_block_index) = headers_by_merge_block[merge].replace(block_index) {
        require!(
            false,
            Merge,
            1,
            "%{} is already the merge block of %{}",
            get_label(merge),
            get_label(other_block_index)
        );
    }
    require!(merge != block_index, Merge, 1, "a block cannot be its own merge block");
    require!(header.continue_target != Some(merge), Merge, 2, "the merge block and the continue target must differ");
    if !structural_dominators.is_reachable(block_index) {
        return Ok(());
    }
    require!(
        structural_dominators.dominates(block_index, merge),
        Merge,
        1,
        "this header does not dominate its merge block %{}",
        get_label(merge)
    );
    let Some(target) = header.continue_target else { return Ok(()) };
    require!(
        structural_dominators.dominates(block_index, target),
        Merge,
        2,
        "this header does not dominate its continue target %{}",
        get_label(target)
    );
    let sources = body.dominators.get_predecessors(block_index).iter().copied();
    let back_edges = Vec::from_iter(sources.filter(|source| structural_dominators.dominates(block_index, *source)));
    require!(
        back_edges.len() == 1,
        BackEdge,
        0,
        "a loop must have exactly 1 back edge, but this loop has {}",
        back_edges.len()
    );
    require!(
        structural_dominators.dominates(target, back_edges[0]),
        BackEdge,
        2,
        "the continue target does not dominate the back-edge block %{}",
        get_label(back_edges[0])
    );
    Ok(())
}

fn validate_branch(
    context: InstructionContext,
    body: &FunctionBody,
    constructs: &Constructs,
    block_index: BlockIndex,
) -> RuleResult {
    if !constructs.dominators.is_reachable(block_index) {
        return Ok(());
    }
    let (construct, get_label) =
        (constructs.get_innermost(block_index), |block_index: BlockIndex| body.blocks[block_index].label);
    let (loop_header, switch_header) = constructs.get_break_headers(block_index);
    let get_merge_block = |header: Option<BlockIndex>| Some(body.edges.get_header(header?)?.merge);
    let continue_target = loop_header.and_then(|header| body.edges.get_header(header)?.continue_target);
    let mut forward_target = None;
    for edge in body.edges.get_outgoing(block_index).iter().filter(|edge| edge.kind.is_branch()) {
        let (target, word_offset) = (edge.target, edge.word_offset as usize);
        if constructs.dominators.dominates(target, block_index) {
            let is_loop = body.edges.get_header(target).is_some_and(|header| header.continue_target.is_some());
            require!(
                is_loop,
                BackEdge,
                word_offset,
                "this back edge targets %{}, which is not a loop header",
                get_label(target)
            );
            continue;
        }
        let exits = [
            get_merge_block(construct.map(|enclosing| enclosing.header)),
            get_merge_block(loop_header),
            get_merge_block(switch_header),
            continue_target,
        ];
        let is_case =
            |header| header != block_index && body.dominators.get_predecessors(target).binary_search(&header).is_ok();
        if exits.contains(&Some(target)) || switch_header.is_some_and(is_case) {
            continue;
        }
        let Some(Construct { header, .. }) =
            construct.or(constructs.get_enclosing(target)).filter(|_| constructs.get_enclosing(target) != construct)
        else {
            let is_selection_header =
                body.edges.get_header(block_index).is_some_and(|header| header.continue_target.is_none());
            let is_divergent =
                forward_target.replace(target).is_some_and(|other_block_index| other_block_index != target);
            require!(
                is_selection_header || !is_divergent,
                Selection,
                0,
                "a branch with two targets inside its construct requires an OpSelectionMerge before it"
            );
            continue;
        };
        require!(
            false,
            ConstructExit,
            word_offset,
            "this branch exits the construct of %{} to %{}, which is not its merge block, a break or a continue",
            get_label(header),
            get_label(target)
        );
    }
    require!(
        context.op() != Op::Switch || body.edges.get_header(block_index).is_some(),
        Selection,
        0,
        "OpSwitch requires an OpSelectionMerge before it"
    );
    Ok(())
}
