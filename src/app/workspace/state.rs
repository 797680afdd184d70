//! What the panes show, as URL keys: `view=pseudo&id=12&rows=40-48&view2=source`.
//!
//! Permalinks hold these keys, so their meaning must not change. Unknown keys and invalid values are ignored.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::app::options::{DisplayOption, DisplayOptions};
use crate::app::text::{Row, RowKind};
use crate::app::views::{VIEWS, ViewKeys, ViewKind};
use crate::limits;
use crate::module::InstructionIndex;
use crate::reflect::Specialization;

const ESCAPED_CHARACTERS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

#[derive(Clone, Debug, PartialEq)]
pub struct WorkspaceState {
    /// Never empty. The keys of each pane after the first end in the pane's number.
    pub panes: Vec<PaneState>,
    pub active_index: usize,
    pub is_linked: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PaneState {
    /// Indexes the modules that were shared together.
    pub module_index: Option<usize>,
    pub view: Option<&'static ViewKind>,
    pub options: Option<DisplayOptions>,
    /// The selected ID, as a number or a name.
    pub id: Option<String>,
    /// The anchor and the cursor.
    pub rows: Option<(Row, Row)>,
    pub top: Option<Row>,
    /// A range of instruction numbers, or a function's ID or name.
    pub excerpt: Option<String>,
    pub view_keys: ViewKeys,
    pub entry_point_index: Option<usize>,
    pub specialization: Option<Specialization>,
}

impl Default for WorkspaceState {
    fn default() -> Self {
        Self { panes: vec![PaneState::default()], active_index: 0, is_linked: true }
    }
}

impl WorkspaceState {
    pub fn parse(keys: &str) -> Self {
        let mut state = Self::default();
        keys.split('&').filter_map(|pair| pair.split_once('=')).for_each(|(key, value)| state.set_key(key, value));
        state
    }

    pub fn set_key(&mut self, key: &str, value: &str) {
        let name = key.trim_end_matches(|character: char| character.is_ascii_digit());
        let pane_number = if name == key { Ok(1) } else { key[name.len()..].parse() };
        match (key, pane_number) {
            ("active", _) => self.active_index = parse_one_based_index(value).unwrap_or(0),
            ("linked", _) => self.is_linked = value != "0",
            (_, Ok(pane_number @ 1..=limits::MAX_PANES)) => {
                self.panes.resize_with(self.panes.len().max(pane_number), PaneState::default);
                self.panes[pane_number - 1].set_key(name, value);
            }
            _ => {}
        }
    }

    /// Returns this state with the keys of `overrides`. An ID or rows there replace this state's whole position.
    pub fn with_overrides(&self, overrides: &Self) -> Self {
        let mut state = self.clone();
        if overrides.panes[0].id.is_some() || overrides.panes[0].rows.is_some() {
            state.panes[0] = PaneState { id: None, rows: None, top: None, ..state.panes[0].clone() };
            state.active_index = 0;
        }
        Self::parse(&format!("{state}&{overrides}"))
    }

    /// Whether the state has no key other than `id`.
    pub fn has_only_id(&self) -> bool {
        *self
            == Self {
                panes: vec![PaneState { id: self.panes[0].id.clone(), ..PaneState::default() }],
                ..Self::default()
            }
    }
}

impl PaneState {
    fn set_key(&mut self, key: &str, value: &str) {
        let decode_value = || Some(percent_decode_str(value).decode_utf8_lossy().into_owned());
        match key {
            "of" => self.module_index = parse_one_based_index(value),
            "view" => self.view = VIEWS.iter().copied().find(|view| view.key == value),
            "style" => {
                self.options =
                    Some(DisplayOptions::from_predicate(|option| value.split('.').any(|key| key == option.key())))
            }
            "id" => self.id = decode_value(),
            "rows" => self.rows = parse_rows(value),
            "top" => self.top = parse_row(value),
            "only" => self.excerpt = decode_value(),
            "entry" => self.entry_point_index = parse_one_based_index(value),
            "spec" => {
                let pairs = value.split('.').filter_map(|pair| pair.split_once('-'));
                self.specialization =
                    Some(pairs.filter_map(|(spec_id, bits)| spec_id.parse().ok().zip(bits.parse().ok())).collect());
            }
            _ => {
                let view_key = VIEWS.iter().flat_map(|view| view.url_keys).find(|view_key| **view_key == key);
                self.view_keys.retain(|(existing, _)| *existing != key);
                self.view_keys.extend(view_key.copied().zip(decode_value()));
            }
        }
    }

