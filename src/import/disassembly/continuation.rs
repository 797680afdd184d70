//! Recognizes the second part of a wrapped line, which must not be skipped like other text between instructions.

use super::style::{AnchorKind, Style};

/// Whether `line` starts an instruction or a header field, even a misspelled one.
pub fn is_disassembly_line(line: &[u8]) -> bool {
    // An opcode may have lost its operands to the next line, but then it is still indented.
    let min_kind = if line.starts_with(&[b' '; 8]) { AnchorKind::Weak } else { AnchorKind::Instruction };
    let is_anchored = |style: Style| style.find_anchor(line).is_some_and(|anchor| anchor.kind >= min_kind);
    let mut tokens = split_tokens(line);
    match (tokens.next(), tokens.next()) {
        (Some([b'O', b'p', b'A'..=b'Z', ..]), _) | (Some([b'%', ..]), Some(b"=")) => true,
        (Some([b'0'..=b'9', .., b')', b':']), _) => true,
        _ => is_anchored(Style::Assembly) || is_anchored(Style::Glslang),
    }
}

/// Like [`is_disassembly_line`], but the operands may be missing.
pub fn has_opcode(line: &[u8]) -> bool {
    is_disassembly_line(line)
        || Style::Glslang.find_anchor(line).is_some()
        || Style::Glslang.resembles_instruction(line, true)
}

/// Whether the first token of `line` does not fit after `previous` within `width`.
pub fn would_overflow(previous: &[u8], line: &[u8], width: usize) -> bool {
    split_tokens(line).next().is_some_and(|token| previous.len() + 1 + token.len() > width)
}

/// Whether `content` has only numbers, IDs and strings, and also enumerant names if `allows_names`.
pub fn is_operand_list(content: &[u8], allows_names: bool) -> bool {
    let is_operand = |token: &[u8]| match token.trim_prefix(b"-") {
        [b'0'..=b'9', ..] if token.ends_with(b")") => true,
        [b'0'..=b'9', ..] => token.iter().all(|byte| byte.is_ascii_hexdigit() || b"xp.+-".contains(byte)),
        [b'%' | b'"', ..] | [.., b'"'] => true,
        [b'A'..=b'Z', ..] => {
            allows_names && token.iter().all(|byte| byte.is_ascii_alphanumeric() || b"|_".contains(byte))
        }
        _ => false,
    };
    !content.is_empty() && split_tokens(content).all(is_operand)
}

/// Whether `content` ends as the generator in an assembly header does: `Front End; 11`.
pub fn is_generator_suffix(content: &[u8]) -> bool {
    let mut tokens = split_tokens(content).rev();
    tokens.next().is_some_and(|version| version.iter().all(u8::is_ascii_digit))
        && tokens.next().is_none_or(|name| name.ends_with(b";"))
}

/// Whether `line` completes the name or the value of a header field that `previous` starts.
pub fn continues_header_field(previous: &[u8], line: &[u8]) -> bool {
    let previous = previous.trim_ascii_end();
    let tail = &previous[previous.len().saturating_sub(16)..];
    let Some(start) = memchr::memrchr(b';', tail)
        .filter(|index| matches!(tail[..*index], [] | [.., b' ']))
        .map(|index| tail[index + 1..].trim_ascii_start())
    else {
        return false;
    };
    let mut remainders = ["Version:", "Generator:"].iter().filter_map(|name| name.as_bytes().strip_prefix(start));
    remainders.any(|remainder| line.trim_ascii_start().starts_with(remainder))
}

/// Whether `content` is a module's last instruction, joined to the end of an enclosing string or element.
pub fn is_joined_function_end(content: &[u8]) -> bool {
    matches!(content.trim_prefix(b"Op").strip_prefix(b"FunctionEnd"), Some([b'"' | b'\\' | b'<', ..]))
}

fn split_tokens(line: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    line[..line.len().min(crate::limits::MAX_ROW_BYTES)]
        .split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}
