//! `spvscope as`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::diagnostics::print_decode_diagnostics;
use crate::error::CliError;
use crate::input::InputArguments;
use crate::output::Destination;
use crate::output_file::OutputFile;
use spvscope::import::ImportedModule;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: InputArguments,
    /// Write to this file; - is standard output
    #[arg(short, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(Arguments { source, output }: &Arguments) -> Result<ExitCode, CliError> {
    let (output, ImportedModule { module, .. }) = OutputFile::open_with_input(output, source)?;
    print_decode_diagnostics(&source.name(), &module);
    if module.has_syntax_errors() {
        return Ok(ExitCode::FAILURE);
    }
    output.write(&module, |out, destination| match destination {
        Destination::Terminal => {
            Err(io::Error::other("refusing to write a binary to a terminal; use a file or a pipe"))
        }
        _ => out.write_all(module.little_endian_bytes()),
    })?;
    Ok(ExitCode::from(u8::from(module.has_decode_errors())))
}
