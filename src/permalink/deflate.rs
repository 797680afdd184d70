//! The deflate method: the total size of the parts, and then a deflate stream of each part's size and bytes.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::error::LinkError;
use crate::limits;

/// The size of each write to the encoder. It is fixed, since the compressed bytes may depend on write boundaries.
const CHUNK_BYTES: usize = 16 << 10;
/// The allowance for sizes, names and the view, in addition to a module of the maximum size.
const MAX_METADATA_BYTES: usize = 1 << 20;

pub fn encode(parts: &[Vec<u8>]) -> Vec<u8> {
    let encode_size = |bytes: usize| (bytes as u32).to_le_bytes();
    let total_size = encode_size(parts.iter().map(|part| 4 + part.len()).sum());
    let mut encoder = DeflateEncoder::new(total_size.to_vec(), Compression::default());
    for part in parts {
        for chunk in [&encode_size(part.len())[..]].into_iter().chain(part.chunks(CHUNK_BYTES)) {
            encoder.write_all(chunk).expect("writing to a Vec cannot fail");
        }
    }
    encoder.finish().expect("writing to a Vec cannot fail")
}

pub fn decode(encoded: &[u8]) -> Result<Vec<Vec<u8>>, LinkError> {
    let (total_size, stream) = encoded.split_first_chunk().ok_or(LinkError::Corrupt)?;
    let total_size = u32::from_le_bytes(*total_size);
    if total_size as usize > limits::MAX_INPUT_BYTES + MAX_METADATA_BYTES {
        return Err(LinkError::TooLarge);
    }
    let mut stream = DeflateDecoder::new(stream).take(total_size.into());
    let mut parts = Vec::new();
    while stream.limit() > 0 && parts.len() < limits::MAX_MODULES {
        let (mut size, mut part) = ([0; 4], Vec::new());
        stream.read_exact(&mut size).map_err(|_| LinkError::Corrupt)?;
        let mut part_stream = stream.by_ref().take(u32::from_le_bytes(size).into());
        if part_stream.read_to_end(&mut part).is_err() || part_stream.limit() > 0 {
            return Err(LinkError::Corrupt);
        }
        parts.push(part);
    }
    Ok(parts)
}
