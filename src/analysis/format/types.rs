//! Formats types, with GLSL's names where it has them.

use rspirv::spirv::{Dim, Op};

use super::formatter::Formatter;
use crate::analysis::names::get_scalar_name;
use crate::analysis::types::{ImageType, Type};
use crate::grammar::{Class, tables};
use crate::limits;
use crate::module::{Id, Operand, OperandValue, decode_string};

impl Formatter<'_> {
    pub(super) fn write_type(&mut self, id: Id) {
        self.write_nested(|formatter| formatter.try_write_type(id).unwrap_or_else(|| formatter.write_label(id)));
    }

    /// Writes nothing if it returns `None`.
    fn try_write_type(&mut self, id: Id) -> Option<()> {
        let module = self.analysis.module();
        let definition = module.get_definition(id)?;
        let parsed_type = Type::from_instruction(definition)?;
        match parsed_type {
            Type::Void | Type::Bool | Type::Int { .. } | Type::Float { .. } => {
                self.push(&get_scalar_name(parsed_type)?)
            }
            Type::Malformed { op: Op::TypeInt | Op::TypeFloat | Op::TypeImage } => return None,
            Type::Vector { component_type, component_count } => {
                self.push(&format!("{}vec{component_count}", self.get_prefix(component_type)?));
            }
            Type::Matrix { column_type, column_count } => {
                let Type::Vector { component_type, component_count: row_count } = Type::from_id(module, column_type)?
                else {
                    return None;
                };
                let dimensions = if row_count == column_count {
                    row_count.to_string()
                } else {
                    format!("{column_count}x{row_count}")
                };
                self.push(&format!("{}mat{dimensions}", self.get_prefix(component_type)?));
            }
            Type::Array { .. } | Type::RuntimeArray { .. } => self.write_array(id),
            Type::Pointer { pointee_type, .. } => {
                self.write_type(pointee_type);
                self.push("*");
            }
            Type::UntypedPointer { .. } => self.push("void*"),
            Type::Function { return_type, parameter_types } => {
                self.write_type(return_type);
                self.write_list(parameter_types.iter().copied(), Self::write_type);
            }
            Type::Image(image) => self.push(&self.format_image(image, false)?),
            Type::SampledImage { .. } => self.push(&self.format_image(parsed_type.get_image(module)?, true)?),
            Type::Sampler => self.push("sampler"),
            Type::Opaque { name } => self.push(&decode_string(name)),
            Type::Struct { .. } => match self.analysis.annotations().get_name(id, None) {
                Some(name) if self.analysis.duplicate_name_structs().contains(&id) => {
                    self.write_id_span(id, &format!("{name}%{id}"))
                }
                Some(name) => self.write_id_span(id, &name),
                None => self.write_id_span(id, &format!("struct %{id}")),
            },
            _ => {
                self.push(match parsed_type {
                    Type::CooperativeMatrix { .. } => "coopmat",
                    Type::VectorId { .. } => "vector",
                    Type::Tensor { .. } => "tensor",
                    _ => definition.opcode?.name.strip_prefix("OpType")?,
                });
                if let [_, parameters @ ..] = &module.collect_operands(definition)[..]
                    && !parameters.is_empty()
                {
                    self.write_joined(["<", ", ", ">"], parameters, Self::write_type_parameter);
                }
            }
        }
        Some(())
    }

    fn write_type_parameter(&mut self, operand: &Operand) {
        let get_class = |id| self.analysis.module().get_definition(id).map(|definition| definition.class());
        match (operand.value, self.analysis.get_enumerant_name(operand)) {
            (_, Some(name)) => self.push(&name),
            (OperandValue::Id(id), _) if get_class(id) == Some(Class::Type) => self.write_type(id),
            (OperandValue::Id(id), _) if self.analysis.module().get_defining_op(id) == Some(Op::ConstantComposite) => {
                self.write_value(id)
            }
            (OperandValue::Id(id), _) => self.write_expression(id),
            (OperandValue::Number(number), _) => self.push(&number.format_shortest()),
            (OperandValue::Enum(kind, word), _) => self.push(&kind.format_value(word)),
            _ => self.push("?"),
        }
    }

    pub(super) fn write_struct_body(&mut self, id: Id) {
        let members = (0..).zip(self.analysis.module().get_member_types(id));
        self.write_joined(["{ ", "; ", " }"], members, |formatter, (member_index, type_id)| {
            formatter.write_type(*type_id);
            formatter.push(" ");
            formatter.push(&formatter.analysis.get_member_name((id, member_index)));
        });
    }

    /// Writes the element type and then the lengths from the outermost to the innermost, as in `float[2][3]`.
    fn write_array(&mut self, id: Id) {
        let (mut innermost_type, mut length_ids) = (id, Vec::new());
        while length_ids.len() < limits::MAX_DESCRIPTION_DEPTH {
            let (element_type, length_id) = match Type::from_id(self.analysis.module(), innermost_type) {
                Some(Type::Array { element_type, length_id }) => (element_type, Some(length_id)),
                Some(Type::RuntimeArray { element_type }) => (element_type, None),
                _ => break,
            };
            length_ids.push(length_id);
            innermost_type = element_type;
        }
        self.write_type(innermost_type);
        for length_id in length_ids {
            self.push("[");
            if let Some(length_id) = length_id {
                self.write_expression(length_id);
            }
            self.push("]");
        }
    }

    /// Returns GLSL's prefix of `vec`, `mat` or `sampler` for `component_type`.
    fn get_prefix(&self, component_type: Id) -> Option<String> {
        Some(match Type::from_id(self.analysis.module(), component_type)? {
            Type::Bool => "b".into(),
            Type::Void | Type::Float { width: 32, encoding: None } => String::new(),
            Type::Float { width: 64, encoding: None } => "d".into(),
            Type::Float { width, encoding: None } => format!("f{width}"),
            Type::Int { width, is_signed } => {
                let sign = if is_signed { "i" } else { "u" };
                if width == 32 { sign.into() } else { format!("{sign}{width}") }
            }
            other => get_scalar_name(other)?,
        })
    }

    fn format_image(&self, image: ImageType, has_sampler: bool) -> Option<String> {
        let base_name = match image.sampled() {
            _ if has_sampler => "sampler",
            1 => "texture",
            _ => "image",
        };
        let (base_name, dim_name) = match Dim::from_u32(image.dim())? {
            Dim::DimSubpassData => ("subpassInput", ""),
            Dim::DimTileImageDataEXT => ("attachmentEXT", ""),
            Dim::DimRect => (base_name, "2DRect"),
            _ => (base_name, tables::Dim.find(image.dim())?.name),
        };
        let is_shadow = has_sampler && image.depth() == 1;
        let flags = [(image.is_multisampled(), "MS"), (image.is_arrayed(), "Array"), (is_shadow, "Shadow")];
        let suffix: String = flags.into_iter().filter_map(|(is_set, text)| is_set.then_some(text)).collect();
        Some(format!("{}{base_name}{dim_name}{suffix}", self.get_prefix(image.sampled_type())?))
    }

    pub(super) fn write_signature(&mut self, function_id: Id) {
        let module = self.analysis.module();
        let write_declaration = |formatter: &mut Self, id| {
            if let Some(type_id) = module.get_type_id(id) {
                formatter.write_type(type_id);
                formatter.push(" ");
            }
            formatter.write_label(id);
        };
        write_declaration(self, function_id);
        self.write_list(module.iter_parameters(function_id), write_declaration);
    }
}
