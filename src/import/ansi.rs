//! Text that contains ANSI escape sequences, such as terminal colors.

use super::context::{ImportContext, ImportResult};
use super::format::InputFormat;
use crate::assemble::InputText;

const CONTROL_SEQUENCE_INTRODUCER: &[u8] = b"\x1b[";

pub fn import_modules(context: &mut ImportContext, text: InputText<'_>) -> ImportResult {
    let (mut stripped, mut copied_end) = (Vec::new(), 0);
    for start in memchr::memmem::find_iter(text.bytes, CONTROL_SEQUENCE_INTRODUCER) {
        let parameters = &text.bytes[start + CONTROL_SEQUENCE_INTRODUCER.len()..];
        let length = parameters.iter().take_while(|byte| matches!(byte, b'0'..=b'?')).count();
        if parameters.get(length).is_some_and(u8::is_ascii_alphabetic) {
            stripped.extend_from_slice(&text.bytes[copied_end..start]);
            copied_end = start + CONTROL_SEQUENCE_INTRODUCER.len() + length + 1;
        }
    }
    if copied_end == 0 {
        return Ok(false);
    }
    stripped.extend_from_slice(&text.bytes[copied_end..]);
    context.import_nested(InputFormat::TerminalColors, |context| {
        context.import_text(InputText { bytes: &stripped, ..text })
    })
}
