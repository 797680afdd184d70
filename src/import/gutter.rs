//! Gutters: prefixes that repeat on every line and are not content, such as line numbers, table borders, quote markers
//! and log prefixes.

use crate::limits;
use crate::lines::{get_first_line, split_lines};

/// A gutter is inferred from `SAMPLE_LINES` non-blank lines among the next `SEARCHED_LINES`.
const SAMPLE_LINES: usize = 8;
const SEARCHED_LINES: usize = 32;
/// The maximum number of start offsets in a prefix, one after each opening quote, that are tried as a gutter.
const MAX_QUOTES: usize = 16;

/// Returns the text between the start of the line and `offset`, limited to the maximum gutter width.
pub fn get_line_prefix(text: &[u8], offset: usize) -> &[u8] {
    let window = &text[offset.saturating_sub(limits::MAX_GUTTER_BYTES)..offset];
    &window[memchr::memrchr(b'\n', window).map_or(0, |line_end| line_end + 1)..]
}

/// A gutter's sequence of token kinds, which matches the gutter of every line whatever its numbers and identifiers are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GutterPattern(Vec<GutterToken>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum GutterToken {
    Number,
    Identifier,
    Byte(u8),
}

/// Returns each token of `text` with its end offset, ignoring whitespace.
fn tokenize(text: &[u8]) -> impl Iterator<Item = (GutterToken, usize)> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        offset += text[offset..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let run = &text[offset..][..text[offset..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()];
        let token = match run {
            [] => GutterToken::Byte(text[offset]),
            _ if run.iter().all(u8::is_ascii_digit) => GutterToken::Number,
            _ => GutterToken::Identifier,
        };
        offset += run.len().max(1);
        Some((token, offset))
    })
}

impl GutterPattern {
    pub fn from_prefix(gutter: &[u8]) -> Self {
        Self(tokenize(gutter).map(|(token, _)| token).collect())
    }

    /// Equivalent to `*self == GutterPattern::from_prefix(gutter)`, without allocation.
    pub fn matches_prefix(&self, gutter: &[u8]) -> bool {
        tokenize(gutter).map(|(token, _)| token).eq(self.0.iter().copied())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Infers the gutter from `prefix`, the text before the first data on its line. The gutter is the part that the
    /// lines of `following` repeat.
    pub fn infer(prefix: &[u8], following: &[u8]) -> Self {
        // If the lines are in a string, the gutter starts after its opening quote.
        let starts =
            [0].into_iter().chain(memchr::memchr_iter(b'"', prefix).step_by(2).map(|quote| quote + 1)).take(MAX_QUOTES);
        starts
            .map(|start| Self::infer_from_start(&prefix[start..], following))
            .find(|pattern| !pattern.is_empty())
            .unwrap_or_default()
    }

    fn infer_from_start(prefix: &[u8], following: &[u8]) -> Self {
        let mut pattern = Self::from_prefix(prefix);
        if pattern.is_empty() {
            return pattern;
        }
        let samples = split_lines(following).take(SEARCHED_LINES).map(|(_, line)| get_line_start(line));
        let samples = samples.filter(|line| line.iter().any(u8::is_ascii_alphanumeric)).take(SAMPLE_LINES);
        let mut samples = Vec::from_iter(samples.map(|line| (line, Vec::from_iter(pattern.match_tokens(line)))));
        let mut match_counts = Vec::from_iter(samples.iter().map(|(_, end_offsets)| end_offsets.len()));
        match_counts.sort_unstable();
        // Wrapped and interleaved lines have no gutter, so a third of the lines suffices, but a single match may be a
        // coincidence.
        let mut token_count = match_counts
            .get((match_counts.len() * 2 / 3).min(match_counts.len().saturating_sub(2)))
            .copied()
            .unwrap_or(0);
        samples.retain(|(_, end_offsets)| end_offsets.len() >= token_count);
        samples.insert(0, (prefix, Vec::from_iter(pattern.match_tokens(prefix))));
        while let Some(index) = token_count.checked_sub(1)
            && is_data_column(&Vec::from_iter(
                samples.iter().map(|(line, end_offsets)| line.split_at(end_offsets[index])),
            ))
        {
            token_count = index;
        }
        pattern.0.truncate(token_count);
        pattern
    }

    /// Returns the end offset of each leading token of `line` that matches the pattern.
    fn match_tokens(&self, line: &[u8]) -> impl Iterator<Item = usize> {
        self.0.iter().zip(tokenize(line)).map_while(|(expected, (token, end))| {
            // Hashes and addresses are sometimes all digits.
            (token == *expected || (*expected, token) == (GutterToken::Identifier, GutterToken::Number)).then_some(end)
        })
    }

    /// Returns the length in bytes of the gutter of `line`, or `None` if `line` does not match.
    pub fn measure_line(&self, line: &[u8]) -> Option<usize> {
        self.0.len().checked_sub(1).map_or(Some(0), |last| self.match_tokens(line).nth(last))
    }

    /// Like [`Self::measure_line`], for the first line of `text`.
    #[inline]
    pub fn measure_first_line(&self, text: &[u8]) -> Option<usize> {
        if self.is_empty() { Some(0) } else { self.measure_line(get_line_start(text)) }
    }

    /// Whether the gutter consists of comment markers.
    pub fn is_comment(&self) -> bool {
        self.0.iter().all(|token| matches!(token, GutterToken::Byte(b'/' | b'#' | b';' | b'*' | b'!')))
            && !self.is_empty()
    }
}

/// Returns the first line of `text`, limited to the maximum gutter width.
fn get_line_start(text: &[u8]) -> &[u8] {
    get_first_line(&text[..text.len().min(limits::MAX_GUTTER_BYTES)])
}

/// Whether a token is data instead of the end of a gutter. `rows` has each sample line, split after that token.
fn is_data_column(rows: &[(&[u8], &[u8])]) -> bool {
    fn split_token(text: &[u8]) -> (&[u8], &[u8]) {
        text.split_at(text.iter().rposition(|byte| !byte.is_ascii_alphanumeric()).map_or(0, |index| index + 1))
    }
    let (before, token) = split_token(rows[0].0);
    if token.is_empty() {
        return before.ends_with(b",");
    }
    let tokens = || rows.iter().map(|(line, _)| split_token(line).1);
    let is_item = rows[0].1.starts_with(b",");
    let digits = token.trim_prefix(b"0x");
    let is_label = !is_item && tokens().all(|other| other == token) && digits.iter().any(|digit| *digit != b'0');
    let is_counter = tokens().all(|token| token.trim_prefix(b"0x").iter().all(u8::is_ascii_hexdigit))
        && tokens().map(|token| (token.len(), token)).is_sorted_by(|previous, next| previous < next)
        && (!is_item || rows.len() > SAMPLE_LINES);
    let is_timestamp = matches!(before, [.., b'0'..=b'9', b'.' | b':' | b'-'])
        && rows.iter().all(|(_, after)| after.first().is_some_and(u8::is_ascii_whitespace));
    !(is_label || is_counter || is_timestamp)
}
