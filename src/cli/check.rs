//! `spvscope check`.

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use serde::Serialize;

use crate::diagnostics::print_diagnostic;
use crate::error::CliError;
use crate::input::{InputArguments, LoadedModules, format_module_name};
use crate::output::{write_json, write_result};
use spvscope::analysis::Analysis;
use spvscope::diagnostic::{Diagnostic, Severity};
use spvscope::disassemble::escape_control_characters;
use spvscope::import::{ImportedModule, UnreadableMember};
use spvscope::module::InstructionIndex;
use spvscope::validate::{RULE_CATEGORIES, Report, validate};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: InputArguments,
    /// Print the diagnostics as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct CheckOutput {
    #[serde(rename = "problems")]
    diagnostics: Vec<DiagnosticEntry>,
    #[serde(rename = "unlisted")]
    omitted_count: usize,
}

#[derive(Serialize)]
struct DiagnosticEntry {
    severity: &'static str,
    rule: String,
    instruction: Option<usize>,
    byte_offset: usize,
    message: String,
    url: Option<String>,
    /// The module's number in the input, from 1. An unreadable archive member has none.
    module: Option<usize>,
    path: Option<String>,
    /// The text that precedes the message in the plain-text output.
    #[serde(skip)]
    location: String,
}

impl DiagnosticEntry {
    /// `prefix` names the module, if the input has several.
    fn from_diagnostic(diagnostic: &Diagnostic, module_number: usize, path: Option<String>, prefix: &str) -> Self {
        let instruction = diagnostic.instruction_index.map(InstructionIndex::number);
        let subject = instruction.map_or("module".into(), |number| format!("instruction {number}"));
        let line =
            diagnostic.source_location.as_ref().map_or_default(|_| format!(" ({})", diagnostic.format_location()));
        Self {
            severity: diagnostic.kind.severity().name(),
            rule: diagnostic.violation.as_ref().map_or("decoding", |rule| &rule.name).into(),
            instruction,
            byte_offset: diagnostic.byte_offset,
            message: diagnostic.message(),
            url: diagnostic.violation.as_ref().map(|rule| rule.url.clone()),
            module: Some(module_number),
            path,
            location: format!("{prefix}{subject}{line}"),
        }
    }

    fn from_unreadable_member(member: UnreadableMember) -> Self {
        Self {
            severity: Severity::Error.name(),
            rule: "decoding".into(),
            instruction: None,
            byte_offset: 0,
            message: member.error.to_string(),
            url: None,
            module: None,
            location: member.path.clone(),
            path: Some(member.path),
        }
    }
}

pub fn run(Arguments { source, json }: &Arguments) -> Result<ExitCode, CliError> {
    let LoadedModules { selected, unreadable_members, .. } = source.load()?;
    let module_count = selected.len();
    let mut output = CheckOutput::default();
    output.diagnostics.extend(unreadable_members.into_iter().map(DiagnosticEntry::from_unreadable_member));
    for (module_number, ImportedModule { module, path, .. }) in selected {
        let prefix =
            if module_count > 1 { format_module_name(module_number, path.as_deref()) + ", " } else { String::new() };
        let Report { mut diagnostics, omitted_count } = validate(&Analysis::new(module));
        diagnostics.sort_by_key(|diagnostic| !diagnostic.kind.is_root_cause());
        output.diagnostics.extend(
            diagnostics
                .iter()
                .map(|diagnostic| DiagnosticEntry::from_diagnostic(diagnostic, module_number, path.clone(), &prefix)),
        );
        output.omitted_count += omitted_count;
    }
    write_result(|out, _| {
        if *json {
            return write_json(&output, out);
        }
        let mut out = BufWriter::new(out);
        for DiagnosticEntry { severity, rule, message, location, .. } in &output.diagnostics {
            writeln!(
                out,
                "{severity}: {} [{rule}]",
                escape_control_characters(format!("{location}: {message}").as_bytes(), &[])
            )?;
        }
        out.flush()
    })?;
    if output.omitted_count > 0 {
        print_diagnostic(format_args!("{}: {} more problems omitted", source.name(), output.omitted_count));
    } else if output.diagnostics.is_empty() && !json {
        let scope = if module_count > 1 { format!("{module_count} modules: ") } else { String::new() };
        print_diagnostic(format_args!("{}: {scope}no problems found in {RULE_CATEGORIES}", source.name()));
    }
    Ok(ExitCode::from(u8::from(output.diagnostics.iter().any(|entry| entry.severity == Severity::Error.name()))))
}
