//! The dependences of each instruction's result on its operands.

use rspirv::spirv::{Op, StorageClass};

use super::builder::Builder;
use super::dependence::{Endpoint, Node, Transfer, get_instruction_node};
use super::direction::Direction;
use super::effects::{Effect, get_effect, is_component_wise, runs_other_shader};
use super::memory::AccessKind;
use super::selection::Selection;
use crate::analysis::Type;
use crate::module::{Id, Instruction, OperandValue};

const WHOLE: Selection = Selection::WHOLE;

impl Builder<'_> {
    pub fn add_instruction(&mut self, instruction: Instruction) {
        use Op::*;
        let node = get_instruction_node(instruction.index);
        if self.add_pointer_definition(instruction) {
            return;
        }
        match (instruction.op(), instruction.operand_ids()) {
            (Function | Label | Branch | SelectionMerge | LoopMerge | LifetimeStart | LifetimeStop, _) => {}
            (SpecConstant | SpecConstantTrue | SpecConstantFalse, &[_, id, ..]) => {
                self.graph.endpoints.push((node, Direction::Sources, Endpoint::Input(id)));
            }
            (Load, &[value_type, _, pointer, ..]) => {
                self.add_typed_access(instruction.index, node, pointer, Some(value_type), AccessKind::Read);
            }
            (Store, &[pointer, value, ..]) => {
                if self.memory.spilled_pointers.contains_key(&pointer) {
                    self.add_address(value, node);
                } else {
                    self.add_operand(value, node, Transfer::COPY);
                }
                let value_type = self.module.get_type_id(value);
                self.add_typed_access(instruction.index, node, pointer, value_type, AccessKind::Overwrite);
            }
            (CopyMemory, &[target, source, ..]) => {
                let value_type = self.get_pointee_type(target).or_else(|| self.get_pointee_type(source));
                self.add_typed_access(instruction.index, node, source, value_type, AccessKind::Read);
                self.add_typed_access(instruction.index, node, target, value_type, AccessKind::Overwrite);
            }
            (FunctionCall, _) if self.add_call(instruction) => {}
            (ReturnValue, &[value]) => {
                self.add_operand(value, node, Transfer::COPY);
                if let Some(function) = self.get_function(instruction.index) {
                    self.graph.add_edge(node, function.result_port, Transfer::COPY);
                }
            }
            (CopyObject | CopyLogical, &[_, _, value]) => self.add_operand(value, node, Transfer::COPY),
            (Phi, [_, _, pairs @ ..]) => {
                pairs.iter().step_by(2).for_each(|value| self.add_operand(*value, node, Transfer::COPY));
            }
            (Select, &[_, _, condition, first, second]) => {
                let is_vector = self.get_component_count(condition).is_some();
                self.add_operand(condition, node, if is_vector { Transfer::COPY } else { Transfer::COMBINE });
                self.add_operand(first, node, Transfer::COPY);
                self.add_operand(second, node, Transfer::COPY);
            }
            (CompositeExtract, &[_, _, composite, ..]) => {
                let from = self.select_members(self.module.get_type_id(composite), &instruction.words[4..]);
                self.add_operand(composite, node, Transfer::Copy { from, to: WHOLE });
            }
            (CompositeInsert, &[result_type, _, member, composite, ..]) => {
                let to = self.select_members(Some(result_type), &instruction.words[5..]);
                self.add_operand(member, node, Transfer::Copy { from: WHOLE, to });
                self.add_operand(composite, node, Transfer::Except(to));
            }
            (CompositeConstruct | ConstantComposite | SpecConstantComposite, &[result_type, _, ref members @ ..])
                if matches!(
                    Type::from_id(self.module, result_type),
                    Some(Type::Vector { .. } | Type::Matrix { .. } | Type::Array { .. } | Type::Struct { .. })
                ) =>
            {
                self.add_constituents(node, result_type, members);
            }
            (VectorShuffle, &[result_type, _, first, second, ..]) => {
                let components = &instruction.words[5..];
                let first_count = self.get_component_count(first).unwrap_or(0);
                for (&component, index) in components.iter().zip(0..).filter(|(component, _)| **component != u32::MAX) {
                    let (vector, component) =
                        component.checked_sub(first_count).map_or((first, component), |remainder| (second, remainder));
                    self.add_component(vector, &[component], node, result_type, index);
                }
            }
            _ => self.add_operation(instruction),
        }
    }

    fn select_members(&mut self, mut composite_type: Option<Id>, indices: &[u32]) -> Selection {
        let ranges = Vec::from_iter(indices.iter().map(|index| {
            let range;
            (range, composite_type) = self.select_member(composite_type, Some(*index));
            range
        }));
        self.selections.intern(&ranges)
    }

    /// Returns `None` unless `value` is a vector.
    fn get_component_count(&self, value: Id) -> Option<u32> {
        Type::from_value(self.module, value)?.component_count()
    }

    /// Copies the member of `value` at the path `indices` to the member `index` of the result.
    fn add_component(&mut self, value: Id, indices: &[u32], node: Node, result_type: Id, index: u32) {
        let from = self.select_members(self.module.get_type_id(value), indices);
        let to = self.select_members(Some(result_type), &[index]);
        self.add_operand(value, node, Transfer::Copy { from, to });
    }

    fn add_constituents(&mut self, node: Node, result_type: Id, constituents: &[Id]) {
        /// The largest vector that SPIR-V allows. Splitting a larger, malformed one would take unbounded time.
        const MAX_COMPONENT_COUNT: u32 = 16;
        let (is_vector, mut index) = (Type::from_id(self.module, result_type).is_some_and(Type::is_vector), 0);
        for &constituent in constituents {
            let count = self.get_component_count(constituent).filter(|_| is_vector);
            match count {
                None => self.add_component(constituent, &[], node, result_type, index),
                Some(count @ ..=MAX_COMPONENT_COUNT) => (0..count).for_each(|component| {
                    self.add_component(constituent, &[component], node, result_type, index.saturating_add(component));
                }),
                Some(_) => self.add_operand(constituent, node, Transfer::COMBINE),
            }
            index = index.saturating_add(count.unwrap_or(1));
        }
    }

    /// Adds an instruction without a specific rule: its result, and whatever it writes, depend on all of its operands.
    fn add_operation(&mut self, instruction: Instruction) {
        let (module, node) = (self.module, get_instruction_node(instruction.index));
        let (mut opcode, mut is_known, mut operands) = (instruction.opcode, true, Vec::new());
        let decode_error = module.visit_operands(instruction, &mut |operand| match operand.value {
            OperandValue::Extended(_, inner) => opcode = Some(inner),
            OperandValue::UnknownExtended(_) => is_known = false,
            OperandValue::Id(id) => operands.push((id, operand.spec.name)),
            OperandValue::Raw(word) if module.is_defined(Id(word)) => operands.push((Id(word), operand.spec.name)),
            _ => {}
        });
        let opcode = opcode.filter(|_| is_known && decode_error.is_none() && instruction.op() != Op::FunctionCall);
        match (opcode, instruction.op(), instruction.get_id(3)) {
            (None, Op::FunctionCall, Some(callee)) if self.is_imported(callee) => {
                operands.retain(|(id, _)| *id != callee);
                self.graph.add_boundary(node, Endpoint::ImportedFunction(callee));
            }
            // The masked instructions access memory through vectors of pointers.
            (None, ..) | (_, Op::MaskedGatherINTEL | Op::MaskedScatterINTEL, _) => {
                self.graph.add_boundary(node, Endpoint::UnknownInstruction(instruction.index))
            }
            (_, Op::FunctionPointerCallINTEL | Op::AsmCallINTEL, _) => {
                self.has_indirect_calls = true;
                self.graph.add_boundary(node, Endpoint::IndirectCall(instruction.index));
            }
            (Some(opcode), ..) if runs_other_shader(opcode) => {
                self.graph.add_boundary(node, Endpoint::OtherShader(instruction.index));
                operands.extend(self.find_payload_variable(instruction).map(|variable| (variable, "Payload")));
            }
            _ => {}
        }
        let component_count = instruction.result_id().and_then(|id| self.get_component_count(id));
        let component_count = component_count.filter(|_| opcode.is_some_and(is_component_wise));
        for (id, operand) in operands {
            let Some(class) = module.get_type_id(id).and_then(|value_type| self.get_pointer_class(value_type)) else {
                let is_copy = component_count.is_some() && self.get_component_count(id) == component_count;
                self.add_operand(id, node, if is_copy { Transfer::COPY } else { Transfer::COMBINE });
                continue;
            };
            match opcode.map_or(Effect::UNKNOWN, |opcode| get_effect(opcode, operand)) {
                Effect::Escape => self.add_escape(id, node),
                Effect::Query => self.add_pointer_value(id, node),
                Effect::Access { reads, write, is_bounded } => {
                    let write = write.filter(|_| !self.is_read_only(id, class));
                    for kind in reads.then_some(AccessKind::Read).into_iter().chain(write) {
                        self.add_untyped_access(instruction.index, id, is_bounded, kind);
                    }
                }
            }
        }
    }

    /// A storage image in `UniformConstant` can be written, but the pointer to its handle cannot.
    fn is_read_only(&self, pointer: Id, class: u32) -> bool {
        use StorageClass::*;
        self.module.get_type_id(pointer).and_then(|id| self.module.get_storage_class(id)).is_some()
            && matches!(StorageClass::from_u32(class), Some(Input | PushConstant | UniformConstant))
    }
}
