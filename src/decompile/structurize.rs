//! Structures a function's blocks as `if`, `switch` and loop statements, from their merge instructions.
//!
//! Each block is written once. A branch that matches no construct becomes a `goto`, so any function can be written.

use std::ops::Range;

use hashbrown::HashMap;
use rspirv::spirv::Op;

use super::inlining::Inlining;
use super::line::{Jump, Line, LineKind};
use super::phis::{BlockPhis, get_unconditional_target};
use super::side_tables::PhiCopy;
use crate::analysis::{Block, Branch, EdgeKind, Merge, find_block, visit_labels};
use crate::module::{BlockIndex, Id, IndexRange, Instruction, InstructionIndex, Module};

/// The branch targets that need no `goto` in the current statement list.
#[derive(Clone, Copy, Default)]
struct Context {
    /// The block that control reaches from the end of the list.
    fallthrough: Option<Id>,
    break_target: Option<Id>,
    continue_target: Option<Id>,
}

/// A step of the traversal, which uses an explicit stack because constructs can nest very deeply.
#[derive(Clone, Copy)]
enum Task {
    /// Emits a line for the instruction with this index.
    Line(LineKind, InstructionIndex),
    /// Emits the block with this index, with its label and the loop that it heads.
    Block(BlockIndex, Context),
    /// Emits the statements and the branch of the block with this index.
    Body(BlockIndex, Context),
    /// Emits the phi copies on the edge from the block with this index to a label.
    PhiCopies(BlockIndex, Id),
    /// Transfers control from the block with this index to a label.
    Branch(BlockIndex, Id, Context),
}

/// How an edge is written.
enum EdgeSyntax {
    Fallthrough,
    Jump(Jump),
    /// The target, which has this block index, is emitted in place of the branch.
    Inline(BlockIndex),
}

struct Structurizer<'a> {
    module: &'a Module,
    blocks: &'a [Block],
    phis: &'a [BlockPhis],
    inlining: &'a Inlining<'a>,
    /// Whether the function has merge instructions. Without them, blocks keep their order in the module.
    is_structured: bool,
    /// By block index, whether a task that emits the block exists.
    is_scheduled: Vec<bool>,
    lines: Vec<Line>,
    parallel_copies: &'a mut Vec<PhiCopy>,
}

/// Returns the unindented lines of a function, and appends the operands of its parallel copies to `parallel_copies`.
pub fn build_lines(
    module: &Module,
    function_range: Range<InstructionIndex>,
    blocks: &[Block],
    phis: &[BlockPhis],
    inlining: &Inlining,
    parallel_copies: &mut Vec<PhiCopy>,
) -> Vec<Line> {
    let is_structured = blocks.iter().any(|block| block.merge_index.is_some());
    let lines = vec![Line::new(LineKind::Signature, function_range.start)];
    let mut structurizer = Structurizer {
        module,
        blocks,
        phis,
        inlining,
        is_structured,
        is_scheduled: vec![false; blocks.len()],
        lines,
        parallel_copies,
    };
    let preamble = module
        .iter_range(function_range.start + 1..blocks.first().map_or(function_range.end, |first| first.range.start));
    let misplaced_instructions = preamble.filter(|instruction| {
        !matches!(instruction.op(), Op::FunctionParameter | Op::FunctionEnd) && !module.is_debug(*instruction)
    });
    let declaration_indices = misplaced_instructions
        .map(|instruction| instruction.index)
        .chain(phis.iter().flat_map(|block_phis| block_phis.instruction_indices.iter().copied()));
    structurizer
        .lines
        .extend(declaration_indices.map(|instruction_index| Line::new(LineKind::Instruction, instruction_index)));
    let mut tasks = Vec::new();
    for block_index in (0..blocks.len()).map(BlockIndex::new) {
        tasks.extend(structurizer.try_schedule(block_index).then_some(Task::Block(block_index, Context::default())));
        while let Some(task) = tasks.pop() {
            tasks.extend(structurizer.run_task(task).into_iter().rev());
        }
    }
    structurizer.lines.push(Line::new(LineKind::ClosingBrace, function_range.end - 1));
    structurizer.lines
}

