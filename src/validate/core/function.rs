//! Functions: their type, parameters and blocks, and calls, returns and branches.

use rspirv::spirv::{Decoration, Op, StorageClass};

use super::sections::is_non_semantic;
use crate::analysis::{Section, Type, visit_labels};
use crate::module::{Id, IndexRange, InstructionIndex};
use crate::validate::context::{InstructionContext, run_rule};
use crate::validate::types::{TypeConstraint, TypeKind};
use crate::validate::validator::Validator;
use crate::validate::violation::{RuleError, RuleResult, or_skip, require};

#[derive(Clone, Copy, PartialEq)]
enum FunctionState {
    Parameters,
    Variables,
    Phis,
    Block,
    /// After a merge instruction, whose index this holds.
    BeforeBranch(InstructionIndex),
    BetweenBlocks,
}

/// Returns whether the function in `section` consists of terminated blocks that branch only to each other.
pub fn validate_block_layout(validator: &mut Validator, section: &Section) -> bool {
    let module = validator.module;
    let (mut state, mut is_well_formed) = (FunctionState::Parameters, true);
    for instruction in module.iter_range(section.range.start + 1..section.range.end) {
        let op = instruction.op();
        if instruction.opcode.is_none() || validator.is_reported(instruction.index) {
            is_well_formed &= instruction.opcode.is_some() && !is_structural(op) && !validator.has_undecoded_words;
        }
        if matches!(op, Op::Line | Op::NoLine) || state != FunctionState::Block && is_non_semantic(module, instruction)
        {
            continue;
        }
        if (state != FunctionState::Block || is_structural(op)) && is_well_formed {
            let reported_count = validator.reported_indices.len();
            run_rule(validator, instruction, |context| validate_placement(context, state, section));
            is_well_formed = validator.reported_indices.len() == reported_count
                || matches!(op, Op::Variable | Op::Phi) && state == FunctionState::Block;
        }
        state = match (op, state) {
            (Op::FunctionParameter, _)
            | (Op::Variable | Op::UntypedVariableKHR, FunctionState::Variables)
            | (Op::Phi, FunctionState::Phis) => state,
            (Op::Label, FunctionState::Parameters) => FunctionState::Variables,
            (Op::Label, _) => FunctionState::Phis,
            (Op::SelectionMerge | Op::LoopMerge, _) => FunctionState::BeforeBranch(instruction.index),
            _ if instruction.is_terminator() => FunctionState::BetweenBlocks,
            _ => FunctionState::Block,
        };
    }
    let last = module.get_instruction(section.range.end - 1);
    if last.op() != Op::FunctionEnd && is_well_formed && !validator.has_undecoded_words {
        run_rule(validator, module.get_instruction(section.range.start), |_| {
            require!(false, Function, 0, "the function has no OpFunctionEnd before the next one starts");
            Ok(())
        });
    }
    is_well_formed && last.op() == Op::FunctionEnd
}

#[inline]
fn is_structural(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Label
            | FunctionEnd
            | FunctionParameter
            | Variable
            | Phi
            | SelectionMerge
            | LoopMerge
            | Branch
            | BranchConditional
            | Switch
    )
}

fn validate_placement(context: InstructionContext, state: FunctionState, section: &Section) -> RuleResult {
    let (op, name) = (context.op(), context.opcode_name());
    match (op, state) {
        (_, FunctionState::BeforeBranch(merge_index)) => {
            let is_loop = context.validator.module.get_instruction(merge_index).op() == Op::LoopMerge;
            let (other_branch, expected) = if is_loop { (Op::Branch, "OpBranch") } else { (Op::Switch, "OpSwitch") };
            require!(
                op == Op::BranchConditional || op == other_branch,
                Merge,
                0,
                "the merge instruction must be followed by OpBranchConditional or {expected}, not {name}"
            );
        }
        (Op::FunctionParameter, _) => require!(
            state == FunctionState::Parameters,
            Function,
            0,
            "a parameter must come right after OpFunction or another parameter"
        ),
        (Op::Label | Op::FunctionEnd, _) => {
            require!(
                matches!(state, FunctionState::Parameters | FunctionState::BetweenBlocks),
                Block,
                0,
                "the block before this {name} has no terminator"
            );
        }
        (_, FunctionState::Parameters | FunctionState::BetweenBlocks) => {
            require!(false, Block, 0, "{name} is outside any block; an OpLabel must come first")
        }
        (Op::Variable, _) => {
            require!(
                state == FunctionState::Variables,
                Variable,
                0,
                "variables must come first in a function's entry block"
            )
        }
        (Op::Phi, _) => {
            require!(
                state == FunctionState::Phis,
                Phi,
                0,
                "OpPhi must come first in a block, and cannot be in the entry block"
            )
        }
        _ => {}
    }
    let mut rule_result = Ok(());
    visit_labels(context.validator.module, context.instruction, |_, _, word_offset| {
        if rule_result.is_ok() {
            rule_result = validate_target(context, word_offset, section);
        }
    });
    rule_result
}

