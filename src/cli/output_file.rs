//! The `-o` argument. A failed or interrupted subcommand leaves the previous file intact.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use same_file::Handle;

use crate::error::CliError;
use crate::input::{InputArguments, open_regular_file};
use crate::output::{Destination, write_standard_output};
use spvscope::import::{self, ImportOutput, ImportedModule, InputFormat};
use spvscope::module::Module;

pub struct OutputFile<'a> {
    path: &'a Path,
    /// Whether `path` is the input, which was found to be one plain binary module.
    replaces_input: bool,
}

impl<'a> OutputFile<'a> {
    /// Imports the module of `source`. Fails if `path` is an input that contains anything besides that module's binary.
    pub fn open_with_input(path: &'a Path, source: &InputArguments) -> Result<(Self, ImportedModule), CliError> {
        let modules = source.load()?;
        let replaces_input = path != "-" && source.is_same_file(path);
        let is_plain_binary = modules.input_module_count == 1 && modules.selected[0].1.formats == [InputFormat::Binary];
        if replaces_input && !is_plain_binary {
            return Err(CliError::ReplacesInput(path.display().to_string()));
        }
        Ok((Self { path, replaces_input }, source.select_first_module(modules)))
    }

    /// `write` produces the output for `module`.
    pub fn write(
        &self,
        module: &Module,
        write: impl FnOnce(&mut dyn Write, Destination) -> io::Result<()>,
    ) -> Result<(), CliError> {
        let name = self.path.display().to_string();
        let result = if self.path == "-" {
            return write_standard_output(write);
        } else if self.replaces_input {
            let mut bytes = Vec::new();
            write(&mut bytes, Destination::File).map_err(|error| CliError::Write(name.clone(), error))?;
            if !restores_module(&bytes, module) {
                return Err(CliError::ReplacesInput(name));
            }
            write_file(self.path, |out, _| out.write_all(&bytes))
        } else if open_regular_file(self.path).is_some_and(|file| Handle::stdout().is_ok_and(|stdout| file == stdout)) {
            // For example, `path` is /dev/stdout redirected to a file that the parent process keeps open.
            write(&mut io::stdout().lock(), Destination::File)
        } else {
            write_file(self.path, write)
        };
        result.map_err(|error| CliError::Write(name, error))
    }
}

fn restores_module(output: &[u8], module: &Module) -> bool {
    import::import_modules(output).is_ok_and(|ImportOutput { modules, .. }| {
        matches!(&modules[..], [imported] if imported.module.little_endian_bytes() == module.little_endian_bytes())
    })
}

fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write, Destination) -> io::Result<()>) -> io::Result<()> {
    // Opening the file fails if it is read-only, which a rename would ignore.
    let (path, permissions) = match File::options().write(true).open(path) {
        Ok(file) if file.metadata()?.is_file() => (fs::canonicalize(path)?, Some(file.metadata()?.permissions())),
        // A device or a pipe cannot be replaced.
        Ok(mut file) => {
            let destination = if file.is_terminal() { Destination::Terminal } else { Destination::File };
            return write(&mut file, destination);
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(error) => return Err(error),
    };
    // `File::create_new` gives the default permissions, where a temporary file would be private.
    let directory = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().prefix(".spvscope-").make_in(directory, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    write(file.as_file_mut(), Destination::File)?;
    file.persist(path).map(drop).map_err(|error| error.error)
}
