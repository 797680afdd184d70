//! Sinks for terminals: ANSI colors, and the escaping of control characters.

use super::sink::{Sink, Token};

/// A sink that adds the same ANSI color sequences as spirv-dis.
#[derive(Debug, Default)]
pub struct AnsiSink(Vec<u8>);

impl Sink for AnsiSink {
    fn text(&mut self) -> &mut Vec<u8> {
        &mut self.0
    }

    fn begin_token(&mut self, token: Token) {
        self.push(match token {
            Token::ResultId(_) => "\x1b[34m",
            Token::Id(_) => "\x1b[33m",
            Token::InnerOpcode | Token::Number | Token::RawWord => "\x1b[31m",
            Token::StringLiteral => "\x1b[32m",
            Token::ByteOffset | Token::Comment => "\x1b[1;30m",
            Token::Opcode(_) | Token::Enum | Token::Member(_) | Token::TypeName => "",
        });
    }

    fn end_token(&mut self, token: Token) {
        self.push(match token {
            Token::Opcode(_) | Token::StringLiteral => "",
            Token::Number => "\x1b[0m\x1b[0m",
            _ => "\x1b[0m",
        });
    }

    fn push_closing_quote(&mut self) {
        self.push("\x1b[0m\"\x1b[0m");
    }
}

/// Whether `character` is a control character or a bidirectional override or isolate.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces the control characters in `text`, except those in `preserved`, with visible symbols.
pub fn escape_control_characters(text: &[u8], preserved: &[char]) -> String {
    let get_replacement = |character| match character {
        _ if preserved.contains(&character) => character,
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_control(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    let text = String::from_utf8_lossy(text);
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        text.into()
    } else {
        text.chars().map(get_replacement).collect()
    }
}

/// Wraps a sink and escapes control characters, so that the module's strings cannot send escape sequences to a terminal.
#[derive(Debug, Default)]
pub struct SanitizingSink<S> {
    sink: S,
    token_start: usize,
}

impl<S: Sink> Sink for SanitizingSink<S> {
    fn text(&mut self) -> &mut Vec<u8> {
        self.sink.text()
    }

    fn begin_token(&mut self, token: Token) {
        self.sink.begin_token(token);
        self.token_start = self.sink.text().len();
    }

    fn end_token(&mut self, token: Token) {
        // In the glslang style, IDs include unescaped names.
        if matches!(token, Token::StringLiteral | Token::RawWord | Token::Id(_) | Token::ResultId(_) | Token::Number) {
            let string = self.sink.text().split_off(self.token_start);
            self.sink.push(
                &escape_control_characters(&string, &['\n', '\t', '\r']).replace("\r\n", "\n").replace('\r', "␍"),
            );
        }
        self.sink.end_token(token);
    }

    fn push_closing_quote(&mut self) {
        self.sink.push_closing_quote();
    }
}
