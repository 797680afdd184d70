//! A peephole pass that shortens a function's lines without changing their behavior, and indents them.

use hashbrown::HashSet;
use rspirv::spirv::Op;

use super::line::{Jump, Line, LineKind};
use super::source_map::MergedInstruction;
use crate::module::Module;

/// Returns the simplified `lines`, and the instructions whose lines were merged into others.
pub fn simplify_statements(module: &Module, lines: Vec<Line>) -> (Vec<Line>, Vec<MergedInstruction>) {
    let goto_targets = HashSet::<_>::from_iter(lines.iter().filter_map(|line| match line.kind {
        LineKind::Jump(Jump::Goto(label)) => module.get_definition(label).map(|definition| definition.index),
        _ => None,
    }));
    let mut simplifier = Simplifier::default();
    lines
        .into_iter()
        .filter(|line| line.kind != LineKind::Label || goto_targets.contains(&line.instruction_index))
        .for_each(|line| simplifier.push_line(line));
    let Simplifier { mut lines, mut merged_instructions, .. } = simplifier;
    lines.retain(|line| line.kind != LineKind::Blank);
    if let [.., last, closing_brace] = lines[..]
        && (last.kind, module.get_instruction(last.instruction_index).op()) == (LineKind::Instruction, Op::Return)
        && lines[lines.len() - 3].kind != LineKind::Label
    {
        lines.remove(lines.len() - 2);
        merged_instructions.push(MergedInstruction {
            instruction_index: last.instruction_index,
            owner_index: closing_brace.instruction_index,
        });
    }
    indent_lines(&mut lines);
    (lines, merged_instructions)
}

#[derive(Default)]
struct Simplifier {
    /// The output so far, in which a blank line is a deleted one.
    lines: Vec<Line>,
    /// For each open construct, the indices of its first line and of its `else` line.
    open_constructs: Vec<(usize, Option<usize>)>,
    /// If the last line closes a construct, the index of that construct's first line.
    closed_start_index: Option<usize>,
    merged_instructions: Vec<MergedInstruction>,
}

impl Simplifier {
    fn push_line(&mut self, line: Line) {
        let (line_index, closed_start_index) = (self.lines.len(), self.closed_start_index.take());
        match (line.kind, self.lines.last_mut(), self.open_constructs.last_mut()) {
            (LineKind::Signature | LineKind::If { .. } | LineKind::Loop | LineKind::Switch, ..) => {
                self.open_constructs.push((line_index, None))
            }
            (LineKind::Else, Some(Line { kind: LineKind::If { is_negated }, .. }), _) => return is_negated.toggle(),
            (LineKind::Else, _, Some(construct)) => construct.1 = Some(line_index),
            (LineKind::ClosingBrace, ..) => return self.close_construct(line, closed_start_index),
            _ => {}
        }
        self.lines.push(line);
    }

    fn close_construct(&mut self, line: Line, closed_start_index: Option<usize>) {
        let Some((start_index, else_index)) = self.open_constructs.pop() else { return };
        self.lines.pop_if(|last| last.kind == LineKind::Else);
        match (&self.lines[start_index..], else_index) {
            (&[Line { kind: LineKind::If { is_negated }, instruction_index: owner_index, .. }, jump_line], _)
                if let LineKind::Jump(jump) = jump_line.kind =>
            {
                self.lines.truncate(start_index);
                let loop_line = self.lines.pop_if(|last| (last.kind, jump) == (LineKind::Loop, Jump::Break));
                let kind = match loop_line {
                    Some(_) => LineKind::While { is_negated: !is_negated },
                    None => LineKind::Guard { is_negated, jump },
                };
                self.lines.push(Line::new(kind, owner_index));
                for Line { instruction_index, .. } in loop_line.into_iter().chain([jump_line]) {
                    self.merged_instructions.push(MergedInstruction { instruction_index, owner_index });
                }
                return;
            }
            (_, Some(else_index))
                if closed_start_index == Some(else_index + 1)
                    && let LineKind::If { is_negated } = self.lines[else_index + 1].kind =>
            {
                (self.lines[else_index].kind, self.lines[else_index + 1].kind) =
                    (LineKind::Blank, LineKind::ElseIf { is_negated });
            }
            _ => self.lines.push(line),
        }
        self.closed_start_index = Some(start_index);
    }
}

fn indent_lines(lines: &mut [Line]) {
    let (mut depth, mut outer_depths) = (0, Vec::new());
    for line in lines {
        line.depth = depth;
        match line.kind {
            LineKind::Signature | LineKind::If { .. } | LineKind::Loop | LineKind::While { .. } | LineKind::Switch => {
                outer_depths.push(depth);
                depth += if line.kind == LineKind::Switch { 2 } else { 1 };
            }
            LineKind::Else | LineKind::ElseIf { .. } | LineKind::Case(_) | LineKind::Default | LineKind::Label => {
                line.depth -= 1
            }
            LineKind::ClosingBrace => {
                depth = outer_depths.pop().unwrap_or(0);
                line.depth = depth;
            }
            _ => {}
        }
    }
}
