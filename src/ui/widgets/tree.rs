//! The state of a tree, and the start of each of its rows.

use std::rc::Rc;

use spvscope::app::tree::{Expansion, Tree, TreeNode, TreeRow};
use yew::prelude::*;

use crate::props::PaneProps;

/// A deeper row shows its depth as a number.
const MAX_INDENT_DEPTH: usize = 12;

/// Renders the indentation and the toggle button of the row at `row_index`.
pub fn render_tree_toggle<N: TreeNode + Clone + 'static>(
    pane: &PaneProps,
    tree: &UseStateHandle<Rc<Tree<N>>>,
    row_index: usize,
) -> Html {
    let TreeRow { depth, expansion, .. } = tree.rows[row_index];
    let (pane, tree) = (pane.clone(), tree.clone());
    let onclick = move |_| {
        let mut changed = (*tree).clone();
        Rc::make_mut(&mut changed).toggle_row(row_index, pane.formatter());
        tree.set(changed);
    };
    let toggle = match expansion {
        Expansion::Leaf => html! { <span class="twisty" /> },
        Expansion::Cycle => {
            html! { <span class="twisty" role="img" aria-label="Recursive" title="Refers to a type above">{ "↩" }</span> }
        }
        _ => {
            html! { <button class="twisty" aria-label="Expand" aria-expanded={(expansion == Expansion::Expanded).to_string()} {onclick} /> }
        }
    };
    html! {
        <span class="branch">
            { str::repeat("  ", depth.min(MAX_INDENT_DEPTH)) }
            if depth > MAX_INDENT_DEPTH { <span class="comment">{ depth }</span> }
            { toggle }
        </span>
    }
}