impl Structurizer<'_> {
    /// Marks the block at `block_index` as scheduled. Returns false if it already was.
    fn try_schedule(&mut self, block_index: BlockIndex) -> bool {
        !std::mem::replace(&mut self.is_scheduled[block_index], true)
    }

    fn find_block(&self, label: Id) -> Option<BlockIndex> {
        find_block(self.module, self.blocks, label)
    }

    /// Returns a task that emits the block `label`, or that branches to it if it is already scheduled.
    fn reserve_block(&mut self, source_index: BlockIndex, label: Id, context: Context) -> Task {
        let block_index = self.find_block(label).filter(|block_index| self.try_schedule(*block_index));
        block_index.map_or(Task::Branch(source_index, label, context), |block_index| Task::Block(block_index, context))
    }

    fn classify_edge(&self, source_index: BlockIndex, target_label: Id, context: Context) -> EdgeSyntax {
        match self.find_block(target_label).filter(|block_index| {
            !self.is_scheduled[*block_index] && (self.is_structured || *block_index == source_index + 1)
        }) {
            _ if context.fallthrough == Some(target_label) => EdgeSyntax::Fallthrough,
            _ if context.break_target == Some(target_label) => EdgeSyntax::Jump(Jump::Break),
            _ if context.continue_target == Some(target_label) => EdgeSyntax::Jump(Jump::Continue),
            Some(block_index) => EdgeSyntax::Inline(block_index),
            None => EdgeSyntax::Jump(Jump::Goto(target_label)),
        }
    }

    fn get_terminator_index(&self, block_index: BlockIndex) -> InstructionIndex {
        self.blocks[block_index].branch_index.unwrap_or(self.blocks[block_index].range.end - 1)
    }

    /// Runs `task`, and returns its subtasks in order.
    fn run_task(&mut self, task: Task) -> Vec<Task> {
        match task {
            Task::Line(kind, instruction_index) => self.lines.push(Line::new(kind, instruction_index)),
            Task::Block(block_index, context) => return self.emit_block(block_index, context),
            Task::Body(block_index, context) => return self.emit_body(block_index, context),
            Task::PhiCopies(source_index, target_label) => self.emit_phi_copies(source_index, target_label),
            Task::Branch(source_index, target_label, context) => {
                match self.classify_edge(source_index, target_label, context) {
                    EdgeSyntax::Fallthrough => {}
                    EdgeSyntax::Jump(jump) => {
                        self.lines.push(Line::new(LineKind::Jump(jump), self.get_terminator_index(source_index)))
                    }
                    EdgeSyntax::Inline(block_index) => {
                        self.try_schedule(block_index);
                        return self.emit_block(block_index, context);
                    }
                }
            }
        }
        Vec::new()
    }

    fn emit_block(&mut self, block_index: BlockIndex, context: Context) -> Vec<Task> {
        let block = &self.blocks[block_index];
        self.lines.push(Line::new(LineKind::Label, block.range.start));
        let (Some(merge_index), Some(Merge { merge_label, continue_label: Some(continue_label) })) =
            (block.merge_index, block.get_merge(self.module))
        else {
            return self.emit_body(block_index, context);
        };
        let (header, break_target) = (Some(block.label), Some(merge_label));
        // `continue` would skip any lines that end the loop, so it is used only if there are none.
        let is_empty_continue_block = |continue_block: &Block| {
            continue_block.label == block.label
                || get_unconditional_target(self.module, continue_block) == header
                    && self.phis[block_index].phi_count() == 0
                    && !continue_block
                        .range
                        .iter()
                        .any(|instruction_index| self.inlining.is_statement(instruction_index))
        };
        let continue_target = self
            .find_block(continue_label)
            .filter(|block_index| is_empty_continue_block(&self.blocks[*block_index]))
            .map(|_| continue_label);
        vec![
            Task::Line(LineKind::Loop, merge_index),
            Task::Body(block_index, Context { fallthrough: Some(continue_label), break_target, continue_target }),
            self.reserve_block(
                block_index,
                continue_label,
                Context { fallthrough: header, break_target, continue_target: header },
            ),
            Task::Line(LineKind::ClosingBrace, merge_index),
            self.reserve_block(block_index, merge_label, context),
        ]
    }

    fn emit_body(&mut self, block_index: BlockIndex, context: Context) -> Vec<Task> {
        let block = &self.blocks[block_index];
        let statements = block.range.iter().filter(|instruction_index| self.inlining.is_statement(*instruction_index));
        self.lines.extend(statements.map(|instruction_index| Line::new(LineKind::Instruction, instruction_index)));
        let Some(branch) = block.get_branch(self.module) else { return Vec::new() };
        let selection_merge = block.get_merge(self.module).filter(|merge| merge.continue_label.is_none());
        let merge_label = selection_merge.map(|merge| merge.merge_label);
        let merge_task = merge_label.map(|label| self.reserve_block(block_index, label, context));
        let inner_context = Context { fallthrough: merge_label.or(context.fallthrough), ..context };
        let mut tasks = match branch {
            Branch::Unconditional { target_label } => plan_edge(block_index, target_label, inner_context).into(),
            Branch::Conditional { true_label, false_label, .. } => {
                self.plan_conditional(block_index, [true_label, false_label], inner_context, merge_label.is_some())
            }
            Branch::Switch { .. } => {
                let switch = self.module.get_instruction(self.get_terminator_index(block_index));
                self.plan_switch(
                    block_index,
                    switch,
                    Context { fallthrough: None, break_target: merge_label, ..context },
                )
            }
        };
        tasks.extend(merge_task);
        tasks
    }

    fn plan_conditional(
        &self,
        source_index: BlockIndex,
        targets: [Id; 2],
        context: Context,
        has_merge: bool,
    ) -> Vec<Task> {
        let plan_line = |kind| Task::Line(kind, self.get_terminator_index(source_index));
        let is_jump = |arm_index: &usize| {
            !has_merge && matches!(self.classify_edge(source_index, targets[*arm_index], context), EdgeSyntax::Jump(_))
        };
        match (0..2).find(is_jump) {
            Some(arm_index) => {
                let (guarded_edge, other_edge) = (
                    plan_edge(source_index, targets[arm_index], context),
                    plan_edge(source_index, targets[1 - arm_index], context),
                );
                [
                    &[plan_line(LineKind::If { is_negated: arm_index == 1 })],
                    &guarded_edge[..],
                    &[plan_line(LineKind::ClosingBrace)],
                    &other_edge,
                ]
                .concat()
            }
            None => {
                let [if_true, if_false] = targets.map(|target| plan_edge(source_index, target, context));
                [
                    &[plan_line(LineKind::If { is_negated: false })],
                    &if_true[..],
                    &[plan_line(LineKind::Else)],
                    &if_false,
                    &[plan_line(LineKind::ClosingBrace)],
                ]
                .concat()
            }
        }
    }

    /// Returns the tasks for `switch`. A case can fall through only to the next in the instruction. The default comes
    /// last, as it usually does in source.
    fn plan_switch(&mut self, source_index: BlockIndex, switch: Instruction, context: Context) -> Vec<Task> {
        let has_phis = |structurizer: &Self, label| {
            structurizer.find_block(label).is_some_and(|block_index| structurizer.phis[block_index].phi_count() > 0)
        };
        // By target label, the word offset of its first case, and its `case` and `default` lines.
        let mut groups = HashMap::<Id, (usize, Vec<LineKind>)>::new();
        let mut previous_word_offset = 0;
        visit_labels(self.module, switch, |label, kind, word_offset| {
            let literal_word_offset = std::mem::replace(&mut previous_word_offset, word_offset) as u32 + 1;
            let is_default = kind == EdgeKind::Default;
            if is_default && Some(label) == context.break_target && !has_phis(self, label) {
                return;
            }
            let (order, cases) = groups.entry(label).or_insert((usize::MAX, Vec::new()));
            *order = if is_default { *order } else { word_offset.min(*order) };
            cases.push(if is_default { LineKind::Default } else { LineKind::Case(literal_word_offset) });
        });
        let mut tasks = vec![Task::Line(LineKind::ClosingBrace, switch.index)];
        let mut fallthrough = None;
        let mut groups = Vec::from_iter(groups);
        groups.sort_unstable_by_key(|(_, (order, _))| *order);
        for (label, (_, cases)) in groups.into_iter().rev() {
            let inner_context = Context { fallthrough, ..context };
            let task = if self.is_structured {
                self.reserve_block(source_index, label, inner_context)
            } else {
                Task::Line(LineKind::Jump(Jump::Goto(label)), switch.index)
            };
            fallthrough = (matches!(task, Task::Block(..)) && !has_phis(self, label)).then_some(label);
            tasks.extend([task, Task::PhiCopies(source_index, label)]);
            tasks.extend(cases.into_iter().rev().map(|case| Task::Line(case, switch.index)));
        }
        tasks.push(Task::Line(LineKind::Switch, switch.index));
        tasks.reverse();
        tasks
    }

    fn emit_phi_copies(&mut self, source_index: BlockIndex, target_label: Id) {
        let Some(target) = self.find_block(target_label).map(|block_index| &self.phis[block_index]) else { return };
        let (module, instruction_index, predecessor) =
            (self.module, self.get_terminator_index(source_index), self.blocks[source_index].label);
        let copies = Vec::from_iter(target.get_copies(predecessor).iter().filter(|copy| copy.phi != copy.value));
        let find_phi = |id| target.instruction_indices.binary_search(&module.get_definition(id)?.index).ok();
        if copies.iter().any(|copy| find_phi(copy.value).is_some_and(|source| Some(source) < find_phi(copy.phi))) {
            let start = self.parallel_copies.len() as u32;
            let end = start + copies.len() as u32;
            self.parallel_copies.extend(copies);
            return self.lines.push(Line::new(LineKind::ParallelCopy { start, end }, instruction_index));
        }
        self.lines.extend(
            copies
                .into_iter()
                .map(|&PhiCopy { phi, value, .. }| Line::new(LineKind::PhiCopy { phi, value }, instruction_index)),
        );
    }
}

fn plan_edge(source_index: BlockIndex, target_label: Id, context: Context) -> [Task; 2] {
    [Task::PhiCopies(source_index, target_label), Task::Branch(source_index, target_label, context)]
}
