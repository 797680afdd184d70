//! Approximate syntax highlighting for GLSL, HLSL, Slang, OpenCL C, WGSL and Rust.

use crate::disassemble::{Sink, SpanSink, Token};
use crate::grammar::Class;

const KEYWORDS: &str = "break buffer case cbuffer const continue default discard do else enum false flat fn for \
    groupshared if impl import in inline inout kernel layout let loop match mut out pub readonly register return shared \
    static struct switch true typedef uniform use var while writeonly";
/// Each may have a suffix of dimensions, such as `3x4`.
const TYPES: &str =
    "bool bvec char dmat double dvec float half int ivec long mat short uchar uint ulong ushort uvec vec void";
const OPAQUE_TYPE_PREFIXES: [&str; 6] = ["sampler", "image", "Texture", "Sampler", "RW", "StructuredBuffer"];

/// Writes the tokens of `line` to `sink`, and returns whether a block comment is open at its end.
pub fn highlight_line(line: &str, mut is_in_comment: bool, mut sink: Option<&mut SpanSink>) -> bool {
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let measure_until = |is_end: fn(char) -> bool| {
            rest[first.len_utf8()..].find(is_end).map_or(rest.len(), |offset| offset + first.len_utf8())
        };
        let (length, token) = match first {
            _ if is_in_comment || rest.starts_with("/*") => {
                let start = if is_in_comment { 0 } else { 2 };
                let end = rest[start..].find("*/").map(|offset| start + offset + 2);
                is_in_comment = end.is_none();
                (end.unwrap_or(rest.len()), Some(Token::Comment))
            }
            '/' if rest.starts_with("//") => (rest.len(), Some(Token::Comment)),
            '"' => ((measure_until(|character| character == '"') + 1).min(rest.len()), Some(Token::StringLiteral)),
            '0'..='9' => {
                (measure_until(|character| !character.is_ascii_alphanumeric() && character != '.'), Some(Token::Number))
            }
            '#' | '_' | 'a'..='z' | 'A'..='Z' => {
                let length = measure_until(|character| !character.is_alphanumeric() && character != '_');
                (length, sink.as_ref().and_then(|_| classify_identifier(&rest[..length])))
            }
            _ => (first.len_utf8(), None),
        };
        let text;
        (text, rest) = rest.split_at(length);
        match (sink.as_deref_mut(), token) {
            (Some(sink), Some(token)) => sink.write_token(token, |output| output.extend_from_slice(text.as_bytes())),
            (Some(sink), None) => sink.push(text),
            (None, _) => {}
        }
    }
    is_in_comment
}

fn classify_identifier(identifier: &str) -> Option<Token> {
    let is_listed = |list: &str, name| list.split(' ').any(|listed| listed == name);
    let base_name = identifier.trim_end_matches(|character: char| character.is_ascii_digit() || character == 'x');
    let is_opaque_type = OPAQUE_TYPE_PREFIXES.iter().any(|prefix| {
        identifier
            .strip_prefix(prefix)
            .is_some_and(|suffix| prefix.starts_with(char::is_uppercase) || suffix.starts_with(['1', '2', '3']))
    });
    if identifier.starts_with('#') {
        Some(Token::InnerOpcode)
    } else if is_listed(KEYWORDS, identifier) {
        Some(Token::Opcode(Class::ControlFlow))
    } else {
        (is_listed(TYPES, base_name) || is_opaque_type).then_some(Token::TypeName)
    }
}
