//! One open module, with the state that all of its panes share.

use std::any::Any;
use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};

use crate::analysis::Analysis;
use crate::assemble::AssembledModule;
use crate::diagnostic::{Diagnostic, Severity};
use crate::disassemble;
use crate::module::{InstructionIndex, Module};
use crate::reflect::{Reflection, Specialization};
use crate::validate::Report;

/// Unique among the documents of one thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DocumentId(pub u32);

pub struct Document {
    pub id: DocumentId,
    pub name: String,
    /// The input formats that the module was imported from, such as "array in gzip".
    pub formats: String,
    pub analysis: Arc<Analysis>,
    reflection: RefCell<Rc<Reflection>>,
    /// The text that the user has supplied for source files, by file index.
    source_texts: RefCell<BTreeMap<u32, Rc<str>>>,
    report: OnceCell<Rc<Report>>,
    /// At most one value of each type.
    cache: RefCell<Vec<Rc<dyn Any>>>,
}

impl Document {
    pub fn new(name: String, formats: String, AssembledModule { module, names }: AssembledModule) -> Rc<Self> {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        let analysis = Arc::new(Analysis::with_names(module, names));
        Rc::new(Self {
            id: DocumentId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            name,
            formats,
            reflection: Rc::new(Reflection::new(analysis.clone(), Specialization::new())).into(),
            analysis,
            source_texts: RefCell::default(),
            report: OnceCell::new(),
            cache: RefCell::default(),
        })
    }

    pub fn module(&self) -> &Module {
        self.analysis.module()
    }

    /// Returns the cached value of type `T`, which `compute` supplies on first use.
    pub fn get_or_compute<T: Any>(&self, compute: impl FnOnce() -> T) -> Rc<T> {
        let cached = self.cache.borrow().iter().find_map(|value| value.clone().downcast().ok());
        cached.unwrap_or_else(|| {
            let value = Rc::new(compute());
            self.cache.borrow_mut().push(value.clone());
            value
        })
    }

    /// The reflection under the specialization values that the user has set.
    pub fn reflection(&self) -> Rc<Reflection> {
        self.reflection.borrow().clone()
    }

    pub fn set_specialization(&self, specialization: Specialization) {
        if specialization != self.reflection().specialization {
            self.reflection.replace(Rc::new(Reflection::new(self.analysis.clone(), specialization)));
        }
    }

    pub fn source_texts(&self) -> BTreeMap<u32, Rc<str>> {
        self.source_texts.borrow().clone()
    }

    pub fn add_source_texts(&self, texts: impl IntoIterator<Item = (u32, Rc<str>)>) {
        self.source_texts.borrow_mut().extend(texts);
    }

    pub fn is_validated(&self) -> bool {
        self.report.get().is_some()
    }

    pub fn set_report(&self, report: Rc<Report>) {
        _ = self.report.set(report);
    }

    /// The decoder's diagnostics and, once validation has finished, the validator's.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.report.get().map_or(self.module().diagnostics(), |report| &report.diagnostics)
    }

    pub fn omitted_diagnostic_count(&self) -> usize {
        self.report.get().map_or(self.module().omitted_diagnostic_count(), |report| report.omitted_count)
    }

    /// Returns the diagnostics of an instruction or, for `None`, of the header and the whole module.
    pub fn get_diagnostics_at(&self, instruction_index: Option<InstructionIndex>) -> &[Diagnostic] {
        Diagnostic::find_at_instruction(self.diagnostics(), instruction_index)
    }

    pub fn get_severity_at(&self, instruction_index: InstructionIndex) -> Option<Severity> {
        self.get_diagnostics_at(Some(instruction_index)).iter().map(Diagnostic::severity).max()
    }

    /// Returns bytes that import as this module again: its binary or, if it has syntax errors, its disassembly.
    pub fn to_portable_bytes(&self) -> Cow<'_, [u8]> {
        if !self.module().has_syntax_errors() {
            return self.module().bytes();
        }
        let mut text = Vec::new();
        let Ok(()) = disassemble::write::<Vec<u8>, !>(&self.analysis, disassemble::Options::default(), &mut |chunk| {
            text.extend_from_slice(chunk);
            Ok(())
        });
        text.into()
    }
}
