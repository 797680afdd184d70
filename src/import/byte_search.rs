//! Search and replacement in byte strings.

use memchr::memmem;

pub fn contains(text: &[u8], needle: &[u8]) -> bool {
    memmem::find(text, needle).is_some()
}

/// Returns the first offset from `start` on at which an alphanumeric token starts with a byte of `first_bytes`, and
/// `predicate(text, offset)` is true.
pub fn find_token(text: &[u8], start: usize, first_bytes: &[u8], predicate: fn(&[u8], usize) -> bool) -> Option<usize> {
    // The class is 2 for `first_bytes`, 1 for other alphanumeric bytes and otherwise 0. Each byte then takes one
    // comparison, which is nearly always false and therefore predicted well.
    let mut classes: [u8; 256] = std::array::from_fn(|byte| u8::from((byte as u8).is_ascii_alphanumeric()));
    first_bytes.iter().for_each(|byte| classes[usize::from(*byte)] = 2);
    let mut previous_class = text[..start].last().map_or(0, |byte| classes[usize::from(*byte)]);
    (start..text.len()).find(|offset| {
        let class = classes[usize::from(text[*offset])];
        class == std::mem::replace(&mut previous_class, class) + 2 && predicate(text, *offset)
    })
}

pub fn replace_all(text: &[u8], needle: &[u8], replacement: &[u8]) -> Vec<u8> {
    let (mut result, mut copied_end) = (Vec::with_capacity(text.len()), 0);
    for start in memmem::find_iter(text, needle) {
        result.extend_from_slice(&text[copied_end..start]);
        result.extend_from_slice(replacement);
        copied_end = start + needle.len();
    }
    result.extend_from_slice(&text[copied_end..]);
    result
}
