//! The targets of decorations, and repeated or missing decorations.

use hashbrown::HashSet;
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};

use crate::analysis::Type;
use crate::grammar::{Class, FIRST_EXTENSION_VALUE, tables};
use crate::module::{Id, Instruction};
use crate::validate::Rule;
use crate::validate::context::{InstructionContext, run_rule};
use crate::validate::types::TypeKind;
use crate::validate::validator::Validator;
use crate::validate::violation::{RuleResult, ViolationDetails, fail_rule, or_skip, require};

pub fn validate_decorations(validator: &mut Validator<'_>) {
    let (mut seen, mut visited_types) = (HashSet::new(), HashSet::new());
    for instruction in validator.analysis.global_instructions() {
        match instruction.op() {
            Op::Decorate | Op::DecorateId | Op::DecorateString => run_rule(validator, instruction, |context| {
                validate_target(context).and_then(|()| validate_not_repeated(context, None, &mut seen))
            }),
            Op::MemberDecorate | Op::MemberDecorateString => run_rule(validator, instruction, |context| {
                validate_member_index(context, 1).and_then(|()| validate_member_decoration(context))?;
                validate_not_repeated(context, Some(context.get_word(2)?), &mut seen)
            }),
            Op::GroupDecorate | Op::GroupMemberDecorate => run_rule(validator, instruction, |context| {
                context.expect_defined_by(1, &[Op::DecorationGroup], "a decoration group").map(drop)
            }),
            _ => {}
        }
    }
    // A decoration on the wrong target is also missing from the right one, which must not be reported again.
    let has_earlier_errors = validator.has_undecoded_words
        || validator
            .reported_indices
            .iter()
            .any(|index| validator.module.get_instruction(*index).class() == Class::Annotation);
    for instruction in validator.analysis.global_instructions().filter(|_| !has_earlier_errors) {
        match instruction.op() {
            Op::TypeStruct => run_rule(validator, instruction, validate_built_in_members),
            Op::Variable => _ = validate_layout(validator, instruction, &mut visited_types),
            _ => {}
        }
    }
}

/// Requires a struct type at `word_offset`, and the index of one of its members in the next word.
pub fn validate_member_index(context: InstructionContext, word_offset: usize) -> RuleResult {
    let (struct_type, member) = (
        context.expect_defined_by(word_offset, &[Op::TypeStruct], "a struct type")?,
        context.get_word(word_offset + 1)?,
    );
    let count = struct_type.words.len() - 2;
    if member as usize >= count && !context.validator.is_continued(struct_type) {
        let message = format_args!("there is no member {member}: %{} has {count}", context.get_word(word_offset)?);
        return fail_rule(Rule::Index, word_offset + 1, message);
    }
    Ok(())
}

fn validate_target(context: InstructionContext) -> RuleResult {
    use Decoration::*;
    let (target, decoration) =
        (context.get_operand_definition(1)?, or_skip(Decoration::from_u32(context.get_word(2)?))?);
    let (op, id) = (target.op(), context.get_id(1)?);
    let is_variable = matches!(op, Op::Variable | Op::UntypedVariableKHR);
    let is_object = is_variable
        || matches!(op, Op::FunctionParameter | Op::RawAccessChainNV)
        || target.is_from_extension() && target.class() != Class::Type;
    let (is_valid_target, expected) = match decoration {
        _ if op == Op::DecorationGroup => (true, ""),
        RowMajor | ColMajor | MatrixStride => (false, "a member of a struct"),
        SpecId => (target.is_scalar_spec_constant() || target.is_from_extension(), "a scalar specialization constant"),
        Block | BufferBlock | GLSLShared | GLSLPacked | CPacked => (op == Op::TypeStruct, "a struct type"),
        ArrayStride => (
            target.class() == Class::Type
                && !matches!(
                    op,
                    Op::TypeInt
                        | Op::TypeFloat
                        | Op::TypeVector
                        | Op::TypeMatrix
                        | Op::TypeStruct
                        | Op::TypeVoid
                        | Op::TypeBool
                        | Op::TypeFunction
                        | Op::TypeImage
                ),
            "an array or pointer type",
        ),
        BuiltIn if context.get_word(3)? == self::BuiltIn::WorkgroupSize as u32 && context.has_capability("Shader") => {
            (target.class() == Class::Constant, "a constant")
        }
        BuiltIn | Invariant | Constant | Location | Index | Binding | DescriptorSet | InputAttachmentIndex => {
            (is_variable, "a variable")
        }
        NoPerspective | Flat | Patch | Centroid | Sample | Restrict | Aliased | Volatile | Coherent | NonWritable
        | NonReadable | XfbBuffer | XfbStride | Component | Stream | RestrictPointer | AliasedPointer => {
            (is_object, "a variable or a parameter")
        }
        RelaxedPrecision => (target.class() != Class::Type, "something other than a type"),
        _ => (true, ""),
    };
    require!(
        is_valid_target,
        DecorationTarget,
        1,
        "{decoration:?} applies to {expected}, but %{id} is an {}",
        target.opcode.map_or("", |opcode| opcode.name)
    );
    Ok(())
}

fn validate_member_decoration(context: InstructionContext) -> RuleResult {
    use Decoration::*;
    let decoration = or_skip(Decoration::from_u32(context.get_word(3)?))?;
    let is_invalid_on_member = matches!(
        decoration,
        SpecId
            | Block
            | BufferBlock
            | ArrayStride
            | GLSLShared
            | GLSLPacked
            | CPacked
            | Aliased
            | Constant
            | Uniform
            | Index
            | Binding
            | DescriptorSet
            | FuncParamAttr
            | LinkageAttributes
            | NoContraction
            | InputAttachmentIndex
    );
    require!(!is_invalid_on_member, DecorationTarget, 3, "{decoration:?} does not apply to a member");
    Ok(())
}

