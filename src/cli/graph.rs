//! `spvscope graph`.

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use spvscope::app::options::{DisplayOption, DisplayOptions};
use spvscope::app::project::Document;
use spvscope::app::text::Formatter;
use spvscope::app::views::graph::{GraphQuery, write_dot};
use spvscope::assemble::AssembledModule;
use spvscope::graph::has_data_flow;
use spvscope::import::ImportedModule;
use spvscope::search::resolve_id;

use crate::diagnostics::print_decode_diagnostics;
use crate::error::CliError;
use crate::input::InputArguments;
use crate::output::write_standard_output;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    source: InputArguments,
    /// Print only this function, by number or name; the default is a graph for each function
    #[arg(long, value_name = "ID")]
    function: Option<String>,
    /// Print the call graph, from --function or of all functions
    #[arg(long)]
    calls: bool,
    /// Print what this ID is computed from and what it feeds
    #[arg(long, value_name = "ID", conflicts_with_all = ["function", "calls"])]
    data: Option<String>,
    /// The steps of the trace that --data draws in each direction; its summary always covers all
    #[arg(long, value_name = "N", default_value_t = 4, requires = "data")]
    steps: usize,
    /// Print IDs as numbers
    #[arg(long)]
    raw_id: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, CliError> {
    let (ImportedModule { module, names, .. }, input_name) = (arguments.source.load_module()?, arguments.source.name());
    let document = Document::new(String::new(), String::new(), AssembledModule { module, names });
    let analysis = &document.analysis;
    let create_error = |kind: &str, name: &str| CliError::Other(format!("{input_name} has no {kind} {name}"));
    let selected_function = arguments.function.as_ref().map(|name| {
        let is_function = |id: &_| analysis.functions().any(|(function, _)| function == *id);
        resolve_id(analysis, name).filter(is_function).ok_or_else(|| create_error("function", name))
    });
    let selected_function = selected_function.transpose()?;
    let queries = match &arguments.data {
        Some(name) => {
            let definition = resolve_id(analysis, name).and_then(|id| analysis.module().get_definition(id));
            let root_index =
                definition.map(|definition| definition.index).filter(|index| has_data_flow(analysis, *index));
            let root_index = root_index.ok_or_else(|| create_error("value", name))?;
            let query = GraphQuery::DataFlow {
                root_index,
                step_count: arguments.steps,
                max_nodes: usize::MAX,
                expansions: Vec::new(),
            };
            vec![(name.clone(), query)]
        }
        None if arguments.calls => vec![("calls".into(), GraphQuery::Calls { root: selected_function })],
        None => {
            let functions =
                analysis.functions().filter(|(id, _)| selected_function.is_none_or(|selected| selected == *id));
            functions
                .map(|(id, section)| {
                    (analysis.format_label(id), GraphQuery::ControlFlow { function_start: section.range.start })
                })
                .collect()
        }
    };
    let formatter = Formatter {
        document: &document,
        options: DisplayOptions::default().with(DisplayOption::Names, !arguments.raw_id),
    };
    write_standard_output(|output, _| {
        let mut output = BufWriter::with_capacity(1 << 16, output);
        queries.iter().try_for_each(|(name, query)| write_dot(formatter, query, name, &mut output))?;
        output.flush()
    })?;
    print_decode_diagnostics(&input_name, analysis.module());
    Ok(ExitCode::from(u8::from(analysis.module().has_decode_errors())))
}
