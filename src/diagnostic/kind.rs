//! The kinds of diagnostic, with their severities and default messages.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::grammar;
use crate::index::Id;

/// The name of an operand or an operand kind. The alias keeps serde from borrowing it from the input.
type GrammarName = &'static str;

fn deserialize_grammar_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<GrammarName, D::Error> {
    let name = String::deserialize(deserializer)?;
    let opcode_kinds = [DiagnosticKind::SPEC_OPERATION, DiagnosticKind::EXTENDED_INSTRUCTION];
    opcode_kinds
        .into_iter()
        .find(|kind| *kind == name)
        .or_else(|| grammar::find_static_name(&name))
        .ok_or_else(|| D::Error::custom(format_args!("the grammar has no name {name:?}")))
}

/// The severity of a diagnostic. Errors compare greater than warnings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Severity {
    /// Every word was decoded, but the module is suspect.
    Warning,
    /// The module is malformed or violates a validation rule.
    Error,
}

impl Severity {
    /// The lowercase name, as in the CLI's output.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// What a diagnostic reports. `Display` gives the default message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum DiagnosticKind {
    #[error("the file was written in text mode; {0} CRLF sequences were restored to LF")]
    RestoredLineFeeds(usize),
    #[error("the file was re-encoded as UTF-8 text, which changed every byte above 0x7f; it must be rebuilt")]
    Utf8Reencoded,
    #[error("the module is truncated: it ends {point}{}", format_undefined_count(*undefined_count))]
    Truncated { point: TruncationPoint, undefined_count: usize },

    #[error("the file is truncated inside the header, after {0} of its 20 bytes")]
    TruncatedHeader(usize),
    #[error("the version word {0:#010x} is none of SPIR-V 1.0 to 1.6")]
    UnknownVersion(u32),
    #[error("the ID bound {0} exceeds the universal limit of 4194303")]
    BoundTooLarge(u32),
    #[error("the ID bound {bound} is too small: %{id} is defined")]
    BoundTooSmall { bound: u32, id: Id },

    #[error("the file is truncated inside this instruction, after {present} of its {declared} words")]
    TruncatedInstruction { declared: usize, present: usize },
    #[error("the file ends inside a word, after {0} of its 4 bytes")]
    TruncatedWord(usize),
    #[error("the file ends inside this function, which has no OpFunctionEnd")]
    UnterminatedFunction,
    #[error("the word count is {declared}, but the instruction takes {actual}")]
    WrongWordCount { declared: usize, actual: usize },
    #[error("{0} bytes of zero padding")]
    Padding(usize),
    #[error("{0} bytes that are not an instruction")]
    Undecodable(usize),
    #[error(
        "bytes were lost or inserted: instructions resume after {0} bytes, which is not a multiple of the word size"
    )]
    Misaligned(usize),

    #[error("unknown opcode {0}")]
    UnknownOpcode(u32),
    #[error("unknown {kind} {value}")]
    UnknownValue {
        #[serde(deserialize_with = "deserialize_grammar_name")]
        kind: GrammarName,
        value: u32,
    },
    #[error("unknown extended instruction set")]
    UnknownExtendedSet,
    #[error("%{0} is not an imported instruction set")]
    NotAnExtendedSet(Id),
    #[error("the operand \"{0}\" is missing")]
    MissingOperand(#[serde(deserialize_with = "deserialize_grammar_name")] GrammarName),
    #[error("{0} bytes are left after the last operand")]
    ExtraBytes(usize),
    #[error("the string has no terminating zero")]
    UnterminatedString,
    #[error("the literal's width is unknown, because %{0} is not a number type")]
    NotANumberType(Id),
    #[error("0 is not an ID")]
    ZeroId,
    /// `first_number` is the 1-based number of the first definition.
    #[error("%{id} is already defined by instruction {first_number}")]
    Redefined { id: Id, first_number: usize },
    #[error("%{0} is never defined")]
    Undefined(Id),

    #[error("the text cannot be read")]
    SyntaxError,
    #[error("the text has lost some of the instruction")]
    LossyText,

    #[error("a validation rule is violated")]
    RuleViolation(Severity),
}

/// Where a module that was truncated between two instructions ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum TruncationPoint {
    #[error("before its first function")]
    BeforeFunctions,
    #[error("inside function %{0}")]
    InsideFunction(Id),
    #[error("after function %{0}")]
    AfterFunction(Id),
}

fn format_undefined_count(count: usize) -> String {
    match count {
        0 => String::new(),
        1 => ", which leaves 1 ID undefined".into(),
        _ => format!(", which leaves {count} IDs undefined"),
    }
}

impl DiagnosticKind {
    /// The `kind` of an `UnknownValue` that is the opcode operand of `OpSpecConstantOp`.
    pub(crate) const SPEC_OPERATION: &str = "operation";
    /// The `kind` of an `UnknownValue` that is the instruction operand of `OpExtInst`.
    pub(crate) const EXTENDED_INSTRUCTION: &str = "extended instruction";

    pub fn severity(self) -> Severity {
        use DiagnosticKind::*;
        match self {
            UnknownVersion(_)
            | BoundTooLarge(_)
            | BoundTooSmall { .. }
            | UnterminatedFunction
            | Undefined(_)
            | LossyText => Severity::Warning,
            RestoredLineFeeds(_) => Severity::Warning,
            RuleViolation(severity) => severity,
            _ => Severity::Error,
        }
    }

    /// Whether this describes corruption of the whole file, from which other diagnostics follow.
    pub fn is_root_cause(self) -> bool {
        self.is_truncation() || matches!(self, DiagnosticKind::RestoredLineFeeds(_) | DiagnosticKind::Utf8Reencoded)
    }

    pub fn is_truncation(self) -> bool {
        matches!(
            self,
            DiagnosticKind::TruncatedHeader(_)
                | DiagnosticKind::TruncatedInstruction { .. }
                | DiagnosticKind::Truncated { .. }
        )
    }

    /// Whether a newer grammar might define the opcode or value.
    pub fn is_unknown_to_grammar(self) -> bool {
        matches!(self, DiagnosticKind::UnknownOpcode(_) | DiagnosticKind::UnknownValue { .. })
    }
}
