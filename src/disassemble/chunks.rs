//! Long text is written in chunks of whole lines, so that it is never entirely in memory.

/// The chunk size fits the CPU cache, and makes the cost of system calls negligible.
const CHUNK_BYTES: usize = 128 << 10;

/// A callback that receives each chunk of text.
pub type ChunkWriter<'a, E> = &'a mut dyn FnMut(&[u8]) -> Result<(), E>;

/// Writes `text` to `output` and clears it, if it has reached the chunk size.
#[inline]
pub fn flush_if_full<E>(text: &mut Vec<u8>, output: ChunkWriter<E>) -> Result<(), E> {
    if text.len() >= CHUNK_BYTES {
        output(text)?;
        text.clear();
    }
    Ok(())
}
