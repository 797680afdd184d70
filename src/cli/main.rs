//! The `spvscope` CLI.

mod assemble;
mod check;
mod diagnostics;
mod diff;
mod dis;
mod error;
mod graph;
mod input;
mod link;
mod output;
mod output_file;
mod reflect;
mod threads;

use std::process::ExitCode;

use clap::Parser;

use self::diagnostics::print_diagnostic;

use spvscope::disassemble::escape_control_characters;

/// Inspects SPIR-V modules, valid or malformed.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 success, 1 the module is malformed or has syntax errors (check: any module has an error; diff: the inputs differ), 2 a usage error, a rejected operation or no module in the input."
)]
enum Command {
    /// Print a module's disassembly, as spirv-dis does
    Dis(dis::Arguments),
    /// Convert a module in any input format to a little-endian binary, as spirv-as does for assembly
    As(assemble::Arguments),
    /// Print a module's bindings, layouts, inputs and outputs as JSON
    Reflect(reflect::Arguments),
    /// Validate a module against the specification's universal rules, and list every violation
    Check(check::Arguments),
    /// Compare two modules, ignoring ID numbering
    Diff(diff::Arguments),
    /// Print control flow, calls or data flow in the DOT language of Graphviz
    Graph(graph::Arguments),
    /// Print a permalink that contains the module
    Link(link::Arguments),
}

/// Runs the subcommand that the process arguments name, and returns its exit status.
fn main() -> ExitCode {
    let result = match parse_arguments() {
        Command::Dis(arguments) => dis::run(&arguments),
        Command::As(arguments) => assemble::run(&arguments),
        Command::Reflect(arguments) => reflect::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Graph(arguments) => graph::run(&arguments),
        Command::Link(arguments) => link::run(&arguments),
    };
    match result {
        Ok(status) => status,
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            print_diagnostic(format_args!("{error}"));
            ExitCode::from(2)
        }
    }
}

/// Escapes control characters in usage errors, which quote arguments: a glob can make any file name an argument.
fn parse_arguments() -> Command {
    Command::try_parse().unwrap_or_else(|error| {
        let escaped_arguments =
            std::env::args_os().map(|argument| escape_control_characters(argument.as_encoded_bytes(), &[]));
        Command::try_parse_from(escaped_arguments).err().unwrap_or_else(|| clap::Error::new(error.kind())).exit()
    })
}
