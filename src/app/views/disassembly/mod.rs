//! The disassembly in either style, with foldable sections, functions, blocks and strings.

mod filter;
mod rows;
mod runs;

use std::collections::BTreeSet;
use std::rc::Rc;

use self::filter::RowFilter;
use self::rows::DisassemblyRows;
use super::{FoldAction, View, ViewCategory, ViewContext, ViewKind};
use crate::analysis::SectionKind;
use crate::app::options::DisplayOption;
use crate::app::project::Document;
use crate::app::tasks::Unavailable;
use crate::app::text::{Formatter, InstructionFormat, InstructionStyle, Row, RowKind, Rows};

pub static VIEW: ViewKind = ViewKind {
    key: "listing",
    title: "Disassembly",
    category: ViewCategory::Text,
    url_keys: &[],
    create: || Rc::new(DisassemblyView::new(InstructionFormat::Disassembly)),
};

#[derive(Clone)]
pub struct DisassemblyView {
    filter: RowFilter,
    rows: Option<Rc<DisassemblyRows>>,
}

/// Returns the rows with nothing folded or hidden, which all panes of `document` share.
pub fn get_default_rows(document: &Document) -> Rc<dyn Rows> {
    DisassemblyRows::get_default(document)
}

impl DisassemblyView {
    pub fn new(format: InstructionFormat) -> Self {
        Self { filter: RowFilter::new(format), rows: None }
    }

    fn toggle_fold(&mut self, row: Row) {
        let folds = Rc::make_mut(&mut self.filter.folds);
        if !folds.remove(&row) {
            folds.insert(row);
        }
    }
}

impl View for DisassemblyView {
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        let (filter, hides_debug) = (&mut self.filter, context.options.has(DisplayOption::HideDebug));
        filter.revealed_index.take_if(|_| filter.hides_debug != hides_debug);
        filter.hides_debug = hides_debug;
        filter.has_validation_diagnostics = hides_debug && context.document.is_validated();
        filter.is_glslang = InstructionStyle::new(context.formatter(), filter.format).is_glslang();
        filter.excerpt = context.excerpt.cloned();
        if *filter == RowFilter::new(InstructionFormat::Disassembly) {
            self.rows = Some(DisassemblyRows::get_default(context.document));
        } else if self.rows.as_ref().is_none_or(|rows| rows.filter != *filter) {
            self.rows = Some(Rc::new(DisassemblyRows::new(context.formatter(), filter.clone())));
        }
        Ok(())
    }

    fn rows(&self) -> Option<Rc<dyn Rows>> {
        Some(self.rows.clone()?)
    }

    fn apply_fold(&mut self, context: ViewContext, action: FoldAction) -> Option<Row> {
        let (formatter, rows) = (context.formatter(), self.rows.clone()?);
        match action {
            FoldAction::Toggle(row) if rows.can_fold(formatter, row) => self.toggle_fold(row),
            FoldAction::Toggle(_) => {}
            FoldAction::ToggleEnclosing(inner) => {
                let row =
                    list_enclosing_rows(formatter, inner).into_iter().find(|row| rows.can_fold(formatter, *row))?;
                self.toggle_fold(row);
                return Some(row);
            }
            FoldAction::FoldAll => {
                let sections = formatter
                    .analysis()
                    .logical_layout()
                    .sections
                    .iter()
                    .filter(|section| section.kind != SectionKind::OutsideFunctions);
                Rc::make_mut(&mut self.filter.folds).extend(sections.map(|section| Row::heading(section.range.start)));
            }
            FoldAction::UnfoldAll => self.filter.folds = Rc::new(BTreeSet::new()),
        }
        None
    }

    fn reveal_row(&mut self, context: ViewContext, row: Row) {
        let enclosing = list_enclosing_rows(context.formatter(), row);
        self.filter.revealed_index = row.instruction();
        Rc::make_mut(&mut self.filter.folds).retain(|fold| *fold == row || !enclosing.contains(fold));
    }
}

/// Returns the rows whose folds could hide `row`, the innermost first.
fn list_enclosing_rows(formatter: Formatter, row: Row) -> Vec<Row> {
    match row.kind {
        RowKind::Header(_) => vec![Row::HEADER],
        RowKind::Heading | RowKind::Text { .. } => vec![row],
        RowKind::Line(_) => {
            let section = formatter.analysis().logical_layout().get_section(row.instruction_index);
            let block = section.get_control_flow(formatter.module()).find_containing_block(row.instruction_index);
            let label = block.map(|block| Row::first_line(block.range.start));
            let heading = (section.kind != SectionKind::OutsideFunctions).then(|| Row::heading(section.range.start));
            [Some(Row::first_line(row.instruction_index)), label, heading].into_iter().flatten().collect()
        }
    }
}
