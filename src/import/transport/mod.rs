//! Decodes the transport encodings that mail, web pages, URLs and diffs apply to text in any format.
//!
//! None of these encodings declares itself, so each is tried only if the text does not give intact modules as it is,
//! and its result is used only if it is better.

mod escapes;
mod markup;
mod wrapping;

use std::borrow::Cow;

pub use escapes::decode_entities;

use super::attempt::{Attempt, Quality};
use super::context::{ImportContext, ImportResult, TextImporter};
use super::error::ImportError;
use super::format::InputFormat;
use crate::assemble::InputText;

#[derive(Clone, Copy)]
enum Decoder {
    QuotedPrintable,
    Entities,
    HtmlWhitespace,
    Percent,
    Backslashes,
    MailQuotes,
    Diff,
    CodeMarkers,
    HardWrap,
    WordWrap,
}

impl Decoder {
    /// The decoders in the order in which they run. Some repeat, because an encoding may be applied twice or on either
    /// side of another.
    const SEQUENCE: [Self; 15] = {
        use Decoder::*;
        [
            MailQuotes,
            Diff,
            QuotedPrintable,
            Percent,
            Percent,
            Entities,
            Backslashes,
            Backslashes,
            Entities,
            HtmlWhitespace,
            MailQuotes,
            Diff,
            CodeMarkers,
            HardWrap,
            WordWrap,
        ]
    };

    fn input_format(self) -> InputFormat {
        match self {
            Self::QuotedPrintable => InputFormat::QuotedPrintable,
            Self::Entities | Self::HtmlWhitespace => InputFormat::HtmlEntities,
            Self::Percent => InputFormat::PercentEncoding,
            Self::Backslashes => InputFormat::StringLiteral,
            Self::MailQuotes => InputFormat::MailQuote,
            Self::Diff => InputFormat::Diff,
            Self::CodeMarkers => InputFormat::Markdown,
            Self::HardWrap | Self::WordWrap => InputFormat::WrappedLines,
        }
    }

    /// Returns the decoded text, or `None` if `text` shows no sign of this encoding.
    fn decode(self, text: &[u8]) -> Option<Vec<u8>> {
        match self {
            Self::QuotedPrintable => escapes::decode_quoted_printable(text),
            Self::Entities => decode_entities(text),
            Self::HtmlWhitespace => escapes::decode_html_whitespace(text),
            Self::Percent => escapes::decode_percent(text),
            Self::Backslashes => escapes::decode_backslashes(text),
            Self::MailQuotes => markup::strip_mail_quotes(text),
            Self::Diff => markup::extract_new_side(text),
            Self::CodeMarkers => markup::strip_code_markers(text),
            Self::HardWrap => wrapping::join_hard_wraps(text),
            Self::WordWrap => wrapping::join_word_wraps(text),
        }
    }
}

/// Runs `import_decoded` on `text` and on each of its decodings, and commits the best result.
pub fn import_modules(context: &mut ImportContext, text: InputText<'_>, import_decoded: TextImporter) -> ImportResult {
    // Decoding again inside a decoded text would take exponential time.
    if context.is_transport_decoded {
        return import_decoded(context, text);
    }
    let mut best = Attempt::run(context, |context| import_decoded(context, text));
    let (depth, mut current, mut must_be_intact) = (context.enclosing_formats.len(), Cow::from(text.bytes), false);
    for decoder in Decoder::SEQUENCE {
        if best.quality == Quality::Intact || best.result.as_ref().is_err_and(ImportError::is_fatal) {
            break;
        }
        let Some(decoded) = decoder.decode(&current) else { continue };
        let is_wrap = matches!(decoder, Decoder::HardWrap | Decoder::WordWrap);
        must_be_intact |= is_wrap || matches!(decoder, Decoder::QuotedPrintable | Decoder::Diff);
        context.enclosing_formats.push(decoder.input_format());
        context.is_transport_decoded = true;
        let attempt = Attempt::run(context, |context| context.import_text(InputText { bytes: &decoded, ..text }));
        context.is_transport_decoded = false;
        let is_better = match attempt.quality {
            // Joining lines may put a prefix into the data, and a diff's sign may be a base64 digit.
            quality if must_be_intact => quality == Quality::Intact,
            // An error in the decoded text names the cause, where the first error may only name an escape.
            Quality::Failed => {
                best.quality <= Quality::Failed && matches!(attempt.result, Err(ImportError::Malformed { .. }))
            }
            quality => quality > best.quality,
        };
        if is_better && attempt.count_modules() >= best.count_modules() {
            best = attempt;
        }
        // The two kinds of wrap are alternatives.
        if is_wrap {
            context.enclosing_formats.pop();
        } else {
            current = decoded.into();
        }
    }
    context.enclosing_formats.truncate(depth);
    best.commit(context)
}
