//! Writes types. Arrays, pointers and images have no declaration, so their text has every property.

use rspirv::spirv::StorageClass;

use super::operators::Precedence;
use super::writer::Writer;
use crate::analysis::{ImageType, Type};
use crate::disassemble::{Sink, Token};
use crate::grammar::tables;
use crate::limits;
use crate::module::Id;

impl<S: Sink> Writer<'_, S> {
    /// Writes the type `id` of a value, for which array strides have no effect.
    pub fn write_type_name(&mut self, id: Id) {
        self.write_compound_token(Token::Id(id), |writer| writer.write_type(id, false, 0));
    }

    /// Writes the type `id` of data in memory, with its array strides.
    pub fn write_memory_type(&mut self, id: Id) {
        self.write_compound_token(Token::Id(id), |writer| writer.write_type(id, true, 0));
    }

    pub fn write_type_argument(&mut self, id: Id) {
        self.push("<");
        self.write_memory_type(id);
        self.push(">");
    }

    /// `depth` is the number of enclosing types, which a malformed module can make cyclic.
    fn write_type(&mut self, id: Id, shows_stride: bool, depth: usize) {
        let Some(definition) = self.module.get_definition(id) else { return self.write_name(id) };
        match Type::from_instruction(definition) {
            _ if depth > limits::MAX_DESCRIPTION_DEPTH => self.push("…"),
            Some(Type::Struct { .. }) => self.write_name(id),
            Some(Type::UntypedPointer { .. }) => {
                self.push("void");
                self.write_pointer_suffix(id);
            }
            Some(Type::Pointer { pointee_type, .. }) => {
                self.write_type(pointee_type, true, depth + 1);
                self.write_pointer_suffix(id);
            }
            Some(Type::Array { .. } | Type::RuntimeArray { .. }) => self.write_array_type(id, shows_stride, depth),
            Some(
                generic_type @ (Type::CooperativeMatrix { component_type } | Type::VectorId { component_type, .. }),
            ) => {
                self.push(if matches!(generic_type, Type::VectorId { .. }) { "vector<" } else { "coopmat<" });
                self.write_type(component_type, false, depth + 1);
                for operand in self.module.collect_operands(definition).iter().skip(2) {
                    self.push(", ");
                    match self.analysis.get_enumerant_name(operand) {
                        Some(enumerant) => self.push(&enumerant),
                        None => self.write_type_operand(Id(definition.words[operand.word_offset])),
                    }
                }
                self.push(">");
            }
            other_type => {
                self.write_escaped(Token::Id(id), self.analysis.format_type(id));
                if let Some(image) = other_type.and_then(|other_type| other_type.get_image(self.module)) {
                    self.write_image_properties(image);
                }
            }
        }
    }

    /// The element comes first and the outermost length next, as in `float[2][3]`.
    fn write_array_type(&mut self, id: Id, shows_stride: bool, depth: usize) {
        let types = std::iter::successors(Some(id), |array| self.module.get_array_element_type(*array));
        let types = Vec::from_iter(types.take(2 + limits::MAX_DESCRIPTION_DEPTH - depth));
        let Some((element, arrays)) = types.split_last() else { return };
        self.write_type(*element, shows_stride, depth + arrays.len());
        for &array in arrays {
            self.write_subscript(|writer| {
                if let Some(Type::Array { length_id, .. }) = Type::from_id(writer.module, array) {
                    writer.write_type_operand(length_id);
                }
            });
            if shows_stride {
                self.write_inline_decorations(array);
            }
        }
    }

    /// Writes an `id` inside a type or a decoration. Only an integer is written as a literal, because its text contains
    /// no type.
    pub fn write_type_operand(&mut self, id: Id) {
        if self.is_integer_literal(id) { self.write_value(id, Precedence::Typed) } else { self.write_name(id) }
    }

    pub fn write_pointer_suffix(&mut self, pointer_type: Id) {
        self.write_storage_class(pointer_type);
        self.push("*");
        self.write_inline_decorations(pointer_type);
    }

    /// Writes the storage class of `pointer_type`, unless shader source omits it: for references to locals and handles,
    /// and buffer addresses.
    pub fn write_storage_class(&mut self, pointer_type: Id) {
        let storage_class = self.module.get_storage_class(pointer_type).unwrap_or_default();
        match StorageClass::from_u32(storage_class) {
            Some(StorageClass::Function | StorageClass::PhysicalStorageBuffer) => {}
            Some(StorageClass::UniformConstant) if !self.tables.is_physical => {}
            _ => [" ", &tables::StorageClass.format_value(storage_class)].into_iter().for_each(|text| self.push(text)),
        }
    }

    /// Writes the operands of `image` that GLSL's type names lack. Only kernels give Depth a meaning.
    fn write_image_properties(&mut self, image: ImageType) {
        let properties = [
            (image.depth() == 1 && self.tables.is_physical).then(|| "Depth".into()),
            (image.format() != 0).then(|| tables::ImageFormat.format_value(image.format())),
            image.access_qualifier().map(|access| tables::AccessQualifier.format_value(access)),
        ];
        let properties = Vec::from_iter(properties.into_iter().flatten());
        if !properties.is_empty() {
            self.push(&format!("<{}>", properties.join(", ")));
        }
    }
}
