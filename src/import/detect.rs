//! Format detection: tries each importer in order of precedence.

use super::context::{Detectors, ImportContext, ImportResult};
use super::format::InputFormat;
use super::signature::{GZIP_SIGNATURE, ZIP_SIGNATURE};
use super::{
    ansi, array, base64, binary, byte_string, disassembly, dump, encoding, gzip, hex, markdown, permalink, raw_string,
    scanner, string_literal, transport, zip,
};
use crate::assemble::InputText;
use crate::module::Module;

pub fn create_context() -> ImportContext {
    ImportContext::new(Detectors { import_bytes, import_text })
}

fn import_bytes(context: &mut ImportContext, bytes: &[u8]) -> ImportResult {
    if Module::has_magic(bytes) {
        binary::split_modules(Module::from_bytes(bytes), &mut |module| {
            context.add_module(InputFormat::Binary, module, Vec::new())
        })?;
        Ok(true)
    } else if bytes.starts_with(GZIP_SIGNATURE) {
        gzip::import_modules(context, bytes)
    } else if bytes.starts_with(ZIP_SIGNATURE) {
        zip::import_modules(context, bytes)
    } else {
        let Some(text) = encoding::normalize_text(bytes) else { return Ok(false) };
        import_text(context, InputText::new(&text))
    }
}

fn import_text(context: &mut ImportContext, text: InputText<'_>) -> ImportResult {
    // Trying every format has a fixed cost, even for blank text.
    if text.bytes.iter().all(u8::is_ascii_whitespace) {
        return Ok(false);
    }
    transport::import_modules(context, text, try_text_formats)
}

/// Tries each text format on `text`, without decoding a transport encoding first.
fn try_text_formats(context: &mut ImportContext, text: InputText<'_>) -> ImportResult {
    let mut failed_parse = None;
    if disassembly::import_verbatim(context, text, &mut failed_parse)? {
        return Ok(true);
    }
    // Binary data takes precedence over disassembly in the same text, because `dxc -Fh` writes both.
    Ok(ansi::import_modules(context, text)?
        || markdown::import_modules(context, text)?
        || raw_string::import_modules(context, text)?
        || scanner::import_modules::<array::Array>(context, text)?
        || dump::import_modules(context, text)?
        || scanner::import_modules::<hex::Hex>(context, text)?
        || scanner::import_modules::<base64::Base64>(context, text)?
        || scanner::import_modules::<byte_string::ByteString>(context, text)?
        || string_literal::import_modules(context, text)?
        || disassembly::import_with_noise(context, text, failed_parse)?
        || permalink::import_modules(context, text)?)
}
