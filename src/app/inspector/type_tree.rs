//! A type, variable, constant or value as a tree. Children come from the grammar, so every type has them.

use rspirv::spirv::Op;

use crate::analysis::MemberRef;
use crate::app::text::{Formatter, SpanStyle, TextSpan};
use crate::app::tree::{Tree, TreeNode};
use crate::grammar::{Class, Opcode, Quantifier, tables};
use crate::module::{Id, Instruction, Module, OperandValue};

#[derive(Clone)]
pub struct TypeNode {
    relation: Relation,
    /// A type or a constant.
    id: Option<Id>,
}

/// How a node relates to its parent.
#[derive(Clone)]
enum Relation {
    /// Holds the inspected ID, unless that is the node's own.
    Root(Option<Id>),
    Member(MemberRef),
    /// An operand of the parent's definition. `repetition` numbers operands that have the same name.
    Operand {
        name: &'static str,
        repetition: Option<usize>,
        spans: Vec<TextSpan>,
    },
}

/// Returns the offset of the first word of `definition` that becomes a child.
fn get_first_child_word_offset(definition: Instruction) -> Option<usize> {
    match (definition.class(), definition.op()) {
        (_, Op::TypeInt | Op::TypeFloat | Op::TypeOpaque) => None,
        (Class::Type, Op::TypePointer) => Some(3),
        (Class::Type, _) => Some(2),
        (_, Op::SpecConstantOp) => Some(4),
        _ => definition.constituents().map(|_| 3),
    }
}

impl TypeNode {
    pub fn create_tree(formatter: Formatter, id: Id) -> Option<Tree<Self>> {
        let definition = formatter.module().get_definition(id)?;
        let root = match definition.class() {
            Class::Type | Class::Constant => Self { relation: Relation::Root(None), id: Some(id) },
            _ => {
                let function_type = definition.get_id(4).filter(|_| definition.op() == Op::Function);
                let type_id = function_type
                    .or_else(|| formatter.module().get_variable_data_type(id))
                    .or(definition.result_type())?;
                Self { relation: Relation::Root(Some(id)), id: Some(type_id) }
            }
        };
        Some(Tree::new(vec![root], formatter))
    }

    /// Formats the node's relation to its parent, its type or value, and its decorations.
    pub fn format_row(&self, formatter: Formatter) -> Vec<TextSpan> {
        let is_type =
            self.get_definition(formatter.module()).is_none_or(|definition| definition.class() == Class::Type);
        let (label, operand_spans, member) = match &self.relation {
            Relation::Root(inspected_id) => (inspected_id.map(|id| formatter.format_name(id)), &[][..], None),
            Relation::Member(member) => (Some(formatter.format_member(*member)), &[][..], is_type.then_some(*member)),
            Relation::Operand { name, repetition, spans } => {
                let subscript = repetition.map_or_default(|index| format!("[{index}]"));
                (Some(TextSpan::new(SpanStyle::Comment, name.to_ascii_lowercase() + &subscript)), &spans[..], None)
            }
        };
        let mut spans = Vec::from_iter(label.into_iter().flat_map(|label| [label, TextSpan::plain(" ")]));
        spans.extend(self.id.map(|id| {
            if is_type { formatter.format_type(id) } else { formatter.create_link(id, format_constant(formatter, id)) }
        }));
        spans.extend_from_slice(operand_spans);
        let member_decorations =
            member.into_iter().flat_map(|(id, member_index)| formatter.format_decorations(id, Some(member_index)));
        let own_decorations = self.id.into_iter().flat_map(|id| formatter.format_decorations(id, None));
        let decorations =
            member_decorations.chain(own_decorations).map(|spans| spans.into_iter().map(|span| span.text).collect());
        let notes = Vec::from_iter(self.id.and_then(|id| format_note(formatter, id)).into_iter().chain(decorations));
        spans.extend((!notes.is_empty()).then(|| TextSpan::note(notes.join(", "))));
        spans
    }

