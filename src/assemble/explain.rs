//! Restates decoder diagnostics with the symbolic names of the assembly text.

use super::builder::Explanation;
use super::lexer::Lexer;
use super::suggest::format_suggestion;
use super::symbols::SymbolNames;
use crate::diagnostic::DiagnosticKind;
use crate::limits;
use crate::module::{Id, IdMap};

pub struct Explainer<'a> {
    names: &'a SymbolNames,
    /// The 1-based index of each ID in `names`. It is built on first use, because few texts need it.
    name_indices: Option<IdMap<u32>>,
    suggestion_count: usize,
}

impl<'a> Explainer<'a> {
    pub fn new(names: &'a SymbolNames) -> Self {
        Self { names, name_indices: None, suggestion_count: 0 }
    }

    /// Restates a diagnostic of `kind`. `text` starts at its instruction.
    pub fn explain(&mut self, kind: DiagnosticKind, text: &[u8]) -> Explanation {
        let (DiagnosticKind::Undefined(id) | DiagnosticKind::Redefined { id, .. }) = kind else { return kind.into() };
        let name = self.get_name(id);
        let id_text = format!("%{}", name.map_or_else(|| id.to_string(), |name| String::from_utf8_lossy(name).into()));
        let mut lexer = Lexer::new(&text[..text.len().min(limits::MAX_ROW_BYTES)]);
        let mut tokens = std::iter::from_fn(|| Some(lexer.take_token()).filter(|token| !token.text.is_empty()));
        let offset = tokens.find(|token| token.text == id_text.as_bytes()).map_or(0, |token| token.offset);

        let mut message = kind.to_string().replacen(&format!("%{id}"), &id_text, 1);
        if let (DiagnosticKind::Undefined(_), Some(name)) = (kind, name)
            && self.suggestion_count < limits::MAX_SUGGESTIONS
        {
            self.suggestion_count += 1;
            let candidates = self.names.iter().filter(|(other_id, _)| *other_id != id);
            let candidates = candidates.filter_map(|(_, name)| str::from_utf8(name).ok());
            message += &format_suggestion(name, "%", candidates.take(limits::MAX_SUGGESTION_CANDIDATES));
        }
        Explanation { kind, offset, message }
    }

    fn get_name(&mut self, id: Id) -> Option<&'a [u8]> {
        let name_indices = self.name_indices.get_or_insert_with(|| {
            let mut name_indices = IdMap::with_dense_limit(2 * self.names.len());
            self.names.iter().zip(1..).for_each(|((id, _), name_index)| name_indices.set(*id, name_index));
            name_indices
        });
        Some(&self.names[name_indices.get(id).checked_sub(1)? as usize].1)
    }
}
