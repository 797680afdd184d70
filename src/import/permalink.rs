//! A permalink, alone or embedded in prose.

use super::context::{ImportContext, ImportResult};
use super::error::ImportError;
use super::format::InputFormat;
use crate::assemble::InputText;
use crate::module::Module;
use crate::permalink::{FRAGMENT_KEY, Link, LinkError, SharedModule};

pub fn import_modules(context: &mut ImportContext, text: InputText<'_>) -> ImportResult {
    let text = text.bytes;
    let fragment_offset = memchr::memchr(b'#', text).unwrap_or(text.len());
    for offset in memchr::memmem::find_iter(text, FRAGMENT_KEY.as_bytes()) {
        let (before, after) = (text[..offset].trim_ascii_end(), &text[offset + FRAGMENT_KEY.len()..]);
        let is_in_fragment = before.ends_with(b"#") || before.ends_with(b"&") && fragment_offset < offset;
        if (before.is_empty() || is_in_fragment) && matches!(after, [b'1'..=b'9', b'a'..=b'z', ..]) {
            let link = decode_wrapped_link(after).map_err(ImportError::Permalink)?;
            return context.import_nested(InputFormat::Permalink, |context| add_shared_modules(context, link));
        }
    }
    Ok(false)
}

fn add_shared_modules(context: &mut ImportContext, Link { view, modules }: Link) -> ImportResult {
    for SharedModule { name, bytes, names } in modules {
        context.reserve_output_bytes(bytes.len())?;
        let outer_path = std::mem::replace(&mut context.path, Some(name).filter(|name| !name.is_empty()));
        if Module::has_magic(&bytes) {
            context.add_module(InputFormat::Binary, Module::from_bytes(&bytes), names)?;
        } else {
            context.require_module(&bytes)?;
        }
        context.path = outer_path;
    }
    context.output.view_state = Some(view);
    Ok(true)
}

/// Decodes the permalink at the start of `text`. A mail client may have wrapped it and quoted its lines.
fn decode_wrapped_link(text: &[u8]) -> Result<Link, LinkError> {
    let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let (mut joined, mut line_ends) = (Vec::new(), Vec::new());
    for line in text.split(|byte| *byte == b'\n') {
        let line = line[line.iter().take_while(|byte| b"> \t".contains(byte)).count()..].trim_ascii_end();
        let length = line.iter().take_while(is_digit).count();
        joined.extend(&line[..length]);
        line_ends.push(joined.len());
        if length == 0 || length < line.len() {
            break;
        }
    }
    // Prose on the following lines may have been joined to the permalink, so the checksum determines its end.
    for end in line_ends.iter().take(1).chain(line_ends.iter().rev().take(4)) {
        match Link::decode(&joined[..*end]) {
            Err(LinkError::Corrupt) => {}
            result => return result,
        }
    }
    Err(LinkError::Corrupt)
}
