//! Messages on standard error.

use std::io::{self, Write};

use spvscope::diagnostic::DiagnosticKind;
use spvscope::disassemble::escape_control_characters;
use spvscope::limits;
use spvscope::module::Module;

/// Prints the decode diagnostics of `module`, whose input is called `name`. Syntax errors are exempt from the limit.
pub fn print_decode_diagnostics(name: &str, module: &Module) {
    let printed = module.diagnostics_by_severity().enumerate().filter(|(index, diagnostic)| {
        *index < limits::MAX_PRINTED_DIAGNOSTICS || diagnostic.kind == DiagnosticKind::SyntaxError
    });
    let mut omitted_count = module.diagnostics().len() + module.omitted_diagnostic_count();
    for (_, diagnostic) in printed {
        print_diagnostic(format_args!(
            "{name}: {}: {}: {}",
            diagnostic.severity().name(),
            diagnostic.format_location(),
            diagnostic.message()
        ));
        omitted_count -= 1;
    }
    if omitted_count > 0 {
        print_diagnostic(format_args!("{name}: {omitted_count} more diagnostics omitted"));
    }
}

/// Prints `message` to standard error. Unlike `eprintln!`, it does not panic if that is a closed pipe.
pub fn print_diagnostic(message: std::fmt::Arguments) {
    _ = writeln!(io::stderr(), "spvscope: {}", escape_control_characters(message.to_string().as_bytes(), &[]));
}
