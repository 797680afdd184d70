//! Permalinks: modules, their names and a view, encoded as text for a URL fragment.
//!
//! `docs/link-format.md` describes the format. Links of every released version must remain decodable.

mod deflate;
mod error;
mod model;
mod strip;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

pub use error::LinkError;
pub use strip::{StripError, StrippedModule, list_strings};

use crate::assemble::SymbolNames;
use crate::limits;
use crate::module::Id;

/// The key that precedes a link in a URL fragment.
pub const FRAGMENT_KEY: &str = "m=";
/// The CRC-32 of gzip and PNG.
pub static CRC: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
const VERSION: u8 = b'1';
const CHECKSUM_DIGITS: usize = 8;
/// The shaders that the model is trained on before each link, as deflated parts. The file is frozen.
const DICTIONARY: &[u8] = include_bytes!("../../assets/primer-1.bin");

/// The content of a permalink.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    /// The view state as URL fragment keys, such as `id=12&view=pseudo`.
    pub view: String,
    pub modules: Vec<SharedModule>,
}

/// One module in a [`Link`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedModule {
    pub name: String,
    /// The binary, or the assembly text if that has syntax errors.
    #[serde(with = "crate::flat")]
    pub bytes: Vec<u8>,
    pub names: SymbolNames,
}

/// The compression method of a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u8)]
pub enum CompressionMethod {
    /// The context model, which gives shorter links but is slower.
    ContextModel = b'c',
    Deflate = b'z',
}

impl Link {
    /// The total size of the modules in bytes.
    pub fn byte_length(&self) -> usize {
        self.modules.iter().map(|module| module.bytes.len()).sum()
    }

    /// The method that gives the shortest link in acceptable time.
    pub fn preferred_method(&self) -> CompressionMethod {
        if self.byte_length() <= limits::MAX_CONTEXT_MODEL_BYTES {
            CompressionMethod::ContextModel
        } else {
            CompressionMethod::Deflate
        }
    }

    /// Returns the text that follows `m=`. It uses deflate, whatever `method` is, if the context model's limit is exceeded.
    pub fn encode(self, method: CompressionMethod) -> String {
        let mut parts = vec![self.view.into_bytes()];
        for SharedModule { name, bytes, names } in self.modules {
            let lines = names.iter().flat_map(|(id, name)| [format!("{id} ").as_bytes(), name, b"\n"].concat());
            parts.extend([name.into_bytes(), bytes, lines.collect()]);
        }
        let size: usize = parts.iter().map(|part| part.len().max(1)).sum();
        if method == CompressionMethod::ContextModel && size <= model::MAX_DECODED_BYTES {
            format_link(CompressionMethod::ContextModel, &model::encode(&load_dictionary(), &parts))
        } else {
            format_link(CompressionMethod::Deflate, &deflate::encode(&parts))
        }
    }

    /// Decodes `text`, which is what follows `m=`. The checksum is verified first.
    pub fn decode(text: &[u8]) -> Result<Self, LinkError> {
        let (body, checksum) = text.split_last_chunk::<CHECKSUM_DIGITS>().ok_or(LinkError::Corrupt)?;
        if format_checksum(CRC.checksum(body)).as_bytes() != checksum {
            return Err(LinkError::Corrupt);
        }
        let decode_base64 = || URL_SAFE_NO_PAD.decode(&body[2..]).map_err(|_| LinkError::Corrupt);
        let parts = match *body {
            [VERSION, method, ..] if method == CompressionMethod::ContextModel as u8 => {
                let encoded = decode_base64()?;
                model::decode(&load_dictionary(), &encoded).ok_or(LinkError::Corrupt)?
            }
            [VERSION, method, ..] if method == CompressionMethod::Deflate as u8 => deflate::decode(&decode_base64()?)?,
            _ => return Err(LinkError::UnsupportedVersion),
        };
        let mut parts = parts.into_iter();
        let decode_text = String::from_utf8_lossy_owned;
        let view = decode_text(parts.next().ok_or(LinkError::Corrupt)?);
        let mut next_module = || {
            let (name, bytes, names) = (decode_text(parts.next()?), parts.next()?, decode_text(parts.next()?));
            let names = names.lines().filter_map(|line| line.split_once(' '));
            let names = names.filter_map(|(id, name)| Some((Id(id.parse().ok()?), name.as_bytes().into())));
            Some(SharedModule { name, bytes, names: names.collect() })
        };
        let modules = Vec::from_iter(std::iter::from_fn(&mut next_module).take(2));
        if modules.is_empty() { Err(LinkError::Corrupt) } else { Ok(Self { view, modules }) }
    }
}

fn load_dictionary() -> Vec<Vec<u8>> {
    deflate::decode(DICTIONARY).expect("the built-in dictionary is valid")
}

/// Returns the version, `method`, `encoded` in base64, and the checksum of those three.
fn format_link(method: CompressionMethod, encoded: &[u8]) -> String {
    let mut text = String::from_iter([VERSION, method as u8].map(char::from));
    URL_SAFE_NO_PAD.encode_string(encoded, &mut text);
    let checksum = format_checksum(CRC.checksum(text.as_bytes()));
    text + &checksum
}

/// Uses hex, so that a link never ends in a character that Markdown or a chat tool treats as punctuation.
fn format_checksum(checksum: u32) -> String {
    format!("{checksum:08x}")
}
