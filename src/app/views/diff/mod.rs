//! One side of a diff. Both sides have the same rows, so they share their folds.

mod folds;
mod rows;

use std::any::Any;
use std::rc::Rc;

use self::folds::FoldedDiff;
use self::rows::DiffRows;
use super::disassembly::DisassemblyView;
use super::{FoldAction, View, ViewCategory, ViewContext, ViewKind};
use crate::app::tasks::Unavailable;
use crate::app::text::{InstructionFormat, Row, Rows};

pub static VIEW: ViewKind = ViewKind {
    key: "changes",
    title: "Diff",
    category: ViewCategory::Text,
    url_keys: &[],
    create: || Rc::new(DiffView { rows: None, fallback: DisassemblyView::new(InstructionFormat::Disassembly) }),
};

#[derive(Clone)]
struct DiffView {
    rows: Option<Rc<DiffRows>>,
    /// Shown until the diff has finished.
    fallback: DisassemblyView,
}

impl DiffView {
    fn set_folds(&mut self, folded: impl Into<Rc<FoldedDiff>>) {
        self.rows = self.rows.take().map(|rows| Rc::new(DiffRows { folded: folded.into(), side: rows.side }));
    }
}

impl View for DiffView {
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable> {
        let Some((result, side)) = context.diff else {
            self.rows = None;
            return self.fallback.update(context);
        };
        if self.rows.as_ref().is_none_or(|rows| !Rc::ptr_eq(&rows.folded.result.diff, &result.diff)) {
            self.rows = Some(Rc::new(DiffRows { folded: FoldedDiff::fold_all(result.clone()).into(), side: *side }));
        }
        Ok(())
    }

    fn rows(&self) -> Option<Rc<dyn Rows>> {
        self.rows.clone().map(|rows| rows as _).or_else(|| self.fallback.rows())
    }

    fn apply_fold(&mut self, context: ViewContext, action: FoldAction) -> Option<Row> {
        let Some(rows) = self.rows.clone() else { return self.fallback.apply_fold(context, action) };
        self.set_folds(match action {
            FoldAction::Toggle(row) | FoldAction::ToggleEnclosing(row) => {
                rows.folded.unfold_row(rows.find_nearest_index(row))
            }
            FoldAction::FoldAll => FoldedDiff::fold_all(rows.folded.result.clone()),
            FoldAction::UnfoldAll => FoldedDiff::new(rows.folded.result.clone(), []),
        });
        None
    }

    fn reveal_row(&mut self, context: ViewContext, row: Row) {
        match self.rows {
            Some(_) => _ = self.apply_fold(context, FoldAction::Toggle(row)),
            None => self.fallback.reveal_row(context, row),
        }
    }

    fn follow_view(&mut self, leader: &dyn View) {
        let leader_rows = (leader as &dyn Any).downcast_ref::<Self>().and_then(|leader| leader.rows.as_ref());
        if let Some((rows, leader_rows)) = self.rows.as_ref().zip(leader_rows)
            && Rc::ptr_eq(&rows.folded.result.diff, &leader_rows.folded.result.diff)
            && !Rc::ptr_eq(&rows.folded, &leader_rows.folded)
        {
            self.set_folds(leader_rows.folded.clone());
        }
    }
}
