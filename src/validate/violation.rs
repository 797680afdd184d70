//! The result of applying a rule to an instruction.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::Rule;
use crate::diagnostic::RelatedLocation;
use crate::module::{Id, InstructionIndex};

pub type RuleResult<T = ()> = Result<T, RuleError>;

pub enum RuleError {
    /// The rule does not apply, because an operand is unknown or has its own error.
    Skipped,
    Violated(Box<Violation>),
}

pub struct Violation {
    pub rule: Rule,
    /// The offset within the instruction of the invalid word.
    pub word_offset: usize,
    pub message: String,
    /// A hash of the probable root cause, if other instructions may violate the rule for the same reason.
    pub root_cause_key: Option<u64>,
    pub related: Vec<RelatedLocation>,
}

impl Violation {
    pub fn new(rule: Rule, word_offset: usize, message: String) -> Self {
        Self { rule, word_offset, message, root_cause_key: None, related: Vec::new() }
    }
}

/// Adds details to a result that is a violation, and leaves any other result unchanged.
pub trait ViolationDetails {
    /// Only the first violation of a rule with each `key` is reported.
    fn with_root_cause(self, key: impl Hash) -> Self;

    /// Adds the definition of `id`, which is at `instruction_index`, as a related location.
    fn with_definition(self, id: Id, instruction_index: InstructionIndex) -> Self;
}

impl<T> ViolationDetails for RuleResult<T> {
    #[inline]
    fn with_root_cause(mut self, key: impl Hash) -> Self {
        if let Err(RuleError::Violated(violation)) = &mut self {
            violation.root_cause_key = Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(key));
        }
        self
    }

    fn with_definition(mut self, id: Id, instruction_index: InstructionIndex) -> Self {
        if let Err(RuleError::Violated(violation)) = &mut self {
            violation.related.push(RelatedLocation { instruction_index, message: format!("%{id} is defined here") });
        }
        self
    }
}

/// `require!(condition, Rule, word_offset, "message")` returns a violation unless `condition` is true.
macro_rules! require {
    ($condition:expr, $rule:ident, $word_offset:expr, $($message:tt)+) => {{
        let is_satisfied: bool = $condition;
        if !is_satisfied {
            return $crate::validate::violation::fail_rule($crate::validate::Rule::$rule, $word_offset, format_args!($($message)+));
        }
    }};
}
pub(super) use require;

#[cold]
pub fn fail_rule<T>(rule: Rule, word_offset: usize, message: std::fmt::Arguments) -> RuleResult<T> {
    Err(RuleError::Violated(Box::new(Violation::new(rule, word_offset, message.to_string()))))
}

/// Unwraps `value`, or skips the rule if it is `None`.
pub fn or_skip<T>(value: Option<T>) -> RuleResult<T> {
    value.ok_or(RuleError::Skipped)
}
