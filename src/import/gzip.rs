//! gzip files of one or more members, with any zero or whitespace padding after each.

use flate2::bufread::GzDecoder;

use super::context::{ImportContext, ImportResult};
use super::error::ImportError;
use super::format::InputFormat;
use super::signature::GZIP_SIGNATURE;

pub fn import_modules(context: &mut ImportContext, bytes: &[u8]) -> ImportResult {
    let mut decoder = GzDecoder::new(bytes);
    let mut content = context.read_decompressed(InputFormat::Gzip, &mut decoder)?;
    loop {
        let rest = *decoder.get_ref();
        let Some(start) = rest.iter().position(|byte| *byte != 0 && !byte.is_ascii_whitespace()) else { break };
        if !rest[start..].starts_with(GZIP_SIGNATURE) {
            let reason =
                format!("the data at byte {} is neither a member nor padding", bytes.len() - rest.len() + start);
            return Err(ImportError::Malformed { format: InputFormat::Gzip, reason });
        }
        decoder.reset(&rest[start..]);
        content.extend_from_slice(&context.read_decompressed(InputFormat::Gzip, &mut decoder)?);
    }
    context.import_nested(InputFormat::Gzip, |context| context.require_module(&content))
}
