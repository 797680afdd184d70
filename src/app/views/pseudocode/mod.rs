//! The module as C-like pseudo-code.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Export, View, ViewCategory, ViewContext, ViewKind};
use crate::app::tasks::{Request, Task, TaskContext, Unavailable};
use crate::app::text::{Formatter, RowIndex, Rows};
use crate::decompile::PseudoCode;
use crate::disassemble::SpanSink;
use crate::module::InstructionIndex;

pub static VIEW: ViewKind = ViewKind {
    key: "pseudo",
    title: "Pseudo-code",
    category: ViewCategory::Text,
    url_keys: &[],
    create: || Rc::new(PseudocodeView::default()),
};

#[derive(Clone, Default)]
struct PseudocodeView {
    code: Option<Rc<PseudoCode>>,
}

impl View for PseudocodeView {
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        self.code = Some(context.get_output(&Decompile)?);
        Ok(())
    }

    fn rows(&self) -> Option<Rc<dyn Rows>> {
        Some(self.code.clone()?)
    }

    fn create_export(&self, context: ViewContext) -> Export {
        let request = Request::for_document(&ExportPseudocode, context.document);
        Export { request, description: "pseudo-code", file_extension: "txt" }
    }
}

impl Rows for PseudoCode {
    fn row_count(&self) -> usize {
        self.line_count().max(1)
    }

    fn get_instruction_index(&self, row_index: RowIndex) -> Option<InstructionIndex> {
        self.get_instruction_index(row_index.get())
    }

    fn get_row_index(&self, instruction_index: InstructionIndex) -> Option<RowIndex> {
        self.get_line_index(instruction_index).map(RowIndex::new)
    }

    fn print_row(&self, formatter: Formatter, row_index: RowIndex) -> SpanSink {
        let mut printed = SpanSink::default();
        self.write_line(formatter.analysis(), row_index.get(), &mut printed);
        printed
    }
}

#[derive(Serialize, Deserialize)]
pub struct Decompile;

impl Task for Decompile {
    const NAME: &'static str = "decompile";
    type Output = PseudoCode;

    fn run(self, context: &mut TaskContext) -> PseudoCode {
        PseudoCode::new(&context.documents[0].analysis)
    }
}

/// Streams the whole pseudo-code.
#[derive(Serialize, Deserialize)]
pub struct ExportPseudocode;

impl Task for ExportPseudocode {
    const NAME: &'static str = "export-pseudocode";
    type Output = ();

    fn run(self, context: &mut TaskContext) {
        let analysis = &context.documents[0].analysis;
        let Ok(()) = PseudoCode::new(analysis).write::<Vec<u8>, !>(analysis, &mut |chunk| {
            (context.write_chunk)(chunk);
            Ok(())
        });
    }
}
