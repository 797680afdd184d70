//! Variables, loads, stores and access chains.

use rspirv::spirv::{MemoryAccess, Op, StorageClass};

use super::composite::get_constituent_type;
use crate::analysis::Section;
use crate::grammar::{Class, tables};
use crate::validate::Rule;
use crate::validate::context::InstructionContext;
use crate::validate::types::{TypeConstraint, TypeInfo, TypeKind};
use crate::validate::violation::{RuleResult, ViolationDetails, fail_rule, require};

const SAME_AS_POINTEE: &str = "the pointee type";

#[inline]
pub fn validate_memory_instruction(context: InstructionContext, section: &Section) -> RuleResult {
    match context.op() {
        Op::Variable => validate_variable(context, section),
        Op::Load => {
            let source = expect_pointer(context, 3)?;
            context.expect_type_id(1, source.inner_id, SAME_AS_POINTEE).with_root_cause(context.get_id(3)?)?;
            validate_alignment(context, source, 4)
        }
        Op::Store => {
            let target = expect_writable_pointer(context, 1)?;
            context.expect_type_id(2, target.inner_id, SAME_AS_POINTEE).with_root_cause(context.get_id(1)?)?;
            validate_alignment(context, target, 3)
        }
        Op::CopyMemory => {
            let (target, source) = (expect_pointer(context, 1)?, expect_pointer(context, 2)?);
            if source.inner_id == target.inner_id {
                Ok(())
            } else {
                context.fail_type(2, source, &format!("a pointer to {}", context.format_type(target.inner_id)))
            }
        }
        _ => {
            context.expect_type(1, TypeConstraint::UINT_OR_VECTOR.with_count(1))?;
            let struct_type = context.get_type(expect_pointer(context, 3)?.inner_id)?;
            let last = context.get_member_types(struct_type).last().map(|last| context.get_type(*last)).transpose()?;
            let is_array = last.is_some_and(|last| last.kind == TypeKind::RuntimeArray)
                && context.get_word(4)? == struct_type.count - 1;
            require!(is_array, Index, 4, "this must be the last member of a struct, and a runtime array");
            Ok(())
        }
    }
}

#[inline]
fn expect_pointer(context: InstructionContext, word_offset: usize) -> RuleResult<TypeInfo> {
    context.expect_type_kind(word_offset, TypeKind::Pointer)
}

#[inline]
fn validate_alignment(context: InstructionContext, pointer: TypeInfo, mask_index: usize) -> RuleResult {
    if context.get_word(mask_index).is_ok_and(|mask| mask & MemoryAccess::ALIGNED.bits() != 0) {
        require!(
            context.get_word(mask_index + 1)?.is_power_of_two(),
            Alignment,
            mask_index + 1,
            "the alignment {} is not a power of two",
            context.get_word(mask_index + 1)?
        );
    } else {
        require!(
            pointer.storage_class() != StorageClass::PhysicalStorageBuffer as u32,
            Alignment,
            0,
            "an access to a physical storage buffer requires Aligned"
        );
    }
    Ok(())
}

fn expect_writable_pointer(context: InstructionContext, word_offset: usize) -> RuleResult<TypeInfo> {
    use StorageClass::*;
    let target = expect_pointer(context, word_offset)?;
    if matches!(
        StorageClass::from_u32(target.storage_class()),
        Some(UniformConstant | Input | PushConstant | ShaderRecordBufferKHR)
    ) {
        let message = format_args!(
            "{} points to {} storage, which is read-only",
            context.format_operand(word_offset),
            format_storage_class(target.storage_class())
        );
        return fail_rule(Rule::StorageClass, word_offset, message).with_root_cause(context.get_id(word_offset)?);
    }
    Ok(target)
}

fn format_storage_class(storage_class: u32) -> String {
    tables::StorageClass.format_value(storage_class)
}

