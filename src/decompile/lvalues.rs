//! Writes pointers as the lvalues that they point to: `lights[i].range`, `node->next`, `*p`.

use rspirv::spirv::{Decoration, MemoryAccess, Op, StorageClass};

use super::attributes::have_equal_attributes;
use super::operands::is_access_chain;
use super::operators::Precedence;
use super::side_tables::Flag;
use super::writer::Writer;
use crate::analysis::{IndexStep, IndexedAccess, Type};
use crate::disassemble::{Sink, Token};
use crate::module::{Id, Instruction};

impl<'a, S: Sink> Writer<'a, S> {
    /// Whether a pointer type is an address that can be stored and computed with.
    pub fn is_address(&self, pointer_type: Id) -> bool {
        self.tables.is_physical
            || self.module.get_storage_class(pointer_type) == Some(StorageClass::PhysicalStorageBuffer as u32)
    }

    /// Whether the identifier of the pointer `id` denotes its pointee.
    pub fn is_reference(&self, id: Id) -> bool {
        self.module.get_definition(id).is_some_and(|definition| match (definition.op(), definition.result_type()) {
            (Op::Variable | Op::UntypedVariableKHR, _) => true,
            (Op::FunctionParameter, Some(type_id)) => {
                self.module.get_pointee_type(type_id).is_some() && !self.is_address(type_id)
            }
            _ => false,
        })
    }

    /// Writes the address of the lvalue that `write` writes.
    pub fn write_address(&mut self, min_precedence: Precedence, write: impl FnOnce(&mut Self)) {
        self.write_parenthesized(min_precedence > Precedence::Prefix, |writer| {
            writer.push("&");
            write(writer);
        });
    }

    /// A shader passes references, which need no `&` unless the referenced value is itself a pointer.
    pub fn write_argument(&mut self, id: Id, min_precedence: Precedence) {
        let is_pointer = |type_id| self.module.get_storage_class(type_id).is_some();
        let is_by_reference = self.is_lvalue(id)
            && self.module.get_type_id(id).is_some_and(|type_id| !self.is_address(type_id))
            && !self.get_lvalue_type(id).is_some_and(is_pointer);
        if is_by_reference { self.write_pointee(id, min_precedence) } else { self.write_value(id, min_precedence) }
    }

    /// Whether the pointer's target is written without `*` or `->`.
    fn is_lvalue(&self, pointer: Id) -> bool {
        self.is_reference(pointer) || self.get_mergeable_definition(pointer).is_some_and(is_access_chain)
    }

    fn is_untyped(&self, pointer: Id) -> bool {
        matches!(Type::from_value(self.module, pointer), Some(Type::UntypedPointer { .. }))
    }

    /// The type that the text of [`Self::write_pointee`] implies, if any.
    fn get_lvalue_type(&self, pointer: Id) -> Option<Id> {
        let module = self.module;
        match self.get_mergeable_definition(pointer).filter(|chain| is_access_chain(*chain) && self.is_untyped(pointer))
        {
            Some(chain) => IndexedAccess::from_instruction(chain)?.decode_steps(self.analysis).try_fold(
                get_base_type(chain)?,
                |type_id, step| {
                    let member = if let IndexStep::Member((_, member)) = step { member } else { 0 };
                    Type::from_id(module, type_id)?.get_constituent_type(member)
                },
            ),
            None => {
                module.get_variable_data_type(pointer).or_else(|| module.get_pointee_type(module.get_type_id(pointer)?))
            }
        }
    }

    pub fn write_pointee(&mut self, pointer: Id, min_precedence: Precedence) {
        match self.get_mergeable_definition(pointer).filter(|definition| is_access_chain(*definition)) {
            Some(chain) => self.write_access_chain(chain),
            None if self.is_reference(pointer) => self.write_name(pointer),
            None => self.write_dereference(pointer, min_precedence),
        }
    }

    fn write_dereference(&mut self, pointer: Id, min_precedence: Precedence) {
        self.write_parenthesized(min_precedence > Precedence::Prefix, |writer| {
            writer.push("*");
            writer.write_value(pointer, Precedence::Prefix);
        });
    }

    /// Writes the pointee of `pointer`, accessed as `access_type`. That can differ from the pointee's type only for an
    /// untyped pointer.
    pub fn write_lvalue(&mut self, pointer: Id, access_type: Option<Id>, min_precedence: Precedence) {
        match access_type.filter(|_| self.is_untyped(pointer) && self.get_lvalue_type(pointer) != access_type) {
            Some(type_id) => {
                self.write_token(Token::InnerOpcode, "reinterpret");
                self.write_type_argument(type_id);
                self.write_parenthesized(true, |writer| writer.write_pointee(pointer, Precedence::Any));
            }
            None => self.write_pointee(pointer, min_precedence),
        }
    }

