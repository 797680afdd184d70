//! The FILE argument of a subcommand.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::diagnostics::print_diagnostic;
use crate::error::CliError;
use spvscope::app::format::format_count;
use spvscope::import::{self, ImportError, ImportOutput, ImportedModule, InputBuffer, SkippedLines, UnreadableMember};
use spvscope::{limits, permalink};

#[derive(clap::Args)]
pub struct InputArguments {
    /// A module in any input format: binary, assembly, an array, hex, base64, gzip, zip or a permalink; - is standard input
    #[arg(default_value = "-")]
    pub file: PathBuf,
    #[command(flatten)]
    pub options: ImportOptions,
}

#[derive(Clone, Copy, clap::Args)]
pub struct ImportOptions {
    /// Select only this module, numbered from 1, of an input that contains several
    #[arg(long, value_name = "N")]
    pub module: Option<NonZeroUsize>,
    /// Print the input lines that were skipped because they are not assembly
    #[arg(long = "show-passed-over")]
    pub show_skipped_lines: bool,
}

/// The part of an input that `--module` selects, or all of it.
pub struct LoadedModules {
    /// At least one module. Each has its number in the input, from 1.
    pub selected: Vec<(usize, ImportedModule)>,
    pub unreadable_members: Vec<UnreadableMember>,
    pub input_module_count: usize,
}

/// Returns a name such as "module 2 (shaders/a.spv)".
pub fn format_module_name(number: usize, path: Option<&str>) -> String {
    path.map_or_else(|| format!("module {number}"), |path| format!("module {number} ({path})"))
}

impl InputArguments {
    fn is_standard_input(&self) -> bool {
        self.file == Path::new("-")
    }

    /// The name of the input in messages.
    pub fn name(&self) -> String {
        match self.as_permalink() {
            Some(_) => "permalink".into(),
            None if self.is_standard_input() => "standard input".into(),
            None => self.file.display().to_string(),
        }
    }

    /// The file name without its directory, which a permalink must not disclose.
    pub fn file_name(&self) -> Option<String> {
        let name = self.file.file_name().filter(|_| !self.is_standard_input() && self.as_permalink().is_none())?;
        Some(name.to_string_lossy().into())
    }

    /// The argument itself, if it is a permalink and not the name of a file.
    fn as_permalink(&self) -> Option<&str> {
        self.file
            .to_str()
            .filter(|text| text.contains('#') && text.contains(permalink::FRAGMENT_KEY) && !self.file.exists())
    }

    /// Imports the input, and returns the selected module or else the first.
    pub fn load_module(&self) -> Result<ImportedModule, CliError> {
        Ok(self.select_first_module(self.load()?))
    }

    pub fn select_first_module(&self, LoadedModules { selected, .. }: LoadedModules) -> ImportedModule {
        if selected.len() > 1 {
            let count = format_count(selected.len(), "module");
            print_diagnostic(format_args!(
                "{}: contains {count}; using the first (select another with --module N)",
                self.name()
            ));
        }
        selected.into_iter().next().expect("an input has at least one module").1
    }

    /// Imports the input, and reports skipped lines and unreadable archive members on standard error.
    pub fn load(&self) -> Result<LoadedModules, CliError> {
        let import_result = match self.as_permalink() {
            Some(link) => Ok(import::import_modules(link.as_bytes())),
            None if self.is_standard_input() => read_stream(io::stdin().lock()),
            None => read_file(&self.file),
        };
        let import_result = import_result.map_err(|error| CliError::Read(self.name(), error))?;
        let ImportOutput { modules, skipped_lines, unreadable_members, .. } =
            import_result.map_err(|error| CliError::Import(self.name(), error))?;
        self.report_skipped_lines(&skipped_lines);
        unreadable_members.iter().for_each(|member| print_diagnostic(format_args!("{}: {member}", self.name())));
        let (input_module_count, number) = (modules.len(), self.options.module.map(NonZeroUsize::get));
        let selected = Vec::from_iter(
            (1..).zip(modules).filter(|(module_number, _)| number.is_none_or(|number| number == *module_number)),
        );
        match number {
            Some(number) if selected.is_empty() => {
                Err(CliError::NoSuchModule(self.name(), format_count(input_module_count, "module"), number))
            }
            Some(_) => Ok(LoadedModules { selected, unreadable_members: Vec::new(), input_module_count }),
            None => Ok(LoadedModules { selected, unreadable_members, input_module_count }),
        }
    }

    /// Whether `path` is the file that the input is read from, under any name.
    pub fn is_same_file(&self, path: &Path) -> bool {
        let input = if self.is_standard_input() { Handle::stdin().ok() } else { open_regular_file(&self.file) };
        input.is_some() && input == open_regular_file(path)
    }

    fn report_skipped_lines(&self, skipped_lines: &SkippedLines) {
        if self.options.show_skipped_lines {
            skipped_lines.lines.iter().for_each(|(number, line)| {
                print_diagnostic(format_args!("{}: skipped line {number}: {line}", self.name()))
            });
        } else if skipped_lines.count > 0 {
            print_diagnostic(format_args!(
                "{}: skipped {}; --show-passed-over prints them",
                self.name(),
                format_count(skipped_lines.count, "line")
            ));
        }
    }
}

/// Opens `path` only if it is a regular file, because opening a named pipe can block.
pub fn open_regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn read_file(path: &Path) -> io::Result<Result<ImportOutput, ImportError>> {
    let mut file = File::open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return read_stream(file);
    }
    Ok(match InputBuffer::zeroed(metadata.len()) {
        Ok(mut input) => file.read_exact(input.bytes_mut()).map(|()| input.import_modules())?,
        Err(error) => Err(error),
    })
}

fn read_stream(mut stream: impl Read) -> io::Result<Result<ImportOutput, ImportError>> {
    // The capacity doubles up to the limit. `read_to_end` alone would double it again for one more byte.
    let mut bytes = Vec::new();
    while bytes.len() < limits::MAX_INPUT_BYTES {
        let read_size = bytes.len().max(1 << 16).min(limits::MAX_INPUT_BYTES - bytes.len());
        bytes.try_reserve_exact(read_size)?;
        if stream.by_ref().take(read_size as u64).read_to_end(&mut bytes)? < read_size {
            break;
        }
    }
    let is_too_large = bytes.len() == limits::MAX_INPUT_BYTES && stream.read(&mut [0])? > 0;
    Ok(if is_too_large { Err(ImportError::InputTooLarge { size: None }) } else { import::import_modules(&bytes) })
}
