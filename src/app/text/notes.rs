//! Hints and notes, which save the user from looking up definitions.

use rspirv::spirv::Op;

use crate::analysis::{Analysis, AnnotatedText};
use crate::grammar::Class;
use crate::module::{Id, Instruction};
use crate::number::NumberKind;

/// Returns a constant's value or a type's readable name.
pub fn format_hint(analysis: &Analysis, id: Id) -> Option<String> {
    match analysis.module().get_definition(id)?.class() {
        Class::Type => Some(analysis.format_type(id)),
        _ => analysis.format_value(id).map(|value| value.text),
    }
}

/// Returns the note at the end of an instruction's row: its access path, scopes and memory semantics.
pub fn format_line_note(analysis: &Analysis, instruction: Instruction, is_glslang: bool) -> AnnotatedText {
    let mut note = match (instruction.op(), instruction.operand_ids()) {
        (Op::Load, &[_, _, pointer, ..]) | (Op::Store, &[pointer, ..]) => analysis.format_access_path(pointer),
        (Op::MemberDecorate | Op::MemberDecorateString, &[id, Id(member_index), ..]) => {
            let name = analysis.annotations().get_debug_name(id, Some(member_index));
            name.map(|name| AnnotatedText { text: format!(".{name}"), id_spans: Vec::new() })
        }
        (Op::Constant | Op::SpecConstant, &[_, id, ..]) => format_float_note(analysis, id, is_glslang),
        // A path without a name, such as `%57.x`, only repeats the instruction.
        (Op::CompositeExtract, &[_, id, ..]) => {
            analysis.format_access_path(id).filter(|path| !path.text.starts_with('%'))
        }
        _ => instruction.result_id().and_then(|id| analysis.format_access_path(id)),
    }
    .unwrap_or_default();
    analysis.module().visit_operands(instruction, &mut |operand| {
        if let Some(name) = analysis.get_enumerant_name(&operand) {
            note.text += if note.text.is_empty() { "" } else { ", " };
            note.text += &name;
        }
    });
    note
}

/// glslang prints a float's bits, and spirv-dis often prints more digits than the source had.
fn format_float_note(analysis: &Analysis, id: Id, is_glslang: bool) -> Option<AnnotatedText> {
    let number = analysis.get_constant_number(id).filter(|number| matches!(number.kind, NumberKind::Float(_)))?;
    let (text, mut printed) = (number.format_shortest(), Vec::new());
    number.write_assembly(&mut printed);
    (is_glslang || text.len() < printed.len()).then_some(AnnotatedText { text, id_spans: Vec::new() })
}