    fn get_definition<'a>(&self, module: &'a Module) -> Option<Instruction<'a>> {
        module.get_definition(self.id?)
    }
}

impl TreeNode for TypeNode {
    fn count_children(&self, formatter: Formatter) -> usize {
        let count_words =
            |definition: Instruction| definition.words.len().checked_sub(get_first_child_word_offset(definition)?);
        self.get_definition(formatter.module()).and_then(count_words).unwrap_or(0)
    }

    fn list_children(&self, formatter: Formatter) -> Vec<Self> {
        let module = formatter.module();
        let Some(definition) = self.get_definition(module) else { return Vec::new() };
        let Some(first_word_offset) = get_first_child_word_offset(definition) else { return Vec::new() };
        let struct_id =
            definition.result_type().or(self.id).filter(|id| module.get_defining_op(*id) == Some(Op::TypeStruct));
        let (mut children, mut repetitions) = (Vec::new(), 0..);
        module.visit_operands(definition, &mut |operand| {
            if operand.word_offset < first_word_offset {
                return;
            }
            let repetition = (operand.spec.quantifier == Quantifier::Many).then(|| repetitions.next()).flatten();
            let (id, spans) = match operand.value {
                OperandValue::Id(id) => {
                    (Some(id), Vec::from_iter(formatter.analysis().get_enumerant_name(&operand).map(TextSpan::note)))
                }
                literal => (None, formatter.format_operand_value(literal)),
            };
            let relation = match struct_id.zip(repetition) {
                Some((struct_id, member_index)) if definition.op() != Op::SpecConstantOp => {
                    Relation::Member((struct_id, member_index as u32))
                }
                _ => Relation::Operand {
                    name: if definition.constituents().is_some() { "" } else { operand.spec.name },
                    repetition,
                    spans,
                },
            };
            children.push(Self { relation, id });
        });
        children
    }

    /// The name of a scalar, vector or matrix, or of an array of those, is enough unless it is the inspected ID.
    fn is_initially_expanded(&self, formatter: Formatter) -> bool {
        const MAX_DEPTH: usize = 8;
        let module = formatter.module();
        let get_inner_type = |id: &Id| module.get_pointee_type(*id).or_else(|| module.get_array_element_type(*id));
        let innermost_id = std::iter::successors(self.id, get_inner_type).take(MAX_DEPTH).last();
        match (innermost_id.and_then(|id| module.get_defining_op(id)), &self.relation) {
            (Some(Op::TypeStruct), _) | (_, Relation::Root(None)) => true,
            (Some(Op::TypeVector | Op::TypeMatrix | Op::TypeInt | Op::TypeFloat | Op::TypeBool), _) => false,
            (_, relation) => matches!(relation, Relation::Root(_)),
        }
    }

    fn cycle_key(&self) -> Option<Id> {
        self.id
    }
}

/// Returns text such as `3.7`, `WIDTH = 7` or `vec2(0.0, 1.0)`.
fn format_constant(formatter: Formatter, id: Id) -> String {
    let analysis = formatter.analysis();
    match (analysis.annotations().get_name(id, None), formatter.document.reflection().format_constant(id)) {
        (Some(_), Some(value)) => format!("{} = {value}", analysis.format_label(id)),
        (_, value) => value.unwrap_or_else(|| analysis.format_label(id)),
    }
}

/// Returns what a type's name or a constant's value omits: its storage class or its operation.
fn format_note(formatter: Formatter, id: Id) -> Option<String> {
    let definition = formatter.module().get_definition(id)?;
    if let (Op::SpecConstantOp, &[_, _, opcode, ..]) = (definition.op(), definition.operand_words()) {
        return Some(Opcode::from_number(opcode)?.unprefixed_name().into());
    }
    let storage_class = tables::StorageClass.format_value(formatter.module().get_storage_class(id)?);
    Some(if formatter.analysis().annotations().is_forward_declared(id) {
        storage_class + ", forward-declared"
    } else {
        storage_class
    })
}
