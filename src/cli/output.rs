//! Writes the result of a subcommand to standard output.

use std::io::{self, BufWriter, IsTerminal, Write};

use crate::error::CliError;
use spvscope::disassemble::is_control;

#[derive(clap::Args)]
pub struct ColorOptions {
    /// Color standard output even if it is not a terminal
    #[arg(long)]
    color: bool,
    /// Never color the output
    #[arg(long)]
    no_color: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    File,
    Pipe,
    Terminal,
}

impl ColorOptions {
    pub fn is_enabled(&self, destination: Destination) -> bool {
        !self.no_color && (destination == Destination::Terminal || self.color && destination == Destination::Pipe)
    }
}

pub fn write_standard_output(
    write: impl FnOnce(&mut dyn Write, Destination) -> io::Result<()>,
) -> Result<(), CliError> {
    let mut stdout = io::stdout().lock();
    let destination = if stdout.is_terminal() { Destination::Terminal } else { Destination::Pipe };
    write(&mut stdout, destination)
        .and_then(|()| stdout.flush())
        .map_err(|error| CliError::Write("standard output".into(), error))
}

/// Like [`write_standard_output`], but ignores a closed pipe, so that `check | head` keeps its exit status.
pub fn write_result(write: impl FnOnce(&mut dyn Write, Destination) -> io::Result<()>) -> Result<(), CliError> {
    write_standard_output(write).or_else(|error| if error.is_closed_pipe() { Ok(()) } else { Err(error) })
}

pub fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, JsonEscapingWriter(out));
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out).and_then(|()| out.flush())
}

/// Escapes the control characters that JSON allows but a terminal interprets. No write may split a character.
struct JsonEscapingWriter<W>(W);

impl<W: Write> Write for JsonEscapingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.is_ascii() && memchr::memchr(0x7f, bytes).is_none() {
            return self.0.write_all(bytes).map(|()| bytes.len());
        }
        let mut text = String::new();
        for character in String::from_utf8_lossy(bytes).chars() {
            if character != '\n' && is_control(character) {
                text += &format!("\\u{:04x}", u32::from(character))
            } else {
                text.push(character)
            }
        }
        self.0.write_all(text.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
