//! `spvscope reflect`.

use std::process::ExitCode;
use std::sync::Arc;

use crate::diagnostics::{print_decode_diagnostics, print_diagnostic};
use crate::error::CliError;
use crate::input::InputArguments;
use crate::output::{write_json, write_standard_output};
use spvscope::analysis::Analysis;
use spvscope::module::Id;
use spvscope::reflect::{HostLanguage, Reflection, Specialization};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: InputArguments,
    /// Set the value of the specialization constant with this SpecId; may be repeated
    #[arg(long, value_name = "ID=VALUE", value_parser = parse_specialization)]
    spec: Vec<(u32, String)>,
    /// Print every block as a struct in this language, instead of the JSON
    #[arg(long, value_enum, value_name = "LANGUAGE")]
    structs: Option<StructLanguage>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum StructLanguage {
    C,
    Rust,
}

fn parse_specialization(text: &str) -> Result<(u32, String), &'static str> {
    let pair = text.split_once('=').and_then(|(id, value)| Some((id.trim().parse().ok()?, value.into())));
    pair.ok_or("expected a SpecId and a value, such as 7=64")
}

pub fn run(Arguments { source, spec, structs }: &Arguments) -> Result<ExitCode, CliError> {
    let analysis = Arc::new(Analysis::new(source.load_module()?.module));
    let mut reflection = Reflection::new(analysis.clone(), Specialization::new());
    for (id, value) in spec {
        let specialization = reflection.parse_specialization(*id, value);
        let specialization = specialization.map_err(|error| CliError::Other(format!("--spec {id}: {error}")))?;
        reflection = Reflection::new(analysis.clone(), specialization);
    }
    write_standard_output(|out, _| {
        let Some(structs) = structs else { return write_json(&reflection.report(), out) };
        let is_sized = |id: &Id| reflection.layouts().get_type_layout(*id).size.get().is_some();
        for &id in reflection.resources().blocks.iter().filter(|id| !is_sized(id)) {
            let (name, size) = (analysis.format_type(id), reflection.layouts().get_type_layout(id).size);
            print_diagnostic(format_args!("{}: warning: {name} is omitted because its size is {size}", source.name()));
        }
        let language = if let StructLanguage::C = structs { HostLanguage::C } else { HostLanguage::Rust };
        out.write_all(reflection.generate_host_structs(&reflection.resources().blocks, language).as_bytes())
    })?;
    print_decode_diagnostics(&source.name(), analysis.module());
    Ok(ExitCode::from(u8::from(analysis.module().has_decode_errors())))
}
