//! The documents that were opened together.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Document;
use crate::assemble::{AssembledModule, SymbolNames};
use crate::import::ImportOutput;
use crate::module::Module;

#[derive(Default)]
pub struct Project {
    pub documents: Vec<Rc<Document>>,
    /// The location and text of lines that the import skipped. A location names the file if there are several.
    pub skipped_lines: Vec<(String, String)>,
    pub skipped_line_count: usize,
    /// The URL keys that a permalink holds.
    pub permalink_state: Option<String>,
    /// Whether the project is two modules that were opened to be compared.
    pub is_pair: bool,
}

/// The result of importing one file, in the form that crosses from the worker.
#[derive(Serialize, Deserialize)]
pub struct ImportedFile {
    documents: Vec<ImportedDocument>,
    skipped_lines: Vec<(usize, String)>,
    skipped_line_count: usize,
    permalink_state: Option<String>,
    /// The path and error message of each archive member that could not be read.
    pub unreadable_members: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct ImportedDocument {
    path: Option<String>,
    formats: String,
    module: Module,
    names: SymbolNames,
}

impl From<ImportOutput> for ImportedFile {
    fn from(ImportOutput { modules, skipped_lines, view_state, unreadable_members }: ImportOutput) -> Self {
        let documents = modules.into_iter().map(|imported| ImportedDocument {
            formats: imported.describe_formats(),
            path: imported.path,
            module: imported.module,
            names: imported.names,
        });
        Self {
            documents: documents.collect(),
            skipped_lines: skipped_lines.lines,
            skipped_line_count: skipped_lines.count,
            permalink_state: view_state,
            unreadable_members: Vec::from_iter(
                unreadable_members.into_iter().map(|member| (member.path, member.error.to_string())),
            ),
        }
    }
}

impl Project {
    pub fn add_file(&mut self, file_name: &str, file: ImportedFile, is_only_file: bool) {
        // The modules of a permalink are the sides of a diff, and keep their names even if those are equal.
        let is_permalink = file.permalink_state.is_some();
        let paths = Vec::from_iter(file.documents.iter().map(|document| document.path.clone()));
        let mut documents = file.documents.into_iter();
        for equal_paths in paths.chunk_by(PartialEq::eq) {
            for (number, ImportedDocument { path, formats, module, names }) in
                (1..).zip(documents.by_ref().take(equal_paths.len()))
            {
                let name = path.as_deref().unwrap_or(file_name);
                let name =
                    if equal_paths.len() > 1 && !is_permalink { format!("{name} ({number})") } else { name.into() };
                self.documents.push(Document::new(name, formats, AssembledModule { module, names }));
            }
        }
        let format_location = |line_number: usize| {
            if is_only_file { line_number.to_string() } else { format!("{file_name}:{line_number}") }
        };
        self.skipped_lines
            .extend(file.skipped_lines.into_iter().map(|(line_number, text)| (format_location(line_number), text)));
        self.skipped_line_count += file.skipped_line_count;
        self.permalink_state = file.permalink_state.filter(|_| is_only_file);
        self.is_pair = self.permalink_state.is_some() && self.documents.len() == 2;
    }

    /// Returns the document at `module_index`, followed by any that it is initially compared with.
    pub fn list_initial_documents(&self, module_index: usize) -> Vec<Rc<Document>> {
        let count = if self.is_pair && module_index == 0 { 2 } else { 1 };
        self.documents.iter().skip(module_index).take(count).cloned().collect()
    }
}
