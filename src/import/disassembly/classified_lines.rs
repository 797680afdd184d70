//! Classifies each line of a text by its anchor in the most frequent disassembly style.

use super::style::{Anchor, AnchorKind, Style};
use crate::lines::split_lines;

pub struct ClassifiedLines<'a> {
    text: &'a [u8],
    pub style: Style,
    /// Each anchor with the byte offset of its line. Lines without an anchor use no memory.
    anchors: Vec<(u32, Anchor)>,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub offset: usize,
    pub bytes: &'a [u8],
    pub anchor: Option<Anchor>,
}

impl<'a> ClassifiedLines<'a> {
    /// Classifies `text` in both styles. The style with fewer unmatched lines reads the next line, so the wrong style
    /// reads few.
    pub fn new(text: &'a [u8]) -> Self {
        let mut candidates = [Style::Assembly, Style::Glslang]
            .map(|style| (0usize, style, split_lines(text), Vec::<(u32, Anchor)>::new()));
        loop {
            let best_index = usize::from(candidates[1].0 < candidates[0].0);
            let (unmatched_count, style, lines, anchors) = &mut candidates[best_index];
            let Some((offset, line)) = lines.next() else {
                return Self { text, style: *style, anchors: std::mem::take(anchors) };
            };
            let anchor = style.find_anchor(line);
            anchors.extend(anchor.map(|anchor| (offset as u32, anchor)));
            *unmatched_count += usize::from(anchor.is_none_or(|anchor| anchor.kind < AnchorKind::Instruction));
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + Clone {
        let mut anchors = self.anchors.iter().peekable();
        split_lines(self.text).map(move |(offset, bytes)| {
            let anchor = anchors.next_if(|(line, _)| *line as usize == offset).map(|(_, anchor)| *anchor);
            Line { offset, bytes, anchor }
        })
    }

    pub fn has_header(&self) -> bool {
        self.anchors.iter().any(|(_, anchor)| anchor.kind == AnchorKind::HeaderStart)
    }
}

impl<'a> Line<'a> {
    pub fn is_at_least(&self, kind: AnchorKind) -> bool {
        self.anchor.is_some_and(|anchor| anchor.kind >= kind)
    }

    pub fn prefix(&self) -> &'a [u8] {
        &self.bytes[..self.anchor.map_or(0, |anchor| anchor.start.into())]
    }

    /// Returns the diff sign, which may follow line numbers, and the prefix without it.
    pub fn split_diff_sign(&self) -> (Option<u8>, &'a [u8]) {
        match self.prefix().trim_ascii_end() {
            [rest @ .., sign @ (b'+' | b'-')] if !rest.ends_with(b"-") => (Some(*sign), rest),
            prefix => (None, prefix),
        }
    }
}
