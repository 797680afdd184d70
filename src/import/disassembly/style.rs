//! Recognizes a line of either disassembly style, at any offset in the line.

use memchr::memchr_iter;
use rspirv::spirv::Op;

use crate::assemble::glslang::{self, Cursor};
use crate::assemble::is_misspelled_opcode;
use crate::grammar::Opcode;
use crate::import::format::InputFormat;
use crate::limits;
use crate::module::Id;

/// The maximum length in bytes of a gutter, a named result, a named type and an opcode.
const MAX_HEAD_LENGTH: usize = 2 * limits::MAX_GUTTER_BYTES + 2 * limits::MAX_ROW_BYTES;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Assembly,
    Glslang,
}

/// The offset at which a line's disassembly starts, and the confidence that it is disassembly.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub start: u16,
    pub kind: AnchorKind,
}

impl Anchor {
    fn new(start: usize, kind: AnchorKind) -> Self {
        Self { start: start as u16, kind }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum AnchorKind {
    /// An opcode name that could also be prose or a button label, such as "Load more".
    Weak,
    Instruction,
    WithResult,
    Header,
    /// The first line of a header.
    HeaderStart,
}

impl Style {
    pub fn input_format(self) -> InputFormat {
        if self == Self::Assembly { InputFormat::Assembly } else { InputFormat::Glslang }
    }

    pub fn header_prefix(self) -> &'static [u8] {
        if self == Self::Assembly { b"; SPIR-V" } else { glslang::VERSION_PREFIX.as_bytes() }
    }

    pub fn find_anchor(self, line: &[u8]) -> Option<Anchor> {
        let instruction = if self == Self::Assembly { find_assembly_anchor(line) } else { find_glslang_anchor(line) };
        instruction.into_iter().chain(self.find_header_anchor(line)).min_by_key(|anchor| anchor.start)
    }

    fn find_header_anchor(self, line: &[u8]) -> Option<Anchor> {
        let window = &line[..line.len().min(limits::MAX_GUTTER_BYTES)];
        let fields: &[&str] = match self {
            Self::Assembly => &["; Version: ", "; Generator: ", "; Bound: ", "; Schema: "],
            Self::Glslang => &[glslang::GENERATOR_PREFIX, glslang::BOUND_PREFIX],
        };
        let is_whole_line = |rest: &[u8]| self == Self::Glslang || !rest.iter().any(u8::is_ascii_alphanumeric);
        let mut anchor = None;
        for offset in memchr_iter(self.header_prefix()[0], window) {
            if window[offset..].starts_with(self.header_prefix())
                && is_whole_line(&line[offset + self.header_prefix().len()..])
            {
                return Some(Anchor::new(offset, AnchorKind::HeaderStart));
            }
            if fields.iter().any(|field| window[offset..].starts_with(field.as_bytes())) {
                anchor.get_or_insert(Anchor::new(offset, AnchorKind::Header));
            }
        }
        anchor
    }

    /// Whether `content`, which has no anchor, resembles an instruction or part of one, so that it must be reported
    /// instead of skipped.
    pub fn resembles_instruction(self, content: &[u8], is_inside_module: bool) -> bool {
        let mut cursor = Cursor { text: &content[..content.len().min(MAX_HEAD_LENGTH)], offset: 0 };
        let head = cursor.read_head(&());
        let is_misspelled = || is_inside_module && is_misspelled_opcode(head.name);
        match self {
            Self::Assembly => match content {
                [b'O', b'p', b'A'..=b'Z', ..] => true,
                [b'%', ..] => is_inside_module || content.contains(&b'='),
                [b'!' | b'"', ..] => is_inside_module,
                _ => (content.contains(&b'%') || content.starts_with(b"op")) && is_misspelled(),
            },
            // Syntax trees have lines such as `0:12 Sequence`.
            Self::Glslang if head.result.is_some_and(|id| id != Id::NULL) => {
                is_inside_module || head.opcode.is_some() || is_misspelled_opcode(head.name)
            }

            Self::Glslang => is_inside_module && (matches!(head.name, b"d" | b"case" | b"Type") || is_misspelled()),
        }
    }

    /// Whether a string is open at the end of `content`. `was_open` is the state at its start.
    pub fn ends_inside_string(self, content: &[u8], was_open: bool) -> bool {
        if self == Self::Glslang {
            let has_quote = content.contains(&b'"');
            let is_closed =
                content.trim_ascii_end().ends_with(b"\"") && (was_open || memchr_iter(b'"', content).count() > 1);
            let is_entry_point = !was_open && content.trim_ascii_start().starts_with(b"EntryPoint");
            return (was_open || has_quote) && !is_closed && !is_entry_point;
        }
        if !content.contains(&b'"') {
            return was_open;
        }
        let (mut is_open, mut bytes) = (was_open, content.iter());
        while let Some(byte) = bytes.next() {
            match byte {
                b'\\' => _ = bytes.next(),
                b'"' => is_open.toggle(),
                b';' if !is_open => break,
                _ => {}
            }
        }
        is_open
    }
}

fn find_assembly_anchor(line: &[u8]) -> Option<Anchor> {
    memchr_iter(b'O', &line[..line.len().min(limits::MAX_GUTTER_BYTES + limits::MAX_NOISY_RESULT_BYTES)]).find_map(
        |offset| {
            let (before, rest) = (&line[..offset], line[offset..].strip_prefix(b"Op")?);
            let (name, after) = rest.split_at(
                rest.iter().take(limits::MAX_GUTTER_BYTES).take_while(|byte| byte.is_ascii_alphanumeric()).count(),
            );
            if before.last().is_some_and(|byte| byte.is_ascii_alphabetic() || b"_%".contains(byte)) {
                return None;
            }
            let left_side = before.trim_ascii_end().strip_suffix(b"=").map(<[u8]>::trim_ascii_end);
            let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.-".contains(byte);
            let result = left_side.and_then(|text| {
                text.iter().rposition(|byte| !is_name_byte(byte)).filter(|offset| text[*offset] == b'%')
            });
            if let Some(start) = result {
                return Some(Anchor::new(start, AnchorKind::WithResult));
            }
            let has_operands =
                matches!(after.trim_ascii_start(), [] | [b'%' | b'"' | b';' | b'|' | b'(' | b'A'..=b'Z', ..]);
            let is_known = name == b"Unknown" || Opcode::from_name(name).is_some();
            is_known
                .then_some(Anchor::new(offset, if has_operands { AnchorKind::Instruction } else { AnchorKind::Weak }))
        },
    )
}

fn find_glslang_anchor(line: &[u8]) -> Option<Anchor> {
    let line = &line[..line.len().min(MAX_HEAD_LENGTH)];
    let is_token_start = |offset: &usize| {
        line[*offset].is_ascii_alphanumeric() && (*offset == 0 || !line[offset - 1].is_ascii_alphanumeric())
    };
    let search_end = memchr::memchr(b'"', line).unwrap_or(line.len()).min(limits::MAX_GUTTER_BYTES);
    (0..search_end).filter(is_token_start).find_map(|start| {
        let mut cursor = Cursor { text: line, offset: start };
        let head = cursor.read_head(&());
        let opcode = head.opcode.filter(|_| head.matches_opcode() && head.result != Some(Id::NULL))?;
        let kind = match (cursor.peek_byte(), opcode.op) {
            _ if head.result.is_some() => AnchorKind::WithResult,
            (b'0'..=b'9' | b'"', _) | (b'A'..=b'Z', Op::Capability | Op::MemoryModel | Op::EntryPoint) => {
                AnchorKind::Instruction
            }
            (b'\n' | b'|' | 0x80.., _) if opcode.operands.is_empty() => AnchorKind::Instruction,
            _ => AnchorKind::Weak,
        };
        Some(Anchor::new(start, kind))
    })
}