    fn list_keys(&self) -> impl Iterator<Item = (&'static str, String)> {
        let escape = |text: &String| utf8_percent_encode(text, ESCAPED_CHARACTERS).to_string();
        let format_options = |options: DisplayOptions| {
            Vec::from_iter(DisplayOption::ALL.into_iter().filter(|option| options.has(*option)).map(DisplayOption::key))
                .join(".")
        };
        let format_rows = |(anchor, cursor)| {
            if anchor == cursor { format_row(cursor) } else { format!("{}-{}", format_row(anchor), format_row(cursor)) }
        };
        let format_values = |values: &Specialization| {
            Vec::from_iter(values.iter().map(|(spec_id, bits)| format!("{spec_id}-{bits}"))).join(".")
        };
        let common_keys = [
            ("of", self.module_index.map(|index| (index + 1).to_string())),
            ("id", self.id.as_ref().map(escape)),
            ("rows", self.rows.map(format_rows)),
            ("top", self.top.map(format_row)),
            ("only", self.excerpt.as_ref().map(escape)),
            ("view", self.view.map(|view| view.key.into())),
            ("style", self.options.map(format_options)),
        ];
        let reflection_keys = [
            ("entry", self.entry_point_index.map(|index| (index + 1).to_string())),
            ("spec", self.specialization.as_ref().map(format_values)),
        ];
        let view_keys = self.view_keys.iter().map(move |(key, value)| (*key, Some(escape(value))));
        common_keys.into_iter().chain(view_keys).chain(reflection_keys).filter_map(|(key, value)| Some((key, value?)))
    }
}

impl fmt::Display for WorkspaceState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut pairs = Vec::new();
        for (pane_number, pane) in (1..).zip(&self.panes) {
            let suffix = if pane_number == 1 { String::new() } else { pane_number.to_string() };
            pairs.extend(pane.list_keys().map(|(key, value)| format!("{key}{suffix}={value}")));
        }
        pairs.extend((self.active_index > 0).then(|| format!("active={}", self.active_index + 1)));
        pairs.extend((!self.is_linked).then(|| "linked=0".into()));
        formatter.write_str(&pairs.join("&"))
    }
}

/// Parses a number that counts from 1, as an index.
fn parse_one_based_index(text: &str) -> Option<usize> {
    text.parse::<usize>().ok()?.checked_sub(1)
}

/// `12` is instruction 12, `12.3` its fourth line, `12.h` the heading above it, and `0.2` the header's third line.
fn format_row(row: Row) -> String {
    let number = row.instruction_index.number();
    match row.kind {
        RowKind::Header(line_index) => format!("0.{line_index}"),
        RowKind::Heading => format!("{number}.h"),
        RowKind::Line(line_index @ 1..) => format!("{number}.{line_index}"),
        _ => number.to_string(),
    }
}

fn parse_row(text: &str) -> Option<Row> {
    let (number, line) = text.split_once('.').unwrap_or((text, "0"));
    Some(match (number.parse().ok()?, line) {
        (0, _) => Row::header_line(line.parse().ok()?),
        (number, "h") => Row::heading(InstructionIndex::from_number(number)?),
        (number, _) => {
            Row { instruction_index: InstructionIndex::from_number(number)?, kind: RowKind::Line(line.parse().ok()?) }
        }
    })
}

pub(super) fn parse_rows(text: &str) -> Option<(Row, Row)> {
    let (anchor, cursor) = text.split_once('-').unwrap_or((text, text));
    parse_row(anchor).zip(parse_row(cursor))
}
