//! The state for writing one line, and its primitives: tokens, identifiers and lists.

use super::names;
use super::side_tables::{Flag, SideTables};
use crate::analysis::{Analysis, MemberRef};
use crate::disassemble::{Sink, Token, escape_control_characters};
use crate::grammar::Class;
use crate::module::{Id, Module};
use crate::number::write_integer;

pub struct Writer<'a, S> {
    pub analysis: &'a Analysis,
    pub module: &'a Module,
    pub tables: &'a SideTables,
    pub sink: &'a mut S,
}

impl<S: Sink> Writer<'_, S> {
    pub fn push(&mut self, text: &str) {
        self.sink.push(text);
    }

    pub fn write_token(&mut self, token: Token, text: &str) {
        self.sink.write_token(token, |buffer| buffer.extend_from_slice(text.as_bytes()));
    }

    /// Writes `text`, which comes from the module, with its control characters escaped.
    pub fn write_escaped(&mut self, token: Token, text: impl AsRef<[u8]>) {
        self.write_token(token, &escape_control_characters(text.as_ref(), &[]));
    }

    /// Emits the entire output of `write` as one `token`, because tokens cannot nest.
    pub fn write_compound_token(&mut self, token: Token, write: impl FnOnce(&mut Writer<Vec<u8>>)) {
        let Self { analysis, module, tables, .. } = *self;
        self.sink.write_token(token, |sink| write(&mut Writer { analysis, module, tables, sink }));
    }

    pub fn write_keyword(&mut self, keyword: &str) {
        self.write_token(Token::Opcode(Class::ControlFlow), keyword);
    }

    pub fn write_name(&mut self, id: Id) {
        let identifier = names::get_debug_identifier(self.analysis, id);
        let has_id_suffix = identifier.is_none() || self.tables.has_id_flag(self.module, id, Flag::Renamed);
        self.sink.write_token(Token::Id(id), |text| {
            text.extend_from_slice(
                identifier.as_deref().unwrap_or_else(|| names::get_default_prefix(self.analysis, id)).as_bytes(),
            );
            if has_id_suffix {
                text.push(b'_');
                write_integer(text, id.0);
            }
        });
    }

    pub fn write_member_name(&mut self, member: MemberRef) {
        self.write_token(Token::Member(member), &names::get_member_name(self.analysis, self.tables, member));
    }

    pub fn write_list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.push("(");
        for (item_index, item) in items.into_iter().enumerate() {
            self.push(if item_index == 0 { "" } else { ", " });
            write(self, item);
        }
        self.push(")");
    }

    /// Calls `write`, between parentheses if `is_needed`.
    pub fn write_parenthesized(&mut self, is_needed: bool, write: impl FnOnce(&mut Self)) {
        self.push(if is_needed { "(" } else { "" });
        write(self);
        self.push(if is_needed { ")" } else { "" });
    }
}
