//! `spvscope link`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::rc::Rc;

use spvscope::app::format::format_integer;
use spvscope::app::project::Document;
use spvscope::app::share::{PermalinkBuilder, UrlLengthClass};
use spvscope::app::workspace::WorkspaceState;
use spvscope::assemble::AssembledModule;
use spvscope::import::ImportedModule;
use spvscope::permalink::FRAGMENT_KEY;
use spvscope::search::resolve_id;

use crate::diagnostics::{print_decode_diagnostics, print_diagnostic};
use crate::error::CliError;
use crate::input::InputArguments;
use crate::output::write_standard_output;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: InputArguments,
    /// A second module, which the first is compared with
    second: Option<PathBuf>,
    /// The URL of the page; without it, only the fragment is printed
    #[arg(long, value_name = "URL", default_value = "", hide_default_value = true)]
    base: String,
    /// Select this ID, by number or name
    #[arg(long)]
    id: Option<String>,
    /// What to show, as URL keys such as view=pseudo&rows=40-48
    #[arg(long, value_name = "KEYS", default_value = "", hide_default_value = true)]
    view: String,
    /// Omit names, line numbers, source text and HLSL semantics
    #[arg(long)]
    strip_debug: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, CliError> {
    let second = arguments.second.clone().map(|file| InputArguments { file, options: arguments.source.options });
    let documents = [&arguments.source].into_iter().chain(&second).map(load_document).collect::<Result<Vec<_>, _>>()?;
    let mut state = WorkspaceState::parse(&arguments.view);
    if let Some(name) = &arguments.id {
        let id = resolve_id(&documents[0].analysis, name).filter(|id| documents[0].module().is_defined(*id));
        let id = id.ok_or_else(|| CliError::Other(format!("{} has no ID {name}", arguments.source.name())))?;
        state.panes[0].id = Some(id.to_string());
    }
    let builder = PermalinkBuilder { documents: &documents, state };
    if !arguments.strip_debug && builder.has_source_text() {
        print_diagnostic(format_args!("the permalink contains the shader's source text; --strip-debug omits it"));
    }
    let link = if arguments.strip_debug { builder.build_stripped()? } else { builder.build() };
    let (base_url, method) = (arguments.base.split('#').next().unwrap_or_default(), link.preferred_method());
    let url = format!("{base_url}#{FRAGMENT_KEY}{}", link.encode(method));
    if let Some(warning) = UrlLengthClass::from_length(url.len()).warning() {
        print_diagnostic(format_args!("the permalink has {} characters. {warning}", format_integer(url.len())));
    }
    write_standard_output(|output, _| writeln!(output, "{url}"))?;
    Ok(ExitCode::from(u8::from(documents.iter().any(|document| document.module().has_decode_errors()))))
}

fn load_document(source: &InputArguments) -> Result<Rc<Document>, CliError> {
    let ImportedModule { module, names, path, .. } = source.load_module()?;
    print_decode_diagnostics(&source.name(), &module);
    let name = path.or_else(|| source.file_name()).unwrap_or_default();
    Ok(Document::new(name, String::new(), AssembledModule { module, names }))
}
