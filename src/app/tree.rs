//! A tree as its visible rows. Children are created when their parent expands, so the tree may be infinite.

use std::ops::Range;

use super::text::Formatter;
use crate::module::Id;

/// A new tree expands until it has about this many rows or levels.
const INITIAL_ROWS: usize = 80;
const INITIAL_LEVELS: usize = 8;

pub trait TreeNode: Sized {
    fn count_children(&self, formatter: Formatter) -> usize;
    fn list_children(&self, formatter: Formatter) -> Vec<Self>;
    fn is_initially_expanded(&self, formatter: Formatter) -> bool;
    /// A node that shares this with an ancestor closes a cycle.
    fn cycle_key(&self) -> Option<Id>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expansion {
    Leaf,
    Collapsed,
    Expanded,
    /// The node's children are those of an ancestor.
    Cycle,
}

#[derive(Clone)]
pub struct TreeRow<N> {
    pub node: N,
    pub depth: usize,
    pub expansion: Expansion,
}

#[derive(Clone)]
pub struct Tree<N> {
    pub rows: Vec<TreeRow<N>>,
}

impl<N: TreeNode> Tree<N> {
    pub fn new(roots: Vec<N>, formatter: Formatter) -> Self {
        let mut tree = Self { rows: create_rows(roots, 0, &[], formatter) };
        for depth in 0..INITIAL_LEVELS {
            let mut row_index = 0;
            while let Some(row) = tree.rows.get(row_index) {
                let fits =
                    || tree.rows.len() == 1 || tree.rows.len() + row.node.count_children(formatter) <= INITIAL_ROWS;
                if row.depth == depth && fits() && row.node.is_initially_expanded(formatter) {
                    tree.toggle_row(row_index, formatter);
                }
                row_index += 1;
            }
        }
        tree
    }

    pub fn toggle_row(&mut self, row_index: usize, formatter: Formatter) {
        let Some(TreeRow { node, depth, expansion }) = self.rows.get(row_index) else { return };
        let (expansion, end, children) = match expansion {
            Expansion::Collapsed => {
                let ancestors =
                    Vec::from_iter(self.list_path(row_index).filter_map(|index| self.rows[index].node.cycle_key()));
                (
                    Expansion::Expanded,
                    row_index + 1,
                    create_rows(node.list_children(formatter), depth + 1, &ancestors, formatter),
                )
            }
            Expansion::Expanded => (Expansion::Collapsed, self.get_subtree(row_index).end, Vec::new()),
            Expansion::Leaf | Expansion::Cycle => return,
        };
        self.rows[row_index].expansion = expansion;
        self.rows.splice(row_index + 1..end, children);
    }

    /// Returns the indices of a row and of its visible descendants.
    pub fn get_subtree(&self, row_index: usize) -> Range<usize> {
        let descendants = self.rows.iter().skip(row_index + 1).take_while(|row| row.depth > self.rows[row_index].depth);
        row_index..row_index + 1 + descendants.count()
    }

    /// Returns the indices of a row and of its ancestors.
    fn list_path(&self, row_index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(row_index), |&child_index| {
            let parent_depth = self.rows[child_index].depth.checked_sub(1)?;
            self.rows[..child_index].iter().rposition(|row| row.depth == parent_depth)
        })
    }
}

fn create_rows<N: TreeNode>(nodes: Vec<N>, depth: usize, ancestors: &[Id], formatter: Formatter) -> Vec<TreeRow<N>> {
    let get_expansion = |node: &N| match node.count_children(formatter) {
        0 => Expansion::Leaf,
        _ if node.cycle_key().is_some_and(|id| ancestors.contains(&id)) => Expansion::Cycle,
        _ => Expansion::Collapsed,
    };
    nodes.into_iter().map(|node| TreeRow { expansion: get_expansion(&node), node, depth }).collect()
}
