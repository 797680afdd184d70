//! Evaluates constants, including `OpSpecConstantOp`, under a specialization.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use rspirv::spirv::{Decoration, Op};

use super::checked_size::CheckedSize;
use super::operations::{self, BOOLEAN, Scalar};
use crate::analysis::{Analysis, Type};
use crate::limits;
use crate::module::{Id, NumberType};
use crate::number::NumberKind;

/// Maps a `SpecId` to the bits that replace the constant's default value.
pub type Specialization = BTreeMap<u32, u64>;

#[derive(Clone, Copy, Debug)]
enum ConstantValue {
    Scalar(Scalar),
    /// A composite that the module declares.
    Declared(Id),
    /// An index into [`Constants::vectors`].
    Vector(usize),
    /// An index into [`Constants::insertions`].
    Insertion(usize),
    /// Zero, or a composite of zeros.
    Null,
}

/// The composite `base` with the constituent at `index` replaced.
#[derive(Debug)]
struct Insertion {
    base: Option<ConstantValue>,
    index: u32,
    constituent: Option<ConstantValue>,
}

/// The values of a module's constants after specialization.
#[derive(Debug)]
pub struct Constants {
    analysis: Arc<Analysis>,
    specialization: Specialization,
    evaluated: HashMap<Id, ConstantValue>,
    vectors: Vec<Vec<Option<ConstantValue>>>,
    insertions: Vec<Insertion>,
}

impl Constants {
    /// Evaluates operations in module order, so cycles and long chains need no recursion.
    pub(super) fn new(analysis: &Arc<Analysis>, specialization: Specialization) -> Self {
        let (evaluated, vectors, insertions) = Default::default();
        let mut constants = Self { analysis: analysis.clone(), specialization, evaluated, vectors, insertions };
        for instruction in analysis.global_instructions().filter(|instruction| instruction.op() == Op::SpecConstantOp) {
            if let &[type_id, id, opcode_number, ref operands @ ..] = instruction.operand_words()
                && !constants.evaluated.contains_key(&Id(id))
                && let Some(op) = Op::from_u32(opcode_number)
                && let Some(value) = constants.evaluate(op, Id(type_id), operands)
            {
                constants.evaluated.insert(Id(id), value);
            }
        }
        constants
    }

    /// Formats the scalar constant `id`, such as `7`, `true` or `0.5`.
    pub fn format_scalar(&self, id: Id) -> Option<String> {
        let number_type = self.get_scalar_type(self.analysis.module().get_type_id(id)?)?;
        Some(Scalar::new(to_scalar(self.get_value(id)?)?.bits, number_type)?.format_value())
    }

    /// Returns the constant `id` as a length, offset or stride. It is unknown unless it is a non-negative integer.
    pub fn get_size(&self, id: Id) -> CheckedSize {
        to_size(self.get_value(id))
    }

    /// Returns one component of the constant `vector` as a size.
    pub fn get_component_size(&self, vector: Id, component_index: u32) -> CheckedSize {
        to_size(self.get_value(vector).and_then(|vector| self.get_constituent(vector, component_index)))
    }

    pub(super) fn get_scalar_type(&self, id: Id) -> Option<NumberType> {
        let module = self.analysis.module();
        if Type::from_id(module, id)? == Type::Bool { Some(BOOLEAN) } else { module.get_number_type(id) }
    }

    fn get_value(&self, id: Id) -> Option<ConstantValue> {
        use Op::*;
        let definition = self.analysis.module().get_definition(id)?;
        let default = match definition.op() {
            Constant | SpecConstant => self.analysis.get_constant_number(id)?.bits,
            ConstantTrue | SpecConstantTrue => 1,
            ConstantFalse | SpecConstantFalse => 0,
            ConstantNull => return Some(ConstantValue::Null),
            SpecConstantOp => return self.evaluated.get(&id).copied(),
            _ => return Some(ConstantValue::Declared(id)),
        };
        let spec_id = definition
            .is_scalar_spec_constant()
            .then(|| self.analysis.annotations().get_first_parameter(id, None, Decoration::SpecId))
            .flatten();
        let bits = spec_id.and_then(|spec_id| self.specialization.get(&spec_id)).unwrap_or(&default);
        Scalar::new(*bits, self.get_scalar_type(definition.result_type()?)?).map(ConstantValue::Scalar)
    }

    fn get_constituent(&self, mut composite: ConstantValue, index: u32) -> Option<ConstantValue> {
        while let ConstantValue::Insertion(table_index) = composite
            && self.insertions[table_index].index != index
        {
            composite = self.insertions[table_index].base?;
        }
        match composite {
            ConstantValue::Scalar(_) => None,
            ConstantValue::Null => Some(ConstantValue::Null),
            ConstantValue::Vector(table_index) => *self.vectors[table_index].get(index as usize)?,
            ConstantValue::Insertion(table_index) => self.insertions[table_index].constituent,
            ConstantValue::Declared(id) => {
                let definition = self.analysis.module().get_definition(id)?;
                let constituent_index = match definition.op() {
                    Op::ConstantComposite | Op::SpecConstantComposite => index as usize,
                    Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => 0,
                    _ => return None,
                };
                self.get_value(*definition.get_ids_from(3).get(constituent_index)?)
            }
        }
    }

