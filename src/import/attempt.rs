//! Speculative imports, whose results can be compared and discarded.

use rspirv::spirv::Op;

use super::context::{ImportContext, ImportResult};
use super::error::ImportError;
use super::format::InputFormat;
use super::output::{ImportOutput, ImportedModule};
use crate::diagnostic::{DiagnosticKind, Severity};
use crate::grammar::Class;
use crate::limits;
use crate::module::get_string_bytes;

pub struct Attempt {
    pub result: ImportResult,
    pub quality: Quality,
    output: ImportOutput,
}

/// The quality of an attempt's worst module, in ascending order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quality {
    NotFound,
    Failed,
    Malformed,
    /// The module has no errors, but has signs of lost or altered text, such as undefined IDs or no function.
    Suspect,
    Intact,
}

impl Attempt {
    /// Runs `import_modules` without adding its modules to `context`.
    pub fn run(context: &mut ImportContext, import: impl FnOnce(&mut ImportContext) -> ImportResult) -> Self {
        let outer = std::mem::take(&mut context.output);
        let result = import(context);
        let output = std::mem::replace(&mut context.output, outer);
        let mut quality = match result {
            Ok(true) => Quality::Intact,
            Ok(false) => Quality::NotFound,
            Err(_) => Quality::Failed,
        };
        for imported in &output.modules {
            quality = quality.min(assess_module(imported));
        }
        Self { result, quality, output }
    }

    /// Returns the module count, including the module that caused an import error.
    pub fn count_modules(&self) -> usize {
        self.output.modules.len() + usize::from(self.result.is_err())
    }

    /// Adds the attempt's output to `context`, and returns its result.
    pub fn commit(self, context: &mut ImportContext) -> ImportResult {
        let (inner, outer) = (self.output, &mut context.output);
        outer.modules.extend(inner.modules);
        outer.unreadable_members.extend(inner.unreadable_members);
        outer.view_state = inner.view_state.or(outer.view_state.take());
        outer.skipped_lines.count += inner.skipped_lines.count;
        let capacity = limits::MAX_SKIPPED_LINES - outer.skipped_lines.lines.len();
        outer.skipped_lines.lines.extend(inner.skipped_lines.lines.into_iter().take(capacity));
        let count = outer.modules.len();
        if count > limits::MAX_MODULES { Err(ImportError::TooManyModules { count }) } else { self.result }
    }
}

fn assess_module(imported: &ImportedModule) -> Quality {
    let module = &imported.module;
    let diagnostic_kinds = || module.diagnostics().iter().map(|diagnostic| diagnostic.kind);
    if diagnostic_kinds().any(|kind| kind.severity() == Severity::Error) {
        return Quality::Malformed;
    }
    // Non-semantic instructions may follow the last function.
    let final_ops = [Op::FunctionEnd, Op::GraphEndARM, Op::ExtInst, Op::ExtInstWithForwardRefsKHR];
    let has_end = module.instructions().next_back().is_some_and(|last| final_ops.contains(&last.op()));
    if !has_end
        || diagnostic_kinds()
            .any(|kind| matches!(kind, DiagnosticKind::Undefined(_) | DiagnosticKind::UnterminatedFunction))
    {
        return Quality::Suspect;
    }
    if imported.formats.last() != Some(&InputFormat::Binary) {
        // A line wrap inside a string is not a syntax error, but identifiers do not contain line feeds.
        for instruction in module.instructions().take_while(|instruction| instruction.class() != Class::Type) {
            let string_word_offset = match instruction.op() {
                Op::Extension | Op::SourceExtension | Op::ModuleProcessed => 1,
                Op::ExtInstImport | Op::Name => 2,
                Op::MemberName | Op::EntryPoint => 3,
                _ => continue,
            };
            if instruction.words.get(string_word_offset..).is_some_and(|words| get_string_bytes(words).contains(&b'\n'))
            {
                return Quality::Suspect;
            }
        }
    }
    Quality::Intact
}
