//! `spvscope dis`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::diagnostics::{print_decode_diagnostics, print_diagnostic};
use crate::error::CliError;
use crate::input::InputArguments;
use crate::output::{ColorOptions, Destination};
use crate::output_file::OutputFile;
use crate::threads;
use spvscope::analysis::Analysis;
use spvscope::decompile::PseudoCode;
use spvscope::diagnostic::{Diagnostic, Severity};
use spvscope::disassemble::{self, AnsiSink, Options, Partition, SanitizingSink, Sink};
use spvscope::limits;
use spvscope::module::Module;

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Arguments {
    #[command(flatten)]
    source: InputArguments,
    /// Write to this file; - is standard output
    #[arg(short, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// The output style; except for --no-header and color, the flags below apply only to spirv-dis
    #[arg(long, value_enum, default_value_t)]
    style: Style,
    /// Show IDs as numbers, not names
    #[arg(long)]
    raw_id: bool,
    /// Omit the header comments
    #[arg(long)]
    no_header: bool,
    /// Do not align opcodes
    #[arg(long)]
    no_indent: bool,
    /// Show each instruction's byte offset
    #[arg(long)]
    offsets: bool,
    /// Add section titles, and decorations beside definitions
    #[arg(long)]
    comment: bool,
    /// Indent blocks by their nesting in structured control flow
    #[arg(long)]
    nested_indent: bool,
    /// Order blocks by structured control flow
    #[arg(long)]
    reorder_blocks: bool,
    /// Print instructions that are not in the grammar as OpUnknown, and do not treat them as errors
    #[arg(long)]
    handle_unknown_opcodes: bool,
    #[command(flatten)]
    color: ColorOptions,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Style {
    #[default]
    SpirvDis,
    /// The format of glslang -H
    Glslang,
    /// C-like pseudo-code
    Pseudo,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, CliError> {
    let (output, imported) = OutputFile::open_with_input(&arguments.output, &arguments.source)?;
    let analysis = Analysis::new(imported.module);
    output.write(analysis.module(), |out, destination| {
        let print_module = match (destination == Destination::Terminal, arguments.color.is_enabled(destination)) {
            (true, true) => Arguments::print_module::<SanitizingSink<AnsiSink>>,
            (true, false) => Arguments::print_module::<SanitizingSink<Vec<u8>>>,
            (false, true) => Arguments::print_module::<AnsiSink>,
            (false, false) => Arguments::print_module::<Vec<u8>>,
        };
        print_module(arguments, &analysis, out)
    })?;
    print_decode_diagnostics(&arguments.source.name(), analysis.module());
    if arguments.style == Style::Glslang {
        report_information_loss(&arguments.source.name(), analysis.module());
    }
    let is_error = |Diagnostic { kind, .. }: &Diagnostic| {
        kind.severity() == Severity::Error && !(arguments.handle_unknown_opcodes && kind.is_unknown_to_grammar())
    };
    Ok(ExitCode::from(u8::from(analysis.module().diagnostics().iter().any(is_error))))
}

fn report_information_loss(name: &str, module: &Module) {
    let losses = module.instructions().filter_map(|instruction| {
        Some((instruction.index.number(), disassemble::glslang::describe_information_loss(module, instruction)?))
    });
    losses
        .take(limits::MAX_PRINTED_DIAGNOSTICS)
        .for_each(|(number, loss)| print_diagnostic(format_args!("{name}: warning: instruction {number}: {loss}")));
}

impl Arguments {
    fn options(&self) -> Options {
        Options {
            glslang: self.style == Style::Glslang,
            names: !self.raw_id,
            header: !self.no_header,
            indent: !self.no_indent,
            offsets: self.offsets,
            comments: self.comment,
            nested_indent: self.nested_indent,
            reorder_blocks: self.reorder_blocks,
            unknown_as_words: self.handle_unknown_opcodes,
        }
    }

    fn print_module<S: Sink>(&self, analysis: &Analysis, out: &mut dyn Write) -> io::Result<()> {
        let output = &mut |chunk: &[u8]| out.write_all(chunk);
        if self.style == Style::Pseudo {
            return PseudoCode::new(analysis).write::<S, _>(analysis, output);
        }
        match Partition::new(analysis, self.options()) {
            Some(partition) => threads::map_in_order(
                partition.part_count(),
                |part_index| partition.print_part::<S>(part_index),
                |text| output(&text),
            ),
            None => disassemble::write::<S, _>(analysis, self.options(), output),
        }
    }
}
