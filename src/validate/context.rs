//! An instruction with the validator's state: typed access to its operands, and the common violations.

use rspirv::spirv::Op;

use super::Rule;
use super::types::{TypeConstraint, TypeInfo, TypeKind};
use super::validator::Validator;
use super::violation::{RuleError, RuleResult, ViolationDetails, fail_rule, or_skip, require};
use crate::analysis::{ImageType, Type};
use crate::grammar::{Class, tables};
use crate::module::{Id, Instruction, OperandValue};

/// The `reason` for an operand that must have the result type.
pub const SAME_AS_RESULT: &str = "the result type";

/// Applies `rule` to `instruction`, unless the instruction is undecoded or already has an error.
#[inline]
pub fn run_rule<'a>(
    validator: &mut Validator<'a>,
    instruction: Instruction<'a>,
    rule: impl FnOnce(InstructionContext<'_, 'a>) -> RuleResult,
) {
    if instruction.opcode.is_some()
        && !validator.is_reported(instruction.index)
        && let Err(RuleError::Violated(violation)) = rule(InstructionContext { validator, instruction })
    {
        validator.report_violation(Some(instruction), *violation);
    }
}

/// Every `word_offset` is the index of an operand's word within `instruction`.
#[derive(Clone, Copy)]
pub struct InstructionContext<'c, 'a> {
    pub validator: &'c Validator<'a>,
    pub instruction: Instruction<'a>,
}