    pub fn write_load(&mut self, load: Instruction<'a>, pointer: Id, min_precedence: Precedence) {
        let result = Id(load.words[2]);
        let chain = self.get_inlined_definition(pointer).filter(|chain| is_access_chain(*chain));
        // Without parentheses, the comment could belong to the load or store that uses this pointer.
        self.write_parenthesized(min_precedence >= Precedence::Prefix && has_memory_operands(load, 4), |writer| {
            // `@NonUniform(a[i])` covers the chain and the load, which compilers decorate together.
            match chain.filter(|_| {
                writer.tables.has_flag(load.index, Flag::Inlined)
                    && writer.tables.has_id_flag(writer.module, result, Flag::Decorated)
            }) {
                _ if writer.is_untyped(pointer) => writer.write_lvalue(pointer, load.result_type(), min_precedence),
                Some(chain) if have_equal_attributes(writer.analysis, writer.tables, result, pointer) => {
                    writer.write_access_chain(chain)
                }
                Some(_) => writer.write_dereference(pointer, min_precedence),
                None => writer.write_pointee(pointer, min_precedence),
            }
            writer.write_memory_operands(load, 4);
        });
    }

    pub fn write_access_chain(&mut self, chain: Instruction<'a>) {
        let Some(access) = IndexedAccess::from_instruction(chain) else { return };
        let (base, base_type) = (access.base, get_base_type(chain));
        let is_reinterpreted = base_type.is_some() && base_type != self.get_lvalue_type(base);
        let starts_with_member =
            !is_reinterpreted && matches!(access.decode_steps(self.analysis).next(), Some(IndexStep::Member(_)));
        let member_separator =
            match access.element_index.filter(|element| self.analysis.get_constant_integer(*element) != Some(0)) {
                Some(element) => {
                    self.write_element_base(base, base_type);
                    self.write_subscript(|writer| writer.write_index(element));
                    "."
                }
                None if starts_with_member && self.tables.has_id_flag(self.module, base, Flag::AnonymousBlock) => "",
                None if starts_with_member && !self.is_lvalue(base) => {
                    self.write_value(base, Precedence::Postfix);
                    "->"
                }
                None => {
                    self.write_lvalue(base, base_type, Precedence::Postfix);
                    "."
                }
            };
        self.write_access_steps(&access, member_separator);
    }

    /// A cast gives the element type of an untyped pointer, and the `ArrayStride` of one that has no declaration.
    fn write_element_base(&mut self, base: Id, base_type: Option<Id>) {
        let pointer_type = self.module.get_type_id(base).unwrap_or_default();
        let hides_stride = self.is_lvalue(base)
            && self.analysis.annotations().has_decoration(pointer_type, None, Decoration::ArrayStride);
        let Some(element_type) =
            base_type.or_else(|| self.module.get_pointee_type(pointer_type).filter(|_| hides_stride))
        else {
            return self.write_value(base, Precedence::Postfix);
        };
        self.push("((");
        self.write_memory_type(element_type);
        self.write_pointer_suffix(pointer_type);
        self.push(")");
        self.write_value(base, Precedence::Prefix);
        self.push(")");
    }

    /// Writes the indices of `access`. `member_separator` precedes the first, if that selects a struct member.
    pub fn write_access_steps(&mut self, access: &IndexedAccess<'a>, mut member_separator: &str) {
        for (step, &index_operand) in access.decode_steps(self.analysis).zip(access.indices) {
            match step {
                IndexStep::Member(member) => {
                    self.push(member_separator);
                    self.write_member_name(member);
                }
                IndexStep::Component(component) => self.push([".x", ".y", ".z", ".w"][component as usize]),
                IndexStep::Constant(number) if access.has_literal_indices => {
                    self.write_subscript(|writer| writer.write_token(Token::Number, &number.to_string()))
                }
                IndexStep::Constant(_) | IndexStep::Dynamic(_) => {
                    self.write_subscript(|writer| writer.write_index(Id(index_operand)))
                }
            }
            member_separator = ".";
        }
    }

    pub fn write_subscript(&mut self, write: impl FnOnce(&mut Self)) {
        self.push("[");
        write(self);
        self.push("]");
    }

    /// Writes the memory operands of a load or store, which start at `mask_word_offset`, unless they only give an
    /// alignment.
    pub fn write_memory_operands(&mut self, instruction: Instruction<'a>, mask_word_offset: usize) {
        if has_memory_operands(instruction, mask_word_offset) {
            self.write_token(Token::Comment, " /* ");
            self.write_operands(
                self.module.collect_operands(instruction).get(mask_word_offset - 1..).unwrap_or_default(),
            );
            self.write_token(Token::Comment, " */");
        }
    }
}

fn has_memory_operands(instruction: Instruction, mask_word_offset: usize) -> bool {
    instruction.words.get(mask_word_offset).is_some_and(|mask| mask & !MemoryAccess::ALIGNED.bits() != 0)
}

/// The Base Type operand of an untyped access chain.
fn get_base_type(chain: Instruction) -> Option<Id> {
    chain.get_id(3).filter(|_| chain.opcode.is_some_and(|opcode| opcode.name.starts_with("OpUntyped")))
}