fn validate_variable(context: InstructionContext, section: &Section) -> RuleResult {
    let (result, storage_class) = (expect_pointer(context, 1)?, context.get_word(3)?);
    require!(
        storage_class == result.storage_class(),
        StorageClass,
        3,
        "the storage class is {}, but that of the result type is {}",
        format_storage_class(storage_class),
        format_storage_class(result.storage_class())
    );
    match section.function_id() {
        Some(_) => require!(
            storage_class == StorageClass::Function as u32,
            Variable,
            3,
            "a variable in a function must have Function storage"
        ),
        None => require!(
            storage_class != StorageClass::Function as u32,
            Variable,
            3,
            "a variable with Function storage must be in a function"
        ),
    }
    let is_forbidden = matches!(
        StorageClass::from_u32(storage_class),
        Some(StorageClass::Generic | StorageClass::PhysicalStorageBuffer)
    );
    require!(!is_forbidden, Variable, 3, "no variable can have {} storage", format_storage_class(storage_class));
    if context.word_count() > 4 {
        let initializer = context.get_operand_definition(4)?;
        let is_global = matches!(initializer.op(), Op::Variable | Op::UntypedVariableKHR)
            && initializer.words.get(3) != Some(&(StorageClass::Function as u32));
        require!(
            initializer.class() == Class::Constant || is_global || initializer.is_from_extension(),
            Variable,
            4,
            "an initializer must be a constant or a global variable"
        );
        context.expect_type_id(4, result.inner_id, "the variable's data type")?;
    }
    let pointee = context.get_type(result.inner_id)?;
    let is_logical = pointee.kind == TypeKind::Pointer && is_logical_pointer(context, pointee);
    require!(
        !is_logical || context.has_capability("VariablePointersStorageBuffer"),
        LogicalPointer,
        1,
        "without variable pointers, a variable cannot hold a logical pointer"
    );
    Ok(())
}

fn is_logical_pointer(context: InstructionContext, pointer: TypeInfo) -> bool {
    !context.has_capability("Addresses") && pointer.storage_class() != StorageClass::PhysicalStorageBuffer as u32
}

/// Validates `result`, the result type of an `OpSelect` or `OpPhi`.
pub fn validate_pointer_selection(context: InstructionContext, result: TypeInfo) -> RuleResult {
    let is_logical = result.kind == TypeKind::Pointer && is_logical_pointer(context, result);
    require!(
        !is_logical || context.has_capability("VariablePointersStorageBuffer"),
        LogicalPointer,
        1,
        "without variable pointers, {} cannot produce a logical pointer",
        context.opcode_name()
    );
    Ok(())
}

#[inline]
pub fn validate_access_chain(context: InstructionContext) -> RuleResult {
    let (result, base) = (expect_pointer(context, 1)?, expect_pointer(context, 3)?);
    if result.storage_class() != base.storage_class() {
        let message = format_args!(
            "the result points to {} storage, but the base to {}",
            format_storage_class(result.storage_class()),
            format_storage_class(base.storage_class())
        );
        return fail_rule(Rule::StorageClass, 1, message).with_root_cause(context.get_id(3)?);
    }
    let has_element = matches!(context.op(), Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
    if has_element {
        context.expect_type(4, TypeConstraint::INT)?;
    }
    let mut current_type = base.inner_id;
    for word_offset in 4 + usize::from(has_element)..context.word_count() {
        let composite_type = context.get_type(current_type)?;
        context.expect_type(word_offset, TypeConstraint::INT)?;
        // Only a struct's index must be in range.
        let index = context
            .validator
            .analysis
            .get_constant_integer(context.get_id(word_offset)?)
            .filter(|_| composite_type.kind == TypeKind::Struct);
        require!(
            index.is_some() || composite_type.kind != TypeKind::Struct,
            Index,
            word_offset,
            "an index into {} must be a constant member index",
            context.format_type(composite_type.id)
        );
        current_type =
            get_constituent_type(context, composite_type, word_offset, index).with_root_cause(context.get_id(3)?)?;
    }
    if context.get_type(current_type)?.id == context.get_type(result.inner_id)?.id {
        return Ok(());
    }
    context
        .fail_type(1, result, &format!("a pointer to {}, the type at those indexes", context.format_type(current_type)))
        .with_root_cause((current_type, result.inner_id))
}