fn validate_not_repeated(
    context: InstructionContext,
    member: Option<u32>,
    seen: &mut HashSet<(Id, Option<u32>, u32)>,
) -> RuleResult {
    let word_offset = 2 + usize::from(member.is_some());
    let (id, number) = (context.get_id(1)?, context.get_word(word_offset)?);
    // `annotations` includes later decorations and those of groups, but has a size limit, which `seen` does not.
    let annotations = context.validator.analysis.annotations();
    let exclusive_pairs = [[Decoration::Block, Decoration::BufferBlock], [Decoration::ColMajor, Decoration::RowMajor]];
    for [first, second] in exclusive_pairs {
        let was_seen = |decoration: Decoration| seen.contains(&(id, member, decoration as u32));
        let has_both = number == first as u32 && was_seen(second)
            || number == second as u32 && (was_seen(first) || annotations.has_decoration(id, member, first));
        require!(!has_both, RepeatedDecoration, word_offset, "%{id} cannot have both {first:?} and {second:?}");
    }
    let may_repeat = number >= FIRST_EXTENSION_VALUE && context.op() != Op::Decorate
        || number >= 5600
        || number == Decoration::FuncParamAttr as u32;
    require!(
        may_repeat || seen.insert((id, member, number)),
        RepeatedDecoration,
        word_offset,
        "%{id} already has {}{}",
        tables::Decoration.format_value(number),
        member.map_or(String::new(), |member| format!(" on member {member}"))
    );
    Ok(())
}

fn validate_built_in_members(context: InstructionContext) -> RuleResult {
    let id = context.get_id(1)?;
    let is_built_in = |member: usize| {
        context.validator.analysis.annotations().has_decoration(id, Some(member as u32), Decoration::BuiltIn)
    };
    let member_without_built_in = (1..context.word_count() - 2)
        .find(|member| is_built_in(*member) != is_built_in(0))
        .map(|member| if is_built_in(0) { member } else { 0 });
    require!(
        member_without_built_in.is_none(),
        BuiltInMembers,
        2 + member_without_built_in.unwrap_or(0),
        "member {} requires BuiltIn, because another member has it",
        member_without_built_in.unwrap_or(0)
    );
    Ok(())
}

/// Requires an explicit layout on every struct and array in the buffer `variable`.
fn validate_layout<'a>(
    validator: &mut Validator<'a>,
    variable: Instruction<'a>,
    visited_types: &mut HashSet<Id>,
) -> Option<()> {
    use StorageClass::*;
    StorageClass::from_u32(*variable.words.get(3)?)
        .filter(|class| matches!(class, Uniform | StorageBuffer | PushConstant))?;
    let (annotations, mut block) =
        (validator.analysis.annotations(), validator.types.get(validator.types.get(variable.result_type()?).inner_id));
    if matches!(block.kind, TypeKind::Array | TypeKind::RuntimeArray) {
        block = validator.types.get(block.inner_id);
    }
    let is_block = [Decoration::Block, Decoration::BufferBlock]
        .into_iter()
        .any(|kind| annotations.has_decoration(block.id, None, kind));
    let mut worklist = Vec::from_iter((is_block && validator.features.has_capability("Shader")).then_some(block));
    while let Some(aggregate) = worklist.pop() {
        if !matches!(aggregate.kind, TypeKind::Struct | TypeKind::Array | TypeKind::RuntimeArray)
            || !visited_types.insert(aggregate.id)
        {
            continue;
        }
        let members = match Type::from_id(validator.module, aggregate.id) {
            Some(Type::Struct { member_types }) => member_types,
            _ => &[],
        };
        worklist
            .extend(members.iter().chain([&aggregate.inner_id]).map(|member_type| validator.types.get(*member_type)));
        run_rule(validator, validator.module.get_definition(aggregate.id)?, |context| {
            require!(
                aggregate.kind == TypeKind::Struct
                    || annotations.has_decoration(aggregate.id, None, Decoration::ArrayStride),
                ExplicitLayout,
                1,
                "an array in a buffer requires an ArrayStride"
            );
            (0..members.len())
                .try_for_each(|member| validate_member_layout(context, member))
                .with_root_cause(aggregate.id)
        });
    }
    Some(())
}

fn validate_member_layout(context: InstructionContext, member: usize) -> RuleResult {
    let (id, word_offset) = (context.get_id(1)?, 2 + member);
    let has_decoration =
        |decoration| context.validator.analysis.annotations().has_decoration(id, Some(member as u32), decoration);
    require!(
        has_decoration(Decoration::Offset) || has_decoration(Decoration::OffsetIdEXT),
        ExplicitLayout,
        word_offset,
        "member {member} is in a buffer, so it requires an Offset"
    );
    let mut member_type = context.get_type_operand(word_offset)?;
    for _ in 0..crate::limits::MAX_DESCRIPTION_DEPTH {
        if matches!(member_type.kind, TypeKind::Array | TypeKind::RuntimeArray) {
            member_type = context.get_type(member_type.inner_id)?;
        }
    }
    if member_type.kind == TypeKind::Matrix {
        require!(
            has_decoration(Decoration::MatrixStride),
            ExplicitLayout,
            word_offset,
            "member {member} is a matrix in a buffer, so it requires a MatrixStride"
        );
        require!(
            has_decoration(Decoration::RowMajor) || has_decoration(Decoration::ColMajor),
            ExplicitLayout,
            word_offset,
            "member {member} is a matrix in a buffer, so it requires RowMajor or ColMajor"
        );
    }
    Ok(())
}
