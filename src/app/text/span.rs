//! Styled text, the form in which every part of the page receives IDs and instructions.

use rspirv::spirv::Op;

use crate::diagnostic::Severity;
use crate::disassemble::{Token, escape_control_characters};
use crate::grammar::Class;
use crate::module::{Id, Module};

#[derive(Clone, Debug, PartialEq)]
pub struct TextSpan {
    pub style: SpanStyle,
    pub text: String,
    pub highlight: Highlight,
    /// The ID that the span links to.
    pub id: Option<Id>,
    /// The first word of the operand that the span shows, counted from the start of its instruction.
    pub word_offset: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpanStyle {
    Plain,
    Id(IdKind),
    /// The member with this index in the struct that the span links to.
    Member(u32),
    /// A link to the layout of the span's ID.
    LayoutLink,
    Token(Token),
    /// The spaces that align opcodes.
    Alignment,
    Comment,
    /// A value or type beside an ID. Hints, notes and diagnostics are not part of the disassembly's text.
    Hint,
    Note,
    Diagnostic(Severity),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IdKind {
    Value,
    Type,
    Constant,
    Variable,
    Function,
    Label,
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Highlight {
    None,
    Match,
    CurrentMatch,
    /// The span differs from the other side of a diff.
    Changed,
    /// A diagnostic refers to the span.
    Invalid,
}

/// A labeled value in the inspector or above a table.
#[derive(Debug, PartialEq)]
pub struct Property {
    pub label: String,
    pub spans: Vec<TextSpan>,
}

impl TextSpan {
    pub fn new(style: SpanStyle, text: impl AsRef<[u8]>) -> Self {
        Self {
            style,
            text: escape_control_characters(text.as_ref(), &['\t']),
            highlight: Highlight::None,
            id: None,
            word_offset: None,
        }
    }

    pub fn plain(text: impl AsRef<[u8]>) -> Self {
        Self::new(SpanStyle::Plain, text)
    }

    pub fn note(text: impl AsRef<[u8]>) -> Self {
        Self::new(SpanStyle::Note, text)
    }

    pub fn with_id(self, id: Id) -> Self {
        Self { id: Some(id), ..self }
    }
}

impl Property {
    pub fn new(label: impl Into<String>, spans: impl IntoIterator<Item = TextSpan>) -> Self {
        Self { label: label.into(), spans: spans.into_iter().collect() }
    }
}

impl IdKind {
    pub fn classify(module: &Module, id: Id) -> Self {
        match module.get_definition(id).map(|definition| (definition.class(), definition.op())) {
            None => Self::Undefined,
            Some((Class::Type, _)) => Self::Type,
            Some((Class::Constant, _)) => Self::Constant,
            Some((_, Op::Variable | Op::UntypedVariableKHR | Op::FunctionParameter)) => Self::Variable,
            Some((_, Op::Function)) => Self::Function,
            Some((_, Op::Label)) => Self::Label,
            Some(_) => Self::Value,
        }
    }
}

impl SpanStyle {
    pub fn css_class(self) -> &'static str {
        match self {
            Self::Id(IdKind::Value) => "value",
            Self::Id(IdKind::Type) | Self::Token(Token::TypeName) => "type",
            Self::Id(IdKind::Constant) | Self::Token(Token::Number) => "constant",
            Self::Id(IdKind::Variable) => "variable",
            Self::Id(IdKind::Function) | Self::Token(Token::InnerOpcode) => "function",
            Self::Id(IdKind::Label) => "block",
            Self::Id(IdKind::Undefined) => "undefined",
            Self::Token(Token::Opcode(Class::ControlFlow)) => "flow",
            Self::Token(Token::Opcode(_)) => "opcode",
            Self::Token(Token::StringLiteral) => "string",
            Self::Token(Token::Comment) | Self::Comment => "comment",
            Self::Token(Token::RawWord) => "raw",
            Self::Token(_) | Self::Plain => "enum",
            Self::Member(_) => "member",
            Self::LayoutLink => "layout-link",
            Self::Alignment => "alignment",
            Self::Hint => "hint",
            Self::Note => "note",
            Self::Diagnostic(Severity::Error) => "diagnostic-error",
            Self::Diagnostic(Severity::Warning) => "diagnostic-warning",
        }
    }
}
