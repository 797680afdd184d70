//! The interface between a pane and its views.

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use crate::app::options::{DisplayOption, DisplayOptions};
use crate::app::project::Document;
use crate::app::selection::Selection;
use crate::app::tasks::{DiffResult, ExportDisassembly, Request, Task, TaskResults, Unavailable};
use crate::app::text::{Formatter, Row, Rows};
use crate::diff::DiffSide;
use crate::module::InstructionIndex;

/// The static description of a view.
pub struct ViewKind {
    /// The value of the URL key `view`, which must not change.
    pub key: &'static str,
    pub title: &'static str,
    pub category: ViewCategory,
    /// The URL keys that hold the view's own state, which must not change.
    pub url_keys: &'static [&'static str],
    pub create: fn() -> Rc<dyn View>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewCategory {
    /// Has [`View::rows`].
    Text,
    /// Has no rows, but shows the cursor.
    Graph,
    Tables,
}

/// Pairs of one of [`ViewKind::url_keys`] and its value.
pub type ViewKeys = Vec<(&'static str, String)>;

/// What a view may read of its pane.
#[derive(Clone, Copy)]
pub struct ViewContext<'a> {
    pub document: &'a Rc<Document>,
    pub options: DisplayOptions,
    pub cursor: Option<Row>,
    pub selection: Option<&'a Selection>,
    pub entry_point_index: usize,
    /// The instructions that the user asked to see, if not all.
    pub excerpt: Option<&'a Range<InstructionIndex>>,
    /// The finished diff with the neighboring pane's document, and this pane's side of it.
    pub diff: Option<&'a (DiffResult, DiffSide)>,
    pub results: &'a TaskResults,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FoldAction {
    Toggle(Row),
    /// Toggles the innermost fold that contains the row.
    ToggleEnclosing(Row),
    FoldAll,
    UnfoldAll,
}

/// The whole text of a view, as a request that streams it.
pub struct Export {
    pub request: Request,
    /// Such as "disassembly".
    pub description: &'static str,
    pub file_extension: &'static str,
}

/// The state of one view in one pane. It outlives switches to other views, and is cheap to clone.
pub trait View: Any + dyn_clone::DynClone {
    /// Brings the view up to date. The pane calls this after every change while the view is shown.
    fn update(&mut self, context: ViewContext) -> Result<(), Unavailable>;

    /// For a text view, the rows after a successful update. The pane keeps its position when they are replaced.
    fn rows(&self) -> Option<Rc<dyn Rows>> {
        None
    }

    /// Called when the user switches to the view.
    fn activate(&mut self, _context: ViewContext) {}

    /// Handles an action of the view's own type.
    fn apply_action(&mut self, _action: &dyn Any) {}

    /// Returns the row that the cursor should move to, if any.
    fn apply_fold(&mut self, _context: ViewContext, _action: FoldAction) -> Option<Row> {
        None
    }

    /// Unfolds whatever hides `row`.
    fn reveal_row(&mut self, _context: ViewContext, _row: Row) {}

    /// For a graph, whether it can move to an instruction.
    fn can_show(&self, _context: ViewContext, _instruction_index: InstructionIndex) -> bool {
        false
    }

    /// Whether find reports matches in an instruction.
    fn is_searchable(&self, _context: ViewContext, _instruction_index: InstructionIndex) -> bool {
        true
    }

    /// Copies any state that must equal that of `leader`, the view of a linked pane.
    fn follow_view(&mut self, _leader: &dyn View) {}

    /// The URL may belong to another module, so an invalid `value` is ignored.
    fn read_url_key(&mut self, _context: ViewContext, _key: &str, _value: &str) {}

    fn write_url_keys(&self) -> ViewKeys {
        Vec::new()
    }

    fn create_export(&self, context: ViewContext) -> Export {
        Export {
            request: Request::for_document(&ExportDisassembly { options: context.options }, context.document),
            description: "disassembly",
            file_extension: if context.options.has(DisplayOption::GlslangStyle) { "txt" } else { "spvasm" },
        }
    }
}

impl<'a> ViewContext<'a> {
    pub fn formatter(self) -> Formatter<'a> {
        Formatter { document: self.document, options: self.options }
    }

    /// Returns the output of `task` on the pane's document.
    pub fn get_output<T: Task>(self, task: &T) -> Result<Rc<T::Output>, Unavailable> {
        self.results.get(task, std::slice::from_ref(self.document))
    }
}

impl PartialEq for ViewKind {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl fmt::Debug for ViewKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.key)
    }
}
