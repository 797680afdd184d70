//! Validates a module against the specification's universal rules.
//!
//! A false positive is worse than a false negative, so a rule skips whatever it cannot decide.

mod context;
mod core;
mod features;
mod report;
mod rule;
mod types;
mod validator;
mod violation;

pub use report::Report;
pub use rule::Rule;

pub use self::core::is_partial_module;
use self::validator::Validator;
use crate::analysis::Analysis;

/// The categories of rules, for the message that says that validation found nothing.
pub const RULE_CATEGORIES: &str = "IDs, section order, capabilities and versions, types and constants, operand types, \
    functions, control flow, decorations and entry points";

/// Validates the module of `analysis`. The report includes the diagnostics from decoding.
pub fn validate(analysis: &Analysis) -> Report {
    let mut validator = Validator::new(analysis);
    validator.import_decode_diagnostics();
    core::validate_module(&mut validator);
    validator.report.diagnostics.sort_by_key(|diagnostic| (diagnostic.instruction_index, diagnostic.byte_offset));
    validator.report
}
