//! Parses the module header from the comments that spirv-dis prints first.

use crate::grammar;
use crate::lines::split_lines;
use crate::module::Header;
use crate::number::parse_unsigned;

/// The values of the fields that a text omits.
pub const DEFAULT_HEADER: Header = Header { version: 0x0001_0600, generator: 0, bound: 1, schema: 0 };

pub fn parse_header(text: &[u8]) -> Header {
    let mut header = DEFAULT_HEADER;
    for (_, line) in split_lines(text) {
        let comment = match line.trim_ascii() {
            [] => continue,
            [b';', comment @ ..] => comment,
            _ => break,
        };
        // A web page may have left no-break spaces.
        let comment = String::from_utf8_lossy(comment).replace(char::is_whitespace, " ");
        let Some((key, value)) = comment.split_once(':') else { continue };
        let (field, word) = match (key.trim(), value.trim()) {
            ("Version", text) => (&mut header.version, parse_version(text)),
            ("Generator", text) => (&mut header.generator, parse_generator(text)),
            ("Bound", text) => (&mut header.bound, parse_word(text)),
            ("Schema", text) => (&mut header.schema, parse_word(text)),
            _ => continue,
        };
        *field = word.unwrap_or(*field);
    }
    header
}

fn parse_word(text: &str) -> Option<u32> {
    parse_unsigned(text.split_whitespace().next()?.as_bytes())?.try_into().ok()
}

/// Parses `1.5`, or the raw version word that other disassemblers print.
fn parse_version(text: &str) -> Option<u32> {
    parse_word(text).or_else(|| {
        let (major, minor) = text.split_once('.')?;
        Some(u32::from_be_bytes([0, major.parse().ok()?, minor.parse().ok()?, 0]))
    })
}

/// Parses `Khronos Glslang Reference Front End; 11`, `Unknown(99); 0`, or the raw generator word.
fn parse_generator(text: &str) -> Option<u32> {
    parse_word(text).or_else(|| {
        let (name, version) = text.rsplit_once(';')?;
        let parse_unregistered = || name.strip_circumfix("Unknown(", ')')?.parse::<u16>().ok().map(u32::from);
        Some(
            grammar::find_generator_id(name).or_else(parse_unregistered)? << 16
                | u32::from(version.trim().parse::<u16>().ok()?),
        )
    })
}
