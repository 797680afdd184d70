//! `spvscope diff`.

use std::collections::{HashMap, VecDeque};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use crate::diagnostics::print_decode_diagnostics;
use crate::error::CliError;
use crate::input::{ImportOptions, InputArguments, LoadedModules, format_module_name};
use crate::output::{ColorOptions, Destination, write_result};
use spvscope::analysis::Analysis;
use spvscope::diff::{self, DiffTextOptions, ModuleDiff};
use spvscope::disassemble::{SanitizingSink, escape_control_characters};
use spvscope::import::ImportedModule;

#[derive(clap::Args)]
pub struct Arguments {
    /// The old module, in any input format; - is standard input
    old: PathBuf,
    /// The new module
    new: PathBuf,
    #[command(flatten)]
    selection: ImportOptions,
    /// The module to select from NEW, if it differs from --module
    #[arg(long, value_name = "N")]
    new_module: Option<NonZeroUsize>,
    /// Ignore names, source text, line information and debug instruction sets
    #[arg(long)]
    no_debug: bool,
    /// Print every unchanged instruction, and not only those near a change
    #[arg(long)]
    all: bool,
    /// Show IDs as numbers, not names
    #[arg(long)]
    raw_id: bool,
    #[command(flatten)]
    color: ColorOptions,
}

/// A module of the old or the new input.
struct NamedModule {
    name: String,
    path: Option<String>,
    analysis: Arc<Analysis>,
}

/// The old and the new module. One of them is missing if a module was added or removed.
type Pair = [Option<NamedModule>; 2];

pub fn run(arguments: &Arguments) -> Result<ExitCode, CliError> {
    if arguments.old == arguments.new && arguments.old.as_os_str() == "-" {
        return Err(CliError::Other("OLD and NEW cannot both be standard input".into()));
    }
    let ImportOptions { module: old_number, show_skipped_lines } = arguments.selection;
    let numbers =
        [old_number.or(arguments.new_module.and(Some(NonZeroUsize::MIN))), arguments.new_module.or(old_number)];
    // An unreadable archive member may differ, so the inputs cannot be called equal.
    let mut is_different = false;
    let mut load_modules = |file: &PathBuf, module| {
        let source = InputArguments { file: file.clone(), options: ImportOptions { module, show_skipped_lines } };
        let LoadedModules { selected, unreadable_members, .. } = source.load()?;
        is_different |= !unreadable_members.is_empty();
        let has_several = selected.len() > 1;
        let modules = selected.into_iter().map(|(number, ImportedModule { module, path, .. })| {
            let name = format_module_name(number, path.as_deref());
            print_decode_diagnostics(
                &if has_several { format!("{}: {name}", source.name()) } else { source.name() },
                &module,
            );
            NamedModule { name, path, analysis: Arc::new(Analysis::new(module)) }
        });
        Ok::<_, CliError>(Vec::from_iter(modules))
    };
    let pairs = pair_modules(load_modules(&arguments.old, numbers[0])?, load_modules(&arguments.new, numbers[1])?);
    let has_titles = pairs.len() > 1;
    for pair in pairs {
        let title = match &pair {
            [Some(old), Some(new)] if old.name == new.name => format!(" ; {}", old.name),
            [Some(old), Some(new)] => format!(" ; {} → {}", old.name, new.name),
            [Some(old), None] => format!("-; {} is only in {}", old.name, arguments.old.display()),
            [_, new] => {
                format!("+; {} is only in {}", new.as_ref().map_or("", |new| &new.name), arguments.new.display())
            }
        };
        if has_titles {
            write_result(|out, _| writeln!(out, "{}", escape_control_characters(title.as_bytes(), &[])))?;
        }
        is_different |= match pair {
            [Some(old), Some(new)] => write_diff(arguments, [old.analysis, new.analysis])?,
            _ => true,
        };
    }
    Ok(ExitCode::from(u8::from(is_different)))
}

/// Pairs modules that have the same path in an archive, and then the others in the order of their inputs.
fn pair_modules(old_modules: Vec<NamedModule>, new_modules: Vec<NamedModule>) -> Vec<Pair> {
    let mut indices_by_path = HashMap::<_, VecDeque<usize>>::new();
    for (index, module) in new_modules.iter().enumerate() {
        indices_by_path.entry(module.path.clone()).or_default().push_back(index);
    }
    let mut new_modules = Vec::from_iter(new_modules.into_iter().map(Some));
    let mut pairs = Vec::from_iter(old_modules.into_iter().map(|old| {
        let index = indices_by_path.get_mut(&old.path).and_then(VecDeque::pop_front);
        [Some(old), index.and_then(|index| new_modules[index].take())]
    }));
    let mut unpaired = new_modules.into_iter().flatten();
    pairs.iter_mut().filter(|[_, new]| new.is_none()).for_each(|[_, new]| *new = unpaired.next());
    pairs.extend(unpaired.map(|new| [None, Some(new)]));
    pairs
}

/// Returns whether the two modules of `analyses` differ.
fn write_diff(arguments: &Arguments, analyses: [Arc<Analysis>; 2]) -> Result<bool, CliError> {
    let module_diff = diff::compare(analyses.each_ref(), !arguments.no_debug);
    write_result(|out, destination| {
        let options = DiffTextOptions {
            use_names: !arguments.raw_id,
            show_all_rows: arguments.all,
            use_color: arguments.color.is_enabled(destination),
        };
        let write = if destination == Destination::Terminal {
            ModuleDiff::write::<SanitizingSink<Vec<u8>>, _>
        } else {
            ModuleDiff::write::<Vec<u8>, _>
        };
        write(&module_diff, analyses.each_ref().map(Arc::as_ref), options, &mut |chunk| out.write_all(chunk))
    })?;
    Ok(!module_diff.hunks.is_empty())
}
