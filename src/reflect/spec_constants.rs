//! The constants that an application can set when it creates a pipeline.

use hashbrown::HashSet;
use rspirv::spirv::Decoration;
use serde::Serialize;

use super::checked_size::CheckedSize;
use super::constants::Specialization;
use super::declaration::Declaration;
use super::operations::BOOLEAN;
use super::reflection::Reflection;
use crate::analysis::Type;
use crate::grammar::Class;
use crate::module::{Id, OperandValue};
use crate::number;

/// A scalar specialization constant with a `SpecId`.
#[derive(Debug, Serialize)]
pub struct SpecConstant {
    #[serde(flatten)]
    pub constant: Declaration,
    pub spec_id: u32,
    pub size: CheckedSize,
    pub default: Option<String>,
    /// The value after specialization.
    pub value: Option<String>,
}

/// The reason that text is not a valid value for a specialization constant.
#[derive(Debug, thiserror::Error)]
pub enum SpecializationError {
    #[error("no specialization constant has the ID {0}")]
    UnknownSpecId(u32),
    #[error("\"{0}\" is neither true nor false")]
    InvalidBoolean(String),
    #[error("\"{0}\" {1}")]
    InvalidNumber(String, number::NumberError),
}

impl Reflection {
    /// The specialization constants, sorted by `SpecId`.
    pub fn spec_constants(&self) -> Vec<SpecConstant> {
        let declarations =
            self.analysis().global_instructions().filter(|instruction| instruction.is_scalar_spec_constant());
        let constants = declarations.filter_map(|instruction| {
            let (id, type_id) = (instruction.result_id()?, instruction.result_type()?);
            Some(SpecConstant {
                spec_id: self.analysis().annotations().get_first_parameter(id, None, Decoration::SpecId)?,
                constant: Declaration::new(self.analysis(), id),
                size: self.layouts().get_type_layout(type_id).size,
                default: self.analysis().format_value(id).map(|value| value.text),
                value: self.constants().format_scalar(id),
            })
        });
        let mut constants = Vec::from_iter(constants);
        constants.sort_by_key(|constant| constant.spec_id);
        constants
    }

    /// Returns the specialization constants that the layout of `type_id` depends on.
    pub fn find_layout_spec_constants(&self, type_id: Id) -> Vec<SpecConstant> {
        let (module, mut constants) = (self.analysis().module(), self.spec_constants());
        let (mut dependencies, mut pending) = (HashSet::new(), Vec::from_iter(constants.first().map(|_| type_id)));
        while let Some(id) = pending.pop() {
            let definition = module
                .get_definition(id)
                .filter(|definition| matches!(definition.class(), Class::Type | Class::Constant));
            if let Some(definition) = definition.filter(|definition| {
                !matches!(Type::from_instruction(*definition), Some(Type::Pointer { .. })) && dependencies.insert(id)
            }) {
                module.visit_operands(definition, &mut |operand| {
                    if let OperandValue::Id(operand_id) = operand.value {
                        pending.push(operand_id);
                    }
                });
            }
        }
        constants.retain(|constant| dependencies.contains(&constant.constant.id));
        constants
    }

    /// Returns the current specialization with `spec_id` set to the value in `text`. Empty `text` restores the default.
    pub fn parse_specialization(&self, spec_id: u32, text: &str) -> Result<Specialization, SpecializationError> {
        let (text, mut specialization) = (text.trim(), self.specialization.clone());
        let constant = self.spec_constants().into_iter().find(|constant| constant.spec_id == spec_id);
        let number_type = constant.and_then(|constant| self.constants().get_scalar_type(constant.constant.type_id?));
        let (number_type, kind) = number_type
            .and_then(|number_type| Some((number_type, number_type.kind?)))
            .ok_or(SpecializationError::UnknownSpecId(spec_id))?;
        match (text, number_type == BOOLEAN) {
            ("", _) => specialization.remove(&spec_id),
            ("true" | "1", true) => specialization.insert(spec_id, 1),
            ("false" | "0", true) => specialization.insert(spec_id, 0),
            (_, true) => return Err(SpecializationError::InvalidBoolean(text.into())),
            (_, false) => {
                let bits = number::parse_literal(text.as_bytes(), number_type.width, kind);
                specialization
                    .insert(spec_id, bits.map_err(|error| SpecializationError::InvalidNumber(text.into(), error))?)
            }
        };
        Ok(specialization)
    }
}