    /// Returns the component type and the component count, if `type_id` is a vector within the evaluation limit.
    fn get_vector_type(&self, type_id: Id) -> Option<(Id, u32)> {
        match Type::from_id(self.analysis.module(), type_id)? {
            Type::Vector { component_type, component_count: count @ ..=limits::MAX_EVALUATED_COMPONENTS } => {
                Some((component_type, count))
            }
            _ => None,
        }
    }

    fn evaluate(&mut self, op: Op, type_id: Id, operands: &[u32]) -> Option<ConstantValue> {
        let components = match (op, operands) {
            (Op::CompositeExtract, &[composite, ref indices @ ..]) => {
                return indices
                    .iter()
                    .try_fold(self.get_value(Id(composite))?, |value, index| self.get_constituent(value, *index));
            }
            (Op::CompositeInsert, &[constituent, composite, ref indices @ ..]) => {
                return self.evaluate_insertion(Id(constituent), Id(composite), indices);
            }
            (Op::VectorShuffle, &[first, second, ref selectors @ ..]) => {
                let (first, second) = (Id(first), Id(second));
                let (_, first_component_count) = self.get_vector_type(self.analysis.module().get_type_id(first)?)?;
                let select_component = |&selector: &u32| match selector.checked_sub(first_component_count) {
                    None => self.get_constituent(self.get_value(first)?, selector),
                    Some(component_index) => self.get_constituent(self.get_value(second)?, component_index),
                };
                selectors.iter().map(select_component).collect()
            }
            _ => {
                let values = Vec::from_iter(Id::from_words(operands).iter().take(4).map(|id| self.get_value(*id)));
                let Some((component_type, component_count)) = self.get_vector_type(type_id) else {
                    return self.evaluate_scalar_operation(op, type_id, &values);
                };
                // A scalar condition applies to every component.
                let get_component = |component_index, value: ConstantValue| {
                    if let ConstantValue::Scalar(_) = value {
                        Some(value)
                    } else {
                        self.get_constituent(value, component_index)
                    }
                };
                let evaluate_component = |component_index| {
                    self.evaluate_scalar_operation(
                        op,
                        component_type,
                        &Vec::from_iter(values.iter().map(|value| get_component(component_index, (*value)?))),
                    )
                };
                (0..component_count).map(evaluate_component).collect()
            }
        };
        self.vectors.push(components);
        Some(ConstantValue::Vector(self.vectors.len() - 1))
    }

    fn evaluate_scalar_operation(
        &self,
        op: Op,
        type_id: Id,
        values: &[Option<ConstantValue>],
    ) -> Option<ConstantValue> {
        if let (Op::Select, &[condition, if_true, if_false]) = (op, values) {
            return if to_scalar(condition?)?.bits != 0 { if_true } else { if_false };
        }
        let operands: Option<Vec<_>> = values.iter().map(|value| to_scalar((*value)?)).collect();
        operations::evaluate_scalar(op, &operands?, self.get_scalar_type(type_id)?).map(ConstantValue::Scalar)
    }

    fn evaluate_insertion(&mut self, constituent: Id, composite: Id, indices: &[u32]) -> Option<ConstantValue> {
        let (mut base, mut bases) = (self.get_value(composite), Vec::new());
        for &index in indices {
            bases.push((base, index));
            base = base.and_then(|base| self.get_constituent(base, index));
        }
        bases.into_iter().rev().fold(self.get_value(constituent), |constituent, (base, index)| {
            self.insertions.push(Insertion { base, index, constituent });
            Some(ConstantValue::Insertion(self.insertions.len() - 1))
        })
    }
}

fn to_scalar(value: ConstantValue) -> Option<Scalar> {
    match value {
        ConstantValue::Scalar(scalar) => Some(scalar),
        ConstantValue::Null => Scalar::new(0, NumberType { width: 64, ..BOOLEAN }),
        _ => None,
    }
}

fn to_size(value: Option<ConstantValue>) -> CheckedSize {
    match value.and_then(to_scalar) {
        Some(number) if number.number_type.kind == Some(NumberKind::Unsigned) => CheckedSize::new(number.bits),
        Some(number) if number.number_type.kind == Some(NumberKind::Signed) && number.to_signed() >= 0 => {
            CheckedSize::new(number.bits)
        }
        _ => CheckedSize::UNKNOWN,
    }
}
