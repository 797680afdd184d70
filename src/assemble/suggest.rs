//! Quoting and spelling suggestions for the tokens in error messages.

use crate::grammar::Opcode;

const MAX_QUOTE_LENGTH: usize = 60;

/// Returns `token` in single quotes, truncated if it is long.
pub fn quote_token(token: &[u8]) -> String {
    let ellipsis = if token.len() > MAX_QUOTE_LENGTH { "…" } else { "" };
    format!("'{}{ellipsis}'", String::from_utf8_lossy(&token[..token.len().min(MAX_QUOTE_LENGTH)]))
}

/// Returns a message suffix such as "; did you mean OpLoad?", or an empty string if none of `names` is similar to
/// `token`.
pub fn format_suggestion<'a>(token: &[u8], prefix: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let token = String::from_utf8_lossy(token).to_ascii_lowercase();
    let max_distance = ((token.len() + 2) / 4).clamp(1, 4);
    // One edit adds at most one distinct letter, which rules out most names quickly.
    let letter_mask = compute_letter_mask(&token);
    let has_similar_letters = |other_mask: u32| {
        (other_mask & !letter_mask).count_ones().max((letter_mask & !other_mask).count_ones()) as usize <= max_distance
    };
    let similar = names.into_iter().filter(|name| {
        name.len().abs_diff(token.len()) <= max_distance
            && name.len() <= MAX_QUOTE_LENGTH
            && has_similar_letters(compute_letter_mask(name))
    });
    let scored = similar.map(|name| (strsim::osa_distance(&token, &name.to_ascii_lowercase()), name));
    let best = scored.filter(|(distance, _)| *distance <= max_distance).min_by_key(|(distance, _)| *distance);
    best.map_or_default(|(_, name)| format!("; did you mean {prefix}{name}?"))
}

/// Returns a mask with a bit for each letter in `token`, ignoring case. Other ASCII characters share those bits.
fn compute_letter_mask(token: &str) -> u32 {
    token.bytes().filter(u8::is_ascii).fold(0, |letter_mask, byte| letter_mask | 1 << (byte % 32))
}

/// Whether `token` is within a small edit distance of an opcode name, with or without `Op`.
pub fn is_misspelled_opcode(token: &[u8]) -> bool {
    let bare_name = token.trim_prefix(b"op");
    bare_name.len() >= 4
        && bare_name[0].is_ascii_uppercase()
        && !format_suggestion(bare_name, "", Opcode::unprefixed_names()).is_empty()
}