fn validate_target(context: InstructionContext, word_offset: usize, section: &Section) -> RuleResult {
    let label = context.expect_defined_by(word_offset, &[Op::Label], "a label")?;
    require!(
        section.range.contains(&label.index),
        IdScope,
        word_offset,
        "%{} is a block of another function",
        context.get_word(word_offset)?
    );
    let entry = section.get_control_flow(context.validator.module).blocks.first();
    require!(
        entry.is_none_or(|entry| entry.range.start != label.index),
        Block,
        word_offset,
        "a function's entry block cannot be a target"
    );
    Ok(())
}

pub fn validate_function_instruction(context: InstructionContext, section: &Section) -> RuleResult {
    let get_return_type = || {
        or_skip(section.function_id().and_then(|function| context.get_valid_definition(function).ok()?.result_type()))
    };
    match context.op() {
        Op::Function => validate_signature(context, section),
        Op::FunctionCall => validate_call(context),
        Op::Return => {
            let return_type = context.get_type(get_return_type()?)?;
            require!(
                return_type.kind == TypeKind::Void,
                Return,
                0,
                "the function must return a value of type {}",
                context.format_type(return_type.id)
            );
            Ok(())
        }
        Op::ReturnValue => context.expect_type_id(1, get_return_type()?, "the function's return type").map(drop),
        Op::BranchConditional => {
            require!(
                matches!(context.word_count(), 4 | 6),
                OperandCount,
                0,
                "OpBranchConditional must have 0 or 2 branch weights"
            );
            require!(
                context.get_word(2)? != context.get_word(3)? || context.validator.features.minor_version < 6,
                Selection,
                3,
                "from SPIR-V 1.6 on, the two targets must differ"
            );
            context.expect_type(1, TypeConstraint::BOOL).map(drop)
        }
        Op::Switch => context.expect_type(1, TypeConstraint::INT).map(drop),
        _ => Ok(()),
    }
}

/// Returns the return type and the parameter types of the function type `type_id`.
fn get_signature<'a>(context: InstructionContext<'_, 'a>, type_id: Id) -> RuleResult<(Id, &'a [Id])> {
    match context.get_declaration(type_id)? {
        Type::Function { return_type, parameter_types } => Ok((return_type, parameter_types)),
        _ => Err(RuleError::Skipped),
    }
}

fn validate_signature(context: InstructionContext, section: &Section) -> RuleResult {
    let module = context.validator.module;
    context.expect_defined_by(4, &[Op::TypeFunction], "a function type")?;
    let (return_type, parameter_types) = get_signature(context, context.get_id(4)?)?;
    context.expect_type_id(1, return_type, "the return type of the function type")?;
    let mut preamble = section.range.iter().take(parameter_types.len() + 3);
    if preamble.any(|index| context.validator.is_reported(index)) {
        return Err(RuleError::Skipped);
    }
    let (id, parameters) = (context.get_id(2)?, Vec::from_iter(module.iter_parameters(context.get_id(2)?)));
    if section.get_control_flow(module).blocks.is_empty() {
        let is_imported =
            context.validator.analysis.annotations().has_decoration(id, None, Decoration::LinkageAttributes);
        let is_well_formed = module.get_instruction(section.range.end - 1).op() == Op::FunctionEnd
            && section.range.length() == parameters.len() + 2;
        require!(
            is_imported || !is_well_formed,
            Linkage,
            2,
            "a function without blocks must be imported with LinkageAttributes"
        );
        return Ok(());
    }
    let (count, expected_count) = (parameters.len(), parameter_types.len());
    require!(
        count <= expected_count,
        Function,
        4,
        "the function has {count} parameters, but its type has {expected_count}"
    );
    for (parameter, expected) in parameters.into_iter().zip(parameter_types) {
        let (actual, expected) =
            (context.get_type(or_skip(module.get_type_id(parameter))?), context.get_type(*expected)?.id);
        require!(
            actual.is_ok_and(|actual| actual.id == expected),
            Function,
            4,
            "parameter %{parameter} must have type {}, as in the function type",
            context.format_type(expected)
        );
    }
    require!(
        count == expected_count,
        MissingParameter,
        4,
        "the function has only {count} of the {expected_count} parameters of its type"
    );
    Ok(())
}

fn validate_call(context: InstructionContext) -> RuleResult {
    use StorageClass::*;
    let function = context.expect_defined_by(3, &[Op::Function], "a function")?;
    let (return_type, parameter_types) = get_signature(context, or_skip(function.get_id(4))?)?;
    context.expect_type_id(1, return_type, "the type that the function returns")?;
    require!(
        context.word_count() == 4 + parameter_types.len(),
        Call,
        3,
        "there are {} arguments, but %{} takes {}",
        context.word_count() - 4,
        context.get_word(3)?,
        parameter_types.len()
    );
    for (word_offset, expected) in (4..).zip(parameter_types) {
        let argument = context.expect_type_id(word_offset, *expected, "the parameter's type")?;
        if argument.kind == TypeKind::Pointer
            && !context.has_capability("Addresses")
            && !context.has_capability("VariablePointersStorageBuffer")
            && !context.has_capability("PhysicalStorageBufferAddresses")
        {
            let is_access_chain =
                matches!(context.get_operand_definition(word_offset)?.op(), Op::AccessChain | Op::InBoundsAccessChain);
            require!(
                !is_access_chain || argument.storage_class() == UniformConstant as u32,
                LogicalPointer,
                word_offset,
                "a pointer argument must be a variable or a parameter, not an access chain"
            );
        }
    }
    Ok(())
}
