//! The properties of an ID or an instruction.

use std::ops::Range;

use rspirv::spirv::Op;

use crate::app::format::format_integer;
use crate::app::text::{Formatter, Property, SpanStyle, TextSpan};
use crate::app::views::layouts::{find_struct, format_layout_link};
use crate::diagnostic::DiagnosticKind;
use crate::grammar::{Class, Quantifier, tables};
use crate::module::{Id, Instruction, InstructionIndex, Operand, OperandValue};
use crate::number::{Number, NumberKind};

const MAX_DIAGNOSTICS: usize = 8;

/// Returns whichever of a name, type, value, layout, access path and decorations `id` has.
pub fn list_id_properties(formatter: Formatter, id: Id) -> Vec<Property> {
    let (analysis, definition) = (formatter.analysis(), formatter.module().get_definition(id));
    let format_plain = |text| formatter.format_annotated(&text, SpanStyle::Plain);
    let mut properties = Vec::from_iter(
        analysis.annotations().get_name(id, None).map(|name| Property::new("Name", [TextSpan::plain(&*name)])),
    );
    properties.extend(
        match definition.map(|definition| (definition.op(), definition.class(), definition.result_type())) {
            None => Some(Property::new(
                "Diagnostic",
                formatter.format_message(&DiagnosticKind::Undefined(id).to_string(), SpanStyle::Plain),
            )),
            Some((Op::Function, ..)) => Some(Property::new("Signature", format_plain(analysis.format_signature(id)))),
            Some((_, Class::Type, _)) => Some(create_type_property(formatter, id)),
            Some((.., result_type)) => result_type.map(|type_id| create_type_property(formatter, type_id)),
        },
    );
    if let Some(value) = analysis.format_value(id) {
        let is_default =
            definition.and_then(|definition| definition.opcode).is_some_and(|opcode| opcode.name.starts_with("OpSpec"));
        let bits = analysis.get_constant_number(id).map(|number| TextSpan::note(format_bits(number)));
        properties.push(Property::new(
            if is_default { "Default" } else { "Value" },
            format_plain(value).into_iter().chain(bits),
        ));
    }
    let layout_link =
        find_struct(formatter.module(), id).and_then(|struct_id| format_layout_link(formatter, struct_id));
    properties.extend(layout_link.map(|link| Property::new("Layout", [link])));
    properties.extend(analysis.format_access_path(id).map(|path| Property::new("Path", format_plain(path))));
    let loaded_pointer = definition.filter(|definition| definition.op() == Op::Load).and_then(|load| load.get_id(3));
    properties.extend(
        loaded_pointer
            .and_then(|pointer| analysis.format_access_path(pointer))
            .map(|path| Property::new("From", format_plain(path))),
    );
    let decorations = formatter.format_decorations(id, None).enumerate();
    properties
        .extend(decorations.map(|(index, spans)| Property::new(if index == 0 { "Decorations" } else { "" }, spans)));
    properties
}

/// Returns an instruction's function, position and diagnostics.
pub fn list_position_properties(formatter: Formatter, instruction_index: InstructionIndex) -> Vec<Property> {
    let section = formatter.analysis().logical_layout().get_section(instruction_index);
    let function = section.function_id().filter(|_| instruction_index > section.range.start);
    let position = format!(
        "instruction {}, byte {:#x}",
        format_integer(instruction_index.number()),
        formatter.module().get_byte_offset(instruction_index)
    );
    let diagnostics = formatter.document.get_diagnostics_at(Some(instruction_index)).iter().take(MAX_DIAGNOSTICS);
    let messages = diagnostics.map(|diagnostic| {
        formatter.format_message(&diagnostic.message(), SpanStyle::Diagnostic(diagnostic.severity()))
    });
    (function.map(|id| Property::new("Function", [formatter.format_name(id)])).into_iter())
        .chain([Property::new("Position", [TextSpan::plain(position)])])
        .chain(messages.map(|spans| Property::new("Diagnostic", spans)))
        .collect()
}

/// Returns the operands in `page` under their names from the grammar, and the total number of operands.
pub fn list_operand_properties(
    formatter: Formatter,
    instruction_index: InstructionIndex,
    page: Range<usize>,
) -> (Vec<Property>, usize) {
    let instruction = formatter.module().get_instruction(instruction_index);
    let operands = formatter.module().collect_operands(instruction);
    let (mut properties, mut repetition) = (Vec::new(), 0);
    for (operand_index, operand) in operands.iter().enumerate().take(page.end) {
        let is_repeated = operand_index > 0 && std::ptr::eq(operands[operand_index - 1].spec, operand.spec);
        repetition = if is_repeated { repetition + 1 } else { 0 };
        if page.contains(&operand_index) {
            properties.push(create_operand_property(formatter, instruction, operand, repetition));
        }
    }
    (properties, operands.len())
}

/// `repetition` counts the preceding operands that have the same name in the grammar.
fn create_operand_property(
    formatter: Formatter,
    instruction: Instruction,
    operand: &Operand,
    repetition: u32,
) -> Property {
    let analysis = formatter.analysis();
    let label = match (instruction.op(), instruction.result_id(), operand.value) {
        (Op::TypeStruct, Some(id), OperandValue::Id(_)) => {
            let name = analysis.annotations().get_name(id, Some(repetition));
            TextSpan::plain(format!("{repetition}: {}", name.as_deref().unwrap_or("member"))).text
        }
        _ if operand.spec.quantifier == Quantifier::Many => format!("{} {repetition}", operand.spec.name),
        _ => operand.spec.name.into(),
    };
    let note = match operand.value {
        OperandValue::Id(id) => analysis
            .get_enumerant_name(operand)
            .or_else(|| formatter.format_hint(id))
            .or_else(|| Some(analysis.format_access_path(id)?.text)),
        OperandValue::Number(number) if matches!(number.kind, NumberKind::Float(_)) => Some(format_bits(number)),
        OperandValue::Enum(kind, word) if kind.is_mask && word != 0 => Some(format!("{word:#x}")),
        _ => None,
    };
    Property::new(label, formatter.format_operand_value(operand.value).into_iter().chain(note.map(TextSpan::note)))
}

fn create_type_property(formatter: Formatter, type_id: Id) -> Property {
    let storage_class =
        formatter.module().get_storage_class(type_id).map(|class| tables::StorageClass.format_value(class));
    Property::new("Type", [formatter.format_type(type_id)].into_iter().chain(storage_class.map(TextSpan::note)))
}

fn format_bits(number: Number) -> String {
    match number.kind {
        NumberKind::Float(_) => format!("bits {}", number.format_hex()),
        _ => number.format_hex(),
    }
}
