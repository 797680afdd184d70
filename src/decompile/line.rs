//! The description of one line of pseudo-code, from which its text is written on demand.

use bytemuck::{Pod, Zeroable};

use crate::module::{Id, InstructionIndex};

#[derive(Clone, Copy)]
pub struct Line {
    pub kind: LineKind,
    /// The instruction that the line is generated from.
    pub instruction_index: InstructionIndex,
    /// The indentation level.
    pub depth: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    Blank,
    /// The memory model, an entry point or an execution mode, as a comment.
    Mode,
    StructStart,
    /// The struct member with this index.
    Member(u32),
    StructEnd,
    Signature,
    Instruction,
    /// A store that also declares its variable.
    DeclaringStore,
    /// The assignment of `value` to `phi` on one edge.
    PhiCopy {
        phi: Id,
        value: Id,
    },
    /// A simultaneous assignment to all phis of a block, where one reads another. `start..end` indexes
    /// `SideTables::parallel_copies`.
    ParallelCopy {
        start: u32,
        end: u32,
    },
    Label,
    Jump(Jump),
    If {
        is_negated: bool,
    },
    ElseIf {
        is_negated: bool,
    },
    Else,
    /// A conditional jump on one line, such as `if (c) break;`.
    Guard {
        is_negated: bool,
        jump: Jump,
    },
    /// `while (true) {`.
    Loop,
    While {
        is_negated: bool,
    },
    Switch,
    /// The case whose literal starts at this word offset of the `OpSwitch`.
    Case(u32),
    Default,
    ClosingBrace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Jump {
    Break,
    Continue,
    Goto(Id),
}

/// A [`Line`] as plain words, so that a vector of them serializes in one copy.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PackedLine {
    /// The variant of the [`LineKind`] and its fields.
    kind: [u32; 3],
    instruction_index: InstructionIndex,
    depth: u32,
}

impl Line {
    pub fn new(kind: LineKind, instruction_index: InstructionIndex) -> Self {
        Self { kind, instruction_index, depth: 0 }
    }

    pub fn to_packed(self) -> PackedLine {
        use self::Jump::{Break, Continue, Goto};
        use LineKind::*;
        let kind = match self.kind {
            Blank => [0, 0, 0],
            Mode => [1, 0, 0],
            StructStart => [2, 0, 0],
            Member(member_index) => [3, member_index, 0],
            StructEnd => [4, 0, 0],
            Signature => [5, 0, 0],
            Instruction => [6, 0, 0],
            DeclaringStore => [7, 0, 0],
            PhiCopy { phi, value } => [8, phi.0, value.0],
            ParallelCopy { start, end } => [9, start, end],
            Label => [10, 0, 0],
            Jump(Break) => [11, 0, 0],
            Jump(Continue) => [12, 0, 0],
            Jump(Goto(label)) => [13, label.0, 0],
            If { is_negated } => [14, is_negated.into(), 0],
            ElseIf { is_negated } => [15, is_negated.into(), 0],
            Else => [16, 0, 0],
            Guard { is_negated, jump: Break } => [17, is_negated.into(), 0],
            Guard { is_negated, jump: Continue } => [18, is_negated.into(), 0],
            Guard { is_negated, jump: Goto(label) } => [19, is_negated.into(), label.0],
            Loop => [20, 0, 0],
            While { is_negated } => [21, is_negated.into(), 0],
            Switch => [22, 0, 0],
            Case(word_offset) => [23, word_offset, 0],
            Default => [24, 0, 0],
            ClosingBrace => [25, 0, 0],
        };
        PackedLine { kind, instruction_index: self.instruction_index, depth: self.depth }
    }

    pub fn from_packed(packed: PackedLine) -> Self {
        use self::Jump::{Break, Continue, Goto};
        use LineKind::*;
        let is_negated = packed.kind[1] != 0;
        let kind = match packed.kind {
            [1, ..] => Mode,
            [2, ..] => StructStart,
            [3, member_index, _] => Member(member_index),
            [4, ..] => StructEnd,
            [5, ..] => Signature,
            [6, ..] => Instruction,
            [7, ..] => DeclaringStore,
            [8, phi, value] => PhiCopy { phi: Id(phi), value: Id(value) },
            [9, start, end] => ParallelCopy { start, end },
            [10, ..] => Label,
            [11, ..] => Jump(Break),
            [12, ..] => Jump(Continue),
            [13, label, _] => Jump(Goto(Id(label))),
            [14, ..] => If { is_negated },
            [15, ..] => ElseIf { is_negated },
            [16, ..] => Else,
            [17, ..] => Guard { is_negated, jump: Break },
            [18, ..] => Guard { is_negated, jump: Continue },
            [19, _, label] => Guard { is_negated, jump: Goto(Id(label)) },
            [20, ..] => Loop,
            [21, ..] => While { is_negated },
            [22, ..] => Switch,
            [23, word_offset, _] => Case(word_offset),
            [24, ..] => Default,
            [25, ..] => ClosingBrace,
            _ => Blank,
        };
        Self { kind, instruction_index: packed.instruction_index, depth: packed.depth }
    }
}