impl<'a> InstructionContext<'_, 'a> {
    #[inline]
    pub fn op(self) -> Op {
        self.instruction.op()
    }

    pub fn opcode_name(self) -> &'static str {
        self.instruction.opcode.map_or("", |opcode| opcode.name)
    }

    #[inline]
    pub fn word_count(self) -> usize {
        self.instruction.words.len()
    }

    #[inline]
    pub fn get_word(self, word_offset: usize) -> RuleResult<u32> {
        or_skip(self.instruction.words.get(word_offset).copied())
    }

    #[inline]
    pub fn get_id(self, word_offset: usize) -> RuleResult<Id> {
        or_skip(self.instruction.get_id(word_offset))
    }

    pub fn has_capability(self, capability: &str) -> bool {
        self.validator.features.has_capability(capability)
    }

    #[inline]
    pub fn get_valid_definition(self, id: Id) -> RuleResult<Instruction<'a>> {
        or_skip(
            self.validator
                .module
                .get_definition(id)
                .filter(|definition| definition.opcode.is_some() && !self.validator.poisoned_ids.get(id)),
        )
    }

    #[inline]
    pub fn get_operand_definition(self, word_offset: usize) -> RuleResult<Instruction<'a>> {
        self.get_valid_definition(self.get_id(word_offset)?)
    }

    /// Returns the definition of the operand at `word_offset`, which must have one of `ops`.
    pub fn expect_defined_by(self, word_offset: usize, ops: &[Op], expected: &str) -> RuleResult<Instruction<'a>> {
        let definition = self.get_operand_definition(word_offset)?;
        if ops.contains(&definition.op()) { Ok(definition) } else { self.fail_id_kind(word_offset, expected) }
    }

    #[cold]
    pub fn fail_id_kind<T>(self, word_offset: usize, expected: &str) -> RuleResult<T> {
        let actual = self.get_operand_definition(word_offset)?.opcode.map_or("", |opcode| opcode.name);
        fail_rule(
            Rule::IdKind,
            word_offset,
            format_args!("{} is an {actual}, but must be {expected}", self.format_operand(word_offset)),
        )
    }

    #[inline]
    pub fn get_type(self, id: Id) -> RuleResult<TypeInfo> {
        or_skip(Some(self.validator.types.get(id)).filter(|type_info| type_info.kind != TypeKind::Unknown))
    }

    /// Returns the type whose ID is the operand at `word_offset`.
    #[inline]
    pub fn get_type_operand(self, word_offset: usize) -> RuleResult<TypeInfo> {
        self.get_type(self.get_id(word_offset)?).or_else(|_| match self.get_operand_definition(word_offset)? {
            definition
                if definition.class() == Class::Type
                    || definition.op() == Op::Nop
                    || definition.is_from_extension() =>
            {
                Err(RuleError::Skipped)
            }
            _ => self.fail_id_kind(word_offset, "a type"),
        })
    }

    #[inline]
    pub fn result_type(self) -> RuleResult<TypeInfo> {
        self.get_type_operand(1)
    }

    /// Returns the type of the value at `word_offset`.
    #[inline]
    pub fn get_value_type(self, word_offset: usize) -> RuleResult<TypeInfo> {
        let definition = self.get_operand_definition(word_offset)?;
        match definition.result_type().filter(|_| definition.op() != Op::Function) {
            Some(id) => self.get_type(id),
            None => self.fail_id_kind(word_offset, "a value"),
        }
    }

    /// Returns the declaration of the type `type_id`, unless it has an error.
    pub fn get_declaration(self, type_id: Id) -> RuleResult<Type<'a>> {
        or_skip(Type::from_instruction(self.get_valid_definition(type_id)?))
    }

    /// Returns the declaration of the image type `type_id`.
    pub fn get_image_type(self, type_id: Id) -> RuleResult<ImageType<'a>> {
        if let Type::Image(image) = self.get_declaration(type_id)? { Ok(image) } else { Err(RuleError::Skipped) }
    }

    pub fn get_member_types(self, type_info: TypeInfo) -> &'a [Id] {
        match Type::from_id(self.validator.module, type_info.id) {
            Some(Type::Struct { member_types }) => member_types,
            _ => &[],
        }
    }

    /// Formats `type_id`, such as `vec3 (%7)`.
    pub fn format_type(self, type_id: Id) -> String {
        let analysis = self.validator.analysis;
        let storage_class = Type::from_id(self.validator.module, type_id).and_then(Type::storage_class);
        let prefix =
            storage_class.map_or_default(|storage_class| tables::StorageClass.format_value(storage_class) + " ");
        format!("{prefix}{} (%{type_id})", analysis.format_type(type_id).replace('%', "#"))
    }

    /// Formats the operand at `word_offset`, such as `"Pointer" %12`.
    pub fn format_operand(self, word_offset: usize) -> String {
        let operands = self.validator.module.collect_operands(self.instruction);
        match operands
            .iter()
            .find(|operand| operand.word_offset == word_offset)
            .map(|operand| (operand.spec.name, operand.value))
        {
            Some(("Result Type", OperandValue::Id(id))) => format!("the result type %{id}"),
            Some((name, OperandValue::Id(id))) if name.is_empty() || name.contains([',', '\n']) || name.len() > 24 => {
                format!("%{id}")
            }
            Some((name, OperandValue::Id(id))) => format!("\"{name}\" %{id}"),
            other => format!("\"{}\"", other.map_or("", |(name, _)| name)),
        }
    }

    #[cold]
    pub fn fail_type<T>(self, word_offset: usize, actual: TypeInfo, expected: &str) -> RuleResult<T> {
        let actual = self.format_type(actual.id);
        match word_offset == 1 && self.instruction.result_type().is_some() {
            true => fail_rule(Rule::ResultType, 1, format_args!("the result type is {actual}, but must be {expected}")),
            false => {
                let message =
                    format_args!("{} has type {actual}, but must have {expected}", self.format_operand(word_offset));
                let value = self.get_operand_definition(word_offset)?;
                // A constant has many unrelated uses, so each use is its own root cause.
                let use_index = (value.class() == Class::Constant).then_some(self.instruction.index);
                let violation = fail_rule(Rule::OperandType, word_offset, message);
                match use_index {
                    Some(_) => violation.with_root_cause(use_index),
                    None => violation.with_root_cause(self.get_id(word_offset)?),
                }
            }
        }
    }

    /// Returns the result type if `word_offset` selects it, and otherwise the type of the value at `word_offset`.
    #[inline]
    fn get_operand_type(self, word_offset: usize) -> RuleResult<TypeInfo> {
        if word_offset == 1 && self.instruction.result_type().is_some() {
            self.result_type()
        } else {
            self.get_value_type(word_offset)
        }
    }

    /// Requires the type `expected` at `word_offset`. `reason` says in the message why that type is expected.
    #[inline]
    pub fn expect_type_id(self, word_offset: usize, expected: Id, reason: &str) -> RuleResult<TypeInfo> {
        let actual = self.get_operand_type(word_offset)?;
        if actual.id == expected {
            return Ok(actual);
        }
        self.get_type(expected)?;
        self.fail_type(word_offset, actual, &format!("{}, {reason}", self.format_type(expected)))
    }

    #[inline]
    pub fn expect_type(self, word_offset: usize, expected: TypeConstraint) -> RuleResult<TypeInfo> {
        match self.get_operand_type(word_offset)? {
            actual if expected.matches(actual) => Ok(actual),
            TypeInfo { kind: TypeKind::Unsupported, .. } => Err(RuleError::Skipped),
            actual => self.fail_type(word_offset, actual, &expected.to_string()),
        }
    }

    pub fn expect_type_kind(self, word_offset: usize, kind: TypeKind) -> RuleResult<TypeInfo> {
        match self.get_operand_type(word_offset)? {
            actual if actual.kind == kind => Ok(actual),
            TypeInfo { kind: TypeKind::Unsupported, .. } => Err(RuleError::Skipped),
            actual => self.fail_type(word_offset, actual, kind.description()),
        }
    }

    pub fn expect_constant(self, word_offset: usize) -> RuleResult {
        let definition = self.get_operand_definition(word_offset)?;
        let is_constant = definition.class() == Class::Constant || definition.is_from_extension();
        require!(is_constant, ConstantOperand, word_offset, "{} must be a constant", self.format_operand(word_offset));
        Ok(())
    }
}
