//! The tasks that belong to no single view.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Task, TaskContext};
use crate::app::options::DisplayOptions;
use crate::app::project::{Document, ImportedFile, assemble_edited_text};
use crate::assemble::{AssembledModule, IdAssignments, SymbolNames};
use crate::diff::{self, ModuleDiff};
use crate::graph::DataFlow;
use crate::module::{InstructionIndex, Module};
use crate::{disassemble, import, validate};

/// Imports the attachment.
#[derive(Serialize, Deserialize)]
pub struct ImportFile;

impl Task for ImportFile {
    const NAME: &'static str = "import";
    type Output = Result<ImportedFile, String>;

    fn run(self, context: &mut TaskContext) -> Self::Output {
        import::import_modules(context.attachment).map(ImportedFile::from).map_err(|error| error.to_string())
    }
}

#[derive(Serialize, Deserialize)]
pub struct AssembleDraft {
    pub text: Rc<str>,
    pub id_assignments: Rc<IdAssignments>,
}

impl Task for AssembleDraft {
    const NAME: &'static str = "assemble";
    type Output = (Module, SymbolNames);

    fn run(self, _: &mut TaskContext) -> Self::Output {
        let AssembledModule { module, names } = assemble_edited_text(&self.text, &self.id_assignments);
        (module, names)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Validate;

impl Task for Validate {
    const NAME: &'static str = "validate";
    type Output = validate::Report;

    fn run(self, context: &mut TaskContext) -> Self::Output {
        validate::validate(&context.documents[0].analysis)
    }
}

/// Compares the first document, as the old side, with the second.
#[derive(Serialize, Deserialize)]
pub struct ComputeDiff {
    pub includes_debug: bool,
}

impl Task for ComputeDiff {
    const NAME: &'static str = "diff";
    type Output = ModuleDiff;

    fn run(self, context: &mut TaskContext) -> Self::Output {
        diff::compare([&context.documents[0].analysis, &context.documents[1].analysis], self.includes_debug)
    }
}

/// The output of [`ComputeDiff`] with the documents that it refers to.
#[derive(Clone)]
pub struct DiffResult {
    pub documents: [Rc<Document>; 2],
    pub diff: Rc<ModuleDiff>,
}

impl DiffResult {
    pub fn modules(&self) -> [&Module; 2] {
        self.documents.each_ref().map(|document| document.module())
    }
}

/// Finds the instructions that the one at `root_index` depends on or feeds.
#[derive(Serialize, Deserialize)]
pub struct ComputeSlice {
    pub root_index: InstructionIndex,
}

/// One byte for each instruction, which is 1 if the instruction is in the slice.
#[derive(Serialize, Deserialize)]
pub struct Slice(#[serde(with = "crate::flat")] Vec<u8>);

impl Slice {
    pub fn contains(&self, instruction_index: InstructionIndex) -> bool {
        self.0[instruction_index] != 0
    }
}

impl Task for ComputeSlice {
    const NAME: &'static str = "slice";
    type Output = Slice;

    fn run(self, context: &mut TaskContext) -> Slice {
        let document = &context.documents[0];
        let data_flow = document.get_or_compute(|| DataFlow::new(document.analysis.clone()));
        Slice(data_flow.compute_slice_mask(self.root_index).into_iter().map(u8::from).collect())
    }
}

/// Streams the whole disassembly.
#[derive(Serialize, Deserialize)]
pub struct ExportDisassembly {
    pub options: DisplayOptions,
}

impl Task for ExportDisassembly {
    const NAME: &'static str = "export-disassembly";
    type Output = ();

    fn run(self, context: &mut TaskContext) {
        let options = self.options.to_disassembly_options();
        let Ok(()) = disassemble::write::<Vec<u8>, !>(&context.documents[0].analysis, options, &mut |chunk| {
            (context.write_chunk)(chunk);
            Ok(())
        });
    }
}
